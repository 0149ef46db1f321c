//! A clip's channels, sorted into those that rest, those that are constant, and tracks.

use std::collections::HashMap;

use arrayvec::ArrayVec;

use super::channel::{Channel, Interpolation, Property, within_rounding};
use super::destination::{Blend, Destination, Overwrite, Receiver};
use super::packing::MOST_COLUMNS;
use super::sample::sample_track;
use super::stored::{ChannelTarget, Fault, StoredKeys, are_finite, check, is_unit};
use super::target::Target;
use super::track::{Columns, Rows, Track, packable};
use crate::pose::Mask;
use crate::pose::locals::{Locals, ROTATION, SCALE, TRANSLATION};
use crate::pose::moved::{SparseParts, either, take_word};
use crate::simd::{MOST_LANES, Quad, Simd, lanes_in};
use crate::skeleton::Skeleton;

/// A sample is the rest pose, overwritten by the constants and then by the tracks.
#[derive(Clone)]
pub(super) struct Keys {
    pub skeleton: Skeleton,
    /// Channels that only repeat the rest pose, which cost nothing to sample.
    resting_parts: SparseParts,
    resting_weights: Box<[u32]>,
    constant_quads: Box<[(u32, Quad)]>,
    constant_weights: Box<[(u32, f32)]>,
    tracks: Box<[Track]>,
    /// What the constants and tracks overwrite.
    moving: SparseParts,
    pub visibility: Box<[Channel]>,
}

/// A pose, and the time that it is sampled at.
pub(super) struct Moment<'a> {
    pub locals: &'a mut Locals,
    pub time: f32,
    /// Only for a blend.
    pub weight: f32,
}

