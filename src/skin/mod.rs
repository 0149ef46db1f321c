//! Palettes: the matrices that move a mesh's vertices.

mod batch;
mod plan;

use glam::Affine3A;

pub use batch::Batch;
#[cfg(feature = "gpu")]
pub(crate) use batch::PaletteSink;

use crate::error::{Error, require};
use crate::math::Matrix3x4;
use crate::pose::ModelPose;
use crate::simd::{Simd, affine_product, load_rows, store_rows, vectorized};
use crate::skeleton::Skeleton;

/// A list of joints, each a node with an offset. Its *palette* holds, for each joint, the node's
/// model transform times the offset.
#[derive(Clone, Debug)]
pub struct Skin {
    pub(crate) skeleton: Skeleton,
    pub(crate) nodes: Vec<usize>,
    pub(crate) offsets: Vec<Matrix3x4>,
}

impl Skin {
    /// Builds a skin from each joint's node and inverse bind matrix.
    ///
    /// # Errors
    /// If a node does not exist, or a matrix is not finite.
    pub fn new(
        skeleton: &Skeleton,
        joints: impl IntoIterator<Item = (usize, Affine3A)>,
    ) -> Result<Self, Error> {
        let mut skin = Self {
            skeleton: skeleton.clone(),
            nodes: Vec::new(),
            offsets: Vec::new(),
        };
        for (index, (node, inverse_bind)) in joints.into_iter().enumerate() {
            let place = || format!("joints[{index}]");
            require!(
                node < skeleton.node_count(),
                place(),
                "there is no node {node}"
            );
            require!(
                inverse_bind.is_finite(),
                place(),
                "the inverse bind matrix is not finite"
            );
            skin.nodes.push(node);
            skin.offsets.push(inverse_bind.into());
        }
        Ok(skin)
    }

    /// Applies `bind_shape` to the mesh before the joints move it: each offset becomes the inverse
    /// bind matrix times `bind_shape`. A glTF file stores that product already.
    #[must_use]
    pub fn with_bind_shape(mut self, bind_shape: Affine3A) -> Self {
        for offset in &mut self.offsets {
            *offset = (Affine3A::from(*offset) * bind_shape).into();
        }
        self
    }

    /// Each joint's node. A palette has one matrix for each.
    pub fn joints(&self) -> &[usize] {
        &self.nodes
    }

    /// The matrix that takes the mesh into a joint's space.
    ///
    /// # Panics
    /// If there is no such joint.
    pub fn offset(&self, joint: usize) -> Affine3A {
        self.offsets[joint].into()
    }

    /// Writes the palette for one character. For many, a [`Batch`] is faster.
    ///
    /// # Panics
    /// If `palette` does not have one matrix for each joint, or `pose` is for a skeleton of
    /// another shape.
    pub fn write_palette(&self, pose: &ModelPose, palette: &mut [Matrix3x4]) {
        self.skeleton.check_fits(&pose.skeleton);
        assert_eq!(
            palette.len(),
            self.nodes.len(),
            "a palette has one matrix for each joint"
        );
        vectorized!(simd => self.apply_offsets(simd, &pose.matrices, palette));
    }

    /// As [`write_palette`](Self::write_palette), into a new vector.
    pub fn palette(&self, pose: &ModelPose) -> Vec<Matrix3x4> {
        let mut palette = vec![Matrix3x4::IDENTITY; self.nodes.len()];
        self.write_palette(pose, &mut palette);
        palette
    }

    /// The joints' nodes and their ancestors, depth first, each with the joints that it is.
    pub(crate) fn walk(&self) -> Vec<(usize, Vec<usize>)> {
        let mut joints_of: Vec<Option<Vec<usize>>> = vec![None; self.skeleton.node_count()];
        for (joint, &node) in self.nodes.iter().enumerate() {
            joints_of[node].get_or_insert_default().push(joint);
        }
        for node in self.skeleton.depth_first().rev() {
            if let Some(parent) = self
                .skeleton
                .parent(node)
                .filter(|_| joints_of[node].is_some())
            {
                joints_of[parent].get_or_insert_default();
            }
        }
        self.skeleton
            .depth_first()
            .filter_map(|node| Some((node, joints_of[node].take()?)))
            .collect()
    }

    #[inline(always)]
    fn apply_offsets<S: Simd>(&self, simd: S, matrices: &[Matrix3x4], palette: &mut [Matrix3x4]) {
        for ((&node, offset), out) in self.nodes.iter().zip(&self.offsets).zip(palette) {
            store_rows(
                affine_product(simd, load_rows(simd, &matrices[node].rows), &offset.rows),
                &mut out.rows,
            );
        }
    }
}
