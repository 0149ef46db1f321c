//! Moving the body of a raw take to the origin, as it is played.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use crate::pose::Pose;
use crate::pose::locals::{Locals, ROTATION, TRANSLATION};
use crate::skeleton::Skeleton;

/// One take's. Whatever is above the hips goes to rest, so takes blend well wherever each has its travel.
#[derive(Debug)]
pub(super) struct Carrier {
    /// The hips, and then what is keyed beside their line, such as feet that hang from the root. Each has the way from model space to
    /// its parent's, once that rests.
    carried: Vec<(usize, Affine3A)>,
    /// The nodes above the hips that the take moves.
    trunk: Vec<usize>,
}

impl Carrier {
    /// `pose` is any of the take's, and `moves` tells the nodes that the take keys.
    pub fn new(hips: usize, mut pose: Pose, moves: impl Fn(usize) -> bool) -> Self {
        let skeleton = pose.skeleton().clone();
        let line = Vec::from_iter(skeleton.ancestors(hips));
        let is_beside = |&node: &usize| {
            skeleton.parent(node).is_none_or(|own| line.contains(&own))
                && !line.contains(&node)
                && node != hips
                && skeleton.subtree(node).any(&moves)
        };
        let mut carrier = Self {
            trunk: line.iter().copied().filter(|&node| moves(node)).collect(),
            carried: Vec::new(),
        };
        carrier.rest_trunk(&skeleton, &mut pose.locals);
        let into_parent = |node: usize| {
            let parent = skeleton.parent(node).map(|own| pose.model_transform(own));
            (node, parent.unwrap_or_default().inverse())
        };
        carrier.carried = [hips]
            .into_iter()
            .chain(skeleton.depth_first().filter(is_beside))
            .map(into_parent)
            .collect();
        carrier
    }

    /// Turns the body about y, and moves it so that its hips are at a place in model space.
    #[inline]
    pub fn carry(&self, skeleton: &Skeleton, turn: Quat, hips: Vec3, locals: &mut Locals) {
        let (turn, mut way) = (Affine3A::from_quat(turn), None);
        for &(node, into_parent) in &self.carried {
            let above = skeleton.ancestors(node);
            let model = above.fold(locals.affine(node), |below, own| locals.affine(own) * below);
            let mut model = turn * model;
            model.translation += *way.get_or_insert(Vec3A::from(hips) - model.translation);
            let local = locals.get(node).placed_as(into_parent * model);
            locals.set_part(node, TRANSLATION, local.translation.extend(0.0).into());
            locals.set_part(node, ROTATION, local.rotation.into());
        }
        self.rest_trunk(skeleton, locals);
    }

    #[inline]
    fn rest_trunk(&self, skeleton: &Skeleton, locals: &mut Locals) {
        for &node in &self.trunk {
            for part in [TRANSLATION, ROTATION] {
                locals.set_part(node, part, skeleton.rest_locals().parts()[part][node]);
            }
        }
    }
}
