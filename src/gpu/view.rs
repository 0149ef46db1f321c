//! What a frame's camera can see, and how large.

use glam::{Affine3A, Vec3, Vec3A, Vec4};

use super::Camera;
use crate::math::Frustum;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct View {
    /// Counts a skinner's frames from 1.
    pub number: u64,
    pub origin: Vec3,
    pub previous_origin: Vec3,
    /// Relative to the origin.
    pub frustum: Frustum,
    /// A length at a point covers `length / shrink.dot(point)` of the picture's height.
    pub shrink: Vec4,
}

impl View {
    /// `shadow` is the way that shadows fall, or zero. What is out of view but may cast a shadow
    /// into it is kept.
    pub fn of(camera: &Camera, shadow: Vec3) -> Self {
        let clip = camera.clip_from_relative();
        let planes = Frustum::of(clip)
            .0
            .map(|unit| unit / (1.0 + 3.0 * unit.truncate().dot(shadow).max(0.0)));
        Self {
            number: 1,
            origin: camera.position,
            previous_origin: camera.position,
            frustum: Frustum(planes),
            shrink: clip.row(3) * 2.0 / clip.row(1).truncate().length(),
        }
    }

    /// The same in the frame after `last`.
    pub fn after(self, last: &Self) -> Self {
        Self {
            number: last.number + 1,
            previous_origin: if last.number > 0 {
                last.origin
            } else {
                self.origin
            },
            ..self
        }
    }

    pub fn relative(placement: Affine3A, origin: Vec3) -> Affine3A {
        Affine3A {
            translation: placement.translation - Vec3A::from(origin),
            ..placement
        }
    }

    /// `center` is relative to the origin.
    #[inline]
    pub fn sees(&self, center: Vec3, radius: f32) -> bool {
        self.frustum.sees(center, radius)
    }

    /// How much the picture's height spans, in model units, at a character that `sphere` holds; none if
    /// it is out of view. `span_at` in `shaders/crowd/frame.wgsl` does the same.
    #[inline]
    pub fn span_at(&self, placement: Affine3A, sphere: Vec4) -> Option<f32> {
        let center = placement.transform_point3(sphere.truncate());
        let linear = placement.matrix3;
        let scale = [linear.x_axis, linear.y_axis, linear.z_axis]
            .map(Vec3A::length_squared)
            .into_iter()
            .fold(0.0, f32::max)
            .sqrt();
        self.sees(center, sphere.w * scale)
            .then(|| self.shrink.dot(center.extend(1.0)) / scale)
    }
}
