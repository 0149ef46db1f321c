//! Setting parameters, and what time does to those that are damped or expire.

use crate::animator::graph::parameter::{Parameter, Trigger, Value};
use crate::animator::graph::transition::Test;

/// A damped float this near its target, as a share of the larger of that and 1, has arrived.
const ARRIVED: f64 = 1e-6;

/// `new` is of the parameter's kind, or a bool for a trigger.
#[inline]
pub(in crate::animator) fn set(parameter: &Parameter, value: &mut Value, new: Value) {
    *value = match (*value, new) {
        (Value::Float { now, .. }, Value::Float { target, .. }) if parameter.half_life > 0.0 => {
            Value::Float { now, target }
        }
        (Value::Trigger(_), Value::Bool(true)) => Value::Trigger(Trigger::Set {
            seconds_left: parameter.lifetime,
        }),
        (Value::Trigger(_), _) => Value::Trigger(Trigger::Clear),
        _ => new,
    };
}

/// The shortest half-life of the floats that are on their way, or infinity.
pub(in crate::animator) fn shortest_half_life(parameters: &[Parameter], values: &[Value]) -> f64 {
    let is_moving =
        |value: &Value| matches!(*value, Value::Float { now, target } if now != f64::from(target));
    let moving = parameters
        .iter()
        .zip(values)
        .filter(|(_, value)| is_moving(value));
    moving
        .map(|(parameter, _)| parameter.half_life.into())
        .fold(f64::INFINITY, f64::min)
}

/// Whether time alone would change any.
pub(in crate::animator) fn any_changes(values: &[Value]) -> bool {
    values.iter().any(|value| match *value {
        Value::Float { now, target } => now != f64::from(target),
        Value::Trigger(Trigger::Set { seconds_left }) => seconds_left.is_finite(),
        _ => false,
    })
}

/// Moves the damped floats by `seconds`, which may be negative.
pub(in crate::animator) fn damp(parameters: &[Parameter], values: &mut [Value], seconds: f64) {
    for (parameter, value) in parameters.iter().zip(values) {
        if let Value::Float { now, target } = value
            && *now != f64::from(*target)
        {
            let remains = libm::exp2(-seconds / f64::from(parameter.half_life));
            *now = f64::from(*target) + (*now - f64::from(*target)) * remains;
        }
    }
}

/// After `seconds`: clears the triggers that have expired, and stops the floats that have arrived.
pub(in crate::animator) fn age(values: &mut [Value], seconds: f64) {
    for value in values {
        match value {
            Value::Trigger(Trigger::Set { seconds_left }) => {
                *seconds_left -= seconds as f32;
                if *seconds_left < 0.0 {
                    *value = Value::Trigger(Trigger::Clear);
                }
            }
            Value::Float { now, target }
                if (*now - f64::from(*target)).abs()
                    < ARRIVED * f64::from(target.abs().max(1.0)) =>
            {
                *now = f64::from(*target);
            }
            _ => {}
        }
    }
}

/// The seconds until a damped float passes a test that it fails now, or the other way round.
pub(in crate::animator) fn until_flip(
    parameter: &Parameter,
    value: Value,
    test: Test,
) -> Option<f64> {
    let Value::Float { now, target } = value else {
        return None;
    };
    let flips_at = match test {
        Test::Above(threshold) | Test::Below(threshold) if test.passes(value.number()) => threshold,
        Test::Above(threshold) => threshold.next_up(),
        Test::Below(threshold) => threshold.next_down(),
        _ => return None,
    };
    let half_lives =
        libm::log2((now - f64::from(target)) / (f64::from(flips_at) - f64::from(target)));
    Some(half_lives * f64::from(parameter.half_life)).filter(|&seconds| seconds > 0.0)
}
