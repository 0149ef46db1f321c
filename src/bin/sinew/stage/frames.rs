//! A clip's frames, by number and by time.

use sinew::{Channel, Clip};

/// For a clip that has no rate.
const USUAL_RATE: f32 = 30.0;
/// How far from a frame a key may be and still lie on it, in frames.
const SLACK: f32 = 0.05;

#[derive(Clone, Debug)]
pub struct Frames {
    pub per_second: f32,
    /// Whether the clip has no rate of its own.
    pub is_assumed: bool,
    /// The times of all keys, sorted.
    pub keys: Vec<f32>,
    /// The time of frame 0, which is under half a frame from the start.
    offset: f32,
}

impl Default for Frames {
    fn default() -> Self {
        Self {
            per_second: USUAL_RATE,
            is_assumed: true,
            keys: Vec::new(),
            offset: 0.0,
        }
    }
}

impl Frames {
    pub fn of(clip: &Clip) -> Self {
        let keys = key_times(&clip.channels());
        let Some(per_second) = clip.frame_rate() else {
            return Self {
                keys,
                ..Self::default()
            };
        };
        Self {
            per_second,
            is_assumed: false,
            keys,
            offset: clip.frame_offset(),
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
    use sinew::glam::Vec3;
    use sinew::{Channel, Clip, Node, Skeleton};

    use super::Frames;

    fn frames_of(keys: &[f32]) -> Frames {
        let moves = Channel::translations(0, keys.iter().map(|&key| (key, Vec3::splat(key))));
        let skeleton = Skeleton::new([Node::default()]).unwrap();
        Frames::of(&Clip::new("", &skeleton, (!keys.is_empty()).then_some(moves)).unwrap())
    }

    #[test]
    fn baked_keys_give_their_rate_and_every_frame_is_a_key() {
        for rate in [12.0, 24.0, 25.0, 29.97, 30.0, 45.0, 60.0, 120.0] {
            for (start, count) in [(0.0, 20), (1.0 / rate, 50), (0.013, 50), (0.0, 20_000)] {
                let keys = Vec::from_iter((0..count).map(|key| start + key as f32 / rate));
                let frames = frames_of(&keys);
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
            let frames = frames_of(&Vec::from_iter(keys.iter().map(|key| key / made_at)));
            (frames.per_second, frames.is_assumed)
        };
        assert_eq!(rate(&[0.0, 7.0, 13.0, 30.0], 24.0), (24.0, false));
        assert_eq!(rate(&[0.0, 7.0, 13.0, 30.0], 25.0), (25.0, false));
        assert_eq!(rate(&[0.0, 0.3137, 0.7712], 1.0), (30.0, true));
        assert_eq!(rate(&[], 1.0), (30.0, true));
    }
}
