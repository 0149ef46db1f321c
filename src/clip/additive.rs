use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{Channel, Clip, Property};
use crate::error::{Error, require};
use crate::math::Transform;
use crate::pose::Pose;
use crate::pose::locals::ROTATION;
use crate::skeleton::Skeleton;

impl Clip {
    /// The clip's difference from `reference`, for an additive layer or [`Pose::add`]. Added to
    /// `reference`, it gives this clip again. The reference is often the clip's own first pose.
    ///
    /// # Errors
    /// If the clip is additive already, or `reference` is for another skeleton or is not finite.
    pub fn additive(&self, reference: &Pose) -> Result<Self, Error> {
        let place = format!("clip {:?}", self.name());
        require!(!self.is_additive(), place, "it is additive already");
        require!(
            self.skeleton().fits(reference.skeleton()),
            place,
            "the reference is for another skeleton"
        );
        // What has no channel takes its rest value, so that must become a difference too.
        let mut rest = self.skeleton().rest_locals().clone();
        rest.subtract(&reference.locals);
        let channels = self
            .channels()
            .into_iter()
            .map(|channel| difference(channel, reference));
        let clip = Self::new(self.name(), &self.skeleton().with_rest(rest), channels)?;
        let rotations =
            (0..self.skeleton().node_count()).map(|node| reference.local(node).rotation);
        Ok(Self {
            duration: self.duration,
            reference: Some(Arc::new(rotations.collect())),
            cues: self.cues.clone(),
            ..clip
        })
    }

    /// An additive clip added to its reference again: the clip that it was made from, for a
    /// `skeleton` that rests as that one's did.
    pub(crate) fn on_its_reference(&self, skeleton: &Skeleton) -> Result<Self, Error> {
        // The clip's own rest pose is the skeleton's less the reference, which gives the reference's inverse.
        let mut inverse = Pose::new(self.skeleton());
        inverse.locals.subtract(skeleton.rest_locals());
        for node in skeleton.depth_first() {
            let rotation =
                self.skeleton().rest(node).rotation * skeleton.rest(node).rotation.conjugate();
            inverse.set_local(
                node,
                Transform {
                    rotation,
                    ..inverse.local(node)
                },
            );
        }
        let channels = self
            .channels()
            .into_iter()
            .map(|channel| difference(channel, &inverse));
        Ok(Self {
            reference: None,
            ..self.with_channels(skeleton, channels.collect())?
        })
    }

    /// An additive clip whose rotations are each node's turn in model space, from its reference to the clip's own pose.
    pub(crate) fn in_model_space(&self) -> Result<Self, Error> {
        let skeleton = self.skeleton();
        let reference = self.reference.as_deref().map_or(&[][..], Vec::as_slice);
        let (turning, mut channels): (Vec<_>, Vec<_>) = (self.channels().into_iter())
            .partition(|channel| channel.property == Property::Rotation);
        let times = self.shared_times(&turning);
        let nodes = 0..skeleton.node_count();
        let empty = |node: usize| Channel::new(node, Property::Rotation, times.clone(), Vec::new());
        let mut turns = Vec::from_iter(nodes.clone().map(empty));
        self.require_room("its turns in model space", times.len() as f32, &turns)?;
        let mut difference = Pose::new(skeleton);
        // In model space: the reference, and the clip's own pose.
        let mut rotations = vec![[Quat::IDENTITY; 2]; skeleton.node_count()];
        for &time in &*times {
            self.sample(time, &mut difference);
            for node in skeleton.depth_first() {
                let [from, to] = skeleton
                    .parent(node)
                    .map_or([Quat::IDENTITY; 2], |parent| rotations[parent]);
                let local = reference.get(node).copied().unwrap_or_default();
                let [from, to] = [from * local, to * local * difference.local(node).rotation];
                rotations[node] = [from, to];
                turns[node]
                    .values
                    .extend((to * from.conjugate()).to_array());
            }
        }
        let mut rest = skeleton.rest_locals().clone();
        nodes.for_each(|node| rest.set_part(node, ROTATION, Quat::IDENTITY.to_array()));
        channels.append(&mut turns);
        self.with_channels(&skeleton.with_rest(rest), channels)
    }

    /// Whether the clip was made by [`additive`](Self::additive).
    pub(crate) fn is_additive(&self) -> bool {
        self.reference.is_some()
    }
}

fn difference(mut channel: Channel, reference: &Pose) -> Channel {
    let local = reference.local(channel.node);
    let base = match channel.property {
        Property::Translation => local.translation,
        Property::Scale => local.scale,
        Property::MorphWeight(target) => Vec3::splat(reference.morph_weights(channel.node)[target]),
        // A pose holds 1 less the key, and that is what must become a difference.
        Property::Visibility => Vec3::splat(-reference.locals.visibility.hiddenness(channel.node)),
        Property::Rotation => {
            // The product is linear in the key, so it serves for a spline's slopes as well.
            for key in channel.values.as_chunks_mut::<4>().0 {
                *key = (local.rotation.conjugate() * Quat::from_array(*key)).to_array();
            }
            return channel;
        }
    };
    let per_key = channel.interpolation.values_per_key();
    for value in channel
        .values
        .chunks_mut(channel.property.width())
        .skip(per_key / 2)
        .step_by(per_key)
    {
        value
            .iter_mut()
            .zip(base.to_array())
            .for_each(|(number, base)| *number -= base);
    }
    channel
}
