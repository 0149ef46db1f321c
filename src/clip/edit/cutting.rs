//! Cutting a channel between its keys.

use std::ops::Range;

use glam::{Quat, Vec4};

use crate::clip::{Channel, Interpolation, Property};

/// What a segment of a rotation's spline is divided into before it is cut.
const PIECES: u8 = 32;

/// The keys within a span, with a new one at each end where the channel runs past that.
pub(super) fn cut(channel: &Channel, seconds: &Range<f32>) -> Channel {
    let times = &channel.times;
    let size = channel.values.len() / channel.times.len();
    let first = times.partition_point(|&time| time <= seconds.start);
    let end = times.partition_point(|&time| time < seconds.end).max(first);
    let mut kept = Vec::new();
    let mut values = Vec::new();
    if first > 0 || first == end {
        kept.push(seconds.start);
        values.extend(key_at(channel, seconds.start));
    }
    kept.extend(&times[first..end]);
    values.extend(&channel.values[first * size..end * size]);
    // Several keys at the end are a jump, and the first of them ends what comes before.
    let past = times.partition_point(|&time| time <= seconds.end).max(end);
    kept.extend(&times[end..past]);
    values.extend(&channel.values[end * size..past * size]);
    if past == end && end < times.len() && !seconds.is_empty() {
        kept.push(seconds.end);
        values.extend(key_at(channel, seconds.end));
    }
    // The first key of a spline that starts late must not lead out of the hold before it.
    if first == 0 && end == 0 && channel.interpolation == Interpolation::CubicSpline {
        values
            .chunks_mut(size / 3)
            .enumerate()
            .filter(|(place, _)| place % 3 != 1)
            .for_each(|(_, slope)| slope.fill(0.0));
    }
    Channel {
        times: kept.into(),
        values,
        ..*channel
    }
}

/// A rotation's spline sags inside the unit sphere between its keys, and a key cannot. So the segment around `time` is
/// made of short pieces that follow the sphere. Any other channel is left as it is.
pub(super) fn refined(channel: Channel, time: f32) -> Channel {
    let times = &channel.times;
    let next = times.partition_point(|&own| own <= time);
    let is_between_keys = (1..times.len()).contains(&next) && times[next - 1] < time;
    if channel.property != Property::Rotation
        || channel.interpolation != Interpolation::CubicSpline
        || !is_between_keys
    {
        return channel;
    }
    let inner_times = Vec::from_iter((1..PIECES).map(|piece| {
        times[next - 1] + (times[next] - times[next - 1]) * (f32::from(piece) / f32::from(PIECES))
    }));
    let inner_keys = inner_times.iter().flat_map(|&time| key_at(&channel, time));
    let mut values = channel.values.clone();
    values.splice(12 * next..12 * next, inner_keys);
    // A key is its slope in, its value and its slope out. The two old ones keep their slopes outside the segment.
    for (piece, key) in (0..=PIECES).zip(values.chunks_mut(12).skip(next - 1)) {
        let value = Vec4::from_slice(&key[4..]);
        let Some(unit) = value.try_normalize() else {
            continue;
        };
        unit.write_to_slice(&mut key[4..]);
        for place in [(piece > 0).then_some(0), (piece < PIECES).then_some(8)]
            .into_iter()
            .flatten()
        {
            let slope =
                Vec4::from_slice(&key[place..]).reject_from_normalized(unit) / value.length();
            slope.write_to_slice(&mut key[place..]);
        }
    }
    Channel {
        times: [&times[..next], &inner_times, &times[next..]]
            .concat()
            .into(),
        values,
        ..channel
    }
}

/// The numbers of a key that could be put at this time without changing the channel.
fn key_at(channel: &Channel, time: f32) -> Vec<f32> {
    let times = &channel.times;
    let width = channel.property.width();
    let size = channel.values.len() / times.len();
    let key = |key: usize| &channel.values[key * size..][..size];
    let next = times.partition_point(|&own| own <= time);
    let before = next.saturating_sub(1);
    if next == 0
        || next == times.len()
        || times[before] == time
        || channel.interpolation == Interpolation::Step
    {
        return key(before).to_vec();
    }
    let from = key(before);
    let to = key(next);
    let seconds = times[next] - times[before];
    let t = (time - times[before]) / seconds;
    if channel.interpolation == Interpolation::Linear {
        return match channel.property {
            Property::Rotation => Quat::from_slice(from)
                .slerp(Quat::from_slice(to), t)
                .to_array()
                .into(),
            _ => from
                .iter()
                .zip(to)
                .map(|(from, to)| from + (to - from) * t)
                .collect(),
        };
    }
    // A piece of a Hermite curve is one too, with the curve's own value and slope at its ends.
    let s = 1.0 - t;
    let ends = |axis: usize| {
        [
            from[width + axis],
            from[2 * width + axis],
            to[axis],
            to[width + axis],
        ]
    };
    let value = |[a, out, into, b]: [f32; 4]| {
        a + (b - a) * t * t * (3.0 - 2.0 * t) + seconds * t * s * (out * s - into * t)
    };
    let slope = |[a, out, into, b]: [f32; 4]| {
        6.0 * t * s * (b - a) / seconds + out * s * (1.0 - 3.0 * t) + into * t * (3.0 * t - 2.0)
    };
    let slopes = (0..width).map(|axis| slope(ends(axis)));
    slopes
        .clone()
        .chain((0..width).map(|axis| value(ends(axis))))
        .chain(slopes)
        .collect()
}
