//! Eight quaternions, vectors or matrices at once, with one vector register per component.

use fearless_simd::{Simd, f32x4, f32x8, prelude::*};

/// How many values a kernel works on at once.
pub(crate) const LANES: usize = 8;

/// A quaternion, a matrix row, or a 3-vector and one unused number.
pub(crate) type Quad = [f32; 4];

/// Eight [`Quad`]s: the x of each, the y of each, and so on.
pub(crate) type Wide<S> = [f32x8<S>; 4];

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn transpose_halves_avx2(avx2: Avx2, rows: [[f32; 8]; 4]) -> [[f32; 8]; 4] {
        use std::arch::x86_64::*;
        let [a, b, c, d]: [__m256; 4] = bytemuck::cast(rows);
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        bytemuck::cast([
            _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
            _mm256_shuffle_ps::<0xee>(ab_low, cd_low),
            _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
            _mm256_shuffle_ps::<0xee>(ab_high, cd_high),
        ])
    }
);

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((x, y), (z, w)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [x, y, z, w]
}

/// Transposes the 4x4 matrix in the low halves, and the one in the high halves.
#[inline(always)]
pub(crate) fn transpose_halves<S: Simd>(simd: S, [a, b, c, d]: Wide<S>) -> Wide<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [x, y, z, w] = transpose_halves_avx2(avx2, [a.into(), b.into(), c.into(), d.into()]);
        return [
            x.simd_into(simd),
            y.simd_into(simd),
            z.simd_into(simd),
            w.simd_into(simd),
        ];
    }
    let (a, b, c, d) = (simd.split_f32x8(a), b.split(), c.split(), d.split());
    let (low, high) = (
        transpose([a.0, b.0, c.0, d.0]),
        transpose([a.1, b.1, c.1, d.1]),
    );
    [
        low[0].combine(high[0]),
        low[1].combine(high[1]),
        low[2].combine(high[2]),
        low[3].combine(high[3]),
    ]
}

#[inline(always)]
pub(crate) fn load_quad<S: Simd>(simd: S, quad: &Quad) -> f32x4<S> {
    f32x4::load_array_ref(simd, quad)
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

/// Puts `quads[i]` in lane `i`.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, quads: [&Quad; LANES]) -> Wide<S> {
    let mut pairs = [splat(simd, 0.0); 4];
    for i in 0..4 {
        pairs[i] = load_quad(simd, quads[i]).combine(load_quad(simd, quads[i + 4]));
    }
    transpose_halves(simd, pairs)
}

/// Undoes [`gather`].
#[inline(always)]
pub(crate) fn scatter<S: Simd>(simd: S, wide: Wide<S>) -> [f32x4<S>; LANES] {
    let [a, b, c, d] = transpose_halves(simd, wide);
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1]
}

/// Which of eight adjacent quads [`load_wide`] puts in each lane.
pub(crate) const LANE_ORDER: [usize; LANES] = [0, 2, 4, 6, 1, 3, 5, 7];

/// Eight adjacent quads, two to a register.
#[inline(always)]
pub(crate) fn load_pairs<S: Simd>(simd: S, quads: &[Quad; LANES]) -> [f32x8<S>; 4] {
    let pairs: &[[f32; 8]; 4] = bytemuck::cast_ref(quads);
    let mut loaded = [splat(simd, 0.0); 4];
    for i in 0..4 {
        loaded[i] = f32x8::load_array_ref(simd, &pairs[i]);
    }
    loaded
}

/// Undoes [`load_pairs`].
#[inline(always)]
pub(crate) fn store_pairs<S: Simd>(loaded: [f32x8<S>; 4], quads: &mut [Quad; LANES]) {
    let pairs: &mut [[f32; 8]; 4] = bytemuck::cast_mut(quads);
    for i in 0..4 {
        loaded[i].store_array(&mut pairs[i]);
    }
}

/// A cheaper [`gather`] for adjacent quads, which leaves them in [`LANE_ORDER`].
#[inline(always)]
pub(crate) fn load_wide<S: Simd>(simd: S, quads: &[Quad; LANES]) -> Wide<S> {
    transpose_halves(simd, load_pairs(simd, quads))
}

/// Undoes [`load_wide`].
#[inline(always)]
pub(crate) fn store_wide<S: Simd>(simd: S, wide: Wide<S>, quads: &mut [Quad; LANES]) {
    store_pairs(transpose_halves(simd, wide), quads);
}

