use crate::animator::graph::Repeat;
use crate::animator::graph::transition::Blend;

/// The state of a slot's playhead that stands for no action.
pub(in crate::animator) const NOTHING: u32 = u32::MAX;

/// One state or action being played.
#[derive(Clone, Copy, Debug)]
pub(in crate::animator) struct Playhead {
    /// From 0 to 1; ping-pong goes on to 2 on its way back.
    pub phase: f64,
    /// The seconds that its transition still takes, and those that it takes in all.
    pub fade_left: f32,
    pub fade_seconds: f32,
    /// The graph's states come first in this count, and then the cells of each layer's slot.
    pub state: u32,
    pub repeat: Repeat,
    pub interruptible: bool,
    /// It has not been advanced yet, so events at its very start are still to fire.
    pub fresh: bool,
    /// It has been standing at its end, and so has no velocity.
    pub held: bool,
}

impl Playhead {
    pub fn new(state: u32, repeat: Repeat, blend: Blend) -> Self {
        Self {
            phase: 0.0,
            fade_left: blend.seconds,
            fade_seconds: blend.seconds,
            state,
            repeat,
            interruptible: blend.interruptible,
            fresh: true,
            held: false,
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

    /// Plays on by some lengths, to a phase that is not yet wrapped.
    #[inline]
    pub fn move_by(&mut self, lengths: f64, reached: f64) {
        self.phase = self.wrapped(reached);
        self.fresh = false;
        if self.repeat == Repeat::Once && lengths != 0.0 {
            self.held = self.phase != reached;
        }
    }

    /// For a change of direction: one that is still to start from one end starts from the other.
    pub fn turn_round(&mut self) {
        if self.fresh && (self.phase == 0.0 || self.phase == 1.0) {
            self.phase = 1.0 - self.phase;
        }
    }

    /// How far it will have faded in after `seconds` more, eased at both ends.
    #[inline]
    pub fn opacity(&self, seconds: f32) -> f32 {
        let faded = (1.0 - (self.fade_left - seconds) / self.fade_seconds).clamp(0.0, 1.0);
        faded * faded * (3.0 - 2.0 * faded)
    }
}
