//! Playback that the GPU can work out from the clock alone.

use bytemuck::{Pod, Zeroable};

use crate::animator::Repeat;

/// The clock's resolution. Its 32 bits wrap after six days, which loops do not notice.
pub(super) const TICKS_PER_SECOND: f64 = 8192.0;
const TURN: f64 = (1_u64 << 32) as f64;
const ONCE: u32 = 1;
const PING_PONG: u32 = 2;

/// What one character of a [`GpuCrowd`](crate::gpu::GpuCrowd) plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playback {
    /// The index of one of the model's clips.
    pub clip: usize,
    /// The clip's time now, in seconds.
    pub time: f32,
    /// Below 0 is backwards.
    pub speed: f32,
    /// What happens at the clip's end.
    pub repeat: Repeat,
}

impl Playback {
    /// Loops the clip with this index, from `time` on.
    pub fn new(clip: usize, time: f32) -> Self {
        Self {
            clip,
            time,
            speed: 1.0,
            repeat: Repeat::Loop,
        }
    }
}

/// `Playback` in `shaders/crowd.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PlaybackRecord {
    clip: u32,
    repeat: u32,
    phase: u32,
    phase_per_tick: i32,
    pub start: u32,
}

impl PlaybackRecord {
    /// `now` is in ticks. Numbers that are not finite count as 0.
    pub fn new(playback: Playback, duration: f32, now: f64) -> Self {
        let (repeat, cycle) = match playback.repeat {
            Repeat::Loop => (0, f64::from(duration)),
            Repeat::Once => (ONCE, f64::from(duration)),
            Repeat::PingPong => (PING_PONG, 2.0 * f64::from(duration)),
        };
        let cycles = |seconds: f32| {
            Some(f64::from(seconds) / cycle)
                .filter(|cycles| cycles.is_finite())
                .unwrap_or(0.0)
        };
        let phase_per_tick = (cycles(playback.speed) / TICKS_PER_SECOND * TURN).round() as i32;
        let at_tick = cycles(playback.time) - f64::from(phase_per_tick) / TURN * now.fract();
        let phase = (if repeat == ONCE {
            at_tick
        } else {
            at_tick.rem_euclid(1.0)
        } * TURN) as u32;
        Self {
            clip: playback.clip as u32,
            repeat,
            phase,
            phase_per_tick,
            start: now as u64 as u32,
        }
    }

    /// The ticks since it started.
    pub fn age(&self, now: f64) -> f64 {
        f64::from((now as u64 as u32).wrapping_sub(self.start)) + now.fract()
    }

    /// The clip, and the share of it that shows; `moment` in the shader does the same.
    pub fn shown(&self, now: f64) -> (usize, f64) {
        let phase = (f64::from(self.phase) + f64::from(self.phase_per_tick) * self.age(now)) / TURN;
        let share = match self.repeat {
            ONCE => phase.clamp(0.0, 1.0),
            PING_PONG => 1.0 - (1.0 - 2.0 * phase.rem_euclid(1.0)).abs(),
            _ => phase.rem_euclid(1.0),
        };
        (self.clip as usize, share)
    }
}
