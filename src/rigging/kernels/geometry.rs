//! Turns between vectors, and inverses.

use glam::{DAffine3, DMat3, DQuat, DVec3};

/// The inverse, unless a scale of zero has flattened the space.
#[inline(always)]
pub(crate) fn inverse(frame: DAffine3) -> Option<DAffine3> {
    let DMat3 {
        x_axis,
        y_axis,
        z_axis,
    } = frame.matrix3;
    let rows = DMat3::from_cols(
        y_axis.cross(z_axis),
        z_axis.cross(x_axis),
        x_axis.cross(y_axis),
    );
    let matrix3 = rows.transpose() * z_axis.dot(rows.z_axis).recip();
    // Every number of the matrix goes into this, so it alone need be finite.
    let translation = -(matrix3 * frame.translation);
    translation.is_finite().then_some(DAffine3 {
        matrix3,
        translation,
    })
}

/// The shortest turn between vectors of any length; none if either is zero.
#[inline(always)]
pub(in crate::rigging) fn arc(from: DVec3, to: DVec3) -> DQuat {
    let lengths = (from.length_squared() * to.length_squared()).sqrt();
    let halfway = lengths + from.dot(to);
    if halfway > 1e-4 * lengths {
        let turn = from.cross(to).extend(halfway);
        return DQuat::from_vec4(turn * reciprocal_root(2.0 * lengths * halfway));
    }
    arc_between_opposites(from, to)
}

/// This way the root and the division do not wait for each other.
#[inline(always)]
pub(in crate::rigging) fn reciprocal_root(square: f64) -> f64 {
    square.sqrt() * square.recip()
}

#[cold]
fn arc_between_opposites(from: DVec3, to: DVec3) -> DQuat {
    match (from.try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => DQuat::from_rotation_arc(from, to).normalize(),
        _ => DQuat::IDENTITY,
    }
}

/// From 0 to pi; 0 if either vector is zero.
pub(in crate::rigging) fn angle(from: DVec3, to: DVec3) -> f64 {
    libm::atan2(from.cross(to).length(), from.dot(to) + 0.0)
}

/// The turn about the unit `axis` that takes `from` nearest to `to`.
pub(in crate::rigging) fn turn_about(axis: DVec3, from: DVec3, to: DVec3) -> DQuat {
    let [from, to] = [from, to].map(|v| v.normalize_or_zero().reject_from_normalized(axis));
    if from.length().min(to.length()) < 1e-6 {
        return DQuat::IDENTITY;
    }
    DQuat::from_axis_angle(axis, libm::atan2(from.cross(to).dot(axis), from.dot(to)))
}

/// The part of a rotation that is about the unit `axis`.
pub(in crate::rigging) fn twist(rotation: DQuat, axis: DVec3) -> DQuat {
    let twist = rotation
        .xyz()
        .project_onto_normalized(axis)
        .extend(rotation.w);
    // A half turn about any axis across it has no twist but its rounding.
    if twist.length() > 1e-6 {
        DQuat::from_vec4(twist.normalize())
    } else {
        DQuat::IDENTITY
    }
}

/// The cosine of how far from straight two bones must bend for their ends to be `span` apart, or nearest to it.
#[inline]
pub(in crate::rigging) fn cosine_of_bend(upper: f64, lower: f64, span: f64) -> f64 {
    ((span * span - upper * upper - lower * lower) / (2.0 * upper * lower)).clamp(-1.0, 1.0)
}
