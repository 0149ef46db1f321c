//! Headings: turns about y, with 0 along +z.

use glam::{Affine3A, Quat, Vec3};

#[inline]
pub(crate) fn heading_of(direction: Vec3) -> f32 {
    libm::atan2f(direction.x, direction.z)
}

#[inline]
pub(crate) fn direction_of(heading: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(heading);
    Vec3::new(sin, 0.0, cos)
}

#[inline]
pub(crate) fn yaw(heading: f32) -> Quat {
    let (sin, cos) = libm::sincosf(0.5 * heading);
    Quat::from_xyzw(0.0, sin, 0.0, cos)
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
