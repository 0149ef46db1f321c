//! Keyframes, and sampling them into a pose.

mod added_nodes;
mod additive;
mod channel;
mod contacts;
mod cues;
mod curve;
mod destination;
mod edit;
mod fit;
mod frames;
mod ground;
mod heading;
mod keys;
mod packing;
mod resampling;
pub(crate) mod root_path;
mod sample;
pub(crate) mod sampler;
mod segments;
mod shared_times;
mod slerp;
pub(crate) mod stored;
mod target;
mod timeline;
mod track;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

pub(crate) use channel::held_differences;
pub use channel::{Channel, Interpolation, Property};
use cues::Cues;
pub use curve::Curve;
#[cfg(feature = "export")]
pub(crate) use edit::sampled_channels;
#[cfg(any(feature = "fbx", feature = "export"))]
pub(crate) use frames::rate_of_keys;
#[cfg(feature = "gltf")]
pub(crate) use frames::tidy_rate;
use glam::Quat;
pub(crate) use heading::within_half_a_turn;
use keys::Keys;
pub(crate) use resampling::resampling_times;
use sampler::Sample;
use stored::StoredKeys;
pub(crate) use track::finest_tolerance;

use crate::error::{Error, require};
use crate::pose::locals::Locals;
use crate::pose::{Pose, unit_weight, with_scratch};
use crate::skeleton::Skeleton;

const FRAME_RATES: RangeInclusive<f32> = 1e-3..=1e5;

