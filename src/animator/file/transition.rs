//! A transition in a file.

use super::reading::{Reading, Way, at_most, both, refuse, whole_number};
use crate::animator::describe::{Machine, Transition};
use crate::animator::graph::Easing;
use crate::animator::graph::transition::Test;
use crate::documents::{Condition, EasingName, Named, OneOrMore, TransitionEntry};
use crate::error::{Error, Origin};

/// As a transition's `from`, it stands for any state.
pub(super) const ANY_STATE: &str = "*";
const MOST_EXCLUDED: usize = 16;
const MOST_ALTERNATIVES: usize = 16;

pub(super) fn read_transition<'a>(
    reading: &mut Reading<'a>,
    machine: &Machine,
    entry: &'a TransitionEntry,
    origin: Origin,
) -> Result<Transition, Error> {
    let sources = entry.from.as_slice();
    let ways = sources.len() * entry.any_of.as_ref().map_or(1, Vec::len);
    reading
        .transitions
        .add(ways.max(1), "transitions", &origin)?;
    let is_state = |name: &str| machine.states.iter().any(|(own, _)| own == name);
    if sources
        .iter()
        .any(|name| name.eq_ignore_ascii_case("any") && !is_state(name))
    {
        return Err(origin.key("from").fault(format_args!(
            "no state has this name, and any state is {ANY_STATE:?}"
        )));
    }
    let mut transition = match sources {
        [only] if only == ANY_STATE => Transition::from_any(&entry.to),
        _ => Transition::from_each(sources, &entry.to),
    };
    transition = transition.except(entry.except.as_slice());

    let common = read_conditions(reading, &entry.on, &entry.when, &origin)?;
    transition.alternatives = vec![common.clone()];
    if let Some(alternatives) = &entry.any_of {
        let list = origin.key("any_of");
        at_most(alternatives.len(), MOST_ALTERNATIVES, &list)?;
        transition.alternatives.clear();
        for (index, alternative) in alternatives.iter().enumerate() {
            let own = read_conditions(
                reading,
                &alternative.on,
                &alternative.when,
                &list.index(index),
            )?;
            if own.is_empty() {
                return Err(list.index(index).fault(r#"it needs "on" or "when""#));
            }
            transition.alternatives.push([common.clone(), own].concat());
        }
        if alternatives.is_empty() {
            return Err(list.fault("it is empty, so the transition would never be taken"));
        }
    }

    refuse(
        entry.in_step && entry.starting_at.is_some(),
        &origin,
        "starting_at",
        "a transition that is not in step",
    )?;
    if entry.in_step {
        transition = transition.in_step();
    }
    if let Some(seconds) = entry.starting_at {
        transition = transition.starting_at(seconds);
    }
    transition = match (entry.cross_fade, entry.inertialize) {
        (Some(_), Some(_)) => return Err(both("cross_fade", "inertialize", &origin)),
        (Some(seconds), None) => transition.cross_fade(seconds),
        (None, Some(seconds)) => transition.inertialize(seconds),
        (None, None) => transition,
    };
    transition.blend.interruptible = !entry.uninterruptible;
    transition.blend.easing = match entry.easing {
        None | Some(EasingName::InOut) => Easing::InOut,
        Some(EasingName::Linear) => Easing::Linear,
        Some(EasingName::In) => Easing::In,
        Some(EasingName::Out) => Easing::Out,
    };
    Ok(Transition {
        during: entry.during.clone(),
        marker: entry.at_marker.clone(),
        phase: entry.at_phase,
        exit_time: entry.after_lengths,
        exit_seconds: entry.after_seconds,
        joint_times: entry
            .joint_times
            .iter()
            .map(|own| ((&own.subtree).into(), own.seconds))
            .collect(),
        origin,
        ..transition
    })
}

/// `origin` is that of the object that has the two keys.
fn read_conditions<'a>(
    reading: &mut Reading<'a>,
    on: &OneOrMore<String>,
    when: &'a Named<Condition>,
    origin: &Origin,
) -> Result<Vec<(String, Test)>, Error> {
    let mut all = Vec::from_iter(
        on.as_slice()
            .iter()
            .map(|trigger| (trigger.clone(), Test::Triggered)),
    );
    for (name, condition, origin) in when.sorted(&origin.key("when")) {
        let (way, tests) = match condition {
            Condition::Is(flag) => (Way::Matched, vec![Test::Is(*flag)]),
            Condition::Equals(number) => {
                let hint = |_| {
                    origin.fault(r#"expected for a float a comparison, such as {"above": 0.5}, or for an int a whole number"#)
                };
                (
                    Way::Matched,
                    vec![Test::Equal(whole_number(*number, &origin).map_err(hint)?)],
                )
            }
            Condition::Compared(own) => {
                let excluded = own.not_equal.as_slice();
                at_most(excluded.len(), MOST_EXCLUDED, &origin.key("not_equal"))?;
                let tests = [
                    own.above.map(Test::Above),
                    own.below.map(Test::Below),
                    own.equal.map(Test::Equal),
                ];
                (
                    Way::Compared,
                    tests
                        .into_iter()
                        .flatten()
                        .chain(excluded.iter().copied().map(Test::NotEqual))
                        .collect(),
                )
            }
        };
        if tests.is_empty() {
            return Err(origin.fault(r#"it needs "above", "below", "equal" or "not_equal""#));
        }
        reading.parameter(name, origin, way);
        all.extend(tests.into_iter().map(|test| (name.to_owned(), test)));
    }
    Ok(all)
}
