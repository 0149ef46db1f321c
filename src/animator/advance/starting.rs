//! Starting a state, and moving playback to another time.

use crate::animator::evaluate::inertia::capture;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::transition::{Blend, Start};
use crate::animator::state::history::{Cause, Change};
use crate::animator::state::playback::Playback;
use crate::animator::state::playhead::{Flags, NO_LEADER, Playhead};
use crate::animator::state::view::View;

/// A playback with each layer at the start of its first state, which for one that plays backwards is its end.
pub(in crate::animator) fn begin(graph: &CompiledGraph) -> Playback {
    let mut playback = Playback::new(graph);
    for layer in 0..graph.layers.len() {
        restart(graph, &mut playback, layer);
    }
    playback
}

/// Puts a layer's playhead where its state starts, as if it had never played.
pub(super) fn restart(graph: &CompiledGraph, playback: &mut Playback, layer: usize) {
    let state = pick(graph, playback, playback.layers[layer].current().state);
    let (playhead, played) = placed(
        View::new(graph, playback),
        layer,
        state,
        Start::Beginning,
        Blend::CUT,
    );
    *playback.layers[layer].current_mut() = playhead;
    playback.layers[layer].played = played;
}

/// The variant of a state that is to play now.
pub(super) fn pick(graph: &CompiledGraph, playback: &mut Playback, state: u32) -> u32 {
    graph.states[state as usize]
        .choice
        .as_ref()
        .map_or(state, |choice| {
            let seed = &mut playback.extras.get_or_insert_default().seed;
            graph.first_variant(state) + u32::from(choice.pick(&playback.parameters, seed))
        })
}

pub(in crate::animator) fn cut_to(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    state: u32,
) {
    enter(
        graph,
        playback,
        layer,
        state,
        Start::Beginning,
        Blend::CUT,
        Cause::Call,
    );
}

pub(super) fn enter(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    state: u32,
    start: Start,
    blend: Blend,
    cause: Cause,
) {
    let variant = pick(graph, playback, state);
    enter_variant(graph, playback, layer, variant, start, blend, cause);
}

pub(super) fn enter_variant(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    state: u32,
    start: Start,
    blend: Blend,
    cause: Cause,
) {
    let view = View::new(graph, playback);
    let (playhead, played) = placed(view, layer, state, start, blend);
    let is_under_action = view.action(layer).is_some();
    let old = view.current(layer);
    let change = Change {
        from: old.playhead.state,
        to: state,
        left_at: old.time(),
        cause,
    };
    if let Some(history) = playback.histories_mut().get_mut(layer) {
        history.note(change);
    }
    // An action's inertia and its warps are its own.
    if blend.inertial || !is_under_action {
        hand_over(graph, playback, layer, blend);
    }
    if let Some(extras) = playback.existing_extras(layer).filter(|_| !is_under_action) {
        extras.warps.clear();
    }
    playback.layers[layer].start(playhead, blend, played);
    playback.set_seconds_in_state(layer, 0.0);
}

/// Fades to a state, unless it is playing already and has not finished.
pub(in crate::animator) fn change_to(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    state: u32,
    blend: Blend,
) {
    if graph.first_variant(playback.layers[layer].current().state) != state
        || View::new(graph, playback).current(layer).is_finished()
    {
        enter(
            graph,
            playback,
            layer,
            state,
            Start::Beginning,
            blend,
            Cause::Call,
        );
    }
}

/// A new playhead, and what it counts as having played.
pub(super) fn placed(
    view: View<'_>,
    layer: usize,
    state: u32,
    start: Start,
    blend: Blend,
) -> (Playhead, f64) {
    let playhead = Playhead::new(state, view.state(state).repeat, blend);
    let playing = view.playing(layer, &playhead);
    let clock = playing.clock;
    let phase = match start {
        _ if let Some(given) = clock.weights.given_phase() => given,
        Start::Seconds(seconds) if clock.length > 0.0 => {
            playhead.wrapped(clock.advance(0.0, f64::from(seconds) / clock.length))
        }
        Start::InStep if clock.length > 0.0 => {
            let old = view.current(layer);
            clock.phase_in_step_with(&old.clock, old.playhead.shown(old.playhead.phase))
        }
        _ => 1.0 - playing.end(),
    };
    // The old state has fired the events of the moment that the two share.
    let mut flags = playhead.flags;
    flags.set(Flags::FRESH, start != Start::InStep);
    flags.set(Flags::IN_STEP, start == Start::InStep);
    (
        Playhead {
            phase,
            flags,
            ..playhead
        },
        playing.played_at(clock.lengths_at(phase)),
    )
}

/// What must happen to a layer's inertia just before something starts on it.
pub(super) fn hand_over(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    blend: Blend,
) {
    if blend.seconds == 0.0 {
        // A cut leaves nothing of the old pose.
        playback.stop_inertia(layer);
        if layer == 0 {
            playback.stop_inertia(graph.whole_pose());
        }
    } else if blend.inertial {
        capture(graph, playback, layer, blend);
    }
}

pub(in crate::animator) fn seek(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    seconds: f32,
) {
    let playing = View::new(graph, playback).current(layer);
    let lengths = f64::from(seconds) / playing.clock.length;
    if !lengths.is_finite() {
        return;
    }
    let phase = playing
        .playhead
        .wrapped(playing.clock.advance(0.0, lengths));
    let played = playing.played_at(lengths);
    let stack = &mut playback.layers[layer];
    stack.played = played;
    *stack.current_mut() = Playhead {
        phase,
        flags: stack.current().flags - Flags::FRESH - Flags::HELD,
        leader: NO_LEADER,
        ..*stack.current()
    };
}
