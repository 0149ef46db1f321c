//! The description that springs are built from.

use glam::Vec3;

use crate::error::{Error, require};
use crate::rigging::{PlaneConstraint, space};
use crate::skeleton::Skeleton;

/// How a spring bone moves. Lengths are in model units, and the defaults suit hair in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpringOptions {
    /// The acceleration of the bone's tail in the direction that the pose gives the bone. At the
    /// strength of gravity, a level bone droops by 45 degrees. The default is 30.
    pub stiffness: f32,
    /// The rate at which the tail loses speed, per second. The default is 10.
    pub damping: f32,
    /// An acceleration along the world's axes. The default is 9.8 down y.
    pub gravity: Vec3,
    /// How far the tail stays from colliders. The default is 0.02.
    pub radius: f32,
}

impl Default for SpringOptions {
    fn default() -> Self {
        Self {
            stiffness: 30.0,
            damping: 10.0,
            gravity: Vec3::NEG_Y * 9.8,
            radius: 0.02,
        }
    }
}

/// A shape that a node carries, and that keeps spring bones out. Its points are in the node's
/// space, and its radius is in model units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    pub(super) node: usize,
    pub(super) ends: [Vec3; 2],
    pub(super) radius: f32,
}

impl Collider {
    /// All within `radius` of a point.
    pub fn sphere(node: usize, center: Vec3, radius: f32) -> Self {
        Self::capsule(node, [center; 2], radius)
    }

    /// All within `radius` of the line between two points.
    pub fn capsule(node: usize, ends: [Vec3; 2], radius: f32) -> Self {
        Self { node, ends, radius }
    }
}

/// One strand of hair, a tail, or a strip of a cape.
#[derive(Clone, Debug)]
#[must_use]
pub struct SpringChain {
    pub(super) joints: Vec<usize>,
    pub(super) options: Vec<SpringOptions>,
    pub(super) tip: Option<Vec3>,
    pub(super) colliders: Vec<Collider>,
    pub(super) center: Option<usize>,
    pub(super) plane: Option<PlaneConstraint>,
}

impl SpringChain {
    /// Takes joints from the top down. Each swings the next as its tail, so the last does not turn.
    pub fn new(joints: impl IntoIterator<Item = usize>, options: SpringOptions) -> Self {
        Self::varying(joints.into_iter().map(|joint| (joint, options)))
    }

    /// As [`new`](Self::new), with options for each joint.
    pub fn varying(joints: impl IntoIterator<Item = (usize, SpringOptions)>) -> Self {
        let (joints, options) = joints.into_iter().unzip();
        Self {
            joints,
            options,
            tip: None,
            colliders: Vec::new(),
            center: None,
            plane: None,
        }
    }

    /// Makes the last joint turn too, with this point of its own space as its tail.
    pub fn with_tip(self, tip: Vec3) -> Self {
        let tip = Some(tip);
        Self { tip, ..self }
    }

    /// Adds shapes that the tails stay out of.
    pub fn with_colliders(mut self, colliders: impl IntoIterator<Item = Collider>) -> Self {
        self.colliders.extend(colliders);
        self
    }

    /// Makes the chain feel only movement relative to this node, not its travel through the world.
    pub fn with_center(self, node: usize) -> Self {
        let center = Some(node);
        Self { center, ..self }
    }

    /// Holds the tails in a plane, which is in model space. Where its rotation is locked, the
    /// joints slide along the plane and do not turn.
    pub fn in_plane(self, plane: PlaneConstraint) -> Self {
        let plane = Some(plane);
        Self { plane, ..self }
    }

    /// The joints that turn.
    pub(crate) fn heads(&self) -> &[usize] {
        let still = usize::from(self.tip.is_none());
        &self.joints[..self.joints.len().saturating_sub(still)]
    }

    /// Checks the chain, and marks its joints in `taken`, which has a flag for each node.
    pub(crate) fn claim(&self, skeleton: &Skeleton, taken: &mut [bool]) -> Result<(), Error> {
        space::check_line(skeleton, &self.joints, 2 - usize::from(self.tip.is_some()))?;
        let is_amount = |number: &f32| (0.0..f32::INFINITY).contains(number);
        for (index, (&joint, options)) in self.heads().iter().zip(&self.options).enumerate() {
            let amounts = [options.stiffness, options.damping, options.radius];
            require!(
                amounts.iter().all(is_amount) && options.gravity.is_finite(),
                format!("joints[{index}]"),
                "an option is negative or not finite"
            );
            require!(
                !taken[joint],
                format!("joints[{index}]"),
                "node {joint} is in another chain"
            );
        }
        for (index, collider) in self.colliders.iter().enumerate() {
            require!(
                collider.node < skeleton.node_count()
                    && is_amount(&collider.radius)
                    && collider.ends.iter().all(|end| end.is_finite()),
                format!("colliders[{index}]"),
                "the node does not exist, the radius is negative, or a number is not finite"
            );
        }
        require!(
            self.tip.is_none_or(|tip| tip.is_finite()),
            "tip",
            "a number is not finite"
        );
        if let Some(center) = self.center {
            space::check_node(skeleton, "center", center)?;
        }
        self.heads().iter().for_each(|&joint| taken[joint] = true);
        Ok(())
    }
}
