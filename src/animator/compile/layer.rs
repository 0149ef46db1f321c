//! Checking one layer's settings.

use super::machine::MachineCompiler;
use crate::animator::describe::description::Description;
use crate::animator::describe::layer::{Layer, MaskPart};
use crate::animator::graph::compiled::{CompiledGraph, CompiledLayer};
use crate::animator::graph::parameter::{NUMBERS, find_parameter};
use crate::animator::graph::state::State;
use crate::animator::state::fade_stack::CAPACITY;
use crate::error::{Error, require};
use crate::pose::Mask;
use crate::tasks::Space;

pub(super) fn add_layer(
    graph: &mut CompiledGraph,
    description: &Description,
    layer: &Layer,
) -> Result<(), Error> {
    let skeleton = description.skeleton();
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
        !(layer.additive && layer.keyed_only),
        place,
        "`keyed_only` does not apply to an additive layer"
    );
    let speed_parameter = layer
        .speed_parameter
        .as_ref()
        .map(|name| find_parameter(&graph.parameters, name, NUMBERS))
        .transpose()
        .map_err(layer.origin.at("speed_from"))?;

    let first_state = graph.states.len();
    let first_scope = graph.scopes.len();
    let (scopes, profiles) =
        MachineCompiler::new(graph, description, layer.content()).add_layer(layer)?;
    let exits = || {
        graph.scopes[first_scope..]
            .iter()
            .flat_map(|scope| &scope.exits)
    };
    let has_exits = exits().next().is_some();
    let has_inertial_exits = exits().any(|exit| exit.blend.inertial);
    let states = &graph.states[first_state..];
    graph.event_capacity += event_capacity(
        states,
        has_exits || states.iter().any(|state| state.choice.is_some()),
    );

    let mask = mask_of(description, &place, layer)?
        .or_else(|| layer.in_model_space.then(|| Mask::all(skeleton)));
    let (zones, profiles) = profiles.into_zones(graph, &place, mask.as_ref())?;
    require!(
        zones.is_empty() || !layer.in_model_space,
        place,
        "joints' own times do not apply in model space, where each joint follows those above it"
    );
    let region = mask.map(|mask| graph.add_region(mask));
    graph.layers.push(CompiledLayer {
        name: layer.name.clone(),
        states: first_state as u32..graph.states.len() as u32,
        outermost_scope: first_scope,
        scopes,
        region,
        zones,
        profiles,
        content: layer.content(),
        space: if layer.in_model_space {
            Space::Model
        } else {
            Space::Local
        },
        weight_signal: None,
        keyed_only: layer.keyed_only,
        weight: layer.weight,
        speed: layer.speed + 0.0,
        speed_parameter,
        has_exits,
        has_inertial_exits,
    });
    Ok(())
}

fn mask_of(description: &Description, place: &str, layer: &Layer) -> Result<Option<Mask>, Error> {
    let mut mask = layer.mask.clone();
    for part in &layer.mask_parts {
        let mask = mask.get_or_insert_with(|| Mask::none(description.skeleton()));
        let nodes =
            nodes_of(description, place, part).map_err(|error| part.origin.locate(error))?;
        nodes
            .into_iter()
            .for_each(|node| mask.set_weight(node, part.weight));
    }
    Ok(mask)
}

fn nodes_of(description: &Description, place: &str, part: &MaskPart) -> Result<Vec<usize>, Error> {
    require!(
        (0.0..=1.0).contains(&part.weight),
        place,
        "a mask's weight is not between 0 and 1"
    );
    if part.is_subtree {
        description.names.subtree(&part.node, place)
    } else {
        Ok(vec![description.names.node(&part.node, place)?])
    }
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
