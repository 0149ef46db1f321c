//! A camera that turns about a point.

use std::f32::consts::FRAC_PI_2;

use sinew::Bounds;
use sinew::glam::{Quat, Vec2, Vec3};
use sinew::gpu::Camera;

use crate::stage::framing;

/// Radians for a drag as long as the window is high.
const TURN_RATE: f32 = 4.0;
/// How far zooming may go, in or out, from the distance that frames the character.
const ZOOM_RANGE: f32 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub target: Vec3,
    pub orthographic: bool,
    yaw: f32,
    pitch: f32,
    distance: f32,
    framing_distance: f32,
}

impl Orbit {
    /// Has all of `bounds` in view, from the side that `from` points to.
    pub fn framing(bounds: Bounds, from: Vec3, aspect: f32) -> Self {
        let target = if bounds.center().is_finite() {
            bounds.center()
        } else {
            Vec3::ZERO
        };
        let distance = 1.08
            * Camera::framing(bounds, from, aspect)
                .position
                .distance(target);
        let yaw = from.x.atan2(from.z);
        let pitch = from.y.atan2(from.x.hypot(from.z));
        Self {
            target,
            orthographic: false,
            yaw,
            pitch,
            distance,
            framing_distance: distance,
        }
    }

    /// From the target towards the camera.
    pub fn direction(&self) -> Vec3 {
        self.rotation() * Vec3::Z
    }

    pub fn camera(&self, aspect: f32) -> Camera {
        let mut camera = Camera::looking_at(
            self.target + self.direction() * self.distance,
            self.target,
            aspect,
        );
        camera.rotation = self.rotation();
        if self.orthographic {
            framing::orthographic(camera, self.distance, aspect)
        } else {
            camera
        }
    }

    /// `drag` is in window heights, rightwards and downwards. Turning brings perspective back.
    pub fn turn(&mut self, drag: Vec2) {
        self.orthographic = false;
        self.yaw -= drag.x * TURN_RATE;
        self.pitch = (self.pitch + drag.y * TURN_RATE).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Moves the target with the pointer; `drag` is as for [`turn`](Self::turn).
    pub fn pan(&mut self, drag: Vec2) {
        let height = 2.0 * self.distance * (Camera::FIELD_OF_VIEW / 2.0).tan();
        self.target += self.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * height;
    }

    /// A `factor` above 1 moves closer.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor)
            .max(self.framing_distance / ZOOM_RANGE)
            .min(self.framing_distance * ZOOM_RANGE);
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }
}
