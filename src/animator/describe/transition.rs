use crate::anatomy::opposite_name;
use crate::animator::graph::Easing;
use crate::animator::graph::transition::{Blend, Start, Test};
use crate::error::Origin;
use crate::skeleton::NodeRef;

/// A way from one state to another, taken when all its conditions hold.
///
/// One that waits for nothing (no condition, exit time, marker, phase or window) is taken at the state's end.
/// By default it is a cross-fade of 0.2 seconds, which another transition may interrupt.
#[derive(Clone, Debug)]
pub struct Transition {
    /// None for any state.
    pub(in crate::animator) from: Option<Vec<String>>,
    pub(in crate::animator) to: String,
    /// It is taken when all the conditions of any one of these hold. There is at least one.
    pub(in crate::animator) alternatives: Vec<Vec<(String, Test)>>,
    pub(in crate::animator) exit_time: Option<f32>,
    pub(in crate::animator) exit_seconds: Option<f32>,
    pub(in crate::animator) joint_times: Vec<(NodeRef, f32)>,
    pub(in crate::animator) blend: Blend,
    pub(in crate::animator) except: Vec<String>,
    pub(in crate::animator) marker: Option<String>,
    pub(in crate::animator) phase: Option<f32>,
    pub(in crate::animator) during: Option<String>,
    pub(in crate::animator) start: Start,
    pub(in crate::animator) origin: Origin,
}

impl Transition {
    /// From one state to another. Leaving a machine means leaving any of its states, and entering
    /// one means entering its first.
    pub fn new(from: &str, to: &str) -> Self {
        Self::from_each([from], to)
    }

    /// As [`new`](Self::new), from each of several states or machines.
    pub fn from_each(from: impl IntoIterator<Item = impl AsRef<str>>, to: &str) -> Self {
        Self {
            from: Some(
                from.into_iter()
                    .map(|state| state.as_ref().to_owned())
                    .collect(),
            ),
            ..Self::from_any(to)
        }
    }

    /// From any state of the machine. Only one with a trigger can restart `to` itself.
    pub fn from_any(to: &str) -> Self {
        Self {
            from: None,
            to: to.to_owned(),
            alternatives: vec![Vec::new()],
            exit_seconds: None,
            joint_times: Vec::new(),
            exit_time: None,
            blend: Blend::new(0.2, false),
            except: Vec::new(),
            marker: None,
            phase: None,
            during: None,
            start: Start::Beginning,
            origin: Origin::default(),
        }
    }

    /// Does not leave these states or machines.
    #[must_use]
    pub fn except(mut self, states: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.except
            .extend(states.into_iter().map(|state| state.as_ref().to_owned()));
        self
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

    /// Needs a float or int parameter to be above `threshold`.
    #[must_use]
    pub fn when_above(self, parameter: &str, threshold: f32) -> Self {
        self.needing(parameter, Test::Above(threshold))
    }

    /// Needs a float or int parameter to be below `threshold`.
    #[must_use]
    pub fn when_below(self, parameter: &str, threshold: f32) -> Self {
        self.needing(parameter, Test::Below(threshold))
    }

    /// Needs an int parameter to have this value.
    #[must_use]
    pub fn when_equal(self, parameter: &str, value: i32) -> Self {
        self.needing(parameter, Test::Equal(value))
    }

    /// Needs an int parameter to have any other value.
    #[must_use]
    pub fn when_not_equal(self, parameter: &str, value: i32) -> Self {
        self.needing(parameter, Test::NotEqual(value))
    }

    /// Starts another set of conditions on parameters, which will do in place of those so far. Windows, markers and exit
    /// times hold for every set.
    #[must_use]
    pub fn or(mut self) -> Self {
        self.alternatives.push(Vec::new());
        self
    }

    /// Needs one of the state's [windows](super::Motion::window) to be open.
    #[must_use]
    pub fn during(self, window: &str) -> Self {
        Self {
            during: Some(window.to_owned()),
            ..self
        }
    }

    /// Waits until playback reaches a [sync marker](super::Motion::sync_marker) of this name, such as
    /// a footfall, or until a state that plays once has finished.
    #[must_use]
    pub fn at_marker(self, marker: &str) -> Self {
        Self {
            marker: Some(marker.to_owned()),
            ..self
        }
    }

    /// Waits likewise for this share of the state's length, from 0 to 1, in whichever cycle comes next.
    #[must_use]
    pub fn at_phase(self, share: f32) -> Self {
        Self {
            phase: Some(share),
            ..self
        }
    }

    /// Enters the new state as far past a sync marker as the old one is past a marker of that name.
    /// Without such markers, it enters as far through its loop.
    #[must_use]
    pub fn in_step(self) -> Self {
        Self {
            start: Start::InStep,
            ..self
        }
    }

    /// Enters the new state this many seconds in.
    #[must_use]
    pub fn starting_at(self, seconds: f32) -> Self {
        Self {
            start: Start::Seconds(seconds),
            ..self
        }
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

    /// Sets an exit time in seconds of playback since the state was entered, whatever its length and speed. When leaving a
    /// machine, only its final states count.
    #[must_use]
    pub fn after_seconds(self, seconds: f32) -> Self {
        Self {
            exit_seconds: Some(seconds),
            ..self
        }
    }

    /// Cross-fades, with both states playing. 0 is a cut.
    #[must_use]
    pub fn cross_fade(mut self, seconds: f32) -> Self {
        self.blend.seconds = seconds;
        self.blend.inertial = false;
        self
    }

    /// Plays only the new state, and lets the difference from the old pose and its velocity die
    /// away over `seconds`.
    #[must_use]
    pub fn inertialize(mut self, seconds: f32) -> Self {
        self.blend.seconds = seconds;
        self.blend.inertial = true;
        self
    }

    /// Sets how a cross-fade gathers pace and loses it.
    #[must_use]
    pub fn easing(mut self, easing: Easing) -> Self {
        self.blend.easing = easing;
        self
    }

    /// Has a node, or a humanoid's bone, and all below it blend in fewer seconds than the rest: the legs before the arms. Each
    /// further call goes over those before it. Root motion takes the whole length.
    #[must_use]
    pub fn joint_time(mut self, top: impl Into<NodeRef>, seconds: f32) -> Self {
        self.joint_times.push((top.into(), seconds));
        self
    }

    /// Lets no other transition of the layer start until this one is over.
    #[must_use]
    pub fn uninterruptible(mut self) -> Self {
        self.blend.interruptible = false;
        self
    }

    /// For a machine whose clips are mirrored.
    pub(super) fn mirror(&mut self) {
        for name in self.marker.iter_mut().chain(&mut self.during) {
            *name = opposite_name(name);
        }
        for (node, _) in &mut self.joint_times {
            if let Some(name) = node.name() {
                *node = opposite_name(name).into();
            }
        }
    }

    fn needing(mut self, parameter: &str, test: Test) -> Self {
        let last = self.alternatives.len() - 1;
        self.alternatives[last].push((parameter.to_owned(), test));
        self
    }
}
