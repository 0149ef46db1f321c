//! The times at which to sample channels that are to be turned into others.

use std::sync::Arc;

use super::{Channel, Interpolation, Property};

/// The most pieces that the time between two keys is cut into.
const MOST_PIECES: f32 = 32.0;

/// Time 0 and the channels' keys; about `rate` times a second between them, unless the channel is
/// a straight translation; and the moment before each step, so that it stays a step.
pub(crate) fn resampling_times<'a>(
    channels: impl Iterator<Item = &'a Channel>,
    rate: f32,
) -> Arc<[f32]> {
    let mut times = vec![0.0];
    for channel in channels {
        let straight = channel.property == Property::Translation
            && channel.interpolation != Interpolation::CubicSpline;
        times.extend(&*channel.times);
        for pair in channel.times.windows(2) {
            let seconds = pair[1] - pair[0];
            if channel.interpolation == Interpolation::Step || seconds == 0.0 {
                times.push(pair[1].next_down());
            } else if !straight {
                let pieces = (seconds * rate).round().min(MOST_PIECES);
                times.extend(
                    (1..pieces as u8).map(|piece| pair[0] + seconds * f32::from(piece) / pieces),
                );
            }
        }
    }
    times.retain(|time| (0.0..f32::INFINITY).contains(time));
    times.sort_by(f32::total_cmp);
    times.dedup();
    times.into()
}
