use std::ops::Range;

use glam::Vec2;

use super::Machine;
use crate::clip::Clip;
use crate::skeleton::NodeRef;

/// What happens at the end of a motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeat {
    /// It starts again.
    #[default]
    Loop,
    /// It holds its last pose.
    Once,
    /// It plays back to its start, and so on.
    PingPong,
}

/// What a state or a layer plays: a clip, a blend space, a state machine, or nothing.
///
/// A clip's name, a [`Clip`] and a [`Machine`] each convert into one. Times are in the clip's own
/// seconds. A setting that does not apply to the kind of motion is an error when the graph is built.
#[derive(Clone, Debug)]
pub struct Motion {
    pub(super) source: Source,
    pub(super) speed: f32,
    pub(super) repeat: Repeat,
    pub(super) range: Option<Range<f32>>,
    pub(super) events: Vec<(f32, String)>,
    pub(super) markers: Vec<(f32, String)>,
    pub(super) feet: Vec<NodeRef>,
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    Nothing,
    Named(String),
    Clip(Clip),
    /// One parameter or two, and each motion's place among their values.
    Space(Vec<String>, Vec<(Vec2, Motion)>),
    Machine(Machine),
}

impl Motion {
    fn new(source: Source) -> Self {
        Self {
            source,
            speed: 1.0,
            repeat: Repeat::Loop,
            range: None,
            events: Vec::new(),
            markers: Vec::new(),
            feet: Vec::new(),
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
    /// of different lengths keep in step.
    pub fn blend_1d(
        parameter: &str,
        clips: impl IntoIterator<Item = (f32, impl Into<Self>)>,
    ) -> Self {
        let clips = clips
            .into_iter()
            .map(|(place, clip)| (Vec2::X * place, clip.into()));
        Self::new(Source::Space(vec![parameter.to_owned()], clips.collect()))
    }

    /// Blends the three clips whose places surround the point of two float parameters. A point
    /// outside them all counts as the nearest point on their outline.
    pub fn blend_2d(
        parameters: [&str; 2],
        clips: impl IntoIterator<Item = (impl Into<Vec2>, impl Into<Self>)>,
    ) -> Self {
        let clips = clips
            .into_iter()
            .map(|(place, clip)| (place.into(), clip.into()));
        Self::new(Source::Space(
            parameters.map(str::to_owned).into(),
            clips.collect(),
        ))
    }

    /// Plays a clip or a blend space this many times as fast. Below 0 it plays from its end.
    #[must_use]
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets what happens at the end of a clip or a blend space.
    #[must_use]
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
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
        self.events.push((time, name.to_owned()));
        self
    }

    /// Marks a moment of a clip, such as a footfall. The clips of a looping blend space reach
    /// markers of the same name together, so those that have any need the same cycle of names.
    #[must_use]
    pub fn sync_marker(mut self, time: f32, name: &str) -> Self {
        self.markers.push((time, name.to_owned()));
        self
    }

    /// Gives each clip of a blend space that has no markers one wherever these nodes touch down,
    /// as [`Clip::foot_contacts`] finds it, named after the node. A clip in which they never lift,
    /// such as a long idle, keeps its own pace while the gaits go round several times.
    #[must_use]
    pub fn sync_feet(mut self, feet: impl IntoIterator<Item = impl Into<NodeRef>>) -> Self {
        self.feet.extend(feet.into_iter().map(Into::into));
        self
    }

    /// The first setting in use that is not among `allowed`.
    pub(super) fn misplaced_setting(&self, allowed: &[&str]) -> Option<&'static str> {
        let in_use = [
            ("speed", self.speed != 1.0),
            ("repeat", self.repeat != Repeat::Loop),
            ("range", self.range.is_some()),
            ("event", !self.events.is_empty()),
            ("sync_marker", !self.markers.is_empty()),
            ("sync_feet", !self.feet.is_empty()),
        ];
        in_use
            .into_iter()
            .find(|(name, used)| *used && !allowed.contains(name))
            .map(|(name, _)| name)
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
