//! When each foot lifts, and where it is to land. It needs no pose and no ground.

use glam::{FloatExt, Vec3};

use super::gaits::{Blend, Gaits};
use super::steering::{Steering, SteeringOptions};
use crate::math::easing::{Damped, hump, smoothstep, wrapped};
use crate::math::level::{Shift, direction_of, turned};
use crate::rigging::feet::{FootPlan, Swing};
use crate::snapshot::{Fields, Plain};

/// A foot stays where it is if it is to land within this of there, in leg lengths and radians.
const NEAR_ENOUGH: [f32; 2] = [0.07, 0.25];
/// A foot that has missed its moment to lift by more than this share of a cycle waits for the next.
const LATEST_LIFT: f32 = 0.15;
/// In leg lengths: the furthest that a foot lands from the body, how far apart the feet keep, and the least height of a step.
const FURTHEST: f32 = 0.5;
const APART: f32 = 0.14;
pub(super) const LEAST_LIFT: f32 = 0.05;
/// A foot lifts before its time if it trails by this share of a leg; or by the second, if a walk would then have no foot down.
const OVERSTRIDE: [f32; 2] = [0.1, 0.4];
/// In leg lengths, how much less a foot may trail once the body has turned away from it, since its heel then rises sideways.
const TURNED_AWAY: f32 = 0.2;
/// The spring by which a step follows a new foothold, and in leg lengths the most that it is pulled by.
const CHANGE_OF_MIND: f32 = 20.0;
const FURTHEST_CHANGE: f32 = 0.8;
/// A foot lands against an acceleration, by as far as that takes the body in so many seconds squared.
const BRACE: f32 = 0.008;

/// For each foot, how far into a step it landed.
pub(crate) type Landings = [Option<f32>; 2];

/// For each foot in the air: the share of its swing that has passed, and the shares that pass in a second.
pub(super) type Swings = [Option<(f32, f32)>; 2];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stepper {
    /// Its base, or where that left the ground.
    pub place: Vec3,
    pub heading: f32,
    pub flight: Option<Flight>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flight {
    /// The foot's own phase, from its last landing, at which it lifted.
    pub lifted_at: f32,
    pub target: Damped<Vec3>,
    pub heading: Damped<f32>,
}

/// What both feet step by, at one moment.
pub(super) struct Stride<'a> {
    pub gaits: &'a Gaits,
    pub blend: &'a Blend<'a>,
    pub steering: &'a Steering,
    pub options: &'a SteeringOptions,
    pub frequency: f32,
    pub duty: f32,
    /// How far the body may move over a planted foot.
    pub longest_stance: f32,
    pub hip_turn: f32,
    /// How far the footholds are moved up a slope.
    pub uphill: Vec3,
}

