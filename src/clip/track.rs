//! The channels that share key times and interpolation, stored key by key.

use glam::{Quat, Vec3};

use super::channel::{Channel, Interpolation, Property};
use super::destination::Slots;
use super::packing::{project, unproject};
use super::segments::{Column, Segments};
use super::stored::{Fault, StoredRows, StoredTrack, are_finite, check, is_unit};
use super::target::Target;
use super::timeline::Timeline;
use crate::simd::*;
use crate::skeleton::Skeleton;

/// The smallest cosine between neighbouring quaternions that the slerp series is used for: a turn
/// of 45°, where it is off by about 1e-6. Wider arcs are halved first.
const SERIES_COSINE: f32 = 0.923;

/// A channel's three columns, ready to be packed.
pub(super) type Columns = [Column; 3];

/// One row holds one key of every channel: the rotations' x, their y, z and w, the vectors' x, y
/// and z, and then the morph weights. Sampling reads two adjacent rows.
#[derive(Clone, Debug)]
pub(super) struct Track {
    pub timeline: Timeline,
    pub interpolation: Interpolation,
    /// How often the widest arc between two keys must be halved to reach [`SERIES_COSINE`].
    halvings: u8,
    /// A bit for each key after which an arc is wider than that, or a packed rotation changes its
    /// sign. Every 64th key shares one.
    wide_arcs: u64,
    rotation_count: u32,
    vector_count: u32,
    /// How many quads a pose has, which is more than any rotation's or vector's slot.
    quad_count: u32,
    /// Where the rotations, the vectors and the weights go.
    slots: Box<[u32]>,
    pub rows: Rows,
}

#[derive(Clone, Debug)]
pub(super) enum Rows {
    /// Padded, so that a register can be loaded from any number.
    Exact(Box<[f32]>),
    /// Of no spline and no weights. A rotation is [projected](project) to three numbers.
    Packed(Segments),
}

/// The columns that keep a channel within about `tolerance`, if it can be packed.
pub(super) fn packable(channel: &Channel, tolerance: f32) -> Option<Columns> {
    columns(channel, tolerance).filter(|columns| columns.iter().all(Column::can_be_packed))
}

/// The least tolerance at which a channel is [`packable`]; infinite if it never is.
pub(crate) fn finest_tolerance(channel: &Channel) -> f32 {
    columns(channel, 1.0).map_or(f32::INFINITY, |columns| {
        columns
            .iter()
            .map(|column| column.finest_tolerance() / column.tolerance)
            .fold(0.0, f32::max)
    })
}

fn columns(channel: &Channel, mut tolerance: f32) -> Option<Columns> {
    if tolerance == 0.0
        || channel.interpolation == Interpolation::CubicSpline
        || channel.property.width() == 1
    {
        return None;
    }
    let points = if channel.property == Property::Rotation {
        // A quaternion moves up to twice as far as its projection.
        tolerance *= 0.5;
        &Vec::from_iter(project(channel.values.as_chunks().0))
    } else {
        channel.values.as_chunks().0
    };
    Some([0, 1, 2].map(|axis| Column {
        numbers: points.iter().map(|point| point[axis]).collect(),
        tolerance,
    }))
}

impl Track {
    /// `channels` is not empty, and each has been checked against `skeleton`. All have the first one's times and interpolation, and all or none
    /// are packable.
    pub fn new(channels: &[(&Channel, Option<Columns>)], skeleton: &Skeleton) -> Self {
        let kinds = [4, 3, 1].map(|width| {
            Vec::from_iter(
                channels
                    .iter()
                    .filter(|(channel, _)| channel.property.width() == width),
            )
        });
        let first = channels[0].0;
        let is_packed = channels[0].1.is_some();
        let widths = if is_packed { [3, 3, 1] } else { [4, 3, 1] };
        let columns = kinds.iter().zip(widths).flat_map(|(kind, width)| {
            (0..width).flat_map(move |axis| {
                kind.iter()
                    .map(move |(channel, packed)| (channel, packed, axis))
            })
        });
        let rows = if is_packed {
            let packed = columns.filter_map(|(_, packed, axis)| Some(&packed.as_ref()?[axis]));
            Rows::Packed(Segments::new(&Vec::from_iter(packed)))
        } else {
            let row_count = first.times.len() * first.interpolation.values_per_key();
            let row_length = columns.clone().count();
            let mut numbers = vec![0.0; row_count * row_length + MOST_LANES - 1];
            for (index, (channel, _, axis)) in columns.enumerate() {
                for (row, value) in channel.values.chunks(channel.property.width()).enumerate() {
                    numbers[row * row_length + index] = value[axis];
                }
            }
            Rows::Exact(numbers.into())
        };
        let stored = |(channel, packed): &&(&Channel, Option<Columns>)| -> Vec<Quat> {
            let keys = channel.values.as_chunks().0;
            match packed {
                Some(columns) => (0..keys.len())
                    .map(|key| {
                        unproject(columns.each_ref().map(|column| column.numbers[key]).into())
                    })
                    .collect(),
                None => keys.iter().copied().map(Quat::from_array).collect(),
            }
        };
        let is_linear = first.interpolation == Interpolation::Linear;
        let (halvings, wide_arcs) = wide_arcs(kinds[0].iter().filter(|_| is_linear).map(stored));
        Self {
            timeline: Timeline::new(first.times.clone()),
            interpolation: first.interpolation,
            halvings,
            wide_arcs,
            rotation_count: kinds[0].len() as u32,
            vector_count: kinds[1].len() as u32,
            quad_count: skeleton.rest_locals().quads().len() as u32,
            slots: kinds
                .iter()
                .flatten()
                .map(|(channel, _)| Target::of(channel, skeleton).slot())
                .collect(),
            rows,
        }
    }

