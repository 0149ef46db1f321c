//! What an animator is doing.

use glam::Vec2;

use super::wording::requirements;
use crate::animator::evaluate::curves::weight_of_layer;
use crate::animator::graph::blend_space::{BlendSpace, Child};
use crate::animator::graph::parameter::{Trigger, Value};
use crate::animator::graph::state::State;
use crate::animator::state::fade_stack::FadeStack;
use crate::animator::state::history::{Cause, Change, History};
use crate::animator::state::inertia::InertiaStage;
use crate::animator::state::playhead::{NOTHING, Playhead};
use crate::animator::state::view::View;

/// An animator at one instant, from [`Animator::trace`](crate::Animator::trace). It prints as a few
/// lines for each layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// All of the graph's.
    pub parameters: Vec<ParameterTrace>,
    /// The base layer first.
    pub layers: Vec<LayerTrace>,
}

/// A parameter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParameterTrace {
    /// Its name.
    pub name: String,
    /// Its value.
    pub reading: Reading,
}

/// The value of a parameter of any kind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reading {
    /// A float.
    #[non_exhaustive]
    Float {
        /// What the graph sees.
        now: f32,
        /// What it was set to, which a damped one is still on its way to.
        target: f32,
    },
    /// An int.
    Int(i32),
    /// A bool.
    Bool(bool),
    /// Whether a trigger is set.
    Trigger(bool),
}

/// A layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerTrace {
    /// Its name.
    pub name: String,
    /// From 0 to 1.
    pub weight: f32,
    /// Oldest first: those that are fading out, and last the one that it is in.
    pub states: Vec<MotionTrace>,
    /// Those that play over the states, oldest first.
    pub actions: Vec<MotionTrace>,
    /// The names of the windows that are open.
    pub open_windows: Vec<String>,
    /// The seconds until an inertial blend has died away; 0 without one.
    pub inertia_left: f32,
    /// Up to the last four, oldest first. A graph without transitions has none before
    /// [`reserve_trace`](crate::Animator::reserve_trace).
    pub changes: Vec<ChangeTrace>,
}

/// A state or an action that is playing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionTrace {
    /// Its name.
    pub name: String,
    /// Its share of the layer, apart from the layer's own weight.
    pub weight: f32,
    /// How many seconds into it playback is.
    pub time: f32,
    /// Its length in seconds, at a speed of 1.
    pub duration: f32,
    /// Those that have weight.
    pub clips: Vec<ClipTrace>,
    /// Its blend spaces, the outermost first.
    pub spaces: Vec<SpaceTrace>,
}

/// A clip of a state or an action.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipTrace {
    /// Its name.
    pub name: String,
    /// Its share of the state.
    pub weight: f32,
    /// The time at which it is sampled, in its own seconds.
    pub time: f32,
}

/// A blend space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpaceTrace {
    /// The names of its one or two parameters.
    pub parameters: Vec<String>,
    /// Their values; y is 0 if there is one.
    pub point: Vec2,
    /// One for each of its motions.
    pub places: Vec<PlaceTrace>,
    /// Indices of the places that are blended together, in two dimensions.
    pub triangles: Vec<[u32; 3]>,
}

/// A motion in a blend space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlaceTrace {
    /// The name of its clip; none for another blend space.
    pub clip: Option<String>,
    /// Where it lies.
    pub point: Vec2,
    /// Its share of the space.
    pub weight: f32,
}

/// A change of state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChangeTrace {
    /// The state that was left; none if a new graph took it away.
    pub from: Option<String>,
    /// How many seconds into that state it was left.
    pub left_at: f32,
    /// The state that was entered.
    pub to: String,
    /// Its index among the layer's [transitions](super::LayerOutline::transitions); none if it was no transition.
    pub transition: Option<usize>,
    /// Why, in words, such as `speed > 0.5 (it was 0.62), at marker foot.L`.
    pub reason: String,
}

impl Trace {
    pub(in crate::animator) fn of(view: View<'_>) -> Self {
        let parameters = view.graph.parameters.iter().zip(&view.playback.parameters);
        Self {
            parameters: parameters
                .map(|(parameter, &value)| ParameterTrace {
                    name: parameter.name.clone(),
                    reading: Reading::of(value),
                })
                .collect(),
            layers: (0..view.graph.layers.len())
                .map(|layer| LayerTrace::of(view, layer))
                .collect(),
        }
    }
}

impl Reading {
    pub(super) fn of(value: Value) -> Self {
        match value {
            Value::Float { now, target } => Self::Float {
                now: now as f32,
                target,
            },
            Value::Int(number) => Self::Int(number),
            Value::Bool(flag) => Self::Bool(flag),
            Value::Trigger(trigger) => Self::Trigger(trigger != Trigger::Clear),
        }
    }
}

