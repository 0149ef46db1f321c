//! Measuring the jump that an inertial transition hides.

use super::operand::Operand;
use super::plan::for_each_sample;
use super::run::{combine, pose_of_layers};
use super::travel::travel_of_layers;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::state::inertia::{INSTANT, InertiaStage};
use crate::animator::state::playback::Playback;
use crate::animator::state::view::View;
use crate::clip::root_path::Displacement;
use crate::pose::locals::{Locals, ROTATION};
use crate::pose::with_scratch;

/// Keeps the pose and the velocity that a layer gives now, with any earlier inertia in them, so that
/// what changes before time next passes dies away over `seconds` instead of jumping.
pub(in crate::animator) fn capture(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    seconds: f32,
) {
    if weight_of(playback, layer) == 0.0 {
        return;
    }
    if playback.inertia_mut(graph, layer).stage != InertiaStage::Captured {
        with_scratch(&graph.skeleton, |[now, next, plain, spare @ ..]| {
            let view = View::new(graph, playback);
            measure(view, layer, -INSTANT, [now, next, plain], spare);
            let travel = travel_of_layers(view, layer + 1, (-INSTANT).into()).inverse();
            let inertia = playback.inertia_mut(graph, layer);
            inertia.poses[0].copy_from(now);
            inertia.poses[1].copy_from(next);
            plain.parts()[ROTATION].clone_into(&mut inertia.plain_rotations);
            inertia.root_velocity = Displacement::default().plus(travel, INSTANT.recip().into());
            inertia.stage = InertiaStage::Captured;
        });
    }
    playback.inertia_mut(graph, layer).seconds = seconds;
}

/// As [`capture`] for the whole pose, as if the animator had been showing `pose`, at rest.
pub(in crate::animator) fn capture_pose(
    graph: &CompiledGraph,
    playback: &mut Playback,
    pose: &Locals,
    seconds: f32,
) {
    let inertia = playback.inertia_mut(graph, graph.whole_pose());
    inertia.poses.iter_mut().for_each(|own| own.copy_from(pose));
    pose.parts()[ROTATION].clone_into(&mut inertia.plain_rotations);
    inertia.root_velocity = Displacement::default();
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
            let layer_weight = weight_of(playback, layer);
            let inertia = playback.inertia_mut(graph, layer);
            let [first, second] = &mut inertia.poses;
            if is_blended_over {
                // The layers above have chosen their sides by how far round each joint has gone.
                first.negate_rotations_if_opposed(&inertia.plain_rotations, plain);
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

/// 1 for the whole pose.
fn weight_of(playback: &Playback, layer: usize) -> f32 {
    playback.layers.get(layer).map_or(1.0, |stack| stack.weight)
}

/// Whether a layer turns anything below it towards a pose of its own.
fn blends(view: View<'_>, layer: usize) -> bool {
    let mut shows = false;
    for_each_sample(view, layer, 0.0, |_| shows = true);
    shows && view.playback.layers[layer].weight > 0.0 && !view.graph.layers[layer].is_additive()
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
        pose_of_layers(view, layer + 1, ahead, Operand { pose, plain }, spare);
    }
    next.align_rotations(now);
    further.align_rotations(now);
    combine(further, next, |further, next| further - next);
    combine(next, now, |next, now| next - now);
    combine(next, further, |first, second| {
        if first.abs() > 4.0 * second.abs() {
            second
        } else {
            first
        }
    });
    combine(next, now, |change, now| now + change * side.signum());
}
