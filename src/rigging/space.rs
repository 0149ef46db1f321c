//! The spaces of a pose's nodes, and turning a joint within them.
//!
//! A joint is turned in its parent's space, where no scale or mirror above it matters. The work is
//! in `f64`, since the angle of a nearly straight limb keeps only half its digits.

use std::ops::Mul;

use glam::{Affine3A, DAffine3, DMat3, DQuat, DVec3, Quat, Vec3, Vec3A, Vec3Swizzles};

use super::kernels::geometry::inverse;
use crate::error::{Error, require};
use crate::math::Transform;
use crate::pose::Pose;
use crate::pose::locals::{ROTATION, TRANSLATION};
use crate::skeleton::{NodeRef, Skeleton};

/// The rotation is taken to be of unit length but for its rounding, which is made up for.
#[inline(always)]
pub(super) fn affine(transform: Transform) -> DAffine3 {
    let rotation = transform.rotation.as_dquat();
    let scale = transform.scale.as_dvec3();
    let axis = rotation.xyz();
    let w = rotation.w;
    let doubled = axis * (4.0 - 2.0 * rotation.length_squared());
    let squares = axis * doubled;
    let spin = doubled * w;
    let [xy, yz, zx] = (axis * doubled.yzx()).to_array();
    DAffine3::from_cols(
        DVec3::new(1.0 - squares.y - squares.z, xy + spin.z, zx - spin.y) * scale.x,
        DVec3::new(xy - spin.z, 1.0 - squares.z - squares.x, yz + spin.x) * scale.y,
        DVec3::new(zx + spin.y, yz - spin.x, 1.0 - squares.x - squares.y) * scale.z,
        transform.translation.as_dvec3(),
    )
}

/// Folds the nodes from `node` up to its ancestor `top`, which is left out. `None` stands for model space.
/// It is a plain loop, since a value that passes through memory costs more here than its arithmetic.
#[inline(always)]
fn fold_up<T>(
    pose: &Pose,
    mut node: Option<usize>,
    top: Option<usize>,
    mut value: T,
    step: impl Fn(usize, T) -> T,
) -> T {
    while let Some(own) = node.filter(|_| node != top) {
        value = step(own, value);
        node = pose.skeleton().parent(own);
    }
    value
}

/// The product of the nodes' own factors, from `top` down to `node`.
#[inline(always)]
fn product<T: Default + Mul<Output = T>>(
    pose: &Pose,
    node: Option<usize>,
    top: Option<usize>,
    factor: impl Fn(usize) -> T,
) -> T {
    let Some(last) = node.filter(|_| node != top) else {
        return T::default();
    };
    fold_up(
        pose,
        pose.skeleton().parent(last),
        top,
        factor(last),
        #[inline(always)]
        |node, below| factor(node) * below,
    )
}

/// From the space of `node` to that of its ancestor `top`. `None` stands for model space.
#[inline]
pub(super) fn relative(pose: &Pose, node: Option<usize>, top: Option<usize>) -> DAffine3 {
    product(
        pose,
        node,
        top,
        #[inline(always)]
        |node| affine(pose.locals.get(node)),
    )
}

/// As [`relative`], only as exactly as the pose is drawn, in a third of the time.
#[inline(always)]
pub(super) fn relative_as_drawn(pose: &Pose, node: Option<usize>, top: Option<usize>) -> Affine3A {
    product(
        pose,
        node,
        top,
        #[inline(always)]
        |node| pose.locals.affine(node),
    )
}

/// Where a node is in the space of its ancestor `top`.
#[inline(always)]
pub(super) fn position_in(pose: &Pose, node: usize, top: Option<usize>) -> DVec3 {
    let own = pose.local(node).translation.as_dvec3();
    fold_up(
        pose,
        pose.skeleton().parent(node),
        top,
        own,
        #[inline(always)]
        |above, point| affine(pose.locals.get(above)).transform_point3(point),
    )
}

/// How the axes of `node` are turned in the space of its ancestor `top`, whatever their lengths. A turn is
/// the same under a mirror as under the half turn about the mirror's normal, which stands for it here.
#[inline(always)]
pub(super) fn orientation(pose: &Pose, node: Option<usize>, top: Option<usize>) -> Quat {
    product(
        pose,
        node,
        top,
        #[inline(always)]
        |node| {
            let Transform {
                rotation, scale, ..
            } = pose.locals.get(node);
            mirrored(rotation, scale)
        },
    )
}

