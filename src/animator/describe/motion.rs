//! Motions and machines, each of which may hold the other.

use std::ops::Range;

use glam::Vec2;

use super::action_options::ActionOptions;
use super::root_source::RootMotionSource;
use super::transition::Transition;
use crate::anatomy::opposite_name;
use crate::animator::graph::{EventValue, Repeat};
use crate::clip::Clip;
use crate::error::Origin;
use crate::pose::Pose;
use crate::skeleton::NodeRef;

/// What a state or a layer plays: a clip, a blend space, a choice, a state machine, or nothing.
///
/// A clip's name, a [`Clip`] and a [`Machine`] each convert into one. Times are in the clip's own
/// seconds. A setting that does not apply to the kind of motion is an error when the graph is built.
#[derive(Clone, Debug)]
pub struct Motion {
    pub(in crate::animator) source: Source,
    pub(in crate::animator) speed: f32,
    pub(in crate::animator) speed_parameter: Option<String>,
    pub(in crate::animator) time_parameter: Option<String>,
    /// Of a clip.
    pub(in crate::animator) is_mirrored: bool,
    /// By default a state loops, and an action plays once.
    pub(in crate::animator) repeat: Option<Repeat>,
    pub(in crate::animator) range: Option<Range<f32>>,
    pub(in crate::animator) events: Vec<Moment>,
    pub(in crate::animator) windows: Vec<Span>,
    pub(in crate::animator) markers: Vec<Moment>,
    pub(in crate::animator) curves: Vec<(String, Vec<(f32, f32)>)>,
    pub(in crate::animator) feet: Vec<NodeRef>,
    pub(in crate::animator) root_motion: Option<RootMotionSource>,
    /// Of an action.
    pub(in crate::animator) layer: Option<String>,
    pub(in crate::animator) options: Option<ActionOptions>,
    pub(in crate::animator) origin: Origin,
    /// Makes the clip, or whichever replaces it, additive. Code makes its clips so by itself.
    pub(in crate::animator) difference_from: Option<Reference>,
}

#[derive(Clone, Debug)]
#[cfg_attr(
    not(feature = "json"),
    expect(dead_code, reason = "only files have one")
)]
pub(in crate::animator) enum Reference {
    /// The clip itself at this time.
    Own(f32),
    Pose(Box<Pose>),
}

#[derive(Clone, Debug)]
pub(in crate::animator) struct Moment {
    pub seconds: f32,
    pub name: String,
    pub value: Option<EventValue>,
}

#[derive(Clone, Debug)]
pub(in crate::animator) struct Span {
    pub seconds: Range<f32>,
    pub name: String,
}

#[derive(Clone, Debug)]
pub(in crate::animator) enum Source {
    Nothing,
    Named(String),
    Clip(Clip),
    Space {
        /// One or two.
        parameters: Vec<String>,
        motions: Vec<Motion>,
        /// Of each motion, among the parameters' values. None to place them by their ground speeds.
        places: Option<Vec<Vec2>>,
    },
    Choice {
        motions: Vec<Motion>,
        chooser: Chooser,
    },
    Machine(Machine),
    Gaits(Vec<Motion>),
    /// With its tag.
    Matching(Option<String>),
}

#[derive(Clone, Debug)]
pub(in crate::animator) enum Chooser {
    /// Each motion's, in any unit.
    Chances(Vec<f32>),
    Parameter(String),
}

impl Motion {
    fn new(source: Source) -> Self {
        Self {
            source,
            speed: 1.0,
            speed_parameter: None,
            time_parameter: None,
            is_mirrored: false,
            curves: Vec::new(),
            layer: None,
            options: None,
            repeat: None,
            range: None,
            events: Vec::new(),
            markers: Vec::new(),
            windows: Vec::new(),
            feet: Vec::new(),
            root_motion: None,
            origin: Origin::default(),
            difference_from: None,
        }
    }

    /// The model's clip with this name, looping.
    pub fn clip(name: &str) -> Self {
        Self::new(Source::Named(name.to_owned()))
    }

