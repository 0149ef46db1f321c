//! The kernel that writes a track's values at one time into a pose.

use super::channel::Interpolation;
use super::packing::RowPair;
use super::segments::Segments;
use super::slerp::Slerp;
use super::timeline::Span;
use super::track::{Destination, Rows, Track};
use crate::simd::*;

#[inline(always)]
pub(super) fn sample_track<S: Simd>(
    simd: S,
    track: &Track,
    time: f32,
    quads: &mut [Quad],
    weights: &mut [f32],
) {
    let Span {
        from,
        to,
        amount,
        seconds,
    } = track.timeline.span(time);
    let amount = if track.interpolation == Interpolation::Step {
        0.0
    } else {
        amount
    };
    let out = &mut track.destination(quads);
    let numbers = match &track.rows {
        Rows::Exact(numbers) => numbers,
        Rows::Packed(rows) => return sample_packed(simd, track, rows, [from, to], amount, out),
    };
    let length = track.row_length();
    let row = |index: usize| &numbers[index * length..][..length + MOST_LANES - 1];
    let slots = track.slots()[0];
    if track.interpolation == Interpolation::CubicSpline {
        let rows = [
            row(3 * from + 1),
            row(3 * from + 2),
            row(3 * to),
            row(3 * to + 1),
        ];
        let factors = hermite(amount, seconds);
        for first in firsts::<S>(slots) {
            let sum = mix::<S, 4, 4>(simd, rows, factors, first, slots.len());
            out.rotations(simd, first, normalized(simd, sum));
        }
        return mix_numbers(simd, track, rows, factors, out, weights);
    }
    let rows = [row(from), row(to)];
    let arc = Slerp::new(simd, amount, track.halvings(from));
    for first in firsts::<S>(slots) {
        let from = load_columns::<S, 4>(simd, rows[0], first, slots.len());
        let to = load_columns::<S, 4>(simd, rows[1], first, slots.len());
        out.rotations(simd, first, arc.between(simd, from, to));
    }
    mix_numbers(simd, track, rows, [1.0 - amount, amount], out, weights);
}

#[inline(always)]
fn sample_packed<S: Simd>(
    simd: S,
    track: &Track,
    segments: &Segments,
    keys: [usize; 2],
    amount: f32,
    out: &mut Destination,
) {
    let (own, from) = segments.find(keys[0]);
    let (next, to) = segments.find(keys[1]);
    // Compiled twice, so that the usual case has no second segment to ask about.
    if std::ptr::eq(own.bytes, next.bytes) {
        mix_packed(
            simd,
            track,
            &(own.pair([from, to]), None),
            keys[0],
            amount,
            out,
        );
    } else {
        mix_packed(
            simd,
            track,
            &(own.pair([from; 2]), Some(next.pair([to; 2]))),
            keys[0],
            amount,
            out,
        );
    }
}

#[inline(always)]
fn mix_packed<S: Simd>(
    simd: S,
    track: &Track,
    rows: &(RowPair, Option<RowPair>),
    key: usize,
    amount: f32,
    out: &mut Destination,
) {
    let [rotations, vectors, _] = track.slots();
    let arc = Slerp::new(simd, amount, track.halvings(key));
    for first in firsts::<S>(rotations) {
        let [from, to] = unpack(simd, rows, first, rotations.len());
        out.rotations(simd, first, arc.between_projected(simd, from, to));
    }
    for first in firsts::<S>(vectors) {
        let [from, to] = unpack(simd, rows, 3 * rotations.len() + first, vectors.len());
        let mut mixed = [splat(simd, 0.0); 4];
        for axis in 0..3 {
            mixed[axis] = (to[axis] - from[axis]).madd(amount, from[axis]);
        }
        out.vectors(simd, first, mixed);
    }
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

/// The index of the first of each register's worth of `slots`.
#[inline(always)]
fn firsts<S: Simd>(slots: &[u32]) -> impl Iterator<Item = usize> {
    (0..slots.len().div_ceil(lanes::<S>())).map(|group| group * lanes::<S>())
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

/// Writes the weighted sum of `rows` for the track's vectors and morph weights.
#[inline(always)]
fn mix_numbers<S: Simd, const N: usize>(
    simd: S,
    track: &Track,
    rows: [&[f32]; N],
    factors: [f32; N],
    out: &mut Destination,
    weights: &mut [f32],
) {
    let [rotations, vectors, weight_slots] = track.slots();
    let start = 4 * rotations.len();
    for first in firsts::<S>(vectors) {
        let sum = mix::<S, N, 3>(simd, rows, factors, start + first, vectors.len());
        out.vectors(simd, first, sum);
    }
    for (&slot, at) in weight_slots.iter().zip(start + 3 * vectors.len()..) {
        weights[slot as usize] = (0..N).map(|i| rows[i][at] * factors[i]).sum();
    }
}

#[inline(always)]
fn mix<S: Simd, const N: usize, const WIDTH: usize>(
    simd: S,
    rows: [&[f32]; N],
    factors: [f32; N],
    first: usize,
    step: usize,
) -> Wide<S> {
    let mut sum = [splat(simd, 0.0); 4];
    for i in 0..N {
        let columns = load_columns::<S, WIDTH>(simd, rows[i], first, step);
        for axis in 0..WIDTH {
            sum[axis] = columns[axis].madd(factors[i], sum[axis]);
        }
    }
    sum
}

/// `WIDTH` columns, `step` apart. Lanes past the last channel hold other numbers of the row.
#[inline(always)]
fn load_columns<S: Simd, const WIDTH: usize>(
    simd: S,
    row: &[f32],
    first: usize,
    step: usize,
) -> Wide<S> {
    let mut wide = [splat(simd, 0.0); 4];
    let row = &row[first..][..(WIDTH - 1) * step + lanes::<S>()];
    for (axis, register) in wide[..WIDTH].iter_mut().enumerate() {
        *register = load(simd, &row[axis * step..]);
    }
    wide
}
