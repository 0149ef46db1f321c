//! The kernel that writes a track's values into poses, each at its own time.
//!
//! Channels are in the lanes, since each pose has its own keys. The poses are the inner loop: their work does not wait for one another,
//! and what depends only on the channels is done once.

use arrayvec::ArrayVec;

use super::channel::Interpolation;
use super::destination::{Destination, Receiver};
use super::packing::RowPair;
use super::segments::Segments;
use super::slerp::Slerp;
use super::timeline::Span;
use super::track::{Rows, Track};
use crate::simd::*;

/// There are at most as many poses as lanes.
#[inline(always)]
pub(super) fn sample_track<S: Simd>(
    simd: S,
    track: &Track,
    poses: &mut [Receiver<'_>],
    destination: impl Destination,
) {
    let numbers = match &track.rows {
        Rows::Exact(numbers) => numbers,
        Rows::Packed(rows) => return sample_packed(simd, track, rows, poses, destination),
    };
    if track.interpolation == Interpolation::CubicSpline {
        return sample_spline(simd, track, numbers, poses, destination);
    }
    let (mut rows, mut slerps) = (
        ArrayVec::<_, MOST_LANES>::new(),
        ArrayVec::<_, MOST_LANES>::new(),
    );
    for pose in &*poses {
        let (span, slerp) = arc_at(simd, track, pose.time);
        rows.push((
            [
                Row::new(track, numbers, span.from),
                Row::new(track, numbers, span.to),
            ],
            [1.0 - span.amount, span.amount],
        ));
        slerps.push(slerp);
    }
    let count = track.slots()[0].len();
    for first in firsts::<S>(count) {
        let slots = track.slots_from(true, first);
        let Some(shares) = destination.shares(simd, &slots) else {
            continue;
        };
        for ((pose, ([from, to], _)), slerp) in poses.iter_mut().zip(&rows).zip(&slerps) {
            let turned = slerp.between(
                simd,
                from.columns::<S, 4>(simd, first, count),
                to.columns::<S, 4>(simd, first, count),
            );
            destination.rotations(simd, pose, &slots, turned, shares);
        }
    }
    mix_numbers(simd, track, &rows, poses, destination);
}

#[inline(always)]
fn arc_at<S: Simd>(simd: S, track: &Track, time: f32) -> (Span, Slerp) {
    let mut span = track.timeline.span(time);
    if track.interpolation == Interpolation::Step {
        span.amount = 0.0;
    }
    (
        span,
        Slerp::new(simd, span.amount, track.halvings(span.from)),
    )
}

#[inline(never)]
fn sample_spline<S: Simd>(
    simd: S,
    track: &Track,
    numbers: &[f32],
    poses: &mut [Receiver<'_>],
    destination: impl Destination,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut rows = ArrayVec::<_, MOST_LANES>::new();
            for pose in &*poses {
                let Span {
                    from,
                    to,
                    amount,
                    seconds,
                } = track.timeline.span(pose.time);
                rows.push((
                    [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1]
                        .map(|row| Row::new(track, numbers, row)),
                    hermite(amount, seconds),
                ));
            }
            let count = track.slots()[0].len();
            for first in firsts::<S>(count) {
                let slots = track.slots_from(true, first);
                let Some(shares) = destination.shares(simd, &slots) else {
                    continue;
                };
                for (pose, rows) in poses.iter_mut().zip(&rows) {
                    destination.rotations(
                        simd,
                        pose,
                        &slots,
                        normalized(simd, mix::<S, 4, 4>(simd, rows, first, count)),
                        shares,
                    );
                }
            }
            mix_numbers(simd, track, &rows, poses, destination);
        },
    );
}

#[inline(never)]
fn sample_packed<S: Simd>(
    simd: S,
    track: &Track,
    segments: &Segments,
    poses: &mut [Receiver<'_>],
    destination: impl Destination,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut rows = ArrayVec::<_, MOST_LANES>::new();
            for pose in &*poses {
                let (span, slerp) = arc_at(simd, track, pose.time);
                let ((own, from), (next, to)) = (segments.find(span.from), segments.find(span.to));
                let pairs = if std::ptr::eq(own.bytes, next.bytes) {
                    (own.pair([from, to]), None)
                } else {
                    (own.pair([from; 2]), Some(next.pair([to; 2])))
                };
                rows.push((pairs, slerp, span.amount));
            }
            let [rotations, vectors, _] = track.slots().map(<[u32]>::len);
            for first in firsts::<S>(rotations) {
                let slots = track.slots_from(true, first);
                let Some(shares) = destination.shares(simd, &slots) else {
                    continue;
                };
                for (pose, (rows, slerp, _)) in poses.iter_mut().zip(&rows) {
                    let [from, to] = unpack(simd, rows, first, rotations);
                    destination.rotations(
                        simd,
                        pose,
                        &slots,
                        slerp.between_projected(simd, from, to),
                        shares,
                    );
                }
            }
            for first in firsts::<S>(vectors) {
                let slots = track.slots_from(false, first);
                let Some(shares) = destination.shares(simd, &slots) else {
                    continue;
                };
                for (pose, (rows, _, amount)) in poses.iter_mut().zip(&rows) {
                    let [from, to] = unpack(simd, rows, 3 * rotations + first, vectors);
                    let mut mixed = [splat(simd, 0.0); 4];
                    for axis in 0..3 {
                        mixed[axis] = (to[axis] - from[axis]).madd(*amount, from[axis]);
                    }
                    destination.vectors(simd, pose, &slots, mixed, shares);
                }
            }
        },
    );
}

