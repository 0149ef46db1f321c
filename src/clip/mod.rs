//! Keyframes, and sampling them into a pose.

mod additive;
mod channel;
mod contacts;
mod packing;
mod resampling;
mod sample;
mod timeline;
mod track;

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

use channel::within_rounding;
pub use channel::{Channel, Interpolation, Property};
use packing::LONGEST_PACKED_ROW;
pub(crate) use packing::Precision;
pub(crate) use resampling::resampling_times;
use track::Track;

use crate::error::Error;
use crate::locals::{Locals, Moved, slot_owner, translation_slot};
use crate::pose::{Pose, with_scratch};
use crate::simd::{LANES, Quad, vectorized};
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

/// A sample is the rest pose, overwritten by the constants and then by the tracks.
struct Keys {
    skeleton: Skeleton,
    /// Channels that only repeat the rest pose, which cost nothing to sample.
    /// They are kept as runs of adjacent targets: the first, and how many.
    resting: Box<[(Target, u32)]>,
    constant_quads: Box<[(u32, Quad)]>,
    constant_weights: Box<[(u32, f32)]>,
    tracks: Box<[Track]>,
    moved: Moved,
}

impl Clip {
    /// Builds a clip that lasts until its last key. Of two channels for one property, the later
    /// counts. Rotations are normalised.
    ///
    /// # Errors
    /// If a channel's node or morph target does not exist, its times fall, its values do not
    /// match its times, or a number is not finite.
    pub fn new(
        name: &str,
        skeleton: &Skeleton,
        channels: impl IntoIterator<Item = Channel>,
    ) -> Result<Self, Error> {
        Self::packed(
            name,
            skeleton,
            channels
                .into_iter()
                .map(|channel| (channel, Precision::Exact)),
        )
    }

