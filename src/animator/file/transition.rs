//! A transition in a file.

use super::keys;
use crate::animator::describe::Transition;
use crate::animator::graph::parameter::{Kind, Parameter};
use crate::error::Error;
use crate::json::{Json, Value};

/// As a transition's `from`, it stands for any state.
pub(super) const ANY_STATE: &str = "*";

pub(super) fn read_transition(
    parameters: &[Parameter],
    value: &Value<'_>,
) -> Result<Transition, Error> {
    let object = value.object(keys::TRANSITION)?;
    let to = object.required("to")?.name()?;
    let mut transition = match object.required("from")?.name()? {
        ANY_STATE => Transition::from_any(to),
        from => Transition::new(from, to),
    };
    transition.origin = value.origin.clone();
    for state in object.or_default("except", Value::one_or_more)? {
        transition = transition.except([state.name()?]);
    }
    for trigger in object.or_default("on", Value::one_or_more)? {
        transition = transition.on(trigger.name()?);
    }
    for (parameter, condition) in object.or_default("when", Value::named)? {
        let declared = parameters
            .iter()
            .find(|declared| declared.name == parameter);
        match (
            declared.map(|declared| declared.initial.kind()),
            condition.json,
        ) {
            (Some(Kind::Trigger), _) => {
                return Err(condition.fault(r#"it is a trigger, which goes under "on""#));
            }
            (Some(Kind::Float), Json::Number(_) | Json::Bool(_)) => {
                return Err(
                    condition.expected(r#"for a float a comparison, such as {"above": 0.5}"#)
                );
            }
            _ => {}
        }
        transition = with_condition(transition, parameter, &condition)?;
    }
    if let Some(window) = object.optional("during", Value::name)? {
        transition = transition.during(window);
    }
    if let Some(marker) = object.optional("at_marker", Value::name)? {
        transition = transition.at_marker(marker);
    }
    if let Some(share) = object.optional("at_phase", Value::number)? {
        transition = transition.at_phase(share);
    }
    if let Some(lengths) = object.optional("after_lengths", Value::number)? {
        transition = transition.after_lengths(lengths);
    }
    let is_in_step = object.or_default("in_step", Value::flag)?;
    object.allow(
        "starting_at",
        !is_in_step,
        "a transition that is not in step",
    )?;
    if is_in_step {
        transition = transition.in_step();
    }
    if let Some(seconds) = object.optional("starting_at", Value::number)? {
        transition = transition.starting_at(seconds);
    }
    if object.or_default("uninterruptible", Value::flag)? {
        transition = transition.uninterruptible();
    }
    Ok(
        match object.at_most_one_of(&["cross_fade", "inertialize"])? {
            Some(("cross_fade", seconds)) => transition.cross_fade(seconds.number()?),
            Some((_, seconds)) => transition.inertialize(seconds.number()?),
            None => transition,
        },
    )
}

fn with_condition(
    mut transition: Transition,
    parameter: &str,
    value: &Value<'_>,
) -> Result<Transition, Error> {
    const MOST_EXCLUDED: usize = 16;
    let object = match *value.json {
        Json::Bool(flag) => return Ok(transition.when(parameter, flag)),
        Json::Number(number) if number.fract() == 0.0 => {
            return Ok(transition.when_equal(parameter, value.int()?));
        }
        Json::Object(_) => value.object(keys::COMPARISON)?,
        _ => {
            return Err(value.expected(
                r#"true, false, a whole number or a comparison such as {"above": 0.5}"#,
            ));
        }
    };
    let before = transition.conditions.len();
    if let Some(threshold) = object.optional("above", Value::number)? {
        transition = transition.when_above(parameter, threshold);
    }
    if let Some(threshold) = object.optional("below", Value::number)? {
        transition = transition.when_below(parameter, threshold);
    }
    if let Some(number) = object.optional("equal", Value::int)? {
        transition = transition.when_equal(parameter, number);
    }
    let excluded = object.or_default("not_equal", |value| match value.json {
        Json::List(_) => value.list_of_up_to(MOST_EXCLUDED),
        _ => value.one_or_more(),
    })?;
    for number in excluded {
        transition = transition.when_not_equal(parameter, number.int()?);
    }
    if transition.conditions.len() == before {
        return Err(value.fault(r#"it needs "above", "below", "equal" or "not_equal""#));
    }
    Ok(transition)
}
