//! The lie of the ground around a character.

use glam::{FloatExt, Vec3};

use crate::math::easing::{closed_share, smoothstep};
use crate::math::level::{Shift, yaw};
use crate::rigging::feet::Ground;
use crate::snapshot::{Fields, Plain};

/// A character shortens its steps for the ground that is so many seconds ahead, or at least so many leg lengths.
const LOOK_AHEAD: [f32; 2] = [0.55, 1.1];
/// How much a slope of 1 quickens the steps, and in leg lengths the most that one climbs on stairs.
const SLOPE_HASTE: f32 = 1.3;
const HIGHEST_STEP: f32 = 0.3;
/// In cycles a second, the most that each of those quickens them to.
const QUICKEST: [f32; 2] = [1.5, 2.0];

/// From a character to the ground.
pub(crate) struct Rise {
    pub exact: f32,
    /// As much of that as takes it evenly up stairs.
    pub smooth: f32,
}

/// It is in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Terrain {
    /// With stairs taken as a ramp.
    pub slope: Vec3,
    /// Of what the next steps will cover.
    steepness_ahead: f32,
    /// The seconds and the way since the last survey, if there was one.
    unstood: Option<(f32, Vec3)>,
}

impl Terrain {
    /// The character has gone `way` in `dt`, and model space has shifted with it.
    pub fn pass(&mut self, dt: f32, way: Vec3, shift: &Shift, leg: f32) {
        self.unstood = self.unstood.map(|(seconds, gone)| {
            (
                (seconds + dt).min(1.0),
                (shift.matrix.transform_vector3(gone) + way).clamp_length_max(leg),
            )
        });
    }

    /// The cycles a second for the ground ahead, where those on the `level` are so many at this `pace`.
    pub fn quickened(&self, level: f32, velocity: Vec3, pace: f32, leg: f32) -> f32 {
        let steepness =
            (self.slope.dot(velocity.normalize_or_zero()).abs()).max(self.steepness_ahead);
        let on_stairs =
            smoothstep(0.3, 0.5, steepness) * steepness * pace / (2.0 * HIGHEST_STEP * leg);
        (level * (1.0 + SLOPE_HASTE * steepness))
            .min(QUICKEST[0])
            .max(on_stairs.min(QUICKEST[1]))
            .max(level)
    }

    /// How far a foothold is moved uphill, so that the lower leg need not reach far. The body goes `half_stance` to get over it.
    #[inline]
    pub fn uphill(&self, half_stance: Vec3) -> Vec3 {
        half_stance * (self.slope.dot(half_stance.normalize_or_zero())).clamp(-0.5, 0.5)
    }

    /// Casts its rays, for a character at this velocity. It gives nothing where there is no ground.
    pub fn survey(
        &mut self,
        ground: &mut Ground<'_>,
        velocity: Vec3,
        leg: f32,
        front: f32,
    ) -> Option<Rise> {
        let along = velocity.try_normalize().unwrap_or(yaw(front) * Vec3::Z);
        let since = self.unstood.replace((0.0, Vec3::ZERO));
        ground.slope = Vec3::ZERO;
        let here = ground.at(Vec3::ZERO);
        let mut slope = here.map_or(Vec3::ZERO, |here| here.slope);
        let mut steepness = 0.0;
        ground.slope = self.slope;
        if let Some(here) = here {
            let [behind, ahead] = ground
                .at_each([-0.55, 0.55].map(|share| along * share * leg))
                .map(|spot| spot.map_or(here.height, |spot| spot.height));
            let speed = velocity.length();
            let far = (LOOK_AHEAD[0] * speed).max(LOOK_AHEAD[1] * leg);
            let beyond = if speed > 0.5 * leg {
                ground.at(along * far).or_else(|| {
                    ground.expect(along * far);
                    ground.at(along * far)
                })
            } else {
                None
            };
            steepness = beyond.map_or(0.0, |spot| {
                ((spot.height - ahead).abs() / (far - 0.55 * leg)).min(0.6)
            });
            slope += along * ((ahead - behind) / (1.1 * leg) - slope.dot(along));
        }
        let Some((seconds, gone)) = since else {
            self.slope = slope.clamp_length_max(1.2);
            return here.map(|here| Rise {
                exact: here.height,
                smooth: here.height,
            });
        };
        self.steepness_ahead = self
            .steepness_ahead
            .lerp(steepness, closed_share(seconds, 0.15));
        self.slope = self
            .slope
            .lerp(slope.clamp_length_max(1.2), closed_share(seconds, 0.15));
        here.map(|here| Rise {
            exact: here.height,
            smooth: self
                .slope
                .dot(gone)
                .lerp(here.height, closed_share(seconds, 0.1)),
        })
    }
}

impl Plain for Terrain {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.vectors([&mut self.slope]);
        fields.number(&mut self.steepness_ahead);
        fields.optional(&mut self.unstood, |fields, (seconds, gone)| {
            fields.number(seconds);
            fields.vectors([gone]);
        });
    }
}
