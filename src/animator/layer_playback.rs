//! Reading and changing what one layer of an animator plays.

use super::graph::Blend;
use super::state::{Clock, State};
use super::{Animator, Repeat};
use crate::error::Error;
use crate::pose::unit_weight;

/// One layer's playback, from [`Animator::layer`].
#[derive(Clone, Copy, Debug)]
pub struct LayerRef<'a> {
    animator: &'a Animator,
    index: usize,
}

impl<'a> LayerRef<'a> {
    /// The name of the state that is playing; during a transition, the one being entered.
    pub fn state(self) -> &'a str {
        &self.playing().name
    }

    /// How many seconds into the state playback is.
    pub fn time(self) -> f32 {
        let (voice, clock) = (self.animator.layers[self.index].current(), self.clock());
        (clock.lengths_at(voice.shown(voice.phase)) * clock.length) as f32
    }

    /// The length of the state in seconds, at a speed of 1.
    pub fn duration(self) -> f32 {
        self.clock().length as f32
    }

    /// Whether the state plays once, and has reached its end.
    pub fn is_finished(self) -> bool {
        let voice = self.animator.layers[self.index].current();
        voice.is_finished(self.playing(), self.animator.speed < 0.0)
    }

    /// How much of the layer shows, from 0 to 1.
    pub fn weight(self) -> f32 {
        self.animator.layers[self.index].weight
    }

    fn playing(self) -> &'a State {
        let Animator { graph, layers, .. } = self.animator;
        &graph.0.states[layers[self.index].current().state as usize]
    }

    fn clock(self) -> Clock<'a> {
        let state = self.playing();
        state.clock(state.shares(&self.animator.parameters))
    }
}

/// One layer's playback, from [`Animator::layer_mut`]. Methods that take a state's name fail if the
/// layer has none of that name.
#[derive(Debug)]
pub struct LayerMut<'a> {
    animator: &'a mut Animator,
    index: usize,
}

impl LayerMut<'_> {
    /// Cuts to the start of a state.
    pub fn play(&mut self, state: &str) -> Result<(), Error> {
        let state = self.animator.graph.0.entry(self.index, state)?;
        self.animator.enter(self.index, state, Blend::fade(0.0));
        Ok(())
    }

    /// Fades to a state, unless it is playing already and has not finished. Interrupting a fade
    /// never pops.
    pub fn cross_fade(&mut self, state: &str, seconds: f32) -> Result<(), Error> {
        self.change(state, seconds, false)
    }

    /// As [`cross_fade`](Self::cross_fade), with an [inertial](super::Transition::inertialize) blend.
    pub fn inertialize(&mut self, state: &str, seconds: f32) -> Result<(), Error> {
        self.change(state, seconds, true)
    }

    fn change(&mut self, state: &str, seconds: f32, inertial: bool) -> Result<(), Error> {
        let (animator, layer) = (&mut *self.animator, self.index);
        let state = animator.graph.0.entry(layer, state)?;
        if animator.layers[layer].current().state != state || animator.layer_at(layer).is_finished()
        {
            let seconds = if seconds.is_normal() {
                seconds.max(0.0)
            } else {
                0.0
            };
            animator.enter(
                layer,
                state,
                Blend {
                    inertial,
                    ..Blend::fade(seconds)
                },
            );
        }
        Ok(())
    }

    /// Sets how much of the layer shows, held between 0 and 1.
    pub fn set_weight(&mut self, weight: f32) {
        if weight.is_finite() {
            self.animator.layers[self.index].weight = unit_weight(weight);
        }
    }

    /// Changes what happens at the end of the state, until it is next entered, as it is by a
    /// [`cross_fade`](Self::cross_fade) to it after it has finished.
    pub fn set_repeat(&mut self, repeat: Repeat) {
        let voice = self.animator.layers[self.index].current_mut();
        if voice.repeat != repeat {
            (voice.phase, voice.repeat, voice.held) = (voice.shown(voice.phase), repeat, false);
        }
    }

    /// Jumps to this many seconds into the state, without events or root motion.
    pub fn seek(&mut self, seconds: f32) {
        let layer = self.animator.layer_at(self.index);
        let clock = layer.clock();
        let lengths = f64::from(seconds) / clock.length;
        if !lengths.is_finite() {
            return;
        }
        let phase = clock.advance(0.0, lengths);
        let backwards = (self.animator.speed < 0.0) != (layer.playing().speed < 0.0);
        let loops = layer.playing().loops(&self.animator.parameters);
        let voices = &mut self.animator.layers[self.index];
        voices.played = loops * if backwards { 1.0 - lengths } else { lengths }.max(0.0);
        let voice = voices.current_mut();
        (voice.phase, voice.fresh, voice.held) = (voice.wrapped(phase), false, false);
    }
}

impl Animator {
    pub(super) fn layer_at(&self, index: usize) -> LayerRef<'_> {
        LayerRef {
            animator: self,
            index,
        }
    }

    pub(super) fn layer_mut_at(&mut self, index: usize) -> LayerMut<'_> {
        LayerMut {
            animator: self,
            index,
        }
    }
}
