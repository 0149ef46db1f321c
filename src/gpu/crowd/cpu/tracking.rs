//! Recognising characters from one frame to the next, while others come and go around them.
//!
//! The caller gives only a list, so a character is known by its place in that and by where it stands.

use glam::Vec3;

/// How far to either side of each likely index a character is looked for.
const SEARCH_WIDTH: usize = 8;
/// A character that stands still is taken for itself, without a search, within this share of reach.
const STANDING_SLACK: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    position: Vec3,
    /// How far it moved in the last frame.
    step: Vec3,
    /// The place of its palette, if that is kept between frames.
    pub kept: Option<u32>,
    is_claimed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Tracker {
    /// This frame's, in the caller's order.
    pub tracks: Vec<Track>,
    earlier: Vec<Track>,
    count: usize,
    /// How much higher the last character's index was a frame ago.
    shift: isize,
}

impl Track {
    /// How far `position` is from where the character was, or from where it was heading.
    fn miss(&self, position: Vec3) -> f32 {
        let moved = position - self.position;
        moved
            .length_squared()
            .min(moved.distance_squared(self.step))
            .sqrt()
    }
}

impl Tracker {
    pub fn begin(&mut self, count: usize) {
        std::mem::swap(&mut self.tracks, &mut self.earlier);
        self.tracks.clear();
        self.count = count;
        self.shift = 0;
    }

    /// Takes the next character, and gives the palette that was kept for it. One that is more than
    /// `reach` from where any was expected counts as new.
    pub fn follow(&mut self, position: Vec3, reach: f32) -> Option<u32> {
        let index = self.tracks.len();
        let found = self.find(index, position, reach);
        // One that is too fast to recognise has most likely kept its index, which gives its step.
        let before = self
            .earlier
            .get(found.unwrap_or(index))
            .filter(|track| !track.is_claimed);
        self.tracks.push(Track {
            position,
            step: before.map_or(Vec3::ZERO, |before| position - before.position),
            kept: None,
            is_claimed: false,
        });
        let found = found?;
        self.shift = found as isize - index as isize;
        self.earlier[found].is_claimed = true;
        self.earlier[found].kept
    }

    fn find(&self, index: usize, position: Vec3, reach: f32) -> Option<usize> {
        let free = |at: usize| self.earlier.get(at).filter(|track| !track.is_claimed);
        let in_step = index.saturating_add_signed(self.shift);
        let is_near = |track: &Track| {
            track.miss(position) <= (STANDING_SLACK * reach + track.step.length()).min(reach)
        };
        if free(in_step).is_some_and(is_near) {
            return Some(in_step);
        }
        // Removing shifts those that follow, and `swap_remove` brings one from the end.
        let from_the_end = (index + self.earlier.len()).saturating_sub(self.count);
        let candidates = [in_step, index, from_the_end, self.earlier.len()]
            .into_iter()
            .flat_map(|likely| likely.saturating_sub(SEARCH_WIDTH)..=likely + SEARCH_WIDTH);
        candidates
            .filter_map(|at| Some((at, free(at)?.miss(position))))
            .filter(|&(_, miss)| miss <= reach)
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
            .map(|(at, _)| at)
    }
}
