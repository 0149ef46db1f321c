//! Splits a matrix that translation, rotation and scale cannot hold into two transforms that can.

use glam::{Affine3A, DMat3, DVec3, Mat3A, Quat, Vec3A};

use crate::math::Transform;

/// How far from square two axes stand, at worst: the cosine of their angle.
pub(in crate::import) fn shear_of(matrix: Mat3A) -> f32 {
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3A::normalize_or_zero);
    x.dot(y).abs().max(y.dot(z).abs()).max(z.dot(x).abs())
}

/// A parent and a child whose product is `affine`: T·U·Σ and Vᵀ of its singular value
/// decomposition, found by turning pairs of axes until all are square (one-sided Jacobi).
pub(in crate::import) fn split(affine: Affine3A) -> (Transform, Transform) {
    const SWEEPS: usize = 8;
    let Mat3A {
        x_axis,
        y_axis,
        z_axis,
    } = affine.matrix3;
    let mut axes = [x_axis, y_axis, z_axis].map(|axis| axis.as_dvec3());
    let mut turned = DVec3::AXES;
    for (i, j) in [(0, 1), (1, 2), (0, 2)].repeat(SWEEPS) {
        let difference = axes[i].length_squared() - axes[j].length_squared();
        let angle = 0.5 * libm::atan2(2.0 * axes[i].dot(axes[j]), difference);
        let (sin, cos) = libm::sincos(angle);
        for pair in [&mut axes, &mut turned] {
            (pair[i], pair[j]) = (cos * pair[i] + sin * pair[j], cos * pair[j] - sin * pair[i]);
        }
    }
    // The axes end up longest first, so the rotation never follows one that is only rounding.
    let columns = |[x, y, z]: [DVec3; 3]| DMat3::from_cols(x, y, z).as_mat3();
    let parent = Affine3A::from_mat3_translation(columns(axes), affine.translation.into());
    let rotation = Quat::from_mat3(&columns(turned).transpose()).normalize();
    (
        Transform::from_affine(parent),
        Transform::from_rotation(rotation),
    )
}
