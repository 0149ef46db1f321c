//! A state: a blend tree of clips, and how it plays.

use std::sync::Arc;

use glam::BVec3;

use super::blend_space::{BlendSpace, Child, Corners};
use super::choice::Choice;
use super::clip_node::{ClipNode, Marker};
use super::event_groups::EventGroups;
use super::event_value::EventValue;
use super::name::{EventId, Name};
use super::parameter::Value;
use super::repeat::Repeat;
use crate::error::{Error, find_name};
use crate::locomotion::Locomotion;
use crate::locomotion::matching::Matching;

/// The events of a state that is steered, as its left and its right foot land.
pub(in crate::animator) const FOOTFALLS: [&str; 2] = ["leftFoot", "rightFoot"];

#[derive(Debug)]
pub(in crate::animator) struct State {
    pub name: Name,
    /// None for an empty state.
    pub root: Option<Child>,
    pub clips: Box<[ClipNode]>,
    pub spaces: Vec<BlendSpace>,
    pub repeat: Repeat,
    pub speed: f32,
    pub speed_parameter: Option<usize>,
    /// The phase is this parameter's value, and the speed is 0.
    pub time_parameter: Option<usize>,
    pub choice: Option<Arc<Choice>>,
    /// A character chooses among all its clips but the last, which is the idle as it shows without one.
    pub locomotion: Option<Box<Locomotion>>,
    /// Its number among the choice's variants, which follow one another; 0 without a choice.
    pub variant: u16,
    /// Those of its windows, and then those of its events.
    pub names: Vec<Name>,
    pub window_count: usize,
    /// Those that its events carry, each with the index of its event's name.
    pub values: Vec<(u16, EventValue)>,
    /// The names of its clips' curves.
    pub curves: Vec<String>,
    pub event_groups: EventGroups,
    /// By rising phase.
    pub markers: Vec<Marker>,
    pub root_motion: Option<RootSettings>,
    /// Whether any clip goes round more than once in a cycle.
    pub has_inner_loops: bool,
    pub content: Content,
    /// Of its name and all its settings.
    pub fingerprint: u64,
}

/// What a state's clips hold, and a layer takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::animator) enum Content {
    Poses,
    Differences,
    /// Their rotations are turns in model space.
    ModelSpaceDifferences,
}

impl Content {
    #[inline]
    pub fn is_additive(self) -> bool {
        self != Self::Poses
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::animator) struct RootSettings {
    pub node: usize,
    pub axes: BVec3,
    pub unblended: bool,
}

impl State {
    /// Labels count its names, and then its values.
    pub fn label(&self, label: u16) -> (&Name, Option<&EventValue>) {
        match usize::from(label).checked_sub(self.names.len()) {
            Some(index) => (
                &self.names[usize::from(self.values[index].0)],
                Some(&self.values[index].1),
            ),
            None => (&self.names[usize::from(label)], None),
        }
    }

