use glam::{Affine3A, Quat, Vec3};

use crate::rigging::options::setters;

/// Where a [`FullBody`](super::FullBody) is to take one node, in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goal {
    /// A hand, a foot, a joint of the trunk, the neck or the tail, or anything that one of those carries.
    pub node: usize,
    /// What goes there, in the node's space: a palm, or the tip of a sword. By default it is the node itself.
    pub offset: Affine3A,
    /// Where it goes.
    pub position: Vec3,
    /// Its rotation there. Without one, a hand turns with its forearm, and a foot stays as it is.
    pub rotation: Option<Quat>,
    /// How far it goes, from 0 to 1. The default is 1.
    pub weight: f32,
}

impl Goal {
    /// For a node's position alone.
    pub fn new(node: usize, position: Vec3) -> Self {
        Self {
            node,
            position,
            offset: Affine3A::IDENTITY,
            rotation: None,
            weight: 1.0,
        }
    }
}

setters!(Goal {
    with_offset => offset: Affine3A,
    with_rotation => rotation: Quat,
    with_weight => weight: f32,
});