    /// Plays nothing, so that the layers below show through.
    pub fn none() -> Self {
        Self::new(Source::Nothing)
    }

    /// Blends the two clips whose places are nearest to a float parameter, on either side. Clips
    /// of different lengths keep in step. In place of a clip there may be another blend space, and
    /// so on; all their clips share one phase.
    pub fn blend_1d(
        parameter: &str,
        clips: impl IntoIterator<Item = (f32, impl Into<Self>)>,
    ) -> Self {
        let placed = clips
            .into_iter()
            .map(|(place, clip)| (Vec2::X * place, clip.into()));
        Self::space(&[parameter], placed)
    }

    /// As [`blend_1d`](Self::blend_1d), with each clip placed at its ground speed. That is the speed
    /// of its root motion or, for a clip in place, what [`sync_feet`](Self::sync_feet) finds.
    pub fn blend_by_speed(
        parameter: &str,
        clips: impl IntoIterator<Item = impl Into<Self>>,
    ) -> Self {
        Self::new(Source::Space {
            parameters: vec![parameter.to_owned()],
            motions: clips.into_iter().map(Into::into).collect(),
            places: None,
        })
    }

    /// Blends the three clips whose places surround the point of two float parameters. A point
    /// outside them all counts as the nearest point on their outline.
    pub fn blend_2d(
        parameters: [&str; 2],
        clips: impl IntoIterator<Item = (impl Into<Vec2>, impl Into<Self>)>,
    ) -> Self {
        let placed = clips
            .into_iter()
            .map(|(place, clip)| (place.into(), clip.into()));
        Self::space(&parameters, placed)
    }

    /// An idle, any gaits, and any clips that start, stop or turn on the spot, in any order, for a humanoid
    /// [character](crate::Character::steer) to be steered with. Each is [measured](crate::locomotion) to tell what it is. An animator
    /// without a character shows the idle.
    pub fn gaits(clips: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::new(Source::Gaits(clips.into_iter().map(Into::into).collect()))
    }

