//! Parameters: how they are declared, and the values that they take.

use crate::error::Origin;
use crate::error::{Error, find_name};

/// The numbers go into the fingerprint of saved state, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Float = 0,
    Int = 1,
    Bool = 2,
    Trigger = 3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// Unless the float is damped, it is at its target. It has spare digits, so that steps of any
    /// length take it the same way.
    Float {
        now: f64,
        target: f32,
    },
    Int(i32),
    Bool(bool),
    Trigger(Trigger),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    Clear,
    Set {
        seconds_left: f32,
    },
    /// A layer has used it at this instant, and the layers after that one still see it.
    Used,
}

#[derive(Clone, Debug)]
pub(in crate::animator) struct Parameter {
    pub name: String,
    pub initial: Value,
    /// Of a float; 0 if it is not damped.
    pub half_life: f32,
    /// Of a trigger; infinite if it does not expire.
    pub lifetime: f32,
    pub origin: Origin,
}

impl Kind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Float => "a float",
            Self::Int => "an int",
            Self::Bool => "a bool",
            Self::Trigger => "a trigger",
        }
    }
}

impl Value {
    pub fn float(value: f32) -> Self {
        Self::Float {
            now: value.into(),
            target: value,
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Float { .. } => Kind::Float,
            Self::Int(_) => Kind::Int,
            Self::Bool(_) => Kind::Bool,
            Self::Trigger(_) => Kind::Trigger,
        }
    }

    /// A float as the game reads it, an int, or else 0 or 1.
    #[inline]
    pub fn number(self) -> f64 {
        match self {
            Self::Float { now, .. } => f64::from(now as f32),
            Self::Int(value) => value.into(),
            Self::Bool(value) => u8::from(value).into(),
            Self::Trigger(trigger) => u8::from(trigger != Trigger::Clear).into(),
        }
    }
}

impl Parameter {
    pub fn new(name: &str, initial: Value) -> Self {
        Self {
            name: name.to_owned(),
            initial,
            half_life: 0.0,
            lifetime: f32::INFINITY,
            origin: Origin::default(),
        }
    }

    /// Whether its value changes as time passes.
    pub fn is_timed(&self) -> bool {
        self.half_life > 0.0 || self.lifetime.is_finite()
    }
}

/// The index of a parameter that must be of one of `kinds`.
pub(in crate::animator) fn find_parameter(
    parameters: &[Parameter],
    name: &str,
    kinds: &[Kind],
) -> Result<usize, Error> {
    let index = find_name(
        "parameter",
        name,
        parameters.iter().map(|parameter| parameter.name.as_str()),
    )?;
    let declared = parameters[index].initial.kind();
    if kinds.contains(&declared) {
        return Ok(index);
    }
    let message = format!(
        "it is {}, and is used as {}",
        declared.label(),
        kinds[0].label()
    );
    Err(Error::invalid(format!("parameter {name:?}"), message))
}

/// What can steer a blend space or a speed, or be compared with a threshold.
pub(in crate::animator) const NUMBERS: &[Kind] = &[Kind::Float, Kind::Int];
