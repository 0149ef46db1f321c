//! A clip's changing channels, with one measure for changes of every property.

use glam::{Affine3A, Vec3, Vec4};

use super::body::{Body, label};
use super::finding::{Finding, Kind};
use crate::clip::{Channel, Clip, Property};

/// The least change that is no rounding error, on the scale of [`Curve::change`].
pub(super) const STILL: f32 = 2e-4;

pub(super) struct Curve {
    pub channel: Channel,
    /// The parent's transform at rest.
    space: Affine3A,
    size: f32,
}

impl Curve {
    pub fn times(&self) -> &[f32] {
        &self.channel.times
    }

    pub fn last(&self) -> usize {
        self.times().len() - 1
    }

    /// Padded with zeros.
    pub fn value(&self, key: usize) -> Vec4 {
        let width = self.channel.property.width();
        let per_key = self.channel.interpolation.values_per_key();
        let mut padded = [0.0; 4];
        padded[..width].copy_from_slice(
            &self.channel.values[(key * per_key + per_key / 2) * width..][..width],
        );
        Vec4::from(padded)
    }

    /// How far a translation goes between two keys, in model space.
    pub fn shift(&self, from: usize, to: usize) -> Vec3 {
        self.space
            .transform_vector3((self.value(to) - self.value(from)).truncate())
    }

    /// In radians, in scale or morph weight, or as a share of the model's size.
    pub fn change(&self, from: usize, to: usize) -> f32 {
        match self.channel.property {
            Property::Rotation => angle(self.value(from), self.value(to)),
            Property::Translation => self.shift(from, to).length() / self.size,
            _ => self.value(from).distance(self.value(to)),
        }
    }

    /// From a key to the next, for each second.
    pub fn speed(&self, key: usize) -> f32 {
        self.change(key, key + 1) / (self.times()[key + 1] - self.times()[key]).max(1e-3)
    }

    pub fn in_words(&self, change: f32) -> String {
        match self.channel.property {
            Property::Rotation => format!("{:.2} degrees", change.to_degrees()),
            Property::Translation => format!("{:.3} units", change * self.size),
            Property::Scale => format!("{change:.2} in scale"),
            _ => format!("{change:.2} in a morph weight"),
        }
    }
}

/// Between two rotations. Unlike the arc cosine, the chord is precise for small turns.
pub(super) fn angle(a: Vec4, b: Vec4) -> f32 {
    4.0 * libm::asinf((0.5 * a.distance(b).min(a.distance(-b))).min(1.0))
}

pub(super) struct Curves<'a> {
    pub body: &'a Body<'a>,
    pub clip: &'a Clip,
    index: usize,
    pub all: Vec<Curve>,
    /// The time of the first key of any channel that has several.
    pub start: f32,
    /// The usual seconds between keys.
    pub step: f32,
}

impl<'a> Curves<'a> {
    pub fn new(body: &'a Body<'a>, index: usize) -> Self {
        let clip = &body.model.clips()[index];
        let mut channels = clip.channels();
        // Every change of visibility is a jump.
        channels
            .retain(|channel| channel.times.len() > 1 && channel.property != Property::Visibility);
        let start = channels
            .iter()
            .map(|channel| channel.times[0])
            .reduce(f32::min);
        channels.retain(|channel| {
            matches!(channel.property, Property::MorphWeight(_)) || body.shows[channel.node]
        });
        let curve = |channel: Channel| Curve {
            space: body
                .skeleton
                .parent(channel.node)
                .map(|parent| body.rest.transform(parent))
                .unwrap_or_default(),
            size: body.size,
            channel,
        };
        let mut all = Vec::from_iter(channels.into_iter().map(curve));
        all.retain(|curve| (1..=curve.last()).any(|key| curve.change(0, key) > STILL));
        let densest = all.iter().map(Curve::times).max_by_key(|times| times.len());
        let mut steps = Vec::from_iter(
            densest
                .unwrap_or_default()
                .windows(2)
                .map(|pair| pair[1] - pair[0]),
        );
        steps.sort_by(f32::total_cmp);
        let step = steps
            .get(steps.len() / 2)
            .copied()
            .filter(|step| (1e-3..0.1).contains(step));
        Self {
            start: start.unwrap_or(0.0).max(0.0),
            step: step.unwrap_or(1.0 / 30.0),
            body,
            clip,
            index,
            all,
        }
    }

    /// A finding whose message goes on from the clip's name and the frame.
    pub fn finding(&self, kind: &'static Kind, amount: f32, time: f32, what: String) -> Finding {
        let name = label("number", self.index, self.clip.name());
        let message = format!(
            "in the clip {name} at frame {:.0} ({time:.2} s), {what}",
            time * self.clip.frame_rate().unwrap_or(self.step.recip())
        );
        Finding {
            clip: Some(self.index),
            time: Some(time),
            ..Finding::new(kind, amount, message)
        }
    }
}
