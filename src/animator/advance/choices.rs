//! Going on with another of a looping state's motions.

use super::starting::{enter_variant, pick, restart};
use crate::animator::graph::Repeat;
use crate::animator::graph::choice::Choice;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::transition::{Blend, Start};
use crate::animator::state::history::Cause;
use crate::animator::state::playback::Playback;
use crate::animator::state::playhead::Flags;
use crate::animator::state::view::View;

/// The seconds of the cross-fade from one variant to another.
const FADE: f32 = 0.2;

/// The seconds until a layer's state chooses again; 0 if that is now, and infinite if it does not.
pub(super) fn until_choice(view: View<'_>, layer: usize) -> f64 {
    let playing = view.current(layer);
    let (playhead, state) = (playing.playhead, playing.state());
    let is_free = playhead.is(Flags::INTERRUPTIBLE) || playhead.fade_left == 0.0;
    match state.choice.as_deref().filter(|_| is_free) {
        Some(Choice::Chance(_))
            if playhead.repeat() == Repeat::Loop && playing.clock.length > 0.0 =>
        {
            playing.seconds_over((playing.end() - playhead.phase).abs())
        }
        Some(choice @ Choice::Parameter { .. })
            if (playhead.repeat() != Repeat::Once || state.time_parameter.is_some())
                && choice.pick(&view.playback.parameters, &mut 0) != state.variant =>
        {
            0.0
        }
        _ => f64::INFINITY,
    }
}

/// The layer stays in its state, so exit times go on counting and no change is reported.
pub(super) fn choose_again(graph: &CompiledGraph, playback: &mut Playback, layer: usize) {
    let (before, seconds) = (playback.layers[layer], playback.seconds_in_state(layer));
    let current = before.current().state;
    let next = pick(graph, playback, current);
    if next == current {
        let start = 1.0 - View::new(graph, playback).current(layer).end();
        playback.layers[layer].current_mut().phase = start;
        return;
    }
    let start = match graph.states[next as usize].choice.as_deref() {
        Some(Choice::Parameter { .. }) => Start::InStep,
        _ => Start::Beginning,
    };
    enter_variant(
        graph,
        playback,
        layer,
        next,
        start,
        Blend::new(FADE, false),
        Cause::Choice,
    );
    let stack = &mut playback.layers[layer];
    (stack.played, stack.announced) = (before.played, before.announced);
    playback.set_seconds_in_state(layer, seconds);
}

/// What has not started to play yet is drawn again.
pub(in crate::animator) fn reseed(graph: &CompiledGraph, playback: &mut Playback, seed: u64) {
    playback.set_seed(seed);
    for layer in 0..graph.layers.len() {
        if let [only] = playback.layers[layer].all()
            && only.is(Flags::FRESH)
            && graph.states[only.state as usize].choice.is_some()
        {
            restart(graph, playback, layer);
        }
    }
}
