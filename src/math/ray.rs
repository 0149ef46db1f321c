use glam::{Affine3A, Vec3};

/// A half line, or the first part of one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
// The C API shows it as it lies.
#[repr(C)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Of unit length; a ray whose direction is zero meets nothing.
    pub direction: Vec3,
    /// What lies further away than this is not met.
    pub length: f32,
}

impl Ray {
    /// A ray without end, along a direction of any length.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self {
            origin,
            direction: direction.normalize_or_zero(),
            length: f32::INFINITY,
        }
    }

    /// The point at a distance from the origin.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The same ray in another space. A placement's inverse brings one from the world to model space.
    #[must_use]
    pub fn transformed(self, transform: impl Into<Affine3A>) -> Self {
        let transform = transform.into();
        let direction = transform.transform_vector3(self.direction);
        Self {
            length: self.length * direction.length(),
            ..Self::new(transform.transform_point3(self.origin), direction)
        }
    }
}
