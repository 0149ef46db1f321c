//! Linear blend skinning, eight vertices at a time. `skinning.rs` has the plain form.

use super::{Influences, MeshData, SkinnedVertices};
use crate::math::Matrix3x4;
use crate::simd::*;

type Vectors<S> = [f32x8<S>; 3];

/// Skins the morphed vertices in `out` from the first on, and says how many it did. It leaves at
/// least one, since a position is loaded and stored with the number after it.
#[inline(always)]
pub(super) fn skin_groups<S: Simd>(
    simd: S,
    mesh: &MeshData,
    palette: &[Matrix3x4],
    out: &mut SkinnedVertices,
) -> usize {
    let count = out.positions.len().saturating_sub(1) / LANES * LANES;
    let (positions, normals): (&mut [f32], &mut [f32]) = (
        bytemuck::cast_slice_mut(&mut out.positions),
        bytemuck::cast_slice_mut(&mut out.normals),
    );
    let tangents: &mut [f32] = bytemuck::cast_slice_mut(&mut out.tangents);
    for first in (0..count).step_by(LANES) {
        let rows = blended_rows(simd, mesh, palette, first);
        let [x, y, z, next] = load::<S, 3>(simd, positions, first);
        let moved = times(linear(rows), [x, y, z]);
        store::<S, 3>(
            simd,
            [
                moved[0] + rows[0][3],
                moved[1] + rows[1][3],
                moved[2] + rows[2][3],
                next,
            ],
            positions,
            first,
        );

        let [a, b, c] = linear(rows);
        let cofactors = [cross(b, c), cross(c, a), cross(a, b)];
        let side = inner(a, cofactors[0])
            .simd_lt(0.0)
            .select(splat(simd, -1.0), splat(simd, 1.0));
        if !normals.is_empty() {
            let [x, y, z, next] = load::<S, 3>(simd, normals, first);
            let [x, y, z] = unit(simd, times(cofactors, [x, y, z]), side, 1);
            store::<S, 3>(simd, [x, y, z, next], normals, first);
        }
        if !tangents.is_empty() {
            let [x, y, z, w] = load::<S, 4>(simd, tangents, first);
            let [x, y, z] = unit(simd, times([a, b, c], [x, y, z]), splat(simd, 1.0), 0);
            store::<S, 4>(simd, [x, y, z, w * side], tangents, first);
        }
    }
    count
}

#[inline(always)]
fn blended_rows<S: Simd>(
    simd: S,
    mesh: &MeshData,
    palette: &[Matrix3x4],
    first: usize,
) -> [Wide<S>; 3] {
    if mesh.influences.is_empty() {
        return splat_matrix(simd, &palette[0].rows);
    }
    let mut rows = set_rows(simd, &mesh.influences[0][first..first + LANES], palette);
    for set in &mesh.influences[1..] {
        let more = set_rows(simd, &set[first..first + LANES], palette);
        for (sum, more) in rows.as_flattened_mut().iter_mut().zip(more.as_flattened()) {
            *sum += *more;
        }
    }
    rows
}

/// The weighted sums of one set of influences.
#[inline(always)]
fn set_rows<S: Simd>(simd: S, set: &[Influences], palette: &[Matrix3x4]) -> [Wide<S>; 3] {
    let mut pairs = [[splat(simd, 0.0); 4]; 3];
    for pair in 0..4 {
        let (low, high) = (
            weighted_sum(simd, &set[pair], palette),
            weighted_sum(simd, &set[pair + 4], palette),
        );
        for row in 0..3 {
            pairs[row][pair] = low[row].combine(high[row]);
        }
    }
    [
        transpose_halves(simd, pairs[0]),
        transpose_halves(simd, pairs[1]),
        transpose_halves(simd, pairs[2]),
    ]
}

#[inline(always)]
fn weighted_sum<S: Simd>(simd: S, four: &Influences, palette: &[Matrix3x4]) -> [f32x4<S>; 3] {
    let (mut upper, mut lower) = (splat(simd, 0.0), f32x4::splat(simd, 0.0));
    for i in 0..4 {
        let (rows, weight) = (
            palette[four.joints[i] as usize].rows.as_flattened(),
            splat(simd, four.weights[i]),
        );
        upper = f32x8::from_slice(simd, &rows[..8]).mul_add(weight, upper);
        lower = f32x4::from_slice(simd, &rows[8..]).mul_add(weight.split().0, lower);
    }
    [upper.split().0, upper.split().1, lower]
}

#[inline(always)]
fn load<S: Simd, const WIDTH: usize>(simd: S, numbers: &[f32], first: usize) -> Wide<S> {
    let numbers = &numbers[first * WIDTH..][..(LANES - 1) * WIDTH + 4];
    let mut quads = [&[0.0; 4]; LANES];
    for (lane, quad) in quads.iter_mut().enumerate() {
        *quad = &numbers[lane * WIDTH..].as_chunks().0[0];
    }
    gather(simd, quads)
}

/// Goes forwards, so that each vertex overwrites the fourth number of the one before.
#[inline(always)]
fn store<S: Simd, const WIDTH: usize>(simd: S, wide: Wide<S>, numbers: &mut [f32], first: usize) {
    let numbers = &mut numbers[first * WIDTH..][..(LANES - 1) * WIDTH + 4];
    for (lane, quad) in scatter(simd, wide).into_iter().enumerate() {
        quad.store_slice(&mut numbers[lane * WIDTH..][..4]);
    }
}

#[inline(always)]
fn linear<S: Simd>([a, b, c]: [Wide<S>; 3]) -> [Vectors<S>; 3] {
    [[a[0], a[1], a[2]], [b[0], b[1], b[2]], [c[0], c[1], c[2]]]
}

#[inline(always)]
fn inner<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> f32x8<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[inline(always)]
fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [
        a[1].mul_sub(b[2], a[2] * b[1]),
        a[2].mul_sub(b[0], a[0] * b[2]),
        a[0].mul_sub(b[1], a[1] * b[0]),
    ]
}

#[inline(always)]
fn times<S: Simd>(rows: [Vectors<S>; 3], vector: Vectors<S>) -> Vectors<S> {
    [
        inner(rows[0], vector),
        inner(rows[1], vector),
        inner(rows[2], vector),
    ]
}

/// Scales to length `sign`. What has no length becomes the axis with index `fallback`.
#[inline(always)]
fn unit<S: Simd>(simd: S, mut vector: Vectors<S>, sign: f32x8<S>, fallback: usize) -> Vectors<S> {
    let square = inner(vector, vector);
    let (has_length, factor) = (square.simd_gt(0.0), sign / square.sqrt());
    for (axis, component) in vector.iter_mut().enumerate() {
        *component = has_length.select(
            *component * factor,
            splat(simd, f32::from(axis == fallback)),
        );
    }
    vector
}
