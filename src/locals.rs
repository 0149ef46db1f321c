//! The memory layout of a local pose, shared by the kernels that read and write it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use crate::math::Transform;
use crate::simd::{LANES, Quad};

/// The local transforms of eight adjacent nodes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block {
    pub translations: [Quad; LANES],
    pub rotations: [Quad; LANES],
    pub scales: [Quad; LANES],
}

const QUADS_PER_BLOCK: usize = 3 * LANES;

/// Where a node's translation is in [`Locals::quads`]. Its rotation is [`LANES`] further on, and
/// its scale as far again.
#[inline]
pub(crate) fn translation_slot(node: usize) -> usize {
    node / LANES * QUADS_PER_BLOCK + node % LANES
}

/// A slot's node, and whether it holds the translation (0), rotation (1) or scale (2).
pub(crate) fn slot_owner(slot: usize) -> (usize, usize) {
    (
        slot / QUADS_PER_BLOCK * LANES + slot % LANES,
        slot % QUADS_PER_BLOCK / LANES,
    )
}

/// Every node's transform and morph weights. The last block is padded with identities.
#[derive(Clone)]
pub(crate) struct Locals {
    pub blocks: Vec<Block>,
    pub weights: Vec<f32>,
}

impl Locals {
    pub fn identity(nodes: usize, weights: Vec<f32>) -> Self {
        let block = Block {
            translations: [[0.0; 4]; LANES],
            rotations: [Quat::IDENTITY.to_array(); LANES],
            scales: [[1.0; 4]; LANES],
        };
        Self {
            blocks: vec![block; nodes.div_ceil(LANES)],
            weights,
        }
    }

    #[inline]
    pub fn quads(&self) -> &[Quad] {
        bytemuck::cast_slice(&self.blocks)
    }

    #[inline]
    pub fn get(&self, node: usize) -> Transform {
        let (block, lane) = (&self.blocks[node / LANES], node % LANES);
        Transform::new(
            Vec3::from_slice(&block.translations[lane]),
            Quat::from_array(block.rotations[lane]),
            Vec3::from_slice(&block.scales[lane]),
        )
    }

    #[inline]
    pub fn set(&mut self, node: usize, transform: Transform) {
        let (block, lane) = (&mut self.blocks[node / LANES], node % LANES);
        block.translations[lane] = transform.translation.extend(0.0).to_array();
        block.rotations[lane] = transform.rotation.to_array();
        block.scales[lane] = transform.scale.extend(1.0).to_array();
    }

    /// Becomes a copy of `other`, of any size, allocating only to grow.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.blocks.clone_from(&other.blocks);
        self.weights.clone_from(&other.weights);
    }

    pub fn append_weights(&mut self, weights: &[f32]) -> Range<usize> {
        let start = self.weights.len();
        self.weights.extend_from_slice(weights);
        start..self.weights.len()
    }
}
