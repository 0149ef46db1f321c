//! A copy of a crowd's characters on the device, kept up to date by sending what has changed.

use super::playback::CrowdCharacter;
use crate::gpu::crowd::posing::{Chunks, Passes};
use crate::gpu::skinner::call::Handles;

/// Changed characters this close together are uploaded in one write.
const UPLOAD_GAP: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Replica {
    pub chunks: Chunks,
    /// The characters to upload, with repeats.
    changed: Vec<usize>,
}

impl Replica {
    pub fn note_change(&mut self, character: usize, crowd_size: usize) {
        // A crowd that is changed but never drawn must not grow without end.
        if self.changed.len() > 2 * crowd_size {
            self.tidy_changes(crowd_size);
        }
        self.changed.push(character);
    }

    /// Makes room for all characters, uploads those that have changed, and gives the bytes sent.
    pub fn update(
        &mut self,
        handles: Handles<'_>,
        passes: &Passes,
        members: &[CrowdCharacter],
    ) -> usize {
        let limit = passes.chunk_limit;
        self.changed
            .extend(self.chunks.resize(handles, passes, members.len()));
        self.tidy_changes(members.len());
        let mut sent = 0;
        for run in self
            .changed
            .chunk_by(|a, b| b - a <= UPLOAD_GAP && a / limit == b / limit)
        {
            let first = run[0];
            let changed = &members[first..=run[run.len() - 1]];
            let offset = (first % limit * size_of::<CrowdCharacter>()) as u64;
            handles.queue.write_buffer(
                &self.chunks.0[first / limit].members,
                offset,
                bytemuck::cast_slice(changed),
            );
            sent += size_of_val(changed);
        }
        self.changed.clear();
        sent
    }

    fn tidy_changes(&mut self, crowd_size: usize) {
        self.changed.retain(|&character| character < crowd_size);
        self.changed.sort_unstable();
        self.changed.dedup();
    }
}
