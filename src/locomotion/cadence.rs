//! How a walker steps with gaits: which of them blend, how quickly, and in which phase.

use glam::{FloatExt, Vec3};

use super::gait::{CYCLES, within};
use super::gaits::{Blend, Gaits};
use super::steering::{Steering, SteeringOptions, Wish};
use super::stepper::{Landings, Stepper, Stride, Swings};
use super::walker::Walker;
use crate::math::easing::{Damped, closed_share, smoothstep, wrapped};
use crate::math::level::yaw;
use crate::rigging::feet::FootPlan;

/// The seconds of a change from one family of gaits to another.
const FAMILY_CHANGE: f32 = 0.3;
/// In leg lengths, the furthest that the body moves over a planted foot, unless the clips' own does further.
const LONGEST_STANCE: f32 = 0.9;
/// In leg lengths a second, the speeds between which a walk gives way to a run; and the least duty of a walk.
const WALKING: [f32; 2] = [1.8, 2.7];
const WALKING_DUTY: f32 = 0.56;

impl Walker {
    /// Puts the feet where a steady gait has them at this phase.
    pub(super) fn resume(&mut self, gaits: &Gaits, options: &SteeringOptions, phase: f32) {
        self.frequency = self.frequency.max(0.5 * gaits.slowest().frequency);
        let (blend, steering) = (gaits.blend(&self.drive), self.steering);
        let stride = self.stride(gaits, &blend, options, &steering);
        self.feet = [0, 1].map(|foot| Stepper::in_stride(&stride, foot, own_phase(phase, foot)));
        self.drive.phase = phase;
    }

    /// As the gaits have them.
    pub(super) fn swings(&self) -> Swings {
        [0, 1].map(|foot| {
            let lifted_at = self.feet[foot].flight?.lifted_at;
            let length = (1.0 - lifted_at).max(1e-3);
            let time = (own_phase(self.drive.phase, foot) - lifted_at) / length;
            Some((time.clamp(0.0, 1.0), self.frequency / length))
        })
    }

    /// Finds the phase at which the gaits go on with steps that takes have begun.
    #[cold]
    pub(super) fn join_steps(&mut self, gaits: &Gaits, swings: Swings) {
        let (velocity, is_stepping) = (self.velocity(), swings.iter().any(Option::is_some));
        self.drive.pace = velocity.length();
        self.drive.vigour = f32::from(is_stepping || self.drive.pace > 0.5 * gaits.slowest().speed);
        (self.pace, self.vigour) = (Damped::at(self.drive.pace), Damped::at(self.drive.vigour));
        let blend = gaits.blend(&self.drive);
        self.frequency = blend
            .frequency(self.drive.pace)
            .max(0.6 * gaits.slowest().frequency);
        let (duty, _) = self.duty(&blend, gaits.body.leg_length);
        // The foot that lands next sets it, or else the one that is to lift next.
        let [left, right] = [0, 1].map(|foot| match swings[foot] {
            Some((time, _)) => duty.lerp(0.99, time),
            None => (duty - 0.05 - 0.01 * self.feet[foot].place.dot(velocity)).clamp(0.0, duty),
        });
        self.drive.phase = if left >= right {
            left
        } else {
            own_phase(right, 1)
        };
        self.drive.maneuver = None;
        for (foot, (stepper, swing)) in self.feet.iter_mut().zip(swings).enumerate() {
            if let Some((flight, (time, _))) = stepper.flight.as_mut().zip(swing) {
                let time = time.min(0.95);
                flight.lifted_at = (own_phase(self.drive.phase, foot) - time) / (1.0 - time);
            }
        }
    }

