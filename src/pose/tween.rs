//! The way from one pose to another, holding only what leaves the rest pose.

use glam::Vec4;

use super::locals::{Locals, ROTATION, SCALE, TRANSLATION};
use super::moved::SparseWord;
use super::visibility::Visibility;
use crate::simd::Quad;

/// What has come back to rest is only this near to it, by rounding.
const ARRIVED: f32 = 1e-6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tween {
    moving: Vec<SparseWord>,
    /// The rotations come first.
    quads: Vec<MovingQuad>,
    rotation_count: usize,
    weights: Vec<[f32; 2]>,
    visibility: Visibility,
}

/// Packed, since many characters' tweens are read from memory in each frame.
#[derive(Clone, Copy, Debug)]
struct MovingQuad {
    slot: u32,
    start: Quad,
    change: Quad,
}

impl Tween {
    /// With room for any poses of this size. It shows the rest pose.
    pub fn new(rest: &Locals) -> Self {
        Self {
            moving: Vec::with_capacity(rest.stride().div_ceil(64)),
            quads: Vec::with_capacity(rest.quads().len()),
            weights: Vec::with_capacity(rest.weights.len()),
            ..Self::default()
        }
    }

    /// `kept` has a bit for each node, and one whose bit is clear goes to rest.
    pub fn aim(&mut self, rest: &Locals, from: &Locals, to: &Locals, kept: &[u64]) {
        self.quads.clear();
        self.moving.clear();
        self.moving
            .extend((0..kept.len()).map(|word| (word, [0; 3])));
        for part in [ROTATION, TRANSLATION, SCALE] {
            let moved = from.moved_from(rest, part).zip(to.moved_from(rest, part));
            for ((word, moving), (before, after)) in self.moving.iter_mut().zip(moved) {
                let mut nodes = before | (after & kept[*word]);
                while nodes != 0 {
                    let bit = nodes & nodes.wrapping_neg();
                    let slot = rest.slot(64 * *word + nodes.trailing_zeros() as usize, part);
                    nodes ^= bit;
                    let goal = if kept[*word] & bit == 0 { rest } else { to };
                    let [start, mut end, resting] =
                        [from, goal, rest].map(|pose| Vec4::from(pose.quads()[slot]));
                    if start.abs_diff_eq(resting, ARRIVED) && end == resting {
                        continue;
                    }
                    if part == ROTATION && start.dot(end) < 0.0 {
                        end = -end;
                    }
                    moving[part] |= bit;
                    self.quads.push(MovingQuad {
                        slot: slot as u32,
                        start: start.into(),
                        change: (end - start).into(),
                    });
                }
            }
            if part == ROTATION {
                self.rotation_count = self.quads.len();
            }
        }
        self.weights.clear();
        self.weights.extend(
            from.weights
                .iter()
                .zip(&to.weights)
                .map(|(&start, end)| [start, end - start]),
        );
        self.visibility.copy_from(&to.visibility);
    }

    /// Overwrites `pose` with what lies this share of the way. Visibility is the goal's throughout.
    #[inline]
    pub fn show(&self, rest: &Locals, share: f32, pose: &mut Locals) {
        let (quads, weights) = pose.start_from(rest, &self.moving);
        let (rotations, vectors) = self.quads.split_at(self.rotation_count);
        let value = |quad: &MovingQuad| Vec4::from(quad.start) + Vec4::from(quad.change) * share;
        for rotation in rotations {
            quads[rotation.slot as usize] = value(rotation).normalize().into();
        }
        for vector in vectors {
            quads[vector.slot as usize] = value(vector).into();
        }
        for (weight, [start, change]) in weights.iter_mut().zip(&self.weights) {
            *weight = start + change * share;
        }
        pose.visibility.copy_from(&self.visibility);
    }
}
