//! Moving quads into the lanes of vector registers and back. Other kernels work at any width.

use fearless_simd::{Simd, f32x4, f32x8, f32x16, prelude::*};

/// The lanes of the widest register. Data is padded for it, whichever is in use.
pub(crate) const MOST_LANES: usize = 16;

/// A quaternion, a matrix row, or a 3-vector and one unused number.
pub(crate) type Quad = [f32; 4];

/// One register of 4, 8 or 16 numbers. Each four lanes of it are a *block*.
pub(crate) type Floats<S> = <S as Simd>::f32s;

/// A [`Quad`] in each lane: the x of each, the y of each, and so on.
pub(crate) type Wide<S> = [Floats<S>; 4];

#[inline(always)]
pub(crate) const fn lanes<S: Simd>() -> usize {
    Floats::<S>::LEN
}

#[inline(always)]
pub(crate) const fn blocks<S: Simd>() -> usize {
    lanes::<S>() / 4
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::<S>::splat(simd, value)
}

/// The first of `numbers`, as many as there are lanes.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, numbers: &[f32]) -> Floats<S> {
    Floats::<S>::from_slice(simd, &numbers[..lanes::<S>()])
}

#[inline(always)]
pub(crate) fn load_quad<S: Simd>(simd: S, quad: &Quad) -> f32x4<S> {
    f32x4::load_array_ref(simd, quad)
}

/// The first quads, as many as there are lanes, left as they lie in memory.
#[inline(always)]
pub(crate) fn load_run<S: Simd>(simd: S, quads: &[Quad]) -> [Floats<S>; 4] {
    let numbers = quads[..lanes::<S>()].as_flattened();
    let mut run = [splat(simd, 0.0); 4];
    for (index, register) in run.iter_mut().enumerate() {
        *register = load(simd, &numbers[index * lanes::<S>()..]);
    }
    run
}

/// Undoes [`load_run`].
#[inline(always)]
pub(crate) fn store_run<S: Simd>(run: [Floats<S>; 4], quads: &mut [Quad]) {
    let numbers = quads[..lanes::<S>()].as_flattened_mut();
    for (index, register) in run.into_iter().enumerate() {
        register.store_slice(&mut numbers[index * lanes::<S>()..][..lanes::<S>()]);
    }
}

/// A cheaper [`gather`] for adjacent quads. Quad `i` lands in lane `i % blocks * 4 + i / blocks`.
#[inline(always)]
pub(crate) fn load_wide<S: Simd>(simd: S, quads: &[Quad]) -> Wide<S> {
    transpose(simd, load_run(simd, quads))
}

/// Undoes [`load_wide`].
#[inline(always)]
pub(crate) fn store_wide<S: Simd>(simd: S, wide: Wide<S>, quads: &mut [Quad]) {
    store_run::<S>(transpose(simd, wide), quads);
}

/// Puts `quad(i)` in lane `i`.
#[inline(always)]
pub(crate) fn gather<'a, S: Simd>(simd: S, quad: impl Fn(usize) -> &'a Quad) -> Wide<S> {
    let mut registers = [splat(simd, 0.0); 4];
    for (index, register) in registers.iter_mut().enumerate() {
        let first = load_quad(simd, quad(index));
        if lanes::<S>() == 4 {
            *register = load(simd, first.as_slice());
            continue;
        }
        let low = first.combine(load_quad(simd, quad(index + 4)));
        *register = if lanes::<S>() == 8 {
            load(simd, low.as_slice())
        } else {
            let high = load_quad(simd, quad(index + 8)).combine(load_quad(simd, quad(index + 12)));
            load(simd, low.combine(high).as_slice())
        };
    }
    transpose(simd, registers)
}

/// Undoes [`gather`]: the quads of lanes `4 * i` to `4 * i + 3` are entry `i`, for each block.
#[inline(always)]
pub(crate) fn scatter<S: Simd>(simd: S, wide: Wide<S>) -> [[f32x4<S>; 4]; MOST_LANES / 4] {
    let mut quads = [[f32x4::splat(simd, 0.0); 4]; MOST_LANES / 4];
    for (index, register) in transpose(simd, wide).into_iter().enumerate() {
        let numbers = register.as_slice();
        match lanes::<S>() {
            4 => quads[0][index] = f32x4::from_slice(simd, numbers),
            8 => (quads[0][index], quads[1][index]) = f32x8::from_slice(simd, numbers).split(),
            _ => {
                let (low, high) = f32x16::from_slice(simd, numbers).split();
                (quads[0][index], quads[1][index]) = low.split();
                (quads[2][index], quads[3][index]) = high.split();
            }
        }
    }
    quads
}

