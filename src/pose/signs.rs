//! Quaternions' signs, which say which way round a blend goes.

use glam::Vec4;

use super::locals::{Locals, ROTATION};
use super::mask::Mask;
use crate::simd::Quad;

fn are_opposed(one: Quad, other: Quad) -> bool {
    Vec4::from(one).dot(other.into()) < 0.0
}

fn negate(rotation: &mut Quad) {
    *rotation = rotation.map(|number| -number);
}

fn share_of(mask: Option<&Mask>, node: usize) -> f32 {
    mask.map_or(1.0, |mask| mask.nodes[node][0])
}

impl Locals {
    /// Gives each rotation the sign that is nearer to the same node's in `other`.
    pub(crate) fn align_rotations(&mut self, other: &Self) {
        let others = other.parts()[ROTATION];
        for (own, &other) in self.parts_mut()[ROTATION].iter_mut().zip(others) {
            if are_opposed(*own, other) {
                negate(own);
            }
        }
    }

    /// Negates the rotation of each node for which `one` and `other` have opposite signs.
    pub(crate) fn negate_rotations_if_opposed(&mut self, one: &[Quad], other: &Self) {
        let pairs = one.iter().zip(other.parts()[ROTATION]);
        for (own, (&one, &other)) in self.parts_mut()[ROTATION].iter_mut().zip(pairs) {
            if are_opposed(one, other) {
                negate(own);
            }
        }
    }

    /// As [`blend`](Self::blend), but the long way round where the signs differ. It spoils `goal`.
    pub(crate) fn blend_as_signed(&mut self, goal: &mut Self, weight: f32, mask: Option<&Mask>) {
        let [_, rotations, _] = self.parts_mut();
        let [_, goals, _] = goal.parts_mut();
        for (node, (own, goal)) in rotations.iter_mut().zip(goals).enumerate() {
            if are_opposed(*own, *goal) {
                let mixed = Vec4::from(*own).lerp((*goal).into(), weight * share_of(mask, node));
                *own = mixed.normalize_or((*goal).into()).to_array();
                *goal = *own;
            }
        }
        self.blend(goal, weight, mask);
    }

    /// As [`subtract`](Self::subtract), but over half a turn where the signs differ.
    pub(crate) fn subtract_as_signed(&mut self, reference: &Self, scratch: &mut Self) {
        scratch.copy_from(self);
        self.subtract(reference);
        self.negate_rotations_if_opposed(scratch.parts()[ROTATION], reference);
    }

    /// Undoes that. The mask's weights are 0 or 1.
    pub(crate) fn add_as_signed(&mut self, difference: &Self, mask: Option<&Mask>) {
        self.add(difference, 1.0, mask);
        let turns = difference.parts()[ROTATION];
        for (node, own) in self.parts_mut()[ROTATION].iter_mut().enumerate() {
            if turns[node][3] < 0.0 && share_of(mask, node) > 0.0 {
                negate(own);
            }
        }
    }
}