    pub fn stored(&self, skeleton: &Skeleton) -> StoredTrack {
        let [rotations, vectors, weights] = self.slots();
        let quads = rotations.iter().chain(vectors).copied().map(Target::Quad);
        let targets = quads.chain(weights.iter().copied().map(Target::Weight));
        StoredTrack {
            times: self.timeline.times.clone(),
            interpolation: self.interpolation,
            channel_targets: targets.map(|target| target.owner(skeleton)).collect(),
            rows: match &self.rows {
                Rows::Exact(numbers) => {
                    StoredRows::Exact(numbers[..numbers.len() - (MOST_LANES - 1)].to_vec())
                }
                Rows::Packed(rows) => StoredRows::Packed(rows.stored(self.timeline.times.len())),
            },
        }
    }

    pub fn from_stored(stored: StoredTrack, skeleton: &Skeleton) -> Result<Self, Fault> {
        let StoredTrack {
            times,
            interpolation,
            channel_targets,
            rows,
        } = stored;
        check(
            !times.is_empty()
                && are_finite(&times)
                && times.is_sorted()
                && (times[times.len() - 1] - times[0]).is_finite(),
            "its times are missing, fall, or are not finite",
        )?;
        let widths = channel_targets.iter().map(|(_, property)| property.width());
        check(
            !channel_targets.is_empty() && widths.clone().is_sorted_by(|a, b| a >= b),
            "a track's channels are out of order",
        )?;
        let [rotations, vectors, weights] =
            [4, 3, 1].map(|width| widths.clone().filter(|&own| own == width).count());
        let is_spline = interpolation == Interpolation::CubicSpline;
        let (rows, (halvings, wide_arcs)) = match rows {
            StoredRows::Exact(mut numbers) => {
                let length = widths.sum::<usize>();
                let count = times.len() * interpolation.values_per_key();
                check(
                    Some(numbers.len()) == length.checked_mul(count),
                    "its keys do not match its times",
                )?;
                let values = numbers
                    .chunks(length)
                    .skip(usize::from(is_spline))
                    .step_by(interpolation.values_per_key());
                let dots = |a: &[f32], b: &[f32], fold: fn(f32, f32) -> f32| {
                    row_dots(a, b, rotations).fold(1.0, fold)
                };
                let are_unit = |row: &[f32]| {
                    row_dots(row, row, rotations).fold(true, |all, squared| all & is_unit(squared))
                };
                check(
                    are_finite(&numbers) && values.clone().all(are_unit),
                    "a key is not finite, or a rotation not of unit length",
                )?;
                // Squaring the spline, to normalise it, must not overflow.
                let steepest = 1e15 / (times[times.len() - 1] - times[0]).max(1.0);
                let is_gentle = |row: &[f32]| {
                    row[..4 * rotations]
                        .iter()
                        .all(|slope| slope.abs() < steepest)
                };
                check(
                    !is_spline || numbers.chunks(length).all(is_gentle),
                    "a rotation's spline is too steep",
                )?;
                let cosines = values
                    .clone()
                    .zip(values.skip(1))
                    .map(|(a, b)| dots(a, b, |least, dot| if dot < least { dot } else { least }));
                let cosines =
                    Vec::from_iter(cosines.filter(|_| interpolation == Interpolation::Linear));
                check(
                    cosines.iter().all(|&cosine| cosine > -1e-3),
                    "a rotation's keys change their sign",
                )?;
                numbers.reserve_exact(MOST_LANES - 1);
                numbers.resize(numbers.len() + MOST_LANES - 1, 0.0);
                (
                    Rows::Exact(numbers.into()),
                    arcs_of(cosines.into_iter().enumerate()),
                )
            }
            StoredRows::Packed(codes) => {
                check(
                    !is_spline && weights == 0,
                    "a packed track has the wrong columns",
                )?;
                let rows = Segments::from_stored(
                    codes,
                    times.len(),
                    3 * channel_targets.len(),
                    rotations,
                )?;
                let arcs = if interpolation == Interpolation::Linear {
                    arcs_of(rows.cosines(rotations, times.len()))
                } else {
                    (0, 0)
                };
                (Rows::Packed(rows), arcs)
            }
        };
        Ok(Self {
            slots: channel_targets
                .into_iter()
                .map(|channel_target| Target::checked(channel_target, skeleton).map(Target::slot))
                .collect::<Result<_, _>>()?,
            timeline: Timeline::new(times),
            interpolation,
            halvings,
            wide_arcs,
            rotation_count: rotations as u32,
            vector_count: vectors as u32,
            quad_count: skeleton.rest_locals().quads().len() as u32,
            rows,
        })
    }

