//! The kernel that turns eight local poses into eight palettes, one character to a lane.

use super::Skin;
use crate::locals::{Block, Moved, translation_slot};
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
    at_rest: Moved,
}

#[derive(Debug)]
struct Step {
    node: usize,
    depth: usize,
    joint_count: usize,
    /// The node's translation, rotation and scale at rest, and their matrix.
    rest: [Quad; 3],
    rest_matrix: Matrix3x4,
}

impl Plan {
    pub fn new(skin: &Skin) -> Self {
        let (skeleton, rest) = (&skin.skeleton, skin.skeleton.rest_locals());
        let mut plan = Self {
            steps: Vec::new(),
            joints: Vec::new(),
            depth: 0,
            at_rest: rest.moved,
        };
        let mut depths = vec![0; skeleton.node_count()];
        for (node, joints) in skin.walk() {
            depths[node] = skeleton.parent(node).map_or(0, |parent| depths[parent] + 1);
            plan.depth = plan.depth.max(depths[node] + 1);
            plan.steps.push(Step {
                node,
                depth: depths[node],
                joint_count: joints.len(),
                rest: [0, 1, 2].map(|part| rest.quads()[translation_slot(node) + part * LANES]),
                rest_matrix: rest.get(node).to_affine().into(),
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
        let palette_length = self.joints.len();
        assert_eq!(palettes.len(), LANES * palette_length);
        // Slices of one known length let the compiler check eight indices with one comparison.
        let mut blocks: [&[Block]; LANES] = [&[]; LANES];
        let mut moved = self.at_rest;
        for (blocks, pose) in blocks.iter_mut().zip(poses) {
            *blocks = &pose.locals.blocks[..poses[0].locals.blocks.len()];
            moved = moved.union(pose.locals.moved);
        }
        let mut joints = &self.joints[..];
        for step in &self.steps {
            let local = match moved.any(step.node, 1) {
                [false, false, false] => splat_matrix(simd, &step.rest_matrix.rows),
                [translation, rotation, scale] => affine_rows(
                    simd,
                    step.part::<S, 0>(simd, &blocks, translation),
                    step.part::<S, 1>(simd, &blocks, rotation),
                    step.part::<S, 2>(simd, &blocks, scale),
                ),
            };
            match &mut stack[..=step.depth] {
                [.., parent, own] => {
                    for row in 0..3 {
                        own.set_row(row, row_times(parent.row(simd, row), &local));
                    }
                }
                root => {
                    for (row, local) in local.into_iter().enumerate() {
                        root[0].set_row(row, local);
                    }
                }
            }
            let (own, model);
            ((own, joints), model) = (joints.split_at(step.joint_count), &stack[step.depth]);
            for (joint, offset) in own {
                assert!(*joint < palette_length);
                let offset = splat_matrix(simd, &offset.rows);
                for row in 0..3 {
                    let product = scatter(simd, row_times(model.row(simd, row), &offset));
                    for (lane, quad) in product.into_iter().enumerate() {
                        // SAFETY: the lane is below `LANES` and the joint below `palette_length`,
                        // and their product is the slice's length, as asserted above.
                        #[allow(unsafe_code)]
                        let matrix =
                            unsafe { palettes.get_unchecked_mut(lane * palette_length + joint) };
                        quad.store_array(&mut matrix.rows[row]);
                    }
                }
            }
        }
    }
}

impl Step {
    /// The node's translation (0), rotation (1) or scale (2) in each pose.
    #[inline(always)]
    fn part<S: Simd, const PART: usize>(
        &self,
        simd: S,
        poses: &[&[Block]; LANES],
        moved: bool,
    ) -> Wide<S> {
        if !moved {
            let [x, y, z, w] = self.rest[PART];
            return [
                splat(simd, x),
                splat(simd, y),
                splat(simd, z),
                splat(simd, w),
            ];
        }
        let mut quads = [&self.rest[PART]; LANES];
        for (quad, blocks) in quads.iter_mut().zip(poses) {
            let Block {
                translations,
                rotations,
                scales,
            } = &blocks[self.node / LANES];
            *quad = &[translations, rotations, scales][PART][self.node % LANES];
        }
        gather(simd, quads)
    }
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
