//! What a ragdoll tells a physics engine.

use glam::Vec3;

use crate::math::Transform;

/// One rigid part of a [`Ragdoll`](super::Ragdoll). Its space has its origin at its joint and x along the
/// limb, and no scale. Lengths are in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The humanoid bone's name, such as `"leftLowerArm"`; or `"spine"` or `"chest"`. A creature's are such as `"leftHindFoot"`.
    pub name: &'static str,
    /// The node that it stands for.
    pub node: usize,
    /// The ends of its capsule's axis, in its own space.
    pub ends: [Vec3; 2],
    /// Its capsule's radius.
    pub radius: f32,
    /// In kilograms.
    pub mass: f32,
    /// What joins it to the body above. The hips have none.
    pub joint: Option<BodyJoint>,
}

/// A ball joint between the origin of a body and a frame on its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyJoint {
    /// The index of the parent body, which is lower than the body's own.
    pub parent: usize,
    /// In the parent's space: where the body is when the joint is in the middle of its range.
    pub frame: Transform,
    /// How far the body may turn from there either way, in radians: about x, which is its twist, and about
    /// y and z. A knee or an elbow is a hinge about z, and has 0 for the other two.
    pub limits: Vec3,
}

/// Where the animation has a body, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyTarget {
    /// Of the body's space. Its scale is 1.
    pub transform: Transform,
    /// Of the middle of its capsule, which is its centre of mass.
    pub velocity: Vec3,
    /// An axis times radians a second.
    pub angular_velocity: Vec3,
}

/// How a fallen character lies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Landing {
    /// Whether it is on its back.
    pub is_face_up: bool,
    /// The level direction that it will face when it has got up: where its feet point if it is on its
    /// back, and otherwise where its head does.
    pub forward: Vec3,
}