    /// The slots of the rotations, the vectors and the weights.
    #[inline(always)]
    pub fn slots(&self) -> [&[u32]; 3] {
        let (rotations, others) = self.slots.split_at(self.rotation_count as usize);
        let (vectors, weights) = others.split_at(self.vector_count as usize);
        [rotations, vectors, weights]
    }

    /// Where the rotations or the vectors go, from `first` on.
    #[inline(always)]
    pub fn slots_from(&self, are_rotations: bool, first: usize) -> Slots<'_> {
        // SAFETY: those slots are below `quad_count`.
        #[allow(unsafe_code)]
        unsafe {
            Slots::new(
                &self.slots()[usize::from(!are_rotations)][first..],
                self.quad_count as usize,
            )
        }
    }

    /// How often to halve the arcs that follow a key, if they need any care.
    #[inline(always)]
    pub fn halvings(&self, key: usize) -> Option<u8> {
        (self.wide_arcs >> (key % 64) & 1 == 1).then_some(self.halvings)
    }

    /// The numbers in an exact row.
    #[inline(always)]
    pub fn row_length(&self) -> usize {
        3 * self.rotation_count as usize + 2 * self.vector_count as usize + self.slots.len()
    }

    pub fn memory_size(&self) -> usize {
        let rows = match &self.rows {
            Rows::Exact(numbers) => size_of_val(&**numbers),
            Rows::Packed(rows) => rows.memory_size(),
        };
        size_of::<Self>() + size_of_val(&*self.timeline.times) + size_of_val(&*self.slots) + rows
    }

    /// Takes the rows apart again.
    pub fn channels(&self, skeleton: &Skeleton) -> Vec<Channel> {
        let rotation_width = if matches!(self.rows, Rows::Exact(_)) {
            4
        } else {
            3
        };
        let targets: [fn(u32) -> Target; 3] = [Target::Quad, Target::Quad, Target::Weight];
        let mut channels = Vec::new();
        let mut first = 0;
        for ((slots, target), width) in
            self.slots()
                .into_iter()
                .zip(targets)
                .zip([rotation_width, 3, 1])
        {
            for (index, &slot) in slots.iter().enumerate() {
                channels.push(self.channel(
                    target(slot).owner(skeleton),
                    first + index,
                    slots.len(),
                ));
            }
            first += width * slots.len();
        }
        channels
    }

    /// The channel whose columns are `step` apart from `first` on.
    fn channel(&self, (node, property): (usize, Property), first: usize, step: usize) -> Channel {
        let mut values = Vec::new();
        for row in 0..self.timeline.times.len() * self.interpolation.values_per_key() {
            match &self.rows {
                Rows::Exact(numbers) => {
                    let numbers = numbers[row * self.row_length() + first..].iter();
                    values.extend(numbers.step_by(step).take(property.width()));
                }
                Rows::Packed(rows) => {
                    let point =
                        Vec3::from([0, 1, 2].map(|axis| rows.number(row, first + axis * step)));
                    match property {
                        Property::Rotation => values.extend(unproject(point).to_array()),
                        _ => values.extend(point.to_array()),
                    }
                }
            }
        }
        let mut channel = Channel::new(node, property, self.timeline.times.clone(), values)
            .with_interpolation(self.interpolation);
        // A packed rotation may change its sign from one key to the next.
        if matches!(self.rows, Rows::Packed(_)) {
            channel.tidy_rotations();
        }
        channel
    }
}

/// The dot product of each rotation in one exact row with the same in another.
#[inline(always)]
fn row_dots<'a>(a: &'a [f32], b: &'a [f32], count: usize) -> impl Iterator<Item = f32> + 'a {
    let products = |axis: usize| {
        let [a, b] = [a, b].map(|row| &row[axis * count..][..count]);
        a.iter().zip(b).map(|(a, b)| a * b)
    };
    let pairs = products(0)
        .zip(products(2))
        .zip(products(1).zip(products(3)));
    pairs.map(|((x, z), (y, w))| (x + z) + (y + w))
}

fn wide_arcs(channels: impl Iterator<Item = Vec<Quat>>) -> (u8, u64) {
    arcs_of(
        channels.flat_map(|keys| {
            (1..keys.len()).map(move |key| (key - 1, keys[key - 1].dot(keys[key])))
        }),
    )
}

/// Gives a track's `halvings` and `wide_arcs`, from the cosines of the arcs that follow keys.
fn arcs_of(cosines: impl Iterator<Item = (usize, f32)>) -> (u8, u64) {
    let mut cosine = 1.0_f32;
    let mut keys = 0;
    cosines
        .filter(|&(_, own)| own < SERIES_COSINE)
        .for_each(|(key, own)| {
            keys |= 1 << (key % 64);
            cosine = cosine.min(own.abs());
        });
    let mut halvings = 0;
    while cosine < SERIES_COSINE {
        cosine = (0.5 + 0.5 * cosine).sqrt();
        halvings += 1;
    }
    (halvings, keys)
}
