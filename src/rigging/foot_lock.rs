//! Holding planted feet where they landed.
//!
//! Each foot has a level shift and a turn about the vertical, which are added to the pose. While it is
//! planted they are whatever keeps the lowest point of its sole still, so it rolls from heel to toe as
//! the clip has it. Off the ground they die away.

use std::f64::consts::PI;

use glam::{Affine3A, DAffine3, DQuat, DVec3, Quat};

use super::space::{self, frame, inverse, parent_frame};
use super::{TwoBone, TwoBoneOptions};
use crate::error::Error;
use crate::pose::{Pose, unit_weight};
use crate::skeleton::{NodeRef, Skeleton};
use crate::snapshot::{self, Reader, RecordFormat, Writer};

const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNl",
    version: 1,
    name: "the saved foot lock",
    mismatch: "it is for another skeleton or other legs",
};

/// In leg lengths a second. A low foot that overtakes the body at this speed is swinging.
const SWINGING: f64 = 0.3;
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

/// When a [`FootLock`] holds a foot. Lengths are shares of the leg's, up to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FootLockOptions {
    /// How near to the floor a sole is planted. The default is 0.03.
    pub contact_height: f32,
    /// How far a foot is held from where the pose has it before it steps there. The default is 0.25.
    pub drift: f32,
    /// Likewise for its heading, in radians, up to 1.5. The default is 0.7.
    pub twist: f32,
    /// How much of the change is made. The default is 1.
    pub weight: f32,
}

impl Default for FootLockOptions {
    fn default() -> Self {
        Self {
            contact_height: 0.03,
            drift: 0.25,
            twist: 0.7,
            weight: 1.0,
        }
    }
}

/// Holds one character's planted feet still in the world, however it turns or changes speed.
///
/// Clips are taken to be made for a level floor at y = 0, on which the rest pose stands.
#[derive(Clone, Debug)]
pub struct FootLock {
    skeleton: Skeleton,
    pelvis: usize,
    feet: Vec<Foot>,
    /// Where the character was in the world, unless the lock has been reset since.
    origin: Option<DVec3>,
    /// The level direction in model space that it last travelled in, or zero.
    travel: DVec3,
    fingerprint: u64,
}

#[derive(Clone, Debug)]
struct Foot {
    leg: TwoBone,
    leg_length: f64,
    /// The floor under the ankle and under the toes at rest: each a node, and a point in its space.
    sole: [(usize, DVec3); 2],
    /// In the ankle's space. It tells the heading however far the foot is pitched.
    sideways: DVec3,
    hold: Hold,
}

/// What a foot remembers. It is in model space, unless it says otherwise.
#[derive(Clone, Copy, Debug, Default)]
struct Hold {
    is_planted: bool,
    /// The seconds left of a step of the lock's own.
    stepping: f64,
    shift: DVec3,
    turn: f64,
    /// How far it pulls the pelvis down.
    drop: f64,
    /// The sole as the pose had it.
    posed: [DVec3; 2],
    /// The sole and the sideways direction as they were held, in the world.
    held: [DVec3; 2],
    held_sideways: DVec3,
}

/// What one call is given.
struct Moment {
    to_world: DAffine3,
    to_model: DAffine3,
    dt: f64,
    travel: DVec3,
    options: FootLockOptions,
}

impl FootLock {
    /// Takes any number of legs, and the node above them that is lowered for a leg to reach.
    ///
    /// # Errors
    /// If the pelvis does not exist, or a leg is not below it or is for another skeleton.
    pub fn new(
        skeleton: &Skeleton,
        pelvis: impl Into<NodeRef>,
        legs: impl IntoIterator<Item = TwoBone>,
    ) -> Result<Self, Error> {
        let pelvis = pelvis.into().resolve(skeleton, "pelvis")?;
        let legs = Vec::from_iter(legs);
        let rest = Pose::new(skeleton);
        Ok(Self {
            fingerprint: TwoBone::fingerprint_of_legs(skeleton, pelvis, &legs)?,
            skeleton: skeleton.clone(),
            pelvis,
            feet: legs.into_iter().map(|leg| Foot::new(&rest, leg)).collect(),
            origin: None,
            travel: DVec3::ZERO,
        })
    }

    /// Whether the last [`solve`](Self::solve) held the foot of the leg with this index.
    ///
    /// # Panics
    /// If there is no such leg.
    pub fn is_planted(&self, leg: usize) -> bool {
        self.feet[leg].hold.is_planted
    }

    /// Lets go of the feet, as after a teleport.
    pub fn reset(&mut self) {
        self.origin = None;
        self.travel = DVec3::ZERO;
        self.feet
            .iter_mut()
            .for_each(|foot| foot.hold = Hold::default());
    }

