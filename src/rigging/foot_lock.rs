//! Holding planted feet where they landed.

use glam::{Affine3A, DAffine3, DVec3, Quat};

use super::kernels::geometry::inverse;
use super::kernels::hold::{Hold, Leg, Moment, SWINGING};
use super::space::{self, frame, parent_frame};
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
    /// As the last pose had it.
    posed: Leg,
    /// The floor under the ankle and under the toes at rest: each a node, and a point in its space.
    sole: [(usize, DVec3); 2],
    /// In the ankle's space. It tells the heading however far the foot is pitched.
    sideways: DVec3,
    hold: Hold,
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
            let leg = self.feet.first().map_or(0.0, |foot| foot.posed.length);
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
            contact_height: options.contact_height,
            drift: options.drift,
            twist: options.twist,
        };
        for index in 0..self.feet.len() {
            let may_step = self.feet.iter().all(|foot| foot.hold.is_planted);
            let foot = &mut self.feet[index];
            foot.read(pose);
            foot.hold.follow(&foot.posed, &moment, may_step);
        }
        if !self
            .feet
            .iter()
            .all(|foot| foot.hold.is_sound(foot.posed.length))
        {
            return self.reset();
        }

        let weight = f64::from(unit_weight(options.weight));
        let drop = self
            .feet
            .iter()
            .map(|foot| foot.hold.shortfall(&foot.posed, weight).min(foot.hold.drop))
            .fold(0.0, f64::max);
        if drop > 0.0 {
            let above_pelvis = parent_frame(pose, self.pelvis);
            space::slide(pose, self.pelvis, above_pelvis, DVec3::NEG_Y * drop);
        }
        for foot in self.feet.iter().filter(|_| weight > 0.0) {
            let mount = foot.leg.mount(pose);
            let target = foot.leg.end_on(mount, pose)
                + DVec3::Y * drop
                + foot.hold.displacement(foot.posed.length) * weight;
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
                reader.check(hold.is_sound(foot.posed.length), "a foot's hold")?;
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
            posed: Leg {
                length: leg.length(rest),
                ..Leg::default()
            },
            sole: [ankle, toes]
                .map(|node| (node, into(node).transform_point3(place(node).with_y(0.0)))),
            sideways: into(ankle).matrix3 * DVec3::Y.cross(ahead),
            hold: Hold::default(),
            leg,
        }
    }

    fn read(&mut self, pose: &Pose) {
        let [hip, _, ankle] = self.leg.joints();
        let ankle_frame = frame(pose, ankle);
        let frame_of = |node: usize| {
            if node == ankle {
                ankle_frame
            } else {
                frame(pose, node)
            }
        };
        self.posed = Leg {
            hip: frame(pose, hip).translation,
            ankle: ankle_frame.translation,
            sole: self
                .sole
                .map(|(node, point)| frame_of(node).transform_point3(point)),
            sideways: ankle_frame.matrix3 * self.sideways,
            ..self.posed
        };
    }
}

impl Hold {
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
