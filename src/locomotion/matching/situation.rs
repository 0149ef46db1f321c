//! How a matched character moves at one moment, and what that asks of the takes.

use glam::Vec3;

use super::features::{Features, HORIZONS, Trajectory};
use super::motion::Matching;
use super::stack::Cursor;
use crate::locomotion::steering::{Steering, SteeringOptions};
use crate::locomotion::stepper::Stepper;
use crate::locomotion::terrain::Terrain;
use crate::math::easing::smoothstep;
use crate::math::level::{direction_of, turned};

/// In leg lengths a second, the speeds between which a walk gives way to a run.
pub(super) const RUNNING: [f32; 2] = [1.8, 2.5];

#[derive(Clone, Copy)]
pub(in crate::locomotion) struct Situation<'a> {
    pub(super) matching: &'a Matching,
    pub(super) steering: &'a Steering,
    pub(super) options: &'a SteeringOptions,
    pub(super) terrain: &'a Terrain,
    /// How far the hips are turned from the facing.
    pub(super) hip_turn: f32,
}

impl<'a> Situation<'a> {
    pub fn new(
        matching: &'a Matching,
        options: &'a SteeringOptions,
        steering: &'a Steering,
        terrain: &'a Terrain,
        hip_turn: f32,
    ) -> Self {
        Self {
            matching,
            steering,
            options,
            terrain,
            hip_turn,
        }
    }

    #[inline]
    pub(super) fn leg(&self) -> f32 {
        self.matching.body.leg_length
    }

    /// A place and a heading from a take's root, for a body that is as `then`.
    #[inline]
    pub(super) fn placed(&self, then: &Steering, (place, heading): (Vec3, f32)) -> (Vec3, f32) {
        let own = self.matching.body.front + then.heading.value + self.hip_turn;
        (
            then.position + turned(place.with_y(0.0), direction_of(own)),
            own + heading,
        )
    }

    /// Whether it stands, and is to stay so.
    pub(super) fn is_at_rest(&self) -> bool {
        let Steering {
            velocity, heading, ..
        } = self.steering;
        self.steering.wanted_velocity == Vec3::ZERO
            && velocity.value.length() < 0.12 * self.leg()
            && self.steering.turn_left().abs() + 0.2 * heading.rate.abs() < 0.15
    }

    /// The features of a moment, and those that a better one would have.
    ///
    /// A speed that the takes in this `sector` do not keep up is asked for as the nearest that they do. Otherwise a slow walk
    /// would be matched by standing, or by one stop after another.
    pub(super) fn query(
        &self,
        cursor: Cursor,
        sector: usize,
        feet: Option<&[Stepper; 2]>,
    ) -> [Features; 2] {
        let (store, mut steering) = (self.matching.store(), *self.steering);
        let speeds = self.matching.subset().coverage.speeds[sector];
        let (wanted, speed) = (
            steering.wanted_velocity.length(),
            steering.velocity.value.length(),
        );
        if let Some([slowest, fastest]) = speeds.filter(|_| wanted > 0.05 * self.leg()) {
            let factor = wanted.max(slowest).min(fastest) / wanted;
            let present = (speed * factor)
                .min(slowest)
                .max(speed)
                .min(fastest.max(speed * factor));
            let present = if speed > 0.0 { present / speed } else { 1.0 };
            steering.wanted_velocity *= factor;
            steering.velocity.value *= present;
            steering.velocity.rate *= present;
        }
        let front = self.matching.body.front + steering.heading.value + self.hip_turn;
        let to_body = direction_of(-front);
        let trajectory = Trajectory {
            velocity: turned(steering.velocity.value, to_body),
            ahead: HORIZONS.map(|seconds| {
                let then = steering.after(seconds, self.options);
                (
                    turned(then.position - steering.position, to_body),
                    then.heading.value - steering.heading.value,
                )
            }),
        };
        let present = store.features(cursor);
        let feet = [0, 1].map(|foot| {
            let standing = Some(feet?[foot]).filter(|own| own.flight.is_none())?;
            Some(turned(standing.place - steering.position, to_body))
        });
        let running = smoothstep(RUNNING[0], RUNNING[1], speed.max(wanted) / self.leg());
        let query = (store.weights).query(&present, &trajectory, feet, running, store.leg_length);
        [present, query]
    }
}
