//! Blending rotations in model space, so that a layer points where it does whatever is below it.

use glam::{Quat, Vec4};

use super::locals::Locals;
use super::mask::Mask;
use crate::math::Transform;
use crate::simd::Quad;

impl Locals {
    /// As [`blend`](Self::blend), but each node that has weight turns towards `other`'s rotation in
    /// model space. One without weight keeps its local rotation. `nodes` are those with weight and
    /// their ancestors, parents first. The signs of the local rotations choose the way round.
    pub(crate) fn blend_in_model_space(
        &mut self,
        other: &Self,
        weight: f32,
        mask: &Mask,
        nodes: &[usize],
        scratch: &mut Self,
    ) {
        let turned = |from: Quat, to: Quat, _, share: f32| {
            Vec4::from(from)
                .lerp(to.into(), share)
                .try_normalize()
                .map_or(to, Quat::from_vec4)
        };
        self.find_rotations(other, weight, mask, nodes, scratch, turned);
        self.blend(other, weight, Some(mask));
        self.take_rotations(mask, nodes, scratch);
    }

    /// As [`add`](Self::add), for a `difference` whose rotations are turns in model space.
    pub(crate) fn add_in_model_space(
        &mut self,
        difference: &Self,
        weight: f32,
        mask: &Mask,
        nodes: &[usize],
        scratch: &mut Self,
    ) {
        let turned =
            |from: Quat, _, turn: Quat, share: f32| Quat::IDENTITY.lerp(turn, share) * from;
        self.find_rotations(difference, weight, mask, nodes, scratch, turned);
        self.add(difference, weight, Some(mask));
        self.take_rotations(mask, nodes, scratch);
    }

    /// Leaves the new model-space rotations in `scratch`. `turned` makes each from the node's own in model space, that of
    /// `other` in model space and as it is stored, and the node's weight.
    #[inline(always)]
    fn find_rotations(
        &self,
        other: &Self,
        weight: f32,
        mask: &Mask,
        nodes: &[usize],
        scratch: &mut Self,
        turned: impl Fn(Quat, Quat, Quat, f32) -> Quat,
    ) {
        // A spare pose has room for three quaternions a node.
        scratch.copy_from(self);
        let [own, goal, blended] = scratch.parts_mut();
        for &node in nodes {
            let [local, stored] = [self, other].map(|pose| pose.get(node).rotation);
            let from = above(mask, own, node) * local;
            let to = above(mask, goal, node) * stored;
            let share = weight * mask.weight(node);
            let rotation = if share > 0.0 {
                turned(from, to, stored, share)
            } else {
                above(mask, blended, node) * local
            };
            own[node] = from.to_array();
            goal[node] = to.to_array();
            blended[node] = rotation.to_array();
        }
    }

    fn take_rotations(&mut self, mask: &Mask, nodes: &[usize], scratch: &Self) {
        let [.., blended] = scratch.parts();
        for &node in nodes.iter().filter(|&&node| mask.weight(node) > 0.0) {
            let rotation = (above(mask, blended, node).conjugate()
                * Quat::from_array(blended[node]))
            .normalize();
            self.set(
                node,
                Transform {
                    rotation,
                    ..self.get(node)
                },
            );
        }
    }
}

/// The rotation that `list` has for a node's parent.
fn above(mask: &Mask, list: &[Quad], node: usize) -> Quat {
    let parent = mask.skeleton.parent(node);
    parent.map_or(Quat::IDENTITY, |parent| Quat::from_array(list[parent]))
}
