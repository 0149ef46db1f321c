use glam::{DAffine3, DQuat, DVec3, Quat, Vec3};

use super::limb::{self, NEARLY_STRAIGHT};
use super::space::{self, angle, arc, inverse, orientation, parent_frame, position_in, relative};
use crate::anatomy::Humanoid;
use crate::error::{Error, require};
use crate::pose::{Pose, unit_weight};
use crate::skeleton::{NodeRef, Skeleton};

/// Bends an arm or a leg so that its end meets a target.
#[derive(Clone, Debug)]
pub struct TwoBone {
    skeleton: Skeleton,
    joints: [usize; 3],
    /// Where the middle joint of a straight limb goes, in the space of that joint's parent.
    bend: DVec3,
}

/// How a [`TwoBone`] meets its target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TwoBoneOptions {
    /// A point in model space that the knee or elbow turns towards. With none, the default, the
    /// limb swings to the target by the shortest way.
    pub pole: Option<Vec3>,
    /// The share of the limb's length over which it eases into being straight, so that the knee
    /// does not snap. The end falls short of a target in that share. The default is 0.
    pub softness: f32,
    /// How much of the change is kept. The default is 1.
    pub weight: f32,
    /// Whether the end keeps its orientation in model space, as a planted foot does. By default it
    /// turns with the lower bone.
    pub holds_end: bool,
}

impl Default for TwoBoneOptions {
    fn default() -> Self {
        Self {
            pole: None,
            softness: 0.0,
            weight: 1.0,
            holds_end: false,
        }
    }
}

impl TwoBone {
    /// A limb from its root, middle and end joints. Nodes between them are carried along.
    ///
    /// # Errors
    /// If a joint does not exist, or is not below the one before.
    pub fn new(skeleton: &Skeleton, joints: [impl Into<NodeRef>; 3]) -> Result<Self, Error> {
        let line = space::line(skeleton, joints, 3)?;
        let joints = [line[0], line[1], line[2]];
        let rest = Pose::new(skeleton);
        Ok(Self::bending(
            &rest,
            joints,
            limb::bend_direction(&rest, joints),
        ))
    }

    /// The limb that ends at a hand or foot. In a humanoid, its joints are that limb's. Otherwise they
    /// are the next two above, passing over bones
    /// without length and twist joints: those named `twist`, `roll` or `wrist`, or their parent's
    /// name and `.001`.
    ///
    /// # Errors
    /// If the node does not exist or ends no limb, as a foot does not that hangs from the root.
    pub fn ending_at(skeleton: &Skeleton, end: impl Into<NodeRef>) -> Result<Self, Error> {
        let end = end.into().resolve(skeleton, "end")?;
        Self::new(skeleton, limb::ending_at(skeleton, end)?)
    }

    /// A humanoid's arm or leg, by the bone that ends it: `leftHand`, `rightHand`, `leftFoot` or `rightFoot`. It follows
    /// the humanoid's bone map, if it has one.
    ///
    /// # Errors
    /// If `end` is none of those, or the hand or foot does not hang from its limb.
    pub fn of_humanoid(humanoid: &Humanoid, end: &str) -> Result<Self, Error> {
        let skeleton = humanoid.skeleton();
        Self::new(skeleton, limb::connected(skeleton, humanoid.limb(end)?)?)
    }

    /// Sets where the middle joint goes when the limb starts straight, as a model-space direction
    /// in the rest pose. The default is the rest pose's own bend, or if it has none, knees forwards
    /// and elbows backwards.
    ///
    /// # Errors
    /// If the direction is zero or not finite.
    pub fn with_bend(self, direction: Vec3) -> Result<Self, Error> {
        let direction = space::unit_direction("direction", direction)?;
        Ok(Self::bending(
            &Pose::new(&self.skeleton),
            self.joints,
            direction,
        ))
    }

    fn bending(rest: &Pose, joints: [usize; 3], direction: DVec3) -> Self {
        let into_parent = inverse(parent_frame(rest, joints[1])).unwrap_or_default();
        Self {
            skeleton: rest.skeleton().clone(),
            joints,
            bend: (into_parent.matrix3 * direction).normalize_or_zero(),
        }
    }

    /// The root, middle and end joints.
    pub fn joints(&self) -> [usize; 3] {
        self.joints
    }

