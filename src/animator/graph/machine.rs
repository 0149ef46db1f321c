use super::Motion;

/// States, and the transitions between them. It starts in its first state.
///
/// A state may be another machine. Its states are then named `outer/inner`, and the outer
/// machine's transitions may use those names too.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub(super) states: Vec<(String, Motion)>,
    pub(super) transitions: Vec<Transition>,
}

impl Machine {
    /// A machine without states.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a state. Names are unique within a layer.
    #[must_use]
    pub fn state(mut self, name: &str, motion: impl Into<Motion>) -> Self {
        self.states.push((name.to_owned(), motion.into()));
        self
    }

    /// Adds a transition. Of several that are ready, an outer machine's goes before an inner
    /// one's, and then the one that was added first.
    #[must_use]
    pub fn transition(mut self, transition: Transition) -> Self {
        self.transitions.push(transition);
        self
    }
}

/// A way from one state to another, taken when all its conditions hold.
///
/// One with neither a condition nor an [exit time](Self::after_lengths) is taken at the state's end.
/// By default it is a cross-fade of 0.2 seconds, which another transition may interrupt.
#[derive(Clone, Debug)]
pub struct Transition {
    pub(super) from: Option<String>,
    pub(super) to: String,
    pub(super) conditions: Vec<(String, Test)>,
    pub(super) exit_time: Option<f32>,
    pub(super) blend: Blend,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::animator) enum Test {
    Above(f32),
    Below(f32),
    Is(bool),
    Triggered,
}

/// How a state takes over from those before it.
#[derive(Clone, Copy, Debug)]
pub(in crate::animator) struct Blend {
    pub seconds: f32,
    pub inertial: bool,
    pub interruptible: bool,
}

impl Blend {
    pub fn fade(seconds: f32) -> Self {
        Self {
            seconds,
            inertial: false,
            interruptible: true,
        }
    }
}

impl Transition {
    /// From one state to another. Leaving a machine means leaving any of its states, and entering
    /// one means entering its first.
    pub fn new(from: &str, to: &str) -> Self {
        Self {
            from: Some(from.to_owned()),
            ..Self::from_any(to)
        }
    }

    /// From any state of the machine. Only one with a trigger can restart `to` itself.
    pub fn from_any(to: &str) -> Self {
        Self {
            from: None,
            to: to.to_owned(),
            conditions: Vec::new(),
            exit_time: None,
            blend: Blend::fade(0.2),
        }
    }

    /// Needs a trigger to be set, and clears it.
    #[must_use]
    pub fn on(self, trigger: &str) -> Self {
        self.needing(trigger, Test::Triggered)
    }

    /// Needs a bool parameter to have this value.
    #[must_use]
    pub fn when(self, parameter: &str, value: bool) -> Self {
        self.needing(parameter, Test::Is(value))
    }

    /// Needs a float parameter to be above `threshold`.
    #[must_use]
    pub fn when_above(self, parameter: &str, threshold: f32) -> Self {
        self.needing(parameter, Test::Above(threshold))
    }

    /// Needs a float parameter to be below `threshold`.
    #[must_use]
    pub fn when_below(self, parameter: &str, threshold: f32) -> Self {
        self.needing(parameter, Test::Below(threshold))
    }

    /// Sets the exit time: the state must have played for this many of its lengths, so 1 is its
    /// end. When leaving a machine, only its final states count: those it has no way on from.
    #[must_use]
    pub fn after_lengths(self, lengths: f32) -> Self {
        Self {
            exit_time: Some(lengths),
            ..self
        }
    }

    /// Cross-fades, with both states playing. 0 is a cut.
    #[must_use]
    pub fn cross_fade(mut self, seconds: f32) -> Self {
        (self.blend.seconds, self.blend.inertial) = (seconds, false);
        self
    }

    /// Plays only the new state, and lets the difference from the old pose and its velocity die
    /// away over `seconds`.
    #[must_use]
    pub fn inertialize(mut self, seconds: f32) -> Self {
        (self.blend.seconds, self.blend.inertial) = (seconds, true);
        self
    }

    /// Lets no other transition of the layer start until this one is over.
    #[must_use]
    pub fn uninterruptible(mut self) -> Self {
        self.blend.interruptible = false;
        self
    }

    fn needing(mut self, parameter: &str, test: Test) -> Self {
        self.conditions.push((parameter.to_owned(), test));
        self
    }
}
