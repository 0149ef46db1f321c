//! Sampling and blending the layers into a pose.

use super::operand::Operand;
use super::plan::{Sample, for_each_sample};
use crate::animator::graph::compiled::Blending;
use crate::animator::state::inertia::{INSTANT, Inertia, InertiaStage};
use crate::animator::state::view::View;
use crate::pose::locals::{Locals, ROTATION};
use crate::pose::{Mask, with_scratch};

#[inline]
pub(in crate::animator) fn evaluate(view: View<'_>, pose: &mut Locals) {
    match view.lone_playhead() {
        Some((playhead, state)) if is_opaque(view, 0) => {
            let node = &state.clips[0];
            node.clip
                .sample_locals(node.time_at(playhead.shown(playhead.phase)), pose);
        }
        _ => evaluate_layers(view, pose),
    }
}

#[inline(never)]
fn evaluate_layers(view: View<'_>, pose: &mut Locals) {
    let count = view.graph.whole_pose() + 1;
    let blends_over_inertia =
        (0..view.graph.layers.len() - 1).any(|layer| view.inertia(layer).is_some());
    with_scratch(&view.graph.skeleton, |[_, _, _, plain, spare @ ..]| {
        let plain = blends_over_inertia.then_some(plain);
        pose_of_layers(view, count, 0.0, Operand { pose, plain }, spare);
    });
}

/// The result of the first `count` layers, as it will be `ahead` seconds from now. The whole pose's
/// inertia counts as one after the last.
pub(super) fn pose_of_layers(
    view: View<'_>,
    count: usize,
    ahead: f32,
    mut result: Operand<'_>,
    [own, scratch, plain_own, plain_scratch]: &mut [Locals; 4],
) {
    let [own, scratch] =
        &mut [(own, plain_own), (scratch, plain_scratch)].map(|(pose, plain)| Operand {
            pose,
            plain: result.plain.is_some().then_some(plain),
        });
    let layers = count.min(view.graph.layers.len());
    let base = (0..layers).rfind(|&layer| hides_what_is_below(view, layer));
    if base.is_none() {
        result.copy_from(view.graph.skeleton.rest_locals());
    }
    for index in base.unwrap_or(0)..layers {
        let layer = &view.graph.layers[index];
        let weight = view.playback.layers[index].weight;
        if Some(index) == base {
            sample_layer(view, index, ahead, None, &mut result, scratch);
        } else if weight > 0.0 {
            let below = layer.keyed_only.then_some(&result);
            let weight = weight * sample_layer(view, index, ahead, below, own, scratch);
            match (&layer.blending, &layer.mask) {
                _ if weight == 0.0 => {}
                (Blending::Additive, mask) => result.add(own.pose, weight, mask.as_ref()),
                (Blending::ModelSpace(nodes), Some(mask)) => {
                    result.blend_in_model_space(own, weight.min(1.0), mask, nodes, scratch.pose)
                }
                (_, mask) => result.blend(own, weight.min(1.0), mask.as_ref()),
            }
        }
        if let Some(inertia) = view.inertia(index) {
            apply_inertia(
                inertia,
                layer.reach.as_ref(),
                weight,
                ahead,
                &mut result,
                scratch.pose,
            );
        }
    }
    if let Some(inertia) = view.inertia(layers).filter(|_| count > layers) {
        apply_inertia(inertia, None, 1.0, ahead, &mut result, scratch.pose);
    }
}

#[inline]
fn hides_what_is_below(view: View<'_>, index: usize) -> bool {
    let mut playheads = view.playback.layers[index].all().iter();
    is_opaque(view, index) && playheads.all(|playhead| !view.state(playhead.state).is_empty())
}

/// Whether whatever the layer plays replaces all below it.
#[inline]
fn is_opaque(view: View<'_>, index: usize) -> bool {
    let layer = &view.graph.layers[index];
    layer.mask.is_none()
        && !layer.is_additive()
        && !layer.keyed_only
        && view.playback.layers[index].weight == 1.0
}

/// Blends a layer's clips into `pose`, and gives their total weight; at 0, `pose` is untouched.
fn sample_layer(
    view: View<'_>,
    layer: usize,
    ahead: f32,
    below: Option<&Operand<'_>>,
    pose: &mut Operand<'_>,
    scratch: &mut Operand<'_>,
) -> f32 {
    let mut total = 0.0;
    for_each_sample(view, layer, ahead, |Sample { clip, time, weight }| {
        let is_first = total == 0.0;
        total += weight;
        if is_first {
            pose.sample(clip, time, below);
        } else {
            scratch.sample(clip, time, below);
            pose.blend(scratch, weight / total, None);
        }
    });
    total
}

fn apply_inertia(
    inertia: &Inertia,
    reach: Option<&Mask>,
    weight: f32,
    ahead: f32,
    result: &mut Operand<'_>,
    scratch: &mut Locals,
) {
    let [now, next] = &inertia.poses;
    let mut extrapolate = |of_value: f32, carried: f32| {
        scratch.copy_from(now);
        combine(scratch, next, |now, next| {
            now * of_value + (next - now) * (carried / INSTANT)
        });
    };
    if inertia.stage == InertiaStage::Captured {
        extrapolate(1.0, ahead);
        if let Some(plain) = &result.plain {
            scratch.negate_rotations_if_opposed(&inertia.plain_rotations, plain);
        }
        return result.pose.blend_as_signed(scratch, 1.0, reach);
    }
    // A layer that is being turned down takes its inertia with it.
    let share = if weight < inertia.layer_weight {
        weight / inertia.layer_weight
    } else {
        1.0
    };
    let (of_value, carried) = inertia.remains(ahead);
    extrapolate(share * of_value, share * carried);
    // What is faded out of a rotation is made up with the identity.
    for rotation in scratch.parts_mut()[ROTATION].iter_mut() {
        rotation[3] += 1.0 - share * of_value;
    }
    // Visibility has no speed to carry on, so it switches at the transition.
    scratch.visibility.clear();
    result.pose.add_as_signed(scratch, reach);
}

/// Replaces each number of `pose` with `mix` of it and the same number of `other`.
pub(super) fn combine(pose: &mut Locals, other: &Locals, mix: impl Fn(f32, f32) -> f32) {
    let mix_all = |own: &mut [f32], others: &[f32]| {
        for (own, &other) in own.iter_mut().zip(others) {
            *own = mix(*own, other);
        }
    };
    mix_all(
        pose.quads_mut().as_flattened_mut(),
        other.quads().as_flattened(),
    );
    mix_all(&mut pose.weights, &other.weights);
}
