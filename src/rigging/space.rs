//! The spaces of a pose's nodes, and turning a joint within them.
//!
//! A joint is turned in its parent's space, where no scale or mirror above it matters. The work is
//! in `f64`, since the angle of a nearly straight limb keeps only half its digits.

use glam::{Affine3A, DAffine3, DMat3, DQuat, DVec3, Quat, Vec3};

use crate::error::{Error, require};
use crate::math::Transform;
use crate::pose::Pose;
use crate::skeleton::{NodeRef, Skeleton};

pub(super) fn affine(transform: Transform) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        transform.scale.as_dvec3(),
        transform.rotation.as_dquat().normalize(),
        transform.translation.as_dvec3(),
    )
}

/// From the space of `node` to that of its ancestor `top`. `None` stands for model space.
pub(super) fn relative(pose: &Pose, node: Option<usize>, top: Option<usize>) -> DAffine3 {
    std::iter::successors(node, |&node| pose.skeleton().parent(node))
        .take_while(|&node| Some(node) != top)
        .fold(DAffine3::IDENTITY, |below, node| {
            affine(pose.local(node)) * below
        })
}

/// From a node's space to model space.
pub(super) fn frame(pose: &Pose, node: usize) -> DAffine3 {
    relative(pose, Some(node), None)
}

/// From the space of a node's parent to model space.
pub(super) fn parent_frame(pose: &Pose, node: usize) -> DAffine3 {
    relative(pose, pose.skeleton().parent(node), None)
}

/// The inverse, unless a scale of zero has flattened the space.
pub(super) fn inverse(frame: DAffine3) -> Option<DAffine3> {
    (frame.matrix3.determinant() != 0.0)
        .then(|| frame.inverse())
        .filter(|inverse| inverse.is_finite())
}

/// A model-space point in the space of a node's parent, if it is finite there.
pub(super) fn seen_from_parent(pose: &Pose, node: usize, point: Vec3) -> Option<DVec3> {
    let seen = inverse(parent_frame(pose, node))?.transform_point3(point.as_dvec3());
    seen.is_finite().then_some(seen)
}

/// How far a node is from a point, in model space.
pub(super) fn distance(pose: &Pose, node: usize, point: Vec3) -> f32 {
    frame(pose, node).translation.distance(point.as_dvec3()) as f32
}

/// The shortest turn between vectors of any length; none if either is zero.
pub(super) fn arc(from: DVec3, to: DVec3) -> DQuat {
    match (from.try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => DQuat::from_rotation_arc(from, to).normalize(),
        _ => DQuat::IDENTITY,
    }
}

/// From 0 to pi; 0 if either vector is zero.
pub(super) fn angle(from: DVec3, to: DVec3) -> f64 {
    libm::atan2(from.cross(to).length(), from.dot(to) + 0.0)
}

/// The turn about the unit `axis` that takes `from` nearest to `to`.
pub(super) fn turn_about(axis: DVec3, from: DVec3, to: DVec3) -> DQuat {
    let [from, to] = [from, to].map(|v| v.normalize_or_zero().reject_from_normalized(axis));
    if from.length().min(to.length()) < 1e-6 {
        return DQuat::IDENTITY;
    }
    DQuat::from_axis_angle(axis, libm::atan2(from.cross(to).dot(axis), from.dot(to)))
}

/// The part of a rotation that is about the unit `axis`.
pub(super) fn twist(rotation: DQuat, axis: DVec3) -> DQuat {
    let twist = rotation
        .xyz()
        .project_onto_normalized(axis)
        .extend(rotation.w);
    // A half turn about any axis across it has no twist but its rounding.
    if twist.length() > 1e-6 {
        DQuat::from_vec4(twist.normalize())
    } else {
        DQuat::IDENTITY
    }
}

/// How far from straight two bones must bend for their ends to be `span` apart, or nearest to it.
pub(super) fn bend_for(upper: f64, lower: f64, span: f64) -> f64 {
    let cosine = (span * span - upper * upper - lower * lower) / (2.0 * upper * lower);
    libm::acos(cosine.clamp(-1.0, 1.0))
}

/// The rotation in a matrix that does not mirror.
pub(super) fn rotation_of(matrix: DMat3) -> DQuat {
    let split = Transform::from_affine(Affine3A::from_mat3(matrix.as_mat3()));
    split.rotation.as_dquat().normalize()
}

/// Sets a joint's rotation, unless it is not finite.
pub(super) fn set_rotation(pose: &mut Pose, node: usize, rotation: Quat) {
    if rotation.is_finite() {
        let local = pose.local(node);
        pose.set_local(node, Transform { rotation, ..local });
    }
}

/// Turns a joint by a rotation given in its parent's space.
pub(super) fn turn(pose: &mut Pose, node: usize, rotation: DQuat) {
    let turned = rotation * pose.local(node).rotation.as_dquat();
    set_rotation(pose, node, turned.normalize().as_quat());
}

/// Moves a node by a vector. `parent` leads from its parent's space to the vector's.
pub(super) fn slide(pose: &mut Pose, node: usize, parent: DAffine3, by: DVec3) {
    let Some(into_parent) = inverse(parent) else {
        return;
    };
    let mut local = pose.local(node);
    local.translation = (local.translation.as_dvec3() + into_parent.matrix3 * by).as_vec3();
    if local.translation.is_finite() {
        pose.set_local(node, local);
    }
}

/// Keeps `weight` of a joint's turn away from `before`.
pub(super) fn weaken(pose: &mut Pose, node: usize, before: Quat, weight: f32) {
    if weight < 1.0 {
        let rotation = before.slerp(pose.local(node).rotation, weight).normalize();
        set_rotation(pose, node, rotation);
    }
}

/// The indices of `least` joints or more, each of which must be somewhere below the one before.
pub(super) fn line(
    skeleton: &Skeleton,
    joints: impl IntoIterator<Item = impl Into<NodeRef>>,
    least: usize,
) -> Result<Vec<usize>, Error> {
    let mut line: Vec<usize> = Vec::new();
    for (index, joint) in joints.into_iter().enumerate() {
        let place = format!("joints[{index}]");
        let joint = joint.into().resolve(skeleton, &place)?;
        if let Some(&above) = line.last() {
            require!(
                skeleton.is_above(above, joint),
                place,
                "node {joint} is not below node {above}"
            );
        }
        line.push(joint);
    }
    require!(line.len() >= least, "joints", "at least {least} are needed");
    Ok(line)
}

/// A direction of any length as a unit vector.
pub(super) fn unit_direction(place: &str, direction: Vec3) -> Result<DVec3, Error> {
    let unit = direction.as_dvec3().try_normalize();
    unit.ok_or_else(|| Error::invalid(place, "the direction is zero or not finite"))
}
