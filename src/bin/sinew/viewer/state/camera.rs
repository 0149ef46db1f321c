//! Pointing the viewer's camera, and going between the viewport and the scene.

use sinew::Bounds;
use sinew::glam::{Vec2, Vec3, Vec4Swizzles};
use sinew::gpu::Camera;

use super::{Base, State, TravelMode};
use crate::stage::framing::{self, Side};
use crate::viewer::orbit::Orbit;

impl State {
    fn aspect(&self) -> f32 {
        self.viewport_size.x / self.viewport_size.y
    }

    /// How far the camera has gone with the character.
    fn followed(&self) -> Vec3 {
        if (self.follow || self.driver().is_some()) && self.crowd.is_none() {
            self.travelled()
        } else {
            Vec3::ZERO
        }
    }

    pub fn camera(&self) -> Camera {
        let mut camera = self.orbit.camera(self.aspect());
        camera.position += self.followed();
        camera
    }

    /// Brings the character, or the front of the crowd, into view when the state next settles.
    pub fn frame(&mut self) {
        self.wants_framing = true;
        self.playhead.laps = 0.0;
    }

    pub(super) fn frame_character(&mut self) {
        let stays_in_view = self.follow || self.root_motion == TravelMode::InPlace;
        let bounds = match &self.crowd {
            Some(crowd) => crowd.front(),
            None if stays_in_view
                && self.motion.travel.is_some()
                && self.base == Base::Animated =>
            {
                framing::followed_bounds(&self.model, self.current_clip(), self.motion.travel)
            }
            None if self.driver().is_some() => Bounds {
                min: self.bounds.min - Vec3::new(0.4, 0.1, 0.6) * self.size,
                max: self.bounds.max + Vec3::new(0.4, 0.1, 0.6) * self.size,
            },
            // A graph may turn the character, and make it jump.
            None if self.player().is_some() => Bounds {
                min: self.bounds.min - Vec3::new(0.0, 0.0, 0.1) * self.size,
                max: self.bounds.max + Vec3::new(0.0, 0.1, 0.1) * self.size,
            },
            None => self.bounds,
        };
        let has_company = self.shown_source().is_some()
            || (self.comparison.beside && self.compared_ghost().is_some());
        let aside = if has_company && self.crowd.is_none() {
            self.beside()
        } else {
            Vec3::ZERO
        };
        self.fit(framing::with_floor(bounds.union(Bounds {
            min: bounds.min + aside,
            max: bounds.max + aside,
        })));
    }

    /// To the right of the picture, which is always level.
    pub fn rightwards(&self) -> Vec3 {
        self.camera().rotation * Vec3::X
    }

    /// From the character to where a second one stands: on its right.
    pub fn beside(&self) -> Vec3 {
        self.document.facing * Vec3::NEG_X * 0.75 * self.size
    }

    /// Moves in on a point of the posed character.
    pub(super) fn close_in_on(&mut self, point: Vec3) {
        let center = point - self.followed();
        self.fit(Bounds {
            min: center - 0.2 * self.size,
            max: center + 0.2 * self.size,
        });
    }

    fn fit(&mut self, bounds: Bounds) {
        let orthographic = self.orbit.orthographic;
        self.orbit = Orbit::framing(bounds, self.orbit.direction(), self.aspect());
        self.orbit.orthographic = orthographic;
    }

    /// An orthographic view, or without a side the first one.
    pub fn look_from(&mut self, side: Option<Side>) {
        let facing = self.document.facing;
        let from = side.map_or(framing::first_view(facing), |side| {
            facing * side.direction()
        });
        self.orbit = Orbit::framing(self.bounds, from, self.aspect());
        self.orbit.orthographic = side.is_some();
        self.frame();
    }

    /// Where a point is in the viewport, from its top left, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let camera = self.camera();
        let clip = camera.clip_from_relative() * (point - camera.position).extend(1.0);
        let at = (clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * self.viewport_size;
        (clip.w > 0.0 && at.is_finite()).then_some(at)
    }

    /// The ray through a place in the viewport.
    pub fn ray(&self, at: Vec2) -> sinew::Ray {
        self.camera()
            .ray((at / self.viewport_size - 0.5) * Vec2::new(2.0, -2.0))
    }
}