    /// Holds the feet of a freshly evaluated pose, `dt` seconds after the last call. `placement` leads
    /// from model space to the world. Call it before [`FootPlacement::solve`](super::FootPlacement::solve).
    pub fn solve(
        &mut self,
        pose: &mut Pose,
        placement: impl Into<Affine3A>,
        dt: f32,
        options: FootLockOptions,
    ) {
        self.solve_precisely(pose, placement.into().as_daffine3(), dt, options);
    }

    pub(crate) fn solve_precisely(
        &mut self,
        pose: &mut Pose,
        to_world: DAffine3,
        dt: f32,
        options: FootLockOptions,
    ) {
        self.skeleton.check_fits(pose.skeleton());
        let Some(to_model) = inverse(to_world) else {
            return self.reset();
        };
        let dt = if dt.is_finite() {
            dt.max(0.0).into()
        } else {
            0.0
        };
        if let Some(origin) = self.origin {
            let way = -to_model.transform_point3(origin).with_y(0.0);
            let leg = self.feet.first().map_or(0.0, |foot| foot.leg_length);
            if way.length() > 2.0 * leg {
                self.reset();
            } else if way.length() > SWINGING * leg * dt {
                self.travel = way.normalize();
            }
        }
        self.origin = Some(to_world.translation);
        let moment = Moment {
            to_world,
            to_model,
            dt,
            travel: self.travel,
            options,
        };
        for index in 0..self.feet.len() {
            let may_step = self.feet.iter().all(|foot| foot.hold.is_planted);
            self.feet[index].follow(pose, &moment, may_step);
        }
        if !self
            .feet
            .iter()
            .all(|foot| foot.hold.is_sound(foot.leg_length))
        {
            return self.reset();
        }

        let weight = f64::from(unit_weight(options.weight));
        let drop = self
            .feet
            .iter()
            .map(|foot| foot.shortfall(pose, weight).min(foot.hold.drop))
            .fold(0.0, f64::max);
        if drop > 0.0 {
            let above_pelvis = parent_frame(pose, self.pelvis);
            space::slide(pose, self.pelvis, above_pelvis, DVec3::NEG_Y * drop);
        }
        for foot in self.feet.iter().filter(|_| weight > 0.0) {
            let mount = foot.leg.mount(pose);
            let target =
                foot.leg.end_on(mount, pose) + DVec3::Y * drop + foot.displacement() * weight;
            let holding = TwoBoneOptions {
                holds_end: true,
                ..Default::default()
            };
            let turn = Quat::from_rotation_y((foot.hold.turn * weight) as f32);
            foot.leg.solve_on(mount, pose, target, holding, turn);
        }
    }

    /// Appends where each foot is held to `bytes`, for [`restore`](Self::restore).
    pub fn save(&self, bytes: &mut Vec<u8>) {
        snapshot::write(&FORMAT, self.fingerprint, bytes, |writer| {
            writer.optional(self.origin, |writer, origin| {
                writer.vector(origin, DVec3::ZERO)
            });
            writer.vector(self.travel, DVec3::ZERO);
            self.feet.iter().for_each(|foot| foot.hold.write(writer));
        });
    }

    /// Returns exactly to what was [saved](Self::save), without allocating.
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer version, or for other legs. Nothing has then changed.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.read(bytes, snapshot::BOTH_PASSES)
    }

    pub(crate) fn read(&mut self, bytes: &[u8], passes: &[bool]) -> Result<(), Error> {
        snapshot::read(&FORMAT, self.fingerprint, bytes, passes, |reader, keeps| {
            let origin = reader.optional(|reader| reader.vector(DVec3::ZERO))?;
            let travel = reader.vector(DVec3::ZERO)?;
            for foot in &mut self.feet {
                let hold = Hold::read(reader)?;
                reader.check(hold.is_sound(foot.leg_length), "a foot's hold")?;
                if keeps {
                    foot.hold = hold;
                }
            }
            if keeps {
                self.origin = origin;
                self.travel = travel;
            }
            Ok(())
        })
    }
}

impl Foot {
    fn new(rest: &Pose, leg: TwoBone) -> Self {
        let ankle = leg.joints()[2];
        let place = |node: usize| frame(rest, node).translation;
        let into = |node: usize| inverse(frame(rest, node)).unwrap_or_default();
        let toes = rest
            .skeleton()
            .children(ankle)
            .min_by(|&a, &b| place(a).y.total_cmp(&place(b).y))
            .unwrap_or(ankle);
        let ahead = (place(toes) - place(ankle))
            .with_y(0.0)
            .normalize_or(DVec3::Z);
        Self {
            leg_length: leg.length(rest),
            sole: [ankle, toes]
                .map(|node| (node, into(node).transform_point3(place(node).with_y(0.0)))),
            sideways: into(ankle).matrix3 * DVec3::Y.cross(ahead),
            hold: Hold::default(),
            leg,
        }
    }