/// Stores each lane of a matrix in `place(lane)`, which is called once for each.
#[inline(always)]
pub(crate) fn scatter_matrix<'a, S: Simd>(
    simd: S,
    rows: [Wide<S>; 3],
    place: impl Fn(usize) -> &'a mut [Quad; 3],
) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx512) = simd.level().as_avx512() {
        let rows = [
            transpose(simd, rows[0]),
            transpose(simd, rows[1]),
            transpose(simd, rows[2]),
        ];
        let [x, y, z] = [
            recast(avx512, rows[0]),
            recast(avx512, rows[1]),
            recast(avx512, rows[2]),
        ];
        for lane in 0..4 {
            let places = [
                place(lane),
                place(lane + 4),
                place(lane + 8),
                place(lane + 12),
            ];
            super::x86::store_blocks(avx512, [x[lane], y[lane], z[lane]], places);
        }
        return;
    }
    let [x, y, z] = [
        scatter(simd, rows[0]),
        scatter(simd, rows[1]),
        scatter(simd, rows[2]),
    ];
    for lane in 0..lanes::<S>() {
        let block = lane / 4;
        let index = lane % 4;
        let numbers = place(lane).as_flattened_mut();
        x[block][index]
            .combine(y[block][index])
            .store_slice(&mut numbers[..8]);
        z[block][index].store_slice(&mut numbers[8..]);
    }
}

/// Keeps the lanes of the quads whose `bits` are set, as [`load_wide`] orders them, and clears the others.
#[inline(always)]
pub(crate) fn where_set<S: Simd>(simd: S, bits: u32, numbers: Floats<S>) -> Floats<S> {
    let own = S::u32s::from_fn(simd, |lane| 1 << (lane % 4 * blocks::<S>() + lane / 4));
    (own & bits).simd_eq(own).select(numbers, splat(simd, 0.0))
}

/// Gives each quad of a [run](load_run) four copies of its own lane of `numbers`.
#[inline(always)]
pub(crate) fn spread<S: Simd>(simd: S, numbers: Floats<S>) -> [Floats<S>; 4] {
    let mut run = [numbers; 4];
    for (lane, register) in (0..).zip(&mut run) {
        let bytes = S::u32s::splat(simd, 0x0302_0100 + lane * 0x0404_0404).to_bytes();
        *register = numbers.swizzle_dyn_within_blocks(bytes);
    }
    run
}

/// Transposes the 4x4 matrix that each block of four registers holds.
#[inline(always)]
#[allow(unused_variables, reason = "only x86 has several widths to ask about")]
pub(crate) fn transpose<S: Simd>(simd: S, rows: Wide<S>) -> Wide<S> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        if let Some(avx512) = simd.level().as_avx512() {
            return recast(simd, super::x86::transpose_16(avx512, recast(avx512, rows)));
        }
        if let Some(avx2) = simd.level().as_avx2() {
            return recast(simd, super::x86::transpose_8(avx2, recast(avx2, rows)));
        }
    }
    const { assert!(lanes::<S>() == 4 || cfg!(any(target_arch = "x86", target_arch = "x86_64"))) };
    let [a, b, c, d] = rows;
    let (ac_low, ac_high) = a.interleave(c);
    let (bd_low, bd_high) = b.interleave(d);
    let (x, y) = ac_low.interleave(bd_low);
    let (z, w) = ac_high.interleave(bd_high);
    [x, y, z, w]
}

/// The same registers under another type of the same width.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[inline(always)]
fn recast<S: Simd, T: Simd>(
    simd: T,
    [a, b, c, d]: [impl SimdBase<S, Element = f32>; 4],
) -> Wide<T> {
    [
        load(simd, a.as_slice()),
        load(simd, b.as_slice()),
        load(simd, c.as_slice()),
        load(simd, d.as_slice()),
    ]
}

/// Asks for every cache line of a value.
#[inline(always)]
pub(crate) fn prefetch_all<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    let end = start.wrapping_add(size_of_val(value));
    let mut line = start.map_addr(|address| address & !63);
    while line < end {
        prefetch(line);
        line = line.wrapping_add(64);
    }
}

/// Asks for the cache line that holds `place`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch(place: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault.
    #[allow(unsafe_code)]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(place.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}
