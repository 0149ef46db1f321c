//! The buffers of any number of characters.

use std::ops::Range;

use super::chunk::Chunk;
use super::passes::Passes;
use crate::gpu::crowd::counts::CrowdCounts;
use crate::gpu::skinner::call::{DrawCall, Handles};
use crate::gpu::view::View;

/// Each but the last has [`Passes::chunk_limit`] characters.
#[derive(Debug, Default)]
pub(in crate::gpu::crowd) struct Chunks(pub Vec<Chunk>);

impl Chunks {
    /// Makes room for so many characters. Gives the places whose buffers are new, and so hold zeros.
    pub fn resize(
        &mut self,
        handles: Handles<'_>,
        passes: &Passes,
        characters: usize,
    ) -> Range<usize> {
        let limit = passes.chunk_limit;
        let counts = (0..characters)
            .step_by(limit)
            .map(|first| limit.min(characters - first));
        let kept = self
            .0
            .iter()
            .zip(counts.clone())
            .take_while(|(chunk, count)| chunk.capacity >= *count)
            .count();
        self.0.truncate(kept);
        self.0.extend(
            counts
                .clone()
                .skip(kept)
                .map(|count| Chunk::new(handles, passes, (count + count / 4).min(limit))),
        );
        self.0
            .iter_mut()
            .zip(counts)
            .for_each(|(chunk, count)| chunk.characters = count);
        (kept * limit).min(characters)..characters
    }

    /// Sends what changes from frame to frame, and gives its size. `clock` is a tick's two halves, and the share of the next.
    pub fn write_frame(
        &mut self,
        queue: &wgpu::Queue,
        view: &View,
        passes: &Passes,
        clock: ([u32; 2], f32),
    ) -> usize {
        self.0
            .iter_mut()
            .map(|chunk| chunk.write_frame(queue, view, passes, clock))
            .sum()
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, passes: &Passes) {
        self.0
            .iter()
            .for_each(|chunk| chunk.record(encoder, passes));
    }

    /// Each draw goes through all chunks before the next, which keeps the levels in their order.
    pub fn calls(&self) -> impl Iterator<Item = DrawCall> {
        let draws = 0..self.0.first().map_or(0, |chunk| chunk.calls.len());
        draws.flat_map(|draw| self.0.iter().map(move |chunk| chunk.calls[draw].clone()))
    }

    pub fn read_counts(&self, handles: Handles<'_>, passes: &Passes) -> Option<CrowdCounts> {
        self.0
            .iter()
            .map(|chunk| chunk.read_counts(handles, passes))
            .sum()
    }
}
