//! What a crowd keeps of a pose beside its palette: its morph weights, and which parts it hides.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::gpu::crowd::levels::{KeptWeight, Levels};
use crate::gpu::skinner::records::MorphRecord;
use crate::pose::Pose;

/// A row for each palette's place: the weights' bits, and then a bit for each node that holds a
/// part. The posing threads each write their own rows.
#[derive(Debug)]
pub(super) struct KeptPoses {
    weights: Vec<KeptWeight>,
    /// By node.
    bits: Vec<Option<u32>>,
    row_length: usize,
    rows: Vec<AtomicU32>,
    /// The bits that any character in view has set.
    hidden_by_any: Vec<u32>,
}

impl KeptPoses {
    pub fn new(levels: &Levels) -> Self {
        let mut bits = vec![None; levels.skin.skeleton.node_count()];
        for (bit, part) in (0..).zip(&levels.parts) {
            bits[part.node] = Some(bit);
        }
        let bit_words = levels.parts.len().div_ceil(32);
        Self {
            weights: levels.weights.clone(),
            bits,
            row_length: levels.weights.len() + bit_words,
            rows: Vec::new(),
            hidden_by_any: vec![0; bit_words],
        }
    }

    pub fn make_room(&mut self, places: usize) {
        self.rows
            .resize_with(places * self.row_length, AtomicU32::default);
    }

    pub fn keep(&self, place: u32, pose: &Pose) {
        let (weights, hidden) = self.row(place);
        for (kept, weight) in weights.iter().zip(&self.weights) {
            kept.store(pose.locals.weights[weight.slot].to_bits(), Relaxed);
        }
        hidden.iter().for_each(|word| word.store(0, Relaxed));
        for bit in pose.invisible_nodes().filter_map(|node| self.bits[node]) {
            hidden[bit as usize / 32].fetch_or(1 << (bit % 32), Relaxed);
        }
    }

    /// Lists the morph weights at `places`, and notes what they hide for
    /// [`any_hides`](Self::any_hides).
    pub fn gather(&mut self, places: impl Iterator<Item = u32>, morphs: &mut Vec<MorphRecord>) {
        let mut hidden_by_any = std::mem::take(&mut self.hidden_by_any);
        hidden_by_any.fill(0);
        for place in places {
            let (weights, hidden) = self.row(place);
            morphs.extend(
                weights
                    .iter()
                    .zip(&self.weights)
                    .map(|(kept, weight)| MorphRecord {
                        index: weight.target,
                        weight: f32::from_bits(kept.load(Relaxed)),
                    }),
            );
            for (any, word) in hidden_by_any.iter_mut().zip(hidden) {
                *any |= word.load(Relaxed);
            }
        }
        self.hidden_by_any = hidden_by_any;
    }

    pub fn any_hides(&self, node: usize) -> bool {
        self.is_set(node, |word| self.hidden_by_any[word])
    }

    pub fn hides(&self, place: u32, node: usize) -> bool {
        let (_, hidden) = self.row(place);
        self.is_set(node, |word| hidden[word].load(Relaxed))
    }

    fn is_set(&self, node: usize, word: impl Fn(usize) -> u32) -> bool {
        self.bits[node].is_some_and(|bit| word(bit as usize / 32) >> (bit % 32) & 1 == 1)
    }

    fn row(&self, place: u32) -> (&[AtomicU32], &[AtomicU32]) {
        self.rows[place as usize * self.row_length..][..self.row_length]
            .split_at(self.weights.len())
    }
}
