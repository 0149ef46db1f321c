use std::ops::Mul;

use glam::{Affine3A, Mat3, Mat4, Quat, Vec3};

/// A scale, then a rotation, then a translation.
///
/// # Non-uniform scale
///
/// Applying a transform, or its inverse, to a point or a vector is exact for any scale without a
/// zero. Composing (`*`) and [`inverse`](Self::inverse) are exact only for uniform scale: a
/// non-uniform scale after a rotation is a shear, which these three parts cannot hold, so the
/// scales are multiplied or inverted axis by axis and the shear is lost. Where that matters, work
/// on [`to_affine`](Self::to_affine), as [`ModelPose`](crate::ModelPose) does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Applied last.
    pub translation: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Applied first.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);

    /// From its three parts.
    #[inline]
    pub const fn new(translation: Vec3, rotation: Quat, scale: Vec3) -> Self {
        Self {
            translation,
            rotation,
            scale,
        }
    }

    /// A translation alone.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self::new(translation, Quat::IDENTITY, Vec3::ONE)
    }

    /// A rotation alone.
    pub const fn from_rotation(rotation: Quat) -> Self {
        Self::new(Vec3::ZERO, rotation, Vec3::ONE)
    }

    /// A scale alone.
    pub const fn from_scale(scale: Vec3) -> Self {
        Self::new(Vec3::ZERO, Quat::IDENTITY, scale)
    }

    /// Splits an affine matrix into its parts. Shear is lost, a mirror becomes a negative x
    /// scale, and axes of zero length give a zero scale and a valid rotation.
    pub fn from_affine(affine: Affine3A) -> Self {
        let linear = Mat3::from(affine.matrix3);
        let mut axes = [linear.x_axis, linear.y_axis, linear.z_axis];
        let mut scale = Vec3::from(axes.map(Vec3::length));
        if linear.determinant() < 0.0 {
            scale.x = -scale.x;
            axes[0] = -axes[0];
        }
        let rotation = rotation_along(axes.map(Vec3::normalize_or_zero));
        Self::new(affine.translation.into(), rotation, scale)
    }

    /// As [`from_affine`](Self::from_affine); the matrix's last row is ignored.
    pub fn from_matrix(matrix: Mat4) -> Self {
        Self::from_affine(Affine3A::from_mat4(matrix))
    }

    /// The same transform as an affine matrix, which composes and inverts exactly.
    #[inline]
    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// The same transform as a 4x4 matrix.
    pub fn to_matrix(self) -> Mat4 {
        self.to_affine().into()
    }

    /// Scales, rotates and translates.
    #[inline]
    pub fn transform_point(self, point: Vec3) -> Vec3 {
        self.transform_vector(point) + self.translation
    }

    /// Scales and rotates.
    #[inline]
    pub fn transform_vector(self, vector: Vec3) -> Vec3 {
        self.transform_direction(vector * self.scale)
    }

    /// Rotates only.
    #[inline]
    pub fn transform_direction(self, direction: Vec3) -> Vec3 {
        self.rotation * direction
    }

    /// Undoes [`transform_point`](Self::transform_point). An axis scaled to zero gives zero.
    pub fn inverse_transform_point(self, point: Vec3) -> Vec3 {
        self.inverse_transform_vector(point - self.translation)
    }

    /// Undoes [`transform_vector`](Self::transform_vector). An axis scaled to zero gives zero.
    pub fn inverse_transform_vector(self, vector: Vec3) -> Vec3 {
        self.inverse_transform_direction(vector) * self.inverse_scale()
    }

    /// Undoes [`transform_direction`](Self::transform_direction).
    pub fn inverse_transform_direction(self, direction: Vec3) -> Vec3 {
        self.rotation.conjugate() * direction
    }

    /// The transform that undoes this one; exact for [uniform scale](Self#non-uniform-scale).
    #[must_use]
    pub fn inverse(self) -> Self {
        let translation = self.inverse_transform_point(Vec3::ZERO);
        Self::new(translation, self.rotation.conjugate(), self.inverse_scale())
    }

    /// `self` at 0 and `end` at 1, turning at a steady rate along the short arc.
    #[must_use]
    pub fn interpolate(self, end: Self, weight: f32) -> Self {
        Self::new(
            self.translation.lerp(end.translation, weight),
            self.rotation.slerp(end.rotation, weight).normalize(),
            self.scale.lerp(end.scale, weight),
        )
    }

    /// Whether no part is NaN or infinite.
    pub fn is_finite(self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }

    fn inverse_scale(self) -> Vec3 {
        let inverse = self.scale.recip();
        Vec3::select(inverse.is_finite_mask(), inverse, Vec3::ZERO)
    }

    /// With a matrix's place and rotation, and its own scale. A matrix that is not finite changes nothing.
    pub(crate) fn placed_as(self, matrix: Affine3A) -> Self {
        // Any mirroring in its scale is no part of its rotation.
        let rotation =
            Self::from_affine(matrix * Affine3A::from_scale(self.scale.signum())).rotation;
        let is_flat = self.scale.abs().min_element() == 0.0;
        let placed = Self::new(
            matrix.translation.into(),
            if is_flat { self.rotation } else { rotation },
            self.scale,
        );
        if matrix.is_finite() && placed.is_finite() {
            placed
        } else {
            self
        }
    }
}

/// The rotation onto three axes, each of unit or zero length, that need not be square.
fn rotation_along(axes: [Vec3; 3]) -> Quat {
    let Some(first) = axes.iter().position(|&axis| axis != Vec3::ZERO) else {
        return Quat::IDENTITY;
    };
    let [a, b, c] = [0, 1, 2].map(|step| axes[(first + step) % 3]);
    let third = [a.cross(b), c.reject_from_normalized(a)]
        .into_iter()
        .find(|axis| axis.length_squared() > 1e-8)
        .map_or_else(|| a.any_orthonormal_vector(), Vec3::normalize);
    let mut square = [a, third.cross(a), third];
    square.rotate_right(first);
    Quat::from_mat3(&Mat3::from_cols(square[0], square[1], square[2])).normalize()
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Transform {
    type Output = Self;

    /// `child`, then `self`; exact when `self` has [uniform scale](Self#non-uniform-scale).
    fn mul(self, child: Self) -> Self {
        Self::new(
            self.transform_point(child.translation),
            self.rotation * child.rotation,
            self.scale * child.scale,
        )
    }
}

/// Exact for any scale: `placement * pose.model_transform(node)` is a node's place in the world.
impl Mul<Affine3A> for Transform {
    type Output = Affine3A;

    fn mul(self, inner: Affine3A) -> Affine3A {
        self.to_affine() * inner
    }
}

impl Mul<Transform> for Affine3A {
    type Output = Self;

    fn mul(self, inner: Transform) -> Self {
        self * inner.to_affine()
    }
}

impl From<Transform> for Affine3A {
    #[inline]
    fn from(transform: Transform) -> Self {
        transform.to_affine()
    }
}