#[inline(always)]
pub(crate) fn dot<S: Simd>(a: Wide<S>, b: Wide<S>) -> f32x8<S> {
    a[0].mul_add(b[0], a[1] * b[1]) + a[2].mul_add(b[2], a[3] * b[3])
}

#[inline(always)]
pub(crate) fn scaled<S: Simd>([x, y, z, w]: Wide<S>, factor: f32x8<S>) -> Wide<S> {
    [x * factor, y * factor, z * factor, w * factor]
}

/// `a * factor + b`
#[inline(always)]
pub(crate) fn scaled_sum<S: Simd>(a: Wide<S>, factor: f32x8<S>, b: Wide<S>) -> Wide<S> {
    [
        a[0].mul_add(factor, b[0]),
        a[1].mul_add(factor, b[1]),
        a[2].mul_add(factor, b[2]),
        a[3].mul_add(factor, b[3]),
    ]
}

/// Scales to unit length; a zero quaternion stays zero.
#[inline(always)]
pub(crate) fn normalized<S: Simd>(simd: S, quats: Wide<S>) -> Wide<S> {
    scaled(
        quats,
        splat(simd, 1.0) / dot(quats, quats).max(1e-30).sqrt(),
    )
}

/// The rows of the matrices that scale, rotate and translate.
#[inline(always)]
pub(crate) fn affine_rows<S: Simd>(
    simd: S,
    translation: Wide<S>,
    [x, y, z, w]: Wide<S>,
    [sx, sy, sz, _]: Wide<S>,
) -> [Wide<S>; 3] {
    let one = splat(simd, 1.0);
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    let (not_xx, not_yy) = ((-x).mul_add(x2, one), (-y).mul_add(y2, one));
    [
        [
            (-z).mul_add(z2, not_yy) * sx,
            x.mul_sub(y2, wz) * sy,
            x.mul_add(z2, wy) * sz,
            translation[0],
        ],
        [
            x.mul_add(y2, wz) * sx,
            (-z).mul_add(z2, not_xx) * sy,
            y.mul_sub(z2, wx) * sz,
            translation[1],
        ],
        [
            x.mul_sub(z2, wy) * sx,
            y.mul_add(z2, wx) * sy,
            (-y).mul_add(y2, not_xx) * sz,
            translation[2],
        ],
    ]
}

/// One row of `left * right`, from that row of `left`.
#[inline(always)]
pub(crate) fn row_times<S: Simd>([x, y, z, w]: Wide<S>, right: &[Wide<S>; 3]) -> Wide<S> {
    let [a, b, c, d] = right[0];
    let first = [a * x, b * x, c * x, d.mul_add(x, w)];
    scaled_sum(right[2], z, scaled_sum(right[1], y, first))
}

/// One matrix, given by rows, in every lane.
#[inline(always)]
pub(crate) fn splat_matrix<S: Simd>(simd: S, rows: &[Quad; 3]) -> [Wide<S>; 3] {
    let mut wide = [[splat(simd, 0.0); 4]; 3];
    for (wide, &number) in wide.as_flattened_mut().iter_mut().zip(rows.as_flattened()) {
        *wide = splat(simd, number);
    }
    wide
}

#[inline(always)]
pub(crate) fn load_rows<S: Simd>(simd: S, [x, y, z]: &[Quad; 3]) -> [f32x4<S>; 3] {
    [load_quad(simd, x), load_quad(simd, y), load_quad(simd, z)]
}

/// `left * right` for one pair of affine matrices, given by rows.
#[inline(always)]
pub(crate) fn affine_product<S: Simd>(
    simd: S,
    mut left: [f32x4<S>; 3],
    right: &[Quad; 3],
) -> [f32x4<S>; 3] {
    let ([x, y, z], w) = (
        load_rows(simd, right),
        load_quad(simd, &[0.0, 0.0, 0.0, 1.0]),
    );
    for row in &mut left {
        *row = z.mul_add(row[2], y * row[1]) + x.mul_add(row[0], w * *row);
    }
    left
}

#[inline(always)]
pub(crate) fn store_rows<S: Simd>([x, y, z]: [f32x4<S>; 3], rows: &mut [Quad; 3]) {
    *rows = [x.into(), y.into(), z.into()];
}
