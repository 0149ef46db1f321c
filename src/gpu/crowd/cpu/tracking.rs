//! Recognising characters from one frame to the next by their ids, while others come and go around them.

use std::collections::HashMap;

use super::schedule::Place;
use crate::math::Matrix3x4;

/// How a frame showed a character.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shown {
    /// Of its palette, which is kept between frames if it was far.
    pub place: Place,
    pub was_far: bool,
    /// Relative to that frame's origin.
    pub placement: Matrix3x4,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    id: u64,
    /// None if it was out of view.
    pub shown: Option<Shown>,
}

#[derive(Debug, Default)]
pub(super) struct Tracker {
    /// This frame's, in the caller's order.
    pub tracks: Vec<Track>,
    earlier: Vec<Track>,
    /// Into `earlier`; filled when a frame first needs it.
    index_of_id: HashMap<u64, usize>,
    /// The index in `earlier` after that of the last character that was found.
    next: usize,
}

impl Tracker {
    pub fn begin(&mut self) {
        std::mem::swap(&mut self.tracks, &mut self.earlier);
        self.tracks.clear();
        self.index_of_id.clear();
        self.next = 0;
    }

    /// Takes the next character, and gives how the last frame showed it. A palette is given out once, even if two have one id.
    pub fn follow(&mut self, id: u64) -> Option<Shown> {
        self.tracks.push(Track { id, shown: None });
        if self
            .earlier
            .get(self.next)
            .is_none_or(|track| track.id != id)
        {
            if self.index_of_id.is_empty() {
                self.index_of_id.extend(
                    self.earlier
                        .iter()
                        .enumerate()
                        .map(|(index, track)| (track.id, index)),
                );
            }
            self.next = *self.index_of_id.get(&id)?;
        }
        self.next += 1;
        self.earlier[self.next - 1].shown.take()
    }
}
