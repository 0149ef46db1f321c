//! Edits of when things happen.

use std::ops::Range;
use std::sync::Arc;

use super::cutting::{cut, refined};
use crate::clip::{Channel, Clip, Interpolation, Property};
use crate::error::{Error, require};
use crate::pose::Pose;

/// The most numbers in the keys of a resampled clip.
const MOST_NUMBERS: f32 = 268_435_456.0;

impl Clip {
    /// The same clip with other channels. It keeps its name, events, windows and curves, and its length
    /// unless a key is later.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn rebuilt(&self, channels: impl IntoIterator<Item = Channel>) -> Result<Self, Error> {
        let built = Self::new("", self.skeleton(), channels)?;
        Ok(Self {
            duration: self.duration.max(built.duration),
            keys: built.keys,
            ..self.clone()
        })
    }

    /// The same keys in a clip of this length. It holds its last keys if that is longer.
    ///
    /// # Errors
    /// If `seconds` is negative or not finite.
    pub fn with_duration(self, seconds: f32) -> Result<Self, Error> {
        require!(
            (0.0..f32::INFINITY).contains(&seconds),
            "the length",
            "it is negative or not finite"
        );
        if seconds < self.duration {
            return self.trimmed(0.0..seconds);
        }
        Ok(Self {
            duration: seconds,
            ..self
        })
    }

    /// This part of the clip, starting at 0, with the same motion. A rotation's spline gets more keys where it is cut.
    ///
    /// # Errors
    /// If the part is not within the clip.
    pub fn trimmed(&self, seconds: Range<f32>) -> Result<Self, Error> {
        require!(
            0.0 <= seconds.start && seconds.start <= seconds.end && seconds.end <= self.duration,
            format!("clip {:?}", self.name()),
            "{seconds:?} is not within its {} seconds",
            self.duration
        );
        let channels = self
            .channels()
            .into_iter()
            .map(|channel| {
                [seconds.start, seconds.end]
                    .into_iter()
                    .fold(channel, refined)
            })
            .map(|channel| cut(&channel, &seconds));
        self.retimed(
            channels.collect(),
            |time| time - seconds.start,
            seconds.end - seconds.start,
        )
    }

    /// The clip without the time before anything has a key, as when an exporter starts at frame 1.
    ///
    /// # Errors
    /// If a key's numbers overflow.
    pub fn starting_at_first_key(&self) -> Result<Self, Error> {
        let channels = self.channels();
        let moving = channels.iter().filter(|channel| channel.times.len() > 1);
        let first = moving.map(|channel| channel.times[0]).reduce(f32::min);
        self.trimmed(first.unwrap_or(0.0).clamp(0.0, self.duration)..self.duration)
    }

    /// The clip played this many times as fast.
    ///
    /// # Errors
    /// If `speed` is not above 0, or the times overflow.
    pub fn at_speed(&self, speed: f32) -> Result<Self, Error> {
        require!(
            speed > 0.0 && speed.is_finite(),
            "the speed",
            "it must be above 0"
        );
        let mut channels = self.channels();
        for channel in channels
            .iter_mut()
            .filter(|channel| channel.interpolation == Interpolation::CubicSpline)
        {
            let values = channel
                .values
                .chunks_mut(channel.property.width())
                .enumerate();
            values
                .filter(|(place, _)| place % 3 != 1)
                .flat_map(|(_, slope)| slope)
                .for_each(|number| *number *= speed);
        }
        self.retimed(channels, |time| time / speed, self.duration / speed)
    }

    /// The clip with linear keys at this rate, and one at its end. Steps keep their own times.
    ///
    /// # Errors
    /// If `keys_per_second` is not above 0, or the keys would take over 1 GiB.
    pub fn resampled(&self, keys_per_second: f32) -> Result<Self, Error> {
        require!(
            keys_per_second > 0.0 && keys_per_second.is_finite(),
            "the rate",
            "it must be above 0"
        );
        let (kept, moving) = self.held_and_moving_channels();
        let count = (self.duration * keys_per_second - 0.01).ceil().max(0.0);
        self.require_room("the rate", count, &moving)?;
        let times = (0..count as u32)
            .map(|key| key as f32 / keys_per_second)
            .chain([self.duration]);
        self.rebuilt([kept, sampled_channels(self, &moving, &times.collect())].concat())?
            .with_frame_rate(keys_per_second)
    }

    /// Those of steps or of one key, and the others.
    pub(super) fn held_and_moving_channels(&self) -> (Vec<Channel>, Vec<Channel>) {
        self.channels().into_iter().partition(|channel| {
            channel.times.len() == 1 || channel.interpolation == Interpolation::Step
        })
    }

    /// Comes before `channels` are sampled at so many times.
    pub(in crate::clip) fn require_room(
        &self,
        place: &str,
        keys: f32,
        channels: &[Channel],
    ) -> Result<(), Error> {
        require!(
            keys * 4.0 * channels.len().max(1) as f32 <= MOST_NUMBERS,
            place,
            "clip {:?} would take over 1 GiB",
            self.name()
        );
        Ok(())
    }

    fn retimed(
        &self,
        mut channels: Vec<Channel>,
        new_time: impl Fn(f32) -> f32,
        duration: f32,
    ) -> Result<Self, Error> {
        require!(
            duration.is_finite(),
            format!("clip {:?}", self.name()),
            "its length is not finite"
        );
        for channel in &mut channels {
            channel.times = channel.times.iter().map(|&time| new_time(time)).collect();
        }
        let cues = Arc::new(self.cues.moved(new_time, duration));
        Ok(Self {
            duration,
            cues,
            ..self.rebuilt(channels)?
        })
    }
}

/// Linear channels for the same properties as `like`, with the clip's values at these times.
pub(crate) fn sampled_channels(clip: &Clip, like: &[Channel], times: &Arc<[f32]>) -> Vec<Channel> {
    let empty =
        |channel: &Channel| Channel::new(channel.node, channel.property, times.clone(), Vec::new());
    let mut channels = Vec::from_iter(like.iter().map(empty));
    let mut pose = Pose::new(clip.skeleton());
    for &time in times.iter() {
        clip.sample(time, &mut pose);
        for Channel {
            node,
            property,
            values,
            ..
        } in &mut channels
        {
            match *property {
                Property::Translation => values.extend(pose.local(*node).translation.to_array()),
                Property::Rotation => values.extend(pose.local(*node).rotation.to_array()),
                Property::Scale => values.extend(pose.local(*node).scale.to_array()),
                Property::MorphWeight(target) => values.push(pose.morph_weights(*node)[target]),
                Property::Visibility => values.push(f32::from(!pose.is_hidden(*node))),
            }
        }
    }
    channels
}
