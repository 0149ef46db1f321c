//! The vector building blocks of the kernels, and the choice of instruction set.
//!
//! A kernel is an `#[inline(always)]` function, generic over [`Simd`], that [`vectorized!`] compiles
//! once per instruction set. Whatever it calls must be inlined too, closures included, or that code
//! is compiled for the baseline and runs many times slower. Kernels therefore use plain loops.

mod algebra;
mod instruction_set;
mod lanes;
mod multiply_add;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86;

pub(crate) use algebra::*;
pub(crate) use fearless_simd::{Simd, f32x4, prelude::*, u8x16};
pub use instruction_set::InstructionSet;
pub(crate) use instruction_set::vectorized;
pub(crate) use lanes::*;
pub(crate) use multiply_add::{DETERMINISTIC, MultiplyAdd};