impl Keys {
    /// Takes channels with distinct targets by rising node, each with its tolerance.
    pub fn new<'a>(
        skeleton: &Skeleton,
        channels: impl Iterator<Item = &'a (Channel, f32)>,
    ) -> Self {
        let mut resting_parts = vec![];
        let mut moving = vec![];
        let mut resting_weights = vec![];
        let mut constant_quads = vec![];
        let mut constant_weights = vec![];
        let mut groups: Vec<Vec<(&Channel, Option<Columns>)>> = Vec::new();
        let mut group_of_timeline: HashMap<(&[u32], Interpolation, bool), usize> = HashMap::new();
        let mut visibility = Vec::new();
        for (channel, tolerance) in channels {
            if channel.property == Property::Visibility {
                visibility.push(match channel.constant() {
                    Some(value) => Channel {
                        times: [0.0].into(),
                        values: value.to_vec(),
                        ..*channel
                    },
                    None => channel.clone(),
                });
                continue;
            }
            let target = Target::of(channel, skeleton);
            let constant = channel.constant();
            let rests = constant.is_some_and(|value| within_rounding(value, target.rest(skeleton)));
            if let Target::Quad(slot) = target {
                let set = if rests {
                    &mut resting_parts
                } else {
                    &mut moving
                };
                set.push(skeleton.rest_locals().slot_owner(slot as usize));
            }
            match (constant, target) {
                (_, Target::Quad(_)) if rests => {}
                (_, Target::Weight(slot)) if rests => resting_weights.push(slot),
                (Some(value), Target::Weight(slot)) => constant_weights.push((slot, value[0])),
                (Some(value), Target::Quad(slot)) => {
                    let quad = std::array::from_fn(|i| value.get(i).copied().unwrap_or(0.0));
                    constant_quads.push((slot, quad));
                }
                (None, _) => {
                    let columns = packable(channel, *tolerance);
                    let timeline = (
                        bytemuck::cast_slice(&channel.times),
                        channel.interpolation,
                        columns.is_some(),
                    );
                    let group = *group_of_timeline.entry(timeline).or_insert_with(|| {
                        groups.push(Vec::new());
                        groups.len() - 1
                    });
                    groups[group].push((channel, columns));
                }
            }
        }
        let tracks = groups.iter().flat_map(|group| {
            let most = if group[0].1.is_some() {
                MOST_COLUMNS / 3
            } else {
                usize::MAX
            };
            group
                .chunks(most)
                .map(|channels| Track::new(channels, skeleton))
        });
        Self {
            skeleton: skeleton.clone(),
            resting_parts: SparseParts::new(&resting_parts),
            resting_weights: resting_weights.into(),
            constant_quads: constant_quads.into(),
            constant_weights: constant_weights.into(),
            tracks: tracks.collect(),
            moving: SparseParts::new(&moving),
            visibility: visibility.into(),
        }
    }

    /// Overwrites each pose with the clip at its time. What the clip does not animate returns to the rest pose, unless it is `keyed_only`.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, moments: &mut [Moment<'_>], keyed_only: bool) {
        let mut poses = ArrayVec::<_, MOST_LANES>::new();
        for &mut Moment {
            ref mut locals,
            time,
            weight,
        } in moments
        {
            if !keyed_only {
                locals.return_to(self.skeleton.rest_locals(), self.moving.words());
            }
            self.write_visibility(time, locals);
            let (quads, morph_weights) = locals.overwriting(self.moving.words());
            for &(slot, quad) in &self.constant_quads {
                quads[slot as usize] = quad;
            }
            for &(slot, weight) in &self.constant_weights {
                morph_weights[slot as usize] = weight;
            }
            poses.push(Receiver {
                quads,
                morph_weights,
                time,
                weight,
            });
        }
        for track in &self.tracks {
            sample_track(simd, track, &mut poses, Overwrite);
        }
    }

    /// Whether it hides or shows any node.
    #[inline(always)]
    pub fn has_visibility(&self) -> bool {
        !self.visibility.is_empty() || self.skeleton.rest_locals().visibility.may_hide()
    }

    /// As [`sample`](Self::sample), straight into a blend. It has no visibility, and what rests in the poses rests as in the clip.
    #[inline(always)]
    pub fn blend_into<S: Simd>(
        &self,
        simd: S,
        moments: &mut [Moment<'_>],
        keyed_only: bool,
        mask: Option<&Mask>,
    ) {
        let rest = self.skeleton.rest_locals();
        let blend = Blend {
            mask,
            resting_weights: (!keyed_only).then_some(&rest.weights),
        };
        let (mut poses, mut all_moved) = (
            ArrayVec::<_, MOST_LANES>::new(),
            ArrayVec::<_, MOST_LANES>::new(),
        );
        for &mut Moment {
            ref mut locals,
            time,
            weight,
        } in moments
        {
            let (moved, quads, morph_weights) = locals.numbers_mut();
            let mut pose = Receiver {
                quads,
                morph_weights,
                time,
                weight,
            };
            blend.rest_weights(&mut pose);
            for &(slot, value) in &self.constant_weights {
                blend.morph_weight(&mut pose, slot as usize, value);
            }
            poses.push(pose);
            all_moved.push(moved);
        }
        let mut later = self.moving.words();
        for word in 0..all_moved[0].len() {
            let (moving, in_use) = (
                take_word(&mut later, word),
                mask.map_or(u64::MAX, |mask| mask.in_use[word]),
            );
            let mut any_moved = [0; 3];
            for moved in &mut all_moved {
                any_moved = either(any_moved, moved[word]);
                moved[word] = either(moved[word], moving.map(|bits| bits & in_use));
            }
            for part in 0..if keyed_only { 0 } else { 3 } {
                for bit in lanes_in(any_moved[part] & !moving[part] & in_use) {
                    let slot = rest.slot(64 * word + bit, part);
                    blend.constant(
                        simd,
                        &mut poses,
                        slot,
                        &rest.quads()[slot],
                        part == ROTATION,
                    );
                }
            }
        }
        for &(slot, ref quad) in &self.constant_quads {
            blend.constant(
                simd,
                &mut poses,
                slot as usize,
                quad,
                (rest.slot(0, ROTATION)..rest.slot(0, SCALE)).contains(&(slot as usize)),
            );
        }
        for track in &self.tracks {
            sample_track(simd, track, &mut poses, blend);
        }
    }

    #[inline(always)]
    fn write_visibility(&self, time: f32, locals: &mut Locals) {
        for channel in &self.visibility {
            let key = channel
                .times
                .partition_point(|&key| key <= time)
                .saturating_sub(1);
            locals
                .visibility
                .set_hiddenness(channel.node, 1.0 - channel.values[key]);
        }
    }

    /// In no particular order.
    pub fn channels(&self) -> Vec<Channel> {
        let skeleton = &self.skeleton;
        let rest = self.skeleton.rest_locals();
        let single_key = |target: Target, value: &[f32]| {
            let (node, property) = target.owner(skeleton);
            Channel::new(node, property, [0.0], value[..property.width()].to_vec())
        };
        let resting_quads = self
            .resting_parts
            .iter()
            .map(|(node, part)| rest.slot(node, part) as u32);
        let resting = (resting_quads.map(Target::Quad))
            .chain(self.resting_weights.iter().copied().map(Target::Weight));
        let quads = self.constant_quads.iter();
        let weights = self.constant_weights.iter();
        (self
            .tracks
            .iter()
            .flat_map(|track| track.channels(skeleton)))
        .chain(resting.map(|target| single_key(target, target.rest(skeleton))))
        .chain(quads.map(|(slot, quad)| single_key(Target::Quad(*slot), quad)))
        .chain(weights.map(|&(slot, weight)| single_key(Target::Weight(slot), &[weight])))
        .chain(self.visibility.iter().cloned())
        .collect()
    }

    pub fn stored(&self) -> StoredKeys {
        let skeleton = &self.skeleton;
        let rest = self.skeleton.rest_locals();
        let quads = self
            .resting_parts
            .iter()
            .map(|(node, part)| Target::Quad(rest.slot(node, part) as u32));
        let resting = quads.chain(self.resting_weights.iter().copied().map(Target::Weight));
        let quads = self
            .constant_quads
            .iter()
            .map(|&(slot, quad)| (Target::Quad(slot), quad));
        let weights = self
            .constant_weights
            .iter()
            .map(|&(slot, weight)| (Target::Weight(slot), [weight, 0.0, 0.0, 0.0]));
        StoredKeys {
            resting: resting.map(|target| target.owner(skeleton)).collect(),
            constants: quads
                .chain(weights)
                .map(|(target, value)| (target.owner(skeleton), value))
                .collect(),
            tracks: self
                .tracks
                .iter()
                .map(|track| track.stored(skeleton))
                .collect(),
            visibility: self.visibility.to_vec(),
        }
    }

    pub fn from_stored(skeleton: &Skeleton, stored: StoredKeys) -> Result<Self, Fault> {
        let mut resting_weights = vec![];
        let mut constant_quads = vec![];
        let mut constant_weights = vec![];
        for &channel_target in &stored.resting {
            if let Target::Weight(slot) = Target::checked(channel_target, skeleton)? {
                resting_weights.push(slot);
            }
        }
        for &(channel_target, mut value) in &stored.constants {
            let (_, property) = channel_target;
            value[property.width()..].fill(0.0);
            let is_sound =
                property != Property::Rotation || is_unit(glam::Vec4::from(value).length_squared());
            check(
                is_sound && are_finite(&value),
                "a key is not finite, or a rotation not of unit length",
            )?;
            match Target::checked(channel_target, skeleton)? {
                Target::Quad(slot) => constant_quads.push((slot, value)),
                Target::Weight(slot) => constant_weights.push((slot, value[0])),
            }
        }
        for channel in &stored.visibility {
            check(
                channel.check(0, skeleton).is_ok(),
                "its visibility keys are wrong",
            )?;
        }
        let tracked = stored
            .tracks
            .iter()
            .flat_map(|track| track.channel_targets.iter().copied());
        let moving = parts(
            stored
                .constants
                .iter()
                .map(|&(channel_target, _)| channel_target)
                .chain(tracked),
        )?;
        let tracks = stored
            .tracks
            .into_iter()
            .map(|track| Track::from_stored(track, skeleton));
        Ok(Self {
            skeleton: skeleton.clone(),
            resting_parts: parts(stored.resting.into_iter())?,
            resting_weights: resting_weights.into(),
            constant_quads: constant_quads.into(),
            constant_weights: constant_weights.into(),
            tracks: tracks.collect::<Result<_, _>>()?,
            moving,
            visibility: stored.visibility.into(),
        })
    }

    /// Of every track, one after another.
    pub fn times(&self) -> Vec<f32> {
        let lists = self.tracks.iter().map(|track| &track.timeline.times);
        let steps = self.visibility.iter().map(|channel| &channel.times);
        lists
            .chain(steps)
            .flat_map(|times| times.iter().copied())
            .collect()
    }

    pub fn moves(&self, node: usize) -> bool {
        self.moving.has(node)
    }

    pub fn is_packed(&self) -> bool {
        self.tracks
            .iter()
            .any(|track| matches!(track.rows, Rows::Packed(_)))
    }

    pub fn memory_size(&self) -> usize {
        let channel_size = |channel: &Channel| {
            size_of::<Channel>() + size_of_val(&*channel.times) + size_of_val(&*channel.values)
        };
        size_of::<Self>()
            + self.visibility.iter().map(channel_size).sum::<usize>()
            + self.resting_parts.memory_size()
            + self.moving.memory_size()
            + size_of_val(&*self.resting_weights)
            + size_of_val(&*self.constant_quads)
            + size_of_val(&*self.constant_weights)
            + self.tracks.iter().map(Track::memory_size).sum::<usize>()
    }
}

/// The translations, rotations and scales among some targets.
fn parts(channel_targets: impl Iterator<Item = ChannelTarget>) -> Result<SparseParts, Fault> {
    let mut parts = Vec::from_iter(
        channel_targets.filter_map(|(node, property)| match property {
            Property::Translation => Some((node, TRANSLATION)),
            Property::Rotation => Some((node, ROTATION)),
            Property::Scale => Some((node, SCALE)),
            _ => None,
        }),
    );
    parts.sort();
    check(
        parts.windows(2).all(|pair| pair[0] != pair[1]),
        "it animates one thing twice",
    )?;
    Ok(SparseParts::new(&parts))
}
