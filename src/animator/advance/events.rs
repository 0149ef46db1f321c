//! Reporting what has changed since it was last reported: states, actions and windows.
//!
//! These events come from comparing what is with what was said, so whatever closes a window, be it
//! time, a transition, a seek or a new graph, its event comes.

use crate::animator::evaluate::curves::weight_of_layer;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::state::playback::{OpenWindows, Playback};
use crate::animator::state::record::{EventKind, Record};
use crate::animator::state::view::View;

#[inline(always)]
pub(super) fn report_changes(
    graph: &CompiledGraph,
    playback: &mut Playback,
    events: &mut Vec<Record>,
    time: f32,
) {
    for layer in 0..graph.layers.len() {
        if playback.has_layer_extras() || !playback.layers[layer].announced {
            report_layer(graph, playback, layer, events, time);
        }
    }
}

/// What ends is reported before what starts.
#[inline(never)]
fn report_layer(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    events: &mut Vec<Record>,
    time: f32,
) {
    let view = View::new(graph, playback);
    let stack = &playback.layers[layer];
    let mut note = |kind: EventKind, state: u32, name: u32| {
        events.push(Record {
            kind,
            label: name as u16,
            state,
            weight: weight_of(view, layer, state),
            time,
        });
    };
    let foremost = view.foremost(layer).state;
    let action = view.is_action(foremost).then_some(foremost);
    let now = OpenWindows {
        state: foremost,
        bits: view.open_windows(layer),
    };
    let before = playback
        .extras(layer)
        .map(|extras| extras.windows)
        .unwrap_or_default();
    let goes_on = before.state == foremost && (action.is_some() || stack.announced);
    let stay_open = if goes_on { before.bits & now.bits } else { 0 };
    let slot = playback.extras(layer).map(|extras| &extras.slot);
    let reported = slot.and_then(|slot| slot.reported);

    bits_of(before.bits & !stay_open)
        .for_each(|bit| note(EventKind::WindowClosed, before.state, bit));
    if let Some(ended) = reported.filter(|_| reported != action) {
        let by_itself = slot.is_some_and(|slot| slot.active == reported);
        note(
            if by_itself {
                EventKind::ActionCompleted
            } else {
                EventKind::ActionInterrupted
            },
            ended,
            0,
        );
    }
    if !stack.announced {
        note(EventKind::StateChanged, stack.current().state, 0);
    }
    if let Some(started) = action.filter(|_| reported != action) {
        note(EventKind::ActionStarted, started, 0);
    }
    bits_of(now.bits & !stay_open).for_each(|bit| note(EventKind::WindowOpened, foremost, bit));

    playback.layers[layer].announced = true;
    if let Some(extras) = playback.existing_extras(layer) {
        extras.windows = now;
        extras.slot.active = action;
        extras.slot.reported = action;
        let closed = if goes_on { before.bits & !now.bits } else { 0 };
        extras
            .warps
            .retain(|warp| warp.state == foremost && warp.window_bit & closed == 0);
    }
}

/// At the end of a step, whose `events` these are.
pub(super) fn note_passed_windows(
    graph: &CompiledGraph,
    playback: &mut Playback,
    events: &[Record],
) {
    for layer in 0..graph.layers.len() {
        playback.extras_mut(graph, layer).passed.clear();
    }
    for opened in events
        .iter()
        .filter(|event| event.kind == EventKind::WindowOpened)
    {
        let view = View::new(graph, playback);
        let layer = view.layer_of(opened.state);
        let window = view.state(opened.state).label(opened.label).0.id;
        if !view.is_open(layer, window) {
            playback.extras_mut(graph, layer).passed.push(window);
        }
    }
}

fn bits_of(set: u32) -> impl Iterator<Item = u32> {
    (0..u32::BITS - set.leading_zeros()).filter(move |bit| set >> bit & 1 == 1)
}

/// That of the state's newest playhead, times the layer's; 0 if it has none any more.
fn weight_of(view: View<'_>, layer: usize, state: u32) -> f32 {
    let states = &view.playback.layers[layer];
    let slot = view.slot(layer);
    let (stack, share) = match slot {
        Some(slot) if view.is_action(state) => (&slot.stack, 1.0),
        Some(slot) => (states, slot.uncovered(slot.stack.weights(0.0))),
        None => (states, 1.0),
    };
    let newest = stack
        .all()
        .iter()
        .rposition(|playhead| playhead.state == state);
    newest.map_or(0.0, |index| {
        weight_of_layer(view, layer) * share * stack.weights(0.0)[index]
    })
}
