//! Which parts of a database's takes a drive has played.

use std::collections::BTreeSet;
use std::ops::Range;

use sinew::locomotion::{Candidate, Database};

/// Takes are counted in pieces of so many seconds.
const PIECE: f32 = 0.1;

/// Each piece that has been played, as its take and its number there.
#[derive(Default)]
pub struct Usage(BTreeSet<(usize, u32)>);

impl Usage {
    pub fn record(&mut self, playing: &Candidate) {
        self.0.insert((playing.take, (playing.time / PIECE) as u32));
    }

    /// The seconds of a take that have been played, in order.
    pub fn played(&self, take: usize) -> Vec<Range<f32>> {
        let pieces = Vec::from_iter(self.0.range((take, 0)..(take + 1, 0)).map(|own| own.1));
        let runs = pieces.chunk_by(|a, b| a + 1 == *b);
        runs.map(|run| run[0] as f32 * PIECE..(run[run.len() - 1] + 1) as f32 * PIECE)
            .collect()
    }

    /// From 0 to 1, of all that can be played.
    pub fn share(&self, database: &Database) -> f32 {
        let usable = database.takes().flat_map(|take| take.usable);
        let seconds: f32 = usable.map(|own| own.end - own.start).sum();
        (self.0.len() as f32 * PIECE / seconds).min(1.0)
    }
}
