//! Adding a bone map's offsets to keys.

use glam::{Affine3A, Quat};

use crate::anatomy::Anatomy;
use crate::anatomy::geometry::rotation_of;
use crate::clip::{Channel, Property};
use crate::skeleton::Skeleton;

/// Each is a node, and a turn in its parent's space.
#[derive(Debug, Default)]
pub(super) struct LocalOffsets(Vec<(usize, Quat)>);

impl LocalOffsets {
    /// Without those of the nodes that are `taken` care of.
    pub fn new(anatomy: &Anatomy, taken: &[usize]) -> Self {
        let (offsets, stance, skeleton) = match anatomy {
            Anatomy::Humanoid(own) => (&own.offsets, &own.rig.stance, own.skeleton()),
            Anatomy::Creature(own) => (&own.offsets, &own.build.stance, own.skeleton()),
        };
        let local = |&(node, turn): &(usize, Quat)| {
            let above = skeleton
                .parent(node)
                .map_or(Affine3A::from_quat(stance.facing.conjugate()), |parent| {
                    stance.pose[parent]
                });
            Some((
                node,
                rotation_of(above.inverse() * Affine3A::from_quat(turn) * above),
            ))
            .filter(|own| own.1.is_finite())
        };
        Self(
            offsets
                .turns
                .iter()
                .filter(|own| !taken.contains(&own.0))
                .filter_map(local)
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add_to(&self, skeleton: &Skeleton, channels: &mut Vec<Channel>) {
        for &(node, turn) in &self.0 {
            let is_own =
                |channel: &Channel| (channel.node, channel.property) == (node, Property::Rotation);
            if !channels.iter().any(is_own) {
                channels.push(Channel::new(
                    node,
                    Property::Rotation,
                    [0.0],
                    skeleton.rest(node).rotation.to_array().to_vec(),
                ));
            }
            // A spline's slopes turn as its keys do.
            for key in channels
                .iter_mut()
                .filter(|own| is_own(own))
                .flat_map(|own| own.values.chunks_exact_mut(4))
            {
                (turn * Quat::from_slice(key)).write_to_slice(key);
            }
        }
    }
}