    /// Plays whichever moments of the [asset's database](crate::Asset::with_database) best suit how a humanoid
    /// [character](crate::Character::steer) is steered. They are among the takes with this `tag`, or with `None` among those
    /// that have none. An animator without a character shows one standing pose.
    pub fn matching<'a>(tag: impl Into<Option<&'a str>>) -> Self {
        Self::new(Source::Matching(tag.into().map(str::to_owned)))
    }

    /// Plays one of these clips or blend spaces, each as often as its number says. It is drawn from the animator's
    /// [seed](crate::Animator::set_seed) whenever the state or the action starts, and in a looping state at the end of each cycle.
    pub fn random(motions: impl IntoIterator<Item = (f32, impl Into<Self>)>) -> Self {
        let (chances, motions) = motions
            .into_iter()
            .map(|(chance, motion)| (chance, motion.into()))
            .unzip();
        Self::new(Source::Choice {
            motions,
            chooser: Chooser::Chances(chances),
        })
    }

    /// Plays the clip or blend space whose number, from 0, is an int or bool parameter's value, or nearest to it. A looping
    /// state follows the parameter, with a cross-fade in step. Anything else keeps what it started with.
    pub fn select(parameter: &str, motions: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::new(Source::Choice {
            motions: motions.into_iter().map(Into::into).collect(),
            chooser: Chooser::Parameter(parameter.to_owned()),
        })
    }

    fn space(parameters: &[&str], placed: impl Iterator<Item = (Vec2, Self)>) -> Self {
        let (places, motions) = placed.unzip();
        Self::new(Source::Space {
            parameters: parameters.iter().map(|&name| name.to_owned()).collect(),
            motions,
            places: Some(places),
        })
    }

    /// Plays a clip or a blend space this many times as fast. Below 0 it plays from its end.
    #[must_use]
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Also multiplies a state's speed by a float or int parameter.
    #[must_use]
    pub fn speed_from(self, parameter: &str) -> Self {
        Self {
            speed_parameter: Some(parameter.to_owned()),
            ..self
        }
    }

    /// Stops a state's own clock, and shows the share of its length, from 0 to 1, that a float parameter gives: a bow as far
    /// as it is drawn. Events fire, and root motion comes, as the parameter moves.
    #[must_use]
    pub fn time_from(self, parameter: &str) -> Self {
        Self {
            time_parameter: Some(parameter.to_owned()),
            ..self
        }
    }

    /// Swaps left and right in all its clips, with their root motion. Sided names that it has by now, such as an event
    /// `foot.L`, swap too.
    #[must_use]
    pub fn mirrored(mut self) -> Self {
        self.mirror();
        self
    }

    fn mirror(&mut self) {
        let moments = self
            .events
            .iter_mut()
            .chain(&mut self.markers)
            .map(|moment| &mut moment.name);
        let windows = self.windows.iter_mut().map(|window| &mut window.name);
        for name in moments
            .chain(windows)
            .chain(self.curves.iter_mut().map(|curve| &mut curve.0))
        {
            *name = opposite_name(name);
        }
        match &mut self.source {
            Source::Nothing => {}
            Source::Named(_) | Source::Clip(_) | Source::Matching(_) => self.is_mirrored ^= true,
            Source::Space { motions, .. }
            | Source::Choice { motions, .. }
            | Source::Gaits(motions) => motions.iter_mut().for_each(Self::mirror),
            Source::Machine(machine) => {
                machine
                    .states
                    .iter_mut()
                    .for_each(|(_, motion)| motion.mirror());
                machine.transitions.iter_mut().for_each(Transition::mirror);
            }
        }
    }

    /// Sets what happens at the end of a clip or a blend space.
    #[must_use]
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self {
            repeat: Some(repeat),
            ..self
        }
    }

    /// Short for `repeat(Repeat::Once)`.
    #[must_use]
    pub fn once(self) -> Self {
        self.repeat(Repeat::Once)
    }

    /// Plays only this part of a clip.
    #[must_use]
    pub fn range(self, seconds: Range<f32>) -> Self {
        Self {
            range: Some(seconds),
            ..self
        }
    }

    /// Adds an event to a clip, which fires each time that playback crosses `time`.
    #[must_use]
    pub fn event(mut self, time: f32, name: &str) -> Self {
        self.events.push(Moment {
            seconds: time,
            name: name.to_owned(),
            value: None,
        });
        self
    }

    /// As [`event`](Self::event), with a number or a text for it to carry. Among blended clips, the one that times the
    /// event gives the value.
    #[must_use]
    pub fn event_with(mut self, time: f32, name: &str, value: impl Into<EventValue>) -> Self {
        self.events.push(Moment {
            seconds: time,
            name: name.to_owned(),
            value: Some(value.into()),
        });
        self
    }

    /// Gives a clip a [curve](crate::Animator::curve) of these times and values, in place of any of that name that it has.
    #[must_use]
    pub fn curve(mut self, name: &str, keys: impl IntoIterator<Item = (f32, f32)>) -> Self {
        self.curves
            .push((name.to_owned(), keys.into_iter().collect()));
        self
    }

    /// Names a span of a clip, such as a hitbox or a combo chance. It is open while playback is
    /// within it and the state has not been left, and events report its opening and its closing.
    #[must_use]
    pub fn window(mut self, seconds: Range<f32>, name: &str) -> Self {
        self.windows.push(Span {
            seconds,
            name: name.to_owned(),
        });
        self
    }

    /// Marks a moment of a clip, such as a footfall. The clips of a looping blend space reach
    /// markers of the same name together, so those that have any need the same cycle of names, which
    /// each may go through any number of times.
    #[must_use]
    pub fn sync_marker(mut self, time: f32, name: &str) -> Self {
        self.markers.push(Moment {
            seconds: time,
            name: name.to_owned(),
            value: None,
        });
        self
    }

    /// Gives a clip, or each clip of a blend space, that has no markers one wherever these nodes touch down,
    /// as [`Clip::foot_contacts`] finds it, under the name that is given here. A clip in which they never lift,
    /// such as a long idle, keeps its own pace while the gaits go round several times. Between two
    /// gaits, the cycle is timed so that the ground speed is the weighted mean of theirs.
    #[must_use]
    pub fn sync_feet(mut self, feet: impl IntoIterator<Item = impl Into<NodeRef>>) -> Self {
        self.feet.extend(feet.into_iter().map(Into::into));
        self
    }

    /// Sets where this state's or action's root motion comes from, in place of the
    /// [graph's](crate::animator::GraphBuilder::root_motion).
    #[must_use]
    pub fn root_motion(self, source: RootMotionSource) -> Self {
        Self {
            root_motion: Some(source),
            ..self
        }
    }

    /// Sets the layer that an action plays on, in place of the first.
    #[must_use]
    pub fn on_layer(self, layer: &str) -> Self {
        Self {
            layer: Some(layer.to_owned()),
            ..self
        }
    }

    /// Sets the blends and the other options that [`Animator::perform`](crate::Animator::perform) plays an action with.
    #[must_use]
    pub fn action_options(self, options: ActionOptions) -> Self {
        Self {
            options: Some(options),
            ..self
        }
    }

    /// Appends the name of every clip that it plays.
    pub(in crate::animator) fn list_clips<'a>(&'a self, names: &mut Vec<&'a str>) {
        match &self.source {
            Source::Nothing | Source::Matching(_) => {}
            Source::Named(name) => names.push(name),
            Source::Clip(clip) => names.push(clip.name()),
            Source::Space { motions, .. }
            | Source::Choice { motions, .. }
            | Source::Gaits(motions) => motions.iter().for_each(|motion| motion.list_clips(names)),
            Source::Machine(machine) => machine
                .states
                .iter()
                .for_each(|(_, motion)| motion.list_clips(names)),
        }
    }

    /// The names of the settings that are in use.
    pub(in crate::animator) fn settings(&self) -> impl Iterator<Item = &'static str> {
        let in_use = [
            ("speed", self.speed != 1.0),
            ("speed_from", self.speed_parameter.is_some()),
            (
                "repeat",
                self.repeat.is_some_and(|repeat| repeat != Repeat::Loop),
            ),
            ("time_from", self.time_parameter.is_some()),
            ("curve", !self.curves.is_empty()),
            ("on_layer", self.layer.is_some()),
            ("action_options", self.options.is_some()),
            ("range", self.range.is_some()),
            ("event", !self.events.is_empty()),
            ("window", !self.windows.is_empty()),
            ("sync_marker", !self.markers.is_empty()),
            ("sync_feet", !self.feet.is_empty()),
            ("root_motion", self.root_motion.is_some()),
        ];
        in_use
            .into_iter()
            .filter_map(|(name, used)| used.then_some(name))
    }
}

/// States, and the transitions between them. It starts in its first state.
///
/// A state may be another machine. Its states are then named `outer/inner`, and the outer
/// machine's transitions may use those names too.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub(in crate::animator) states: Vec<(String, Motion)>,
    pub(in crate::animator) transitions: Vec<Transition>,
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

impl From<&str> for Motion {
    fn from(name: &str) -> Self {
        Self::clip(name)
    }
}

impl From<&String> for Motion {
    fn from(name: &String) -> Self {
        Self::clip(name)
    }
}

impl From<&Clip> for Motion {
    fn from(clip: &Clip) -> Self {
        Self::new(Source::Clip(clip.clone()))
    }
}

impl From<Clip> for Motion {
    fn from(clip: Clip) -> Self {
        Self::new(Source::Clip(clip))
    }
}

impl From<Machine> for Motion {
    fn from(machine: Machine) -> Self {
        Self::new(Source::Machine(machine))
    }
}
