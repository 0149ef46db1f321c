use std::num::NonZeroU8;

use crate::animator::graph::transition::Blend;
use crate::animator::graph::{Easing, Repeat};

/// The state of a slot's playhead that stands for no action.
pub(in crate::animator) const NOTHING: u32 = u32::MAX;
pub(in crate::animator) const NO_LEADER: u16 = u16::MAX;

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
    pub flags: Flags,
    /// The clip that times the state's [shared events](crate::animator::graph::event_groups) while that must not change,
    /// or else [`NO_LEADER`].
    pub leader: u16,
    /// Of its transition.
    pub profile: Option<NonZeroU8>,
}

const _: () = assert!(
    size_of::<Playhead>() == 24,
    "an animator has five of them for each layer"
);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(in crate::animator) struct Flags: u8 {
        /// A transition may leave it while it fades in.
        const INTERRUPTIBLE = 1;
        /// It has not been advanced yet, so events at its very start are still to fire.
        const FRESH = 1 << 1;
        /// It has been standing at its end, and so has no velocity.
        const HELD = 1 << 2;
        /// It started in step with the one below it, and fires the events that both have.
        const IN_STEP = 1 << 3;
        /// With neither of these, it loops.
        const ONCE = 1 << 4;
        const PING_PONG = 1 << 5;
        /// Its transition's, as a number.
        const EASING = 3 << 6;
    }
}

impl Playhead {
    pub fn new(state: u32, repeat: Repeat, blend: Blend) -> Self {
        let mut flags = Flags::FRESH;
        flags.set(Flags::INTERRUPTIBLE, blend.interruptible);
        let mut playhead = Self {
            phase: 0.0,
            fade_left: blend.seconds,
            fade_seconds: blend.seconds,
            state,
            flags,
            leader: NO_LEADER,
            profile: blend.profile,
        };
        playhead.set_repeat(repeat);
        playhead.set_easing(blend.easing);
        playhead
    }

    #[inline]
    pub fn repeat(&self) -> Repeat {
        match (self.is(Flags::ONCE), self.is(Flags::PING_PONG)) {
            (true, _) => Repeat::Once,
            (_, true) => Repeat::PingPong,
            _ => Repeat::Loop,
        }
    }

    pub fn set_repeat(&mut self, repeat: Repeat) {
        self.flags.set(Flags::ONCE, repeat == Repeat::Once);
        self.flags.set(Flags::PING_PONG, repeat == Repeat::PingPong);
    }

    #[inline]
    pub fn easing(&self) -> Easing {
        Easing::ALL[usize::from(self.flags.bits() >> 6)]
    }

    pub fn set_easing(&mut self, easing: Easing) {
        self.flags = (self.flags - Flags::EASING) | Flags::from_bits_retain((easing as u8) << 6);
    }

    #[inline]
    pub fn is(&self, flag: Flags) -> bool {
        self.flags.contains(flag)
    }

    pub fn leader(&self) -> Option<u16> {
        Some(self.leader).filter(|&leader| leader != NO_LEADER)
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
        match self.repeat() {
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

    /// The same for root motion, which goes on from loop to loop.
    #[inline]
    pub fn on_path(&self, phase: f64) -> f64 {
        if self.repeat() == Repeat::Loop {
            phase
        } else {
            self.shown(phase)
        }
    }

    /// Plays on by some lengths, to a phase that is not yet wrapped.
    #[inline(always)]
    pub fn move_by(&mut self, lengths: f64, reached: f64) {
        self.phase = self.wrapped(reached);
        self.flags.remove(Flags::FRESH);
        if self.repeat() == Repeat::Once && lengths != 0.0 {
            self.flags.set(Flags::HELD, self.phase != reached);
        }
    }

    /// For a change of direction: one that is still to start from one end starts from the other.
    pub fn turn_round(&mut self) {
        if self.is(Flags::FRESH) && (self.phase == 0.0 || self.phase == 1.0) {
            self.phase = 1.0 - self.phase;
        }
    }

    /// How far it will have faded in after `seconds` more, for joints that take this share of the fade's length.
    #[inline]
    pub fn opacity(&self, seconds: f32, share: f32) -> f32 {
        let faded = 1.0 - (self.fade_left - seconds) / self.fade_seconds;
        self.easing().at(if faded >= share {
            1.0
        } else {
            (faded / share).max(0.0)
        })
    }
}
