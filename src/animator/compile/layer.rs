//! Checking one layer's settings.

use super::machine::MachineCompiler;
use crate::animator::describe::description::{Description, Layer};
use crate::animator::graph::compiled::{Blending, CompiledGraph, CompiledLayer};
use crate::animator::graph::parameter::{NUMBERS, find_parameter};
use crate::animator::graph::state::State;
use crate::animator::state::fade_stack::CAPACITY;
use crate::error::{Error, require};
use crate::pose::Mask;

pub(super) fn add_layer(
    graph: &mut CompiledGraph,
    description: &Description,
    layer: &Layer,
) -> Result<(), Error> {
    let skeleton = &description.skeleton;
    let place = format!("layer {:?}", layer.name);
    require!(
        (0.0..=1.0).contains(&layer.weight),
        place,
        "its weight is not between 0 and 1"
    );
    require!(layer.speed.is_finite(), place, "its speed is not finite");
    require!(
        layer.mask.iter().all(|mask| mask.skeleton.fits(skeleton)),
        place,
        "its mask is for another skeleton"
    );
    require!(
        !(layer.additive && (layer.in_model_space || layer.keyed_only)),
        place,
        "`in_model_space` and `keyed_only` do not apply to an additive layer"
    );
    let speed_parameter = layer
        .speed_parameter
        .as_ref()
        .map(|name| find_parameter(&graph.parameters, name, NUMBERS))
        .transpose()
        .map_err(layer.origin.at("speed_from"))?;

    let first_state = graph.states.len();
    let first_scope = graph.scopes.len();
    let scopes = MachineCompiler::new(graph, description, layer.additive).add_layer(layer)?;
    let exits = || {
        graph.scopes[first_scope..]
            .iter()
            .flat_map(|scope| &scope.exits)
    };
    let has_exits = exits().next().is_some();
    let has_inertial_exits = exits().any(|exit| exit.blend.inertial);
    graph.event_capacity += event_capacity(&graph.states[first_state..], has_exits);

    let mask = layer
        .mask
        .clone()
        .or_else(|| layer.in_model_space.then(|| Mask::all(skeleton)));
    let blending = match &mask {
        _ if layer.additive => Blending::Additive,
        Some(mask) if layer.in_model_space => Blending::ModelSpace(nodes_and_ancestors(mask)),
        _ => Blending::Local,
    };
    graph.layers.push(CompiledLayer {
        name: layer.name.clone(),
        states: first_state as u32..graph.states.len() as u32,
        outermost_scope: first_scope,
        scopes,
        reach: mask.as_ref().map(reach_of),
        mask,
        blending,
        keyed_only: layer.keyed_only,
        weight: layer.weight,
        speed: layer.speed + 0.0,
        speed_parameter,
        has_exits,
        has_inertial_exits,
    });
    Ok(())
}

fn reach_of(mask: &Mask) -> Mask {
    let mut reach = mask.clone();
    for node in mask.skeleton.depth_first() {
        reach.set_weight(node, mask.weight(node).ceil());
    }
    reach
}

fn nodes_and_ancestors(mask: &Mask) -> Vec<usize> {
    let skeleton = &mask.skeleton;
    let mut needed = vec![false; skeleton.node_count()];
    for node in skeleton.depth_first().rev() {
        needed[node] |= mask.weight(node) > 0.0;
        if let Some(parent) = skeleton.parent(node) {
            needed[parent] |= needed[node];
        }
    }
    skeleton
        .depth_first()
        .filter(|&node| needed[node])
        .collect()
}

/// A state may start and finish in one step, and with transitions so may several in a row.
fn event_capacity(states: &[State], has_exits: bool) -> usize {
    let events_in_a_cycle = |state: &State| -> usize {
        state
            .clips
            .iter()
            .map(|node| node.events.len() + 2 * node.windows.len())
            .sum()
    };
    let starts = if has_exits { 6 } else { 1 };
    2 * starts + (CAPACITY + starts) * states.iter().map(events_in_a_cycle).max().unwrap_or(0)
}
