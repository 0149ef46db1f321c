use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Quat, Vec2, Vec3};

use crate::detail::Viewer;
use crate::math::{Bounds, Ray};

/// A point of view. It looks along its own -z, with +y up.
///
/// The position is kept apart from the matrices, so that a scene far from the origin can be drawn
/// relative to the camera without losing precision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where the camera is.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// From the camera's space to wgpu's clip space.
    pub projection: Mat4,
}

impl Camera {
    /// The vertical field of view of [`looking_at`](Self::looking_at), in radians.
    pub const FIELD_OF_VIEW: f32 = 0.55;

    /// From its parts.
    pub fn new(position: Vec3, rotation: Quat, projection: Mat4) -> Self {
        Self {
            position,
            rotation,
            projection,
        }
    }

    /// A perspective camera for a picture `aspect` times as wide as it is high. It sees 0.55 radians
    /// from top to bottom, and from 1/50 of the distance to `target` to 1,000 times that distance.
    pub fn looking_at(position: Vec3, target: Vec3, aspect: f32) -> Self {
        let forward = (target - position).normalize_or(Vec3::NEG_Z);
        let up = if forward.y.abs() > 0.99999 {
            Vec3::Z * forward.y
        } else {
            Vec3::Y
        };
        let distance = position.distance(target).max(1e-12);
        let projection =
            directx::perspective(Self::FIELD_OF_VIEW, aspect, distance / 50.0, distance * 1e3);
        Self::new(
            position,
            view::look_to_quat(forward, up).conjugate(),
            projection,
        )
    }

    /// A perspective camera that has all of `bounds` in view, from the side that `from` points to.
    pub fn framing(bounds: Bounds, from: Vec3, aspect: f32) -> Self {
        let usable = bounds.size().is_finite() && bounds.size().length() > 0.0;
        let (center, reach) = if usable {
            (bounds.center(), bounds.size() * 0.5)
        } else {
            (Vec3::ZERO, Vec3::ONE)
        };
        let rotation = Self::looking_at(from, Vec3::ZERO, aspect).rotation;
        let slope = libm::tanf(Self::FIELD_OF_VIEW * 0.5) * 0.94;
        let distance_for = |corner: u8| {
            let side = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            let seen = rotation.conjugate() * (reach * side);
            seen.z + (seen.x.abs() / aspect).max(seen.y.abs()) / slope
        };
        let distance = (0..8).map(distance_for).fold(0.0, f32::max);
        Self::looking_at(center + rotation * Vec3::Z * distance, center, aspect)
    }

    /// The matrix from world space, relative to the camera's position, to clip space.
    pub fn clip_from_relative(&self) -> Mat4 {
        self.projection * Mat4::from_quat(self.rotation.conjugate())
    }

    /// The matrix from world space to clip space, for what a game draws without Sinew.
    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_relative() * Mat4::from_translation(-self.position)
    }

    /// The ray in world space through a point of the picture, whose x runs right and y up, from -1
    /// to 1. It starts at the camera, or in its plane if the projection is orthographic.
    pub fn ray(&self, point: Vec2) -> Ray {
        let view_from_clip = self.projection.as_dmat4().inverse();
        // Depths within the range are finite for reversed and infinite projections too.
        let [a, b] =
            [0.25, 0.75].map(|depth| view_from_clip.project_point3(point.as_dvec2().extend(depth)));
        let direction = (a - b) / (b.z - a.z);
        let origin = a + direction * a.z;
        Ray::new(
            self.position + self.rotation * origin.as_vec3(),
            self.rotation * direction.as_vec3(),
        )
    }
}

impl From<&Camera> for Viewer {
    fn from(camera: &Camera) -> Self {
        Self::new(camera.position, camera.clip_from_relative())
    }
}
