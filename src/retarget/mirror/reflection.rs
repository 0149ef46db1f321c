//! How one node's local transform follows from its partner's.
//!
//! With `S` the reflection, and `B` the symmetrical pose in model space, a node `n` with partner
//! `p` is posed at `S · M(p) · C(n)`. The constant `C(n) = (S · B(p))⁻¹ · B(n)` makes up for the two
//! joints' axes, so that `B` mirrors to itself. Locally, that is `C(parent)⁻¹ · L(p) · C(n)`. Each
//! part of it is linear in the same part of `L(p)`, so keys and their slopes map one by one.

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::anatomy::geometry::{position_of, rotation_of};
use crate::math::Transform;
use crate::skeleton::Skeleton;

#[derive(Clone, Copy, Debug)]
pub(super) struct Reflection {
    translation: Affine3A,
    before: Quat,
    after: Quat,
    scale: Mat3,
}

impl Reflection {
    /// From `partner`, relative to `base`, to `node`, in the plane whose normal is `left`.
    pub fn new(
        skeleton: &Skeleton,
        pose: &[Affine3A],
        left: Vec3,
        [node, partner]: [usize; 2],
        base: Option<usize>,
    ) -> Self {
        let reflection = Mat3::from_cols(
            Vec3::X.reflect(left),
            Vec3::Y.reflect(left),
            Vec3::Z.reflect(left),
        );
        let [own_space, partner_space] = [skeleton.parent(node), base]
            .map(|above| above.map_or(Affine3A::IDENTITY, |above| pose[above]));
        let correction = |own: Affine3A, other: Affine3A| {
            let axes = (reflection * Mat3::from(other.matrix3)).inverse() * Mat3::from(own.matrix3);
            // A joint that is scaled to nothing has no axes.
            if axes.is_finite() && axes.inverse().is_finite() {
                axes
            } else {
                reflection
            }
        };
        let into_parent = correction(own_space, partner_space).inverse();
        let own = correction(pose[node], pose[partner]);
        let offset = |node: usize, space: Affine3A| {
            let offset = space.inverse().transform_point3(position_of(pose[node]));
            if offset.is_finite() {
                offset
            } else {
                skeleton.rest(node).translation
            }
        };
        let [scale, partner_scale] = [node, partner].map(|node| skeleton.rest(node).scale);
        let signed =
            Mat3::from_diagonal(partner_scale.signum()) * own * Mat3::from_diagonal(scale.signum());
        // Both factors mirror or neither does, and negating both makes each a rotation.
        let rotation =
            |axes: Mat3| rotation_of(Affine3A::from_mat3(axes * axes.determinant().signum()));
        let after = rotation(signed);
        let shares = Mat3::from_quat(after.conjugate())
            .to_cols_array()
            .map(|share| share * share);
        let unit = |scale: Vec3| Vec3::select(scale.cmpeq(Vec3::ZERO), Vec3::ONE, scale);
        Self {
            translation: Affine3A::from_mat3_translation(
                into_parent,
                offset(node, own_space) - into_parent * offset(partner, partner_space),
            ),
            before: rotation(into_parent),
            after,
            scale: Mat3::from_diagonal(unit(scale))
                * Mat3::from_cols_array(&shares)
                * Mat3::from_diagonal(unit(partner_scale).recip()),
        }
    }

    pub fn translation(&self, translation: Vec3) -> Vec3 {
        self.translation.transform_point3(translation)
    }

    pub fn translation_slope(&self, slope: Vec3) -> Vec3 {
        self.translation.transform_vector3(slope)
    }

    /// For a slope too, which has any length.
    pub fn rotation(&self, rotation: Quat) -> Quat {
        self.before * rotation * self.after
    }

    pub fn scale(&self, scale: Vec3) -> Vec3 {
        self.scale * scale
    }

    pub fn transform(&self, local: Transform) -> Transform {
        Transform::new(
            self.translation(local.translation),
            self.rotation(local.rotation).normalize(),
            self.scale(local.scale),
        )
    }
}
