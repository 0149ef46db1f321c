//! One leg: reading it from a pose, and bending it to put its foot in place.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use crate::anatomy::sole::{PosedSole, Sole};
use crate::math::easing::smoothstep;
use crate::math::level::yaw;
use crate::pose::Pose;
use crate::rigging::kernels::rigid_limb;
use crate::rigging::space::{self, is_rigid, orientation, relative_as_drawn};
use crate::rigging::{TwoBone, TwoBoneOptions};

/// The share of its length that a leg is stretched to, unless the pose has it straighter. Beyond that a knee snaps.
const STRAIGHT: f32 = 0.945;
/// The share of its length that a swinging leg folds to, unless the pose has it folded further.
const FOLDED: f32 = 0.35;
/// In radians: the most that a heel rises for a leg to reach, and how much of that the pelvis counts on.
const HEEL_RAISE: [f32; 2] = [0.7, 0.4];
/// The share of a foot's turn that the knee follows.
const KNEE_TURN: f32 = 0.7;

#[derive(Clone, Debug)]
pub(super) struct Leg {
    pub limb: TwoBone,
    pub sole: Sole,
}

/// What the legs hang from, in model space.
#[derive(Clone, Copy)]
pub(super) struct Pelvis {
    pub node: usize,
    pub transform: Affine3A,
    pub orientation: Quat,
    pub is_rigid: bool,
}

/// Of a leg that no uneven scale distorts, as the pose has it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bones {
    thigh: Vec3A,
    shin: Vec3A,
    /// The orientations of the parents of the hip, the knee and the ankle.
    parents: [Quat; 3],
}

/// A leg as the pose has it, and where its foot is to be. It is in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    /// From the space of the hip's parent.
    pub mount: Affine3A,
    pub hip: Vec3,
    pub ankle: Vec3,
    pub sole: PosedSole,
    pub bones: Option<Bones>,
    /// The ankle's.
    pub orientation: Quat,
    /// How far the ankle may be from the hip with ease, and at all.
    pub lengths: [f32; 2],
    /// Moves the posed foot to its place.
    pub motion: Motion,
    /// How far the foot turns about y, beside the hips.
    pub twist: f32,
    /// From 0 to 1: how much the foot must be at its place.
    pub bearing: f32,
    /// How far it is above its way from one foothold to the next.
    pub clearance: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub from: Vec3,
    pub to: Vec3,
    pub turn: Quat,
}

impl Motion {
    #[inline]
    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.to + self.turn * (point - self.from)
    }
}

impl Reach {
    /// How far the hip may rise, or must sink, for the leg to reach. `hip` is where it is then.
    pub fn headroom(&self, hip: Vec3, ankle: Vec3) -> f32 {
        // A foot that only stands on a rise stays flat.
        let trailing = (hip - ankle)
            .normalize_or_zero()
            .dot((self.motion.turn * self.sole.forward).with_y(0.0));
        let (lever, _) = self.heel_lever(hip, ankle);
        let length = self.lengths[0] + HEEL_RAISE[1] * lever * smoothstep(0.05, 0.35, trailing);
        let level = (hip - ankle).with_y(0.0).length_squared();
        ankle.y + (length * length - level).max(0.25 * length * length).sqrt() - hip.y
    }

    /// How much nearer the ankle comes to the hip for each radian that the heel rises, and the sine of the angle by which the foot
    /// trails. Only a foot that trails raises its heel.
    fn heel_lever(&self, hip: Vec3, ankle: Vec3) -> (f32, f32) {
        let (forward, up_leg) = (
            self.motion.turn * self.sole.forward,
            (hip - ankle).normalize_or_zero(),
        );
        let from_ball = self.motion.turn * (self.ankle - self.sole.points[1]);
        (
            Vec3::Y.cross(forward).cross(from_ball).dot(up_leg).max(0.0),
            up_leg.dot(forward),
        )
    }
}

impl Leg {
    #[inline(always)]
    pub fn read(&self, pose: &Pose, pelvis: &Pelvis) -> Reach {
        let [hip, knee, ankle] = self.limb.joints();
        let [above, over_knee, over_ankle] =
            [hip, knee, ankle].map(|joint| pose.skeleton().parent(joint));
        let (mount, of_mount) = if above == Some(pelvis.node) {
            (pelvis.transform, pelvis.orientation)
        } else {
            (
                pelvis.transform * relative_as_drawn(pose, above, Some(pelvis.node)),
                pelvis.orientation * orientation(pose, above, Some(pelvis.node)),
            )
        };
        let thigh = mount * pose.locals.affine(hip);
        let shin = thigh * relative_as_drawn(pose, Some(knee), Some(hip));
        let of_thigh = of_mount * orientation(pose, over_knee, above);
        let (foot, of_shin) = if self.limb.has_loose_end() {
            (
                pose.model_transform(ankle),
                orientation(pose, over_ankle, None),
            )
        } else {
            (
                shin * relative_as_drawn(pose, Some(ankle), Some(knee)),
                of_thigh * orientation(pose, over_ankle, over_knee),
            )
        };
        let bones = Bones {
            thigh: shin.translation - thigh.translation,
            shin: foot.translation - shin.translation,
            parents: [of_mount, of_thigh, of_shin],
        };
        let length = bones.thigh.length() + bones.shin.length();
        let is_rigid = pelvis.is_rigid
            && !self.limb.has_loose_end()
            && is_rigid(pose, over_ankle, Some(pelvis.node));
        Reach {
            mount,
            hip: thigh.translation.into(),
            ankle: foot.translation.into(),
            sole: self.sole.read_at(pose, foot),
            bones: is_rigid.then_some(bones),
            orientation: of_shin * orientation(pose, Some(ankle), over_ankle),
            lengths: [
                (bones.thigh + bones.shin).length().max(STRAIGHT * length),
                length,
            ],
            ..Reach::default()
        }
    }

