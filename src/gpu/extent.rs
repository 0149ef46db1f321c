//! Where a crowd stands, and the part of it that one shadow map can serve.

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec4};

use super::Camera;
use super::view::View;
use crate::math::Bounds;

/// How far shadows reach to each side at least, in characters' radii.
const LEAST_REACH: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct CrowdExtent {
    /// Around the middles of the characters' spheres.
    middles: Bounds,
    /// Of the largest sphere.
    radius: f32,
}

/// Where those of a set's characters are that the frame's bounds leave out.
#[derive(Clone, Copy, Debug)]
pub(super) struct SetExtent {
    pub small: CrowdExtent,
    /// Those of them that cast shadows.
    pub shadowing: CrowdExtent,
}

impl SetExtent {
    pub const EMPTY: Self = Self {
        small: CrowdExtent::EMPTY,
        shadowing: CrowdExtent::EMPTY,
    };

    pub fn union(self, other: Self) -> Self {
        Self {
            small: self.small.union(other.small),
            shadowing: self.shadowing.union(other.shadowing),
        }
    }
}

impl CrowdExtent {
    pub const EMPTY: Self = Self {
        middles: Bounds::EMPTY,
        radius: 0.0,
    };

    /// `sphere` holds the character in model space.
    #[inline]
    pub fn include(&mut self, placement: Affine3A, sphere: Vec4) {
        let middle = placement.transform_point3(sphere.truncate());
        let axes = placement.matrix3;
        let scale = [axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3A::length_squared);
        let radius = sphere.w * Vec3::from(scale).max_element().sqrt();
        self.include_sphere(middle.extend(radius));
    }

    #[inline]
    pub fn include_sphere(&mut self, sphere: Vec4) {
        if sphere.is_finite() {
            self.middles = self.middles.including(sphere.truncate());
            self.radius = self.radius.max(sphere.w);
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            middles: self.middles.union(other.middles),
            radius: self.radius.max(other.radius),
        }
    }

    pub fn relative_to(self, origin: Vec3) -> Self {
        Self {
            middles: Bounds {
                min: self.middles.min - origin,
                max: self.middles.max - origin,
            },
            ..self
        }
    }

    pub fn whole(self) -> Bounds {
        Bounds {
            min: self.middles.min - self.radius,
            max: self.middles.max + self.radius,
        }
    }

    /// The box around the characters that are nearest in the picture, or none if the crowd is out of view. Both boxes
    /// are relative to the camera.
    pub fn near_part(self, camera: &Camera, view: &View) -> Bounds {
        if self.middles.is_empty() {
            return Bounds::EMPTY;
        }
        let whole = self.whole();
        let camera = Camera {
            position: Vec3::ZERO,
            ..*camera
        };
        let steps = [-1.0, 0.0, 1.0];
        let corners = steps
            .into_iter()
            .flat_map(|x| steps.map(|y| Vec2::new(x, y)));
        let nearest = corners
            .filter_map(|at| entry(&camera, at, whole))
            .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
            .unwrap_or(Vec3::ZERO.clamp(whole.min, whole.max));
        // From afar or from above, the box must span the picture.
        let picture_height = view.shrink.dot(nearest.extend(1.0));
        let reach = (LEAST_REACH * self.radius).max(picture_height);
        let ahead = (camera.rotation * Vec3::NEG_Z).with_y(0.0);
        let slack = (whole.size() / 2.0 - reach).max(Vec3::ZERO);
        let middle =
            (nearest + ahead * reach).clamp(whole.center() - slack, whole.center() + slack);
        let part = Bounds {
            min: whole.min.max(middle - reach),
            max: whole.max.min(middle + reach),
        };
        if view.sees(part.center(), part.size().length() / 2.0) {
            part
        } else {
            Bounds::EMPTY
        }
    }
}

/// Where the ray through a place in the picture enters a box, or starts within it.
fn entry(camera: &Camera, at: Vec2, bounds: Bounds) -> Option<Vec3> {
    let ray = camera.ray(at);
    let [low, high] = [bounds.min, bounds.max].map(|corner| (corner - ray.origin) / ray.direction);
    let enters = low.min(high).max_element().max(0.0);
    (enters <= low.max(high).min_element()).then(|| ray.origin + ray.direction * enters)
}
