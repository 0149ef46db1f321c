//! One character's locomotion from frame to frame: its path, its bearing and its feet, with gaits or with matched takes.

use glam::{Affine3A, DAffine3, Quat, Vec3};

use super::animal;
use super::drive::Drive;
use super::matching::{MatchTrace, Matcher, Matching, Situation};
use super::obstacle::Obstacle;
use super::source::Locomotion;
use super::steering::{Steering, SteeringOptions, Wish};
use super::stepper::{Landings, Stepper};
use super::terrain::{Rise, Terrain};
use crate::math::easing::{Damped, smoothstep};
use crate::math::level::{Shift, yaw};
use crate::rigging::feet::{Ground, Plan};
use crate::rigging::kernels::geometry::inverse;
use crate::snapshot::{Fields, Plain};

/// A step is cut into pieces of at most so many seconds, and at most so many.
const LONGEST_PIECE: f32 = 1.0 / 59.0;
const MOST_PIECES: f32 = 240.0;
/// In radians, the furthest that the hips turn from the facing, and that the body leans.
const WIDEST_HIP_TURN: f32 = 1.1;
const STEEPEST_LEAN: f32 = 0.25;
/// Radians of lean for each leg length a second squared, and for each unit of a rise ahead.
const LEAN: [f32; 2] = [0.03, 0.2];
/// Takes lean by themselves, though less than the steering asks for.
const MATCHED_LEAN: f32 = 0.4;
/// In seconds, what counts as half of a matched stance. It is long, since captured legs are straight, and must crouch more on a slope.
const HALF_STANCE: f32 = 0.5;
/// In leg lengths, how much further a gait's leg and a take's reach as they land on the level. The clip lowers the hips and
/// straightens the knee by itself, so a pelvis that made ready for those too would bob three times as much.
const SLACK: [f32; 2] = [0.15, 0.04];

