//! Turning a head to a target, and away again, at a person's pace.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Vec3, Vec4};

use crate::anatomy::{Anatomy, Creature, Humanoid};
use crate::error::{Error, require};
use crate::pose::Pose;
use crate::rigging::{Aim, Gaze};
use crate::simd::*;
use crate::skeleton::Skeleton;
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

/// What one [`Look`] is to do in a frame.
#[derive(Clone, Copy)]
pub(super) struct Glance {
    /// The target is infinite if there is none.
    target_and_share: Vec4,
    /// Negative for a turn that is made at once.
    seconds: f32,
}

impl Neck {
    pub fn new(anatomy: &Anatomy, limit: f32) -> Result<Self, Error> {
        require!(
            limit > 0.0 && limit <= PI,
            "look_at",
            "the limit must be above 0 and at most pi, in radians"
        );
        match anatomy {
            Anatomy::Humanoid(own) => Self::of_humanoid(own, limit),
            Anatomy::Creature(own) => Self::of_creature(own, limit),
        }
    }

    /// All joints of its neck turn alike.
    fn of_creature(creature: &Creature, limit: f32) -> Result<Self, Error> {
        let (skeleton, forward) = (creature.skeleton(), creature.forward());
        let no_head = || {
            Error::invalid(
                "look_at",
                r#"the creature's head was not found; name it last under "neck" in a bone map"#,
            )
        };
        let &head = creature.neck().last().ok_or_else(no_head)?;
        let joints = creature
            .neck()
            .iter()
            .filter(|&&joint| skeleton.is_within(head, joint));
        let share = (joints.clone().count() as f32).recip();
        let eyes = Pose::new(skeleton).model_position(head);
        Self::of(
            skeleton,
            joints.map(|&joint| (joint, share)).collect(),
            Vec::new(),
            [eyes, forward, forward],
            limit,
        )
    }

    fn of_humanoid(humanoid: &Humanoid, limit: f32) -> Result<Self, Error> {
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
        Self::of(
            skeleton,
            joints,
            loose,
            [eyes, sight, humanoid.forward()],
            limit,
        )
    }

