//! Sampling and blending the layers into a pose.

use super::plan::{Sample, for_each_sample};
use crate::animator::graph::compiled::{Blending, CompiledLayer};
use crate::animator::state::inertia::{INSTANT, Inertia, Stage};
use crate::animator::state::view::View;
use crate::pose::locals::{Locals, ROTATION};

/// The result of the first `count` layers, as it will be `ahead` seconds from now.
pub(in crate::animator) fn pose_of_layers(
    view: View<'_>,
    count: usize,
    ahead: f32,
    pose: &mut Locals,
    [layer_pose, scratch]: [&mut Locals; 2],
) {
    let base = (0..count).rfind(|&layer| hides_what_is_below(view, layer));
    if base.is_none() {
        pose.copy_from(view.graph.skeleton.rest_locals());
    }
    for index in base.unwrap_or(0)..count {
        let layer = &view.graph.layers[index];
        let weight = view.playback.layers[index].weight;
        if Some(index) == base {
            sample_layer(view, index, ahead, None, pose, scratch);
        } else if weight > 0.0 {
            let below = layer.keyed_only.then_some(&*pose);
            let weight = weight * sample_layer(view, index, ahead, below, layer_pose, scratch);
            match (&layer.blending, &layer.mask) {
                _ if weight == 0.0 => {}
                (Blending::Additive, mask) => pose.add(layer_pose, weight, mask.as_ref()),
                (Blending::ModelSpace(nodes), Some(mask)) => {
                    pose.blend_in_model_space(layer_pose, weight.min(1.0), mask, nodes, scratch)
                }
                (_, mask) => pose.blend(layer_pose, weight, mask.as_ref()),
            }
        }
        if let Some(inertia) = view.inertia(index) {
            apply_inertia(inertia, layer, weight, ahead, pose, scratch);
        }
    }
}

#[inline]
fn hides_what_is_below(view: View<'_>, index: usize) -> bool {
    let (layer, stack) = (&view.graph.layers[index], &view.playback.layers[index]);
    let is_solid = || {
        stack
            .all()
            .iter()
            .all(|playhead| !view.state(playhead.state).is_empty())
    };
    layer.mask.is_none()
        && !layer.is_additive()
        && !layer.keyed_only
        && stack.weight == 1.0
        && is_solid()
}

/// Blends a layer's clips into `pose`, and gives their total weight; at 0, `pose` is untouched. What
/// a clip does not animate comes from `below`, or else from the rest pose.
fn sample_layer(
    view: View<'_>,
    layer: usize,
    ahead: f32,
    below: Option<&Locals>,
    pose: &mut Locals,
    scratch: &mut Locals,
) -> f32 {
    let mut total = 0.0;
    for_each_sample(view, layer, ahead, |Sample { clip, time, weight }| {
        let is_first = total == 0.0;
        let sampled = if is_first { &mut *pose } else { &mut *scratch };
        match below {
            Some(below) => {
                sampled.copy_from(below);
                clip.sample_over(time, sampled);
            }
            None => clip.sample_locals(time, sampled),
        }
        total += weight;
        if !is_first {
            pose.blend(scratch, weight / total, None);
        }
    });
    total
}

fn apply_inertia(
    inertia: &Inertia,
    layer: &CompiledLayer,
    weight: f32,
    ahead: f32,
    pose: &mut Locals,
    scratch: &mut Locals,
) {
    let (of_value, carried) = match inertia.stage {
        Stage::Captured => (1.0, ahead),
        _ => inertia.remains(ahead),
    };
    let [now, next] = &inertia.poses;
    scratch.copy_from(now);
    combine(scratch, next, |now, next| {
        now * of_value + (next - now) * (carried / INSTANT)
    });
    if inertia.stage == Stage::Captured {
        return pose.blend(scratch, 1.0, layer.reach.as_ref());
    }
    // What is faded out of a rotation is made up with the identity.
    for rotation in scratch.parts_mut()[ROTATION].iter_mut() {
        rotation[3] += 1.0 - of_value;
    }
    // Visibility has no speed to carry on, so it switches at the transition.
    scratch.visibility.clear();
    // A layer that is being turned down takes its inertia with it.
    let share = if weight < inertia.layer_weight {
        weight / inertia.layer_weight
    } else {
        1.0
    };
    pose.add(scratch, share, layer.reach.as_ref());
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
