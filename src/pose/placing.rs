//! Setting a pose's nodes in model space.

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::Pose;
use crate::math::Transform;

/// These keep the node's own scale, and carry along all that is below it. A value that is not finite,
/// or a scale of zero above the node, changes nothing.
impl Pose {
    /// How a node is turned in model space. A mirror above it counts as a negative scale on its x axis.
    pub fn model_rotation(&self, node: usize) -> Quat {
        let above = self.parent_transform(node);
        let own = self.local(node).rotation;
        Transform::from_affine(above * Affine3A::from_quat(own)).rotation
    }

    /// Turns a node, so that it has this [`model_rotation`](Self::model_rotation).
    pub fn set_model_rotation(&mut self, node: usize, rotation: Quat) {
        let above = self.parent_transform(node).matrix3;
        // `Transform::from_affine` puts a mirror on x.
        let mirror = Mat3A::from_diagonal(Vec3::new(above.determinant().signum(), 1.0, 1.0));
        let local = above.inverse() * Mat3A::from_quat(rotation.normalize()) * mirror;
        if local.is_finite() {
            let rotation = Transform::from_affine(Affine3A::from_mat3(local.into())).rotation;
            self.set_local(
                node,
                Transform {
                    rotation,
                    ..self.local(node)
                },
            );
        }
    }

    /// Moves a node to a point in model space.
    pub fn set_model_position(&mut self, node: usize, position: Vec3) {
        let translation = self
            .parent_transform(node)
            .inverse()
            .transform_point3(position);
        if translation.is_finite() {
            self.set_local(
                node,
                Transform {
                    translation,
                    ..self.local(node)
                },
            );
        }
    }

    /// Moves and turns a node, so that it has this [`model_transform`](Self::model_transform) but for its size.
    pub fn set_model_transform(&mut self, node: usize, transform: impl Into<Affine3A>) {
        self.set_local(node, self.local_for(node, transform.into()));
    }

    /// The local transform that puts a node at this place in model space, at its present scale.
    pub(crate) fn local_for(&self, node: usize, model: Affine3A) -> Transform {
        (self.local(node)).placed_as(self.parent_transform(node).inverse() * model)
    }

    fn parent_transform(&self, node: usize) -> Affine3A {
        self.skeleton
            .parent(node)
            .map_or(Affine3A::IDENTITY, |parent| self.model_transform(parent))
    }
}
