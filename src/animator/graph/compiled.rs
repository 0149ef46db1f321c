//! A whole graph's layers, machines and states.

use std::ops::Range;

use super::parameter::Parameter;
use super::state::State;
use super::transition::Exit;
use crate::error::{Error, find_name};
use crate::json::Origin;
use crate::pose::Mask;
use crate::skeleton::Skeleton;

#[derive(Debug)]
pub(in crate::animator) struct CompiledGraph {
    pub skeleton: Skeleton,
    /// Of the names of its parameters, layers, states and actions. Graphs that share it take the same
    /// handles and actions.
    pub interface: u64,
    /// Of those and the names of events and windows. Graphs that share it take the same playback.
    pub shape: u64,
    /// Of those and the transitions. Graphs that share it take the same history.
    pub rules: u64,
    /// Of all that is described. Graphs that share it take the same saved state.
    pub fingerprint: u64,
    pub parameters: Vec<Parameter>,
    pub layers: Vec<CompiledLayer>,
    /// Those of all layers, with nested machines flattened.
    pub states: Vec<State>,
    pub scopes: Vec<Scope>,
    /// For each state.
    pub scope_of_state: Vec<u32>,
    /// For each state, whether a transition that may leave it waits for an exit time or a cue.
    pub has_timed_exits: Vec<bool>,
    /// What a slot plays when it has no action.
    pub nothing: State,
    /// The node that root motion comes from, unless a state says otherwise.
    pub root_node: Option<usize>,
    /// Room for the events of a step that is no longer than any clip.
    pub event_capacity: usize,
    pub has_timed_parameters: bool,
    pub has_windows: bool,
}

#[derive(Debug)]
pub(in crate::animator) struct CompiledLayer {
    pub name: String,
    pub states: Range<u32>,
    /// Its machine, which has no name, or else its one state.
    pub outermost_scope: usize,
    /// Those that have a name.
    pub scopes: Range<usize>,
    pub mask: Option<Mask>,
    /// The mask with full weight wherever it has any.
    pub reach: Option<Mask>,
    pub blending: Blending,
    pub keyed_only: bool,
    pub weight: f32,
    pub speed: f32,
    pub speed_parameter: Option<usize>,
    pub has_exits: bool,
    pub has_inertial_exits: bool,
}

#[derive(Debug)]
pub(in crate::animator) enum Blending {
    Local,
    Additive,
    /// The layer has a mask. These are its nodes and their ancestors, parents first.
    ModelSpace(Vec<usize>),
}

/// A state or a machine: what a name stands for, and what a transition can leave.
#[derive(Debug)]
pub(in crate::animator) struct Scope {
    pub path: String,
    pub parent: Option<u32>,
    /// Entering it enters the first.
    pub states: Range<u32>,
    pub exits: Vec<Exit>,
    pub origin: Origin,
}

impl CompiledLayer {
    #[inline]
    pub fn is_additive(&self) -> bool {
        matches!(self.blending, Blending::Additive)
    }
}

impl CompiledGraph {
    pub fn find_layer(&self, name: &str) -> Result<usize, Error> {
        find_name(
            "layer",
            name,
            self.layers.iter().map(|layer| layer.name.as_str()),
        )
    }

    pub fn find_scope(&self, layer: usize, path: &str) -> Result<usize, Error> {
        let own = self.layers[layer].scopes.clone();
        let paths = self.scopes[own.clone()]
            .iter()
            .map(|scope| scope.path.as_str());
        Ok(own.start + find_name("state", path, paths)?)
    }

    /// What stands for a layer where an inertia belongs to the whole pose, above the last layer.
    #[inline]
    pub fn whole_pose(&self) -> usize {
        self.layers.len()
    }

    /// A layer's transitions in no order, each with the scope that it leaves.
    pub fn exits_of_layer(&self, layer: usize) -> impl Iterator<Item = (&Scope, &Exit)> {
        let layer = &self.layers[layer];
        self.scopes[layer.outermost_scope..layer.scopes.end]
            .iter()
            .flat_map(|scope| scope.exits.iter().map(move |exit| (scope, exit)))
    }

    /// The transitions that may leave a state, in no order.
    #[inline]
    pub fn exits(&self, state: u32) -> impl Iterator<Item = &Exit> {
        let scope = |index: u32| &self.scopes[index as usize];
        let own = scope(self.scope_of_state[state as usize]);
        std::iter::successors(Some(own), move |inner| inner.parent.map(scope))
            .flat_map(|scope| &scope.exits)
            .filter(move |exit| exit.leaves(state))
    }
}
