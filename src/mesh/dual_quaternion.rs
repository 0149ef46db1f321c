//! Dual-quaternion blending of palette matrices, after Kavan, Collins, Žára and O'Sullivan (2007);
//! `shaders/skinning.wgsl` computes the same.

use glam::{Affine3A, Mat3, Quat, Vec3, Vec4};

/// The matrix that moves a vertex. The heaviest influence comes first.
///
/// Each matrix is split, about `point`, into a rotation with a translation and a stretch. That is the vertex itself, or
/// for Maya's method the origin. The stretches leave the point where it is and are blended linearly, so scale needs no joint
/// positions and no second palette. For rigid joints this is ordinary dual-quaternion skinning.
pub(super) fn blend(point: Vec3, influences: impl Iterator<Item = (Affine3A, f32)>) -> Affine3A {
    let mut real = Vec4::ZERO;
    let mut dual = Vec4::ZERO;
    let mut stretch = Mat3::ZERO;
    let mut heaviest = None;
    for (matrix, weight) in influences.filter(|&(_, weight)| weight > 0.0) {
        let linear = Mat3::from(matrix.matrix3);
        let moved = matrix.transform_point3(point);
        let axes = square_axes(linear);
        let rotation = Quat::from_mat3(&axes);
        let (leading, origin) = *heaviest.get_or_insert((rotation, moved));
        let rotation = rotation
            * if rotation.dot(leading) < 0.0 {
                -weight
            } else {
                weight
            };
        real += Vec4::from(rotation);
        dual += Vec4::from(pure(moved - origin) * rotation);
        stretch += axes.transpose() * linear * weight;
    }
    let rotation = Quat::from_vec4(real);
    let shift = (Quat::from_vec4(dual) * rotation.conjugate()).xyz() / real.length_squared();
    let linear = Mat3::from_quat(rotation.normalize()) * stretch;
    Affine3A::from_mat3_translation(
        linear,
        heaviest.unwrap_or_default().1 + shift - linear * point,
    )
}

fn pure(vector: Vec3) -> Quat {
    Quat::from_vec4(vector.extend(0.0))
}

/// The rotation that keeps a matrix's x axis, and the plane of its x and y axes.
fn square_axes(linear: Mat3) -> Mat3 {
    let x = linear.x_axis.normalize_or(Vec3::X);
    let spare = x
        .cross(if x.y.abs() < 0.9 { Vec3::Y } else { Vec3::X })
        .normalize();
    let z = x.cross(linear.y_axis).normalize_or(spare);
    Mat3::from_cols(x, z.cross(x), z)
}
