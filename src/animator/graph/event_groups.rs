//! The events that a state's clips have in common, such as a walk's footstep and a run's.
//!
//! A *group* is one such event, and fires once. Its clips may mark it at different phases, so one of them, the
//! *leader*, says when. The leader is the heaviest clip, but it never changes between a group's first mark and its
//! last: the event would then fire twice, or not at all.

use std::ops::Range;

#[derive(Debug, Default)]
pub(in crate::animator) struct EventGroups {
    /// For each group, the indices of its clips, in rising order.
    pub clips: Vec<Vec<usize>>,
    /// The phases that lie between a group's marks, in rising order and apart. They may run past 0 and 1.
    pub spreads: Vec<Range<f64>>,
}

impl EventGroups {
    pub fn has(&self, group: u32, clip: usize) -> bool {
        self.clips[group as usize].binary_search(&clip).is_ok()
    }

    /// The clip whose mark fires the group.
    pub fn speaker(&self, group: u32, leader: usize) -> usize {
        if self.has(group, leader) {
            leader
        } else {
            self.clips[group as usize][0]
        }
    }

    pub fn spread_at(&self, phase: f64) -> Option<&Range<f64>> {
        let next = self.spreads.partition_point(|spread| spread.end <= phase);
        self.spreads.get(next).filter(|spread| spread.start < phase)
    }
}
