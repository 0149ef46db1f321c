//! Describing a graph, and checking it into the form that animators run.

mod builder;
mod compile;
mod compile_state;
mod machine;
mod motion;

use std::sync::Arc;

pub use builder::{GraphBuilder, Layer};
pub(super) use machine::{Blend, Test};
pub use machine::{Machine, Transition};
pub use motion::{Motion, Repeat};

use super::state::State;
use crate::error::{Error, find_name};
use crate::model::Model;
use crate::pose::Mask;
use crate::skeleton::Skeleton;

/// The layers, states and parameters that any number of [`Animator`](crate::Animator)s play.
/// Clones share their data.
#[derive(Clone, Debug)]
pub struct Graph(pub(super) Arc<Compiled>);

impl Graph {
    /// Starts to describe a graph, in which names refer to the clips and nodes of `model`.
    pub fn builder(model: &Model) -> GraphBuilder {
        GraphBuilder {
            model: model.clone(),
            parameters: Vec::new(),
            layers: Vec::new(),
            root_motion: None,
        }
    }

    /// One layer, `"base"`, with a looping state for each of the model's clips, under the clip's
    /// name. It starts in the first.
    pub fn from_clips(model: &Model) -> Self {
        compile::from_clips(model)
    }
}

/// Nested machines are flattened: each state has every transition that can leave it.
#[derive(Debug)]
pub(super) struct Compiled {
    pub skeleton: Skeleton,
    pub parameters: Vec<(String, ParameterKind, f32)>,
    pub layers: Vec<CompiledLayer>,
    pub states: Vec<State>,
    /// Each state's transitions, in order of priority.
    pub exits: Vec<Vec<Exit>>,
    /// The name of each state and nested machine, with its layer and the state that it enters.
    pub entries: Vec<(String, usize, u32)>,
    pub event_names: Vec<String>,
    /// Room for the events of a step that is no longer than any clip.
    pub event_capacity: usize,
    pub has_root_motion: bool,
    pub has_inertia: bool,
}

#[derive(Debug)]
pub(super) struct CompiledLayer {
    pub name: String,
    pub first_state: u32,
    pub mask: Option<Mask>,
    pub additive: bool,
    pub weight: f32,
    /// How much of the layer reaches the node that root motion comes from.
    pub root_share: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Exit {
    pub to: u32,
    pub conditions: Vec<(usize, Test)>,
    /// In lengths of the state; 0 without an exit time.
    pub after: f32,
    pub blend: Blend,
}

impl Exit {
    pub fn conditions_hold(&self, parameters: &[f32]) -> bool {
        self.conditions.iter().all(|&(parameter, test)| match test {
            Test::Above(threshold) => parameters[parameter] > threshold,
            Test::Below(threshold) => parameters[parameter] < threshold,
            Test::Is(value) => (parameters[parameter] != 0.0) == value,
            Test::Triggered => parameters[parameter] != 0.0,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ParameterKind {
    Float,
    Bool,
    Trigger,
}

impl Compiled {
    pub fn parameter(&self, name: &str, kind: ParameterKind) -> Result<usize, Error> {
        let index = find_name(
            "parameter",
            name,
            self.parameters.iter().map(|(name, ..)| name.as_str()),
        )?;
        match self.parameters[index].1 {
            declared if declared == kind => Ok(index),
            declared => Err(Error::invalid(
                format!("parameter {name:?}"),
                format!("it is a {declared:?}, and is used as a {kind:?}").to_lowercase(),
            )),
        }
    }

    pub fn layer(&self, name: &str) -> Result<usize, Error> {
        find_name(
            "layer",
            name,
            self.layers.iter().map(|layer| layer.name.as_str()),
        )
    }

    /// The state that a name enters on a layer.
    pub fn entry(&self, layer: usize, name: &str) -> Result<u32, Error> {
        let first = self.entries.partition_point(|entry| entry.1 < layer);
        let own = self.entries[first..]
            .iter()
            .take_while(|entry| entry.1 == layer);
        let index = find_name("state", name, own.map(|entry| entry.0.as_str()))?;
        Ok(self.entries[first + index].2)
    }
}
