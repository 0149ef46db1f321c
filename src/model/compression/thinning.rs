//! Dropping the keys that a clip can do without.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec4;

use crate::clip::{Channel, Interpolation, Property};

/// The most keys that one straight line replaces.
const LONGEST_SPAN: usize = 16;

/// The channel as a single key, if that is within `tolerance` of all of it.
pub(super) fn flattened(channel: &Channel, tolerance: f32) -> Option<Channel> {
    if channel.interpolation == Interpolation::CubicSpline || channel.property.width() == 1 {
        return None;
    }
    let (least, most) = (0..channel.times.len())
        .map(|key| value(channel, key))
        .fold(
            (Vec4::INFINITY, Vec4::NEG_INFINITY),
            |(least, most), value| (least.min(value), most.max(value)),
        );
    let middle = least.midpoint(most).to_array()[..channel.property.width()].to_vec();
    (least.distance(most) <= 2.0 * tolerance)
        .then(|| Channel::new(channel.node, channel.property, [0.0], middle))
}

/// Drops the keys that all linear channels of a timeline can do without, so that they still share it.
/// Each may err by `share` of its tolerance.
pub(super) fn thin(channels: &mut [(Channel, f32)], share: f32) {
    let mut groups: HashMap<*const f32, Vec<(&mut Channel, f32)>> = HashMap::new();
    for (channel, tolerance) in channels.iter_mut().filter(|(channel, _)| {
        channel.interpolation == Interpolation::Linear && channel.times.len() > 2
    }) {
        groups
            .entry(channel.times.as_ptr())
            .or_default()
            .push((channel, share * *tolerance));
    }
    for group in groups.into_values() {
        let times = group[0].0.times.clone();
        let spans = |from: usize, to: usize| {
            (from + 1..to).all(|key| {
                let amount = (times[key] - times[from]) / (times[to] - times[from]);
                group.iter().all(|(channel, tolerance)| {
                    let line = value(channel, from).lerp(value(channel, to), amount);
                    let line = if channel.property == Property::Rotation {
                        line.normalize()
                    } else {
                        line
                    };
                    line.distance(value(channel, key)) <= *tolerance
                })
            })
        };
        let next = |&from: &usize| {
            (from + 1..times.len())
                .take(LONGEST_SPAN)
                .take_while(|&to| spans(from, to))
                .last()
        };
        let kept: Vec<usize> = std::iter::successors(Some(0), next).collect();
        let kept_times: Arc<[f32]> = kept.iter().map(|&key| times[key]).collect();
        for (channel, _) in group {
            let width = channel.property.width();
            channel.values = kept
                .iter()
                .flat_map(|&key| &channel.values[key * width..][..width])
                .copied()
                .collect();
            channel.times = kept_times.clone();
        }
    }
}

fn value(channel: &Channel, key: usize) -> Vec4 {
    let numbers = &channel.values[key * channel.property.width()..][..channel.property.width()];
    [0, 1, 2, 3]
        .map(|index| numbers.get(index).copied().unwrap_or(0.0))
        .into()
}
