//! What a playback will do until something next changes, so that its state machines need not run.
//!
//! It is no part of the saved state: a steady step gives the same bits as a full one.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::simd::prefetch;
use crate::tasks::Task;

/// A playback with more layers that play, or a blend with more clips, is never steady.
const MOST_LAYERS: usize = 4;
const MOST_GAITS: usize = 2;
const MOST_CLIPS: usize = 5;
/// One with more plans them anew in each frame.
const MOST_TASKS: usize = 8;

/// What most steps read comes first.
#[derive(Default)]
#[repr(C, align(64))]
pub(in crate::animator) struct Steady {
    /// Of playback, before anything can change.
    pub seconds_left: f64,
    /// Of those, before any event can come.
    pub quiet_seconds: f64,
    /// Those that play anything.
    pub layers: ArrayVec<SteadyLayer, MOST_LAYERS>,
    /// Each with its layer. They stay the same, apart from the samples' times. It is empty if they do not.
    pub tasks: ArrayVec<(Task, u16), MOST_TASKS>,
    /// For each of `layers` that is not plain.
    pub gaits: ArrayVec<SteadyGait, MOST_GAITS>,
    /// For each of those in turn, the share of its length that has passed at each sync point.
    pub elapsed: Vec<f64>,
}

pub(in crate::animator) struct SteadyLayer {
    pub index: u32,
    /// Whether its phase is even in time, and it has no say in the root motion.
    pub is_plain: bool,
    /// As its playing state and its clock have them.
    pub rate: f64,
    pub length: f64,
    pub loops: f64,
}

/// What a layer needs if it is not plain.
pub(in crate::animator) struct SteadyGait {
    /// Its run of [`Steady::elapsed`], which is empty if the phase is even in time.
    pub elapsed: Range<usize>,
    /// None if it has no say in the root motion.
    pub travel: Option<TravelShares>,
    /// The index and the weight of each clip that has a path.
    pub clips: ArrayVec<(u16, f32), MOST_CLIPS>,
}

/// How a layer's root motion goes into that of the layers below it.
#[derive(Clone, Copy)]
pub(in crate::animator) struct TravelShares {
    /// How much of its state's counts, and how much of theirs that replaces.
    pub reach: f64,
    pub covered: f64,
}

impl Steady {
    /// For states of at most so many sync points.
    pub fn make_room(&mut self, sync_points: usize) {
        self.elapsed.clear();
        if sync_points > 2 {
            self.elapsed.reserve_exact(MOST_GAITS * sync_points);
        }
    }

    /// Asks for its layers, its first tasks and, if it may travel, its first gait.
    #[inline(always)]
    pub fn prefetch(&self, may_travel: bool) {
        let start = std::ptr::from_ref(self).cast::<u8>();
        [0, 64, 128, 192]
            .into_iter()
            .for_each(|offset| prefetch(start.wrapping_add(offset)));
        if may_travel {
            prefetch(self.elapsed.as_ptr().cast());
            [0, 64, 128]
                .into_iter()
                .for_each(|offset| prefetch(self.gaits.as_ptr().cast::<u8>().wrapping_add(offset)));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::animator) enum Calm {
    /// The game has changed it since the last step, and may well do so before each.
    Touched,
    Untouched,
    /// Its [`Steady`] holds.
    Steady,
}
