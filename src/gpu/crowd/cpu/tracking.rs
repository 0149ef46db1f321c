//! Recognising characters from one frame to the next, while others come and go around them.
//!
//! Without ids, a character is known by its place in the caller's list and by where it stands.

use std::collections::HashMap;

use glam::Vec3;

use super::schedule::Place;
use crate::math::Matrix3x4;

/// How far to either side of each likely index a character is looked for.
const SEARCH_WIDTH: usize = 8;
/// A character that stands still is taken for itself, without a search, within this share of reach.
const STANDING_SLACK: f32 = 0.01;
/// One that is within this many times the reach of another is probably that one, moving fast.
const LOOSE_REACH: f32 = 10.0;

/// How a frame showed a character.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shown {
    /// Of its palette, which is kept between frames if it was far.
    pub place: Place,
    pub was_far: bool,
    /// Relative to that frame's origin.
    pub placement: Matrix3x4,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Track {
    id: Option<u64>,
    position: Vec3,
    /// How far it moved in the last frame.
    step: Vec3,
    /// It was not recognised, so its step may be another character's distance from it.
    step_is_guess: bool,
    /// None if it was out of view.
    pub shown: Option<Shown>,
    is_claimed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Tracker {
    /// This frame's, in the caller's order.
    pub tracks: Vec<Track>,
    earlier: Vec<Track>,
    /// Into `earlier`; filled when a frame first needs it.
    index_of_id: HashMap<u64, usize>,
    count: usize,
    /// The index in `earlier` after that of the last character that was found.
    next: usize,
    /// This frame's length over the last one's, as the last character that moved has shown it.
    pace: f32,
    /// A character that is not recognised may be the nearest one, or the one that had its index.
    /// Frames take turns to guess either, and the next frame shows if the guess was right.
    guesses_nearest: bool,
}

impl Tracker {
    pub fn begin(&mut self, count: usize) {
        std::mem::swap(&mut self.tracks, &mut self.earlier);
        self.tracks.clear();
        self.index_of_id.clear();
        self.count = count;
        self.next = 0;
        self.pace = 1.0;
        self.guesses_nearest ^= true;
    }

    /// Takes the next character, and gives how the last frame showed it.
    pub fn follow_id(&mut self, id: u64) -> Option<Shown> {
        self.tracks.push(Track {
            id: Some(id),
            ..Track::default()
        });
        if self
            .earlier
            .get(self.next)
            .is_none_or(|track| track.id != Some(id))
        {
            if self.index_of_id.is_empty() {
                let ids = self.earlier.iter().enumerate();
                self.index_of_id
                    .extend(ids.filter_map(|(index, track)| Some((track.id?, index))));
            }
            self.next = *self.index_of_id.get(&id)?;
        }
        self.claim(self.next)
    }

    /// The same by position. One that is more than `reach` from where any was expected gets none.
    pub fn follow(&mut self, position: Vec3, reach: f32) -> Option<Shown> {
        let likeliest = self.find(position, reach);
        let found = likeliest.filter(|&(_, miss)| miss <= reach);
        let near = likeliest.filter(|&(_, miss)| miss <= LOOSE_REACH * reach);
        if let Some((at, _)) = near {
            self.learn_pace(self.earlier[at], position, reach);
        }
        let guess = near.filter(|_| self.guesses_nearest);
        let at = found.or(guess).map_or(self.tracks.len(), |(at, _)| at);
        let before = self.free(at).copied();
        let step = before.map_or(Vec3::ZERO, |before| position - before.position);
        self.tracks.push(Track {
            position,
            step,
            step_is_guess: found.is_none(),
            ..Track::default()
        });

        let (before, _) = before.zip(found)?;
        self.claim(at)
            .filter(|_| !before.step_is_guess || step.length() <= reach)
    }

    fn learn_pace(&mut self, before: Track, position: Vec3, reach: f32) {
        if !before.step_is_guess && before.step.length() > STANDING_SLACK * reach {
            let step = position - before.position;
            self.pace = step.dot(before.step) / before.step.length_squared();
        }
    }

    /// A palette is given out once, even if two characters have one id.
    fn claim(&mut self, at: usize) -> Option<Shown> {
        self.next = at + 1;
        self.earlier[at].is_claimed = true;
        self.earlier[at].shown.take()
    }

    fn free(&self, at: usize) -> Option<&Track> {
        self.earlier.get(at).filter(|track| !track.is_claimed)
    }

    /// How far `position` is from where a character was, or from where it was heading.
    fn miss(&self, track: &Track, position: Vec3) -> f32 {
        let moved = position - track.position;
        let squares = [0.0, 1.0, self.pace].map(|pace| moved.distance_squared(track.step * pace));
        squares.into_iter().fold(f32::INFINITY, f32::min).sqrt()
    }

    /// The likeliest index in `earlier`, and its miss.
    fn find(&self, position: Vec3, reach: f32) -> Option<(usize, f32)> {
        if let Some(track) = self.free(self.next) {
            let miss = self.miss(track, position);
            if miss <= (STANDING_SLACK * reach + track.step.length()).min(reach) {
                return Some((self.next, miss));
            }
        }
        // Removing shifts those that follow, and `swap_remove` brings one from the end.
        let index = self.tracks.len();
        let from_the_end = (index + self.earlier.len()).saturating_sub(self.count);
        let candidates = [self.next, index, from_the_end, self.earlier.len()]
            .into_iter()
            .flat_map(|likely| likely.saturating_sub(SEARCH_WIDTH)..=likely + SEARCH_WIDTH);
        candidates
            .filter_map(|at| Some((at, self.miss(self.free(at)?, position))))
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
    }
}
