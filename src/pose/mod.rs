//! Poses, relative to each node's parent and in model space.

mod blend;
pub(crate) mod lanes;
pub(crate) mod locals;
mod mask;
mod model_pose;
mod model_space;
pub(crate) mod moved;
mod placing;
pub(crate) mod saving;
mod scratch;
mod signs;
mod tween;
mod visibility;
mod weight;

use std::fmt;

use glam::{Affine3A, Vec3};
use locals::Locals;
pub use mask::Mask;
pub use model_pose::ModelPose;
pub(crate) use model_pose::local_matrices;
pub(crate) use scratch::with_scratch;
pub(crate) use tween::Tween;
pub(crate) use weight::unit_weight;

use crate::math::Transform;
use crate::skeleton::Skeleton;

/// Each node's transform relative to its parent, its morph weights, and whether it is hidden.
///
/// Methods panic on a node that does not exist, and on a pose or mask made for a skeleton of
/// another shape.
#[derive(Clone)]
pub struct Pose {
    skeleton: Skeleton,
    pub(crate) locals: Locals,
}

impl Pose {
    /// The skeleton's rest pose.
    pub fn new(skeleton: &Skeleton) -> Self {
        Self {
            skeleton: skeleton.clone(),
            locals: skeleton.rest_locals().clone(),
        }
    }

    /// The skeleton that is posed.
    #[inline]
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Returns to the rest pose.
    pub fn reset(&mut self) {
        self.locals.copy_from(self.skeleton.rest_locals());
    }

    /// Becomes a copy of `other` without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.skeleton.check_fits(&other.skeleton);
        self.locals.copy_from(&other.locals);
    }

    /// A node's transform, relative to its parent.
    #[inline]
    pub fn local(&self, node: usize) -> Transform {
        self.skeleton.check_node(node);
        self.locals.get(node)
    }

    /// Sets a node's transform, relative to its parent.
    #[inline]
    pub fn set_local(&mut self, node: usize, transform: Transform) {
        self.skeleton.check_node(node);
        self.locals.set(node, transform);
    }

    /// A node's transform in model space, found from its ancestors alone. For many nodes, a
    /// [`ModelPose`] is faster.
    pub fn model_transform(&self, node: usize) -> Affine3A {
        let ancestors = self.skeleton.ancestors(node);
        ancestors.fold(self.local(node).to_affine(), |below, above| {
            self.locals.get(above).to_affine() * below
        })
    }

    /// Where a node is in model space.
    pub fn model_position(&self, node: usize) -> Vec3 {
        self.model_transform(node).translation.into()
    }

    /// The weight of each morph target of a node's meshes.
    pub fn morph_weights(&self, node: usize) -> &[f32] {
        &self.locals.weights[self.skeleton.morph_range(node)]
    }

    /// The same weights, to edit.
    pub fn morph_weights_mut(&mut self, node: usize) -> &mut [f32] {
        &mut self.locals.weights[self.skeleton.morph_range(node)]
    }

    /// Whether a node is itself hidden. [`ModelPose::is_visible`] asks its ancestors too.
    pub fn is_hidden(&self, node: usize) -> bool {
        self.skeleton.check_node(node);
        self.locals.visibility.is_hidden(node)
    }

    /// Hides a node's meshes and those of all nodes below it, or stops doing so. As with a
    /// transform, the next sampling overwrites this.
    pub fn set_hidden(&mut self, node: usize, hidden: bool) {
        self.skeleton.check_node(node);
        self.locals.visibility.set_hiddenness(node, hidden.into());
    }

    /// The nodes that are hidden or lie below one that is.
    pub(crate) fn invisible_nodes(&self) -> impl Iterator<Item = usize> {
        let visibility = &self.locals.visibility;
        let nodes = visibility.may_hide().then(|| self.skeleton.depth_first());
        let mut last_hidden: Option<usize> = None;
        nodes.into_iter().flatten().filter(move |&node| {
            if !last_hidden.is_some_and(|top| self.skeleton.is_within(node, top)) {
                last_hidden = visibility.is_hidden(node).then_some(node);
            }
            last_hidden.is_some()
        })
    }

    /// The same as a flag for each node, or none at all if every node is visible.
    pub(crate) fn list_invisible(&self, flags: &mut Vec<bool>) {
        flags.clear();
        for node in self.invisible_nodes() {
            flags.resize(self.skeleton.node_count(), false);
            flags[node] = true;
        }
    }

    fn hidden_nodes(&self) -> impl Iterator<Item = usize> {
        (0..self.skeleton.node_count()).filter(|&node| self.is_hidden(node))
    }

    fn transforms(&self) -> impl Iterator<Item = Transform> {
        (0..self.skeleton.node_count()).map(|node| self.locals.get(node))
    }
}

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        self.transforms().eq(other.transforms())
            && self.locals.weights == other.locals.weights
            && self.hidden_nodes().eq(other.hidden_nodes())
    }
}

impl fmt::Debug for Pose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pose")
            .field("locals", &self.transforms().collect::<Vec<_>>())
            .field("morph_weights", &self.locals.weights)
            .field("hidden", &self.hidden_nodes().collect::<Vec<_>>())
            .finish()
    }
}
