//! One list of times for all the channels of a clip that is worked out from another.

use std::sync::Arc;

use super::frames::offset_of_frames;
use super::resampling::resampling_times;
use super::{Channel, Clip, Interpolation, Property};

/// For a clip without a frame rate.
const USUAL_RATE: f32 = 30.0;
/// Below this many frames a second, keys also go between frames.
const LEAST_RATE: f32 = 20.0;
/// Channels' own times are kept while there are at most this many times as many in all as one has.
const MOST_GROWTH: usize = 2;
/// The most keys that are put between two others.
const MOST_BETWEEN: f32 = 32.0;

/// Evenly spaced times that include a clip's frames.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    per_second: f32,
    /// A trim between frames shifts them all.
    offset: f32,
}

impl Grid {
    /// `keys` are sorted.
    pub fn of(clip: &Clip, keys: &[f32]) -> Self {
        let rate = clip.frame_rate().unwrap_or(USUAL_RATE);
        let per_second = rate * (LEAST_RATE / rate).ceil();
        Self {
            per_second,
            offset: offset_of_frames(keys, per_second),
        }
    }

    /// Those well between two times: all of them, or every so many if there are over `most`.
    pub fn between(self, start: f32, end: f32, most: f32) -> impl Iterator<Item = f32> {
        let frame = |time: f32| (time - self.offset) * self.per_second;
        let first = (frame(start) + 0.25).ceil();
        let frames = ((frame(end) - 0.25).floor() - first + 1.0).max(0.0);
        let stride = (frames / most).ceil().max(1.0);
        (0..(frames / stride).ceil() as u32)
            .map(move |step| self.offset + (first + step as f32 * stride) / self.per_second)
    }
}

impl Clip {
    /// The times of some of its channels, and its frames between those unless all are straight translations. If each has
    /// other times, there are only frames, as densely as the densest channel's keys, and the moments around each step.
    pub(crate) fn shared_times(&self, channels: &[Channel]) -> Arc<[f32]> {
        let keys = resampling_times(channels.iter(), 0.0);
        let grid = Grid::of(self, &keys);
        let end = keys[keys.len() - 1];
        let of_one = |channel: &Channel| resampling_times([channel].into_iter(), 0.0).len();
        let densest = channels.iter().map(of_one).max().unwrap_or(0) as f32;
        let frames = end * grid.per_second;
        let mut times = Vec::new();
        if (keys.len() / MOST_GROWTH) as f32 <= densest.max(frames) {
            times.extend_from_slice(&keys);
            if channels.iter().any(is_curved) {
                times.extend(
                    keys.windows(2)
                        .flat_map(|pair| grid.between(pair[0], pair[1], MOST_BETWEEN)),
                );
            }
        } else {
            let per_second = grid.per_second * (densest / (frames + 1.0)).round().max(1.0);
            times.extend(Grid { per_second, ..grid }.between(0.0, end, keys.len() as f32));
            times.extend([0.0, end]);
            times.extend(channels.iter().flat_map(around_steps));
        }
        times.sort_by(f32::total_cmp);
        times.dedup();
        times.into()
    }
}

fn is_curved(channel: &Channel) -> bool {
    channel.times.len() > 1
        && match channel.interpolation {
            Interpolation::Step => false,
            Interpolation::Linear => channel.property != Property::Translation,
            Interpolation::CubicSpline => true,
        }
}

fn around_steps(channel: &Channel) -> impl Iterator<Item = f32> {
    let is_step =
        |pair: &&[f32]| channel.interpolation == Interpolation::Step || pair[0] == pair[1];
    let steps = channel.times.windows(2).filter(is_step);
    steps.flat_map(|pair| [pair[1].next_down().max(0.0), pair[1].max(0.0)])
}
