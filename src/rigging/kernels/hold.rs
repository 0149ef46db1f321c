//! Holding one planted foot where it landed.
//!
//! Each foot has a level shift and a turn about the vertical, which are added to the pose. While it is
//! planted they are whatever keeps the lowest point of its sole still, so it rolls from heel to toe as
//! the clip has it. Off the ground they die away.

use std::f64::consts::PI;

use glam::{DAffine3, DQuat, DVec3};

use crate::pose::unit_weight;

/// In leg lengths a second. A low foot that overtakes the body at this speed is swinging.
pub(in crate::rigging) const SWINGING: f64 = 0.3;
/// The seconds in which a lifted foot makes up 63% of its way back to the clip.
const RELEASE: f64 = 0.08;
/// A step that the lock takes by itself: its seconds, and its height in leg lengths.
const STEP_SECONDS: f64 = 0.25;
const STEP_HEIGHT: f64 = 0.08;
/// At this many times what asks for a step, a foot takes it even though another is in the air.
const OVERDUE: f64 = 2.0;
/// The share of its length that a held leg is stretched to before the pelvis drops.
const STRAIGHT: f64 = 0.99;
/// In leg lengths. A foot that would pull the pelvis down farther steps instead, if the others are planted
/// or it has rolled onto its toes.
const DEEPEST_DROP: f64 = 0.05;

/// What a foot remembers. It is in model space, unless it says otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::rigging) struct Hold {
    pub is_planted: bool,
    /// The seconds left of a step of the lock's own.
    pub stepping: f64,
    pub shift: DVec3,
    pub turn: f64,
    /// How far it pulls the pelvis down.
    pub drop: f64,
    /// The sole as the pose had it.
    pub posed: [DVec3; 2],
    /// The sole and the sideways direction as they were held, in the world.
    pub held: [DVec3; 2],
    pub held_sideways: DVec3,
}

/// One leg as the pose has it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::rigging) struct Leg {
    pub length: f64,
    pub hip: DVec3,
    pub ankle: DVec3,
    /// The floor under the ankle and under the toes at rest.
    pub sole: [DVec3; 2],
    /// It tells the heading however far the foot is pitched.
    pub sideways: DVec3,
}

/// What all of a character's feet share in one frame. The last three are as in `FootLockOptions`.
pub(in crate::rigging) struct Moment {
    pub to_world: DAffine3,
    pub to_model: DAffine3,
    pub dt: f64,
    /// The level direction that the character last travelled in, or zero.
    pub travel: DVec3,
    pub contact_height: f32,
    pub drift: f32,
    pub twist: f32,
}

impl Hold {
    /// `may_step` is whether every foot is planted.
    pub fn follow(&mut self, leg: &Leg, moment: &Moment, may_step: bool) {
        let Leg {
            ankle,
            sole,
            sideways,
            ..
        } = *leg;
        let lowest = usize::from(sole[1].y < sole[0].y);
        let turned =
            |point: DVec3, turn: f64| ankle + DQuat::from_rotation_y(turn) * (point - ankle);
        let share = |option: f32| f64::from(unit_weight(option)) * leg.length;
        let drift = share(moment.drift);
        let twist = 1.5 * f64::from(unit_weight(moment.twist / 1.5));

        let gain = (sole[lowest] - self.posed[lowest]).dot(moment.travel);
        let is_swinging = if moment.dt > 0.0 {
            gain > SWINGING * leg.length * moment.dt
        } else {
            !self.is_planted && moment.travel != DVec3::ZERO
        };
        let is_down = sole[lowest].y < share(moment.contact_height) && !is_swinging;
        if self.is_planted && is_down {
            let heading = moment.to_model.matrix3 * self.held_sideways;
            let [from, to] = [sideways, heading].map(|direction| direction.with_y(0.0));
            let turn = libm::atan2(from.cross(to).y, from.dot(to));
            self.turn = turn.clamp(-OVERDUE * twist, OVERDUE * twist);
            let shift = moment.to_model.transform_point3(self.held[lowest])
                - turned(sole[lowest], self.turn);
            self.shift = shift.with_y(0.0).clamp_length_max(OVERDUE * drift);
            let patience = |is_free: bool| if is_free { 1.0 } else { OVERDUE };
            let has_strayed = shift.with_y(0.0).length() > patience(may_step) * drift
                || turn.abs() > patience(may_step) * twist;
            let is_on_toes = sole[0].y > sole[1].y + share(moment.contact_height);
            let deepest = patience(may_step || is_on_toes) * DEEPEST_DROP * leg.length;
            if has_strayed || self.shortfall(leg, 1.0) > deepest {
                self.stepping = STEP_SECONDS;
            }
        } else {
            self.let_go(moment.dt);
        }
        self.is_planted = is_down && self.stepping == 0.0;
        if self.is_planted {
            self.drop = self
                .shortfall(leg, 1.0)
                .clamp(0.0, OVERDUE * DEEPEST_DROP * leg.length);
        }
        self.posed = sole;
        self.held = sole.map(|point| {
            moment
                .to_world
                .transform_point3(turned(point, self.turn) + self.shift)
        });
        self.held_sideways =
            moment.to_world.matrix3 * (DQuat::from_rotation_y(self.turn) * sideways);
    }

    /// Of the ankle, from where the pose has it.
    pub fn displacement(&self, leg_length: f64) -> DVec3 {
        let lift = STEP_HEIGHT * leg_length * libm::sin(PI * self.stepping / STEP_SECONDS);
        self.shift + DVec3::Y * lift
    }

    /// How far the hip must come down for the leg to reach.
    pub fn shortfall(&self, leg: &Leg, weight: f64) -> f64 {
        let reach = leg.hip.distance(leg.ankle).max(STRAIGHT * leg.length);
        let ankle_to_hip = leg.hip - leg.ankle - self.displacement(leg.length) * weight;
        let level_squared = ankle_to_hip.with_y(0.0).length_squared();
        ankle_to_hip.y
            - (reach * reach - level_squared)
                .max(0.25 * reach * reach)
                .sqrt()
    }

    fn let_go(&mut self, dt: f64) {
        let mut kept = libm::exp(-dt / RELEASE);
        self.drop *= kept;
        if self.stepping > 0.0 {
            let eased = |seconds: f64| 1.0 - libm::cos(PI * seconds / STEP_SECONDS);
            let left = Some(self.stepping - dt)
                .filter(|&left| left > 1e-4)
                .unwrap_or(0.0);
            kept = if left > 0.0 {
                eased(left) / eased(self.stepping)
            } else {
                0.0
            };
            self.stepping = left;
        }
        self.shift *= kept;
        self.turn *= kept;
    }

    pub fn is_sound(&self, leg_length: f64) -> bool {
        let points = self
            .posed
            .iter()
            .chain(&self.held)
            .chain([&self.held_sideways]);
        (0.0..=STEP_SECONDS).contains(&self.stepping)
            && self.shift.length() <= 2.0 * OVERDUE * leg_length
            && self.turn.abs() <= PI
            && (0.0..=leg_length).contains(&self.drop)
            && points.into_iter().all(|point| point.as_vec3().is_finite())
    }
}