/// An animation of one skeleton, from time 0 to its [`duration`](Self::duration).
///
/// Sampling keeps no state, so a seek costs what playing does and any number of characters can
/// share a clip. Clones share their data.
#[derive(Clone)]
pub struct Clip {
    name: Arc<str>,
    duration: f32,
    /// If it is additive: each node's rotation in the pose that it is the difference from.
    reference: Option<Arc<Vec<Quat>>>,
    keys: Arc<Keys>,
    cues: Arc<Cues>,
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
        let exact = channels.into_iter().map(|channel| (channel, 0.0));
        Ok(Self::packed(name, skeleton, exact)?.with_rate_of_keys())
    }

    /// The same for clones, and for no other clip that lives.
    pub(crate) fn keys_address(&self) -> usize {
        Arc::as_ptr(&self.keys).addr()
    }

    fn with_rate_of_keys(mut self) -> Self {
        Arc::make_mut(&mut self.cues).frame_rate = frames::rate_of_keys(self.keys.times());
        self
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
            reference: None,
            keys: Arc::new(Keys::new(skeleton, by_target.values())),
            cues: Arc::default(),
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

    /// The frames a second that it was made at: what its file says, or else the rate that its keys lie on, if any.
    /// Retargeting and every edit but [resampling](Self::resampled) keep it, and put new keys on its frames.
    pub fn frame_rate(&self) -> Option<f32> {
        self.cues.frame_rate
    }

    /// The time of its first frame, within half a frame of 0. It is 0 unless the clip was cut between two frames.
    pub fn frame_offset(&self) -> f32 {
        let mut keys = self.keys.times();
        keys.sort_unstable_by(f32::total_cmp);
        keys.dedup();
        self.frame_rate()
            .map_or(0.0, |rate| frames::offset_of_frames(&keys, rate))
    }

    /// The same keys, said to be made at this many frames a second.
    ///
    /// # Errors
    /// If that is not from 0.001 to 100,000.
    pub fn with_frame_rate(mut self, frames_per_second: f32) -> Result<Self, Error> {
        require!(
            FRAME_RATES.contains(&frames_per_second),
            "the frame rate",
            "it must be from {} to {}",
            FRAME_RATES.start(),
            FRAME_RATES.end()
        );
        Arc::make_mut(&mut self.cues).frame_rate = Some(frames_per_second);
        Ok(self)
    }

    /// The same clip with an event, which fires in every state or action that plays that moment.
    ///
    /// # Errors
    /// If `time` is not within the clip, the name is empty or over 256 bytes, or it has 256 events.
    pub fn with_event(mut self, time: f32, name: &str) -> Result<Self, Error> {
        Arc::make_mut(&mut self.cues).add_event(time, name, self.duration)?;
        Ok(self)
    }

    /// The same clip with a [window](crate::animator::Motion::window).
    ///
    /// # Errors
    /// As for [`with_event`](Self::with_event), or if it is empty or the windows have over 32 names.
    pub fn with_window(mut self, seconds: Range<f32>, name: &str) -> Result<Self, Error> {
        Arc::make_mut(&mut self.cues).add_window(seconds, name, self.duration)?;
        Ok(self)
    }

    /// The same clip with a [curve](crate::Animator::curve) of these times and values, in place of any of that name.
    /// Without keys, it only takes that one away.
    ///
    /// # Errors
    /// As for [`with_event`](Self::with_event), or if the times fall or a value is not finite.
    pub fn with_curve(
        mut self,
        name: &str,
        keys: impl IntoIterator<Item = (f32, f32)>,
    ) -> Result<Self, Error> {
        Arc::make_mut(&mut self.cues).set_curve(name, keys.into_iter().collect(), self.duration)?;
        Ok(self)
    }

    /// Each curve with its name, in order of name.
    pub fn curves(&self) -> impl ExactSizeIterator<Item = (&str, &Curve)> {
        self.cues
            .curves
            .iter()
            .map(|(name, curve)| (name.as_str(), curve))
    }

    /// The same clip, saying whether it loops. A state plays one that does not once, unless the
    /// state has a [`repeat`](crate::animator::Motion::repeat) of its own.
    #[must_use]
    pub fn with_looping(mut self, loops: bool) -> Self {
        Arc::make_mut(&mut self.cues).loops = Some(loops);
        self
    }

    /// The same clip without its events and windows.
    #[must_use]
    pub fn without_cues(mut self) -> Self {
        let cues = Arc::make_mut(&mut self.cues);
        cues.events.clear();
        cues.windows.clear();
        self
    }

    /// Each event's time and name, in order.
    pub fn events(&self) -> impl ExactSizeIterator<Item = (f32, &str)> {
        self.cues
            .events
            .iter()
            .map(|(time, name)| (*time, name.as_str()))
    }

    /// Each window's seconds and name.
    pub fn windows(&self) -> impl ExactSizeIterator<Item = (Range<f32>, &str)> {
        self.cues
            .windows
            .iter()
            .map(|(seconds, name)| (seconds.clone(), name.as_str()))
    }

    /// Whether it loops, if it says.
    pub fn is_looping(&self) -> Option<bool> {
        self.cues.loops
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
    #[inline]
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
        let weight = unit_weight(weight);
        if weight == 0.0 {
            return;
        }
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

    /// Whether any of its keys are [compressed](crate::Model::compressed). An edit of the keys gives plain ones.
    pub fn is_compressed(&self) -> bool {
        self.keys.is_packed()
    }

    /// The bytes that the clip occupies, apart from its skeleton.
    pub fn memory_size(&self) -> usize {
        size_of::<Self>() + self.name.len() + self.keys.memory_size()
    }

    /// The same clip, as the first of a new [`Lineage`](cues::Lineage).
    #[cfg(feature = "gltf")]
    pub(crate) fn with_new_lineage(mut self) -> Self {
        use std::sync::atomic::{AtomicUsize, Ordering};
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        Arc::make_mut(&mut self.cues).lineage = Some(cues::Lineage {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            span: 0.0..self.duration,
        });
        self
    }

    #[cfg(feature = "export")]
    pub(crate) fn lineage(&self) -> Option<&cues::Lineage> {
        self.cues.lineage.as_ref()
    }

    /// The same clip, holding its last keys until `end` if it is shorter than that.
    #[cfg(any(feature = "gltf", feature = "export"))]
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

    /// The same motion on a skeleton of the same shape, which may rest otherwise.
    pub(crate) fn rebased(&self, skeleton: &Skeleton) -> Result<Self, Error> {
        if self.skeleton().is_same(skeleton) {
            return Ok(self.clone());
        }
        let differences =
            |node: usize| held_differences(node, self.skeleton().rest(node), skeleton.rest(node));
        let mut held = Vec::from_iter(skeleton.depth_first().flat_map(differences));
        let weights = self
            .skeleton()
            .rest_locals()
            .weights
            .iter()
            .zip(&skeleton.rest_locals().weights);
        for (slot, (&own, _)) in weights.enumerate().filter(|(_, (own, other))| own != other) {
            let (node, target) = skeleton.morph_owner(slot);
            held.push(Channel::new(
                node,
                Property::MorphWeight(target),
                [0.0],
                vec![own],
            ));
        }
        if held.is_empty() {
            return Ok(self.on_skeleton(skeleton.clone()));
        }
        held.extend(self.channels());
        self.with_channels(skeleton, held)
    }

    pub(crate) fn stored_keys(&self) -> StoredKeys {
        self.keys.stored()
    }

    /// Those that it may hide or show.
    #[cfg(feature = "gpu")]
    pub(crate) fn switched_nodes(&self) -> impl Iterator<Item = usize> {
        let rest = &self.skeleton().rest_locals().visibility;
        let hidden = self
            .skeleton()
            .depth_first()
            .filter(|&node| rest.hiddenness(node) != 0.0);
        self.keys
            .visibility
            .iter()
            .map(|channel| channel.node)
            .chain(hidden)
    }

    /// Whether it takes a node from its rest transform.
    pub(crate) fn moves(&self, node: usize) -> bool {
        self.keys.moves(node)
    }

    /// Checks everything that the kernels rely on.
    pub(crate) fn from_stored(
        name: &str,
        skeleton: &Skeleton,
        duration: f32,
        keys: StoredKeys,
    ) -> Result<Self, Error> {
        let place = || format!("clip {name:?}");
        require!(
            (0.0..f32::INFINITY).contains(&duration),
            place(),
            "its length is negative or not finite"
        );
        Ok(Self {
            name: name.into(),
            duration,
            reference: None,
            keys: Arc::new(
                Keys::from_stored(skeleton, keys)
                    .map_err(|fault| Error::invalid(place(), fault))?,
            ),
            cues: Arc::default(),
        }
        .with_rate_of_keys())
    }

    /// The same clip in all but its channels and its skeleton.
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

    /// For the first pose, in full.
    #[inline(always)]
    pub(crate) fn sample_at(&self, time: f32) -> Sample<'_> {
        Sample {
            keys: &self.keys,
            time,
            pose: 0,
            keyed_only: false,
            weight: 1.0,
            mask: None,
        }
    }

    #[inline]
    pub(crate) fn sample_locals(&self, time: f32, locals: &mut Locals) {
        sampler::overwrite(&[self.sample_at(time)], &mut [locals]);
    }

    /// Writes only the channels that ever leave the rest pose, and keeps the rest of `locals`.
    pub(crate) fn sample_over(&self, time: f32, locals: &mut Locals) {
        sampler::overwrite(
            &[Sample {
                keyed_only: true,
                ..self.sample_at(time)
            }],
            &mut [locals],
        );
    }

    /// Whether it can be sampled straight into a blend with a pose. Visibility and a pose that has moved everywhere
    /// go by way of a whole sample.
    #[inline(always)]
    pub(crate) fn blends_directly_over(&self, locals: &Locals) -> bool {
        !self.keys.has_visibility()
            && locals.rests_as(self.skeleton().rest_locals())
            && !locals.visibility.may_hide()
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
