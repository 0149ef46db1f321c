//! Checking a description, and turning it into the graph that animators run.

mod blend_tree;
mod clip;
mod event_groups;
mod fingerprint;
mod gaits;
mod layer;
mod machine;
mod preemption;
mod reachability;
mod sync;

use std::collections::HashSet;
use std::sync::Arc;

use blend_tree::{Role, compile_state};
pub(super) use preemption::preempted_transitions;
pub(super) use reachability::unreachable_states;

use super::describe::Motion;
use super::describe::description::Description;
use super::graph::compiled::CompiledGraph;
use super::graph::parameter::Parameter;
use super::graph::state::State;
use super::state::slot::{CompiledAction, Provenance};
use crate::error::{Error, require};
use crate::json::Origin;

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
    for (name, motion) in &description.actions {
        actions.push(Arc::new(CompiledAction {
            state: compile_state(&description, name, motion, Role::Action)?,
            provenance: Provenance::Declared(actions.len()),
        }));
    }
    let states: Vec<&State> = actions.iter().map(|action| &action.state).collect();
    fingerprint::set_fingerprints(&mut compiled, &states);
    Ok(Built {
        compiled,
        actions,
        description,
    })
}

/// An action that the graph does not declare.
pub(super) fn compile_action(
    description: &Description,
    name: &str,
    motion: Motion,
) -> Result<Arc<CompiledAction>, Error> {
    Ok(Arc::new(CompiledAction {
        state: compile_state(description, name, &motion, Role::Action)?,
        provenance: Provenance::Made(Box::new(motion)),
    }))
}

fn compile(description: &Description) -> Result<CompiledGraph, Error> {
    let Description {
        skeleton,
        parameters,
        layers,
        root_motion,
        ..
    } = description;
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
        .map(|source| source.node.resolve(skeleton, "the root motion"));
    let mut graph = CompiledGraph {
        skeleton: skeleton.clone(),
        interface: 0,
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
        let own = scope
            .exits
            .iter()
            .any(|exit| exit.after > 0.0 || exit.cue.is_some());
        is_timed.push(own || scope.parent.is_some_and(|parent| is_timed[parent as usize]));
    }
    graph.has_timed_exits = graph
        .scope_of_state
        .iter()
        .map(|&scope| is_timed[scope as usize])
        .collect();
    graph.has_windows = graph.states.iter().any(|state| state.window_count > 0);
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
