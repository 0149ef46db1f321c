//! One character's locomotion from frame to frame: its path, its gait and its steps.

use glam::{Affine3A, DAffine3, FloatExt, Quat, Vec3};

use super::drive::Drive;
use super::gait::{CYCLES, within};
use super::gaits::{Blend, Gaits};
use super::obstacle::Obstacle;
use super::steering::{Steering, SteeringOptions, Wish};
use super::stepper::{Stepper, Stride};
use super::terrain::{Rise, Terrain};
use crate::math::easing::{Damped, closed_share, smoothstep, wrapped};
use crate::math::level::{Shift, yaw};
use crate::rigging::feet::{Ground, Plan};
use crate::rigging::kernels::geometry::inverse;
use crate::snapshot::{Fields, Plain};

/// A step is cut into pieces of at most so many seconds, and at most so many.
const LONGEST_PIECE: f32 = 1.0 / 59.0;
const MOST_PIECES: f32 = 240.0;
/// The seconds of a change from one family of gaits to another.
const FAMILY_CHANGE: f32 = 0.3;
/// In radians, the furthest that the hips turn from the facing, and that the body leans.
const WIDEST_HIP_TURN: f32 = 1.1;
const STEEPEST_LEAN: f32 = 0.25;
/// Radians of lean for each leg length a second squared, and for each unit of a rise ahead.
const LEAN: [f32; 2] = [0.03, 0.2];
/// In leg lengths, the furthest that the body moves over a planted foot, unless the clips' own does further.
const LONGEST_STANCE: f32 = 0.9;
/// In leg lengths a second, the speeds between which a walk gives way to a run; and the least duty of a walk.
const WALKING: [f32; 2] = [1.8, 2.7];
const WALKING_DUTY: f32 = 0.56;
/// How much a slope of 1 quickens the steps, and in leg lengths the most that one climbs on stairs.
const SLOPE_HASTE: f32 = 1.3;
const HIGHEST_STEP: f32 = 0.3;
/// In cycles a second, the most that each of those quickens them to.
const QUICKEST: [f32; 2] = [1.5, 2.0];
/// On a slope of 1, feet land further uphill by this share of half a stance, so that the lower leg need not reach far.
const UPHILL: f32 = 1.0;

/// For each foot, how many seconds into a step it landed.
pub(crate) type Landings = [Option<f32>; 2];

/// It is in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Walker {
    /// Where it was left. None starts afresh.
    to_world: Option<DAffine3>,
    pub(super) steering: Steering,
    obstacle: Obstacle,
    pub drive: Drive,
    pub(super) feet: [Stepper; 2],
    pace: Damped<f32>,
    vigour: Damped<f32>,
    hip_turn: Damped<f32>,
    lean: Damped<Vec3>,
    /// Cycles a second.
    frequency: f32,
    /// From 0 to 1: how briskly it must step to start, stop or turn.
    urgency: f32,
    terrain: Terrain,
}

impl Walker {
    /// Keeps its velocity, and starts its steps afresh.
    pub fn teleport(&mut self) {
        (self.to_world, self.terrain) = (None, Terrain::default());
    }

    /// For while another motion has the legs. The gait then comes back in at a footfall, from wherever the body is.
    pub fn wait(&mut self) {
        (self.to_world, self.drive.phase, self.drive.maneuver) = (None, 0.0, None);
    }

    /// The ground has moved so in the world, and the feet go with it.
    pub fn carry(&mut self, motion: DAffine3) {
        self.to_world = self
            .to_world
            .map(|before| motion * before)
            .filter(DAffine3::is_finite);
    }

    pub fn velocity(&self) -> Vec3 {
        self.steering.velocity.value
    }

    /// Where it would come to stand, if it were asked to now.
    pub fn stopping_place(&self, options: &SteeringOptions) -> Vec3 {
        self.steering.way_to_stop(options)
    }

    /// Where it will be after `seconds` and how far it will have turned, if it is asked for `wish` from now on.
    pub fn predict(&self, wish: &Wish, options: &SteeringOptions, seconds: f32) -> (Vec3, f32) {
        let mut steering = self.steering;
        steering.aim(&self.obstacle.allow(wish));
        let then = steering.after(seconds, options);
        (then.position, then.heading.value)
    }

