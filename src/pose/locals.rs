//! The memory layout of a local pose, shared by the kernels that read and write it.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, BVec3A, Quat, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::moved::{Moved, PartSet, SparseWord, either, take_word};
use super::visibility::Visibility;
use crate::math::Transform;
use crate::simd::{MOST_LANES, Quad, lanes_in, prefetch};

/// The parts of a transform, in the order that a pose stores them.
pub(crate) const TRANSLATION: usize = 0;
pub(crate) const ROTATION: usize = 1;
pub(crate) const SCALE: usize = 2;

/// A cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([Quad; 4]);

/// Every node's transform, morph weights and visibility.
///
/// All translations come first, then the rotations, then the scales, each padded with identities to
/// a multiple of [`MOST_LANES`] nodes. A *slot* is an index into all of those quads.
#[derive(Clone)]
pub(crate) struct Locals {
    lines: Vec<Line>,
    /// The number of nodes with the padding.
    stride: u32,
    moved: Moved,
    pub weights: Vec<f32>,
    pub visibility: Visibility,
}

impl Locals {
    pub fn identity(nodes: usize) -> Self {
        let lines = nodes.next_multiple_of(MOST_LANES) / 4;
        let parts = [[0.0; 4], Quat::IDENTITY.to_array(), [1.0; 4]];
        let mut moved = Moved {
            rest: Moved::UNKNOWN,
            parts: PartSet::empty(nodes),
        };
        moved.forget();
        Self {
            lines: (parts.into_iter())
                .flat_map(|quad| std::iter::repeat_n(Line([quad; 4]), lines))
                .collect(),
            stride: 4 * lines as u32,
            moved,
            weights: Vec::new(),
            visibility: Visibility::default(),
        }
    }

    /// Makes this the pose that its copies have moved from.
    pub fn into_rest(mut self) -> Self {
        static REST_POSES: AtomicU64 = AtomicU64::new(Moved::UNKNOWN + 1);
        // Blending what rests would turn a negative zero positive, and nothing would restore it.
        let numbers = self.quads_mut().as_flattened_mut();
        numbers.iter_mut().for_each(|number| *number += 0.0);
        self.moved.rest = REST_POSES.fetch_add(1, Ordering::Relaxed);
        self.moved.parts.0.fill([0; 3]);
        self
    }

