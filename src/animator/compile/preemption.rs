//! Finding the transitions that are never taken, since an earlier one is ready whenever they are.

use std::ops::Range;

use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::transition::{Condition, Cue, Exit, Test};
use crate::error::Error;

/// Each transition is compared with at most so many others, of at most so many conditions.
const MOST_RIVALS: usize = 256;
const MOST_CONDITIONS: usize = 16;

pub(in crate::animator) fn preempted_transitions(graph: &CompiledGraph) -> Vec<Error> {
    let mut warnings = Vec::new();
    for scope in &graph.scopes {
        let around = std::iter::successors(Some(scope), |inner| {
            Some(&graph.scopes[inner.parent? as usize])
        });
        let rivals = around.flat_map(|scope| &scope.exits).take(MOST_RIVALS);
        for exit in &scope.exits {
            let goes_first = |rival: &&Exit| {
                rival.priority < exit.priority
                    && is_ready_with(rival, exit)
                    && leaves_as_much(rival, exit, &scope.states)
            };
            if let Some(rival) = rivals.clone().find(goes_first) {
                let (place, origin) = &*exit.source;
                let reason = format_args!(
                    "it is never taken: {} goes first, and is ready whenever this is; put the stricter one first",
                    rival.source.0
                );
                warnings.push(origin.locate(Error::invalid(place, reason)));
            }
        }
    }
    warnings
}

/// Whether `rival` leaves each of these states that `exit` does.
fn leaves_as_much(rival: &Exit, exit: &Exit, states: &Range<u32>) -> bool {
    let first = rival
        .excluded
        .partition_point(|spared| spared.end <= states.start);
    let mut spared = rival.excluded[first..]
        .iter()
        .take_while(|spared| spared.start < states.end);
    spared.all(|spared| {
        let [start, end] = [spared.start.max(states.start), spared.end.min(states.end)];
        let next = exit.excluded.partition_point(|own| own.end <= start);
        exit.excluded
            .get(next)
            .is_some_and(|own| own.start <= start && end <= own.end)
    })
}

fn is_ready_with(rival: &Exit, exit: &Exit) -> bool {
    let has_cue = match (&rival.cue, &exit.cue) {
        (None, _) => true,
        (Some(Cue::Marker(a)), Some(Cue::Marker(b))) => a.id == b.id,
        (Some(Cue::Phase(a)), Some(Cue::Phase(b))) => a == b,
        _ => false,
    };
    let has_window = (rival.during.iter())
        .all(|window| exit.during.as_ref().is_some_and(|own| own.id == window.id));
    let holds = |needed: &Condition| {
        let mut given = exit.conditions.iter().take(MOST_CONDITIONS);
        given.any(|given| given.parameter == needed.parameter && implies(given.test, needed.test))
    };
    rival.after <= exit.after
        && rival.after_seconds <= exit.after_seconds
        && has_cue
        && has_window
        && rival.conditions.len() <= MOST_CONDITIONS
        && rival.conditions.iter().all(holds)
}

/// Whether every value that passes `given` passes `needed`.
fn implies(given: Test, needed: Test) -> bool {
    match (given, needed) {
        (Test::Equal(value), _) => needed.passes(value.into()),
        (Test::Above(given), Test::Above(needed)) => given >= needed,
        (Test::Below(given), Test::Below(needed)) => given <= needed,
        (Test::Above(_) | Test::Below(_), Test::NotEqual(value)) => !given.passes(value.into()),
        _ => given == needed,
    }
}
