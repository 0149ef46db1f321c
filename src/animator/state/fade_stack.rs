//! The states that one layer, or the actions that its slot, is playing at once.

use super::playhead::Playhead;
use crate::animator::graph::transition::Blend;

/// The most playheads that a stack holds.
pub(in crate::animator) const CAPACITY: usize = 5;

/// A stack in which each playhead fades in over all those below, and replaces them once it has.
///
/// Starting a playhead therefore never changes the pose at that instant, however many fades it
/// interrupts. When the stack is full, the top playhead plays unseen, and can be replaced, until a
/// fade below it ends; so the stack has a fixed size without ever dropping a playhead that shows.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(in crate::animator) struct FadeStack {
    /// The lengths that the top playhead has played, for exit times.
    pub played: f64,
    /// Of the layer. A slot goes by that of its layer.
    pub weight: f32,
    count: u8,
    /// Whether the top playhead's start has been reported.
    pub announced: bool,
    /// Last, so that the first playhead lies beside the rest.
    stack: [Playhead; CAPACITY],
}

impl FadeStack {
    pub fn new(first: Playhead, weight: f32) -> Self {
        Self {
            stack: [first; CAPACITY],
            count: 1,
            weight,
            played: 0.0,
            announced: true,
        }
    }

    #[inline]
    pub fn prefetch(&self) {
        crate::simd::prefetch(std::ptr::from_ref(self).cast());
        crate::simd::prefetch(std::ptr::from_ref(&self.stack[0].flags).cast());
    }

    /// Puts a playhead on top as it is. The stack must not be full.
    pub fn push(&mut self, playhead: Playhead) {
        self.count += 1;
        *self.current_mut() = playhead;
    }

    /// Oldest first.
    #[inline]
    pub fn all(&self) -> &[Playhead] {
        &self.stack[..self.count.into()]
    }

    #[inline]
    pub fn all_mut(&mut self) -> &mut [Playhead] {
        &mut self.stack[..self.count.into()]
    }

    /// The playhead of the state that the layer is in.
    #[inline]
    pub fn current(&self) -> &Playhead {
        &self.stack[usize::from(self.count) - 1]
    }

    pub fn current_mut(&mut self) -> &mut Playhead {
        &mut self.stack[usize::from(self.count) - 1]
    }

    /// Unless it cross-fades, the playhead replaces all others at once.
    pub fn start(&mut self, playhead: Playhead, blend: Blend, played: f64) {
        let alone = blend.inertial || blend.seconds == 0.0;
        let unseen = self.count > 1 && self.current().fade_left == self.current().fade_seconds;
        self.count = if alone {
            1
        } else {
            self.count + u8::from(!unseen)
        };
        *self.current_mut() = playhead;
        self.played = played;
        self.announced = false;
    }

    /// The playheads whose fades are running: all but one that waits in the last place.
    #[inline]
    fn showing(&self) -> usize {
        usize::from(self.count).min(CAPACITY - 1)
    }

    /// Each playhead's weight as it will be after `seconds` more. They sum to 1.
    #[inline]
    pub fn weights(&self, seconds: f32) -> [f32; CAPACITY] {
        self.weights_of_joints(seconds, |_| 1.0)
    }

    /// The same for joints that take a share of each playhead's fade.
    #[inline(always)]
    pub fn weights_of_joints(
        &self,
        seconds: f32,
        share_of: impl Fn(&Playhead) -> f32,
    ) -> [f32; CAPACITY] {
        let mut weights = [0.0; CAPACITY];
        let mut uncovered = 1.0;
        for index in (1..self.showing()).rev() {
            let playhead = &self.stack[index];
            weights[index] = uncovered * playhead.opacity(seconds, share_of(playhead));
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
            .map(|playhead| playhead.fade_left)
            .filter(|&left| left > 0.0);
        running.fold(f32::INFINITY, f32::min)
    }

    /// The whole length of the shortest fade that is running, or infinity.
    #[inline]
    pub fn shortest_fade(&self) -> f32 {
        let running = self.stack[1..self.showing()].iter();
        running.fold(f32::INFINITY, |shortest, playhead| {
            shortest.min(playhead.fade_seconds)
        })
    }

    /// Runs the fades on, and drops the playheads that are now covered.
    #[inline]
    pub fn fade(&mut self, seconds: f32) {
        let showing = self.showing();
        for playhead in &mut self.stack[..showing] {
            playhead.fade_left = (playhead.fade_left - seconds).max(0.0);
        }
        if let Some(bottom @ 1..) = self.stack[..showing]
            .iter()
            .rposition(|playhead| playhead.fade_left == 0.0)
        {
            self.stack.copy_within(bottom.., 0);
            self.count -= bottom as u8;
        }
    }
}
