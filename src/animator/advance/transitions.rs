//! Deciding when a layer leaves its state.

use super::choices::{choose_again, until_choice};
use super::starting::enter;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::parameter::{Trigger, Value};
use crate::animator::graph::transition::{Exit, Test};
use crate::animator::state::history::{Cause, VALUES};
use crate::animator::state::parameters::until_flip;
use crate::animator::state::playback::Playback;
use crate::animator::state::playhead::Flags;
use crate::animator::state::playing::ROUNDING;
use crate::animator::state::record::{EventKind, Record};
use crate::animator::state::view::View;

/// Takes a transition on each layer that has one ready, and says whether any had. No layer enters a
/// state again that `this_instant`'s events say it has entered, so a circle of transitions ends.
#[inline]
pub(super) fn take_transitions(
    graph: &CompiledGraph,
    playback: &mut Playback,
    this_instant: &[Record],
) -> bool {
    let was_entered = |state: u32| {
        this_instant.iter().any(|event| {
            event.kind == EventKind::StateChanged && graph.first_variant(event.state) == state
        })
    };
    let mut any_taken = false;
    for layer in 0..graph.layers.len() {
        let mut chosen: Option<&Exit> = None;
        for_each_open_exit(graph, playback, layer, |exit, wait| {
            if wait == 0.0
                && chosen.is_none_or(|other| exit.priority < other.priority)
                && !was_entered(exit.to)
            {
                chosen = Some(exit);
            }
        });
        let Some(exit) = chosen else {
            if graph.has_choices && until_choice(View::new(graph, playback), layer) == 0.0 {
                choose_again(graph, playback, layer);
                any_taken = true;
            }
            continue;
        };
        let mut values = [0.0; VALUES];
        for (value, condition) in values.iter_mut().zip(&exit.conditions) {
            *value = playback.parameters[condition.parameter].number() as f32;
        }
        let cause = Cause::Exit {
            number: exit.number,
            values,
        };
        for condition in exit
            .conditions
            .iter()
            .filter(|condition| condition.test == Test::Triggered)
        {
            playback.parameters[condition.parameter] = Value::Trigger(Trigger::Used);
        }
        enter(
            graph, playback, layer, exit.to, exit.start, exit.blend, cause,
        );
        any_taken = true;
    }
    if any_taken {
        for value in playback
            .parameters
            .iter_mut()
            .filter(|value| **value == Value::Trigger(Trigger::Used))
        {
            *value = Value::Trigger(Trigger::Clear);
        }
    }
    any_taken
}

/// Whether a transition or a choice is ready now.
pub(super) fn is_leaving(view: View<'_>, layer: usize) -> bool {
    let mut is_ready = view.graph.has_choices && until_choice(view, layer) == 0.0;
    for_each_open_exit(view.graph, view.playback, layer, |_, wait| {
        is_ready |= wait == 0.0
    });
    is_ready
}

/// The seconds until the next exit time or cue of a transition whose conditions hold, or the state's next choice; above 0.
#[inline]
pub(super) fn until_exit(view: View<'_>, layer: usize) -> f64 {
    let mut soonest = f64::INFINITY;
    if view.graph.has_choices {
        soonest = Some(until_choice(view, layer))
            .filter(|&wait| wait > 0.0)
            .unwrap_or(soonest);
    }
    if !view.graph.has_timed_exits[view.playback.layers[layer].current().state as usize] {
        return soonest;
    }
    for_each_open_exit(view.graph, view.playback, layer, |_, wait| {
        if wait > 0.0 {
            soonest = soonest.min(wait);
        }
    });
    soonest
}

/// The seconds until a damped float crosses the threshold of any transition out of a current state.
pub(super) fn until_condition_flips(view: View<'_>) -> f64 {
    let View { graph, playback } = view;
    let exits = playback
        .layers
        .iter()
        .flat_map(|stack| graph.exits(stack.current().state));
    exits
        .flat_map(|exit| &exit.conditions)
        .filter_map(|condition| {
            until_flip(
                &graph.parameters[condition.parameter],
                playback.parameters[condition.parameter],
                condition.test,
            )
        })
        .fold(f64::INFINITY, f64::min)
}

/// Gives each transition whose conditions hold, and the seconds that it must still wait.
#[inline(always)]
fn for_each_open_exit<'g>(
    graph: &'g CompiledGraph,
    playback: &Playback,
    layer: usize,
    mut visit: impl FnMut(&'g Exit, f64),
) {
    let playhead = playback.layers[layer].current();
    if !graph.layers[layer].has_exits
        || (!playhead.is(Flags::INTERRUPTIBLE) && playhead.fade_left > 0.0)
    {
        return;
    }
    // A plain loop, since every step of every character comes here.
    let mut next = Some(graph.scope_of_state[playhead.state as usize]);
    while let Some(scope) = next.map(|scope| &graph.scopes[scope as usize]) {
        for exit in &scope.exits {
            if exit.conditions_hold(&playback.parameters) && exit.leaves(playhead.state) {
                visit(exit, wait_of(View::new(graph, playback), layer, exit));
            }
        }
        next = scope.parent;
    }
}

/// Infinite while its window is shut, since a window's opening cuts the step anyway.
#[inline(never)]
fn wait_of(view: View<'_>, layer: usize, exit: &Exit) -> f64 {
    let playing = view.current(layer);
    if let Some(window) = &exit.during {
        let is_foremost = !view.is_action(view.foremost(layer).state);
        if !is_foremost || playing.open_windows(0.0) & playing.state().window_bit(window.id) == 0 {
            return f64::INFINITY;
        }
    }
    let seconds = f64::from(exit.after_seconds) - view.playback.seconds_in_state(layer);
    if seconds > ROUNDING {
        return seconds;
    }
    let lengths = f64::from(exit.after) - view.playback.layers[layer].played;
    if lengths > ROUNDING && playing.clock.length > 0.0 {
        return lengths * playing.clock.length
            / (playing.clock.weights.loops() * playing.rate.abs());
    }
    exit.cue.as_ref().map_or(0.0, |cue| playing.until_cue(cue))
}
