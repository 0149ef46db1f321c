//! The vector building blocks of the kernels, and the choice of instruction set.
//!
//! A kernel is an `#[inline(always)]` function, generic over [`Simd`], that [`vectorized!`] compiles
//! once per instruction set. Whatever it calls must be inlined too, closures included, or that code
//! is compiled for the baseline and runs many times slower. Kernels therefore use plain loops.

mod instruction_set;
mod lanes;

pub(crate) use fearless_simd::{Simd, f32x4, f32x8, prelude::*};
pub use instruction_set::InstructionSet;
pub(crate) use lanes::*;

/// Evaluates an expression with `simd` bound to the active instruction set.
macro_rules! vectorized {
    ($simd:ident => $kernel:expr) => {
        fearless_simd::dispatch!($crate::simd::InstructionSet::active().level(), $simd => $kernel)
    };
}
pub(crate) use vectorized;
