//! Shuffles and stores that x86 does more cheaply than their portable forms.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use fearless_simd::{Avx2, Avx512, SimdInto, f32x8, f32x16};

macro_rules! transpose {
    ($name:ident, $set:ident, $vector:ident, $class:ident, $low:ident, $high:ident, $shuffle:ident) => {
        fearless_simd::kernel!(
            #[inline(always)]
            pub(super) fn $name(set: $set, rows: [$vector<$set>; 4]) -> [$vector<$set>; 4] {
                let a = rows[0].into();
                let b = rows[1].into();
                let c = rows[2].into();
                let d = rows[3].into();
                let ab_low = $low(a, b);
                let ab_high = $high(a, b);
                let cd_low = $low(c, d);
                let cd_high = $high(c, d);
                let mut columns = [
                    $shuffle::<0x44>(ab_low, cd_low),
                    $shuffle::<0xee>(ab_low, cd_low),
                    $shuffle::<0x44>(ab_high, cd_high),
                    $shuffle::<0xee>(ab_high, cd_high),
                ];
                // Hides the shuffles from LLVM, which would repeat them for each block it stores.
                for column in &mut columns {
                    // SAFETY: there is no instruction.
                    unsafe {
                        std::arch::asm!(
                            "/* {0} */",
                            inout($class) * column,
                            options(pure, nomem, nostack, preserves_flags),
                        );
                    }
                }
                let [x, y, z, w] = columns;
                [
                    x.simd_into(set),
                    y.simd_into(set),
                    z.simd_into(set),
                    w.simd_into(set),
                ]
            }
        );
    };
}

transpose!(
    transpose_8,
    Avx2,
    f32x8,
    ymm_reg,
    _mm256_unpacklo_ps,
    _mm256_unpackhi_ps,
    _mm256_shuffle_ps
);
transpose!(
    transpose_16,
    Avx512,
    f32x16,
    zmm_reg,
    _mm512_unpacklo_ps,
    _mm512_unpackhi_ps,
    _mm512_shuffle_ps
);

fearless_simd::kernel!(
    /// Stores block `i` of each of `rows` in `places[i]`.
    #[inline(always)]
    pub(super) fn store_blocks(
        set: Avx512,
        rows: [f32x16<Avx512>; 3],
        places: [&mut [[f32; 4]; 3]; 4],
    ) {
        let x = rows[0].into();
        let y = rows[1].into();
        let z = rows[2].into();
        let low = _mm512_shuffle_f32x4::<0x44>(x, y);
        let high = _mm512_shuffle_f32x4::<0xee>(x, y);
        let matrices = [
            _mm512_shuffle_f32x4::<0x08>(low, z),
            _mm512_shuffle_f32x4::<0x5d>(low, z),
            _mm512_shuffle_f32x4::<0xa8>(high, z),
            _mm512_shuffle_f32x4::<0xfd>(high, z),
        ];
        for index in 0..4 {
            let place = places[index].as_mut_ptr().cast();
            // SAFETY: the mask lets twelve numbers through, which is what a place holds.
            unsafe { _mm512_mask_storeu_ps(place, 0x0fff, matrices[index]) };
        }
    }
);