impl Stride<'_> {
    /// Where a foot belongs that is in the middle of its stance after `seconds`, and its heading there.
    pub fn foothold(&self, foot: usize, seconds: f32) -> (Vec3, f32) {
        let then = self.steering.after(seconds, self.options);
        let moving = smoothstep(
            0.0,
            0.3 * self.gaits.slowest().speed,
            then.velocity.value.length(),
        );
        let [(standing, stood), (going, went)] =
            [self.gaits.stance[foot], self.blend.stances[foot]];
        let heading = then.heading.value + self.hip_turn * moving;
        let brace = (then.velocity.rate * BRACE).clamp_length_max(0.2 * self.gaits.body.leg_length);
        (
            then.position
                + turned(standing.lerp(going, moving), direction_of(heading))
                + self.uphill * moving
                - brace,
            heading + stood + wrapped(went - stood) * moving,
        )
    }

    /// How far a planted foot is behind where a steady gait would lift it. It is measured at the ball, which the foot pivots on.
    pub fn trailing(&self, foot: usize, planted: &Stepper) -> f32 {
        let (steering, body) = (self.steering, &self.gaits.body);
        let (stance, toe_out) = self.blend.stances[foot];
        let hips = steering.heading.value + self.hip_turn;
        let under = steering.position + turned(stance, direction_of(hips)) + self.uphill;
        let ball =
            |base: Vec3, heading: f32| base + direction_of(heading) * body.soles[foot].reaches[1];
        let behind = ball(under, hips + toe_out) - ball(planted.place, planted.heading);
        let twist = wrapped(hips + toe_out - planted.heading).abs();
        behind.dot(steering.velocity.value.normalize_or_zero()) - 0.5 * self.longest_stance
            + TURNED_AWAY * body.leg_length * smoothstep(0.3, 1.5, twist)
    }

    /// For a foot at this phase of its own, which lands at 1.
    fn next_foothold(&self, foot: usize, phase: f32, other: &Stepper) -> (Vec3, f32) {
        let (leg, until_landing) = (self.gaits.body.leg_length, (1.0 - phase) / self.frequency);
        let (mut place, heading) =
            self.foothold(foot, until_landing + 0.5 * self.duty / self.frequency);
        let body = self.steering.after(until_landing, self.options).position;
        place = body + (place - body).clamp_length_max(FURTHEST * leg);
        (other.kept_clear(foot, place, heading, leg), heading)
    }
}

impl Flight {
    pub fn to(place: Vec3, heading: f32) -> Self {
        Self {
            lifted_at: 0.0,
            target: Damped::at(place),
            heading: Damped::at(heading),
        }
    }

    /// Makes for a new foothold, after this share of the swing. It makes up its mind as it comes down.
    #[inline]
    pub fn steer(&mut self, (place, heading): (Vec3, f32), time: f32, seconds: f32, leg: f32) {
        let open = 1.0 - smoothstep(0.6, 0.95, time);
        let way = (place - self.target.value).clamp_length_max(FURTHEST_CHANGE * leg);
        (self.target).approach(seconds, self.target.value + way * open, CHANGE_OF_MIND);
        let turn = wrapped(heading - self.heading.value) * open;
        (self.heading).approach(seconds, self.heading.value + turn, CHANGE_OF_MIND);
    }
}

impl Stepper {
    /// A foothold for the other `foot`, moved so that it does not tread on this one.
    #[inline]
    pub fn kept_clear(&self, foot: usize, place: Vec3, heading: f32, leg: f32) -> Vec3 {
        let (outward, from_own) = (
            outward(foot, heading),
            place - self.flight.map_or(self.place, |flight| flight.target.value),
        );
        let ahead = from_own.reject_from_normalized(outward).length();
        let beside = 1.0 - smoothstep(0.25 * leg, 0.45 * leg, ahead);
        let crowding = (APART * leg - from_own.dot(outward)).clamp(0.0, 2.0 * APART * leg);
        place + outward * crowding * beside
    }

    pub fn land(&mut self, flight: Flight) {
        *self = Self {
            place: flight.target.value,
            heading: flight.heading.value,
            flight: None,
        };
    }

    pub fn wants_to_step(&self, stride: &Stride<'_>, foot: usize, other: &Self) -> bool {
        let (place, heading) = stride.next_foothold(foot, stride.duty, other);
        place.distance(self.place) > NEAR_ENOUGH[0] * stride.gaits.body.leg_length
            || wrapped(heading - self.heading).abs() > NEAR_ENOUGH[1]
    }

