//! Blending one pose into another.

use super::locals::{Locals, ROTATION, SCALE, TRANSLATION};
use super::moved::PartSet;
use super::weight::unit_weight;
use super::{Mask, Pose};
use crate::math::Transform;
use crate::simd::*;

impl Pose {
    /// Moves `weight` of the way to `other`. The weight is held between 0 and 1; NaN counts as 0.
    ///
    /// Rotations take the short arc, by normalised linear interpolation.
    pub fn blend(&mut self, other: &Self, weight: f32) {
        self.skeleton.check_fits(&other.skeleton);
        self.locals.blend(&other.locals, weight, None);
    }

    /// As [`blend`](Self::blend), with each node's weight scaled by `mask`.
    pub fn blend_masked(&mut self, other: &Self, weight: f32, mask: &Mask) {
        self.skeleton.check_fits(&other.skeleton);
        self.skeleton.check_fits(&mask.skeleton);
        self.locals.blend(&other.locals, weight, Some(mask));
    }

    /// Adds `weight` of a pose of an [additive](crate::Clip::additive) clip. The weight is held
    /// between 0 and 1; NaN counts as 0.
    pub fn add(&mut self, difference: &Self, weight: f32) {
        self.skeleton.check_fits(&difference.skeleton);
        self.locals.add(&difference.locals, weight, None);
    }
}

impl Locals {
    pub(crate) fn blend(&mut self, other: &Self, weight: f32, mask: Option<&Mask>) {
        let weight = unit_weight(weight);
        if weight == 0.0 {
            return;
        }
        // Compiled twice, so that the usual case has no mask to ask about.
        match mask {
            None => vectorized!(simd => blend_transforms(simd, self, other, weight, None)),
            Some(mask) => {
                vectorized!(simd => blend_transforms(simd, self, other, weight, Some(mask)))
            }
        }
        for (index, (value, goal)) in self.weights.iter_mut().zip(&other.weights).enumerate() {
            *value += (goal - *value) * weight * mask.map_or(1.0, |mask| mask.morphs[index]);
        }
        self.visibility.blend(&other.visibility, |node| {
            weight * mask.map_or(1.0, |mask| mask.weight(node))
        });
    }

    /// Undoes [`subtract`](Self::subtract), by `weight`.
    pub(crate) fn add(&mut self, difference: &Self, weight: f32, mask: Option<&Mask>) {
        let weight = unit_weight(weight);
        if weight == 0.0 {
            return;
        }
        vectorized!(simd => add_transforms(simd, self, difference, weight, mask));
        for (index, (value, change)) in self.weights.iter_mut().zip(&difference.weights).enumerate()
        {
            *value += change * weight * mask.map_or(1.0, |mask| mask.morphs[index]);
        }
        self.visibility.add(&difference.visibility, |node| {
            weight * mask.map_or(1.0, |mask| mask.weight(node))
        });
    }

    /// Replaces each number with `mix` of it and the same number of `other`.
    pub(crate) fn combine(&mut self, other: &Self, mix: impl Fn(f32, f32) -> f32) {
        let mix_all = |own: &mut [f32], others: &[f32]| {
            for (own, &other) in own.iter_mut().zip(others) {
                *own = mix(*own, other);
            }
        };
        mix_all(
            self.quads_mut().as_flattened_mut(),
            other.quads().as_flattened(),
        );
        mix_all(&mut self.weights, &other.weights);
    }

    /// Becomes the difference from `reference`: for rotations, the turn that comes before it.
    pub(crate) fn subtract(&mut self, reference: &Self) {
        for node in 0..self.stride() {
            let own = self.get(node);
            let base = reference.get(node);
            let rotation = base.rotation.conjugate() * own.rotation;
            let rotation = if rotation.w < 0.0 {
                -rotation
            } else {
                rotation
            };
            self.set(
                node,
                Transform::new(
                    own.translation - base.translation,
                    rotation,
                    own.scale - base.scale,
                ),
            );
        }
        self.weights
            .iter_mut()
            .zip(&reference.weights)
            .for_each(|(own, base)| *own -= base);
        self.visibility.subtract(&reference.visibility);
    }
}

/// The weights of a register's worth of nodes, arranged to match [`load_run`] and [`load_wide`].
#[derive(Clone, Copy)]
struct NodeWeights<S: Simd> {
    run: [Floats<S>; 4],
    wide: Floats<S>,
}

impl<S: Simd> NodeWeights<S> {
    #[inline(always)]
    fn new(simd: S, weight: f32, mask: Option<&Mask>, first: usize) -> Self {
        let weight = splat(simd, weight);
        let Some(mask) = mask else {
            return Self {
                run: [weight; 4],
                wide: weight,
            };
        };
        let run = scaled::<S>(load_run(simd, &mask.nodes[first..]), weight);
        Self {
            run,
            wide: transpose(simd, run)[0],
        }
    }
}

#[inline(always)]
fn blend_transforms<S: Simd>(
    simd: S,
    pose: &mut Locals,
    goal: &Locals,
    weight: f32,
    mask: Option<&Mask>,
) {
    let (moved, [translations, rotations, scales]) = pose.parts_to_blend(goal);
    let goals = goal.parts();
    blend_part::<S, ROTATION>(simd, moved, rotations, goals[ROTATION], weight, mask);
    blend_part::<S, TRANSLATION>(simd, moved, translations, goals[TRANSLATION], weight, mask);
    blend_part::<S, SCALE>(simd, moved, scales, goals[SCALE], weight, mask);
}

