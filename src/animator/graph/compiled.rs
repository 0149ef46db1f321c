//! A whole graph's layers, machines and states.

use std::num::NonZeroU8;

use std::ops::Range;

use super::parameter::Parameter;
use super::signal::{CurveId, Signal};
use super::state::{Content, State};
use super::transition::Exit;
use crate::error::Origin;
use crate::error::{Error, find_name};
use crate::pose::Mask;
use crate::skeleton::Skeleton;
use crate::tasks::{Region, RegionId, Space};

#[derive(Debug)]
pub(in crate::animator) struct CompiledGraph {
    pub skeleton: Skeleton,
    /// Of the names of its parameters, layers, states and actions. Graphs that share it take the same
    /// actions.
    pub interface: u64,
    pub keys: Keys,
    /// Of those and the names of events and windows. Graphs that share it take the same playback.
    pub shape: u64,
    /// Of those and the transitions. Graphs that share it take the same history.
    pub rules: u64,
    /// Of all that is described. Graphs that share it take the same saved state.
    pub fingerprint: u64,
    pub parameters: Vec<Parameter>,
    /// By rising id.
    pub signals: Vec<Signal>,
    pub layers: Vec<CompiledLayer>,
    pub regions: Vec<Region>,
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
    pub has_choices: bool,
    /// Whether any state's time comes from a parameter.
    pub has_scrubbed_states: bool,
    /// Whether any exit time is in seconds. Only then are those counted.
    pub counts_seconds: bool,
}

/// The hashes of names that handles stand for, in the order of what they name.
#[derive(Debug, Default)]
pub(in crate::animator) struct Keys {
    pub parameters: Vec<u64>,
    pub layers: Vec<u64>,
    pub scopes: Vec<u64>,
}

#[derive(Debug)]
pub(in crate::animator) struct CompiledLayer {
    pub name: String,
    pub states: Range<u32>,
    /// Its machine, which has no name, or else its one state.
    pub outermost_scope: usize,
    /// Those that have a name.
    pub scopes: Range<usize>,
    /// None for the whole pose.
    pub region: Option<RegionId>,
    /// That region, cut up so that every transition blends the nodes of one zone alike. It is empty if all are alike.
    pub zones: Vec<RegionId>,
    /// For each transition with quicker joints, the share of its length that each zone takes.
    pub profiles: Vec<Box<[f32]>>,
    pub content: Content,
    pub space: Space,
    pub keyed_only: bool,
    pub weight: f32,
    /// Among the graph's signals: what also scales the weight.
    pub weight_signal: Option<usize>,
    pub speed: f32,
    pub speed_parameter: Option<usize>,
    pub has_exits: bool,
    pub has_inertial_exits: bool,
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
        self.content.is_additive()
    }

    /// The share of a transition's length that a zone takes. A profile from a former graph may be gone.
    pub fn share_of(&self, profile: Option<NonZeroU8>, zone: usize) -> f32 {
        let profile = profile.and_then(|profile| self.profiles.get(usize::from(profile.get() - 1)));
        profile.map_or(1.0, |shares| shares[zone])
    }
}

impl CompiledGraph {
    #[inline]
    pub fn region(&self, region: RegionId) -> &Region {
        &self.regions[region.get() as usize - 1]
    }

    pub fn add_region(&mut self, mask: Mask) -> RegionId {
        self.regions.push(Region::new(mask));
        RegionId::MIN.saturating_add(self.regions.len() as u32 - 1)
    }

    pub fn mask_of(&self, layer: usize) -> Option<&Mask> {
        Some(&self.region(self.layers[layer].region?).mask)
    }

    pub fn signal(&self, id: CurveId) -> Option<&Signal> {
        let found = self.signals.binary_search_by_key(&id, |signal| signal.id);
        Some(&self.signals[found.ok()?])
    }

    /// The variant of a state that its name stands for.
    #[inline]
    pub fn first_variant(&self, state: u32) -> u32 {
        state - u32::from(self.states[state as usize].variant)
    }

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
