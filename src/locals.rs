//! The memory layout of a local pose, shared by the kernels that read and write it.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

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

/// Which transforms may differ from a skeleton's rest pose, so that kernels can skip the others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moved {
    /// Tells that rest pose from every other.
    rest: u64,
    /// For translations, rotations and scales, a bit for each node. Every 64th node shares one.
    nodes: [u64; 3],
}

impl Moved {
    pub const ALL: Self = Self {
        rest: 0,
        nodes: [u64::MAX; 3],
    };

    /// For a new rest pose.
    pub fn none() -> Self {
        static REST_POSES: AtomicU64 = AtomicU64::new(1);
        Self {
            rest: REST_POSES.fetch_add(1, Ordering::Relaxed),
            nodes: [0; 3],
        }
    }

    #[inline]
    pub fn mark(&mut self, node: usize, part: usize) {
        self.nodes[part] |= 1 << (node % 64);
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        let [a, b, c] = other.nodes;
        let nodes = [self.nodes[0] | a, self.nodes[1] | b, self.nodes[2] | c];
        if self.rest == other.rest {
            Self { nodes, ..self }
        } else {
            Self::ALL
        }
    }

    /// For each part, whether any of `count` nodes from `first`, within one block, has moved.
    #[inline(always)]
    pub fn any(self, first: usize, count: usize) -> [bool; 3] {
        let bits = ((1 << count) - 1) << (first % 64);
        [
            self.nodes[0] & bits != 0,
            self.nodes[1] & bits != 0,
            self.nodes[2] & bits != 0,
        ]
    }
}

/// Every node's transform and morph weights. The last block is padded with identities.
#[derive(Clone)]
pub(crate) struct Locals {
    pub blocks: Vec<Block>,
    pub weights: Vec<f32>,
    /// Whoever writes to `blocks` keeps this true.
    pub moved: Moved,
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
            moved: Moved::ALL,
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
        (0..3).for_each(|part| self.moved.mark(node, part));
    }

    /// Becomes a copy of `other`, of any size, allocating only to grow.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.blocks.clone_from(&other.blocks);
        if !(self.weights.is_empty() && other.weights.is_empty()) {
            self.weights.clone_from(&other.weights);
        }
        self.moved = other.moved;
    }

    pub fn append_weights(&mut self, weights: &[f32]) -> Range<usize> {
        let start = self.weights.len();
        self.weights.extend_from_slice(weights);
        start..self.weights.len()
    }
}