    /// A spline's precision must be exact.
    fn packed(
        name: &str,
        skeleton: &Skeleton,
        channels: impl Iterator<Item = (Channel, Precision)>,
    ) -> Result<Self, Error> {
        let mut duration: f32 = 0.0;
        let mut by_target = BTreeMap::new();
        for (index, (mut channel, precision)) in channels.enumerate() {
            channel.check(index, skeleton)?;
            channel.tidy_rotations();
            duration = duration.max(channel.times[channel.times.len() - 1]);
            by_target.insert((channel.node, channel.property), (channel, precision));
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

    /// The clip's channels, in order of node. One that never changes has a single key.
    pub fn channels(&self) -> Vec<Channel> {
        let Keys {
            skeleton,
            resting,
            constant_quads,
            constant_weights,
            tracks,
            ..
        } = &*self.keys;
        let single_key = |target: Target, value: &[f32]| {
            let (node, property) = target.owner(skeleton);
            Channel::new(node, property, [0.0], value[..property.width()].to_vec())
        };
        let mut channels: Vec<Channel> = (tracks.iter().flat_map(|track| track.channels(skeleton)))
            .chain(
                resting
                    .iter()
                    .flat_map(|&(first, count)| (0..count).map(move |step| first.plus(step)))
                    .map(|target| single_key(target, target.rest(skeleton))),
            )
            .chain(
                constant_quads
                    .iter()
                    .map(|(slot, quad)| single_key(Target::Quad(*slot), quad)),
            )
            .chain(
                constant_weights
                    .iter()
                    .map(|&(slot, w)| single_key(Target::Weight(slot), &[w])),
            )
            .collect();
        channels.sort_by_key(|channel| (channel.node, channel.property));
        channels
    }

    /// The bytes that the clip occupies, apart from its skeleton.
    pub fn memory_size(&self) -> usize {
        let keys = &*self.keys;
        size_of::<Self>()
            + self.name.len()
            + size_of::<Keys>()
            + size_of_val(&*keys.resting)
            + size_of_val(&*keys.constant_quads)
            + size_of_val(&*keys.constant_weights)
            + keys.tracks.iter().map(Track::memory_size).sum::<usize>()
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

    /// As [`with_channels`](Self::with_channels), each with its own precision.
    pub(crate) fn with_packed_channels(
        &self,
        channels: impl Iterator<Item = (Channel, Precision)>,
    ) -> Result<Self, Error> {
        Ok(Self {
            keys: Self::packed("", self.skeleton(), channels)?.keys,
            ..self.clone()
        })
    }

    pub(crate) fn sample_locals(&self, time: f32, locals: &mut Locals) {
        let keys = &*self.keys;
        locals.copy_from(keys.skeleton.rest_locals());
        locals.moved = keys.moved;
        let quads: &mut [Quad] = bytemuck::cast_slice_mut(&mut locals.blocks);
        for &(slot, quad) in &keys.constant_quads {
            quads[slot as usize] = quad;
        }
        for &(slot, weight) in &keys.constant_weights {
            locals.weights[slot as usize] = weight;
        }
        vectorized!(simd => sample::sample_tracks(simd, &keys.tracks, time, quads, &mut locals.weights));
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

impl Keys {
    fn new<'a>(
        skeleton: &Skeleton,
        channels: impl Iterator<Item = &'a (Channel, Precision)>,
    ) -> Self {
        let (mut resting, mut constant_quads, mut constant_weights) = (vec![], vec![], vec![]);
        let mut moved = skeleton.rest_locals().moved;
        let mut groups: Vec<(Vec<&Channel>, Precision)> = Vec::new();
        let mut group_of_timeline: HashMap<(&[u32], Interpolation, Precision), usize> =
            HashMap::new();
        for (channel, precision) in channels {
            let target = Target::of(channel, skeleton);
            let constant = channel.constant();
            if constant.is_some_and(|value| within_rounding(value, target.rest(skeleton))) {
                resting.push(target);
                continue;
            }
            if let Target::Quad(slot) = target {
                let (node, part) = slot_owner(slot as usize);
                moved.mark(node, part);
            }
            match (constant, target) {
                (Some(value), Target::Weight(slot)) => constant_weights.push((slot, value[0])),
                (Some(value), Target::Quad(slot)) => {
                    let quad = std::array::from_fn(|i| value.get(i).copied().unwrap_or(0.0));
                    constant_quads.push((slot, quad));
                }
                (None, _) => {
                    let timeline = (
                        bytemuck::cast_slice(&channel.times),
                        channel.interpolation,
                        *precision,
                    );
                    let group = *group_of_timeline.entry(timeline).or_insert_with(|| {
                        groups.push((Vec::new(), *precision));
                        groups.len() - 1
                    });
                    groups[group].0.push(channel);
                }
            }
        }
        let tracks = groups.iter().flat_map(|(group, precision)| {
            let most = if *precision == Precision::Exact {
                usize::MAX
            } else {
                LONGEST_PACKED_ROW / 4
            };
            group
                .chunks(most)
                .map(|channels| Track::new(channels, skeleton, *precision))
        });
        let tracks = tracks.collect();
        resting.sort_unstable();
        let runs = resting
            .chunk_by(|a: &Target, b| a.plus(1) == *b)
            .map(|run| (run[0], run.len() as u32));
        Self {
            skeleton: skeleton.clone(),
            resting: runs.collect(),
            constant_quads: constant_quads.into(),
            constant_weights: constant_weights.into(),
            tracks,
            moved,
        }
    }
}

/// Where in a pose's memory a channel writes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Quad(u32),
    Weight(u32),
}

impl Target {
    fn of(channel: &Channel, skeleton: &Skeleton) -> Self {
        let quad = |part: usize| Self::Quad((translation_slot(channel.node) + part * LANES) as u32);
        match channel.property {
            Property::Translation => quad(0),
            Property::Rotation => quad(1),
            Property::Scale => quad(2),
            Property::MorphWeight(target) => {
                Self::Weight((skeleton.morph_range(channel.node).start + target) as u32)
            }
        }
    }

    fn plus(self, steps: u32) -> Self {
        match self {
            Self::Quad(slot) => Self::Quad(slot + steps),
            Self::Weight(slot) => Self::Weight(slot + steps),
        }
    }

    fn slot(self) -> u32 {
        let (Self::Quad(slot) | Self::Weight(slot)) = self;
        slot
    }

    fn owner(self, skeleton: &Skeleton) -> (usize, Property) {
        match self {
            Self::Quad(slot) => {
                let (node, part) = slot_owner(slot as usize);
                (
                    node,
                    [Property::Translation, Property::Rotation, Property::Scale][part],
                )
            }
            Self::Weight(slot) => {
                let (node, target) = skeleton.morph_owner(slot as usize);
                (node, Property::MorphWeight(target))
            }
        }
    }

    fn rest(self, skeleton: &Skeleton) -> &[f32] {
        let rest = skeleton.rest_locals();
        match self {
            Self::Quad(slot) => &rest.quads()[slot as usize],
            Self::Weight(slot) => std::slice::from_ref(&rest.weights[slot as usize]),
        }
    }
}
