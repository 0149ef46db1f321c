use glam::Affine3A;

use super::Pose;
use super::locals::Locals;
use crate::error::Error;
use crate::math::Matrix3x4;
use crate::simd::*;
use crate::skeleton::Skeleton;

/// Each node's transform in model space: its own, after all its ancestors'.
///
/// These are affine matrices, since a non-uniform scale above a rotation shears.
#[derive(Clone, Debug)]
pub struct ModelPose {
    pub(crate) skeleton: Skeleton,
    /// Padded as a pose is.
    pub(crate) matrices: Vec<Matrix3x4>,
    /// By node; empty if all are visible.
    invisible: Vec<bool>,
}

impl ModelPose {
    /// Composes the hierarchy of `pose`.
    pub fn new(pose: &Pose) -> Self {
        let matrices = vec![Matrix3x4::IDENTITY; pose.locals.stride()];
        let mut model_pose = Self {
            skeleton: pose.skeleton.clone(),
            matrices,
            invisible: Vec::new(),
        };
        model_pose.update(pose);
        model_pose
    }

    /// Composes the hierarchy again. This allocates only for the first pose that hides a node.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn update(&mut self, pose: &Pose) {
        self.skeleton.check_fits(&pose.skeleton);
        vectorized!(simd => compose(simd, &self.skeleton, &pose.locals, &mut self.matrices));
        pose.list_invisible(&mut self.invisible);
    }

    /// Whether a node's meshes show: neither it nor any of its ancestors is [hidden](Pose::is_hidden).
    ///
    /// # Panics
    /// If there is no such node.
    #[inline]
    pub fn is_visible(&self, node: usize) -> bool {
        self.skeleton.check_node(node);
        self.invisible.get(node) != Some(&true)
    }

    /// A node's transform in model space: where to put a prop or a hit box.
    ///
    /// # Panics
    /// If there is no such node.
    #[inline]
    pub fn transform(&self, node: usize) -> Affine3A {
        self.skeleton.check_node(node);
        self.matrices[node].into()
    }

    /// As [`transform`](Self::transform), for the first node with this name.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn transform_by_name(&self, name: &str) -> Result<Affine3A, Error> {
        Ok(self.transform(self.skeleton.find(name)?))
    }
}

/// Writes each node's own matrix. `matrices` is padded as a pose is.
#[inline(always)]
pub(crate) fn local_matrices<S: Simd>(simd: S, pose: &Locals, matrices: &mut [Matrix3x4]) {
    let [translations, rotations, scales] = pose.parts();
    for (run, matrices) in matrices.chunks_exact_mut(lanes::<S>()).enumerate() {
        let first = run * lanes::<S>();
        let rows = affine_rows(
            simd,
            load_wide(simd, &translations[first..]),
            load_wide(simd, &rotations[first..]),
            load_wide(simd, &scales[first..]),
        );
        for (row, wide) in rows.into_iter().enumerate() {
            let quads = scatter(simd, wide);
            for node in 0..lanes::<S>() {
                quads[node % blocks::<S>()][node / blocks::<S>()]
                    .store_array(&mut matrices[node].rows[row]);
            }
        }
    }
}

#[inline(always)]
fn compose<S: Simd>(simd: S, skeleton: &Skeleton, pose: &Locals, matrices: &mut [Matrix3x4]) {
    local_matrices(simd, pose, matrices);
    // A parent is most often the node before, whose matrix is quicker to keep than to load again.
    let mut last = None;
    let mut rows = load_rows(simd, &Matrix3x4::IDENTITY.rows);
    for node in skeleton.depth_first() {
        let parent = skeleton.parent(node);
        if parent != last {
            // A root is multiplied too, as in a batch, which decides the signs of its zeros.
            let above = parent.map_or(&Matrix3x4::IDENTITY, |parent| &matrices[parent]);
            rows = load_rows(simd, &above.rows);
        }
        last = Some(node);
        rows = affine_product(simd, rows, &matrices[node].rows);
        store_rows(rows, &mut matrices[node].rows);
    }
}