#[inline(always)]
pub(super) fn mirrored(rotation: Quat, scale: Vec3) -> Quat {
    match Vec3A::from(scale).is_negative_bitmask() {
        0b000 | 0b111 => rotation,
        0b001 | 0b110 => rotation * Quat::from_xyzw(1.0, 0.0, 0.0, 0.0),
        0b010 | 0b101 => rotation * Quat::from_xyzw(0.0, 1.0, 0.0, 0.0),
        _ => rotation * Quat::from_xyzw(0.0, 0.0, 1.0, 0.0),
    }
}

/// From a node's space to model space.
pub(super) fn frame(pose: &Pose, node: usize) -> DAffine3 {
    relative(pose, Some(node), None)
}

/// From the space of a node's parent to model space.
pub(super) fn parent_frame(pose: &Pose, node: usize) -> DAffine3 {
    relative(pose, pose.skeleton().parent(node), None)
}

/// A model-space point in the space of a node's parent, if it is finite there.
pub(super) fn seen_from_parent(pose: &Pose, node: usize, point: Vec3) -> Option<DVec3> {
    let seen = inverse(parent_frame(pose, node))?.transform_point3(point.as_dvec3());
    seen.is_finite().then_some(seen)
}

/// How far a node is from a point, in model space.
pub(super) fn distance(pose: &Pose, node: usize, point: Vec3) -> f32 {
    position_in(pose, node, None).distance(point.as_dvec3()) as f32
}

/// The rotation in a matrix that does not mirror.
pub(super) fn rotation_of(matrix: DMat3) -> DQuat {
    let split = Transform::from_affine(Affine3A::from_mat3(matrix.as_mat3()));
    split.rotation.as_dquat().normalize()
}

/// Sets a joint's rotation, unless it is not finite.
#[inline]
pub(super) fn set_rotation(pose: &mut Pose, node: usize, rotation: Quat) {
    if rotation.is_finite() {
        pose.locals.set_part(node, ROTATION, rotation.to_array());
    }
}

/// Turns a joint by a rotation given in its parent's space.
#[inline(always)]
pub(super) fn turn(pose: &mut Pose, node: usize, rotation: DQuat) {
    let turned = rotation * pose.local(node).rotation.as_dquat();
    let squared = turned.length_squared();
    // One of Newton's steps is enough for what only rounding has taken from unit length.
    let scale = if (squared - 1.0).abs() < 1e-4 {
        1.5 - 0.5 * squared
    } else {
        squared.sqrt().recip()
    };
    set_rotation(pose, node, (turned * scale).as_quat());
}

/// Gives a joint this [orientation] in model space.
pub(super) fn orient(pose: &mut Pose, node: usize, wanted: Quat) {
    let above = orientation(pose, pose.skeleton().parent(node), None);
    let mirror = mirrored(Quat::IDENTITY, pose.locals.get(node).scale);
    set_rotation(
        pose,
        node,
        (above.conjugate() * (wanted * mirror.conjugate())).normalize(),
    );
}

/// Turns a joint by a rotation given in model space.
#[inline]
pub(crate) fn turn_in_model_space(pose: &mut Pose, node: usize, rotation: Quat) {
    let above = orientation(pose, pose.skeleton().parent(node), None);
    turn(
        pose,
        node,
        (above.conjugate() * rotation * above).as_dquat(),
    );
}

/// Moves a node by a vector. `parent` leads from its parent's space to the vector's.
pub(super) fn slide(pose: &mut Pose, node: usize, parent: DAffine3, by: DVec3) {
    let Some(into_parent) = inverse(parent) else {
        return;
    };
    let moved = (pose.local(node).translation.as_dvec3() + into_parent.matrix3 * by).as_vec3();
    if moved.is_finite() {
        pose.locals
            .set_part(node, TRANSLATION, moved.extend(0.0).to_array());
    }
}

/// Keeps `weight` of a joint's turn away from `before`.
#[inline]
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
