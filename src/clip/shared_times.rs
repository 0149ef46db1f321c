//! One list of times for all the channels of a clip that is worked out from another.

use std::sync::Arc;

use super::channel::{Channel, Interpolation};
use super::resampling::resampling_times;

const KEYS_PER_SECOND: f32 = 30.0;
/// Channels' own times are kept while there are at most this many times as many in all as one has.
const MOST_GROWTH: usize = 2;

/// The channels' own times, unless each has others. Then they are evenly spaced, as densely as the
/// densest channel's, with the moments around each step.
pub(crate) fn shared_times(channels: &[Channel]) -> Arc<[f32]> {
    let all = resampling_times(channels.iter(), KEYS_PER_SECOND);
    let of_one = |channel: &Channel| resampling_times([channel].into_iter(), KEYS_PER_SECOND).len();
    let duration = all[all.len() - 1];
    let densest = channels.iter().map(of_one).max().unwrap_or(0);
    let count = densest.max((duration * KEYS_PER_SECOND) as usize);
    if all.len() / MOST_GROWTH <= count {
        return all;
    }
    let mut times: Vec<f32> = (0..=count)
        .map(|key| duration * (key as f32 / count as f32))
        .collect();
    for channel in channels {
        let is_step =
            |pair: &&[f32]| channel.interpolation == Interpolation::Step || pair[0] == pair[1];
        let steps = channel.times.windows(2).filter(is_step);
        times.extend(steps.flat_map(|pair| [pair[1].next_down().max(0.0), pair[1]]));
    }
    times.sort_by(f32::total_cmp);
    times.dedup();
    times.into()
}