    /// The reach's mount and hip are those of the pose as it is now, in which the pelvis has been turned by `body_turn`.
    #[inline(always)]
    pub fn bend(&self, pose: &mut Pose, reach: &Reach, body_turn: Quat) {
        let Reach {
            hip,
            lengths: [easy, full],
            motion,
            ..
        } = *reach;
        let (mut ankle, mut turn) = (motion.apply(reach.ankle), motion.turn);
        // A foot in the air keeps clear of its hip, past which the knee would whip round.
        let least = (FOLDED * full).min(0.7 * reach.hip.distance(reach.ankle));
        let ceiling = hip.y - least
            + (hip - ankle).with_y(0.0).length_squared() / (3.0 * least).max(f32::MIN_POSITIVE);
        let over = ankle.y - ceiling + 0.1 * full;
        if over > 0.0 {
            ankle.y -= ((1.0 - reach.bearing) * over * over / (over + 0.1 * full))
                .min(0.7 * reach.clearance);
        }
        let excess = ankle.distance(hip) - easy;
        let mut toes = None;
        if excess > 0.0 && reach.bearing > 0.0 {
            // It sets in gently, and dies away with the lever.
            let (lever, trailing) = reach.heel_lever(hip, ankle);
            let angle = excess * excess / (excess + 0.02 * full) * lever
                / (lever * lever + 0.002 * full * full);
            let (sin, cos) = libm::sincosf(
                0.5 * angle.min(HEEL_RAISE[0]) * smoothstep(-0.2, 0.2, trailing) * reach.bearing,
            );
            let raise = Quat::from_vec4(
                (Vec3::Y.cross(turn * reach.sole.forward).normalize_or_zero() * sin).extend(cos),
            );
            let pivot =
                motion.apply(reach.sole.points[if self.sole.toes.is_some() { 1 } else { 2 }]);
            toes = self.sole.toes.map(|toes| {
                (
                    toes,
                    turn * reach.orientation * orientation(pose, Some(toes), Some(self.sole.ankle)),
                )
            });
            (ankle, turn) = (pivot + raise * (ankle - pivot), raise * turn);
        }
        let (distance, zone) = (ankle.distance(hip), 0.8 * (full - easy));
        if distance > easy && zone > 0.0 {
            // A foot that is out of reach leaves the ground, and is not dragged over it.
            let length = easy + zone * (1.0 - libm::expf((easy - distance) / zone));
            let level = (ankle - hip).with_y(0.0).length_squared();
            ankle.y = ankle
                .y
                .max(hip.y - (length * length - level).max(0.4 * length * length).sqrt());
            ankle = hip + (ankle - hip).clamp_length_max(length);
        }
        let twist = if reach.twist == 0.0 {
            Quat::IDENTITY
        } else {
            yaw(KNEE_TURN * reach.twist)
        };
        let ([thigh, knee, foot], of_foot) = (self.limb.joints(), turn * reach.orientation);
        let so_far = twist * body_turn;
        let to_target = so_far.conjugate() * Vec3A::from(ankle - hip);
        if let Some(Bones {
            thigh: upper,
            shin: lower,
            parents,
        }) = reach.bones
            && let Some([bend, swing]) = rigid_limb::turns(upper, lower, to_target)
        {
            let whole = so_far * swing;
            for (joint, parent, turn) in [
                (thigh, parents[0], body_turn.conjugate() * whole),
                (knee, parents[1], bend),
            ] {
                let inner =
                    Quat::from_vec4((parent.conjugate() * Vec3A::from(turn.xyz())).extend(turn.w));
                space::set_rotation(
                    pose,
                    joint,
                    (inner * pose.local(joint).rotation).normalize(),
                );
            }
            space::orient_under(pose, foot, whole * bend * parents[2], of_foot);
        } else {
            space::turn_in_model_space(pose, thigh, twist);
            self.limb.solve_on(
                reach.mount.as_daffine3(),
                pose,
                ankle.as_dvec3(),
                TwoBoneOptions::default(),
            );
            space::orient(pose, foot, of_foot);
        }
        toes.into_iter()
            .for_each(|(toes, flat)| space::orient(pose, toes, flat));
    }
}
