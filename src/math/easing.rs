//! Values that move smoothly, alike at any frame rate.

use std::f32::consts::{PI, TAU};
use std::ops::{Add, Mul, Sub};

/// A critically damped spring, stepped exactly.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Damped<T> {
    pub value: T,
    pub rate: T,
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Damped<T> {
    pub fn at(value: T) -> Self {
        Self {
            value,
            rate: T::default(),
        }
    }

    /// As it will be after `seconds`. From rest it goes 70% of the way in 2.44 / `frequency` seconds.
    #[inline]
    pub fn after(self, seconds: f32, goal: T, frequency: f32) -> Self {
        self.after_decay(seconds, goal, frequency, decay(frequency * seconds))
    }

    /// The same, given the [`decay`] of the frequency times the seconds.
    #[inline]
    pub fn after_decay(self, seconds: f32, goal: T, frequency: f32, kept: f32) -> Self {
        let offset = self.value - goal;
        let slope = self.rate + offset * frequency;
        Self {
            value: goal + (offset + slope * seconds) * kept,
            rate: (self.rate - slope * (frequency * seconds)) * kept,
        }
    }

    #[inline]
    pub fn approach(&mut self, seconds: f32, goal: T, frequency: f32) {
        *self = self.after(seconds, goal, frequency);
    }

    /// The integral of its value on the way to `end`, from x'' + 2ωx' + ω²(x - goal) = 0.
    #[inline]
    pub fn integral_to(self, end: Self, seconds: f32, goal: T, frequency: f32) -> T {
        let change = (end.rate - self.rate) + (end.value - self.value) * (2.0 * frequency);
        goal * seconds - change * (frequency * frequency).recip()
    }
}

/// e to the power of minus `x`. Springs ask for this many times in each frame, mostly for a small `x`, where a series serves.
#[inline(always)]
pub(crate) fn decay(x: f32) -> f32 {
    if (0.0..0.45).contains(&x) {
        short_decay(x)
    } else if (0.0..7.2).contains(&x) {
        (0..4).fold(short_decay(x / 16.0), |kept, _| kept * kept)
    } else {
        libm::expf(-x)
    }
}

#[inline(always)]
fn short_decay(x: f32) -> f32 {
    let square = x * x;
    let high = (1.0 / 24.0 - x * (1.0 / 120.0)) + square * (1.0 / 720.0 - x * (1.0 / 5040.0));
    1.0 - (x - square * ((0.5 - x * (1.0 / 6.0)) + square * high))
}

/// The share of a gap that closes in `seconds`, if 63% of it does in `time`.
#[inline]
pub(crate) fn closed_share(seconds: f32, time: f32) -> f32 {
    if time > 0.0 {
        1.0 - decay(seconds / time)
    } else {
        1.0
    }
}

/// Rises from 0 at `from` to 1 at `to`, gently at both.
#[inline]
pub(crate) fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let share = ((x - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Rises from 0 to 1 at a half and falls to 0 at 1, gently at all three.
#[inline]
pub(crate) fn hump(x: f32) -> f32 {
    let parabola = 4.0 * x * (1.0 - x);
    parabola * parabola
}

/// The same direction, within half a turn of 0.
#[inline]
pub(crate) fn wrapped(angle: f32) -> f32 {
    if angle.abs() <= PI {
        angle
    } else {
        (angle + PI).rem_euclid(TAU) - PI
    }
}
