//! The vector building blocks of the kernels, and the choice of instruction set.
//!
//! A kernel is an `#[inline(always)]` function, generic over [`Simd`], that [`vectorized!`] compiles
//! once per instruction set. Whatever it calls must be inlined too, closures included, or that code
//! is compiled for the baseline and runs many times slower. Kernels therefore use plain loops. A large one is cut
//! into stages that are not inlined, each of which enters the instruction set again with `Simd::vectorize`.

mod algebra;
mod arena;
mod functions;
mod geometry;
mod instruction_set;
mod lanes;
mod multiply_add;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86;

pub(crate) use algebra::*;
pub(crate) use arena::{Arena, ArenaVec, with_arena};
pub(crate) use fearless_simd::{Simd, f32x4, prelude::*, u8x16};
pub(crate) use functions::*;
pub(crate) use geometry::*;
pub use instruction_set::InstructionSet;
pub(crate) use instruction_set::vectorized;
pub(crate) use lanes::*;
pub(crate) use multiply_add::{DETERMINISTIC, MultiplyAdd};