    /// The last of the `joints` is the head.
    fn of(
        skeleton: &Skeleton,
        joints: Vec<(usize, f32)>,
        loose: Vec<usize>,
        [eyes, sight, forward]: [Vec3; 3],
        limit: f32,
    ) -> Result<Self, Error> {
        let (head, mut fingerprint) = (joints[joints.len() - 1].0, Fingerprint::new());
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
            forward,
            fingerprint: fingerprint.finish(),
        })
    }

    /// Turns the heads of at most as many characters as `set` has lanes.
    pub fn solve(
        &self,
        set: InstructionSet,
        looks: &mut [(&mut Look, Glance)],
        poses: &mut [&mut Pose],
    ) {
        if looks.is_empty() {
            return;
        }
        with_arena(|arena| {
            // Each loose node, as it is seen from the head.
            let mut loose =
                ArenaVec::<Affine3A>::with_capacity_in(poses.len() * self.loose.len(), arena);
            for pose in poses.iter().filter(|_| !self.loose.is_empty()) {
                let into_head = pose.model_transform(self.head).inverse();
                loose.extend(
                    self.loose
                        .iter()
                        .map(|&node| into_head * pose.model_transform(node)),
                );
            }
            vectorized!(set, simd => self.aim.solve_lanes(simd, arena, poses, self.limit, #[inline(always)] |head| self.gaze(simd, looks, head)));
            for (pose, offsets) in poses.iter_mut().zip(loose.chunks(self.loose.len().max(1))) {
                let head = pose.model_transform(self.head);
                for (&node, &offset) in self
                    .loose
                    .iter()
                    .zip(offsets)
                    .filter(|(_, offset)| offset.is_finite())
                {
                    pose.set_local(node, pose.local_for(node, head * offset));
                }
            }
        });
    }

    /// Eases each look towards its target.
    #[inline(always)]
    fn gaze<S: Simd>(
        &self,
        simd: S,
        looks: &mut [(&mut Look, Glance)],
        head: WideVec3<S>,
    ) -> Gaze<S> {
        let own = |lane: usize| &looks[lane.min(looks.len() - 1)];
        let mut value = gather(simd, |lane| own(lane).0.value.as_ref());
        let mut velocity = gather(simd, |lane| own(lane).0.velocity.as_ref());
        let [x, y, z, share] = gather(simd, |lane| own(lane).1.target_and_share.as_ref());
        let seconds = Floats::<S>::from_fn(simd, |lane| own(lane).1.seconds);

        let (forward, left) = (
            WideVec3::splat(simd, self.forward),
            WideVec3::splat(simd, Vec3::Y.cross(self.forward)),
        );
        let line = WideVec3::new(x, y, z) - head;
        let wanted = [
            line.dot(left).arctangent(line.dot(forward)),
            line.y.arctangent(line.level_length_squared().sqrt()),
            line.length().at_least(DISTANCES[0]).at_most(DISTANCES[1]),
            splat(simd, 1.0),
        ];
        let is_wanted =
            line.length_squared().simd_lt(f32::INFINITY) & wanted[0].abs().simd_lt(WIDEST_YAW);
        let (is_new, is_sudden) = (value[3].simd_lt(LEAST_WEIGHT), seconds.simd_lt(0.0));
        // The spring's exact solution, so that the frame rate does not matter.
        let decay = (seconds * FREQUENCY).abs().decay();
        for index in 0..4 {
            let goal = is_wanted.select(
                wanted[index],
                if index < 3 {
                    value[index]
                } else {
                    splat(simd, 0.0)
                },
            );
            let offset = if index < 3 {
                (value[index] - goal).only(!is_new)
            } else {
                value[index] - goal
            };
            let slope = offset.madd(FREQUENCY, velocity[index]);
            value[index] = is_sudden.select(goal, slope.madd(seconds, offset).madd(decay, goal));
            velocity[index] =
                (slope.madd(seconds * -FREQUENCY, velocity[index]) * decay).only(!is_sudden);
            // What has died away would otherwise become subnormal, and slow.
            velocity[index] = velocity[index].only(velocity[index].abs().simd_gt(1e-12));
        }
        let (values, velocities) = (scatter(simd, value), scatter(simd, velocity));
        for (lane, (look, _)) in looks.iter_mut().enumerate().take(lanes::<S>()) {
            values[lane / 4][lane % 4].store_array(look.value.as_mut());
            velocities[lane / 4][lane % 4].store_array(look.velocity.as_mut());
        }

        let [yaw, pitch, distance, weight] = value;
        let (sin_pitch, cos_pitch) = pitch
            .at_least(-FRAC_PI_2)
            .at_most(FRAC_PI_2)
            .sine_and_cosine();
        let level = WideQuat::from_yaw(yaw.at_least(-PI).at_most(PI)).rotate(forward) * cos_pitch;
        Gaze {
            target: level
                .with_y(level.y + sin_pitch)
                .scaled_sum(distance.at_least(DISTANCES[0]), head),
            weight: (weight * share).at_least(0.0).at_most(1.0),
        }
    }

    pub fn add_to(&self, hash: &mut Fingerprint) {
        hash.whole(self.fingerprint);
    }
}

impl Look {
    /// What it needs to look at a `target` in model space, unless it has nothing to do. Without `dt`, the turn is made at once.
    /// Only `share` of it shows.
    #[inline]
    pub fn glance(&mut self, target: Option<Vec3>, dt: Option<f32>, share: f32) -> Option<Glance> {
        if target.is_none() && self.value.w < LEAST_WEIGHT {
            *self = Self::default();
            return None;
        }
        Some(Glance {
            target_and_share: target.unwrap_or(Vec3::INFINITY).extend(share),
            seconds: dt.map_or(-1.0, |dt| dt.clamp(0.0, 10.0)),
        })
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
