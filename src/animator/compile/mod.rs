//! Checking a description, and turning it into the graph that animators run.

mod blend_tree;
mod clip;
mod gaits;
mod layer;
mod machine;
mod sync;

use std::collections::HashSet;

pub(super) use blend_tree::{Role, compile_state};

use super::describe::description::Description;
use super::graph::compiled::CompiledGraph;
use super::graph::name::fingerprint;
use super::graph::parameter::Parameter;
use super::graph::state::State;
use crate::error::{Error, require};

pub(super) fn compile(description: &Description) -> Result<CompiledGraph, Error> {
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
    parameters.iter().try_for_each(check_parameter)?;
    require_unique(
        "parameter",
        parameters.iter().map(|parameter| &parameter.name),
    )?;
    require_unique("layer", layers.iter().map(|layer| &layer.name))?;
    let root_node = root_motion
        .as_ref()
        .map(|source| source.node.resolve(skeleton, "the root motion"));
    let mut graph = CompiledGraph {
        skeleton: skeleton.clone(),
        shape: 0,
        parameters: parameters.clone(),
        layers: Vec::new(),
        states: Vec::new(),
        scopes: Vec::new(),
        scope_of_state: Vec::new(),
        nothing: State::empty(""),
        root_node: root_node.transpose()?,
        event_capacity: 0,
        has_timed_parameters: parameters.iter().any(Parameter::is_timed),
        has_windows: false,
    };
    for own in layers {
        layer::add_layer(&mut graph, description, own)?;
    }
    graph.root_node = graph.root_node.or(graph
        .states
        .iter()
        .find_map(|state| Some(state.root_motion?.node)));
    graph.has_windows = graph.states.iter().any(|state| state.window_count > 0);
    graph.shape = shape_of(&graph);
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

fn require_unique<'a>(kind: &str, names: impl Iterator<Item = &'a String>) -> Result<(), Error> {
    let mut seen = HashSet::new();
    for name in names {
        require!(
            seen.insert(name),
            format!("{kind} {name:?}"),
            "the name is used twice"
        );
    }
    Ok(())
}

/// A fingerprint of everything that handles, actions and playback refer to by index.
fn shape_of(graph: &CompiledGraph) -> u64 {
    let mut names: Vec<&str> = Vec::new();
    for parameter in &graph.parameters {
        names.extend([parameter.initial.kind().label(), &parameter.name]);
    }
    for layer in &graph.layers {
        names.extend([
            if layer.is_additive() {
                "an additive layer"
            } else {
                "a layer"
            },
            &layer.name,
        ]);
        names.extend(
            graph.scopes[layer.scopes.clone()]
                .iter()
                .map(|scope| scope.path.as_str()),
        );
    }
    for state in &graph.states {
        let (windows, events) = state.names.split_at(state.window_count);
        for (heading, list) in [("windows", windows), ("events", events)] {
            names.push(heading);
            names.extend(list.iter().map(|name| name.text.as_str()));
        }
    }
    fingerprint(names)
}
