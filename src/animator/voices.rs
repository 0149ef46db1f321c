//! The states that one layer is playing at once.

use super::Repeat;
use super::graph::Blend;
use super::state::{Clock, State};

/// The most states that a layer holds.
pub(super) const VOICES: usize = 5;
/// More lengths than this in one step would leave an `f64` phase no fraction.
const MOST_LENGTHS: f64 = 1e12;

/// One state being played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Voice {
    /// From 0 to 1; ping-pong goes on to 2 on its way back.
    pub phase: f64,
    /// The seconds that its transition still takes, and those that it takes in all.
    pub fade_left: f32,
    pub fade_seconds: f32,
    pub state: u32,
    pub repeat: Repeat,
    pub interruptible: bool,
    /// It has not been advanced yet, so events at its very start are still to fire.
    pub fresh: bool,
    /// It has been standing at its end, and so has no velocity.
    pub held: bool,
}

impl Voice {
    /// Starts at the end if it is to play `backwards`.
    pub fn new(index: u32, state: &State, backwards: bool, blend: Blend) -> Self {
        Self {
            phase: f64::from(backwards != (state.speed < 0.0)),
            fade_left: blend.seconds,
            fade_seconds: blend.seconds,
            state: index,
            repeat: state.repeat,
            interruptible: blend.interruptible,
            fresh: true,
            held: false,
        }
    }

    /// The lengths that `seconds` of playback cover. A state of no length passes in any time.
    #[inline]
    pub fn lengths(&self, state: &State, clock: &Clock<'_>, seconds: f64) -> f64 {
        let seconds = seconds * f64::from(state.speed);
        match clock.length > 0.0 {
            true => (seconds / clock.length).clamp(-MOST_LENGTHS, MOST_LENGTHS),
            false if self.repeat == Repeat::Once && seconds != 0.0 => seconds.signum(),
            false => 0.0,
        }
    }

    /// A phase that has run past either end, brought back to what [`phase`](Self::phase) holds.
    #[inline]
    pub fn wrapped(&self, phase: f64) -> f64 {
        if (0.0..=1.0).contains(&phase) {
            phase
        } else {
            self.wrapped_from_outside(phase)
        }
    }

    /// Kept apart, since `floor` is a call that the compiler would otherwise make in every step.
    #[cold]
    #[inline(never)]
    fn wrapped_from_outside(&self, phase: f64) -> f64 {
        match self.repeat {
            Repeat::Once => phase.clamp(0.0, 1.0),
            Repeat::Loop => phase - phase.floor(),
            Repeat::PingPong => phase - 2.0 * (phase / 2.0).floor(),
        }
    }

    /// The place in the state, from 0 to 1, that any phase shows.
    #[inline]
    pub fn shown(&self, phase: f64) -> f64 {
        let phase = self.wrapped(phase);
        if phase > 1.0 { 2.0 - phase } else { phase }
    }

    /// Whether it plays once and has reached the end that it is heading for.
    pub fn is_finished(&self, state: &State, backwards: bool) -> bool {
        self.repeat == Repeat::Once && self.phase == f64::from(backwards == (state.speed < 0.0))
    }

    /// How far it will have faded in after `seconds` more, eased at both ends.
    #[inline]
    fn opacity(&self, seconds: f32) -> f32 {
        let faded = (1.0 - (self.fade_left - seconds) / self.fade_seconds).clamp(0.0, 1.0);
        faded * faded * (3.0 - 2.0 * faded)
    }
}

/// A stack in which each voice fades in over all those below, and replaces them once it has.
///
/// Starting a voice therefore never changes the pose at that instant, however many fades it
/// interrupts. When the stack is full, the top voice plays unseen, and can be replaced, until a
/// fade below it ends; so the stack has a fixed size without ever dropping a voice that shows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Voices {
    stack: [Voice; VOICES],
    count: u8,
    pub weight: f32,
    /// The lengths that the top voice has played, for exit times.
    pub played: f64,
    /// Whether the top voice's start has been reported.
    pub announced: bool,
}

impl Voices {
    pub fn new(first: Voice, weight: f32) -> Self {
        Self {
            stack: [first; VOICES],
            count: 1,
            weight,
            played: 0.0,
            announced: true,
        }
    }

    /// Oldest first.
    #[inline]
    pub fn all(&self) -> &[Voice] {
        &self.stack[..self.count.into()]
    }

    #[inline]
    pub fn all_mut(&mut self) -> &mut [Voice] {
        &mut self.stack[..self.count.into()]
    }

    /// The voice of the state that the layer is in.
    #[inline]
    pub fn current(&self) -> &Voice {
        &self.stack[usize::from(self.count) - 1]
    }

    pub fn current_mut(&mut self) -> &mut Voice {
        &mut self.stack[usize::from(self.count) - 1]
    }

    /// With `alone`, the voice replaces all others at once.
    pub fn start(&mut self, voice: Voice, alone: bool) {
        let unseen = self.count > 1 && self.current().fade_left == self.current().fade_seconds;
        self.count = if alone {
            1
        } else {
            self.count + u8::from(!unseen)
        };
        *self.current_mut() = voice;
        (self.played, self.announced) = (0.0, false);
    }

    /// The voices whose fades are running: all but one that waits in the last place.
    #[inline]
    fn showing(&self) -> usize {
        usize::from(self.count).min(VOICES - 1)
    }

    /// Each voice's weight as it will be after `seconds` more. They sum to 1.
    #[inline]
    pub fn weights(&self, seconds: f32) -> [f32; VOICES] {
        let mut weights = [0.0; VOICES];
        let mut uncovered = 1.0;
        for index in (1..self.showing()).rev() {
            weights[index] = uncovered * self.stack[index].opacity(seconds);
            uncovered -= weights[index];
        }
        weights[0] = uncovered;
        weights
    }

    /// The seconds until the next fade ends, or infinity.
    #[inline]
    pub fn until_fade_ends(&self) -> f32 {
        let running = self.stack[..self.showing()]
            .iter()
            .map(|voice| voice.fade_left)
            .filter(|&left| left > 0.0);
        running.fold(f32::INFINITY, f32::min)
    }

    /// Runs the fades on, and drops the voices that are now covered.
    #[inline]
    pub fn fade(&mut self, seconds: f32) {
        let showing = self.showing();
        for voice in &mut self.stack[..showing] {
            voice.fade_left = (voice.fade_left - seconds).max(0.0);
        }
        if let Some(bottom @ 1..) = self.stack[..showing]
            .iter()
            .rposition(|voice| voice.fade_left == 0.0)
        {
            self.stack.copy_within(bottom.., 0);
            self.count -= bottom as u8;
        }
    }
}