    /// Gives how far it moves and turns. `to_world` is where it is now, whatever else has moved it.
    pub fn advance(
        &mut self,
        gaits: &Gaits,
        options: &SteeringOptions,
        to_world: DAffine3,
        wish: &Wish,
        dt: f32,
    ) -> ((Vec3, f32), Landings) {
        let leg = gaits.body.leg_length;
        let push = self.catch_up(gaits, options, to_world);
        self.obstacle.feel(push, &mut self.steering, dt);
        self.steering.aim(&self.obstacle.allow(wish));
        let pieces = (dt / LONGEST_PIECE).ceil().min(MOST_PIECES);
        let mut landings = [None; 2];
        for piece in 0..pieces as usize {
            let landed = self.play(gaits, options, wish, dt / pieces);
            for (landing, share) in landings.iter_mut().zip(landed) {
                *landing = share
                    .map(|share| (piece as f32 + share) * dt / pieces)
                    .or(*landing);
            }
        }
        let (way, turn) = (self.steering.position, self.steering.heading.value);
        let moved = Affine3A::from_rotation_translation(yaw(turn), way);
        let back = Shift {
            matrix: Affine3A::from_quat(yaw(-turn)) * Affine3A::from_translation(-way),
            turn: -turn,
        };
        self.steering.recentre(&back);
        self.steering.settle(1e-3 * leg);
        self.obstacle.way = way;
        self.shift(&back, leg);
        self.terrain
            .pass(dt, back.matrix.transform_vector3(way), &back, leg);
        self.to_world = Some(to_world * moved.as_daffine3());
        if !self.is_sound() {
            *self = Self::default();
            return Default::default();
        }
        ((way, turn), landings)
    }

    /// Where it was left.
    pub fn last_placement(&self) -> Option<DAffine3> {
        self.to_world
    }

    /// It has come here from there without any level movement, so there is nothing to [catch up](Self::catch_up) on.
    pub fn keep_up(&mut self, to_world: DAffine3) {
        self.to_world = self.to_world.map(|_| to_world);
    }

    /// Takes in whatever has moved it since it was left: the game, or another clip's root motion. Gives that level movement.
    pub fn catch_up(
        &mut self,
        gaits: &Gaits,
        options: &SteeringOptions,
        to_world: DAffine3,
    ) -> Vec3 {
        let leg = gaits.body.leg_length;
        let before = self.to_world.replace(to_world);
        if before == Some(to_world) {
            return Vec3::ZERO;
        }
        let moved = before
            .zip(inverse(to_world))
            .map(|(before, to_model)| (to_model * before).as_affine3a());
        match moved.filter(|moved| Vec3::from(moved.translation).with_y(0.0).length() < 2.0 * leg) {
            Some(moved) => {
                self.shift(&Shift::new(moved), leg);
                -Vec3::from(moved.translation).with_y(0.0)
            }
            None => {
                self.obstacle = Obstacle::default();
                self.resume(gaits, options, self.drive.phase);
                Vec3::ZERO
            }
        }
    }

    fn shift(&mut self, shift: &Shift, leg: f32) {
        self.feet
            .iter_mut()
            .for_each(|foot| foot.shift(shift, 6.0 * leg));
        let Obstacle { normal, way } = &mut self.obstacle;
        for vector in [
            &mut self.terrain.slope,
            &mut self.lean.value,
            &mut self.lean.rate,
            normal,
            way,
        ] {
            *vector = shift.matrix.transform_vector3(*vector).with_y(0.0);
        }
    }

