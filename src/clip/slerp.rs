//! Spherical interpolation without trigonometry. The series is that of David Eberly's "A Fast and Accurate Algorithm
//! for Computing SLERP"; wide arcs are halved first, so that four terms are enough.

use super::packing::unproject_wide;
use crate::simd::*;

/// Turns by one amount along the arcs between two keys.
pub(super) struct Slerp {
    /// As the track gives it.
    halvings: Option<u8>,
    /// Which half to keep at each halving, from the top bit down.
    halves: u32,
    /// For either end, the first four terms of `sin(t·θ) / sin(θ)` as a series in `cos(θ) - 1`.
    series: [[f32; 4]; 2],
}

impl Slerp {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, mut amount: f32, halvings: Option<u8>) -> Self {
        let mut halves = 0;
        for _ in 0..halvings.unwrap_or(0) {
            let half = u8::from(amount >= 0.5);
            halves = 2 * halves + u32::from(half);
            amount = 2.0 * amount - f32::from(half);
        }
        // Term k is t times the product of (t² - i²) / (i (2i + 1)) for i up to k: a cubic in t².
        const CUBICS: [Quad; 4] = [
            [1.0, -1.0 / 3.0, 4.0 / 30.0, -36.0 / 630.0],
            [0.0, 1.0 / 3.0, -5.0 / 30.0, 49.0 / 630.0],
            [0.0, 0.0, 1.0 / 30.0, -14.0 / 630.0],
            [0.0, 0.0, 0.0, 1.0 / 630.0],
        ];
        let mut series = [[0.0; 4]; 2];
        for (terms, t) in series.iter_mut().zip([1.0 - amount, amount]) {
            let t = f32x4::splat(simd, t);
            let square = t * t;
            let [a, b, c, d] = CUBICS;
            let low = square.madd(b, a);
            let high = square.madd(d, c);
            ((square * square).madd(high, low) * t).store_array(terms);
        }
        Self {
            halvings,
            halves,
            series,
        }
    }

    /// `from` and `to` have the same sign.
    #[inline(always)]
    pub fn between<S: Simd>(&self, simd: S, mut from: Wide<S>, mut to: Wide<S>) -> Wide<S> {
        for halving in (0..self.halvings.unwrap_or(0)).rev() {
            // Arithmetic picks the half, since a branch would be mispredicted every other time.
            let middle = normalized(simd, scaled_sum::<S>(from, splat(simd, 1.0), to));
            let is_later = splat(simd, (self.halves >> halving & 1) as f32).simd_gt(0.0);
            for axis in 0..4 {
                from[axis] = is_later.select(middle[axis], from[axis]);
                to[axis] = is_later.select(to[axis], middle[axis]);
            }
        }
        let half = from[0].madd(to[0], from[1].msub(to[1], 1.0));
        let [kept, taken] = self.factors(simd, half + from[2].madd(to[2], from[3] * to[3]));
        scaled_sum::<S>(to, taken, scaled::<S>(from, kept))
    }

    /// The same between [projected](super::packing::project) rotations.
    #[inline(always)]
    pub fn between_projected<S: Simd>(&self, simd: S, from: Vectors<S>, to: Vectors<S>) -> Wide<S> {
        if self.halvings.is_some() {
            let from = unproject_wide(simd, from);
            let to = unproject_wide(simd, to);
            let sign = splat(simd, 1.0).copysign(dot::<S>(from, to));
            return self.between(simd, from, scaled::<S>(to, sign));
        }
        // A point p stands for (2p, 1 - |p|²) / (1 + |p|²). The cosine between two follows from
        // their distance, and one division serves both.
        let near = inner::<S>(from, from) + 1.0;
        let far = inner::<S>(to, to) + 1.0;
        let step = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
        let scale = splat(simd, 2.0) / (near * far);
        let [kept, taken] = self.factors(simd, -inner::<S>(step, step) * scale);
        let of_from = kept * (far * scale);
        let of_to = taken * (near * scale);
        [
            to[0].madd(of_to, from[0] * of_from),
            to[1].madd(of_to, from[1] * of_from),
            to[2].madd(of_to, from[2] * of_from),
            (of_from - kept) + (of_to - taken),
        ]
    }

    /// The shares of either end, from the arc's cosine less 1.
    #[inline(always)]
    fn factors<S: Simd>(&self, simd: S, x: Floats<S>) -> [Floats<S>; 2] {
        let mut factors = [x; 2];
        for (factor, [a, b, c, d]) in factors.iter_mut().zip(self.series) {
            *factor = (x * x).madd(x.madd(d, splat(simd, c)), x.madd(b, splat(simd, a)));
        }
        factors
    }
}
