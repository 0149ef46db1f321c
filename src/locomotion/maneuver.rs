//! Clips that start, stop or turn on the spot. They are timed by distance, so that their feet keep to the ground however fast the
//! character is steered.

use glam::{FloatExt, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Start,
    Stop,
    Turn,
}

#[derive(Clone, Debug)]
pub(crate) struct Maneuver {
    /// Among the set's.
    pub clip: usize,
    pub kind: Kind,
    pub duration: f32,
    /// How far it has gone at even moments, which never falls. For a turn it is the angle.
    pub progress: Vec<f32>,
    /// Its whole travel, and its whole turn.
    pub travel: Vec3,
    pub turn: f32,
    /// The times at which a foot lands, with that foot.
    pub landings: Vec<(f32, usize)>,
}

impl Maneuver {
    pub fn total(&self) -> f32 {
        self.progress[self.progress.len() - 1]
    }

    pub fn progress_at(&self, time: f32) -> f32 {
        let pieces = self.progress.len() - 1;
        let along = (time / self.duration).clamp(0.0, 1.0) * pieces as f32;
        let piece = (along as usize).min(pieces - 1);
        self.progress[piece].lerp(self.progress[piece + 1], along - piece as f32)
    }

    /// When it has first gone so far.
    pub fn time_at(&self, progress: f32) -> f32 {
        let pieces = self.progress.len() - 1;
        let piece = self
            .progress
            .partition_point(|&own| own < progress)
            .clamp(1, pieces)
            - 1;
        let [from, to] = [self.progress[piece], self.progress[piece + 1]];
        let within = if to > from {
            ((progress - from) / (to - from)).clamp(0.0, 1.0)
        } else {
            0.0
        };
        (piece as f32 + within) / pieces as f32 * self.duration
    }

    pub fn speed_at(&self, time: f32) -> f32 {
        let [from, to] = [(time - 0.15).max(0.0), (time + 0.15).min(self.duration)];
        (self.progress_at(to) - self.progress_at(from)) / (to - from)
    }

    /// The phase of a gait that is in step with it, if it has two footfalls to tell by.
    pub fn phase_at(&self, time: f32) -> Option<f32> {
        let passed = self.landings.partition_point(|&(own, _)| own <= time);
        let first = passed.clamp(
            1,
            self.landings
                .len()
                .checked_sub(1)
                .filter(|&last| last > 0)?,
        ) - 1;
        let [(from, foot), (to, _)] = [self.landings[first], self.landings[first + 1]];
        Some((0.5 * (foot as f32 + (time - from) / (to - from).max(1e-3))).rem_euclid(1.0) % 1.0)
    }
}
