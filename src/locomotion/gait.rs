//! One looping clip, as the cycle of steps that it was measured to be.

use glam::{FloatExt, Vec3};

/// The pieces that a swing is kept in.
pub(super) const PIECES: usize = 12;
/// Any clip's number of cycles divides this.
pub(super) const CYCLES: usize = 840;
pub(super) const MOST_CYCLES: usize = 8;

/// A *phase* runs from 0 to 1 over two steps. The left foot lands at 0, and the right at a half.
#[derive(Clone, Debug)]
pub(crate) struct Gait {
    /// Among the set's.
    pub clip: usize,
    pub duration: f32,
    /// Whether the clip is played backwards, to stand in for a gait that is missing.
    pub is_reversed: bool,
    /// The rising times at which feet land, from the left to the left again a whole clip later.
    pub landings: Vec<f32>,
    pub speed: f32,
    /// The way that it travels, from the way that it faces.
    pub bearing: f32,
    /// Cycles a second.
    pub frequency: f32,
    /// The share of a cycle for which a foot is down. It is the mean of the two, so that a toe that drags makes no limp.
    pub duty: f32,
    pub feet: [FootCycle; 2],
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FootCycle {
    /// Its base and its heading in the middle of its stance.
    pub stance: Vec3,
    pub heading: f32,
    /// At even moments of its swing: the share of the way that it has come over the ground, and its height.
    pub ways: [f32; PIECES + 1],
    pub lifts: [f32; PIECES + 1],
}

impl Gait {
    /// The clip's time at a phase of one of its cycles.
    pub fn time(&self, cycle: usize, phase: f32) -> f32 {
        let steps = self.landings.len() - 1;
        let half = usize::from(phase >= 0.5);
        let step = ((2 * cycle + half) as u32 % steps as u32) as usize;
        let time = within(
            self.landings[step].lerp(self.landings[step + 1], 2.0 * phase - half as f32),
            self.duration,
        );
        if self.is_reversed {
            self.duration - time
        } else {
            time
        }
    }
}

/// A time within a loop. Most are there already, and need no remainder, which is a call.
#[inline]
pub(super) fn within(time: f32, duration: f32) -> f32 {
    if (0.0..duration).contains(&time) {
        time
    } else {
        time.rem_euclid(duration)
    }
}

/// A smooth curve through a table, which starts and ends level.
#[inline]
pub(super) fn through(table: &[f32; PIECES + 1], share: f32) -> f32 {
    let along = share.clamp(0.0, 1.0) * PIECES as f32;
    let piece = (along as usize).min(PIECES - 1);
    let slope = |at: usize| {
        if at == 0 || at == PIECES {
            0.0
        } else {
            0.5 * (table[at + 1] - table[at - 1])
        }
    };
    let (t, rise, start, end) = (
        along - piece as f32,
        table[piece + 1] - table[piece],
        slope(piece),
        slope(piece + 1),
    );
    table[piece]
        + t * (start + t * (3.0 * rise - 2.0 * start - end + t * (start + end - 2.0 * rise)))
}
