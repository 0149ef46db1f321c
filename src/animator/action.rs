//! Motions that are played on demand, over whatever state a layer is in.

use std::sync::Arc;

use super::builder::Graph;
use super::compile::compile_action;
use super::describe::Motion;
use super::graph::EventId;
use super::graph::compiled::CompiledGraph;
use super::state::slot::CompiledAction;
use crate::error::{Error, find_name};
use crate::skeleton::Skeleton;

/// A clip or a blend space that is ready for [`LayerMut::play_action`](super::LayerMut::play_action),
/// with its events, windows and root motion. Clones share their data.
#[derive(Clone, Debug)]
pub struct Action {
    pub(super) compiled: Arc<CompiledAction>,
    /// Of the graph that it was made for.
    interface: u64,
    skeleton: Skeleton,
}

impl Graph {
    /// One of the actions that the graph [declares](super::GraphBuilder::action).
    ///
    /// # Errors
    /// If it declares none of that name.
    pub fn action(&self, name: &str) -> Result<Action, Error> {
        let actions = &self.built().actions;
        let names = actions.iter().map(|action| action.state.name.text.as_str());
        Ok(Action::of(
            self,
            actions[find_name("action", name, names)?].clone(),
        ))
    }
}

impl Action {
    /// Prepares a motion for the animators of `graph`, and of graphs with the same names. It takes the
    /// graph's parameters, root motion and replaced clips, and its own clips need not be the model's.
    /// It plays once, unless it has a [`repeat`](Motion::repeat).
    ///
    /// # Errors
    /// If the motion is a machine or empty, or as for a state.
    pub fn new(graph: &Graph, name: &str, motion: impl Into<Motion>) -> Result<Self, Error> {
        Ok(Self::of(
            graph,
            compile_action(graph.description(), name, motion.into())?,
        ))
    }

    /// The name that its events bear.
    pub fn name(&self) -> &str {
        &self.compiled.state.name.text
    }

    /// The id that events have if they bear the name of the action, or of one of its events or windows.
    ///
    /// # Errors
    /// If it has nothing of that name.
    pub fn event_id(&self, name: &str) -> Result<EventId, Error> {
        let state = &self.compiled.state;
        let names = state.names.iter().chain([&state.name]);
        find_name(
            "event or window",
            name,
            names.map(|name| name.text.as_str()),
        )?;
        Ok(EventId::of(name))
    }

    pub(super) fn fits(&self, graph: &CompiledGraph) -> bool {
        self.interface == graph.interface && self.skeleton.fits(&graph.skeleton)
    }

    fn of(graph: &Graph, compiled: Arc<CompiledAction>) -> Self {
        Self {
            compiled,
            interface: graph.compiled().interface,
            skeleton: graph.compiled().skeleton.clone(),
        }
    }
}

/// How an [`Action`] is played. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionOptions {
    /// The default is 0.1.
    pub blend_in: f32,
    /// It starts this long before the action's end, but not until the blend in is over. The default
    /// is 0.2.
    pub blend_out: f32,
    /// Whether the blend in is [inertial](super::Transition::inertialize), and not a cross-fade.
    pub inertial: bool,
    /// How far into the action it starts; by default at the end that it plays from.
    pub start: Option<f32>,
    /// Below 0 it plays backwards.
    pub speed: f32,
}

impl Default for ActionOptions {
    fn default() -> Self {
        Self {
            blend_in: 0.1,
            blend_out: 0.2,
            inertial: false,
            start: None,
            speed: 1.0,
        }
    }
}

impl ActionOptions {
    /// Sets [`blend_in`](Self::blend_in) and [`blend_out`](Self::blend_out).
    #[must_use]
    pub fn with_blends(self, blend_in: f32, blend_out: f32) -> Self {
        Self {
            blend_in,
            blend_out,
            ..self
        }
    }

    /// Sets [`inertial`](Self::inertial).
    #[must_use]
    pub fn with_inertia(self) -> Self {
        Self {
            inertial: true,
            ..self
        }
    }

    /// Sets [`start`](Self::start).
    #[must_use]
    pub fn with_start(self, seconds: f32) -> Self {
        Self {
            start: Some(seconds),
            ..self
        }
    }

    /// Sets [`speed`](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }
}