    /// From one phase of its own to another, which may be past 1. Gives the share of that step after which it landed, if it did.
    pub fn step(
        &mut self,
        stride: &Stride<'_>,
        foot: usize,
        other: &Self,
        [from, to]: [f32; 2],
        seconds: f32,
    ) -> Option<f32> {
        let duty = stride.duty;
        let would_hop = duty > 0.5 && other.flight.is_some();
        let is_late = self.flight.is_none()
            && from > 0.5 * duty
            && stride.trailing(foot, self)
                > OVERSTRIDE[usize::from(would_hop)] * stride.gaits.body.leg_length;
        match self.flight {
            Some(flight) if to >= 1.0 => {
                self.land(flight);
                return Some((1.0 - from) / (to - from));
            }
            Some(mut flight) => {
                let time = (to - flight.lifted_at) / (1.0 - flight.lifted_at);
                let foothold = stride.next_foothold(foot, to, other);
                flight.steer(foothold, time, seconds, stride.gaits.body.leg_length);
                self.flight = Some(flight);
            }
            None if (to > duty || is_late)
                && from < (duty + LATEST_LIFT).min(0.85)
                && to < 1.0
                && self.wants_to_step(stride, foot, other) =>
            {
                let (target, heading) = stride.next_foothold(foot, to, other);
                self.flight = Some(Flight {
                    lifted_at: if is_late { from } else { from.max(duty) },
                    ..Flight::to(target, heading)
                });
            }
            None => {}
        }
        None
    }

    /// As it is at this phase of its own in a steady gait.
    pub fn in_stride(stride: &Stride<'_>, foot: usize, phase: f32) -> Self {
        let (duty, velocity) = (stride.duty, stride.steering.velocity.value);
        let (under, heading) = stride.foothold(foot, 0.0);
        let place = under + velocity * (0.5 * duty - phase) / stride.frequency;
        let flight = Flight {
            lifted_at: duty,
            ..Flight::to(place + velocity / stride.frequency, heading)
        };
        Self {
            place,
            heading,
            flight: (phase > duty && velocity != Vec3::ZERO).then_some(flight),
        }
    }

    /// `scale` is the stride's, beside the clips' own.
    pub fn plan(
        &self,
        blend: &Blend<'_>,
        leg: f32,
        foot: usize,
        phase: f32,
        frequency: f32,
        scale: f32,
    ) -> FootPlan {
        let Some(flight) = self.flight else {
            return FootPlan {
                place: self.place,
                heading: self.heading,
                swing: None,
                pivots: false,
            };
        };
        let time =
            ((phase - flight.lifted_at) / (1.0 - flight.lifted_at).max(1e-3)).clamp(0.0, 1.0);
        let (way, lift) = blend.swing(foot, time);
        // A short step has little of the clips' own shape.
        let way = smoothstep(0.0, 1.0, time).lerp(way, scale);
        let lift = (LEAST_LIFT * leg * hump(time)).lerp(lift, scale * scale);

        let swing = Swing {
            time,
            seconds_left: (1.0 - phase) / frequency.max(0.1),
            detour: Vec3::ZERO,
            way,
            lift,
        };
        FootPlan {
            place: flight.target.value,
            heading: flight.heading.value,
            swing: Some(swing),
            pivots: false,
        }
    }

    /// It is never left further behind than `furthest`.
    pub fn shift(&mut self, shift: &Shift, furthest: f32) {
        let flight = self
            .flight
            .iter_mut()
            .map(|flight| (&mut flight.target.value, &mut flight.heading.value));
        for (place, heading) in flight.chain([(&mut self.place, &mut self.heading)]) {
            *place = shift
                .matrix
                .transform_point3(*place)
                .with_y(0.0)
                .clamp_length_max(furthest);
            *heading = wrapped(*heading + shift.turn);
        }
        self.flight.iter_mut().for_each(|flight| {
            flight.target.rate = shift
                .matrix
                .transform_vector3(flight.target.rate)
                .with_y(0.0)
        });
    }
}

/// Away from the other foot.
fn outward(foot: usize, heading: f32) -> Vec3 {
    Vec3::Y.cross(direction_of(heading)) * [1.0, -1.0][foot]
}

impl Plain for Stepper {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.vectors([&mut self.place]);
        fields.number(&mut self.heading);
        fields.optional(&mut self.flight, |fields, flight| {
            fields.vectors([&mut flight.target.value, &mut flight.target.rate]);
            fields.number(&mut flight.lifted_at);
            fields.damped([&mut flight.heading]);
        });
    }
}
