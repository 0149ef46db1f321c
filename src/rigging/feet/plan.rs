//! What a gait tells the feet, which they would otherwise guess from the pose. It is in model space.

use glam::{Quat, Vec3};

use crate::math::level::yaw;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    /// How much of the legs' pose the gait gives. The feet follow the plan from a half on.
    pub weight: f32,
    /// Tells one set of gaits or of takes from another, whose steps have other shapes. It fits in 16 bits.
    pub author: usize,
    /// The left, and the right.
    pub feet: [FootPlan; 2],
    /// How far the hips are turned from the character's facing.
    pub hip_turn: f32,
    /// Of the whole body, about the hips.
    pub lean: Quat,
    pub velocity: Vec3,
    /// Of the ground around the character, with stairs taken as a ramp.
    pub slope: Vec3,
    /// How far the body moves in half of the time that a foot is down.
    pub half_stance: Vec3,
    /// How much further down a leg will reach as it lands, by the pose alone, than it does in its swing.
    pub slack: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FootPlan {
    /// Where its base stands, or is to land.
    pub place: Vec3,
    pub heading: f32,
    pub swing: Option<Swing>,
    /// Whether a planted foot turns on its ball to that heading.
    pub pivots: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Swing {
    /// The share of its time that has passed.
    pub time: f32,
    pub seconds_left: f32,
    /// The share of the way that the foot has come.
    pub way: f32,
    /// How far its base is above the straight way.
    pub lift: f32,
    /// How far it is beside that.
    pub detour: Vec3,
}

impl Swing {
    /// About how far the foot had come so many seconds ago.
    pub(super) fn way_before(&self, seconds: f32) -> f32 {
        let passed = seconds * (1.0 - self.time) / self.seconds_left.max(seconds).max(1e-6);
        (self.way - 6.0 * self.time * (1.0 - self.time) * passed).max(0.0)
    }
}

impl Plan {
    /// Of the pelvis, about the hips.
    pub(super) fn body_turn(&self) -> Quat {
        self.lean * yaw(self.hip_turn)
    }
}
