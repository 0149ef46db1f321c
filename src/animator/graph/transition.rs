//! The ways out of a state.

use std::num::NonZeroU8;

use std::ops::Range;

use super::easing::Easing;
use super::name::Name;
use super::parameter::{Kind, NUMBERS, Value};
use crate::error::Origin;

/// A transition. It is stored once, with the state or the machine that it leaves.
#[derive(Debug)]
pub(in crate::animator) struct Exit {
    /// Counts the transitions of its layer.
    pub number: u32,
    pub priority: Priority,
    pub to: u32,
    /// The states of the machine that it does not leave, in rising order.
    pub excluded: Vec<Range<u32>>,
    pub conditions: Vec<Condition>,
    /// In lengths of the state; 0 without an exit time.
    pub after: f32,
    /// Of playback since the state was entered; 0 without such an exit time.
    pub after_seconds: f32,
    pub cue: Option<Cue>,
    /// A window that must be open.
    pub during: Option<Name>,
    pub start: Start,
    pub blend: Blend,
    /// What a message calls it, and where it was described.
    pub source: Box<(String, Origin)>,
}

/// Of several transitions that are ready, the least goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::animator) struct Priority {
    /// How many machines are around the one that has the transition.
    pub depth: u32,
    pub order: u32,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::animator) struct Condition {
    pub parameter: usize,
    pub test: Test,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::animator) enum Test {
    Above(f32),
    Below(f32),
    Equal(i32),
    NotEqual(i32),
    Is(bool),
    Triggered,
}

/// A moment that comes round in every cycle of a state.
#[derive(Debug)]
pub(in crate::animator) enum Cue {
    Marker(Name),
    /// A share of the state's length.
    Phase(f32),
}

/// Where in a state playback starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::animator) enum Start {
    Beginning,
    Seconds(f32),
    InStep,
}

/// How a state takes over from those before it.
#[derive(Clone, Copy, Debug)]
pub(in crate::animator) struct Blend {
    pub seconds: f32,
    pub inertial: bool,
    pub interruptible: bool,
    pub easing: Easing,
    /// Among the layer's [profiles](super::compiled::CompiledLayer::profiles), if some joints are quicker.
    pub profile: Option<NonZeroU8>,
}

impl Blend {
    pub const CUT: Self = Self {
        seconds: 0.0,
        inertial: false,
        interruptible: true,
        easing: Easing::InOut,
        profile: None,
    };

    /// Seconds that are negative or not finite count as 0.
    pub fn new(seconds: f32, inertial: bool) -> Self {
        let seconds = if seconds.is_normal() {
            seconds.max(0.0)
        } else {
            0.0
        };
        Self {
            seconds,
            inertial,
            ..Self::CUT
        }
    }
}

impl Exit {
    pub fn is_timed(&self) -> bool {
        self.after > 0.0 || self.after_seconds > 0.0 || self.cue.is_some()
    }

    #[inline]
    pub fn leaves(&self, state: u32) -> bool {
        let next = self.excluded.partition_point(|states| states.end <= state);
        self.excluded
            .get(next)
            .is_none_or(|states| state < states.start)
    }

    #[inline]
    pub fn conditions_hold(&self, parameters: &[Value]) -> bool {
        self.conditions.iter().all(|condition| {
            condition
                .test
                .passes(parameters[condition.parameter].number())
        })
    }
}

impl Test {
    #[inline]
    pub fn passes(self, value: f64) -> bool {
        match self {
            Self::Above(threshold) => value > threshold.into(),
            Self::Below(threshold) => value < threshold.into(),
            Self::Equal(other) => value == f64::from(other),
            Self::NotEqual(other) => value != f64::from(other),
            Self::Is(other) => (value != 0.0) == other,
            Self::Triggered => value != 0.0,
        }
    }

    /// The kinds of parameter that it applies to.
    pub fn kinds(self) -> &'static [Kind] {
        match self {
            Self::Above(_) | Self::Below(_) => NUMBERS,
            Self::Equal(_) | Self::NotEqual(_) => &[Kind::Int],
            Self::Is(_) => &[Kind::Bool],
            Self::Triggered => &[Kind::Trigger],
        }
    }
}
