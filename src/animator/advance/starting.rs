//! Starting a state, and moving playback to another time or another graph.

use crate::animator::evaluate::inertia::capture;
use crate::animator::graph::Repeat;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::transition::{Blend, Start};
use crate::animator::state::inertia::Stage;
use crate::animator::state::playback::Playback;
use crate::animator::state::playhead::Playhead;
use crate::animator::state::view::View;

pub(in crate::animator) fn enter(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    state: u32,
    start: Start,
    blend: Blend,
) {
    let view = View::new(graph, playback);
    let (playhead, played) = placed(view, layer, state, start, blend);
    let is_under_action = view.action(layer).is_some();
    // An action's inertia and its warp are its own.
    if blend.inertial || !is_under_action {
        hand_over(graph, playback, layer, blend);
    }
    if let Some(extras) = playback.existing_extras(layer).filter(|_| !is_under_action) {
        extras.warp = None;
    }
    playback.layers[layer].start(playhead, blend, played);
}

/// Fades to a state, unless it is playing already and has not finished.
pub(in crate::animator) fn change_to(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    state: u32,
    blend: Blend,
) {
    if playback.layers[layer].current().state != state
        || View::new(graph, playback).current(layer).is_finished()
    {
        enter(graph, playback, layer, state, Start::Beginning, blend);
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
    let fresh = start != Start::InStep;
    (
        Playhead {
            phase,
            fresh,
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
        if let Some(inertia) = playback
            .existing_extras(layer)
            .and_then(|extras| extras.inertia.as_mut())
        {
            inertia.stage = Stage::Idle;
        }
    } else if blend.inertial {
        capture(graph, playback, layer, blend.seconds);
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
        fresh: false,
        held: false,
        ..*stack.current()
    };
}

/// Moves a playback between graphs of one shape. Looping states stay in step, since the new clips'
/// footfalls may come at other phases.
pub(in crate::animator) fn switch_graph(
    old: &CompiledGraph,
    new: &CompiledGraph,
    playback: &mut Playback,
    seconds: f32,
) {
    for layer in 0..old.layers.len() {
        hand_over(old, playback, layer, Blend::new(seconds, true));
    }
    for layer in 0..old.layers.len() {
        let mut stack = playback.layers[layer];
        for playhead in stack
            .all_mut()
            .iter_mut()
            .filter(|playhead| playhead.repeat == Repeat::Loop)
        {
            let [from, to] =
                [old, new].map(|graph| View::new(graph, playback).playing(layer, playhead).clock);
            if !from.weights.state.markers.is_empty() && !to.weights.state.markers.is_empty() {
                playhead.phase = to.phase_in_step_with(&from, playhead.phase);
            }
        }
        playback.layers[layer] = stack;
    }
    playback.make_room_for(new);
}
