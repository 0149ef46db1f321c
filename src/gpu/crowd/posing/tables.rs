//! Clips' keys, as `shaders/crowd/keys.wgsl` reads them. Compressed ones stay packed.

use std::collections::HashMap;

use crate::clip::stored::{ChannelTarget, StoredCodes, StoredKeys, StoredRows, StoredTrack};
use crate::clip::{Interpolation, Property};
use crate::gpu::skinner::records::{Word, word};
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// A channel's flags. A packed one has more:
///
/// ```text
/// 31                 24 23            16      8                   4 3     0
/// | from column to column | first column | ... | its segments' power | flags |
/// ```
const STEP: u32 = 1;
const CUBIC: u32 = 2;
const IS_PACKED: u32 = 4;
const IS_KEYED: u32 = 8;

pub(super) struct Tables<'a> {
    pub words: Vec<Word>,
    pub has_splines: bool,
    pub has_packed_keys: bool,
    /// What each table has a channel for, after its clip's length.
    sampled: &'a [ChannelTarget],
    /// Where the next one goes.
    next: usize,
    /// Where each list is, so that shared times and rest values are stored once.
    known: HashMap<Vec<Word>, u32>,
}

impl<'a> Tables<'a> {
    /// With room for `count` tables after `words`.
    pub fn new(mut words: Vec<Word>, sampled: &'a [ChannelTarget], count: usize) -> Self {
        let next = words.len();
        words.resize(next + count * (1 + sampled.len()), [0; 4]);
        Self {
            words,
            has_splines: false,
            has_packed_keys: false,
            sampled,
            next,
            known: HashMap::new(),
        }
    }

    pub fn add(&mut self, skeleton: &Skeleton, duration: f32, keys: &StoredKeys) {
        let mut keyed = HashMap::new();
        for (target, value) in &keys.constants {
            keyed.insert(*target, [0, self.store(value, 4), 1, IS_KEYED]);
        }
        for channel in &keys.visibility {
            let hiddenness = Vec::from_iter(channel.values.iter().map(|shown| 1.0 - shown));
            let entry = [
                self.store(&channel.times, 4),
                self.store(&hiddenness, 1),
                hiddenness.len() as u32,
                IS_KEYED | STEP,
            ];
            keyed.insert((channel.node, channel.property), entry);
        }
        for track in &keys.tracks {
            self.add_track(track, &mut keyed);
        }
        let rest = Pose::new(skeleton);
        self.words[self.next] = word([duration, 0.0, 0.0, 0.0]);
        for (place, &target) in (self.next + 1..).zip(self.sampled) {
            self.words[place] = match keyed.get(&target) {
                Some(&entry) => entry,
                None => [0, self.store(&value_of(&rest, target), 4), 1, 0],
            };
        }
        self.next += 1 + self.sampled.len();
    }

    fn add_track(&mut self, track: &StoredTrack, keyed: &mut HashMap<ChannelTarget, Word>) {
        let flags = IS_KEYED
            | match track.interpolation {
                Interpolation::Linear => 0,
                Interpolation::Step => STEP,
                Interpolation::CubicSpline => CUBIC,
            };
        self.has_splines |= flags & CUBIC != 0;
        let (times, count) = (self.store(&track.times, 4), track.times.len() as u32);
        match &track.rows {
            StoredRows::Exact(numbers) => {
                let length = track
                    .channel_targets
                    .iter()
                    .map(|(_, property)| property.width())
                    .sum();
                for (target, first, step) in columns(track, 4) {
                    let width = target.1.width();
                    let values = numbers
                        .chunks(length)
                        .flat_map(|row| row[first..].iter().step_by(step).take(width).copied());
                    keyed.insert(
                        target,
                        [
                            times,
                            self.store(&Vec::from_iter(values), width),
                            count,
                            flags,
                        ],
                    );
                }
            }
            StoredRows::Packed(segments) => {
                self.has_packed_keys = true;
                let all = Vec::from_iter(segments.all.iter().map(|codes| self.add_segment(codes)));
                let (place, flags) = (
                    self.append(&all),
                    flags | IS_PACKED | u32::from(segments.power) << 4,
                );
                for (target, first, step) in columns(track, 3) {
                    keyed.insert(
                        target,
                        [
                            times,
                            place,
                            count,
                            flags | (first as u32) << 16 | (step as u32) << 24,
                        ],
                    );
                }
            }
        }
    }

    /// Gives where each column's place and grid are, where the rows are, and the bytes of one.
    fn add_segment(&mut self, codes: &StoredCodes) -> Word {
        let headers = Vec::from_iter(
            codes
                .places()
                .zip(&codes.grids)
                .map(|(place, &grid)| [place, grid]),
        );
        // A code is read from two numbers, of which the second may lie past the last row.
        let rows = [&codes.rows[..], &[0; 8]].concat();
        [
            self.append(&headers),
            self.append(&rows),
            codes.row_bytes(),
            0,
        ]
    }

    /// Gives the first word's place.
    fn append<T: bytemuck::Pod>(&mut self, items: &[T]) -> u32 {
        let start = self.words.len() as u32;
        self.words
            .extend(bytemuck::pod_collect_to_vec::<T, Word>(items));
        start
    }

    /// Stores `width` numbers to a word, and gives the first word's place.
    fn store(&mut self, numbers: &[f32], width: usize) -> u32 {
        let padded =
            |some: &[f32]| word([0, 1, 2, 3].map(|index| some.get(index).copied().unwrap_or(0.0)));
        *self
            .known
            .entry(numbers.chunks(width).map(padded).collect())
            .or_insert_with_key(|list| {
                self.words.extend(list);
                (self.words.len() - list.len()) as u32
            })
    }
}

/// Each of a track's channels, with its first column and the step to its next. A rotation has `rotation_columns`.
fn columns(track: &StoredTrack, rotation_columns: usize) -> Vec<(ChannelTarget, usize, usize)> {
    let (mut all, mut first) = (Vec::new(), 0);
    for kind in track
        .channel_targets
        .chunk_by(|a, b| a.1.width() == b.1.width())
    {
        all.extend(
            (first..)
                .zip(kind)
                .map(|(column, &target)| (target, column, kind.len())),
        );
        first += kind.len() * kind[0].1.width().min(rotation_columns);
    }
    all
}

fn value_of(pose: &Pose, (node, property): ChannelTarget) -> [f32; 4] {
    match property {
        Property::Translation => pose.local(node).translation.extend(0.0).into(),
        Property::Rotation => pose.local(node).rotation.into(),
        Property::Scale => pose.local(node).scale.extend(0.0).into(),
        Property::MorphWeight(target) => [pose.morph_weights(node)[target], 0.0, 0.0, 0.0],
        Property::Visibility => [pose.locals.visibility.hiddenness(node), 0.0, 0.0, 0.0],
    }
}
