//! Playing every layer on through a piece, and noting the events that it crosses.

use super::marks::{fire_marks, weight_with_event};
use crate::animator::evaluate::curves::weight_of_layer;
use crate::animator::graph::Repeat;
use crate::animator::graph::clip_node::EventMark;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::state::fade_stack::FadeStack;
use crate::animator::state::playback::Playback;
use crate::animator::state::playhead::{Flags, NO_LEADER, Playhead};
use crate::animator::state::playing::Step;
use crate::animator::state::record::{EventKind, Record};
use crate::animator::state::view::View;

/// The new events' times are shares of `seconds`, and they are in no order.
#[inline]
pub(super) fn play_on(
    graph: &CompiledGraph,
    playback: &mut Playback,
    events: &mut Vec<Record>,
    seconds: f64,
) {
    for layer in 0..graph.layers.len() {
        // The states go first, since their events' weights depend on the slot as it was.
        play_stack(
            graph,
            playback,
            events,
            Track {
                layer,
                is_slot: false,
            },
            seconds,
        );
        if View::new(graph, playback).slot(layer).is_some() {
            play_stack(
                graph,
                playback,
                events,
                Track {
                    layer,
                    is_slot: true,
                },
                seconds,
            );
        }
    }
    if playback.has_layer_extras() {
        for layer in 0..=graph.whole_pose() {
            if let Some(inertia) = playback.existing_inertia(layer) {
                inertia.pass(seconds as f32);
            }
        }
    }
}

/// Takes a whole step at once, if it only moves the one playhead of a lone clip without reaching an end.
/// That is most steps of most characters in a crowd.
#[inline(always)]
pub(super) fn play_on_quietly(
    graph: &CompiledGraph,
    playback: &mut Playback,
    seconds: f64,
) -> bool {
    let view = View::new(graph, playback);
    let Some((playhead, state)) = view.lone_playhead() else {
        return false;
    };
    let is_quiet = playback.layers[0].announced
        && playhead.fade_left == 0.0
        && graph.root_node.is_none()
        && !(graph.has_timed_parameters
            || graph.has_choices
            || graph.has_scrubbed_states
            || graph.layers[0].has_exits
            || state.has_events()
            || state.has_inner_loops)
        && state.spaces.is_empty()
        && state
            .speed_parameter
            .or(graph.layers[0].speed_parameter)
            .is_none();
    if !is_quiet {
        return false;
    }
    let rate = f64::from(1.0_f32.copysign(playback.speed))
        * f64::from(graph.layers[0].speed)
        * f64::from(state.speed);
    let step = Step::new(
        playhead,
        seconds * rate,
        state.clips[0].seconds,
        |phase, lengths| phase + lengths,
    );
    if playhead.repeat() == Repeat::Once && !(0.0 < step.reached && step.reached < 1.0) {
        return false;
    }
    let stack = &mut playback.touch().layers[0];
    stack.played += step.lengths.abs();
    stack.all_mut()[0].move_by(step.lengths, step.reached);
    true
}

/// A layer's states, or its slot.
#[derive(Clone, Copy)]
struct Track {
    layer: usize,
    is_slot: bool,
}

impl Track {
    #[inline(always)]
    fn stack(self, playback: &Playback) -> &FadeStack {
        match &playback.extras {
            Some(extras) if self.is_slot => &extras.layers[self.layer].slot.stack,
            _ => &playback.layers[self.layer],
        }
    }

    #[inline(always)]
    fn stack_mut(self, playback: &mut Playback) -> &mut FadeStack {
        match &mut playback.extras {
            Some(extras) if self.is_slot => &mut extras.layers[self.layer].slot.stack,
            _ => &mut playback.layers[self.layer],
        }
    }

    /// How much of the layer one of the playheads gives `seconds` from now, times the layer's weight.
    fn weight(self, view: View<'_>, index: usize, seconds: f32) -> f32 {
        let cover = view.slot(self.layer).filter(|_| !self.is_slot);
        let uncovered = cover.map_or(1.0, |slot| slot.uncovered(slot.stack.weights(seconds)));
        weight_of_layer(view, self.layer)
            * uncovered
            * self.stack(view.playback).weights(seconds)[index]
    }
}

