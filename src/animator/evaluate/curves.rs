//! Curves, blended as the pose is, and the weights of layers that follow them.

use super::samples::for_each_sample;
use crate::animator::graph::CurveId;
use crate::animator::state::inertia::InertiaStage;
use crate::animator::state::view::View;
use crate::pose::unit_weight;

/// How much of a layer shows. It is 1 for the whole pose, which counts as a layer after the last.
#[inline]
pub(in crate::animator) fn weight_of_layer(view: View<'_>, layer: usize) -> f32 {
    let Some((own, stack)) = view
        .graph
        .layers
        .get(layer)
        .zip(view.playback.layers.get(layer))
    else {
        return 1.0;
    };
    match own.weight_signal {
        None => stack.weight,
        Some(signal) => stack.weight * given_weight(view, signal, layer),
    }
}

#[inline(never)]
fn given_weight(view: View<'_>, signal: usize, layer: usize) -> f32 {
    let signal = &view.graph.signals[signal];
    unit_weight(curve_of_layers(
        view,
        signal.id,
        if signal.is_keyed { layer } else { 0 },
    ))
}

/// A curve after the first `count` layers. Masks do not count, so a layer that leaves any of the pose below it leaves the
/// curves that its clips lack too.
pub(in crate::animator) fn curve_of_layers(view: View<'_>, id: CurveId, count: usize) -> f32 {
    let parameter = view.graph.signal(id).and_then(|signal| signal.parameter);
    let unkeyed = parameter.map_or(0.0, |index| view.playback.parameters[index].number() as f32);
    let mut value = unkeyed;
    for index in 0..count {
        let mut change = 0.0;
        if let Some(layer) = view.graph.layers.get(index) {
            let replaces_all = layer.region.is_none() && !layer.is_additive() && !layer.keyed_only;
            for_each_sample(view, index, None, 0.0, |sample| {
                let curve = view.state(sample.state).clips[usize::from(sample.clip)].curve(id);
                let own = curve.map(|curve| curve.at(sample.time));
                change += sample.weight
                    * (own.unwrap_or(if replaces_all { unkeyed } else { value }) - value);
            });
        }
        if change != 0.0 {
            value += change * weight_of_layer(view, index);
        }
        let Some(inertia) = view.inertia(index) else {
            continue;
        };
        if let Some(&(_, kept)) = inertia.curves.iter().find(|(own, _)| *own == id) {
            value = match inertia.stage {
                InertiaStage::Captured => kept,
                _ => {
                    value
                        + kept
                            * inertia.remains(0.0, 1.0).0
                            * inertia.share_at(weight_of_layer(view, index))
                }
            };
        }
    }
    value
}
