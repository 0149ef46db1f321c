//! The description that springs are built from.

use glam::Vec3;

use super::collider::{CheckedCollider, Collider};
use crate::error::{Error, require};
use crate::rigging::{PlaneConstraint, space};
use crate::skeleton::{NodeRef, Skeleton};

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
    /// How far the bone stays from colliders. The default is 0.02.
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

/// One strand of hair, a tail, or a strip of a cape.
#[derive(Clone, Debug)]
#[must_use]
pub struct SpringChain {
    joints: Vec<NodeRef>,
    options: Vec<SpringOptions>,
    tip: Option<Vec3>,
    colliders: Vec<Collider>,
    center: Option<NodeRef>,
    plane: Option<PlaneConstraint>,
}

/// A [`SpringChain`] that has been checked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CheckedChain {
    pub joints: Vec<usize>,
    pub options: Vec<SpringOptions>,
    pub tip: Option<Vec3>,
    pub colliders: Vec<CheckedCollider>,
    pub center: Option<usize>,
    pub plane: Option<PlaneConstraint>,
}

impl CheckedChain {
    /// The description that gives this chain.
    pub fn chain(&self) -> SpringChain {
        SpringChain {
            joints: self.joints.iter().map(|&joint| joint.into()).collect(),
            options: self.options.clone(),
            tip: self.tip,
            colliders: self
                .colliders
                .iter()
                .map(|own| Collider::new(own.node, own.shape))
                .collect(),
            center: self.center.map(Into::into),
            plane: self.plane,
        }
    }

    /// The joints that turn.
    pub fn heads(&self) -> &[usize] {
        &self.joints[..self.joints.len() - usize::from(self.tip.is_none())]
    }
}

impl SpringChain {
    /// Takes joints from the top down. Each swings the next as its tail, so the last does not turn.
    pub fn new(
        joints: impl IntoIterator<Item = impl Into<NodeRef>>,
        options: SpringOptions,
    ) -> Self {
        Self::varying(joints.into_iter().map(|joint| (joint, options)))
    }

    /// As [`new`](Self::new), with options for each joint.
    pub(crate) fn varying(
        joints: impl IntoIterator<Item = (impl Into<NodeRef>, SpringOptions)>,
    ) -> Self {
        let (joints, options) = joints
            .into_iter()
            .map(|(joint, options)| (joint.into(), options))
            .unzip();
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

    /// Adds shapes that its bones stay out of.
    pub fn with_colliders(mut self, colliders: impl IntoIterator<Item = Collider>) -> Self {
        self.colliders.extend(colliders);
        self
    }

    /// Makes the chain feel only movement relative to this node, not its travel through the world.
    pub fn with_center(self, node: impl Into<NodeRef>) -> Self {
        let center = Some(node.into());
        Self { center, ..self }
    }

    /// Holds the tails in a plane, which is in model space. Where its rotation is locked, the
    /// joints slide along the plane and do not turn.
    pub fn with_plane(self, plane: PlaneConstraint) -> Self {
        let plane = Some(plane);
        Self { plane, ..self }
    }

    /// How many joints, from the first on, turn.
    pub(crate) fn head_count(&self) -> usize {
        self.joints
            .len()
            .saturating_sub(usize::from(self.tip.is_none()))
    }

    /// Checks the chain, and marks its joints in `taken`, which has a flag for each node.
    pub(crate) fn claim(
        &self,
        skeleton: &Skeleton,
        taken: &mut [bool],
    ) -> Result<CheckedChain, Error> {
        let joints = space::line(
            skeleton,
            self.joints.iter().cloned(),
            2 - usize::from(self.tip.is_some()),
        )?;
        let heads = &joints[..self.head_count()];
        let is_amount = |number: &f32| (0.0..f32::INFINITY).contains(number);
        for (index, (&joint, options)) in joints.iter().zip(&self.options).enumerate() {
            let amounts = [options.stiffness, options.damping, options.radius];
            require!(
                amounts.iter().all(is_amount) && options.gravity.is_finite(),
                format!("joints[{index}]"),
                "an option is negative or not finite"
            );
            require!(
                index >= heads.len() || !taken[joint],
                format!("joints[{index}]"),
                "node {joint} is in another chain"
            );
        }
        let colliders = (self.colliders.iter().enumerate())
            .map(|(index, collider)| collider.check(skeleton, format_args!("colliders[{index}]")))
            .collect::<Result<_, _>>()?;
        require!(
            self.tip.is_none_or(|tip| tip.is_finite()),
            "tip",
            "a number is not finite"
        );
        let center = self
            .center
            .as_ref()
            .map(|node| node.resolve(skeleton, "center"))
            .transpose()?;
        heads.iter().for_each(|&joint| taken[joint] = true);
        Ok(CheckedChain {
            joints,
            options: self.options.clone(),
            tip: self.tip,
            colliders,
            center,
            plane: self.plane,
        })
    }
}
