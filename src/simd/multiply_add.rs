//! The one operation whose result depends on the instruction set.

use fearless_simd::{Simd, SimdInto, prelude::*};

/// Whether results must be the same on every processor, whatever that costs.
pub(crate) const DETERMINISTIC: bool = cfg!(feature = "deterministic");

/// Rounds once where the processor can, and otherwise twice; always twice if [`DETERMINISTIC`].
#[expect(clippy::disallowed_methods, reason = "this is what stands in for them")]
pub(crate) trait MultiplyAdd<S: Simd>: SimdFloat<S> {
    /// `self * factor + addend`
    #[inline(always)]
    fn madd(self, factor: impl SimdInto<Self, S>, addend: impl SimdInto<Self, S>) -> Self {
        if DETERMINISTIC {
            self * factor.simd_into(self.token()) + addend.simd_into(self.token())
        } else {
            self.mul_add(factor, addend)
        }
    }

    /// `self * factor - subtrahend`
    #[inline(always)]
    fn msub(self, factor: impl SimdInto<Self, S>, subtrahend: impl SimdInto<Self, S>) -> Self {
        if DETERMINISTIC {
            self * factor.simd_into(self.token()) - subtrahend.simd_into(self.token())
        } else {
            self.mul_sub(factor, subtrahend)
        }
    }
}

impl<S: Simd, V: SimdFloat<S>> MultiplyAdd<S> for V {}
