//! A transition in a graph file.

use super::forms::{Named, NodeEntry, OneOrMore, names, object, union};

object! {
    /// A way from one state to another. One that waits for nothing is taken at the state's end.
    TransitionEntry {
        required {
            /// The states or machines that it leaves, with inner ones as `outer/inner`. `*` is any state.
            from: OneOrMore<String>,
            /// The state or the machine that it enters.
            to: String,
        }
        optional {
            /// States that it does not leave.
            except: OneOrMore<String>,
            /// Triggers that must be set.
            on: OneOrMore<String>,
            /// For each parameter, what it must be.
            when: Named<Condition>,
            /// Further conditions, of which one set must hold.
            any_of: Option<Vec<Alternative>>,
            /// A window that must be open.
            during: Option<String>,
            /// A sync marker to wait for.
            at_marker: Option<String>,
            /// A share of the cycle to wait for.
            at_phase: Option<f32>,
            /// An exit time, in lengths of the state.
            after_lengths: Option<f32>,
            /// An exit time, in seconds since the state was entered.
            after_seconds: Option<f32>,
            /// Whether the new state starts in step with the old.
            in_step: bool,
            /// The time in the new state that it starts at.
            starting_at: Option<f32>,
            /// The length of a cross-fade. Without this or `inertialize`, it is one of 0.2.
            cross_fade: Option<f32>,
            /// The length of an inertial blend.
            inertialize: Option<f32>,
            /// How a cross-fade gathers pace and loses it.
            easing: Option<EasingName>,
            /// Parts of the body that blend sooner. Each goes over those before it.
            joint_times: Vec<JointTime>,
            /// Whether it must be over before another starts.
            uninterruptible: bool,
        }
    }
}

object! {
    /// One set of conditions.
    Alternative {
        optional {
            /// Triggers that must be set.
            on: OneOrMore<String>,
            /// For each parameter, what it must be.
            when: Named<Condition>,
        }
    }
}

union! {
    /// What a parameter must be.
    Condition, r#"true, false, a whole number or a comparison such as {"above": 0.5}"# {
        /// For a bool.
        flag => Is(bool),
        /// For an int.
        number => Equals(f64),
        /// For a float or an int.
        object => Compared(Comparison),
    }
}

object! {
    /// All that it has must hold.
    Comparison {
        optional {
            /// A number that the parameter is above.
            above: Option<f32>,
            /// A number that it is below.
            below: Option<f32>,
            /// What an int is.
            equal: Option<i32>,
            /// What an int is not.
            not_equal: OneOrMore<i32>,
        }
    }
}

names! {
    /// How a cross-fade gathers pace and loses it.
    EasingName, "easing" {
        /// It starts and ends gently. This is the default.
        InOut,
        /// It goes at an even pace.
        Linear,
        /// It starts gently.
        In,
        /// It ends gently.
        Out,
    }
}

object! {
    /// A part of the body that blends in less than the transition's time.
    JointTime {
        required {
            /// A node and all below it.
            subtree: NodeEntry,
            /// The time that they take.
            seconds: f32,
        }
        optional {}
    }
}
