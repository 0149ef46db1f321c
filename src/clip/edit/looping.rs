//! Closing a loop.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::timing::sampled_channels;
use crate::clip::shared_times::Grid;
use crate::clip::{Channel, Clip, Property};
use crate::error::{Error, require};
use crate::skeleton::NodeRef;

/// The fewest seconds to measure a slope over. A trim can leave two keys a rounding error apart.
const SHORTEST_STEP: f32 = 0.002;

impl Clip {
    /// The clip, marked as a loop, with its last `seconds` bent so that it ends in its first pose
    /// and at its first speed. `traveller`, such as the hips or the root, keeps its level travel.
    /// Step keys are left as they are.
    ///
    /// # Errors
    /// If `seconds` is not above 0, there is no such node, the clip is additive, or its keys would take over 1 GiB.
    pub fn closed_loop(&self, seconds: f32, traveller: Option<NodeRef>) -> Result<Self, Error> {
        require!(
            seconds > 0.0,
            "the time to close a loop in",
            "it must be above 0"
        );
        self.require_not_additive()?;
        let Some(traveller) = traveller else {
            return self.closed(seconds);
        };
        let node = traveller.resolve(self.skeleton(), "the travelling node")?;
        let velocity =
            self.level_travel(node)(self.duration) / self.duration.max(f32::MIN_POSITIVE);
        let tops = self.body_tops(node);
        let closed = self
            .carried(&tops, |time| Affine3A::from_translation(-velocity * time))?
            .closed(seconds)?;
        closed.carried(&tops, |time| Affine3A::from_translation(velocity * time))
    }

    fn closed(&self, seconds: f32) -> Result<Self, Error> {
        let (kept, moving) = self.held_and_moving_channels();
        let seconds = seconds.min(self.duration);
        let mut times = self.shared_times(&moving).to_vec();
        // The bend needs keys of its own if the clip has few: on frames, unless it is too short for that.
        let start = self.duration - seconds;
        if times.iter().filter(|&&time| time > start).count() < 4 {
            let frames = Vec::from_iter(Grid::of(self, &times).between(start, self.duration, 8.0));
            times.retain(|&time| {
                frames
                    .iter()
                    .all(|frame| (frame - time).abs() > SHORTEST_STEP)
            });
            if frames.len() < 3 {
                times.extend((0..8_u8).map(|piece| start + seconds * f32::from(piece) / 8.0));
            }
            times.extend(
                Grid::of(self, &times)
                    .between(start - seconds / 2.0, start, 8.0)
                    .last(),
            );
            times.extend(frames);
        }
        times.push(self.duration);
        times.sort_by(f32::total_cmp);
        times.dedup();
        self.require_room("the loop", times.len() as f32, &moving)?;
        let mut channels = sampled_channels(self, &moving, &times.into());
        for channel in channels
            .iter_mut()
            .filter(|channel| channel.times.len() > 2)
        {
            close(channel, seconds);
        }
        let mut closed = self.rebuilt([kept, channels].concat())?.with_looping(true);
        for (_, curve) in &mut Arc::make_mut(&mut closed.cues).curves {
            *curve = curve.closed(seconds, self.duration);
        }
        Ok(closed)
    }
}

/// Adds a Hermite curve that starts flat at nothing, and ends at the gaps in value and in slope.
fn close(channel: &mut Channel, seconds: f32) {
    let times = channel.times.clone();
    let width = channel.property.width();
    let property = channel.property;
    let last = times.len() - 1;
    let key = |key: usize| &channel.values[key * width..][..width];
    let slope = |from: usize, to: usize| {
        difference(property, key(from), key(to)) / (times[to] - times[from]).max(SHORTEST_STEP)
    };
    let second = times
        .partition_point(|&time| time < times[0] + SHORTEST_STEP)
        .min(last);
    let before_last = times
        .partition_point(|&time| time <= times[last] - SHORTEST_STEP)
        .saturating_sub(1);
    let gap = difference(property, key(last), key(0));
    let slope_gap = slope(0, second) - slope(before_last, last);
    for (value, &time) in channel.values.chunks_mut(width).zip(times.iter()) {
        let t = (1.0 - (times[last] - time) / seconds).max(0.0);
        let offset = gap * t * t * (3.0 - 2.0 * t) + slope_gap * seconds * t * t * (t - 1.0);
        if property == Property::Rotation {
            (Quat::from_slice(value) * Quat::from_scaled_axis(offset)).write_to_slice(value);
        } else {
            value
                .iter_mut()
                .zip(offset.to_array())
                .for_each(|(number, offset)| *number += offset);
        }
    }
}

/// For rotations, the short turn about the first one's own axes.
fn difference(property: Property, from: &[f32], to: &[f32]) -> Vec3 {
    match property {
        Property::Rotation => {
            let turn = Quat::from_slice(from).conjugate() * Quat::from_slice(to);
            (turn * turn.w.signum()).to_scaled_axis()
        }
        Property::Translation | Property::Scale => Vec3::from_slice(to) - Vec3::from_slice(from),
        _ => Vec3::X * (to[0] - from[0]),
    }
}
