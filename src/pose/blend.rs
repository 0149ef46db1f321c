//! Blending one pose into another.

use glam::Vec4;

use super::{Mask, Pose};
use crate::locals::{Block, Locals, Moved};
use crate::math::Transform;
use crate::simd::*;

/// Holds a weight between 0 and 1; NaN counts as 0.
#[inline]
pub(crate) fn unit_weight(weight: f32) -> f32 {
    if weight > 0.0 { weight.min(1.0) } else { 0.0 }
}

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
        let moved = self.moved.union(other.moved);
        vectorized!(simd => blend_blocks(simd, &mut self.blocks, &other.blocks, moved, weight, mask));
        self.moved = moved;
        for (index, (value, goal)) in self.weights.iter_mut().zip(&other.weights).enumerate() {
            *value += (goal - *value) * weight * mask.map_or(1.0, |mask| mask.morphs[index]);
        }
    }

    /// Undoes [`subtract`](Self::subtract), by `weight`.
    pub(crate) fn add(&mut self, difference: &Self, weight: f32, mask: Option<&Mask>) {
        let weight = unit_weight(weight);
        if weight == 0.0 {
            return;
        }
        self.moved = Moved::ALL;
        vectorized!(simd => add_blocks(simd, &mut self.blocks, &difference.blocks, weight, mask));
        for (index, (value, change)) in self.weights.iter_mut().zip(&difference.weights).enumerate()
        {
            *value += change * weight * mask.map_or(1.0, |mask| mask.morphs[index]);
        }
    }

    /// Becomes the difference from `reference`: for rotations, the turn that comes before it.
    pub(crate) fn subtract(&mut self, reference: &Self) {
        for node in 0..self.blocks.len() * LANES {
            let (own, base) = (self.get(node), reference.get(node));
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
    }

    /// Gives each rotation the sign that is nearer to the same node's in `other`.
    pub(crate) fn align_rotations(&mut self, other: &Self) {
        for (block, other) in self.blocks.iter_mut().zip(&other.blocks) {
            for (own, other) in block.rotations.iter_mut().zip(other.rotations) {
                if Vec4::from(*own).dot(other.into()) < 0.0 {
                    *own = own.map(|number| -number);
                }
            }
        }
    }
}

/// One block's weights, arranged to match [`load_pairs`] and [`load_wide`].
#[derive(Clone, Copy)]
struct Shares<S: Simd> {
    pairs: [f32x8<S>; 4],
    lanes: f32x8<S>,
}

impl<S: Simd> Shares<S> {
    #[inline(always)]
    fn new(simd: S, weight: f32, mask: Option<&Mask>, block: usize) -> Self {
        let weight = splat(simd, weight);
        match mask {
            None => Self {
                pairs: [weight; 4],
                lanes: weight,
            },
            Some(mask) => Self {
                pairs: scaled(load_pairs(simd, &mask.blocks[block]), weight),
                lanes: load_wide(simd, &mask.blocks[block])[0] * weight,
            },
        }
    }
}

#[inline(always)]
fn blend_blocks<S: Simd>(
    simd: S,
    pose: &mut [Block],
    goal: &[Block],
    moved: Moved,
    weight: f32,
    mask: Option<&Mask>,
) {
    for (index, (block, goal)) in pose.iter_mut().zip(goal).enumerate() {
        if mask.is_some_and(|mask| !mask.in_use[index]) {
            continue;
        }
        let (shares, [translations, rotations, scales]) = (
            Shares::new(simd, weight, mask, index),
            moved.any(index * LANES, LANES),
        );
        if translations {
            lerp(simd, &mut block.translations, &goal.translations, shares);
        }
        if rotations {
            let (from, to) = (
                load_wide(simd, &block.rotations),
                load_wide(simd, &goal.rotations),
            );
            store_wide(
                simd,
                nlerp(simd, from, to, shares.lanes),
                &mut block.rotations,
            );
        }
        if scales {
            lerp(simd, &mut block.scales, &goal.scales, shares);
        }
    }
}

#[inline(always)]
fn lerp<S: Simd>(simd: S, values: &mut [Quad; LANES], goals: &[Quad; LANES], shares: Shares<S>) {
    let (mut pairs, goals) = (load_pairs(simd, values), load_pairs(simd, goals));
    for i in 0..4 {
        pairs[i] = (goals[i] - pairs[i]).mul_add(shares.pairs[i], pairs[i]);
    }
    store_pairs(pairs, values);
}

#[inline(always)]
fn nlerp<S: Simd>(simd: S, from: Wide<S>, to: Wide<S>, weight: f32x8<S>) -> Wide<S> {
    let kept = scaled(from, splat(simd, 1.0) - weight);
    normalized(simd, scaled_sum(to, weight.copysign(dot(from, to)), kept))
}

#[inline(always)]
fn add_blocks<S: Simd>(
    simd: S,
    pose: &mut [Block],
    differences: &[Block],
    weight: f32,
    mask: Option<&Mask>,
) {
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    for (index, (block, difference)) in pose.iter_mut().zip(differences).enumerate() {
        let shares = Shares::new(simd, weight, mask, index);
        for (values, changes) in [
            (&mut block.translations, &difference.translations),
            (&mut block.scales, &difference.scales),
        ] {
            let (mut pairs, changes) = (load_pairs(simd, values), load_pairs(simd, changes));
            for i in 0..4 {
                pairs[i] = changes[i].mul_add(shares.pairs[i], pairs[i]);
            }
            store_pairs(pairs, values);
        }
        let turn = nlerp(
            simd,
            [zero, zero, zero, one],
            load_wide(simd, &difference.rotations),
            shares.lanes,
        );
        let [x, y, z, w] = load_wide(simd, &block.rotations);
        // The quaternion product, as a sum of its right side's components.
        let product = scaled_sum([w, z, -y, -x], turn[0], scaled([x, y, z, w], turn[3]));
        let product = scaled_sum(
            [y, -x, w, -z],
            turn[2],
            scaled_sum([-z, w, x, -y], turn[1], product),
        );
        store_wide(simd, product, &mut block.rotations);
    }
}
