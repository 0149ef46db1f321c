//! Turning postures into channels of the target's own tree.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};

use crate::anatomy::geometry::{position_of, rotation_of};
use crate::anatomy::posture::Posture;
use crate::anatomy::stance::Stance;
use crate::clip::{Channel, Property};
use crate::skeleton::Skeleton;

/// A channel that changes by less than this, in leg lengths or a quaternion's numbers, only
/// trembles with rounding.
const ROUNDING: f32 = 2e-5;

pub(super) struct Keys<'a> {
    skeleton: &'a Skeleton,
    stance: &'a Stance,
    /// The joints that are posed and all above them, parents first.
    order: Vec<usize>,
    /// By node, for those that are posed: their translations and rotations.
    channels: Vec<Option<[Channel; 2]>>,
    transforms: Vec<Affine3A>,
}

impl<'a> Keys<'a> {
    pub fn new(
        skeleton: &'a Skeleton,
        stance: &'a Stance,
        posed: impl Iterator<Item = usize>,
        times: &Arc<[f32]>,
    ) -> Self {
        let mut channels = vec![None; skeleton.node_count()];
        for node in posed {
            let properties = [Property::Translation, Property::Rotation];
            channels[node] = Some(
                properties.map(|property| Channel::new(node, property, times.clone(), Vec::new())),
            );
        }
        let mut is_needed: Vec<bool> = channels.iter().map(Option::is_some).collect();
        for node in skeleton.depth_first().rev() {
            if let Some(parent) = skeleton.parent(node) {
                is_needed[parent] |= is_needed[node];
            }
        }
        Self {
            skeleton,
            stance,
            order: skeleton
                .depth_first()
                .filter(|&node| is_needed[node])
                .collect(),
            transforms: vec![Affine3A::IDENTITY; channels.len()],
            channels,
        }
    }

    pub fn push(&mut self, posture: &Posture) {
        let (skeleton, stance) = (self.skeleton, self.stance);
        let upright = Affine3A::from_quat(stance.facing.conjugate());
        for &node in &self.order {
            let parent = skeleton
                .parent(node)
                .map_or(upright, |parent| self.transforms[parent]);
            let mut local = skeleton.rest(node);
            if let Some([translations, rotations]) = &mut self.channels[node] {
                // A joint keeps its scale, so any mirroring in that is no part of its rotation.
                let axes = Mat3::from_quat(posture.turns[node])
                    * Mat3::from(stance.pose[node].matrix3)
                    * Mat3::from_diagonal(local.scale.signum());
                let wanted = parent.inverse()
                    * Affine3A::from_mat3_translation(axes, posture.positions[node]);
                if wanted.is_finite() {
                    local.translation = position_of(wanted);
                    local.rotation = rotation_of(wanted);
                }
                translations.values.extend(local.translation.to_array());
                let before = rotations
                    .values
                    .last_chunk()
                    .map_or(skeleton.rest(node).rotation, |&last| {
                        glam::Quat::from_array(last)
                    });
                rotations
                    .values
                    .extend((local.rotation * before.dot(local.rotation).signum()).to_array());
            }
            self.transforms[node] = parent * local.to_affine();
        }
    }

    /// Channels that never change get one key, which is free to play, or none if they rest.
    pub fn finish(self, leg_length: f32) -> Vec<Channel> {
        let skeleton = self.skeleton;
        let mut all = Vec::new();
        for [translations, rotations] in self.channels.into_iter().flatten() {
            let node = translations.node;
            let parent = skeleton
                .parent(node)
                .map_or(Affine3A::IDENTITY, |parent| self.transforms[parent]);
            let unit = parent.transform_vector3(Vec3::ONE.normalize()).length();
            // Rounding grows with the distance from the origin.
            let extent = leg_length + 0.1 * position_of(self.transforms[node]).length();
            let rest = skeleton.rest(node);
            all.extend(settled(
                translations,
                &rest.translation.to_array(),
                ROUNDING * extent / unit,
            ));
            all.extend(settled(rotations, &rest.rotation.to_array(), ROUNDING));
        }
        all
    }
}

fn settled(channel: Channel, rest: &[f32], tolerance: f32) -> Option<Channel> {
    let stays_at = |value: &[f32]| {
        let mut pairs = channel.values.iter().zip(value.iter().cycle());
        pairs.all(|(a, b)| (a - b).abs() <= tolerance)
    };
    let first = &channel.values[..rest.len()];
    if stays_at(rest) {
        None
    } else if stays_at(first) {
        Some(Channel::new(
            channel.node,
            channel.property,
            [0.0],
            first.to_vec(),
        ))
    } else {
        Some(channel)
    }
}