/// Three columns, `step` apart, of two packed rows. The later row may lie in the next segment.
#[inline(always)]
fn unpack<S: Simd>(
    simd: S,
    (own, next): &(RowPair, Option<RowPair>),
    first: usize,
    step: usize,
) -> [Vectors<S>; 2] {
    let [from, to] = unpack_pair(simd, own, first, step);
    match next {
        None => [from, to],
        Some(next) => [from, unpack_pair(simd, next, first, step)[1]],
    }
}

#[inline(always)]
fn unpack_pair<S: Simd>(simd: S, rows: &RowPair, first: usize, step: usize) -> [Vectors<S>; 2] {
    let x = rows.load(simd, first);
    let y = rows.load(simd, first + step);
    let z = rows.load(simd, first + 2 * step);
    [[x[0], y[0], z[0]], [x[1], y[1], z[1]]]
}

/// The index of the first of each register's worth of channels.
#[inline(always)]
fn firsts<S: Simd>(count: usize) -> impl Iterator<Item = usize> {
    (0..count.div_ceil(lanes::<S>())).map(|group| group * lanes::<S>())
}

/// The factors of a key's value, its slope out, the next key's slope in, and that key's value.
#[inline(always)]
fn hermite(t: f32, seconds: f32) -> [f32; 4] {
    let s = 1.0 - t;
    let arrival = t * t * (3.0 - 2.0 * t);
    [
        1.0 - arrival,
        seconds * t * s * s,
        -seconds * t * t * s,
        arrival,
    ]
}

/// Rows, each with its factor.
type Mix<'a, const N: usize> = ([Row<'a>; N], [f32; N]);

/// Writes the weighted sum of each pose's rows for the track's vectors and morph weights.
#[inline(always)]
fn mix_numbers<S: Simd, const N: usize>(
    simd: S,
    track: &Track,
    mixes: &[Mix<'_, N>],
    poses: &mut [Receiver<'_>],
    destination: impl Destination,
) {
    let [rotations, vectors, weight_slots] = track.slots();
    let start = 4 * rotations.len();
    for first in firsts::<S>(vectors.len()) {
        let slots = track.slots_from(false, first);
        let Some(shares) = destination.shares(simd, &slots) else {
            continue;
        };
        for (pose, rows) in poses.iter_mut().zip(mixes) {
            destination.vectors(
                simd,
                pose,
                &slots,
                mix::<S, N, 3>(simd, rows, start + first, vectors.len()),
                shares,
            );
        }
    }
    for (&slot, at) in weight_slots.iter().zip(start + 3 * vectors.len()..) {
        for (pose, (rows, factors)) in poses.iter_mut().zip(mixes) {
            destination.morph_weight(
                pose,
                slot as usize,
                (0..N).map(|i| rows[i].0[at] * factors[i]).sum(),
            );
        }
    }
}

#[inline(always)]
fn mix<S: Simd, const N: usize, const WIDTH: usize>(
    simd: S,
    (rows, factors): &Mix<'_, N>,
    first: usize,
    step: usize,
) -> Wide<S> {
    let mut sum = [splat(simd, 0.0); 4];
    for i in 0..N {
        let columns = rows[i].columns::<S, WIDTH>(simd, first, step);
        for axis in 0..WIDTH {
            sum[axis] = columns[axis].madd(factors[i], sum[axis]);
        }
    }
    sum
}

/// One exact row, and enough after it to load a register from any of its numbers.
#[derive(Clone, Copy)]
struct Row<'a>(&'a [f32]);

impl<'a> Row<'a> {
    #[inline(always)]
    fn new(track: &Track, numbers: &'a [f32], index: usize) -> Self {
        Self(&numbers[index * track.row_length()..][..track.row_length() + MOST_LANES - 1])
    }

    /// `WIDTH` columns, `step` apart. Lanes past the last channel hold other numbers of the row.
    #[inline(always)]
    fn columns<S: Simd, const WIDTH: usize>(self, simd: S, first: usize, step: usize) -> Wide<S> {
        let mut wide = [splat(simd, 0.0); 4];
        assert!(first + (WIDTH - 1) * step + lanes::<S>() <= self.0.len());
        for (axis, register) in wide[..WIDTH].iter_mut().enumerate() {
            let start = first + axis * step;
            // SAFETY: the last column was just checked, and a track's counts are too small to overflow.
            #[allow(unsafe_code)]
            let numbers = unsafe { self.0.get_unchecked(start..start + lanes::<S>()) };
            *register = load(simd, numbers);
        }
        wide
    }
}
