//! Cutting a step into pieces, and playing them one after another.

use super::events::{note_passed_windows, report_changes};
use super::playheads::{play_on, play_on_quietly};
use super::steadiness::{foresee, play_on_steadily};
use super::transitions::{take_transitions, until_condition_flips, until_exit};
use super::{actions, warp};
use crate::animator::evaluate::inertia::release;
use crate::animator::evaluate::travel::travel_of_layers;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::state::parameters;
use crate::animator::state::playback::Playback;
use crate::animator::state::record::{EventKind, Record};
use crate::animator::state::steady::Calm;
use crate::animator::state::view::View;
use crate::clip::root_path::Displacement;
use crate::pose::with_scratch;

/// The most pieces that one step is cut into. After that it runs to its end without transitions.
const MOST_PIECES: usize = 1000;
/// The most seconds of playback in one step.
const LONGEST_STEP: f64 = 1e9;
/// A damped float is held at its middle value through a piece of at most this many half-lives.
const DAMPING_PIECE: f64 = 0.25;
/// A piece's travel is weighted by its mean fade, which is right only while the clip's speed is even.
/// So with root motion, a piece is at most this share of a running fade.
const FADE_PIECE: f32 = 0.125;
const SHORTEST_FADE_PIECE: f32 = 1e-3;

/// Gives the root motion on the way, if there can be any.
#[inline(always)]
pub(in crate::animator) fn advance(
    graph: &CompiledGraph,
    playback: &mut Playback,
    dt: f32,
) -> Option<Displacement> {
    let seconds = if dt > 0.0 && dt <= f32::MAX {
        (f64::from(dt) * f64::from(playback.speed.abs())).min(LONGEST_STEP)
    } else {
        0.0
    };
    playback.forget_events();
    if playback
        .steady()
        .is_some_and(|steady| seconds < steady.seconds_left)
    {
        let travel = play_on_steadily(graph, playback, seconds);
        if !playback.events.is_empty() {
            order_events(&mut playback.events, |share| {
                clock_time(playback.speed, seconds * f64::from(share))
            });
        }
        return travel;
    }
    if play_on_quietly(graph, playback, seconds) {
        return None;
    }
    Some(advance_in_pieces(graph, playback, seconds))
}

#[inline(never)]
fn advance_in_pieces(graph: &CompiledGraph, playback: &mut Playback, total: f64) -> Displacement {
    let was_touched = std::mem::replace(&mut playback.calm, Calm::Untouched) == Calm::Touched;
    if playback.has_layer_extras() {
        // Makes this thread's spare poses now, so that the first inertial transition need not.
        with_scratch(&graph.skeleton, |_| ());
    }
    let mut events = std::mem::take(&mut playback.events);
    let speed = playback.speed;
    let clock_time = |elapsed: f64| clock_time(speed, elapsed);

    let mut remaining = total;
    let mut travel = Displacement::default();
    settle(graph, playback, &mut events, 0.0);
    for piece in 1.. {
        let Piece {
            seconds,
            ends_in_change,
            damped,
        } = if piece < MOST_PIECES {
            begin_piece(graph, playback, remaining)
        } else {
            Piece {
                seconds: remaining,
                ends_in_change: false,
                damped: 0.0,
            }
        };
        if playback.has_layer_extras() && seconds > 0.0 {
            release(graph, playback);
        }
        if may_travel(graph, playback) {
            let view = View::new(graph, playback);
            let own = warp::travel(view, seconds)
                .unwrap_or_else(|| travel_of_layers(view, graph.whole_pose() + 1, seconds));
            warp::come_nearer(playback, own);
            travel = travel.then(own);
        }
        let first_event = events.len();
        play_on(graph, playback, &mut events, seconds);
        order_events(&mut events[first_event..], |share| {
            clock_time(total - remaining + seconds * f64::from(share))
        });
        if graph.has_timed_parameters {
            parameters::damp(
                &graph.parameters,
                &mut playback.parameters,
                seconds - damped,
            );
            parameters::age(&mut playback.parameters, seconds);
        }
        remaining -= seconds;
        let has_scrubbed = graph.has_scrubbed_states && seconds == 0.0;
        if ends_in_change || has_scrubbed {
            settle(graph, playback, &mut events, clock_time(total - remaining));
        } else if playback.has_layer_extras() {
            report_changes(graph, playback, &mut events, clock_time(total - remaining));
        }
        // A state whose time comes from a parameter goes there in a last piece, of no length.
        if remaining <= 0.0 && has_scrubbed == graph.has_scrubbed_states {
            break;
        }
    }
    if playback.has_layer_extras() {
        note_passed_windows(graph, playback, &events);
    }
    playback.events = events;
    if !was_touched
        && playback
            .events
            .iter()
            .all(|event| event.kind == EventKind::Custom)
    {
        foresee(graph, playback, until_change);
    }
    travel
}

