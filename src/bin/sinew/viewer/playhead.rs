//! Where in a clip the viewer is, and how it moves on.

use crate::stage::frames::Frames;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Looping {
    Loop,
    Once,
    Bounce,
}

pub struct Playhead {
    pub time: f32,
    pub playing: bool,
    pub speed: f32,
    pub reverse: bool,
    pub looping: Looping,
    /// The start and end of what is played, if not everything.
    pub range: Option<[f32; 2]>,
    /// The start and end of what the timeline shows, if it is zoomed in.
    pub view: Option<[f32; 2]>,
    /// How often playback has wrapped round; less for each time backwards.
    pub laps: f32,
}

impl Default for Playhead {
    fn default() -> Self {
        Self {
            time: 0.0,
            playing: true,
            speed: 1.0,
            reverse: false,
            looping: Looping::Loop,
            range: None,
            view: None,
            laps: 0.0,
        }
    }
}

impl Playhead {
    /// The start and end of what is played, in order and within `duration`.
    pub fn span(&self, duration: f32) -> [f32; 2] {
        let [start, end] = self.range.unwrap_or([0.0, duration]);
        [start.min(end).min(duration), start.max(end).min(duration)]
    }

    pub fn advance(&mut self, seconds: f32, duration: f32) {
        let [start, end] = self.span(duration);
        let length = end - start;
        if length <= 0.0 {
            self.time = start;
            return;
        }
        let step = seconds
            * if self.reverse {
                -self.speed
            } else {
                self.speed
            };
        let reached = self.time.clamp(start, end) - start + step;
        let laps = reached.div_euclid(length);
        let rest = reached.rem_euclid(length);
        self.time = start + rest;
        match self.looping {
            Looping::Loop => self.laps += laps,
            Looping::Once if laps != 0.0 => self.hold((start + reached).clamp(start, end)),
            Looping::Bounce if laps % 2.0 != 0.0 => {
                (self.time, self.reverse) = (end - rest, !self.reverse)
            }
            _ => {}
        }
    }

    /// Pauses or plays. What has played once to its end starts again.
    pub fn toggle(&mut self, duration: f32) {
        self.playing = !self.playing;
        let [start, end] = self.span(duration);
        let [first, last] = if self.reverse {
            [end, start]
        } else {
            [start, end]
        };
        if self.playing && self.looping == Looping::Once && self.time == last {
            self.time = first;
        }
    }

    /// Pauses at `time`.
    pub fn hold(&mut self, time: f32) {
        self.time = time;
        self.playing = false;
    }

    pub fn step_frames(&mut self, count: f32, frames: &Frames, duration: f32) {
        self.hold(frames.time_of(frames.at(self.time) + count).min(duration));
    }

    /// Goes to the next or the previous of the sorted `keys`.
    pub fn step_key(&mut self, keys: &[f32], forwards: bool) {
        let key = if forwards {
            keys.iter().find(|&&key| key > self.time)
        } else {
            keys.iter().rfind(|&&key| key < self.time)
        };
        self.hold(key.copied().unwrap_or(self.time));
    }
}
