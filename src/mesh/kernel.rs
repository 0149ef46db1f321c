//! Linear blend skinning, one vertex to a lane. `skinning.rs` has the plain form.

use glam::{Vec3, Vec4};

use super::data::MeshData;
use super::vertices::SkinnedVertices;
use crate::math::Matrix3x4;
use crate::simd::*;

/// The influences of each [`MOST_LANES`] adjacent vertices, joint by joint.
///
/// Neighbours mostly share a few joints, so blending each of those into all lanes at once is
/// quicker than fetching four matrices for each vertex.
#[derive(Debug)]
pub(super) struct Groups {
    /// How many joints each group has.
    counts: Vec<u32>,
    joints: Vec<u32>,
    /// For each of `joints`, its weight on each vertex of the group.
    weights: Vec<[f32; MOST_LANES]>,
}

impl Groups {
    /// Leaves at least one vertex out, since a position is loaded with the number after it.
    pub fn new(mesh: &MeshData, palette_length: usize) -> Self {
        // Each joint's latest place in `joints`.
        let mut entries: Vec<Option<usize>> = vec![None; palette_length];
        let mut counts = Vec::new();
        let mut joints = Vec::new();
        let mut weights = Vec::new();
        for group in 0..mesh.positions.len().saturating_sub(1) / MOST_LANES {
            let start = joints.len();
            if mesh.influences.is_empty() {
                joints.push(0);
                weights.push([1.0; MOST_LANES]);
            }
            for set in &mesh.influences {
                for (lane, four) in set[group * MOST_LANES..][..MOST_LANES].iter().enumerate() {
                    for (joint, weight) in four.joints.into_iter().zip(four.weights) {
                        let entry = &mut entries[joint as usize];
                        entry.take_if(|entry| *entry < start);
                        let entry = *entry.get_or_insert_with(|| {
                            joints.push(joint);
                            weights.push([0.0; MOST_LANES]);
                            joints.len() - 1
                        });
                        weights[entry][lane] += weight;
                    }
                }
            }
            counts.push((joints.len() - start) as u32);
        }
        Self {
            counts,
            joints,
            weights,
        }
    }

    /// How many vertices, from the first on, are in groups.
    pub fn vertex_count(&self) -> usize {
        self.counts.len() * MOST_LANES
    }

    /// Skins those vertices into `out`, whose lists are as long as the mesh's. They come from
    /// `source`, or without one from `out` itself.
    #[inline(always)]
    pub fn skin<S: Simd>(
        &self,
        simd: S,
        source: Option<&MeshData>,
        palette: &[Matrix3x4],
        out: &mut SkinnedVertices,
    ) {
        let mut entries = 0..0;
        for (group, &count) in self.counts.iter().enumerate() {
            entries = entries.end..entries.end + count as usize;
            let joints = &self.joints[entries.clone()];
            let weights = &self.weights[entries.clone()];
            for lane in (0..MOST_LANES).step_by(lanes::<S>()) {
                let mut rows = [[splat(simd, 0.0); 4]; 3];
                for (&joint, weights) in joints.iter().zip(weights) {
                    let matrix = &palette[joint as usize];
                    let weights = load(simd, &weights[lane..]);
                    for (sum, row) in rows.iter_mut().zip(&matrix.rows) {
                        *sum = scaled_sum::<S>(splat_quad(simd, row), weights, *sum);
                    }
                }
                move_vertices(simd, rows, group * MOST_LANES + lane, source, out);
            }
        }
    }
}

#[inline(always)]
fn move_vertices<S: Simd>(
    simd: S,
    rows: [Wide<S>; 3],
    first: usize,
    source: Option<&MeshData>,
    out: &mut SkinnedVertices,
) {
    let [a, b, c] = [axes::<S>(rows[0]), axes::<S>(rows[1]), axes::<S>(rows[2])];
    let positions = load_vectors(
        simd,
        source.map_or(&out.positions, |mesh| &mesh.positions),
        first,
    );
    let mut moved = times::<S>([a, b, c], positions);
    for axis in 0..3 {
        moved[axis] += rows[axis][3];
    }
    store_vectors(simd, moved, &mut out.positions, first);

    let cofactors = [cross::<S>(b, c), cross::<S>(c, a), cross::<S>(a, b)];
    let side = inner::<S>(a, cofactors[0])
        .simd_lt(0.0)
        .select(splat(simd, -1.0), splat(simd, 1.0));
    if !out.normals.is_empty() {
        let normals = load_vectors(
            simd,
            source.map_or(&out.normals, |mesh| &mesh.normals),
            first,
        );
        let turned = unit(simd, times::<S>(cofactors, normals), side, 1);
        store_vectors(simd, turned, &mut out.normals, first);
    }
    if !out.tangents.is_empty() {
        let tangents: &[Vec4] =
            &source.map_or(&out.tangents, |mesh| &mesh.tangents)[first..][..lanes::<S>()];
        let [x, y, z, w] = gather(simd, |lane| tangents[lane].as_ref());
        let [x, y, z] = unit(simd, times::<S>([a, b, c], [x, y, z]), splat(simd, 1.0), 0);
        let quads = scatter(simd, [x, y, z, w * side]);
        for (lane, tangent) in out.tangents[first..][..lanes::<S>()].iter_mut().enumerate() {
            quads[lane / 4][lane % 4].store_array(tangent.as_mut());
        }
    }
}

#[inline(always)]
fn load_vectors<S: Simd>(simd: S, vectors: &[Vec3], first: usize) -> Vectors<S> {
    let numbers: &[f32] = bytemuck::cast_slice(&vectors[first..][..=lanes::<S>()]);
    axes::<S>(gather(simd, |lane| &numbers[3 * lane..].as_chunks().0[0]))
}

/// Goes forwards, so that each vertex overwrites the fourth number of the one before.
#[inline(always)]
fn store_vectors<S: Simd>(simd: S, [x, y, z]: Vectors<S>, vectors: &mut [Vec3], first: usize) {
    let numbers: &mut [f32] = bytemuck::cast_slice_mut(&mut vectors[first..][..=lanes::<S>()]);
    let quads = scatter(simd, [x, y, z, splat(simd, numbers[3 * lanes::<S>()])]);
    for lane in 0..lanes::<S>() {
        quads[lane / 4][lane % 4].store_slice(&mut numbers[3 * lane..][..4]);
    }
}

#[inline(always)]
fn axes<S: Simd>([x, y, z, _]: Wide<S>) -> Vectors<S> {
    [x, y, z]
}

#[inline(always)]
fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [
        a[1].msub(b[2], a[2] * b[1]),
        a[2].msub(b[0], a[0] * b[2]),
        a[0].msub(b[1], a[1] * b[0]),
    ]
}

#[inline(always)]
fn times<S: Simd>(rows: [Vectors<S>; 3], vector: Vectors<S>) -> Vectors<S> {
    [
        inner::<S>(rows[0], vector),
        inner::<S>(rows[1], vector),
        inner::<S>(rows[2], vector),
    ]
}

/// Scales to length `sign`. What has no length, or no finite one, becomes the axis with index `fallback`.
#[inline(always)]
fn unit<S: Simd>(simd: S, mut vector: Vectors<S>, sign: Floats<S>, fallback: usize) -> Vectors<S> {
    let square = inner::<S>(vector, vector);
    let has_length = square.simd_gt(0.0) & square.simd_lt(f32::INFINITY);
    let factor = sign / square.sqrt();
    for (axis, component) in vector.iter_mut().enumerate() {
        *component = has_length.select(
            *component * factor,
            splat(simd, f32::from(axis == fallback)),
        );
    }
    vector
}
