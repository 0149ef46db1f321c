//! Checking a description, and turning it into the graph that animators run.

mod action;
mod blend_tree;
mod choice;
mod clip;
mod event_groups;
mod fingerprint;
mod gaits;
mod layer;
mod locomotion;
mod machine;
mod preemption;
mod reachability;
mod settings;
mod signals;
mod sync;
mod zones;

use std::collections::HashSet;
use std::sync::Arc;

pub(super) use action::compile_action;
pub(super) use preemption::preempted_transitions;
pub(super) use reachability::unreachable_states;
pub(super) use signals::find_signal;

use super::describe::description::Description;
use super::graph::compiled::CompiledGraph;
use super::graph::parameter::Parameter;
use super::graph::state::State;
use super::graph::transition::Exit;
use super::state::slot::{CompiledAction, Provenance};
use crate::error::Origin;
use crate::error::{Error, require};

/// A description, and all that comes of it.
pub(super) struct Built {
    pub compiled: CompiledGraph,
    /// Those that the description declares.
    pub actions: Vec<Arc<CompiledAction>>,
    /// Kept for other actions, and for building the graph again with other clips.
    pub description: Description,
}

pub(super) fn build(description: Description) -> Result<Built, Error> {
    let mut compiled = compile(&description)?;
    require_unique(
        "action",
        description
            .actions
            .iter()
            .map(|(name, motion)| (name, &motion.origin)),
    )?;
    let mut actions = Vec::new();
    for (index, (name, motion)) in description.actions.iter().enumerate() {
        actions.push(compile_action(
            &description,
            name,
            motion,
            Provenance::Declared(index),
        )?);
    }
    let states = Vec::from_iter(states_of(&actions));
    signals::add_signals(&mut compiled, &description.layers, &states)?;
    fingerprint::set_fingerprints(&mut compiled, &states, &description);
    Ok(Built {
        compiled,
        actions,
        description,
    })
}

impl Built {
    /// Of the layers and of the actions, with every variant.
    pub fn states(&self) -> impl Iterator<Item = &State> + Clone {
        self.compiled.states.iter().chain(states_of(&self.actions))
    }
}

fn states_of(actions: &[Arc<CompiledAction>]) -> impl Iterator<Item = &State> + Clone {
    actions
        .iter()
        .flat_map(CompiledAction::variants)
        .map(|action| &action.state)
}

fn compile(description: &Description) -> Result<CompiledGraph, Error> {
    let Description {
        parameters,
        layers,
        root_motion,
        ..
    } = description;
    require!(
        description
            .names
            .body()
            .skeleton()
            .fits(description.skeleton()),
        "the humanoid",
        "it has another skeleton"
    );
    require!(!layers.is_empty(), "the graph", "it has no layer");
    require!(
        layers.len() <= u16::MAX.into(),
        "the graph",
        "it has too many layers"
    );
    for parameter in parameters {
        check_parameter(parameter).map_err(|error| parameter.origin.locate(error))?;
    }
    require_unique(
        "parameter",
        parameters
            .iter()
            .map(|parameter| (&parameter.name, &parameter.origin)),
    )?;
    require_unique(
        "layer",
        layers.iter().map(|layer| (&layer.name, &layer.origin)),
    )?;
    let root_node = root_motion
        .as_ref()
        .map(|source| description.names.node(&source.node, "the root motion"));
    let mut graph = CompiledGraph {
        skeleton: description.skeleton().clone(),
        interface: 0,
        keys: Default::default(),
        shape: 0,
        rules: 0,
        fingerprint: 0,
        parameters: parameters.clone(),
        layers: Vec::new(),
        states: Vec::new(),
        scopes: Vec::new(),
        scope_of_state: Vec::new(),
        has_timed_exits: Vec::new(),
        nothing: State::empty(""),
        root_node: root_node.transpose()?,
        event_capacity: 0,
        has_timed_parameters: parameters.iter().any(Parameter::is_timed),
        has_windows: false,
        has_choices: false,
        has_scrubbed_states: false,
        counts_seconds: false,
        signals: Vec::new(),
        regions: Vec::new(),
    };
    for own in layers {
        layer::add_layer(&mut graph, description, own).map_err(|error| own.origin.locate(error))?;
    }
    graph.root_node = graph.root_node.or(graph
        .states
        .iter()
        .find_map(|state| Some(state.root_motion?.node)));
    // A scope comes after the one around it.
    let mut is_timed: Vec<bool> = Vec::new();
    for scope in &graph.scopes {
        let own = scope.exits.iter().any(Exit::is_timed);
        is_timed.push(own || scope.parent.is_some_and(|parent| is_timed[parent as usize]));
    }
    graph.has_timed_exits = graph
        .scope_of_state
        .iter()
        .map(|&scope| is_timed[scope as usize])
        .collect();
    graph.has_windows = graph.states.iter().any(|state| state.window_count > 0);
    graph.has_choices = graph.states.iter().any(|state| state.choice.is_some());
    graph.has_scrubbed_states = graph
        .states
        .iter()
        .any(|state| state.time_parameter.is_some());
    graph.counts_seconds = graph
        .scopes
        .iter()
        .flat_map(|scope| &scope.exits)
        .any(|exit| exit.after_seconds > 0.0);
    Ok(graph)
}

fn check_parameter(parameter: &Parameter) -> Result<(), Error> {
    let place = format!("parameter {:?}", parameter.name);
    require!(
        parameter.initial.number().is_finite(),
        place,
        "its value is not finite"
    );
    require!(
        (0.0..f32::INFINITY).contains(&parameter.half_life),
        place,
        "its half-life is negative or not finite"
    );
    require!(
        parameter.lifetime >= 0.0,
        place,
        "its lifetime is negative or not a number"
    );
    Ok(())
}

fn require_unique<'a>(
    kind: &str,
    names: impl Iterator<Item = (&'a String, &'a Origin)>,
) -> Result<(), Error> {
    let mut seen = HashSet::new();
    for (name, origin) in names {
        if !seen.insert(name) {
            return Err(origin.locate(Error::invalid(
                format!("{kind} {name:?}"),
                "the name is used twice",
            )));
        }
    }
    Ok(())
}