/// It is in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Walker {
    /// Where it was left. None starts afresh.
    to_world: Option<DAffine3>,
    pub(super) steering: Steering,
    obstacle: Obstacle,
    pub drive: Drive,
    pub(super) feet: [Stepper; 2],
    /// Or how far an animal's trunk is bent.
    pub(super) hip_turn: Damped<f32>,
    lean: Damped<Vec3>,
    pub(super) terrain: Terrain,
    /// If a state of matching has the legs. The rest is for gaits.
    matcher: Option<Matcher>,
    pub(super) pace: Damped<f32>,
    pub(super) vigour: Damped<f32>,
    /// Cycles a second.
    pub(super) frequency: f32,
    /// From 0 to 1: how briskly it must step to start, stop or turn.
    pub(super) urgency: f32,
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

    /// Whether it is ready for this kind of state.
    #[inline]
    pub fn attends(&self, locomotion: &Locomotion) -> bool {
        locomotion.matching().is_some() == self.matcher.is_some()
    }

    /// Makes ready for the kind of state that is newest, which goes on with the steps that are being taken.
    #[inline]
    pub fn attend(&mut self, locomotion: &Locomotion, seed: u64) {
        if self.attends(locomotion) {
            return;
        }
        match (locomotion, self.matcher.take()) {
            (Locomotion::Gaits(gaits), Some(matcher)) => {
                self.join_steps(gaits, matcher.swings(&self.feet))
            }
            (Locomotion::Animal(_), _) => {}
            _ => self.matcher = Some(Matcher::new(seed, self.swings())),
        }
    }

    /// For when no state of matching shows.
    pub fn drop_takes(&mut self) {
        self.drive.stack.take_if(|_| self.matcher.is_none());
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
    pub fn predict(
        &self,
        locomotion: &Locomotion,
        wish: &Wish,
        options: &SteeringOptions,
        seconds: f32,
    ) -> (Vec3, f32) {
        let mut steering = self.steering;
        steering.aim(&self.obstacle.allow(wish));
        if let Locomotion::Animal(gaits) = locomotion {
            let pieces = (seconds / LONGEST_PIECE).ceil().min(MOST_PIECES);
            (0..pieces as usize)
                .for_each(|_| animal::steer(&mut steering, gaits, options, wish, seconds / pieces));
        } else {
            steering = steering.after(seconds, options);
        }
        (steering.position, steering.heading.value)
    }

    /// Gives how far it moves and turns. `to_world` is where it is now, whatever else has moved it.
    pub fn advance(
        &mut self,
        locomotion: &Locomotion,
        options: &SteeringOptions,
        to_world: DAffine3,
        wish: &Wish,
        dt: f32,
    ) -> ((Vec3, f32), Landings) {
        let leg = locomotion.body().leg_length;
        let push = self.catch_up(locomotion, options, to_world);
        self.obstacle.feel(push, &mut self.steering, dt);
        self.steering.aim(&self.obstacle.allow(wish));
        let pieces = (dt / LONGEST_PIECE).ceil().min(MOST_PIECES);
        let mut landings = [None; 2];
        for piece in 0..pieces as usize {
            let seconds = dt / pieces;
            let landed = match locomotion {
                Locomotion::Gaits(gaits) => {
                    // A state of matching may be fading out.
                    (self.drive.stack.iter_mut()).for_each(|stack| stack.pass(seconds));
                    self.play_gaits(gaits, options, wish, seconds)
                }
                Locomotion::Animal(gaits) => self.play_animal(gaits, options, wish, seconds),
                Locomotion::Matching(matching) => self.play_takes(matching, options, wish, seconds),
            };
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
        locomotion: &Locomotion,
        options: &SteeringOptions,
        to_world: DAffine3,
    ) -> Vec3 {
        let leg = locomotion.body().leg_length;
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
                match locomotion {
                    Locomotion::Gaits(gaits) => self.resume(gaits, options, self.drive.phase),
                    Locomotion::Animal(_) => {}
                    Locomotion::Matching(matching) => self.resume_takes(matching, options),
                }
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

    /// Turns the hips towards `hip_turn`, and leans into climbs and by a `share` into changes of velocity.
    pub(super) fn carry_body(
        &mut self,
        options: &SteeringOptions,
        leg: f32,
        hip_turn: f32,
        share: f32,
        seconds: f32,
    ) {
        let (velocity, hip_turn) = (
            self.steering.velocity,
            hip_turn.clamp(-WIDEST_HIP_TURN, WIDEST_HIP_TURN),
        );
        self.hip_turn.approach(seconds, hip_turn, 9.0);
        let climb = self.terrain.slope.dot(velocity.value).max(0.0)
            / velocity.value.length_squared().max(leg * leg);
        let lean = velocity.rate * (share * LEAN[0] / leg) + velocity.value * climb * LEAN[1];
        self.lean.approach(
            seconds,
            (lean * options.lean).clamp_length_max(STEEPEST_LEAN),
            12.0,
        );
    }

    /// One piece of a step.
    fn play_takes(
        &mut self,
        matching: &Matching,
        options: &SteeringOptions,
        wish: &Wish,
        seconds: f32,
    ) -> Landings {
        let leg = matching.body.leg_length;
        self.steering = self.steering.after(seconds, options);
        // A state of gaits may be fading out.
        self.drive.phase = (self.drive.phase + self.frequency * seconds).fract();
        let matcher = self.matcher.get_or_insert_default();
        let hip_turn = if self.steering.wanted_velocity == Vec3::ZERO {
            self.hip_turn.value * smoothstep(0.0, 0.7 * leg, self.steering.velocity.value.length())
        } else {
            matcher.choose_bearing(matching, wish)
        };
        self.carry_body(options, leg, hip_turn, MATCHED_LEAN, seconds);
        let situation = Situation::new(
            matching,
            options,
            &self.steering,
            &self.terrain,
            self.hip_turn.value,
        );
        let (matcher, stack) = (
            self.matcher.get_or_insert_default(),
            self.drive.stack.get_or_insert_default(),
        );
        matcher.play(&situation, stack, &mut self.feet, seconds)
    }

    fn resume_takes(&mut self, matching: &Matching, options: &SteeringOptions) {
        let situation = Situation::new(
            matching,
            options,
            &self.steering,
            &self.terrain,
            self.hip_turn.value,
        );
        let stack = self.drive.stack.get_or_insert_default();
        self.feet = (self.matcher.get_or_insert_default()).resume(&situation, stack);
    }

    pub fn trace(
        &self,
        matching: &Matching,
        options: &SteeringOptions,
        to_world: DAffine3,
    ) -> Option<MatchTrace> {
        let situation = Situation::new(
            matching,
            options,
            &self.steering,
            &self.terrain,
            self.hip_turn.value,
        );
        (self.matcher?).trace(&situation, self.drive.stack.as_ref()?, &self.feet, to_world)
    }

    /// Learns the slope around it, and gives how far the ground is above it.
    pub fn stand(&mut self, ground: &mut Ground<'_>, leg: f32, front: f32) -> Option<Rise> {
        self.terrain
            .survey(ground, self.steering.velocity.value, leg, front)
    }

    /// How far an animal's chest is turned from its hips.
    pub fn bend(&self) -> f32 {
        self.hip_turn.value
    }

    /// For the feet of a pose in which the states that are steered have this weight. An animal's have none.
    pub fn plan(&self, locomotion: &Locomotion, mut weight: f32) -> Option<Plan> {
        let velocity = self.steering.velocity.value;
        let level = 1.0 - smoothstep(0.1, 0.45, self.terrain.slope.length());
        let is_matched = matches!(locomotion, Locomotion::Matching(_));
        let slack = SLACK[usize::from(is_matched)] * locomotion.body().leg_length * level;
        let ((feet, half_stance), author) = match locomotion {
            Locomotion::Animal(_) => return None,
            Locomotion::Gaits(gaits) => {
                let maneuver = gaits.maneuver(&self.drive);
                weight *= 1.0 - maneuver.map_or(0.0, |(_, own)| smoothstep(0.0, 1.0, own.weight));
                (self.plan_gaits(gaits), gaits.key)
            }
            Locomotion::Matching(matching) => {
                let (leg, slope) = (matching.body.leg_length, self.terrain.slope);
                let feet = (self.matcher.unwrap_or_default()).plan(matching, &self.feet, slope);
                (
                    (feet, (velocity * HALF_STANCE).clamp_length_max(0.75 * leg)),
                    matching.key,
                )
            }
        };
        let lean = self.lean.value.clamp_length_max(2.0 * STEEPEST_LEAN) * weight;
        Some(Plan {
            author,
            hip_turn: self.hip_turn.value * weight,
            lean: Quat::from_vec4((0.5 * Vec3::Y.cross(lean)).extend(1.0)).normalize(),
            slope: self.terrain.slope,
            weight,
            feet,
            velocity,
            half_stance,
            slack,
        })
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
        fields.optional(&mut self.matcher, |fields, own| own.list(fields));
    }
}
