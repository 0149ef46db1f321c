//! The kernel that writes a track's values at one time into a pose.

use super::Interpolation;
use super::packing::{Rows, Unpacked, unpack};
use super::timeline::Span;
use super::track::Track;
use crate::simd::*;

#[inline(always)]
pub(super) fn sample_tracks<S: Simd>(
    simd: S,
    tracks: &[Track],
    time: f32,
    quads: &mut [Quad],
    weights: &mut [f32],
) {
    let mut unpacked: Option<Unpacked> = None;
    for track in tracks {
        let Span {
            from,
            to,
            amount,
            seconds,
        } = track.timeline.span(time);
        let rows = if let Rows::Exact(numbers) = &track.rows {
            let row =
                |index: usize| &numbers[index * track.row_length..][..track.row_length + LANES];
            if track.interpolation == Interpolation::CubicSpline {
                let rows = [
                    row(3 * from + 1),
                    row(3 * from + 2),
                    row(3 * to),
                    row(3 * to + 1),
                ];
                sample_spline(simd, track, rows, hermite(amount, seconds), quads, weights);
                continue;
            }
            [row(from), row(to)]
        } else {
            let unpacked = unpacked.get_or_insert([[0.0; _]; 2]);
            match &track.rows {
                Rows::Bytes(codes, ranges) => unpack(simd, codes, ranges, [from, to], unpacked),
                Rows::Shorts(codes, ranges) => unpack(simd, codes, ranges, [from, to], unpacked),
                Rows::Exact(_) => {}
            }
            [&unpacked[0][..], &unpacked[1][..]]
        };
        let amount = if track.interpolation == Interpolation::Step {
            0.0
        } else {
            amount
        };
        sample_line(simd, track, rows, amount, quads, weights);
    }
}

#[inline(always)]
fn sample_line<S: Simd>(
    simd: S,
    track: &Track,
    rows: [&[f32]; 2],
    amount: f32,
    quads: &mut [Quad],
    weights: &mut [f32],
) {
    for (group, slots) in track.rotation_slots.iter().enumerate() {
        let from = load_rotations(simd, track, rows[0], group);
        let to = load_rotations(simd, track, rows[1], group);
        let mut rotations = slerp(simd, from, to, amount, track.halvings);
        if !matches!(track.rows, Rows::Exact(_)) {
            // Quantised keys are close to unit length, where one step of Newton's method is enough.
            rotations = scaled(rotations, dot(rotations, rotations).mul_add(-0.5, 1.5));
        }
        store_rotations(simd, rotations, slots, quads);
    }
    mix_numbers(simd, track, rows, [1.0 - amount, amount], quads, weights);
}

#[inline(always)]
fn sample_spline<S: Simd>(
    simd: S,
    track: &Track,
    rows: [&[f32]; 4],
    factors: [f32; 4],
    quads: &mut [Quad],
    weights: &mut [f32],
) {
    for (group, slots) in track.rotation_slots.iter().enumerate() {
        let mut sum = [splat(simd, 0.0); 4];
        for (row, factor) in rows.into_iter().zip(factors) {
            sum = scaled_sum(
                load_rotations(simd, track, row, group),
                splat(simd, factor),
                sum,
            );
        }
        store_rotations(simd, normalized(simd, sum), slots, quads);
    }
    mix_numbers(simd, track, rows, factors, quads, weights);
}

/// The factors of a key's value, its slope out, the next key's slope in, and that key's value.
#[inline(always)]
fn hermite(t: f32, seconds: f32) -> [f32; 4] {
    let (s, arrival) = (1.0 - t, t * t * (3.0 - 2.0 * t));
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
    quads: &mut [Quad],
    weights: &mut [f32],
) {
    let mut at = 4 * track.rotation_count;
    for &slot in &track.vector_slots {
        let mut sum = f32x4::from_slice(simd, &rows[0][at..at + 4]) * factors[0];
        for i in 1..N {
            sum = f32x4::from_slice(simd, &rows[i][at..at + 4]).mul_add(factors[i], sum);
        }
        sum.store_array(&mut quads[slot as usize]);
        at += 3;
    }
    for &slot in &track.weight_slots {
        weights[slot as usize] = (0..N).map(|i| rows[i][at] * factors[i]).sum();
        at += 1;
    }
}

/// Lanes past the last rotation hold other numbers of the row, and are never stored.
#[inline(always)]
fn load_rotations<S: Simd>(simd: S, track: &Track, row: &[f32], group: usize) -> Wide<S> {
    let mut wide = [splat(simd, 0.0); 4];
    for (index, component) in wide.iter_mut().enumerate() {
        let at = index * track.rotation_count + group * LANES;
        *component = f32x8::from_slice(simd, &row[at..at + LANES]);
    }
    wide
}

#[inline(always)]
fn store_rotations<S: Simd>(simd: S, wide: Wide<S>, slots: &[u32; LANES], quads: &mut [Quad]) {
    let rotations = scatter(simd, wide);
    // Backwards, so that the first lane overwrites the spare lanes that share its slot.
    for lane in (0..LANES).rev() {
        rotations[lane].store_array(&mut quads[slots[lane] as usize]);
    }
}

/// Spherical interpolation between quaternions of the same sign, without trigonometry.
#[inline(always)]
fn slerp<S: Simd>(
    simd: S,
    mut from: Wide<S>,
    mut to: Wide<S>,
    mut amount: f32,
    halvings: u8,
) -> Wide<S> {
    for _ in 0..halvings {
        let middle = normalized(simd, scaled_sum(from, splat(simd, 1.0), to));
        (from, to, amount) = match amount < 0.5 {
            true => (from, middle, 2.0 * amount),
            false => (middle, to, 2.0 * amount - 1.0),
        };
    }
    let cosine_less_one = dot(from, to) - 1.0;
    let kept = scaled(from, sine_ratio(simd, 1.0 - amount, cosine_less_one));
    scaled_sum(to, sine_ratio(simd, amount, cosine_less_one), kept)
}

/// `sin(t·θ) / sin(θ)`, by the first four terms of its power series in `cos(θ) - 1`.
#[inline(always)]
fn sine_ratio<S: Simd>(simd: S, t: f32, x: f32x8<S>) -> f32x8<S> {
    let first = t * (t * t - 1.0) * (1.0 / 3.0);
    let second = first * (t * t - 4.0) * (1.0 / 10.0);
    let third = second * (t * t - 9.0) * (1.0 / 21.0);
    splat(simd, third)
        .mul_add(x, second)
        .mul_add(x, first)
        .mul_add(x, t)
}