/// The game's seconds for so many of playback.
fn clock_time(speed: f32, elapsed: f64) -> f32 {
    if speed == 0.0 {
        0.0
    } else {
        (elapsed / f64::from(speed.abs())) as f32
    }
}

/// This decides how a step is cut, so it must not depend on what room the playback happens to have.
#[inline]
fn may_travel(graph: &CompiledGraph, playback: &Playback) -> bool {
    let view = View::new(graph, playback);
    let brings_travel = |layer: usize| {
        view.slot(layer).is_some()
            || view.inertia(layer).is_some()
            || playback
                .extras(layer)
                .is_some_and(|extras| !extras.warps.is_empty())
    };
    graph.root_node.is_some()
        || (playback.has_layer_extras() && (0..=graph.whole_pose()).any(brings_travel))
}

struct Piece {
    seconds: f64,
    ends_in_change: bool,
    /// The seconds by which the damped floats have been moved on already.
    damped: f64,
}

#[inline]
fn begin_piece(graph: &CompiledGraph, playback: &mut Playback, remaining: f64) -> Piece {
    let mut longest = remaining;
    if may_travel(graph, playback) {
        let view = View::new(graph, playback);
        let slots = (0..graph.layers.len()).filter_map(|layer| Some(&view.slot(layer)?.stack));
        for stack in playback.layers.iter().chain(slots) {
            let share = (FADE_PIECE * stack.shortest_fade()).max(SHORTEST_FADE_PIECE);
            longest = longest.min(share.into());
        }
    }
    let mut damped = 0.0;
    if graph.has_timed_parameters {
        let half_life = parameters::shortest_half_life(&graph.parameters, &playback.parameters);
        if half_life.is_finite() {
            longest = longest
                .min(DAMPING_PIECE * half_life)
                .min(until_condition_flips(View::new(graph, playback)));
            damped = 0.5 * longest;
            parameters::damp(&graph.parameters, &mut playback.parameters, damped);
        }
    }
    let view = View::new(graph, playback);
    let until = (0..graph.layers.len())
        .map(|layer| until_change(view, layer))
        .fold(f64::INFINITY, f64::min);
    Piece {
        seconds: until.min(longest),
        ends_in_change: until <= longest || damped > 0.0,
        damped,
    }
}

/// The seconds until something next changes on a layer; always above 0.
#[inline]
fn until_change(view: View<'_>, layer: usize) -> f64 {
    let mut until =
        until_exit(view, layer).min(view.playback.layers[layer].until_fade_ends().into());
    if view.playback.has_layer_extras() {
        let foremost = view.foremost(layer);
        let window_edge = (view.state(foremost.state).window_count > 0).then(|| {
            let playing = view.playing(layer, foremost);
            playing.seconds_over(playing.next_window_edge(u32::MAX, 0.0))
        });
        let fade_end = view
            .slot(layer)
            .map(|slot| slot.stack.until_fade_ends().into());
        let others = [window_edge, fade_end, actions::until_blend_out(view, layer)];
        until = others
            .into_iter()
            .flatten()
            .filter(|&seconds| seconds > 0.0)
            .fold(until, f64::min);
    }
    until
}

/// Makes all the changes that are due at this instant, and reports them.
#[inline]
fn settle(graph: &CompiledGraph, playback: &mut Playback, events: &mut Vec<Record>, time: f32) {
    report_changes(graph, playback, events, time);
    let first = events.len();
    while actions::blend_out_those_due(graph, playback)
        | take_transitions(graph, playback, &events[first..])
    {
        report_changes(graph, playback, events, time);
    }
}

/// Sorts events whose times are still shares of their piece, and gives them their times in the step.
fn order_events(events: &mut [Record], time_at: impl Fn(f32) -> f32) {
    if events.is_empty() {
        return;
    }
    events.sort_by(|a, b| a.time.total_cmp(&b.time));
    events
        .iter_mut()
        .for_each(|event| event.time = time_at(event.time));
}
