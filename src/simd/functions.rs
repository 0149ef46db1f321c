//! Functions of one number in each lane. No lane's result depends on another lane, or on the register's width.

use std::f32::consts::{FRAC_PI_2, PI};

use fearless_simd::{Simd, SimdInto, prelude::*};

use super::multiply_add::MultiplyAdd;

/// A yes or a no in each lane.
pub(crate) type Flags<S> = <S as Simd>::mask32s;

/// The least square whose reciprocal is finite, with room to spare.
pub(crate) const LEAST_SQUARE: f32 = 1e-36;

pub(crate) trait Functions<S: Simd>: SimdFloat<S, Element = f32> {
    /// NaN gives `least`. Processors' own `max` differ there, and in the sign of a zero.
    #[inline(always)]
    fn at_least(self, least: impl SimdInto<Self, S>) -> Self {
        let least = least.simd_into(self.token());
        self.simd_gt(least).select(self, least)
    }

    /// NaN gives `most`.
    #[inline(always)]
    fn at_most(self, most: impl SimdInto<Self, S>) -> Self {
        let most = most.simd_into(self.token());
        self.simd_lt(most).select(self, most)
    }

    /// Zero in the other lanes.
    #[inline(always)]
    fn only(self, lanes: Self::Mask) -> Self {
        lanes.select(self, Self::splat(self.token(), 0.0))
    }

    #[inline(always)]
    fn one_minus(self) -> Self {
        Self::splat(self.token(), 1.0) - self
    }

    #[inline(always)]
    fn reciprocal(self) -> Self {
        Self::splat(self.token(), 1.0) / self
    }

    /// As [`reciprocal_root`](super::reciprocal_root), but finite at 0.
    #[inline(always)]
    fn inverse_root(self) -> Self {
        let square = self.at_least(LEAST_SQUARE);
        square.sqrt() * square.reciprocal()
    }

    /// As [`smoothstep`](crate::math::easing::smoothstep).
    #[inline(always)]
    fn smoothstep(self, from: f32, to: f32) -> Self {
        let share = ((self - from) * (to - from).recip())
            .at_least(0.0)
            .at_most(1.0);
        share * share * share.madd(-2.0, 3.0)
    }

    /// The sine and the cosine of an angle within a quarter turn of 0, to 1e-7, by their series.
    #[inline(always)]
    fn sine_and_cosine(self) -> (Self, Self) {
        let square = self * self;
        let sine = square.series([
            1.0,
            -1.0 / 6.0,
            1.0 / 120.0,
            -1.0 / 5040.0,
            1.0 / 362_880.0,
            -1.0 / 39_916_800.0,
        ]);
        let cosine = square.series([
            -0.5,
            1.0 / 24.0,
            -1.0 / 720.0,
            1.0 / 40_320.0,
            -1.0 / 3_628_800.0,
            1.0 / 479_001_600.0,
        ]);
        (sine * self, cosine.madd(square, 1.0))
    }

    /// The angle of the point (`x`, `self`), to 3e-7, or 0 at the origin. The polynomial is Abramowitz and Stegun's 4.4.49.
    #[inline(always)]
    fn arctangent(self, x: Self) -> Self {
        let (rise, run) = (self.abs(), x.abs());
        let ratio = rise.at_most(run) / rise.at_least(run).at_least(LEAST_SQUARE);
        let square = ratio * ratio;
        let high = square.series([
            0.106_562_64,
            -0.075_289_64,
            0.042_909_615,
            -0.016_165_737,
            0.002_866_225_7,
            0.0,
        ]);
        let low = square
            .madd(-0.142_089, 0.199_935_51)
            .madd(square * square, square.madd(-0.333_331_45, 1.0));
        let angle = high.madd((square * square) * (square * square), low) * ratio;
        let angle = rise.simd_gt(run).select(-angle + FRAC_PI_2, angle);
        x.simd_lt(0.0).select(-angle + PI, angle).copysign(self)
    }

    /// e to the power of minus this, which is not negative, to 1e-6.
    #[inline(always)]
    fn decay(self) -> Self {
        let part = self.at_most(24.0) * (-1.0 / 16.0);
        // Each squaring doubles the exponent. Keeping the 1 apart keeps the digits.
        let mut change =
            part * part.series([1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0]);
        for _ in 0..4 {
            change = change.madd(change, change + change);
        }
        change + 1.0
    }

    /// A polynomial by its rising terms, in pairs that do not wait for one another.
    #[inline(always)]
    fn series(self, [a, b, c, d, e, f]: [f32; 6]) -> Self {
        let square = self * self;
        self.madd(f, e).madd(
            square * square,
            self.madd(d, c).madd(square, self.madd(b, a)),
        )
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> f32 {
        self.as_slice()[lane]
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, number: f32) {
        self.as_mut_slice()[lane] = number;
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Functions<S> for V {}

/// Of a set of lanes, from the lowest up.
#[inline(always)]
pub(crate) fn lanes_in(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
