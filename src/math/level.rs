//! Headings: turns about y, with 0 along +z.

use glam::{Affine3A, Quat, Vec3};

/// Below this angle or tangent, in which a step's turn lies, a short series is as exact as the full function.
const SMALL: f32 = 0.1;

#[inline]
pub(crate) fn heading_of(direction: Vec3) -> f32 {
    if direction.x.abs() < SMALL * direction.z {
        let tangent = direction.x / direction.z;
        let square = tangent * tangent;
        return tangent - tangent * square * (1.0 / 3.0 - square * (0.2 - square * (1.0 / 7.0)));
    }
    libm::atan2f(direction.x, direction.z)
}

#[inline]
fn sine_and_cosine(angle: f32) -> (f32, f32) {
    if angle.abs() >= 5.0 * SMALL {
        return libm::sincosf(angle);
    }
    let square = angle * angle;
    (
        angle - angle * square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0))),
        1.0 - square
            * (0.5 - square * (1.0 / 24.0 - square * (1.0 / 720.0 - square * (1.0 / 40_320.0)))),
    )
}

#[inline]
pub(crate) fn direction_of(heading: f32) -> Vec3 {
    let (sin, cos) = sine_and_cosine(heading);
    Vec3::new(sin, 0.0, cos)
}

#[inline]
pub(crate) fn yaw(heading: f32) -> Quat {
    let (sin, cos) = sine_and_cosine(0.5 * heading);
    Quat::from_xyzw(0.0, sin, 0.0, cos)
}

/// A vector turned about y, as +z is to the level unit vector `forward`.
#[inline]
pub(crate) fn turned(vector: Vec3, forward: Vec3) -> Vec3 {
    Vec3::new(
        forward.z * vector.x + forward.x * vector.z,
        vector.y,
        forward.z * vector.z - forward.x * vector.x,
    )
}

/// From a character's model space as it was to that space as it is, for what stays on the ground while it moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shift {
    pub matrix: Affine3A,
    /// What it adds to a heading.
    pub turn: f32,
}

impl Shift {
    #[inline]
    pub fn new(matrix: Affine3A) -> Self {
        Self {
            matrix,
            turn: heading_of(matrix.z_axis.into()),
        }
    }
}
