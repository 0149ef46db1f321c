//! The channels that share key times and interpolation, stored key by key.

use glam::Vec4;

use super::packing::{Precision, Rows};
use super::timeline::Timeline;
use super::{Channel, Interpolation, Property, Target};
use crate::simd::LANES;
use crate::skeleton::Skeleton;

/// The smallest cosine between neighbouring quaternions that the slerp series is used for: a turn
/// of 45°, where it is off by about 1e-6. Wider arcs are halved first.
const SERIES_COSINE: f32 = 0.923;

/// One row holds one key of every channel: the rotations' x, their y, z and w, then the vectors
/// one after another, then the morph weights. Sampling reads two adjacent rows.
#[derive(Clone, Debug)]
pub(super) struct Track {
    pub timeline: Timeline,
    pub interpolation: Interpolation,
    /// How often the widest arc between two keys must be halved to reach [`SERIES_COSINE`].
    pub halvings: u8,
    pub rotation_count: usize,
    /// Where the rotations go. Spare lanes repeat the slot of their group's first lane.
    pub rotation_slots: Box<[[u32; LANES]]>,
    pub vector_slots: Box<[u32]>,
    pub weight_slots: Box<[u32]>,
    pub row_length: usize,
    pub rows: Rows,
}

impl Track {
    /// `channels` is not empty, and all have the first one's times and interpolation.
    pub fn new(channels: &[&Channel], skeleton: &Skeleton, precision: Precision) -> Self {
        let of_width = |width: usize| -> Vec<&Channel> {
            channels
                .iter()
                .copied()
                .filter(|channel| channel.property.width() == width)
                .collect()
        };
        let slots = |channels: &[&Channel]| -> Box<[u32]> {
            channels
                .iter()
                .map(|channel| Target::of(channel, skeleton).slot())
                .collect()
        };
        let (rotations, vectors, weights) = (of_width(4), of_width(3), of_width(1));
        let Channel {
            times,
            interpolation,
            ..
        } = channels[0];
        let row_count = times.len() * interpolation.values_per_key();
        let row_length = 4 * rotations.len() + 3 * vectors.len() + weights.len();
        let mut rows = Vec::with_capacity(row_count * row_length);
        for row in 0..row_count {
            for component in 0..4 {
                rows.extend(
                    rotations
                        .iter()
                        .map(|channel| channel.values[4 * row + component]),
                );
            }
            rows.extend(
                vectors
                    .iter()
                    .flat_map(|channel| &channel.values[3 * row..][..3]),
            );
            rows.extend(weights.iter().map(|channel| channel.values[row]));
        }
        let padded =
            |group: &[u32]| std::array::from_fn(|lane| *group.get(lane).unwrap_or(&group[0]));
        Self {
            timeline: Timeline::new(times.clone()),
            interpolation: *interpolation,
            halvings: if *interpolation == Interpolation::Linear {
                halvings(&rotations)
            } else {
                0
            },
            rotation_count: rotations.len(),
            rotation_slots: slots(&rotations).chunks(LANES).map(padded).collect(),
            vector_slots: slots(&vectors),
            weight_slots: slots(&weights),
            row_length,
            rows: Rows::new(&rows, row_length, precision),
        }
    }

    pub fn memory_size(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.timeline.times)
            + size_of_val(&*self.rotation_slots)
            + size_of_val(&*self.vector_slots)
            + size_of_val(&*self.weight_slots)
            + self.rows.memory_size()
    }

    /// Takes the rows apart again.
    pub fn channels(&self, skeleton: &Skeleton) -> impl Iterator<Item = Channel> {
        let count = self.rotation_count;
        let vectors_end = 4 * count + 3 * self.vector_slots.len();
        let rotations = self.rotation_slots.as_flattened()[..count]
            .iter()
            .enumerate();
        let vectors = self.vector_slots.iter().enumerate();
        let weights = self.weight_slots.iter().enumerate();
        // Each channel's target, its first number in a row, and the step to its next.
        rotations
            .map(move |(i, &slot)| (Target::Quad(slot), i, count))
            .chain(vectors.map(move |(i, &slot)| (Target::Quad(slot), 4 * count + 3 * i, 1)))
            .chain(weights.map(move |(i, &slot)| (Target::Weight(slot), vectors_end + i, 1)))
            .map(|(target, first, step)| self.channel(target.owner(skeleton), first, step))
    }

    fn channel(&self, (node, property): (usize, Property), first: usize, step: usize) -> Channel {
        let rows = 0..self.timeline.times.len() * self.interpolation.values_per_key();
        let values = rows.flat_map(|row| {
            (0..property.width())
                .map(move |i| self.rows.number(row, first + i * step, self.row_length))
        });
        Channel::new(
            node,
            property,
            self.timeline.times.clone(),
            values.collect(),
        )
        .with_interpolation(self.interpolation)
    }
}

fn halvings(rotations: &[&Channel]) -> u8 {
    let mut cosine = rotations
        .iter()
        .flat_map(|channel| channel.values.as_chunks::<4>().0.windows(2))
        .map(|pair| Vec4::from(pair[0]).dot(Vec4::from(pair[1])))
        .fold(1.0, f32::min);
    let mut halvings = 0;
    while cosine < SERIES_COSINE {
        cosine = (0.5 + 0.5 * cosine).sqrt();
        halvings += 1;
    }
    halvings
}
