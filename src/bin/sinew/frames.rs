//! The frames that a clip was made at. Files have only seconds, so its keys must tell.

use sinew::{Channel, Clip};

/// Tried in this order on keys that are too sparse to give a rate themselves.
const COMMON_RATES: [f32; 7] = [30.0, 24.0, 25.0, 60.0, 50.0, 48.0, 120.0];
/// How far from a frame a key may be and still lie on it, in frames.
const SLACK: f32 = 0.05;

#[derive(Clone, Debug)]
pub struct Frames {
    pub per_second: f32,
    /// Whether the keys lie on no rate's frames.
    pub is_assumed: bool,
    /// The times of all keys, sorted.
    pub keys: Vec<f32>,
    /// The time of frame 0, which is under half a frame from the start.
    offset: f32,
}

impl Default for Frames {
    fn default() -> Self {
        Self {
            per_second: COMMON_RATES[0],
            is_assumed: true,
            keys: Vec::new(),
            offset: 0.0,
        }
    }
}

impl Frames {
    pub fn of(clip: &Clip) -> Self {
        Self::of_keys(key_times(&clip.channels()))
    }

    pub fn of_keys(keys: Vec<f32>) -> Self {
        let mut distinct = keys.clone();
        distinct.dedup_by(|next, last| *next - *last < 5e-4);
        let Some(&middle) = distinct
            .get(distinct.len() / 2)
            .filter(|_| distinct.len() > 1)
        else {
            return Self {
                keys,
                ..Self::default()
            };
        };
        let fits = |&rate: &f32| {
            let is_off = |&&key: &&f32| off_frame((key - middle) * rate).abs() > SLACK;
            // A trim leaves a key between frames at either end.
            let allowed = if distinct.len() > 8 {
                2 + distinct.len() / 20
            } else {
                0
            };
            distinct.iter().filter(is_off).count() <= allowed
        };
        match baked_rate(&distinct)
            .into_iter()
            .chain(COMMON_RATES)
            .find(fits)
        {
            Some(per_second) => {
                let offset = off_frame(middle * per_second);
                let offset = if offset.abs() > SLACK {
                    offset / per_second
                } else {
                    0.0
                };
                Self {
                    per_second,
                    is_assumed: false,
                    keys,
                    offset,
                }
            }
            None => Self {
                keys,
                ..Self::default()
            },
        }
    }

    /// The number of the nearest frame.
    pub fn at(&self, time: f32) -> f32 {
        ((time - self.offset) * self.per_second).round().max(0.0)
    }

    /// Exactly a key's time, if the frame has a key.
    pub fn time_of(&self, frame: f32) -> f32 {
        let time = self.offset + frame / self.per_second;
        let slack = SLACK / self.per_second;
        let after = self.keys.partition_point(|&key| key <= time + slack);
        let key = self.keys[..after]
            .last()
            .filter(|&&key| key >= time - slack);
        key.map_or(time, |&key| key).max(0.0)
    }

    pub fn snap(&self, time: f32) -> f32 {
        self.time_of(self.at(time))
    }

    /// Such as `24 fps`.
    pub fn label(&self) -> String {
        format!("{} fps", (100.0 * self.per_second).round() / 100.0)
    }
}

fn off_frame(frames: f32) -> f32 {
    frames - frames.round()
}

/// The rate of keys of which most are a frame apart.
fn baked_rate(keys: &[f32]) -> Option<f32> {
    let mut steps = Vec::from_iter(keys.windows(2).map(|pair| pair[1] - pair[0]));
    steps.sort_by(f32::total_cmp);
    let usual = steps[steps.len() / 2];
    steps.retain(|step| (step / usual - 1.0).abs() < 0.1);
    let rate = (steps.len() as f64 / steps.iter().map(|&step| f64::from(step)).sum::<f64>()) as f32;
    // Exporters round their times, but 29.97 is a rate of its own.
    let rate = if off_frame(rate).abs() < 5e-4 * rate {
        rate.round()
    } else {
        rate
    };
    (steps.len() > 2 && (10.0..=1000.0).contains(&rate)).then_some(rate)
}

pub fn key_times<'a>(channels: impl IntoIterator<Item = &'a Channel>) -> Vec<f32> {
    let mut times = Vec::from_iter(
        channels
            .into_iter()
            .flat_map(|channel| channel.times.iter().copied()),
    );
    times.sort_unstable_by(f32::total_cmp);
    times.dedup();
    times
}

#[cfg(test)]
mod tests {
    use super::Frames;

    #[test]
    fn baked_keys_give_their_rate_and_every_frame_is_a_key() {
        for rate in [12.0, 24.0, 25.0, 29.97, 30.0, 45.0, 60.0, 120.0] {
            for (start, count) in [(0.0, 20), (1.0 / rate, 50), (0.013, 50), (0.0, 20_000)] {
                let keys = Vec::from_iter((0..count).map(|key| start + key as f32 / rate));
                let frames = Frames::of_keys(keys.clone());
                assert_eq!(frames.label(), format!("{rate} fps"));
                let first = frames.at(keys[0]);
                for (index, &key) in keys.iter().enumerate() {
                    assert_eq!(
                        frames.time_of(first + index as f32),
                        key,
                        "{rate} from {start}"
                    );
                }
            }
        }
    }

    #[test]
    fn sparse_keys_give_the_rate_that_they_lie_on() {
        let rate = |keys: &[f32], made_at: f32| {
            let frames = Frames::of_keys(keys.iter().map(|key| key / made_at).collect());
            (frames.per_second, frames.is_assumed)
        };
        assert_eq!(rate(&[0.0, 7.0, 13.0, 30.0], 24.0), (24.0, false));
        assert_eq!(rate(&[0.0, 7.0, 13.0, 30.0], 25.0), (25.0, false));
        assert_eq!(rate(&[0.0, 0.3137, 0.7712], 1.0), (30.0, true));
        assert_eq!(rate(&[], 1.0), (30.0, true));
    }
}
