//! One character's locomotion from frame to frame: its path, its gait and its steps.

use glam::{Affine3A, DAffine3, FloatExt, Quat, Vec3};

use super::drive::{Drive, Playing};
use super::gait::CYCLES;
use super::gaits::{Blend, Gaits};
use super::maneuver::{Kind, Maneuver};
use super::obstacle::Obstacle;
use super::steering::{Steering, SteeringOptions, Wish};
use super::stepper::{Stepper, Stride};
use crate::math::easing::{Damped, closed_share, smoothstep, wrapped};
use crate::math::level::{Shift, heading_of, yaw};
use crate::rigging::feet::{Ground, Plan};
use crate::rigging::kernels::geometry::inverse;
use crate::snapshot::{Fields, Plain};

/// A step is cut into pieces of at most so many seconds, and at most so many.
const LONGEST_PIECE: f32 = 1.0 / 119.0;
const MOST_PIECES: f32 = 240.0;
/// The seconds of a change from one family of gaits to another, and of a maneuver's fade.
const FAMILY_CHANGE: f32 = 0.3;
const MANEUVER_FADE: f32 = 0.18;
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
/// It shortens its steps for the ground that is so many seconds ahead, or at least so many leg lengths.
const LOOK_AHEAD: [f32; 2] = [0.55, 1.1];

/// For each foot, how many seconds into a step it landed.
pub(crate) type Landings = [Option<f32>; 2];

/// From a character to the ground.
pub(crate) struct Rise {
    pub exact: f32,
    /// As much of that as takes it evenly up stairs.
    pub smooth: f32,
}

/// It is in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Walker {
    /// Where it was left. None starts afresh.
    to_world: Option<DAffine3>,
    steering: Steering,
    obstacle: Obstacle,
    pub drive: Drive,
    feet: [Stepper; 2],
    pace: Damped<f32>,
    vigour: Damped<f32>,
    hip_turn: Damped<f32>,
    lean: Damped<Vec3>,
    /// Cycles a second.
    frequency: f32,
    /// From 0 to 1: how briskly it must step to start, stop or turn.
    urgency: f32,
    /// Of the ground around it, with stairs taken as a ramp.
    slope: Vec3,
    /// Of the ground that the next steps will cover.
    steepness_ahead: f32,
    /// The seconds and the way since it was last stood on the ground, if it ever was.
    unstood: Option<(f32, Vec3)>,
}

