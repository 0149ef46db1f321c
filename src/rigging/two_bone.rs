use std::f64::consts::PI;

use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};

use super::limb::{self, NEARLY_STRAIGHT};
use super::space::{self, angle, arc, inverse, parent_frame, relative, seen_from_parent};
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

    /// The limb that ends at a hand or foot. Its joints are the next two above, passing over bones
    /// without length and twist joints: those named `twist`, `roll` or `wrist`, or their parent's
    /// name and `.001`.
    ///
    /// # Errors
    /// If the node does not exist, or has fewer than two ancestors.
    pub fn ending_at(skeleton: &Skeleton, end: impl Into<NodeRef>) -> Result<Self, Error> {
        let end = end.into().resolve(skeleton, "end")?;
        let [root, mid] = limb::joints_above(skeleton, end)
            .ok_or_else(|| Error::invalid("end", "a limb needs two joints above its end"))?;
        Self::new(skeleton, [root, mid, end])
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
        self.solve_tilted(pose, target, options, DQuat::IDENTITY);
        space::distance(pose, self.joints[2], target)
    }

    /// A held end is also turned by `tilt`, in model space.
    pub(super) fn solve_tilted(
        &self,
        pose: &mut Pose,
        target: Vec3,
        options: TwoBoneOptions,
        tilt: DQuat,
    ) {
        self.skeleton.check_fits(pose.skeleton());
        let [root, mid, end] = self.joints;
        let weight = unit_weight(options.weight);
        let Some(target) = seen_from_parent(pose, root, target).filter(|_| weight > 0.0) else {
            return;
        };
        let held = options.holds_end.then(|| parent_frame(pose, end).matrix3);
        let before = [root, mid].map(|joint| (joint, pose.local(joint).rotation));

        let origin = pose.local(root).translation.as_dvec3();
        let out = self.bend_to(pose, target.distance(origin), options.softness);
        let above = self.skeleton.parent(root);
        let reach = relative(pose, Some(end), above).translation - origin;
        let mut turn = arc(reach, target - origin);
        let pole = options
            .pole
            .and_then(|pole| seen_from_parent(pose, root, pole));
        if let (Some(pole), Some(axis)) = (pole, (turn * reach).try_normalize()) {
            turn = space::turn_about(axis, turn * out, pole - origin) * turn;
        }
        space::turn(pose, root, turn);

        for (joint, before) in before {
            space::weaken(pose, joint, before, weight);
        }
        if let Some(held) = held
            && let Some(into_parent) = inverse(parent_frame(pose, end))
        {
            let back = into_parent.matrix3 * DMat3::from_quat(tilt) * held;
            space::turn(pose, end, space::rotation_of(back));
        }
    }

    /// Bends the middle joint until the limb spans `distance`, and returns where that joint then
    /// sticks out. Both are in the space of the root's parent.
    fn bend_to(&self, pose: &mut Pose, distance: f64, softness: f32) -> DVec3 {
        let [root, mid, end] = self.joints;
        let mid_parent = self.skeleton.parent(mid);
        let outward = relative(pose, mid_parent, self.skeleton.parent(root));
        let [origin, pivot] = [root, mid].map(|joint| pose.local(joint).translation.as_dvec3());
        let upper = outward.transform_point3(pivot) - origin;
        let lower = relative(pose, Some(end), mid_parent).translation - pivot;
        let into_mid_parent = inverse(outward).unwrap_or(DAffine3::ZERO).matrix3;
        let Some(along) = (into_mid_parent * upper).try_normalize() else {
            return DVec3::ZERO;
        };
        let lengths = [upper, outward.matrix3 * along * lower.length()].map(DVec3::length);
        if lengths[0].min(lengths[1]) <= 1e-7 * lengths[0].max(lengths[1]) {
            return DVec3::ZERO;
        }
        let span = softened(distance, lengths[0] + lengths[1], softness);
        let mut bend = space::bend_for(lengths[0], lengths[1], span);

        // The stored direction counts only as far as a nearly straight limb is bent further.
        let bent = angle(along, lower);
        let doubt =
            (NEARLY_STRAIGHT - bent).max(0.0) * ((bend - bent) / NEARLY_STRAIGHT).clamp(0.0, 1.0);
        let across = |v: DVec3| Some(v.reject_from_normalized(along)).filter(|v| v.length() > 1e-6);
        let out = across(self.bend * doubt - lower.normalize())
            .or_else(|| across(self.bend))
            .map_or_else(|| along.any_orthonormal_vector(), DVec3::normalize);

        let lower_at =
            |bend: f64| (along * libm::cos(bend) - out * libm::sin(bend)) * lower.length();
        let excess = |bend: f64| (upper + outward.matrix3 * lower_at(bend)).length() - span;
        // An uneven scale within the limb makes the lower bone's length depend on the bend.
        if excess(bend).abs() > 1e-6 * span && excess(0.0) > 0.0 && excess(PI) < 0.0 {
            bend = falling_zero(excess);
        }
        space::turn(
            pose,
            mid,
            DQuat::from_axis_angle(out.cross(along), bend) * arc(lower, along),
        );
        outward.matrix3 * (along * libm::sin(bend / 2.0) + out * libm::cos(bend / 2.0))
    }
}

/// Follows `distance`, then over the last `softness` of `length` approaches it without a corner.
fn softened(distance: f64, length: f64, softness: f32) -> f64 {
    let zone = length * f64::from(unit_weight(softness));
    match distance - (length - zone) {
        into if into > 0.0 && zone > 0.0 => length - zone * libm::exp(-into / zone),
        _ => distance,
    }
}

/// Where a function that is above zero at 0, and below it at pi, crosses.
fn falling_zero(function: impl Fn(f64) -> f64) -> f64 {
    let (mut guess, mut step) = (PI / 2.0, PI / 4.0);
    while step > 1e-8 {
        guess += step.copysign(function(guess));
        step /= 2.0;
    }
    guess
}
