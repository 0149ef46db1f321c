//! Changes made to a pose by hand, and the bind pose.

use std::collections::BTreeMap;

use sinew::avatar::Avatar;
use sinew::glam::{Affine3A, Quat, Vec3};
use sinew::rigging::TwoBone;
use sinew::{Model, Pose, Transform};

use crate::inputs::face::Face;

/// Applied over whatever plays. The maps are by node.
#[derive(Clone, Default, PartialEq)]
pub struct Edits {
    /// Rotations about the node's own axes.
    pub turns: BTreeMap<usize, Quat>,
    /// Where in model space the end of a limb is held.
    pub reaches: BTreeMap<usize, Vec3>,
    /// By node and target.
    pub morphs: BTreeMap<(usize, usize), f32>,
    pub face: Face,
}

impl Edits {
    pub fn move_joints(&self, pose: &mut Pose) {
        for (&node, &turn) in &self.turns {
            let mut local = pose.local(node);
            local.rotation = (local.rotation * turn).normalize();
            pose.set_local(node, local);
        }
        for (&node, &target) in &self.reaches {
            if let Ok(limb) = TwoBone::ending_at(pose.skeleton(), node) {
                limb.solve(pose, target, Default::default());
            }
        }
    }

    pub fn set_morphs(&self, pose: &mut Pose) {
        for (&(node, target), &weight) in &self.morphs {
            pose.morph_weights_mut(node)[target] = weight;
        }
    }

    /// For another version of the skeleton, in which `same_node` finds each node that is left.
    pub fn carried_over(
        mut self,
        same_node: impl Fn(usize) -> Option<usize>,
        pose: &Pose,
        avatar: &Avatar,
    ) -> Self {
        self.face
            .expressions
            .retain(|(name, _)| avatar.expression(name).is_ok());
        let morph = |((node, target), weight): ((usize, usize), f32)| {
            let node = same_node(node).filter(|&node| target < pose.morph_weights(node).len())?;
            Some(((node, target), weight))
        };
        Self {
            turns: self
                .turns
                .into_iter()
                .filter_map(|(node, turn)| Some((same_node(node)?, turn)))
                .collect(),
            reaches: self
                .reaches
                .into_iter()
                .filter_map(|(node, at)| Some((same_node(node)?, at)))
                .collect(),
            morphs: self.morphs.into_iter().filter_map(morph).collect(),
            face: self.face,
        }
    }

    /// Turns a node of the edited `pose` further, about an axis in model space.
    pub fn turn(&mut self, pose: &Pose, node: usize, axis: Vec3, angle: f32) {
        let matrix = pose.model_transform(node).matrix3;
        if let Some(axis) = (matrix.transpose() * axis).try_normalize() {
            let turn = self.turns.entry(node).or_default();
            *turn = (*turn * Quat::from_axis_angle(axis, angle * matrix.determinant().signum()))
                .normalize();
        }
    }
}

/// The pose in which the skins leave their meshes as they were modelled.
pub fn bind_pose(model: &Model) -> Pose {
    let skeleton = model.skeleton();
    let mut bound = vec![None; skeleton.node_count()];
    for skin in model.skins() {
        for (joint, &node) in skin.joints().iter().enumerate() {
            bound[node] = bound[node].or(inverse(skin.offset(joint)));
        }
    }
    let mut pose = Pose::new(skeleton);
    for node in skeleton.depth_first() {
        let parent = skeleton
            .parent(node)
            .map_or(Affine3A::IDENTITY, |parent| pose.model_transform(parent));
        if let (Some(bound), Some(from_model)) = (bound[node], inverse(parent)) {
            pose.set_local(node, Transform::from_affine(from_model * bound));
        }
    }
    pose
}

fn inverse(matrix: Affine3A) -> Option<Affine3A> {
    Some(matrix.inverse()).filter(Affine3A::is_finite)
}
