//! Listing a graph's curves and parameters, and finding those that its layers' weights follow.

use std::collections::BTreeMap;

use crate::animator::describe::Layer;
use crate::animator::graph::CurveId;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::parameter::Kind;
use crate::animator::graph::signal::Signal;
use crate::animator::graph::state::State;
use crate::error::{Error, find_name, require};

/// Each such layer asks for the weights of those below it again.
const MOST_FOLLOWERS: usize = 6;

pub(super) fn add_signals(
    graph: &mut CompiledGraph,
    layers: &[Layer],
    actions: &[&State],
) -> Result<(), Error> {
    let mut signals = BTreeMap::new();
    let parameters = graph.parameters.iter().enumerate();
    let parameters = parameters.filter(|(_, own)| own.initial.kind() != Kind::Trigger);
    let curves = graph
        .states
        .iter()
        .chain(actions.iter().copied())
        .flat_map(|state| &state.curves);
    let names = parameters.map(|(index, own)| (&own.name, Some(index)));
    for (name, parameter) in names.chain(curves.map(|name| (name, None))) {
        let id = CurveId::of(name);
        let signal = signals.entry(id).or_insert_with(|| Signal {
            name: name.clone(),
            id,
            parameter,
            is_keyed: false,
        });
        signal.is_keyed |= parameter.is_none();
    }
    graph.signals = signals.into_values().collect();

    let mut followers = 0;
    for (index, layer) in layers.iter().enumerate() {
        let Some(name) = &layer.weight_signal else {
            continue;
        };
        let signal = find_followed(graph, index, name, actions, &mut followers);
        graph.layers[index].weight_signal = Some(signal.map_err(layer.origin.at("weight_from"))?);
    }
    Ok(())
}

pub(in crate::animator) fn find_signal(graph: &CompiledGraph, name: &str) -> Result<usize, Error> {
    find_name(
        "curve or parameter",
        name,
        graph.signals.iter().map(|signal| signal.name.as_str()),
    )
}

fn find_followed(
    graph: &CompiledGraph,
    layer: usize,
    name: &str,
    actions: &[&State],
    followers: &mut usize,
) -> Result<usize, Error> {
    let index = find_signal(graph, name)?;
    let (signal, own) = (&graph.signals[index], &graph.layers[layer]);
    let place = format!("layer {:?}", own.name);
    let mut below = graph.states[..own.states.start as usize]
        .iter()
        .chain(actions.iter().copied());
    require!(
        !signal.is_keyed || (layer > 0 && below.any(|state| state.curves.contains(&signal.name))),
        place,
        "its weight follows {name:?} as the layers below it give that, and no clip of theirs has such a curve"
    );
    *followers += usize::from(signal.is_keyed);
    require!(
        *followers <= MOST_FOLLOWERS,
        place,
        "the weights of at most {MOST_FOLLOWERS} layers may follow curves"
    );
    Ok(index)
}