    /// The number of nodes with the padding.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride as usize
    }

    #[inline]
    pub fn slot(&self, node: usize, part: usize) -> usize {
        part * self.stride() + node
    }

    /// A slot's node and part.
    pub fn slot_owner(&self, slot: usize) -> (usize, usize) {
        (slot % self.stride(), slot / self.stride())
    }

    #[inline(always)]
    pub fn moved(&self) -> &Moved {
        &self.moved
    }

    /// For every 64 nodes, those whose `part` may differ from `rest`, and perhaps some of the padding.
    #[inline]
    pub fn moved_from(&self, rest: &Self, part: usize) -> impl Iterator<Item = u64> {
        let unknown = if self.moved.rest == rest.moved.rest {
            0
        } else {
            u64::MAX
        };
        let stride = self.stride();
        let words = self.moved.parts.words(part).enumerate();
        words.map(move |(word, bits)| {
            (bits | unknown) & u64::MAX >> (64 * (word + 1)).saturating_sub(stride)
        })
    }

    #[inline(always)]
    pub fn quads(&self) -> &[Quad] {
        bytemuck::cast_slice(&self.lines)
    }

    /// The translations, rotations and scales.
    #[inline(always)]
    pub fn parts(&self) -> [&[Quad]; 3] {
        let stride = self.stride();
        let quads = self.quads();
        [
            &quads[..stride],
            &quads[stride..][..stride],
            &quads[2 * stride..][..stride],
        ]
    }

    /// Every quad, to change in any way.
    #[inline]
    pub fn quads_mut(&mut self) -> &mut [Quad] {
        self.moved.forget();
        bytemuck::cast_slice_mut(&mut self.lines)
    }

    /// As [`parts`](Self::parts), to change in any way.
    #[inline]
    pub fn parts_mut(&mut self) -> [&mut [Quad]; 3] {
        self.moved.forget();
        split(&mut self.lines, self.stride)
    }

    /// What has moved in this pose or in `other`, and the parts. Only those may be changed.
    #[inline(always)]
    pub fn parts_to_blend(&mut self, other: &Self) -> (&PartSet, [&mut [Quad]; 3]) {
        self.moved.include(&other.moved);
        (&self.moved.parts, split(&mut self.lines, self.stride))
    }

    /// Whether all that it has not moved is as in `rest`.
    #[inline(always)]
    pub fn rests_as(&self, rest: &Self) -> bool {
        self.moved.rest == rest.moved.rest
    }

    /// The bits of what has moved, the quads and the morph weights. Whoever changes a quad sets its bit.
    #[inline(always)]
    pub fn numbers_mut(&mut self) -> (&mut [[u64; 3]], &mut [Quad], &mut [f32]) {
        (
            &mut self.moved.parts.0,
            bytemuck::cast_slice_mut(&mut self.lines),
            &mut self.weights,
        )
    }

    /// Asks for the bits that [`prefetch`](Self::prefetch) reads.
    #[inline]
    pub fn prefetch_moved(&self) {
        prefetch(self.moved.parts.0.as_ptr().cast());
    }

    /// Asks for the cache lines of what it has moved.
    #[inline]
    pub fn prefetch(&self) {
        const FIRST_OF_FOUR: u64 = 0x1111_1111_1111_1111;
        for (word, parts) in self.moved.parts.0.iter().enumerate() {
            for (part, &bits) in parts.iter().enumerate() {
                let first = self
                    .quads()
                    .as_ptr()
                    .wrapping_add(self.slot(64 * word, part));
                for node in lanes_in((bits | bits >> 1 | bits >> 2 | bits >> 3) & FIRST_OF_FOUR) {
                    prefetch(first.wrapping_add(node).cast());
                }
            }
        }
    }

    /// Returns to `rest`, apart from what is in `moving`, which the caller must be [overwriting](Self::overwriting) next. It allocates
    /// only to grow.
    #[inline(always)]
    pub fn return_to(&mut self, rest: &Self, moving: &[SparseWord]) {
        // Most often it last held the same clip.
        let is_there = self.rests_as(rest)
            && matches!((&*self.moved.parts.0, moving), ([own], [(_, bits)]) if (0..3).all(|part| own[part] & !bits[part] == 0));
        if !is_there
            || !rest.weights.is_empty()
            || self.visibility.may_hide()
            || rest.visibility.may_hide()
        {
            self.restore(rest, moving);
        }
    }

    #[inline(never)]
    fn restore(&mut self, rest: &Self, mut moving: &[SparseWord]) {
        if !self.rests_as(rest) {
            return self.copy_from(rest);
        }
        if !rest.weights.is_empty() {
            self.weights.copy_from_slice(&rest.weights);
        }
        self.visibility.copy_from(&rest.visibility);
        let quads: &mut [Quad] = bytemuck::cast_slice_mut(&mut self.lines);
        let resting = &rest.quads()[..quads.len()];
        for (word, moved) in self.moved.parts.0.iter_mut().enumerate() {
            let moving = take_word(&mut moving, word);
            for part in 0..3 {
                for bit in lanes_in(moved[part] & !moving[part]) {
                    let slot = rest.slot(64 * word + bit, part);
                    quads[slot] = resting[slot];
                }
                moved[part] &= moving[part];
            }
        }
    }

    /// The quads and weights. Of the quads, only those in `moving` may be changed.
    #[inline(always)]
    pub fn overwriting(&mut self, moving: &[SparseWord]) -> (&mut [Quad], &mut [f32]) {
        for &(word, bits) in moving {
            self.moved.parts.0[word] = either(self.moved.parts.0[word], bits);
        }
        (bytemuck::cast_slice_mut(&mut self.lines), &mut self.weights)
    }

    #[inline(always)]
    pub fn get(&self, node: usize) -> Transform {
        let [translations, rotations, scales] = self.parts();
        Transform::new(
            Vec3::from_slice(&translations[node]),
            Quat::from_array(rotations[node]),
            Vec3::from_slice(&scales[node]),
        )
    }

    /// As [`get`](Self::get) and [`Transform::to_affine`], without leaving the vector registers.
    #[inline(always)]
    pub fn affine(&self, node: usize) -> Affine3A {
        let [translation, rotation, scale] = self.parts();
        let translation = Vec4::from(translation[node]);
        let rotation = Vec4::from(rotation[node]);
        let scale = Vec4::from(scale[node]);
        let axis = Vec3A::from_vec4(rotation);
        let doubled = Vec3A::from_vec4(rotation + rotation);
        let squares = axis * doubled;
        let pairs = axis * doubled.yzx();
        let spin = doubled * rotation.w;
        let diagonal = Vec3A::ONE - squares.yzx() - squares.zxy();
        // Next to the diagonal: one row further down each column, and one further up.
        let down = pairs + spin.zxy();
        let up = pairs.zxy() - spin.yzx();
        let column = |x: Vec3A, y: Vec3A, z: Vec3A| {
            Vec3A::select(
                BVec3A::new(true, false, false),
                x,
                Vec3A::select(BVec3A::new(false, true, false), y, z),
            )
        };
        let down = down.zxy();
        let up = up.yzx();
        Affine3A::from_cols(
            column(diagonal, down, up) * scale.x,
            column(up, diagonal, down) * scale.y,
            column(down, up, diagonal) * scale.z,
            Vec3A::from_vec4(translation),
        )
    }

    #[inline]
    pub fn set(&mut self, node: usize, transform: Transform) {
        let [translations, rotations, scales] = split(&mut self.lines, self.stride);
        translations[node] = transform.translation.extend(0.0).to_array();
        rotations[node] = transform.rotation.to_array();
        scales[node] = transform.scale.extend(1.0).to_array();
        (0..3).for_each(|part| self.moved.parts.insert(node, part));
    }

    /// Unlike [`set`](Self::set), it leaves the node's other parts at rest, for kernels to skip.
    #[inline(always)]
    pub fn set_part(&mut self, node: usize, part: usize, quad: Quad) {
        let slot = self.slot(node, part);
        self.lines[slot / 4].0[slot % 4] = quad;
        self.moved.parts.insert(node, part);
    }

    /// Becomes a copy of `other`, of any size, allocating only to grow.
    pub fn copy_from(&mut self, other: &Self) {
        self.lines.clone_from(&other.lines);
        self.stride = other.stride;
        self.weights.clone_from(&other.weights);
        self.visibility.copy_from(&other.visibility);
        self.moved.rest = other.moved.rest;
        self.moved.parts.0.clone_from(&other.moved.parts.0);
    }

    /// Whether [`copy_from`](Self::copy_from) would not allocate.
    #[inline]
    pub fn has_room_for(&self, other: &Self) -> bool {
        self.lines.capacity() >= other.lines.len()
            && self.weights.capacity() >= other.weights.len()
            && self.moved.parts.0.capacity() >= other.moved.parts.0.len()
    }

    pub fn append_weights(&mut self, weights: &[f32]) -> Range<usize> {
        let start = self.weights.len();
        self.weights.extend_from_slice(weights);
        start..self.weights.len()
    }
}

#[inline(always)]
fn split(lines: &mut [Line], stride: u32) -> [&mut [Quad]; 3] {
    let stride = stride as usize;
    let (translations, rest) = bytemuck::cast_slice_mut(lines).split_at_mut(stride);
    let (rotations, scales) = rest.split_at_mut(stride);
    [translations, rotations, &mut scales[..stride]]
}
