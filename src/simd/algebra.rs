//! Quaternions and matrices, one to a lane.

use fearless_simd::{Simd, f32x4, f32x8, prelude::*};

use super::lanes::*;
use super::multiply_add::MultiplyAdd;

/// A 3-vector in each lane.
pub(crate) type Vectors<S> = [Floats<S>; 3];

#[inline(always)]
pub(crate) fn inner<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Floats<S> {
    a[0].madd(b[0], a[1].madd(b[1], a[2] * b[2]))
}

#[inline(always)]
pub(crate) fn dot<S: Simd>(a: Wide<S>, b: Wide<S>) -> Floats<S> {
    a[0].madd(b[0], a[1] * b[1]) + a[2].madd(b[2], a[3] * b[3])
}

#[inline(always)]
pub(crate) fn scaled<S: Simd>([x, y, z, w]: Wide<S>, factor: Floats<S>) -> Wide<S> {
    [x * factor, y * factor, z * factor, w * factor]
}

/// `a * factor + b`
#[inline(always)]
pub(crate) fn scaled_sum<S: Simd>(a: Wide<S>, factor: Floats<S>, b: Wide<S>) -> Wide<S> {
    [
        a[0].madd(factor, b[0]),
        a[1].madd(factor, b[1]),
        a[2].madd(factor, b[2]),
        a[3].madd(factor, b[3]),
    ]
}

/// Scales to unit length; a zero quaternion stays zero.
#[inline(always)]
pub(crate) fn normalized<S: Simd>(simd: S, quats: Wide<S>) -> Wide<S> {
    scaled::<S>(
        quats,
        reciprocal_root(simd, dot::<S>(quats, quats).max(1e-30)),
    )
}

/// The root and the reciprocal are both slow, and this way neither waits for the other. The
/// processors' own estimates differ from one maker to the next.
#[inline(always)]
pub(crate) fn reciprocal_root<S: Simd>(simd: S, square: Floats<S>) -> Floats<S> {
    square.sqrt() * (splat(simd, 1.0) / square)
}

/// The factors of two unit quaternions with this cosine, whose sum goes `weight` of the short way and is of unit length.
#[inline(always)]
pub(crate) fn shares_of_turn<S: Simd>(
    simd: S,
    cosine: Floats<S>,
    weight: Floats<S>,
) -> [Floats<S>; 2] {
    let kept = splat(simd, 1.0) - weight;
    // Their plain blend has the squared length 1 - 2w(1 - w)(1 - |cos|).
    let overlap = (weight + weight) * kept;
    let scale = reciprocal_root(simd, cosine.abs().madd(overlap, splat(simd, 1.0) - overlap));
    [kept * scale, weight.copysign(cosine) * scale]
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
    let x2 = x + x;
    let y2 = y + y;
    let z2 = z + z;
    let wx = w * x2;
    let wy = w * y2;
    let wz = w * z2;
    let not_xx = (-x).madd(x2, one);
    let not_yy = (-y).madd(y2, one);
    [
        [
            (-z).madd(z2, not_yy) * sx,
            x.msub(y2, wz) * sy,
            x.madd(z2, wy) * sz,
            translation[0],
        ],
        [
            x.madd(y2, wz) * sx,
            (-z).madd(z2, not_xx) * sy,
            y.msub(z2, wx) * sz,
            translation[1],
        ],
        [
            x.msub(z2, wy) * sx,
            y.madd(z2, wx) * sy,
            (-y).madd(y2, not_xx) * sz,
            translation[2],
        ],
    ]
}

/// One row of `left * right`, from that row of `left`.
#[inline(always)]
pub(crate) fn row_times<S: Simd>([x, y, z, w]: Wide<S>, right: &[Wide<S>; 3]) -> Wide<S> {
    let [a, b, c, d] = right[0];
    let first = [a * x, b * x, c * x, d.madd(x, w)];
    scaled_sum::<S>(right[2], z, scaled_sum::<S>(right[1], y, first))
}

/// One quad in every lane.
#[inline(always)]
pub(crate) fn splat_quad<S: Simd>(simd: S, &[x, y, z, w]: &Quad) -> Wide<S> {
    [
        splat(simd, x),
        splat(simd, y),
        splat(simd, z),
        splat(simd, w),
    ]
}

/// One matrix, given by rows, in every lane.
#[inline(always)]
pub(crate) fn splat_matrix<S: Simd>(simd: S, [x, y, z]: &[Quad; 3]) -> [Wide<S>; 3] {
    [
        splat_quad(simd, x),
        splat_quad(simd, y),
        splat_quad(simd, z),
    ]
}

/// One affine matrix: its first two rows side by side, and its last.
pub(crate) type MatrixRows<S> = (f32x8<S>, f32x4<S>);

#[inline(always)]
pub(crate) fn load_rows<S: Simd>(simd: S, rows: &[Quad; 3]) -> MatrixRows<S> {
    (
        f32x8::from_slice(simd, &rows.as_flattened()[..8]),
        load_quad(simd, &rows[2]),
    )
}

#[inline(always)]
pub(crate) fn store_rows<S: Simd>((first, last): MatrixRows<S>, rows: &mut [Quad; 3]) {
    first.store_slice(&mut rows.as_flattened_mut()[..8]);
    last.store_array(&mut rows[2]);
}

/// `left * right` for one pair of affine matrices. It rounds as [`row_times`] does.
#[inline(always)]
pub(crate) fn affine_product<S: Simd>(
    simd: S,
    (first, last): MatrixRows<S>,
    [x, y, z]: &[Quad; 3],
) -> MatrixRows<S> {
    let x = load_quad(simd, x);
    let y = load_quad(simd, y);
    let z = load_quad(simd, z);
    (
        rows_times(simd, first, [x.combine(x), y.combine(y), z.combine(z)]),
        rows_times(simd, last, [x, y, z]),
    )
}

/// The product for as many rows as `left` holds. `right` repeats each of its rows as often.
#[inline(always)]
fn rows_times<S: Simd, V: SimdFloat<S, Element = f32, Block = f32x4<S>>>(
    simd: S,
    left: V,
    right: [V; 3],
) -> V {
    let is_translation = V::block_splat(load_quad(simd, &[0.0, 0.0, 0.0, 1.0])).simd_gt(0.0);
    // Adding a negative zero changes no bit of any number.
    let mut sum = is_translation.select(left, V::splat(simd, -0.0));
    for (column, row) in (0..).zip(right) {
        let bytes = V::splat(simd, f32::from_bits(0x0302_0100 + column * 0x0404_0404)).to_bytes();
        sum = row.madd(left.swizzle_dyn_within_blocks(bytes), sum);
    }
    sum
}