    /// Of the two bones together, in model units.
    pub(super) fn length(&self, pose: &Pose) -> f64 {
        let [root, mid, end] = self
            .joints
            .map(|joint| space::frame(pose, joint).translation);
        root.distance(mid) + mid.distance(end)
    }

    /// For saved state. It fails unless all the legs hang below the pelvis.
    pub(super) fn fingerprint_of_legs(
        skeleton: &Skeleton,
        pelvis: usize,
        legs: &[Self],
    ) -> Result<u64, Error> {
        let mut fingerprint = skeleton.fingerprint();
        for (index, leg) in legs.iter().enumerate() {
            require!(
                skeleton.fits(&leg.skeleton) && skeleton.is_above(pelvis, leg.joints[0]),
                format!("legs[{index}]"),
                "the leg is not below the pelvis of this skeleton"
            );
            for joint in leg.joints {
                fingerprint.index(joint);
            }
        }
        Ok(fingerprint.index(pelvis).finish())
    }

    /// Puts the end on `target`, or as near as it goes, and returns the distance that is left.
    pub fn solve(&self, pose: &mut Pose, target: Vec3, options: TwoBoneOptions) -> f32 {
        self.skeleton.check_fits(pose.skeleton());
        let mount = self.mount(pose);
        self.solve_on(mount, pose, target.as_dvec3(), options, Quat::IDENTITY);
        self.end_on(mount, pose).distance(target.as_dvec3()) as f32
    }

    /// From the space of the root's parent to model space.
    pub(super) fn mount(&self, pose: &Pose) -> DAffine3 {
        space::relative_as_drawn(pose, self.above(), None).as_daffine3()
    }

    /// The root's parent.
    #[inline]
    pub(super) fn above(&self) -> Option<usize> {
        self.skeleton.parent(self.joints[0])
    }

    /// Where the end is in model space, given the [`mount`](Self::mount).
    #[inline(always)]
    pub(super) fn end_on(&self, mount: DAffine3, pose: &Pose) -> DVec3 {
        mount.transform_point3(position_in(pose, self.joints[2], self.above()))
    }

    /// Solves, given the [`mount`](Self::mount). A held end is also turned by `tilt`, in model space.
    pub(super) fn solve_on(
        &self,
        mount: DAffine3,
        pose: &mut Pose,
        target: DVec3,
        options: TwoBoneOptions,
        tilt: Quat,
    ) {
        let [root, mid, end] = self.joints;
        let weight = unit_weight(options.weight);
        let Some(into_mount) = inverse(mount).filter(|_| weight > 0.0) else {
            return;
        };
        let origin = pose.local(root).translation.as_dvec3();
        let way_to = |point: DVec3| {
            Some(into_mount.transform_point3(point) - origin).filter(|way| way.is_finite())
        };
        let Some(way) = way_to(target) else {
            return;
        };
        let lower_bone = self.skeleton.parent(end);
        let above = self.above();
        let mut held = orientation(pose, lower_bone, above);
        let before = [
            (root, pose.local(root).rotation),
            (mid, pose.local(mid).rotation),
        ];

        let Bent { reach, out } = self.bend_to(pose, way.length(), options.softness);
        let mut turn = arc(reach, way);
        if let Some(pole) = options.pole.and_then(|pole| way_to(pole.as_dvec3()))
            && let Some(axis) = (turn * reach).try_normalize()
        {
            turn = space::turn_about(axis, turn * out, pole) * turn;
        }
        space::turn(pose, root, turn);

        for (joint, before) in before {
            space::weaken(pose, joint, before, weight);
        }
        if options.holds_end {
            if tilt != Quat::IDENTITY {
                let mount = orientation(pose, above, None);
                held = (mount.conjugate() * tilt) * (mount * held);
            }
            let rotation = orientation(pose, lower_bone, above).conjugate()
                * (held * pose.local(end).rotation);
            space::set_rotation(pose, end, rotation.normalize());
        }
    }

