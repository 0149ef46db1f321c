//! The way from one pose to another, holding only what leaves the rest pose.

use glam::Vec4;

use super::locals::{Locals, ROTATION, SCALE, TRANSLATION};
use super::moved::SparseWord;
use super::saving::{LARGEST_OF_OTHERS, read_numbers, read_visibility, write_visibility};
use super::visibility::Visibility;
use crate::error::Error;
use crate::simd::Quad;
use crate::skeleton::Skeleton;
use crate::snapshot::{Reader, Writer};

/// What has come back to rest is only this near to it, by rounding.
const ARRIVED: f32 = 1e-6;
/// In the order of a tween's quads.
const PARTS: [usize; 3] = [ROTATION, TRANSLATION, SCALE];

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
        for part in PARTS {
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
        pose.return_to(rest, &self.moving);
        let (quads, weights) = pose.overwriting(&self.moving);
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

    /// It must have been aimed.
    pub fn write(&self, writer: &mut Writer<'_>, skeleton: &Skeleton) {
        let rest = skeleton.rest_locals();
        let mut quads = self.quads.iter().peekable();
        for part in PARTS {
            for slot in (0..skeleton.node_count()).map(|node| rest.slot(node, part)) {
                writer.optional(
                    quads.next_if(|quad| quad.slot as usize == slot),
                    |writer, quad| {
                        writer.numbers(&quad.start, &rest.quads()[slot]);
                        writer.numbers(&quad.change, &[0.0; 4]);
                    },
                );
            }
        }
        self.weights
            .iter()
            .for_each(|weight| writer.numbers(weight, &[0.0; 2]));
        write_visibility(writer, skeleton, &self.visibility);
    }

    pub fn read(
        &mut self,
        reader: &mut Reader<'_>,
        skeleton: &Skeleton,
        keeps: bool,
    ) -> Result<(), Error> {
        let rest = skeleton.rest_locals();
        if keeps {
            self.quads.clear();
            self.weights.clear();
            self.moving.clear();
            self.moving
                .extend((0..skeleton.node_count().div_ceil(64)).map(|word| (word, [0; 3])));
        }
        for part in PARTS {
            for node in 0..skeleton.node_count() {
                let quad = reader.optional(|reader| MovingQuad::read(reader, rest, node, part))?;
                if let Some(quad) = quad.filter(|_| keeps) {
                    self.moving[node / 64].1[part] |= 1 << (node % 64);
                    self.quads.push(quad);
                }
            }
            if keeps && part == ROTATION {
                self.rotation_count = self.quads.len();
            }
        }
        for _ in &rest.weights {
            let mut weight = [0.0; 2];
            read_numbers(reader, &mut weight, LARGEST_OF_OTHERS)?;
            self.weights.extend(keeps.then_some(weight));
        }
        read_visibility(reader, skeleton, keeps.then_some(&mut self.visibility))
    }
}

impl MovingQuad {
    fn read(
        reader: &mut Reader<'_>,
        rest: &Locals,
        node: usize,
        part: usize,
    ) -> Result<Self, Error> {
        let slot = rest.slot(node, part);
        let (mut start, mut change) = (rest.quads()[slot], [0.0; 4]);
        read_numbers(reader, &mut start, LARGEST_OF_OTHERS)?;
        read_numbers(reader, &mut change, LARGEST_OF_OTHERS)?;
        let [from, to] = [Vec4::from(start), Vec4::from(start) + Vec4::from(change)];
        // Nothing between two such rotations is too short to normalise.
        let is_turn = [from, to]
            .iter()
            .all(|end| (0.5..2.0).contains(&end.length()))
            && from.dot(to) > -0.01;
        reader.check(part != ROTATION || is_turn, "a rotation")?;
        Ok(Self {
            slot: slot as u32,
            start,
            change,
        })
    }
}
