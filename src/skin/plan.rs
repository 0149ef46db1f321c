//! The kernel that turns eight local poses into eight palettes, one character to a lane.

use super::Skin;
use crate::locals::translation_slot;
use crate::math::Matrix3x4;
use crate::pose::Pose;
use crate::simd::*;

/// The model matrices of one node of eight characters.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct WideMatrix([[[f32; LANES]; 4]; 3]);

/// A depth-first walk over the joints and their ancestors. It keeps one matrix per level of the
/// tree rather than one per node, which keeps the work inside the first-level cache.
#[derive(Debug)]
pub(super) struct Plan {
    steps: Vec<Step>,
    /// Each step's joints in turn: the place in the palette, and the offset.
    joints: Vec<(usize, Matrix3x4)>,
    pub depth: usize,
}

#[derive(Debug)]
struct Step {
    slot: u32,
    depth: u32,
    joint_count: u32,
}

impl Plan {
    pub fn new(skin: &Skin) -> Self {
        let skeleton = &skin.skeleton;
        let mut plan = Self {
            steps: Vec::new(),
            joints: Vec::new(),
            depth: 0,
        };
        let mut depths = vec![0; skeleton.node_count()];
        for (node, joints) in skin.walk() {
            depths[node] = skeleton.parent(node).map_or(0, |parent| depths[parent] + 1);
            plan.depth = plan.depth.max(depths[node] + 1);
            plan.steps.push(Step {
                slot: translation_slot(node) as u32,
                depth: depths[node] as u32,
                joint_count: joints.len() as u32,
            });
            plan.joints
                .extend(joints.into_iter().map(|joint| (joint, skin.offsets[joint])));
        }
        plan
    }

    /// `stack` has [`depth`](Self::depth) entries, and `palettes` holds eight palettes.
    pub fn run(&self, poses: &[Pose; LANES], stack: &mut [WideMatrix], palettes: &mut [Matrix3x4]) {
        vectorized!(simd => self.walk(simd, poses, stack, palettes));
    }

    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        simd: S,
        poses: &[Pose; LANES],
        stack: &mut [WideMatrix],
        palettes: &mut [Matrix3x4],
    ) {
        // Slices of one known length let the compiler check eight indices with one comparison.
        let (quad_count, palette_length) = (poses[0].locals.quads().len(), self.joints.len());
        let quads: [&[Quad]; LANES] =
            std::array::from_fn(|lane| &poses[lane].locals.quads()[..quad_count]);
        let mut joints = self.joints.iter();
        for step in &self.steps {
            let (slot, depth) = (step.slot as usize, step.depth as usize);
            let local = affine_rows(
                simd,
                gather_slot(simd, &quads, slot),
                gather_slot(simd, &quads, slot + LANES),
                gather_slot(simd, &quads, slot + 2 * LANES),
            );
            for row in 0..3 {
                let model = match depth {
                    0 => local[row],
                    _ => row_times(stack[depth - 1].row(simd, row), &local),
                };
                stack[depth].set_row(row, model);
            }
            for (joint, offset) in joints.by_ref().take(step.joint_count as usize) {
                let offset = splat_matrix(simd, offset);
                for row in 0..3 {
                    let product = scatter(simd, row_times(stack[depth].row(simd, row), &offset));
                    for (lane, quad) in product.into_iter().enumerate() {
                        quad.store_array(&mut palettes[lane * palette_length + joint].rows[row]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn gather_slot<S: Simd>(simd: S, quads: &[&[Quad]; LANES], slot: usize) -> Wide<S> {
    let [a, b, c, d, e, f, g, h] = *quads;
    gather(
        simd,
        [
            &a[slot], &b[slot], &c[slot], &d[slot], &e[slot], &f[slot], &g[slot], &h[slot],
        ],
    )
}

#[inline(always)]
fn splat_matrix<S: Simd>(simd: S, matrix: &Matrix3x4) -> [Wide<S>; 3] {
    let mut rows = [[splat(simd, 0.0); 4]; 3];
    for (wide, &number) in rows
        .as_flattened_mut()
        .iter_mut()
        .zip(matrix.rows.as_flattened())
    {
        *wide = splat(simd, number);
    }
    rows
}

impl WideMatrix {
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, row: usize) -> Wide<S> {
        load_pairs(simd, bytemuck::cast_ref(&self.0[row]))
    }

    #[inline(always)]
    fn set_row<S: Simd>(&mut self, row: usize, wide: Wide<S>) {
        store_pairs(wide, bytemuck::cast_mut(&mut self.0[row]));
    }
}