#[inline(always)]
fn blend_part<S: Simd, const PART: usize>(
    simd: S,
    moved: &PartSet,
    values: &mut [Quad],
    goals: &[Quad],
    weight: f32,
    mask: Option<&Mask>,
) {
    let goals = &goals[..values.len()];
    for (word, mut nodes) in moved.words(PART).enumerate() {
        if let Some(mask) = mask {
            nodes &= mask.in_use[word];
        }
        // A weight of 0 turns a negative zero positive, so which nodes get one must not depend on the width.
        let mut visited = if DETERMINISTIC && mask.is_some() {
            whole_widest_registers(nodes)
        } else {
            nodes
        };
        while visited != 0 {
            let place = visited.trailing_zeros() as usize / lanes::<S>() * lanes::<S>();
            let moved = (nodes >> place) as u32;
            visited &= !(((1 << lanes::<S>()) - 1) << place);
            let run = 64 * word + place..64 * word + place + lanes::<S>();
            // A pose that has moved everywhere has bits past its last node.
            let (Some(values), Some(goals)) = (values.get_mut(run.clone()), goals.get(run.clone()))
            else {
                break;
            };
            let weights = NodeWeights::new(simd, weight, mask, run.start);
            match PART {
                // What rests in both poses must stay exactly so, since nothing will restore it.
                ROTATION => turn(simd, values, goals, where_set(simd, moved, weights.wide)),
                _ => lerp(simd, values, goals, weights),
            }
        }
    }
}

/// With all the bits of each run of [`MOST_LANES`] that has any.
#[inline(always)]
fn whole_widest_registers(nodes: u64) -> u64 {
    let registers = (0..u64::BITS as usize).step_by(MOST_LANES);
    registers
        .map(|first| ((1 << MOST_LANES) - 1) << first)
        .filter(|register| nodes & register != 0)
        .sum()
}

#[inline(always)]
fn lerp<S: Simd>(simd: S, values: &mut [Quad], goals: &[Quad], weights: NodeWeights<S>) {
    let mut run = load_run(simd, values);
    let goals = load_run(simd, goals);
    for i in 0..4 {
        run[i] = (goals[i] - run[i]).madd(weights.run[i], run[i]);
    }
    store_run::<S>(run, values);
}

/// As [`nlerp`], for unit quaternions, where the result's length follows from their cosine. That
/// leaves them as they lie in memory, and shortens the chain of steps that wait for one another.
#[inline(always)]
fn turn<S: Simd>(simd: S, rotations: &mut [Quad], goals: &[Quad], weight: Floats<S>) {
    let mut run = load_run(simd, rotations);
    let goals = load_run(simd, goals);
    let [x, y, z, w] = transpose(
        simd,
        [
            run[0] * goals[0],
            run[1] * goals[1],
            run[2] * goals[2],
            run[3] * goals[3],
        ],
    );
    let cosine = (x + y) + (z + w);
    let [kept, taken] = shares_of_turn(simd, cosine, weight);
    let [kept, taken] = [spread(simd, kept), spread(simd, taken)];
    for i in 0..4 {
        run[i] = goals[i].madd(taken[i], run[i] * kept[i]);
    }
    store_run::<S>(run, rotations);
}

#[inline(always)]
fn nlerp<S: Simd>(simd: S, from: Wide<S>, to: Wide<S>, weight: Floats<S>) -> Wide<S> {
    let kept = scaled::<S>(from, splat(simd, 1.0) - weight);
    normalized(
        simd,
        scaled_sum::<S>(to, weight.copysign(dot::<S>(from, to)), kept),
    )
}

#[inline(always)]
fn add_transforms<S: Simd>(
    simd: S,
    pose: &mut Locals,
    difference: &Locals,
    weight: f32,
    mask: Option<&Mask>,
) {
    let zero = splat(simd, 0.0);
    let one = splat(simd, 1.0);
    let [translations, rotations, scales] = pose.parts_mut();
    let changes = difference.parts();
    for first in (0..difference.stride()).step_by(lanes::<S>()) {
        let weights = NodeWeights::new(simd, weight, mask, first);
        for (values, changes) in [(&mut *translations, changes[0]), (&mut *scales, changes[2])] {
            let mut run = load_run(simd, &values[first..]);
            let changes = load_run(simd, &changes[first..]);
            for i in 0..4 {
                run[i] = changes[i].madd(weights.run[i], run[i]);
            }
            store_run::<S>(run, &mut values[first..]);
        }
        let turn = nlerp(
            simd,
            [zero, zero, zero, one],
            load_wide(simd, &changes[1][first..]),
            weights.wide,
        );
        let [x, y, z, w] = load_wide(simd, &rotations[first..]);
        // The quaternion product, as a sum of its right side's components.
        let mut product = scaled::<S>([x, y, z, w], turn[3]);
        product = scaled_sum::<S>([w, z, -y, -x], turn[0], product);
        product = scaled_sum::<S>([-z, w, x, -y], turn[1], product);
        product = scaled_sum::<S>([y, -x, w, -z], turn[2], product);
        store_wide(simd, product, &mut rotations[first..]);
    }
}
