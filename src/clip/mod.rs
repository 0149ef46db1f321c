//! Keyframes, and sampling them into a pose.

mod additive;
mod channel;
mod contacts;
mod ground;
mod heading;
mod keys;
mod packing;
mod resampling;
pub(crate) mod root_path;
mod sample;
mod slerp;
mod target;
mod timeline;
mod track;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use channel::{Channel, Interpolation, Property};
pub(crate) use heading::within_half_a_turn;
use keys::Keys;
pub(crate) use resampling::resampling_times;

use crate::error::Error;
use crate::pose::locals::Locals;
use crate::pose::{Pose, with_scratch};
use crate::simd::vectorized;
use crate::skeleton::Skeleton;

/// An animation of one skeleton, from time 0 to its [`duration`](Self::duration).
///
/// Sampling keeps no state, so a seek costs what playing does and any number of characters can
/// share a clip. Clones share their data.
#[derive(Clone)]
pub struct Clip {
    name: Arc<str>,
    duration: f32,
    additive: bool,
    keys: Arc<Keys>,
}

impl Clip {
    /// Builds a clip that lasts until its last key. Of two channels for one property, the later
    /// counts. Rotations are normalised.
    ///
    /// # Errors
    /// If a channel's node or morph target does not exist, its times fall, its values do not
    /// match its times, a number is not finite, or visibility keys are not steps.
    pub fn new(
        name: &str,
        skeleton: &Skeleton,
        channels: impl IntoIterator<Item = Channel>,
    ) -> Result<Self, Error> {
        Self::packed(
            name,
            skeleton,
            channels.into_iter().map(|channel| (channel, 0.0)),
        )
    }

    /// Stores each channel within about its tolerance, or exactly if that is 0.
    fn packed(
        name: &str,
        skeleton: &Skeleton,
        channels: impl Iterator<Item = (Channel, f32)>,
    ) -> Result<Self, Error> {
        let mut duration: f32 = 0.0;
        let mut by_target = BTreeMap::new();
        for (index, (mut channel, tolerance)) in channels.enumerate() {
            channel.check(index, skeleton)?;
            channel.tidy_rotations();
            duration = duration.max(channel.times[channel.times.len() - 1]);
            by_target.insert((channel.node, channel.property), (channel, tolerance));
        }
        Ok(Self {
            name: name.into(),
            duration,
            additive: false,
            keys: Arc::new(Keys::new(skeleton, by_target.values())),
        })
    }

    /// The clip's name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same clip under another name.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self {
            name: name.into(),
            ..self
        }
    }

    /// The clip's length in seconds, which may be 0.
    #[inline]
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// The skeleton that the clip animates.
    pub fn skeleton(&self) -> &Skeleton {
        &self.keys.skeleton
    }

    /// Overwrites `pose` with the clip at `time`. Each channel holds its first and last key beyond
    /// its ends, and whatever has no channel takes its rest value.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        self.skeleton().check_fits(pose.skeleton());
        self.sample_locals(time, &mut pose.locals);
    }

    /// Moves `pose` by `weight` of the way to the clip at `time`, as [`Pose::blend`] does.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn blend_into(&self, time: f32, weight: f32, pose: &mut Pose) {
        self.skeleton().check_fits(pose.skeleton());
        with_scratch(self.skeleton(), |[sampled, ..]| {
            self.sample_locals(time, sampled);
            pose.locals.blend(sampled, weight, None);
        });
    }

    /// The clip's channels, in order of node. One that never changes has a single key. Unless
    /// they lie on a spline, neighbouring rotations have the same sign, so they mix along the short arc.
    pub fn channels(&self) -> Vec<Channel> {
        let mut channels = self.keys.channels();
        channels.sort_by_key(|channel| (channel.node, channel.property));
        channels
    }

    /// The bytes that the clip occupies, apart from its skeleton.
    pub fn memory_size(&self) -> usize {
        size_of::<Self>() + self.name.len() + self.keys.memory_size()
    }

    /// The same clip, holding its last keys until `end` if it is shorter than that.
    #[cfg(feature = "gltf")]
    pub(crate) fn extended_to(self, end: f32) -> Self {
        Self {
            duration: self.duration.max(end),
            ..self
        }
    }

    /// The same keys on a skeleton that differs from the clip's own only in what it hides.
    pub(crate) fn on_skeleton(&self, skeleton: Skeleton) -> Self {
        let mut keys = Keys::clone(&self.keys);
        keys.skeleton = skeleton;
        Self {
            keys: Arc::new(keys),
            ..self.clone()
        }
    }

    /// A clip of the same name and length with other channels.
    pub(crate) fn with_channels(
        &self,
        skeleton: &Skeleton,
        channels: Vec<Channel>,
    ) -> Result<Self, Error> {
        Ok(Self {
            keys: Self::new("", skeleton, channels)?.keys,
            ..self.clone()
        })
    }

    /// As [`with_channels`](Self::with_channels), each stored within about its tolerance.
    pub(crate) fn with_packed_channels(
        &self,
        channels: impl Iterator<Item = (Channel, f32)>,
    ) -> Result<Self, Error> {
        Ok(Self {
            keys: Self::packed("", self.skeleton(), channels)?.keys,
            ..self.clone()
        })
    }

    pub(crate) fn sample_locals(&self, time: f32, locals: &mut Locals) {
        vectorized!(simd => self.keys.sample(simd, time, locals));
    }

    /// Writes only the channels that ever leave the rest pose, and keeps the rest of `locals`.
    pub(crate) fn sample_over(&self, time: f32, locals: &mut Locals) {
        vectorized!(simd => self.keys.sample_over(simd, time, locals));
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clip")
            .field("name", &self.name)
            .field("duration", &self.duration)
            .finish_non_exhaustive()
    }
}