impl Walker {
    /// Keeps its velocity, and starts its steps afresh.
    pub fn teleport(&mut self) {
        (
            self.to_world,
            self.unstood,
            self.slope,
            self.steepness_ahead,
        ) = (None, None, Vec3::ZERO, 0.0);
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
        self.unstood = self.unstood.map(|(seconds, gone)| {
            (
                (seconds + dt).min(1.0),
                back.matrix
                    .transform_vector3(gone + way)
                    .clamp_length_max(leg),
            )
        });
        self.to_world = Some(to_world * moved.as_daffine3());
        if !self.is_sound() {
            *self = Self::default();
            return Default::default();
        }
        ((way, turn), landings)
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
            &mut self.slope,
            &mut self.lean.value,
            &mut self.lean.rate,
            normal,
            way,
        ] {
            *vector = shift.matrix.transform_vector3(*vector).with_y(0.0);
        }
    }

    /// Puts the feet where a steady gait has them at this phase.
    fn resume(&mut self, gaits: &Gaits, options: &SteeringOptions, phase: f32) {
        self.frequency = self.frequency.max(0.5 * gaits.slowest().frequency);
        let stride = self.stride(gaits, options, &self.steering);
        self.feet = [0, 1].map(|foot| Stepper::in_stride(&stride, foot, own_phase(phase, foot)));
        self.drive.phase = phase;
    }

    fn stride<'a>(
        &self,
        gaits: &'a Gaits,
        options: &'a SteeringOptions,
        steering: &'a Steering,
    ) -> Stride<'a> {
        let blend = gaits.blend(&self.drive);
        let (duty, longest) = self.duty(&blend, gaits.body.leg_length);
        let half_stance = steering.velocity.value * (0.5 * duty / self.frequency.max(0.3));
        let along = half_stance.normalize_or_zero();
        Stride {
            uphill: half_stance * (self.slope.dot(along) * UPHILL).clamp(-0.5, 0.5),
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
        let own = blend.mean(|gait| gait.duty);
        let longest = (own * stride_of(blend)).max(LONGEST_STANCE * leg);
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
        self.drive.idle_time = (self.drive.idle_time + seconds) % gaits.idle_duration.max(1e-3);
        self.choose_gaits(gaits, options, wish, seconds);
        self.set_frequency(gaits, options, seconds);
        self.perform(
            gaits,
            options,
            seconds,
            before.distance(self.steering.position),
        );

        let steering = self.steering;
        let stride = self.stride(gaits, options, &steering);
        let is_stepping = self.feet.iter().any(|foot| foot.flight.is_some());
        let wants = [0, 1].map(|foot| {
            !is_stepping && self.feet[foot].wants_to_step(&stride, foot, &self.feet[1 - foot])
        });
        let is_going = is_stepping || wants != [false; 2];
        if !is_stepping && is_going && self.vigour.value < 0.02 {
            self.drive.phase = self.starting_phase(&stride, wants);
        }
        let length =
            (self.drive.pace / stride.frequency / stride_of(&stride.blend)).clamp(0.0, 1.0);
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
        self.drive.phase = reached.fract();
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
        let climb = self.slope.dot(velocity.value).max(0.0)
            / velocity.value.length_squared().max(leg * leg);
        let lean = velocity.rate * (LEAN[0] / leg) + velocity.value * climb * LEAN[1];
        self.lean.approach(
            seconds,
            (lean * options.lean).clamp_length_max(STEEPEST_LEAN),
            12.0,
        );
    }

    fn set_frequency(&mut self, gaits: &Gaits, options: &SteeringOptions, seconds: f32) {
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

        let blend = gaits.blend(&self.drive);
        let level = blend.frequency(self.drive.pace);
        let steepness = self
            .slope
            .dot(steering.velocity.value.normalize_or_zero())
            .abs()
            .max(self.steepness_ahead);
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
        let stride = self.stride(gaits, options, &steering);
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

    /// Starts, times and ends the clips that start, stop and turn. It has `gone` so far in these `seconds`.
    fn perform(&mut self, gaits: &Gaits, options: &SteeringOptions, seconds: f32, gone: f32) {
        let Some((own, mut playing)) = gaits.maneuver(&self.drive) else {
            self.drive.maneuver = self.choose_maneuver(gaits, options);
            return;
        };
        let steering = &self.steering;
        playing.gone += gone;
        let (left, is_wanted) = match own.kind {
            Kind::Start => (
                own.total() - playing.gone,
                goes_along(own, steering.wanted_velocity, steering.heading.value),
            ),
            Kind::Stop => (
                steering.way_to_stop(options).length(),
                steering.wanted_velocity == Vec3::ZERO,
            ),
            Kind::Turn => {
                let left = steering.turn_left() * own.turn.signum() * playing.scale;
                (
                    left,
                    steering.wanted_velocity == Vec3::ZERO
                        && (left + own.progress_at(playing.time) - own.total()).abs() < 0.6,
                )
            }
        };
        let matched = own.time_at(own.total() - left);
        playing.time = matched
            .clamp(playing.time + 0.7 * seconds, playing.time + 2.0 * seconds)
            .min(own.duration);
        let is_over = playing.time > own.duration - MANEUVER_FADE
            || (own.kind == Kind::Start
                && own.speed_at(playing.time) > 0.9 * own.speed_at(own.duration)
                && own
                    .landings
                    .first()
                    .is_some_and(|first| first.0 < playing.time));
        if !playing.is_ending && (is_over || !is_wanted) {
            playing.is_ending = true;
            if playing.weight > 0.5 {
                self.resume(
                    gaits,
                    options,
                    own.phase_at(playing.time).unwrap_or(self.drive.phase),
                );
            }
        }
        playing.weight = (playing.weight
            + seconds
                / if playing.is_ending {
                    -MANEUVER_FADE
                } else {
                    MANEUVER_FADE
                })
        .min(1.0);
        self.drive.maneuver = Some(playing).filter(|playing| playing.weight > 0.0);
    }

    fn choose_maneuver(&self, gaits: &Gaits, options: &SteeringOptions) -> Option<Playing> {
        let steering = &self.steering;
        let (wanted, velocity, is_standing) = (
            steering.wanted_velocity,
            steering.velocity.value,
            self.drive.vigour < 0.1 && self.feet.iter().all(|foot| foot.flight.is_none()),
        );
        let ratio = |a: f32, b: f32| (a / b).max(b / a) - 1.0;
        let candidate = |(index, own): (usize, &Maneuver)| {
            let (misfit, time, scale) = match own.kind {
                Kind::Start if is_standing && goes_along(own, wanted, steering.heading.value) => {
                    // It skips what the clip does before it moves, since the character does not wait.
                    (
                        ratio(wanted.length(), own.speed_at(own.duration)),
                        (own.time_at(0.03 * gaits.body.leg_length) - 0.15).max(0.0),
                        1.0,
                    )
                }
                Kind::Stop
                    if wanted == Vec3::ZERO
                        && goes_along(own, velocity, steering.heading.value)
                        && velocity.length() > 0.5 * gaits.slowest().speed =>
                {
                    let time = own.time_at(own.total() - steering.way_to_stop(options).length());
                    let out_of_step = own.phase_at(time).map_or(0.0, |phase| {
                        ((phase - self.drive.phase + 1.5).fract() - 0.5).abs()
                    });
                    (
                        ratio(velocity.length(), own.speed_at(time)) + 2.0 * out_of_step,
                        time,
                        1.0,
                    )
                }
                Kind::Turn
                    if is_standing
                        && wanted == Vec3::ZERO
                        && steering.turn_left() * own.turn > 0.0 =>
                {
                    (
                        ratio(steering.turn_left(), own.turn),
                        0.0,
                        own.turn / steering.turn_left(),
                    )
                }
                _ => return None,
            };
            (misfit < 0.6).then_some((
                misfit,
                Playing {
                    set: gaits.key,
                    index,
                    time,
                    scale,
                    weight: 1e-3,
                    ..Playing::default()
                },
            ))
        };
        let best = gaits
            .maneuvers
            .iter()
            .enumerate()
            .filter_map(candidate)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, playing)| playing)
    }

    /// Learns the slope around it, and gives how far the ground is above it.
    pub fn stand(&mut self, ground: &mut Ground<'_>, leg: f32, front: f32) -> Option<Rise> {
        let along = self
            .steering
            .velocity
            .value
            .try_normalize()
            .unwrap_or(yaw(front) * Vec3::Z);
        let since = self.unstood.replace((0.0, Vec3::ZERO));
        ground.slope = Vec3::ZERO;
        let here = ground.at(Vec3::ZERO);
        let mut slope = here.map_or(Vec3::ZERO, |here| here.slope);
        let mut steepness = 0.0;
        ground.slope = self.slope;
        if let Some(here) = here {
            let [behind, ahead] = [-0.55, 0.55].map(|share| {
                ground
                    .at(along * share * leg)
                    .map_or(here.height, |spot| spot.height)
            });
            let speed = self.velocity().length();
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
            slope: self.slope,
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

/// The length of two steps in the clips.
fn stride_of(blend: &Blend<'_>) -> f32 {
    blend.mean(|gait| gait.speed) / blend.mean(|gait| gait.frequency)
}

/// Whether a character with this heading that goes at `velocity` goes the maneuver's way.
fn goes_along(maneuver: &Maneuver, velocity: Vec3, heading: f32) -> bool {
    velocity != Vec3::ZERO
        && wrapped(heading_of(velocity) - heading - heading_of(maneuver.travel)).abs() < 0.5
}

impl Plain for Walker {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.optional(&mut self.to_world, Fields::placement);
        self.steering.list(fields);
        self.obstacle.list(fields);
        self.drive.list(fields);
        self.feet.iter_mut().for_each(|foot| foot.list(fields));
        fields.damped([&mut self.pace, &mut self.vigour, &mut self.hip_turn]);
        fields.vectors([&mut self.lean.value, &mut self.lean.rate, &mut self.slope]);
        fields.numbers([
            &mut self.frequency,
            &mut self.urgency,
            &mut self.steepness_ahead,
        ]);
        fields.optional(&mut self.unstood, |fields, (seconds, gone)| {
            fields.number(seconds);
            fields.vectors([gone]);
        });
    }
}
