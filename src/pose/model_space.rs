//! Blending rotations in model space, so that a layer points where it does whatever is below it.

use glam::{Quat, Vec4};

use super::locals::Locals;
use super::mask::Mask;
use crate::math::Transform;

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
        let skeleton = &mask.skeleton;
        // A spare pose has room for three quaternions a node.
        scratch.copy_from(self);
        let [own, goal, blended] = scratch.parts_mut();
        let above = |list: &[[f32; 4]], node: usize| {
            skeleton
                .parent(node)
                .map_or(Quat::IDENTITY, |parent| Quat::from_array(list[parent]))
        };
        for &node in nodes {
            let local = self.get(node).rotation;
            let from = above(own, node) * local;
            let to = above(goal, node) * other.get(node).rotation;
            let share = weight * mask.weight(node);
            let rotation = if share > 0.0 {
                Vec4::from(from)
                    .lerp(to.into(), share)
                    .try_normalize()
                    .map_or(to, Quat::from_vec4)
            } else {
                above(blended, node) * local
            };
            own[node] = from.to_array();
            goal[node] = to.to_array();
            blended[node] = rotation.to_array();
        }
        self.blend(other, weight, Some(mask));
        for &node in nodes.iter().filter(|&&node| mask.weight(node) > 0.0) {
            let rotation =
                (above(blended, node).conjugate() * Quat::from_array(blended[node])).normalize();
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