    fn stride<'a>(
        &self,
        gaits: &'a Gaits,
        blend: &'a Blend<'a>,
        options: &'a SteeringOptions,
        steering: &'a Steering,
    ) -> Stride<'a> {
        let (duty, longest) = self.duty(blend, gaits.body.leg_length);
        let half_stance = steering.velocity.value * (0.5 * duty / self.frequency.max(0.3));
        Stride {
            uphill: self.terrain.uphill(half_stance),
            gaits,
            blend,
            steering,
            options,
            frequency: self.frequency.max(0.05),
            duty,
            longest_stance: longest,
            hip_turn: self.hip_turn.value,
        }
    }

    /// The share of a cycle that a foot is down for, and how far the body may move over it meanwhile.
    fn duty(&self, blend: &Blend<'_>, leg: f32) -> (f32, f32) {
        let own = blend.duty;
        let longest = (own * blend.stride()).max(LONGEST_STANCE * leg);
        // A run that is slowed to a walk's speed must keep a foot on the ground.
        let slowed = own.max(WALKING_DUTY).lerp(
            own,
            smoothstep(WALKING[0], WALKING[1], self.drive.pace / leg),
        );
        (
            slowed
                .min(longest * self.frequency / self.drive.pace.max(1e-6))
                .max(0.05),
            longest,
        )
    }

    /// One piece of a step. Gives for each foot the share of it after which that landed.
    pub(super) fn play_gaits(
        &mut self,
        gaits: &Gaits,
        options: &SteeringOptions,
        wish: &Wish,
        seconds: f32,
    ) -> Landings {
        let before = self.steering.position;
        self.steering = self.steering.after(seconds, options);
        self.drive.idle_time = within(
            self.drive.idle_time + seconds,
            gaits.idle_duration.max(1e-3),
        );
        self.choose_gaits(gaits, options, wish, seconds);
        let blend = gaits.blend(&self.drive);
        self.set_frequency(gaits, &blend, options, seconds);
        self.perform(
            gaits,
            options,
            seconds,
            before.distance(self.steering.position),
        );

        let steering = self.steering;
        let stride = self.stride(gaits, &blend, options, &steering);
        let is_stepping = self.feet.iter().any(|foot| foot.flight.is_some());
        let wants = [0, 1].map(|foot| {
            !is_stepping && self.feet[foot].wants_to_step(&stride, foot, &self.feet[1 - foot])
        });
        let is_going = is_stepping || wants != [false; 2];
        if !is_stepping && is_going && self.vigour.value < 0.02 {
            self.drive.phase = self.starting_phase(&stride, wants);
        }
        let length = (self.drive.pace / stride.frequency / blend.stride()).clamp(0.0, 1.0);
        self.vigour.approach(
            seconds,
            if is_going {
                0.15_f32.lerp(1.0, length * (1.5 - 0.5 * length))
            } else {
                0.0
            },
            14.0,
        );
        self.drive.vigour = self.vigour.value;
        if !is_going && self.vigour.value < 1e-3 {
            (self.vigour, self.drive.vigour) = (Damped::default(), 0.0);
            return [None; 2];
        }
        let (from, change) = (
            self.drive.phase.clamp(0.0, 1.0),
            (stride.frequency * seconds).min(0.45),
        );
        let landed = [0, 1].map(|foot| {
            let (other, phase) = (self.feet[1 - foot], own_phase(from, foot));
            self.feet[foot].step(&stride, foot, &other, [phase, phase + change], seconds)
        });
        // A foot that has landed is at the start of its own phase, whatever the rounding.
        let reached = match landed {
            [Some(_), _] => (from + change).max(1.0),
            [_, Some(_)] => (from + change).max(0.5),
            _ => from + change,
        };
        self.drive.phase = within(reached, 1.0);
        self.drive.cycle = (self.drive.cycle + reached as usize) % CYCLES;
        landed
    }

    /// The foot that has further to go steps first; in a turn, the one on its inside.
    fn starting_phase(&self, stride: &Stride<'_>, wants: [bool; 2]) -> f32 {
        let way = self.steering.wanted_velocity.normalize_or_zero();
        let [left, right] = self.feet.map(|foot| foot.place);
        let (across, leg) = (left - right, stride.gaits.body.leg_length);
        let sideways = yaw(self.steering.heading.value + stride.gaits.body.front) * Vec3::X;
        // To the side, the leading foot must make room.
        let lead = across.project_onto_normalized(sideways).dot(way)
            - across.reject_from_normalized(sideways).dot(way);
        let first = usize::from(
            !wants[0] || (wants[1] && lead + 0.3 * leg * self.steering.turn_left() < -0.02 * leg),
        );
        (stride.duty + 0.5 * first as f32).fract()
    }

    fn choose_gaits(
        &mut self,
        gaits: &Gaits,
        options: &SteeringOptions,
        wish: &Wish,
        seconds: f32,
    ) {
        let Steering {
            velocity,
            wanted_velocity,
            ..
        } = self.steering;
        let soon = self.steering.after(0.3, options).velocity.value.length();
        self.pace
            .approach(seconds, velocity.value.length().max(soon), 16.0);
        let drive = &mut self.drive;
        drive.pace = self.pace.value.max(0.0);
        drive.changed = if drive.vigour == 0.0 {
            1.0
        } else {
            (drive.changed + seconds / FAMILY_CHANGE).min(1.0)
        };
        let mut hip_turn =
            self.hip_turn.value * smoothstep(0.0, 0.5 * gaits.slowest().speed, drive.pace);
        if wanted_velocity != Vec3::ZERO {
            let best = gaits.best_bearing(wish.bearing, wanted_velocity.length(), drive.choices[1]);
            if best != drive.choices[1] && drive.changed == 1.0 {
                (drive.choices, drive.changed) =
                    ([drive.choices[1], best], f32::from(drive.vigour == 0.0));
            }
            hip_turn = wrapped(wish.bearing - drive.choices[1]);
        }
        self.carry_body(options, gaits.body.leg_length, hip_turn, 1.0, seconds);
    }

    fn set_frequency(
        &mut self,
        gaits: &Gaits,
        blend: &Blend<'_>,
        options: &SteeringOptions,
        seconds: f32,
    ) {
        let (steering, leg, slowest) = (self.steering, gaits.body.leg_length, gaits.slowest());
        let change =
            steering.wanted_velocity.distance(steering.velocity.value) / (0.5 * slowest.speed);
        let urgency = (change
            + steering.turn_left().abs()
            + f32::from(steering.wanted_velocity == Vec3::ZERO))
        .min(1.0);
        self.urgency = if self.drive.vigour == 0.0 {
            urgency
        } else {
            self.urgency.lerp(urgency, closed_share(seconds, 0.1))
        };

        let level = blend.frequency(self.drive.pace);
        let on_slope =
            (self.terrain).quickened(level, steering.velocity.value, self.drive.pace, leg);
        // A clip of a stroll is no guide to how quickly a foot can be set down.
        let brisk = (1.15 * slowest.frequency).max(1.1);
        let mut wanted = on_slope.max(
            (0.6 * slowest.frequency)
                .max(0.62)
                .lerp(brisk, self.urgency),
        );
        // A foot that is being left behind must lift soon.
        let stride = self.stride(gaits, blend, options, &steering);
        for (index, foot) in self
            .feet
            .iter()
            .enumerate()
            .filter(|(_, foot)| foot.flight.is_none())
        {
            wanted *= 1.0 + (3.0 * stride.trailing(index, foot) / leg).clamp(0.0, 0.6);
        }
        self.frequency = if self.drive.vigour == 0.0 {
            wanted
        } else {
            self.frequency.lerp(wanted, closed_share(seconds, 0.04))
        };
    }

    /// The feet's plans, and how far the body moves in half of a stance.
    pub(super) fn plan_gaits(&self, gaits: &Gaits) -> ([FootPlan; 2], Vec3) {
        let (blend, leg) = (gaits.blend(&self.drive), gaits.body.leg_length);
        let scale = self.drive.vigour.clamp(0.0, 1.0);
        let feet = [0, 1].map(|foot| {
            let phase = own_phase(self.drive.phase, foot);
            self.feet[foot].plan(&blend, leg, foot, phase, self.frequency, scale)
        });
        let half_stance = 0.5 * self.duty(&blend, leg).0 / self.frequency.max(0.3);
        (feet, self.steering.velocity.value * half_stance)
    }
}

/// From a foot's own landing.
fn own_phase(phase: f32, foot: usize) -> f32 {
    match foot {
        0 => phase,
        _ if phase >= 0.5 => phase - 0.5,
        _ => (phase + 0.5).min(1.0_f32.next_down()),
    }
}
