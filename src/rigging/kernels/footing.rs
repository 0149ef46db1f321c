//! The ground under one foot: following it smoothly, and standing on it.

use glam::{DAffine3, DVec3, Quat};

use crate::math::Ray;
use crate::pose::unit_weight;

/// A foot that the clip has lifted by this share of its leg's length no longer tilts.
const LIFTED: f64 = 0.2;
/// In radians. The ankle's height over a slope grows without bound towards a right angle.
const STEEPEST_TILT: f32 = 1.4;

/// A face whose normal points up less than this is the side of a step, not a slope to follow.
const LEAST_UPRIGHT: f64 = 0.5;

/// What a foot remembers of the ground.
#[derive(Clone, Copy, Debug)]
pub(in crate::rigging) struct Footing {
    pub height: f64,
    pub normal: DVec3,
    /// The same ground in the world, where it stays while the character moves up or down.
    pub world_foothold: Option<DVec3>,
}

/// Where one foot looks for the ground.
#[derive(Clone, Copy)]
pub(in crate::rigging) struct Probe {
    pub to_world: DAffine3,
    pub to_model: DAffine3,
    pub ankle: DVec3,
    /// Above and below the character's floor.
    pub reach: f64,
}

/// How far the ankle rises, and how the foot tilts.
pub(in crate::rigging) struct Stand {
    pub rise: f64,
    pub tilt: Quat,
}

impl Probe {
    /// Down through the ankle, in the world.
    #[inline]
    pub fn ray(&self) -> Ray {
        let down = -self.to_world.matrix3.y_axis;
        Ray {
            origin: self
                .to_world
                .transform_point3(self.ankle.with_y(self.reach))
                .as_vec3(),
            direction: down.normalize().as_vec3(),
            length: (2.0 * self.reach * down.length()) as f32,
        }
    }

    /// The height and the unit normal of what the ray has met, if that is within reach.
    #[inline]
    pub fn ground(&self, world_point: DVec3, world_normal: DVec3) -> Option<(f64, DVec3)> {
        let height = self.to_model.transform_point3(world_point).y;
        let normal = (self.to_world.matrix3.transpose() * world_normal).normalize_or(DVec3::Y);
        (height.abs() <= self.reach).then_some((height, normal * normal.y.signum()))
    }
}

impl Footing {
    pub const LEVEL: Self = Self {
        height: 0.0,
        normal: DVec3::Y,
        world_foothold: None,
    };

    /// Moves towards the ground that was found, but for the share that is `kept`.
    #[inline]
    pub fn follow(&mut self, probe: &Probe, ground: Option<(f64, DVec3)>, kept: f64) {
        if let (Some(foothold), Some(_)) = (self.world_foothold, ground) {
            // The last foothold's slope is taken to go on, so that only steps are smoothed.
            let foothold = probe.to_model.transform_point3(foothold);
            let climb = (foothold - probe.ankle).with_y(0.0).dot(self.normal)
                / self.normal.y.max(LEAST_UPRIGHT);
            self.height = (foothold.y + climb).max(-probe.reach).min(probe.reach);
        }
        let (height, normal) = ground.unwrap_or((0.0, DVec3::Y));
        self.height = height + (self.height - height) * kept;
        self.normal = normal.lerp(self.normal, kept);
        self.world_foothold = ground.map(|_| {
            probe
                .to_world
                .transform_point3(probe.ankle.with_y(self.height))
        });
    }

    /// For an ankle that the pose has at `height`, and that stands at `rest_height`.
    #[inline]
    pub fn stand(
        &self,
        [height, rest_height]: [f64; 2],
        leg_length: f64,
        tilt_limit: f32,
        weight: f64,
    ) -> Stand {
        let lift = (height - rest_height) / (LIFTED * leg_length);
        let grounded = f64::from(unit_weight(1.0 - lift as f32));
        let mut stand = Stand {
            rise: self.height * weight,
            tilt: Quat::IDENTITY,
        };
        let level = DVec3::Y.cross(self.normal).as_vec3();
        let sine = level.length();
        if sine > 0.0 && grounded > 0.0 {
            let slope = libm::atan2f(sine, self.normal.y as f32)
                .min(STEEPEST_TILT.min(tilt_limit).max(0.0));
            let (sin, cos) = libm::sincosf(0.5 * slope * (grounded * weight) as f32);
            stand.tilt = Quat::from_vec4((level * (sin / sine)).extend(cos));
            // The ankle keeps its distance from the slope, which takes more height than on the level.
            stand.rise += rest_height * f64::from((1.0 - 2.0 * sin * sin).recip() - 1.0);
        }
        stand
    }
}
