//! A number that changes over a clip, such as how firmly a foot is planted.

use std::sync::Arc;

use crate::error::{Error, require};

const MOST_KEYS: usize = 1 << 20;

/// A [clip's curve](crate::Clip::with_curve). It runs straight from key to key, and holds its ends. Two keys at one
/// time make a step. Clones share their data.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve(Arc<[(f32, f32)]>);

impl Curve {
    pub(crate) fn new(name: &str, keys: Vec<(f32, f32)>, duration: f32) -> Result<Self, Error> {
        let place = || format!("the curve {name:?}");
        require!(
            (1..=MOST_KEYS).contains(&keys.len()),
            place(),
            "it must have 1 to {MOST_KEYS} keys"
        );
        require!(
            keys.iter().all(|(_, value)| value.abs() <= 1e30),
            place(),
            "a value is too large, or not a number"
        );
        // A length is often typed rounded up.
        let latest = duration * 1.001;
        require!(
            keys.iter().all(|(time, _)| (0.0..=latest).contains(time)),
            place(),
            "a key is not within the clip's {duration} seconds"
        );
        require!(
            keys.is_sorted_by_key(|key| key.0),
            place(),
            "its times fall"
        );
        let within = |(time, value): (f32, f32)| (time.min(duration), value);
        Ok(Self(keys.into_iter().map(within).collect()))
    }

    /// Each key's time and value, in order. There is at least one.
    pub fn keys(&self) -> &[(f32, f32)] {
        &self.0
    }

    /// Its value at a time in the clip's seconds.
    pub fn at(&self, time: f32) -> f32 {
        let next = self.0.partition_point(|&(own, _)| own <= time);
        let (start, from) = self.0[next.saturating_sub(1)];
        match self.0.get(next) {
            Some(&(end, to)) if next > 0 => from + (to - from) * ((time - start) / (end - start)),
            _ => from,
        }
    }

    /// At its new times, which keep their order, and cut to a clip of this length.
    pub(crate) fn moved(&self, new_time: impl Fn(f32) -> f32, duration: f32) -> Self {
        let whole = Self(
            self.0
                .iter()
                .map(|&(time, value)| (new_time(time), value))
                .collect(),
        );
        let inside = whole
            .0
            .iter()
            .filter(|key| (0.0..=duration).contains(&key.0));
        let mut keys = Vec::from_iter(inside.copied());
        if whole.0[0].0 < 0.0 && keys.first().is_none_or(|first| first.0 > 0.0) {
            keys.insert(0, (0.0, whole.at(0.0)));
        }
        let runs_past = whole.0[whole.0.len() - 1].0 > duration;
        if runs_past && keys.last().is_none_or(|last| last.0 < duration) {
            keys.push((duration, whole.at(duration)));
        }
        Self(keys.into())
    }

    /// Bent over the clip's last `seconds`, so that it ends where it starts. One with a step is left as it is.
    pub(super) fn closed(&self, seconds: f32, duration: f32) -> Self {
        let gap = self.at(0.0) - self.at(duration);
        if gap == 0.0 || self.0.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return self.clone();
        }
        let start = duration - seconds;
        let mut times = Vec::from_iter(self.0.iter().map(|key| key.0).chain([start, duration]));
        times.sort_by(f32::total_cmp);
        times.dedup();
        let bent = |time: f32| {
            (
                time,
                self.at(time) + gap * ((time - start) / seconds).max(0.0),
            )
        };
        Self(times.into_iter().map(bent).collect())
    }
}