impl LayerTrace {
    fn of(view: View<'_>, layer: usize) -> Self {
        let motions = |stack: &FadeStack, share: f32| -> Vec<MotionTrace> {
            let weighted = stack.all().iter().zip(stack.weights(0.0));
            weighted
                .filter(|(playhead, _)| playhead.state != NOTHING)
                .map(|(playhead, weight)| MotionTrace::of(view, layer, playhead, share * weight))
                .collect()
        };
        let slot = view.slot(layer);
        let uncovered = slot.map_or(1.0, |slot| slot.uncovered(slot.stack.weights(0.0)));
        let open = view.open_windows(layer);
        let windows = view
            .state(view.foremost(layer).state)
            .windows()
            .iter()
            .enumerate();
        let history = view.playback.histories().get(layer);
        Self {
            name: view.graph.layers[layer].name.clone(),
            weight: weight_of_layer(view, layer),
            states: motions(&view.playback.layers[layer], uncovered),
            actions: slot.map_or_else(Vec::new, |slot| motions(&slot.stack, 1.0)),
            open_windows: windows
                .filter(|(bit, _)| open >> bit & 1 == 1)
                .map(|(_, name)| name.text.clone())
                .collect(),
            inertia_left: view
                .inertia(layer)
                .map_or(0.0, |inertia| match inertia.stage {
                    InertiaStage::Fading => inertia.seconds - inertia.elapsed,
                    _ => inertia.seconds,
                }),
            changes: history
                .into_iter()
                .flat_map(History::changes)
                .map(|change| ChangeTrace::of(view, layer, change))
                .collect(),
        }
    }
}

impl MotionTrace {
    fn of(view: View<'_>, layer: usize, playhead: &Playhead, weight: f32) -> Self {
        let playing = view.playing(layer, playhead);
        let state = playing.state();
        let mut clips = Vec::new();
        playing.clock.weights.for_each(|node, weight| {
            clips.push(ClipTrace {
                name: node.clip.name().to_owned(),
                weight,
                time: node.time_at(playhead.shown(playhead.phase)),
            });
        });
        if let Some((locomotion, drive)) = state.locomotion.as_ref().zip(view.playback.drive()) {
            clips.clear();
            locomotion.for_each_sample(drive, &mut |clip, time, weight| {
                clips.push(ClipTrace {
                    name: state.clips[clip].clip.name().to_owned(),
                    weight,
                    time,
                });
            });
        }
        Self {
            name: state.name.text.clone(),
            weight,
            time: playing.time(),
            duration: playing.clock.length as f32,
            clips,
            spaces: state
                .spaces
                .iter()
                .rev()
                .map(|space| SpaceTrace::of(view, state, space))
                .collect(),
        }
    }
}

impl SpaceTrace {
    fn of(view: View<'_>, state: &State, space: &BlendSpace) -> Self {
        let values = &view.playback.parameters;
        let corners = state.corners(space, values);
        let places = space
            .children
            .iter()
            .zip(&space.points)
            .map(|(&child, point)| PlaceTrace {
                clip: match child {
                    Child::Clip(clip) => Some(state.clips[clip as usize].clip.name().to_owned()),
                    Child::Space(_) => None,
                },
                point: point.as_vec2(),
                weight: corners
                    .iter()
                    .filter(|(corner, _)| *corner == child)
                    .fold(0.0, |sum, (_, weight)| sum + weight.max(0.0)),
            });
        let coordinate = |axis: usize| {
            space
                .parameters
                .get(axis)
                .map_or(0.0, |&index| values[index].number() as f32)
        };
        Self {
            parameters: space
                .parameters
                .iter()
                .map(|&index| view.graph.parameters[index].name.clone())
                .collect(),
            point: Vec2::new(coordinate(0), coordinate(1)),
            places: places.collect(),
            triangles: space.triangles.clone(),
        }
    }
}

impl ChangeTrace {
    fn of(view: View<'_>, layer: usize, change: &Change) -> Self {
        let name = |state: u32| view.state(state).name.text.clone();
        let mut trace = Self {
            from: Some(name(change.from)),
            left_at: change.left_at,
            to: name(change.to),
            transition: None,
            reason: "the game asked for it".to_owned(),
        };
        match change.cause {
            Cause::Call => {}
            Cause::Choice => trace.reason = "it chose another of its motions".to_owned(),
            Cause::NewGraph => {
                trace.from = None;
                trace.reason = "the new graph lacks the state that was playing".to_owned();
            }
            Cause::Exit { number, values } => {
                let exits = view
                    .graph
                    .exits_of_layer(layer)
                    .filter(|(_, exit)| exit.number == number);
                trace.transition = Some(number as usize);
                trace.reason = exits
                    .map(|(_, exit)| requirements(view.graph, exit, &values))
                    .collect();
            }
        }
        trace
    }
}
