//! Asking for a character's memory before it is needed. A set does so in three stages, of which each finds the next one's addresses.

use super::instance::Character;
use crate::simd::prefetch_all;

impl Character {
    #[inline(always)]
    pub(super) fn prefetch_animator(&self, stage: usize) {
        self.animator.prefetch(stage);
    }

    /// For drawing it.
    #[inline(always)]
    pub(super) fn prefetch_pose(&self, stage: usize) {
        match (
            self.solvers.as_deref().filter(|_| !self.controls.is_on_gpu),
            stage,
        ) {
            (None, _) => self.prefetch_animator(stage),
            (Some(solvers), 0) => solvers.prefetch(true),
            (Some(solvers), 1) => solvers.pose.locals.prefetch_moved(),
            (Some(solvers), _) => solvers.pose.locals.prefetch(),
        }
    }

    /// For a whole frame.
    #[inline(always)]
    pub(super) fn prefetch_all(&self, stage: usize) {
        self.prefetch_animator(stage);
        match (
            self.solvers.as_deref().filter(|_| !self.controls.is_on_gpu),
            stage,
        ) {
            (None, _) => {}
            (Some(solvers), 0) => solvers.prefetch(false),
            (Some(solvers), 1) => {
                solvers.pose.locals.prefetch_moved();
                solvers.feet.iter().for_each(|feet| feet.prefetch());
                self.controls
                    .travel
                    .iter()
                    .for_each(|travel| prefetch_all(&**travel));
            }
            (Some(solvers), _) => solvers.pose.locals.prefetch(),
        }
    }
}