    fn follow(&mut self, pose: &Pose, moment: &Moment, may_step: bool) {
        let ankle = frame(pose, self.leg.joints()[2]);
        let sideways = ankle.matrix3 * self.sideways;
        let sole = self
            .sole
            .map(|(node, point)| frame(pose, node).transform_point3(point));
        let lowest = usize::from(sole[1].y < sole[0].y);
        let turned = |point: DVec3, turn: f64| {
            ankle.translation + DQuat::from_rotation_y(turn) * (point - ankle.translation)
        };
        let share = |option: f32| f64::from(unit_weight(option)) * self.leg_length;
        let drift = share(moment.options.drift);
        let twist = 1.5 * f64::from(unit_weight(moment.options.twist / 1.5));

        let hold = &mut self.hold;
        let gain = (sole[lowest] - hold.posed[lowest]).dot(moment.travel);
        let is_swinging = if moment.dt > 0.0 {
            gain > SWINGING * self.leg_length * moment.dt
        } else {
            !hold.is_planted && moment.travel != DVec3::ZERO
        };
        let is_down = sole[lowest].y < share(moment.options.contact_height) && !is_swinging;
        if hold.is_planted && is_down {
            let heading = moment.to_model.matrix3 * hold.held_sideways;
            let [from, to] = [sideways, heading].map(|direction| direction.with_y(0.0));
            let turn = libm::atan2(from.cross(to).y, from.dot(to));
            hold.turn = turn.clamp(-OVERDUE * twist, OVERDUE * twist);
            let shift = moment.to_model.transform_point3(hold.held[lowest])
                - turned(sole[lowest], hold.turn);
            hold.shift = shift.with_y(0.0).clamp_length_max(OVERDUE * drift);
            let patience = |is_free: bool| if is_free { 1.0 } else { OVERDUE };
            let has_strayed = shift.with_y(0.0).length() > patience(may_step) * drift
                || turn.abs() > patience(may_step) * twist;
            let is_on_toes = sole[0].y > sole[1].y + share(moment.options.contact_height);
            let deepest = patience(may_step || is_on_toes) * DEEPEST_DROP * self.leg_length;
            if has_strayed || self.shortfall(pose, 1.0) > deepest {
                self.hold.stepping = STEP_SECONDS;
            }
        } else {
            hold.let_go(moment.dt);
        }
        let shortfall = self
            .shortfall(pose, 1.0)
            .clamp(0.0, OVERDUE * DEEPEST_DROP * self.leg_length);
        let hold = &mut self.hold;
        hold.is_planted = is_down && hold.stepping == 0.0;
        if hold.is_planted {
            hold.drop = shortfall;
        }
        hold.posed = sole;
        hold.held = sole.map(|point| {
            moment
                .to_world
                .transform_point3(turned(point, hold.turn) + hold.shift)
        });
        hold.held_sideways =
            moment.to_world.matrix3 * (DQuat::from_rotation_y(hold.turn) * sideways);
    }

    /// Of the ankle, from where the pose has it.
    fn displacement(&self) -> DVec3 {
        let lift =
            STEP_HEIGHT * self.leg_length * libm::sin(PI * self.hold.stepping / STEP_SECONDS);
        self.hold.shift + DVec3::Y * lift
    }

    /// How far the hip must come down for the leg to reach.
    fn shortfall(&self, pose: &Pose, weight: f64) -> f64 {
        let [hip, _, ankle] = self
            .leg
            .joints()
            .map(|joint| frame(pose, joint).translation);
        let reach = hip.distance(ankle).max(STRAIGHT * self.leg_length);
        let way = hip - ankle - self.displacement() * weight;
        way.y
            - (reach * reach - way.with_y(0.0).length_squared())
                .max(0.25 * reach * reach)
                .sqrt()
    }
}

impl Hold {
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

    fn is_sound(&self, leg_length: f64) -> bool {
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

    fn write(&self, writer: &mut Writer<'_>) {
        writer.flag(self.is_planted);
        writer.f64(self.stepping, 0.0);
        writer.f64(self.turn, 0.0);
        writer.f64(self.drop, 0.0);
        for vector in [self.shift, self.held_sideways]
            .into_iter()
            .chain(self.posed)
            .chain(self.held)
        {
            writer.vector(vector, DVec3::ZERO);
        }
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            is_planted: reader.flag()?,
            stepping: reader.f64(0.0)?,
            turn: reader.f64(0.0)?,
            drop: reader.f64(0.0)?,
            shift: reader.vector(DVec3::ZERO)?,
            held_sideways: reader.vector(DVec3::ZERO)?,
            posed: [reader.vector(DVec3::ZERO)?, reader.vector(DVec3::ZERO)?],
            held: [reader.vector(DVec3::ZERO)?, reader.vector(DVec3::ZERO)?],
        })
    }
}
