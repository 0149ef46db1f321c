//! Measuring the jump that an inertial transition hides.

use super::curves::{curve_of_layers, weight_of_layer};
use super::plan::plan;
use super::samples::for_each_sample;
use super::travel::travel_of_layers;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::transition::Blend;
use crate::animator::state::inertia::InertiaStage;
use crate::animator::state::playback::Playback;
use crate::animator::state::view::View;
use crate::clip::root_path::Displacement;
use crate::pose::locals::{Locals, ROTATION};
use crate::pose::with_scratch;
use crate::tasks::{INSTANT, Operand, Runner};

/// Keeps the pose and the velocity that a layer gives now, with any earlier inertia in them, so that
/// what changes before time next passes dies away over `blend` instead of jumping.
pub(in crate::animator) fn capture(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    blend: Blend,
) {
    if weight_of_layer(View::new(graph, playback), layer) == 0.0 {
        return;
    }
    if playback.inertia_mut(graph, layer).stage != InertiaStage::Captured {
        with_scratch(&graph.skeleton, |[now, next, plain, spare @ ..]| {
            let view = View::new(graph, playback);
            measure(view, layer, -INSTANT, [now, next, plain], spare);
            let travel = travel_of_layers(view, layer + 1, (-INSTANT).into()).inverse();
            let inertia = playback.inertia_mut(graph, layer);
            inertia.offsets.poses[0].copy_from(now);
            inertia.offsets.poses[1].copy_from(next);
            plain.parts()[ROTATION].clone_into(&mut inertia.offsets.plain_rotations);
            inertia.root_velocity = Displacement::default().plus(travel, INSTANT.recip().into());
        });
        capture_curves(graph, playback, layer);
        playback.inertia_mut(graph, layer).stage = InertiaStage::Captured;
    }
    let inertia = playback.inertia_mut(graph, layer);
    (inertia.seconds, inertia.profile) = (blend.seconds, blend.profile);
}

/// Each value is found while the inertia still has that curve's earlier offset.
fn capture_curves(graph: &CompiledGraph, playback: &mut Playback, layer: usize) {
    for signal in graph.signals.iter().filter(|signal| signal.is_keyed) {
        let value = curve_of_layers(View::new(graph, playback), signal.id, layer + 1);
        let curves = &mut playback.inertia_mut(graph, layer).curves;
        curves.retain(|&(id, _)| id != signal.id);
        curves.push((signal.id, value));
    }
    let is_keyed = |id| graph.signal(id).is_some_and(|signal| signal.is_keyed);
    playback
        .inertia_mut(graph, layer)
        .curves
        .retain(|&(id, _)| is_keyed(id));
}

/// The inertia is idle meanwhile.
fn release_curves(graph: &CompiledGraph, playback: &mut Playback, layer: usize) {
    let mut curves = std::mem::take(&mut playback.inertia_mut(graph, layer).curves);
    curves.retain_mut(|(id, value)| {
        *value -= curve_of_layers(View::new(graph, playback), *id, layer + 1);
        *value != 0.0
    });
    playback.inertia_mut(graph, layer).curves = curves;
}

/// As [`capture`] for the whole pose, as if the animator had been showing `pose`, at rest.
pub(in crate::animator) fn capture_pose(
    graph: &CompiledGraph,
    playback: &mut Playback,
    pose: &Locals,
    seconds: f32,
) {
    let inertia = playback.inertia_mut(graph, graph.whole_pose());
    inertia
        .offsets
        .poses
        .iter_mut()
        .for_each(|own| own.copy_from(pose));
    pose.parts()[ROTATION].clone_into(&mut inertia.offsets.plain_rotations);
    inertia.root_velocity = Displacement::default();
    inertia.curves.clear();
    inertia.seconds = seconds;
    inertia.stage = InertiaStage::Captured;
}

/// Turns what each layer has captured into its difference from what the layer gives now.
pub(in crate::animator) fn release(graph: &CompiledGraph, playback: &mut Playback) {
    for layer in 0..=graph.whole_pose() {
        if View::new(graph, playback)
            .inertia(layer)
            .is_none_or(|inertia| inertia.stage != InertiaStage::Captured)
        {
            continue;
        }
        playback.inertia_mut(graph, layer).stage = InertiaStage::Idle;
        release_curves(graph, playback, layer);
        with_scratch(&graph.skeleton, |[now, next, plain, spare @ ..]| {
            let view = View::new(graph, playback);
            measure(view, layer, INSTANT, [now, next, plain], spare);
            let travel = travel_of_layers(view, layer + 1, INSTANT.into());
            let mut own_layers = if layer == graph.whole_pose() {
                0..layer
            } else {
                layer..layer + 1
            };
            let is_unblended = own_layers.any(|layer| {
                let source = view.state(view.foremost(layer).state).root_motion;
                source.is_some_and(|source| source.unblended)
            });
            let is_blended_over = (layer + 1..graph.layers.len()).any(|above| blends(view, above));
            let layer_weight = weight_of_layer(view, layer);
            let inertia = playback.inertia_mut(graph, layer);
            let [first, second] = &mut inertia.offsets.poses;
            if is_blended_over {
                // The layers above have chosen their sides by how far round each joint has gone.
                first.negate_rotations_if_opposed(&inertia.offsets.plain_rotations, plain);
                first.subtract_as_signed(now, &mut spare[0]);
            } else {
                first.subtract(now);
            }
            second.subtract(next);
            second.align_rotations(first);
            inertia.root_velocity = if is_unblended {
                Displacement::default()
            } else {
                inertia
                    .root_velocity
                    .plus(travel, (-INSTANT.recip()).into())
            };
            inertia.layer_weight = layer_weight;
            inertia.elapsed = 0.0;
            inertia.stage = InertiaStage::Fading;
        });
    }
}

/// Whether a layer turns anything below it towards a pose of its own.
fn blends(view: View<'_>, layer: usize) -> bool {
    let mut shows = false;
    for_each_sample(view, layer, None, 0.0, |_| shows = true);
    shows && weight_of_layer(view, layer) > 0.0 && !view.graph.layers[layer].is_additive()
}

/// Writes the pose now, where its velocity takes it in an instant, and the pose now without inertia.
/// The velocity is measured over an instant towards `side`; a change far above the next instant's
/// is a step in a clip, not speed.
fn measure(
    view: View<'_>,
    layer: usize,
    side: f32,
    [now, next, plain]: [&mut Locals; 3],
    [further, spare @ ..]: &mut [Locals; 5],
) {
    for (ahead, pose) in [(2.0 * side, &mut *further), (side, next), (0.0, now)] {
        let plain = Some(&mut *plain);
        let mut runner = Runner::new(view, Operand { pose, plain }, spare);
        plan(view, layer + 1, ahead, |task| runner.run(task));
    }
    next.align_rotations(now);
    further.align_rotations(now);
    further.combine(next, |further, next| further - next);
    next.combine(now, |next, now| next - now);
    next.combine(further, |first, second| {
        if first.abs() > 4.0 * second.abs() {
            second
        } else {
            first
        }
    });
    next.combine(now, |change, now| now + change * side.signum());
}