#[inline(always)]
fn play_stack(
    graph: &CompiledGraph,
    playback: &mut Playback,
    events: &mut Vec<Record>,
    track: Track,
    seconds: f64,
) {
    let count = track.stack(playback).all().len();
    for index in 0..count {
        let view = View::new(graph, playback);
        let playhead = &track.stack(playback).all()[index];
        let playing = view.playing(track.layer, playhead);
        let step = playing.step(seconds);
        // Going back to the start neither finishes a scrubbed state nor counts as playing it.
        let rewinds = step.lengths < 0.0 && playing.state().time_parameter.is_some();
        let finishes = !track.is_slot && finishes(playhead, step) && !rewinds;
        let mut leader = None;
        if finishes || playing.state().has_events() {
            leader = note_events(view, track, index, seconds, finishes, events);
        }
        let played = step.lengths.abs() * playing.clock.weights.loops();

        if graph.counts_seconds && !track.is_slot && index + 1 == count {
            playback.extras_mut(graph, track.layer).seconds += seconds;
        }
        let stack = track.stack_mut(playback);
        if index + 1 == count {
            stack.played = if rewinds {
                step.reached
            } else {
                stack.played + played
            };
        }
        let playhead = &mut stack.all_mut()[index];
        playhead.move_by(step.lengths, step.reached);
        playhead.leader = leader.unwrap_or(NO_LEADER);
    }
    track.stack_mut(playback).fade(seconds as f32);
}

#[inline]
fn finishes(playhead: &Playhead, step: Step) -> bool {
    let end = f64::from(step.lengths > 0.0);
    playhead.repeat() == Repeat::Once
        && step.lengths != 0.0
        && playhead.wrapped(step.reached) == end
        && playhead.phase != end
}

/// For a layer that plays only its state, which does not finish. Gives that playhead's next leader.
pub(super) fn note_marks(
    view: View<'_>,
    layer: usize,
    seconds: f64,
    events: &mut Vec<Record>,
) -> u16 {
    note_events(
        view,
        Track {
            layer,
            is_slot: false,
        },
        0,
        seconds,
        false,
        events,
    )
    .unwrap_or(NO_LEADER)
}

/// Gives the playhead's next leader. Kept apart, since most steps need none of what this prepares.
#[inline(never)]
fn note_events(
    view: View<'_>,
    track: Track,
    index: usize,
    seconds: f64,
    finishes: bool,
    events: &mut Vec<Record>,
) -> Option<u16> {
    let stack = track.stack(view.playback).all();
    let playing = view.playing(track.layer, &stack[index]);
    let step = playing.step(seconds);
    let Playhead { phase, state, .. } = stack[index];
    let share_at = |at: f64| match playing.clock.lengths_at(at) - playing.clock.lengths_at(phase) {
        0.0 => 0.0,
        lengths => (lengths / step.lengths).min(1.0),
    };
    let weight_of = |index: usize, share: f64| track.weight(view, index, (seconds * share) as f32);
    let mut note = |kind: EventKind, label: u16, share: f64, weight: f32| {
        events.push(Record {
            kind,
            label,
            state,
            weight,
            time: share as f32,
        });
    };
    // Of playheads that are in step, the newest that has an event fires it for all.
    let leader = fire_marks(
        &playing,
        step,
        &mut |EventMark { name, label, .. }, at, clips| {
            let id = playing.state().names[usize::from(name)].id;
            let having = |other: usize| {
                weight_with_event(&view.playing(track.layer, &stack[other]).clock.weights, id)
            };
            let mut newer =
                (index + 1..stack.len()).take_while(|&other| stack[other].is(Flags::IN_STEP));
            if newer.any(|other| having(other) > 0.0) {
                return;
            }
            let share = share_at(at);
            let older = (0..index)
                .rev()
                .take_while(|&other| stack[other + 1].is(Flags::IN_STEP));
            let weight = older.fold(weight_of(index, share) * clips, |sum, other| {
                sum + weight_of(other, share) * having(other)
            });
            note(EventKind::Custom, label, share, weight);
        },
    );
    if finishes {
        let share = share_at(f64::from(step.lengths > 0.0));
        note(EventKind::Finished, 0, share, weight_of(index, share));
    }
    leader
}
