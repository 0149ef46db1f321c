//! How far a joint may turn from rest.

use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;

use glam::{DQuat, DVec3, Vec3};

use super::kernels::geometry;
use super::space::{self, parent_frame, relative};
use crate::error::{Error, require};
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// In radians: how near to its bound a joint counts as being at it.
const AT_THE_BOUND: f64 = 1e-6;

/// How far a joint of a [`Chain`](super::Chain) may turn from its rest rotation, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointLimit(Shape);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Hinge { axis: DVec3, least: f64, most: f64 },
    Cone { swing: f64, twist: f64 },
}

impl JointLimit {
    /// The joint turns only about `axis`, which is given in model space in the rest pose, and only
    /// through these angles, by the right-hand rule. They lie between -pi and pi.
    pub fn hinge(axis: Vec3, angles: RangeInclusive<f32>) -> Self {
        let (least, most) = angles.into_inner();
        Self(Shape::Hinge {
            axis: axis.as_dvec3(),
            least: least.into(),
            most: most.into(),
        })
    }

    /// The bone points at most `swing` away from where it rests, and rolls at most `twist` either way.
    /// Both lie between 0 and pi.
    pub fn cone(swing: f32, twist: f32) -> Self {
        Self(Shape::Cone {
            swing: swing.into(),
            twist: twist.into(),
        })
    }
}

/// A limit in the space of its joint's parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    shape: Shape,
    rest: DQuat,
    /// At rest, and of unit length.
    bone: DVec3,
}

/// A way in which a joint can turn from where it is.
#[derive(Clone, Copy, Default)]
pub(super) struct Freedom {
    /// Zero if there is no such way.
    pub axis: DVec3,
    pub is_at_least: bool,
    pub is_at_most: bool,
}

impl Freedom {
    pub fn unbounded(axis: DVec3) -> Self {
        Self {
            axis,
            ..Self::default()
        }
    }

    fn between(axis: DVec3, angle: f64, least: f64, most: f64) -> Self {
        Self {
            axis,
            is_at_least: angle <= least + AT_THE_BOUND,
            is_at_most: angle >= most - AT_THE_BOUND,
        }
    }
}

impl Limit {
    /// For the bone from `joint` to `next`.
    pub fn new(
        skeleton: &Skeleton,
        joint: usize,
        next: usize,
        JointLimit(mut shape): JointLimit,
    ) -> Result<Self, Error> {
        let rest = &Pose::new(skeleton);
        let half_turn = f64::from(std::f32::consts::PI);
        match &mut shape {
            Shape::Hinge { axis, least, most } => {
                require!(
                    -half_turn <= *least && least <= most && *most <= half_turn,
                    "limit",
                    "the angles must rise, between -pi and pi"
                );
                let above = parent_frame(rest, joint).matrix3;
                let unit = space::unit_direction("limit", axis.as_vec3())?;
                // A mirror turns the right-hand rule round.
                *axis =
                    (above.transpose() * unit).normalize_or(unit) * above.determinant().signum();
            }
            Shape::Cone { swing, twist } => {
                let is_angle = |angle: &f64| (0.0..=half_turn).contains(angle);
                require!(
                    is_angle(swing) && is_angle(twist),
                    "limit",
                    "the angles must lie between 0 and pi"
                );
            }
        }
        let local = rest.local(joint);
        let parent = skeleton.parent(joint);
        let bone = relative(rest, Some(next), parent).translation - local.translation.as_dvec3();
        Ok(Self {
            shape,
            rest: local.rotation.as_dquat().normalize(),
            bone: bone.normalize_or(DVec3::Y),
        })
    }

    /// The nearest rotation that is allowed.
    pub fn clamp(&self, rotation: DQuat) -> DQuat {
        let turn = rotation * self.rest.conjugate();
        let held = match self.shape {
            Shape::Hinge { axis, least, most } => DQuat::from_axis_angle(
                axis,
                angle_near(turn, axis, least.midpoint(most)).clamp(least, most),
            ),
            Shape::Cone { swing, twist } => {
                let (axis, swung) = self.swing(turn);
                let rolled = angle_near(turn, self.bone, 0.0).clamp(-twist, twist);
                DQuat::from_axis_angle(axis, swung.min(swing))
                    * DQuat::from_axis_angle(self.bone, rolled)
            }
        };
        (held * self.rest).normalize()
    }

    /// The rotation that is this share of the way through a hinge's range. A cone has no such way.
    pub fn part_way(&self, share: f64) -> Option<DQuat> {
        let Shape::Hinge { axis, least, most } = self.shape else {
            return None;
        };
        Some(DQuat::from_axis_angle(axis, least + (most - least) * share) * self.rest)
    }

    /// For a rotation that is allowed.
    pub fn freedoms(&self, rotation: DQuat) -> [Freedom; 3] {
        let turn = rotation * self.rest.conjugate();
        match self.shape {
            Shape::Hinge { axis, least, most } => {
                let angle = angle_near(turn, axis, least.midpoint(most));
                [
                    Freedom::between(axis, angle, least, most),
                    Freedom::default(),
                    Freedom::default(),
                ]
            }
            Shape::Cone { swing, twist } => {
                let (axis, swung) = self.swing(turn);
                let bone = turn * self.bone;
                // Going round the cone without rolling is a turn about the difference of its axis and the bone.
                let around = (self.bone - bone).normalize_or(axis.cross(bone));
                let is_rigid = swing < AT_THE_BOUND;
                [
                    Freedom::between(axis, swung, -swing, swing),
                    Freedom::unbounded(if is_rigid { DVec3::ZERO } else { around }),
                    Freedom::between(bone, angle_near(turn, self.bone, 0.0), -twist, twist),
                ]
            }
        }
    }

    /// The axis and the angle of the shortest turn that takes the bone where `turn` does.
    fn swing(&self, turn: DQuat) -> (DVec3, f64) {
        let bone = turn * self.bone;
        let axis = Some(self.bone.cross(bone)).filter(|axis| axis.length() > 1e-9);
        (
            axis.map_or_else(|| self.bone.any_orthonormal_vector(), DVec3::normalize),
            geometry::angle(self.bone, bone),
        )
    }
}

/// How far a rotation twists about the unit `axis`, within half a turn of `middle`.
fn angle_near(rotation: DQuat, axis: DVec3, middle: f64) -> f64 {
    let angle = 2.0 * libm::atan2(rotation.xyz().dot(axis), rotation.w);
    middle + (angle - middle + PI).rem_euclid(TAU) - PI
}
