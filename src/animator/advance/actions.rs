//! Starting and ending the actions in a layer's slot.

use super::starting::{hand_over, placed};
use crate::animator::graph::Repeat;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::transition::{Blend, Start};
use crate::animator::state::playback::Playback;
use crate::animator::state::playing::ROUNDING;
use crate::animator::state::slot::{CELLS, Cell, index_of_cell};
use crate::animator::state::view::View;

/// An action blends out this many seconds late, so that it reaches its last key before it is gone.
const LAST_KEY_MARGIN: f64 = 1e-4;

pub(in crate::animator) fn play(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    action: Cell,
    start: Start,
    blend: Blend,
) {
    playback.extras_mut(graph, layer);
    let cell = free_cell(graph, playback, layer);
    let state = index_of_cell(graph, layer, cell);
    playback.extras_mut(graph, layer).slot.cells[cell] = Some(action);
    let (playhead, _) = placed(View::new(graph, playback), layer, state, start, blend);
    hand_over(graph, playback, layer, blend);
    let extras = playback.extras_mut(graph, layer);
    extras.slot.stack.start(playhead, blend, 0.0);
    extras.slot.active = Some(state);
    extras.warps.clear();
}

/// A cell that no playhead and no event, past or to come, refers to.
pub(super) fn free_cell(graph: &CompiledGraph, playback: &Playback, layer: usize) -> usize {
    let is_free = |&cell: &usize| {
        let state = index_of_cell(graph, layer, cell);
        let is_in_use = playback.extras(layer).is_some_and(|extras| {
            extras.slot.reported == Some(state)
                || (extras.windows.state == state && extras.windows.bits != 0)
                || extras
                    .slot
                    .stack
                    .all()
                    .iter()
                    .any(|playhead| playhead.state == state)
        });
        !is_in_use && playback.events.iter().all(|event| event.state != state)
    };
    (0..CELLS)
        .find(is_free)
        .expect("a slot has more cells than can be in use")
}

pub(in crate::animator) fn cancel(
    graph: &CompiledGraph,
    playback: &mut Playback,
    layer: usize,
    seconds: f32,
) {
    if View::new(graph, playback).action(layer).is_some() {
        hand_over(graph, playback, layer, Blend::new(seconds, false));
        let extras = playback.extras_mut(graph, layer);
        extras.slot.blend_out(seconds);
        extras.slot.active = None;
        extras.warps.clear();
    }
}

/// The seconds until an action that plays once must start to blend out. It first blends in.
pub(super) fn until_blend_out(view: View<'_>, layer: usize) -> Option<f64> {
    let playhead = view.slot(layer)?.stack.current();
    let cell = view
        .cell(playhead.state)
        .filter(|_| playhead.repeat() == Repeat::Once)?;
    let playing = view.playing(layer, playhead);
    let until_end = playing.seconds_over((playing.end() - playhead.phase).abs());
    let wait = until_end - (f64::from(cell.blend_out) - LAST_KEY_MARGIN).max(0.0);
    Some(if wait > ROUNDING { wait } else { 0.0 }.max(playhead.fade_left.into()))
}

/// Says whether any was due.
#[inline]
pub(super) fn blend_out_those_due(graph: &CompiledGraph, playback: &mut Playback) -> bool {
    let mut any = false;
    for layer in 0..graph.layers.len() {
        let view = View::new(graph, playback);
        if let Some(slot) = view.slot(layer)
            && until_blend_out(view, layer) == Some(0.0)
        {
            let seconds = view
                .cell(slot.stack.current().state)
                .map_or(0.0, |cell| cell.blend_out);
            playback.extras_mut(graph, layer).slot.blend_out(seconds);
            any = true;
        }
    }
    any
}