    /// Bends the middle joint until the limb spans `distance`, in the space of the root's parent.
    #[inline]
    fn bend_to(&self, pose: &mut Pose, distance: f64, softness: f32) -> Bent {
        let [root, mid, end] = self.joints;
        let mid_parent = self.skeleton.parent(mid);
        let outward = relative(pose, mid_parent, self.above());
        let [origin, pivot] = [
            pose.local(root).translation.as_dvec3(),
            pose.local(mid).translation.as_dvec3(),
        ];
        let upper = outward.transform_point3(pivot) - origin;
        let lower = position_in(pose, end, mid_parent) - pivot;
        let unbent = || Bent {
            reach: upper + outward.matrix3 * lower,
            out: DVec3::ZERO,
        };
        // The upper bone in the space of the middle joint's parent.
        let inner_upper = if mid_parent == Some(root) {
            pivot
        } else {
            inverse(outward).unwrap_or(DAffine3::ZERO).matrix3 * upper
        };
        let [inner_length, upper_length, lower_length] =
            [inner_upper.length(), upper.length(), lower.length()];
        let along = inner_upper * inner_length.recip();
        let outer_lower = lower_length * (upper_length / inner_length);
        let have_length = upper_length.min(outer_lower) > 1e-7 * upper_length.max(outer_lower);
        if !(have_length && along.is_finite()) {
            return unbent();
        }
        let span = softened(distance, upper_length + outer_lower, softness);
        let mut cosine = space::cosine_of_bend(upper_length, outer_lower, span);
        let out = self.outside_of_bend(along, lower * lower_length.recip(), cosine);

        let lower_at =
            |cosine: f64| (along * cosine - out * (1.0 - cosine * cosine).sqrt()) * lower_length;
        let reach_at = |cosine: f64| upper + outward.matrix3 * lower_at(cosine);
        let excess = |cosine: f64| reach_at(cosine).length_squared() - span * span;
        // An uneven scale within the limb makes the lower bone's length depend on the bend.
        if excess(cosine).abs() > 2e-6 * span * span && excess(1.0) > 0.0 && excess(-1.0) < 0.0 {
            cosine = rising_zero(excess);
        }
        let [half_sine, half_cosine] = [(0.5 - 0.5 * cosine).sqrt(), (0.5 + 0.5 * cosine).sqrt()];
        let bend = DQuat::from_vec4((out.cross(along) * half_sine).extend(half_cosine));
        space::turn(pose, mid, bend * arc(lower, along));
        Bent {
            reach: reach_at(cosine),
            out: outward.matrix3 * (along * half_sine + out * half_cosine),
        }
    }

    /// The unit vector across the upper bone to the side where the middle joint sticks out. The bones'
    /// directions are of unit length, and `cosine` is that of the bend to come.
    #[inline]
    fn outside_of_bend(&self, upper: DVec3, lower: DVec3, cosine: f64) -> DVec3 {
        let mut outside = -lower;
        // The stored direction counts only as far as a nearly straight limb is bent further.
        if upper.dot(lower) > 1.0 - 0.5 * NEARLY_STRAIGHT * NEARLY_STRAIGHT {
            let bent = angle(upper, lower);
            let further = (libm::acos(cosine) - bent) / NEARLY_STRAIGHT;
            outside += self.bend * (NEARLY_STRAIGHT - bent).max(0.0) * further.clamp(0.0, 1.0);
        }
        let across =
            |v: DVec3| Some(v.reject_from_normalized(upper)).filter(|v| v.length_squared() > 1e-12);
        across(outside)
            .or_else(|| across(self.bend))
            .map_or_else(|| upper.any_orthonormal_vector(), DVec3::normalize)
    }
}

/// A limb whose middle joint has been bent, in the space of the root's parent.
struct Bent {
    /// From the root to the end.
    reach: DVec3,
    /// Where the middle joint sticks out, or zero.
    out: DVec3,
}

/// Follows `distance`, then over the last `softness` of `length` approaches it without a corner.
fn softened(distance: f64, length: f64, softness: f32) -> f64 {
    let zone = length * f64::from(unit_weight(softness));
    match distance - (length - zone) {
        into if into > 0.0 && zone > 0.0 => length - zone * libm::exp(-into / zone),
        _ => distance,
    }
}

/// Where a function that is below zero at -1, and above it at 1, crosses.
fn rising_zero(function: impl Fn(f64) -> f64) -> f64 {
    let mut guess = 0.0;
    let mut step = 0.5_f64;
    while step > 1e-12 {
        guess -= step.copysign(function(guess));
        step /= 2.0;
    }
    guess
}