    /// Puts the feet where a steady gait has them at this phase.
    pub(super) fn resume(&mut self, gaits: &Gaits, options: &SteeringOptions, phase: f32) {
        self.frequency = self.frequency.max(0.5 * gaits.slowest().frequency);
        let (blend, steering) = (gaits.blend(&self.drive), self.steering);
        let stride = self.stride(gaits, &blend, options, &steering);
        self.feet = [0, 1].map(|foot| Stepper::in_stride(&stride, foot, own_phase(phase, foot)));
        self.drive.phase = phase;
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
        let along = half_stance.normalize_or_zero();
        Stride {
            uphill: half_stance * (self.terrain.slope.dot(along) * UPHILL).clamp(-0.5, 0.5),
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
    fn play(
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
            let best =
                gaits.best_bearing(wish.bearing, wanted_velocity.length(), drive.bearings[1]);
            if best != drive.bearings[1] && drive.changed == 1.0 {
                (drive.bearings, drive.changed) =
                    ([drive.bearings[1], best], f32::from(drive.vigour == 0.0));
            }
            hip_turn =
                wrapped(wish.bearing - drive.bearings[1]).clamp(-WIDEST_HIP_TURN, WIDEST_HIP_TURN);
        }
        self.hip_turn.approach(seconds, hip_turn, 9.0);

        let leg = gaits.body.leg_length;
        let climb = self.terrain.slope.dot(velocity.value).max(0.0)
            / velocity.value.length_squared().max(leg * leg);
        let lean = velocity.rate * (LEAN[0] / leg) + velocity.value * climb * LEAN[1];
        self.lean.approach(
            seconds,
            (lean * options.lean).clamp_length_max(STEEPEST_LEAN),
            12.0,
        );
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
        let steepness = self
            .terrain
            .slope
            .dot(steering.velocity.value.normalize_or_zero())
            .abs()
            .max(self.terrain.steepness_ahead);
        let on_stairs = smoothstep(0.3, 0.5, steepness) * steepness * self.drive.pace
            / (2.0 * HIGHEST_STEP * leg);
        let on_slope = (level * (1.0 + SLOPE_HASTE * steepness))
            .min(QUICKEST[0])
            .max(on_stairs.min(QUICKEST[1]))
            .max(level);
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
            wanted *= 1.0 + (3.0 * stride.trailing(index, foot.place) / leg).clamp(0.0, 0.6);
        }
        self.frequency = if self.drive.vigour == 0.0 {
            wanted
        } else {
            self.frequency.lerp(wanted, closed_share(seconds, 0.04))
        };
    }

    /// Learns the slope around it, and gives how far the ground is above it.
    pub fn stand(&mut self, ground: &mut Ground<'_>, leg: f32, front: f32) -> Option<Rise> {
        self.terrain
            .survey(ground, self.steering.velocity.value, leg, front)
    }

    /// For the feet of a pose in which the gaits' state has this weight.
    pub fn plan(&self, gaits: &Gaits, weight: f32) -> Plan {
        let (blend, leg) = (gaits.blend(&self.drive), gaits.body.leg_length);
        let covered = gaits
            .maneuver(&self.drive)
            .map_or(0.0, |(_, playing)| smoothstep(0.0, 1.0, playing.weight));
        let scale = self.drive.vigour.clamp(0.0, 1.0);
        let lean = self.lean.value.clamp_length_max(2.0 * STEEPEST_LEAN) * weight * (1.0 - covered);
        Plan {
            weight: weight * (1.0 - covered),
            feet: [0, 1].map(|foot| {
                self.feet[foot].plan(
                    &blend,
                    leg,
                    foot,
                    own_phase(self.drive.phase, foot),
                    self.frequency,
                    scale,
                )
            }),
            hip_turn: self.hip_turn.value * weight * (1.0 - covered),
            lean: Quat::from_vec4((0.5 * Vec3::Y.cross(lean)).extend(1.0)).normalize(),
            velocity: self.steering.velocity.value,
            slope: self.terrain.slope,
            half_stance: self.steering.velocity.value
                * (0.5 * self.duty(&blend, leg).0 / self.frequency.max(0.3)),
        }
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

impl Plain for Walker {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.optional(&mut self.to_world, Fields::placement);
        self.steering.list(fields);
        self.obstacle.list(fields);
        self.drive.list(fields);
        self.feet.iter_mut().for_each(|foot| foot.list(fields));
        fields.damped([&mut self.pace, &mut self.vigour, &mut self.hip_turn]);
        fields.vectors([&mut self.lean.value, &mut self.lean.rate]);
        fields.numbers([&mut self.frequency, &mut self.urgency]);
        self.terrain.list(fields);
    }
}
