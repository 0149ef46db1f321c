//! Turning a humanoid's head to a target, and away again, at a person's pace.

use glam::{Vec3, Vec4};

use crate::anatomy::Humanoid;
use crate::error::{Error, require};
use crate::pose::{Pose, with_scratch};
use crate::rigging::{Aim, AimOptions};
use crate::snapshot::{Fingerprint, Reader, Writer};

/// Of the turn, for the chest, for all joints of the neck, and for the head.
const SHARES: [f32; 3] = [0.2, 0.3, 0.5];
/// How far the eyes are above the head's joint, in leg lengths.
const EYE_HEIGHT: f32 = 0.09;
/// In radians: a target that is further round than this is behind the character, and is let go.
const WIDEST_YAW: f32 = 2.2;
/// Of a critically damped spring, per second. It makes 95% of a turn in 0.4 s.
const FREQUENCY: f32 = 12.0;
const DISTANCES: [f32; 2] = [1e-3, 1e4];
/// A look with less weight than this has ended.
const LEAST_WEIGHT: f32 = 1e-3;

/// The joints that turn.
pub(super) struct Neck {
    aim: Aim,
    head: usize,
    /// What must be carried along with the head, parents first.
    loose: Vec<usize>,
    limit: f32,
    /// Where the body faces, in model space.
    forward: Vec3,
    /// Of all the rest.
    fingerprint: u64,
}

/// One character's yaw, pitch, distance and weight, and their rates. Angles are eased, and not the point, since the
/// straight way from one target to another may pass through the head.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Look {
    value: Vec4,
    velocity: Vec4,
}

impl Neck {
    pub fn new(humanoid: &Humanoid, limit: f32) -> Result<Self, Error> {
        require!(
            limit > 0.0 && limit <= std::f32::consts::PI,
            "look_at",
            "the limit must be above 0 and at most pi, in radians"
        );
        let skeleton = humanoid.skeleton();
        let head = humanoid
            .node("head")
            .ok_or_else(|| Error::invalid("look_at", "the humanoid has no head"))?;
        let chest = humanoid
            .node("upperChest")
            .filter(|&chest| skeleton.is_above(chest, head));
        let necks = Vec::from_iter(
            skeleton
                .ancestors(head)
                .take_while(|&node| chest.is_some_and(|chest| node != chest)),
        );
        let of_necks = necks
            .iter()
            .rev()
            .map(|&node| (node, SHARES[1] / necks.len() as f32));
        // A chest that turned without its arms would tear.
        let arms = ["leftUpperArm", "rightUpperArm"].map(|arm| humanoid.node(arm));
        let chest = chest.filter(|&chest| {
            arms.iter()
                .flatten()
                .all(|&arm| skeleton.is_above(chest, arm))
        });
        let mut loose = Vec::from_iter(humanoid.loose_on(head));
        loose.sort_by_key(|&node| skeleton.ancestors(node).count());
        let joints = Vec::from_iter(
            chest
                .map(|chest| (chest, SHARES[0]))
                .into_iter()
                .chain(of_necks)
                .chain([(head, SHARES[2])]),
        );

        let turn = humanoid.rest_turn(head);
        let sight = turn * humanoid.forward();
        let eyes = Pose::new(skeleton).model_position(head)
            + turn * Vec3::Y * EYE_HEIGHT * humanoid.leg_length();
        let mut fingerprint = Fingerprint::new();
        joints
            .iter()
            .for_each(|&(joint, _)| _ = fingerprint.index(joint));
        loose.iter().for_each(|&node| _ = fingerprint.index(node));
        fingerprint
            .number(limit)
            .numbers(sight.as_ref())
            .numbers(eyes.as_ref());
        Ok(Self {
            aim: Aim::new(skeleton, joints, sight)?.with_origin(eyes)?,
            head,
            loose,
            limit,
            forward: humanoid.forward(),
            fingerprint: fingerprint.finish(),
        })
    }

    fn turn(&self, pose: &mut Pose, target: Vec3, options: AimOptions) {
        if self.loose.is_empty() {
            return self.aim.solve(pose, target, options);
        }
        let skeleton = pose.skeleton().clone();
        with_scratch(&skeleton, |[before, ..]| {
            before.copy_from(&pose.locals);
            self.aim.solve(pose, target, options);
            let as_it_was = |node: usize| {
                skeleton
                    .ancestors(node)
                    .fold(before.affine(node), |below, above| {
                        before.affine(above) * below
                    })
            };
            let motion = pose.model_transform(self.head) * as_it_was(self.head).inverse();
            for &node in self.loose.iter().filter(|_| motion.is_finite()) {
                pose.set_local(node, pose.local_for(node, motion * as_it_was(node)));
            }
        });
    }

    pub fn add_to(&self, hash: &mut Fingerprint) {
        hash.whole(self.fingerprint);
    }
}

impl Look {
    /// `target` is in model space. Without `dt`, the turn is made at once. Only `share` of it shows.
    pub fn solve(
        &mut self,
        neck: &Neck,
        pose: &mut Pose,
        target: Option<Vec3>,
        dt: Option<f32>,
        share: f32,
    ) {
        if target.is_none() && self.value.w < LEAST_WEIGHT {
            *self = Self::default();
            return;
        }
        let (head, left) = (pose.model_position(neck.head), Vec3::Y.cross(neck.forward));
        let wanted = target.map(|target| {
            let line = target - head;
            let yaw = libm::atan2f(line.dot(left), line.dot(neck.forward));
            let pitch = libm::atan2f(line.y, line.with_y(0.0).length());
            Vec4::new(
                yaw,
                pitch,
                line.length().clamp(DISTANCES[0], DISTANCES[1]),
                1.0,
            )
        });
        let wanted = wanted.filter(|goal| goal.is_finite() && goal.x.abs() < WIDEST_YAW);
        let goal = wanted.unwrap_or(self.value.with_w(0.0));
        if self.value.w < LEAST_WEIGHT {
            self.value = goal.with_w(self.value.w);
        }
        match dt {
            Some(dt) => self.ease(goal, dt),
            None => {
                *self = Self {
                    value: goal,
                    velocity: Vec4::ZERO,
                }
            }
        }
        let [yaw, pitch, distance, weight] = self.value.to_array();
        let [(sin_yaw, cos_yaw), (sin_pitch, cos_pitch)] = [yaw, pitch].map(libm::sincosf);
        let direction = (neck.forward * cos_yaw + left * sin_yaw) * cos_pitch + Vec3::Y * sin_pitch;
        let options = AimOptions::default()
            .with_limit(neck.limit)
            .with_weight(weight * share);
        neck.turn(pose, head + direction * distance.max(DISTANCES[0]), options);
    }

    /// The spring's exact solution, so that the frame rate does not matter.
    fn ease(&mut self, goal: Vec4, dt: f32) {
        let dt = dt.clamp(0.0, 10.0);
        let offset = self.value - goal;
        let slope = self.velocity + offset * FREQUENCY;
        let decay = libm::expf(-FREQUENCY * dt);
        self.value = goal + (offset + slope * dt) * decay;
        self.velocity = (self.velocity - slope * FREQUENCY * dt) * decay;
    }

    pub fn write(&self, writer: &mut Writer<'_>) {
        writer.numbers(self.value.as_ref(), &[0.0; 4]);
        writer.numbers(self.velocity.as_ref(), &[0.0; 4]);
    }

    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        let mut look = Self::default();
        for part in [&mut look.value, &mut look.velocity] {
            reader.numbers(part.as_mut())?;
            reader.check(part.abs().max_element() < 100.0 * DISTANCES[1], "a look")?;
        }
        Ok(look)
    }
}