    pub fn empty(name: &str) -> Self {
        Self {
            name: Name::new(name),
            root: None,
            clips: Box::default(),
            spaces: Vec::new(),
            repeat: Repeat::Loop,
            speed: 1.0,
            speed_parameter: None,
            names: Vec::new(),
            window_count: 0,
            event_groups: EventGroups::default(),
            markers: Vec::new(),
            root_motion: None,
            has_inner_loops: false,
            content: Content::Poses,
            time_parameter: None,
            choice: None,
            locomotion: None,
            variant: 0,
            values: Vec::new(),
            curves: Vec::new(),
            fingerprint: 0,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    #[inline]
    pub fn matching(&self) -> Option<&Matching> {
        self.locomotion.as_ref()?.matching()
    }

    /// Its clips, but for takes, which are not played as they are.
    pub fn plain_clips(&self) -> &[ClipNode] {
        &self.clips[self.matching().map_or(0, |_| self.clips.len() - 1)..]
    }

    /// None if it is empty, or a blend.
    #[inline]
    pub fn only_clip(&self) -> Option<&ClipNode> {
        match &*self.clips {
            [only] => Some(only),
            _ => None,
        }
    }

    #[inline]
    pub fn has_events(&self) -> bool {
        self.names.len() > self.window_count
    }

    pub fn windows(&self) -> &[Name] {
        &self.names[..self.window_count]
    }

    /// The id of a name that one of these states has, or one of their events or windows.
    pub fn find_event<'a>(
        states: impl Iterator<Item = &'a Self> + Clone,
        name: &str,
    ) -> Result<EventId, Error> {
        let names = states.flat_map(|state| state.names.iter().chain([&state.name]));
        find_name(
            "event or window",
            name,
            names.map(|name| name.text.as_str()),
        )?;
        Ok(EventId::of(name))
    }

    /// The set that holds just the window with this name; empty if the state has none.
    pub fn window_bit(&self, id: EventId) -> u32 {
        self.windows()
            .iter()
            .position(|name| name.id == id)
            .map_or(0, |bit| 1 << bit)
    }

    #[inline(always)]
    pub fn weights<'a>(&'a self, parameters: &'a [Value]) -> Weights<'a> {
        const NONE: (Child, f32) = (Child::Clip(0), 0.0);
        let top = match self.root {
            Some(Child::Space(space)) => self.corners(&self.spaces[space as usize], parameters),
            Some(clip) => [(clip, 1.0), NONE, NONE],
            None => [NONE; 3],
        };
        Weights {
            state: self,
            parameters,
            top,
        }
    }

    /// The weights of one of its spaces.
    #[inline(always)]
    pub fn corners(&self, space: &BlendSpace, parameters: &[Value]) -> Corners {
        if space.is_directional {
            self.directional_corners(space, parameters)
        } else {
            space.corners(parameters)
        }
    }

    #[inline(never)]
    fn directional_corners(&self, space: &BlendSpace, parameters: &[Value]) -> Corners {
        space.even_out_strides(space.corners(parameters), |child| match child {
            Child::Clip(clip) => self.clips[clip as usize].stride,
            Child::Space(inner) => {
                let mut stride = 0.0;
                self.descend(parameters, inner, 1.0, &mut |node, weight| {
                    stride += node.stride * f64::from(weight)
                });
                stride
            }
        })
    }

    /// How many times their own pace its clips play at, to go beyond the fastest of a blend by speed.
    #[inline]
    pub fn haste(&self, parameters: &[Value]) -> f64 {
        match self.root {
            Some(root)
                if self
                    .spaces
                    .iter()
                    .any(|space| space.haste(parameters) > 1.0) =>
            {
                self.haste_of(root, parameters)
            }
            _ => 1.0,
        }
    }

    #[cold]
    fn haste_of(&self, child: Child, parameters: &[Value]) -> f64 {
        let Child::Space(space) = child else {
            return 1.0;
        };
        let space = &self.spaces[space as usize];
        let inner = self
            .corners(space, parameters)
            .into_iter()
            .filter(|&(_, weight)| weight > 0.0);
        let inner: f64 = inner
            .map(|(child, weight)| f64::from(weight) * (self.haste_of(child, parameters) - 1.0))
            .sum();
        space.haste(parameters) * (1.0 + inner)
    }

    /// Not a method of [`Weights`], which would then have to be in memory for every step.
    #[inline(never)]
    fn descend<'a>(
        &'a self,
        parameters: &[Value],
        space: u32,
        outer: f32,
        visit: &mut dyn FnMut(&'a ClipNode, f32),
    ) {
        for (child, inner) in self.corners(&self.spaces[space as usize], parameters) {
            match child {
                _ if outer * inner <= 0.0 => {}
                Child::Clip(clip) => visit(&self.clips[clip as usize], outer * inner),
                Child::Space(space) => self.descend(parameters, space, outer * inner, visit),
            }
        }
    }
}

/// A state's clips that have weight, for one set of parameters.
#[derive(Clone, Copy)]
pub(in crate::animator) struct Weights<'a> {
    pub state: &'a State,
    parameters: &'a [Value],
    /// Worked out once, since most trees have no second level.
    top: Corners,
}

impl<'a> Weights<'a> {
    /// The weights sum to 1, unless the state is empty.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(&'a ClipNode, f32)) {
        for &(child, weight) in &self.top {
            match child {
                _ if weight <= 0.0 => {}
                Child::Clip(clip) => visit(&self.state.clips[clip as usize], weight),
                Child::Space(space) => {
                    self.state
                        .descend(self.parameters, space, weight, &mut visit)
                }
            }
        }
    }

    /// The same, with each clip's index in the state.
    #[inline(always)]
    pub fn for_each_index(&self, mut visit: impl FnMut(usize, f32)) {
        self.for_each(|node, weight| {
            let index = self.state.clips.element_offset(node);
            visit(index.expect("the clip is the state's"), weight);
        });
    }

    /// As [`State::haste`].
    #[inline]
    pub fn haste(&self) -> f64 {
        self.state.haste(self.parameters)
    }

    /// The phase that a parameter asks for, if the state's time comes from one.
    #[inline]
    pub fn given_phase(&self) -> Option<f64> {
        Some(
            self.parameters[self.state.time_parameter?]
                .number()
                .clamp(0.0, 1.0),
        )
    }

    /// How many times its clips go round in a cycle, by weight. Exit times count those, so that they
    /// do not depend on a clip without weight.
    #[inline]
    pub fn loops(&self) -> f64 {
        if !self.state.has_inner_loops {
            return 1.0;
        }
        let mut loops = 0.0;
        self.for_each(|node, weight| loops += f64::from(node.loops) * f64::from(weight));
        loops
    }
}
