//! Playback that the GPU can work out from the clock alone.

use bytemuck::{Pod, Zeroable};
use glam::Affine3A;

use crate::animator::Repeat;
use crate::math::Matrix3x4;

/// The clock's resolution.
const TICKS_PER_SECOND: f64 = 8192.0;
/// A step of more ticks than this, which is a thousand years, is cut short.
const LONGEST_STEP: u64 = 1 << 48;
const TURN: f64 = (1_u64 << 32) as f64;
const LOOP: u32 = 0;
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

/// A crowd's time. It counts whole ticks, so it is as exact after a year as at the start.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    pub tick: u64,
    pub fraction: f64,
}

impl Clock {
    pub fn advance(&mut self, seconds: f32) {
        let ticks = self.fraction + f64::from(seconds) * TICKS_PER_SECOND;
        self.tick = self.tick.wrapping_add((ticks as u64).min(LONGEST_STEP));
        self.fraction = ticks.fract();
    }

    /// The tick's low and high 32 bits.
    pub fn halves(self) -> [u32; 2] {
        [self.tick as u32, (self.tick >> 32) as u32]
    }
}

/// `Playback` in `shaders/crowd/playback.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PlaybackRecord {
    clip_and_repeat: u32,
    phase: u32,
    phase_per_tick: i32,
    start: [u32; 2],
}

impl PlaybackRecord {
    /// Numbers that are not finite count as 0.
    pub fn new(playback: Playback, duration: f32, now: Clock) -> Self {
        let (repeat, cycle) = match playback.repeat {
            Repeat::Loop => (LOOP, f64::from(duration)),
            Repeat::Once => (ONCE, f64::from(duration)),
            Repeat::PingPong => (PING_PONG, 2.0 * f64::from(duration)),
        };
        let cycles = |seconds: f32| {
            Some(f64::from(seconds) / cycle)
                .filter(|cycles| cycles.is_finite())
                .unwrap_or(0.0)
        };
        let phase_per_tick = (cycles(playback.speed) / TICKS_PER_SECOND * TURN).round() as i32;
        let at_tick = cycles(playback.time) - f64::from(phase_per_tick) / TURN * now.fraction;
        let phase = if repeat == ONCE {
            at_tick
        } else {
            at_tick.rem_euclid(1.0)
        };
        Self {
            clip_and_repeat: (playback.clip as u32) << 2 | repeat,
            phase: (phase * TURN) as u32,
            phase_per_tick,
            start: now.halves(),
        }
    }

    pub fn clip(&self) -> usize {
        (self.clip_and_repeat >> 2) as usize
    }

    /// The share of the clip that shows; `sample_of` in the shader does the same.
    pub fn share(&self, now: Clock) -> f64 {
        let rate = f64::from(self.phase_per_tick) / TURN;
        let turned = self
            .phase_per_tick
            .cast_unsigned()
            .wrapping_mul(self.whole_ticks(now) as u32);
        let looped = (f64::from(self.phase.wrapping_add(turned)) / TURN + rate * now.fraction)
            .rem_euclid(1.0);
        match self.clip_and_repeat & 3 {
            ONCE => (f64::from(self.phase) / TURN + rate * self.age_in_ticks(now)).clamp(0.0, 1.0),
            PING_PONG => 1.0 - (1.0 - 2.0 * looped).abs(),
            _ => looped,
        }
    }

    fn age_in_ticks(&self, now: Clock) -> f64 {
        self.whole_ticks(now) as f64 + now.fraction
    }

    fn whole_ticks(&self, now: Clock) -> u64 {
        let [low, high] = self.start.map(u64::from);
        now.tick.wrapping_sub(high << 32 | low)
    }
}

/// `CrowdCharacter` in the shader: all that the GPU knows of one character.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CrowdCharacter {
    pub placement: Matrix3x4,
    pub current: PlaybackRecord,
    pub fading: PlaybackRecord,
    fade_ticks: f32,
    pub user_data: u32,
    /// Changes when another character takes its index, or it is teleported.
    pub serial: u32,
    padding: [u32; 3],
}

impl CrowdCharacter {
    pub fn new(placement: Affine3A, current: PlaybackRecord, serial: u32) -> Self {
        Self {
            placement: placement.into(),
            current,
            fading: current,
            fade_ticks: 0.0,
            user_data: 0,
            serial,
            padding: [0; 3],
        }
    }

    /// Keeps the heavier of the two clips that it shows.
    pub fn cross_fade(&mut self, to: PlaybackRecord, seconds: f32, now: Clock) {
        if self.weight(now) >= 0.5 {
            self.fading = self.current;
        }
        self.current = to;
        self.fade_ticks = if seconds.is_finite() {
            seconds * TICKS_PER_SECOND as f32
        } else {
            0.0
        };
    }

    /// How far the fade has come, eased as an animator's is.
    pub fn weight(&self, now: Clock) -> f32 {
        let age = self.current.age_in_ticks(now) as f32;
        if age >= self.fade_ticks {
            return 1.0;
        }
        let faded = age / self.fade_ticks;
        faded * faded * (3.0 - 2.0 * faded)
    }
}
