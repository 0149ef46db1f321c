//! How far a joint may turn from rest.

use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;

use glam::{DQuat, DVec3, Quat, Vec3};

use super::kernels::geometry;
use super::range::Range;
use super::space::{self, parent_frame, relative};
use crate::error::{Error, require};
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// In radians: how near to its bound a joint counts as being at it.
const AT_THE_BOUND: f64 = 1e-6;

/// How far a joint may turn from its rest rotation, in radians. It serves a [`Chain`](super::Chain), a
/// [`FullBody`](super::FullBody) and a [`Ragdoll`](crate::ragdoll::Ragdoll).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointLimit(Shape);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Hinge { axis: DVec3, least: f64, most: f64 },
    Cone { swing: f64, twist: f64 },
    Ball(Range),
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

    /// The joint turns by at most `angles` either way about its x, y and z, from the `middle` of its range. x is along the bone.
    /// `axes` turns model space's axes to the joint's in the rest pose, and `middle` to those that it has when it alone has turned there.
    pub fn ball(axes: Quat, middle: Quat, angles: Vec3) -> Self {
        Self(Shape::Ball(Range {
            axes,
            middle,
            angles,
            is_round: false,
        }))
    }

    pub(super) fn check(self) -> Result<(), Error> {
        let half_turn = f64::from(std::f32::consts::PI);
        let are_angles =
            |angles: &[f64]| angles.iter().all(|angle| (0.0..=half_turn).contains(angle));
        let is_sound = match self.0 {
            Shape::Hinge { axis, least, most } => {
                let rises = -half_turn <= least && least <= most && most <= half_turn;
                require!(rises, "limit", "the angles must rise, between -pi and pi");
                space::unit_direction("limit", axis.as_vec3()).map(|_| true)?
            }
            Shape::Cone { swing, twist } => are_angles(&[swing, twist]),
            Shape::Ball(Range {
                axes,
                middle,
                angles,
                ..
            }) => {
                require!(
                    axes.is_normalized() && middle.is_normalized(),
                    "limit",
                    "a rotation is not of unit length"
                );
                are_angles(&angles.as_dvec3().to_array())
            }
        };
        require!(is_sound, "limit", "the angles must lie between 0 and pi");
        Ok(())
    }

    /// In model space in the rest pose, for a bone that points this way there.
    pub(crate) fn range(self, bone: Vec3) -> Result<Range, Error> {
        self.check()?;
        Ok(match self.0 {
            Shape::Hinge { axis, least, most } => {
                let axis = axis.normalize().as_vec3();
                let axes = Range::axes(
                    bone.reject_from_normalized(axis)
                        .normalize_or(axis.any_orthonormal_vector()),
                    axis.cross(bone),
                );
                let axes = Quat::from_rotation_arc(axes * Vec3::Z, axis) * axes;
                Range {
                    middle: Quat::from_axis_angle(axis, least.midpoint(most) as f32) * axes,
                    angles: Vec3::Z * (0.5 * (most - least)) as f32,
                    is_round: false,
                    axes,
                }
            }
            Shape::Cone { swing, twist } => {
                let axes = Range::axes(bone, Vec3::Z);
                Range {
                    middle: axes,
                    angles: DVec3::new(twist, swing, swing).as_vec3(),
                    is_round: true,
                    axes,
                }
            }
            Shape::Ball(range) => range,
        })
    }

    /// A hinge's unit axis and its angles.
    pub(super) fn as_hinge(self) -> Option<(Vec3, [f32; 2])> {
        let Shape::Hinge { axis, least, most } = self.0 else {
            return None;
        };
        Some((axis.normalize().as_vec3(), [least as f32, most as f32]))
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
        limit: JointLimit,
    ) -> Result<Self, Error> {
        limit.check()?;
        let (rest, JointLimit(mut shape)) = (&Pose::new(skeleton), limit);
        match &mut shape {
            Shape::Hinge { axis, .. } => {
                let (above, unit) = (parent_frame(rest, joint).matrix3, axis.normalize());
                // A mirror turns the right-hand rule round.
                *axis =
                    (above.transpose() * unit).normalize_or(unit) * above.determinant().signum();
            }
            Shape::Cone { .. } => {}
            Shape::Ball(range) => {
                let above = space::orientation(rest, skeleton.parent(joint), None);
                *range = range.within(above, above);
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
            Shape::Ball(range) => {
                let angles = range.angles_of(turn.as_quat());
                range
                    .turn_of(angles.clamp(-range.angles, range.angles))
                    .as_dquat()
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
            Shape::Ball(range) => {
                let (angles, bone) = (
                    range.angles_of(turn.as_quat()),
                    turn * (range.axes * Vec3::X).as_dvec3(),
                );
                [0, 1, 2].map(|axis| {
                    // A swing's axis turns by half of the swing.
                    let half = range.turn_of(0.5 * angles.with_x(0.0)) * range.axes;
                    let own = if axis == 0 {
                        bone
                    } else {
                        (half * Vec3::AXES[axis]).as_dvec3()
                    };
                    let most = f64::from(range.angles[axis]) - 10.0 * AT_THE_BOUND;
                    Freedom::between(own, angles[axis].into(), -most, most)
                })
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
