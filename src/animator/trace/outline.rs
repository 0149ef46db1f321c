//! What a graph has.

use super::playing::Reading;
use super::wording::{manner, requirements};
use crate::animator::compile::Built;
use crate::animator::graph::choice::Choice;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::name::Name;
use crate::animator::graph::state::State;
use crate::animator::graph::transition::Test;

/// A graph's parts, from [`Graph::outline`](crate::Graph::outline).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// In the order of a trace's.
    pub parameters: Vec<ParameterOutline>,
    /// The base layer first.
    pub layers: Vec<LayerOutline>,
    /// Those that the graph declares.
    pub actions: Vec<StateOutline>,
}

/// A parameter as it is declared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParameterOutline {
    /// Its name.
    pub name: String,
    /// The value that it starts at.
    pub initial: Reading,
    /// The least and the most of that value, and of all that blend spaces and conditions hold it against.
    pub span: [f32; 2],
}

/// A layer, with its nested machines flattened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LayerOutline {
    /// Its name.
    pub name: String,
    /// Whether it adds to the layers below.
    pub is_additive: bool,
    /// It starts in the first.
    pub states: Vec<StateOutline>,
    /// A [change](super::ChangeTrace::transition) names one by its index.
    pub transitions: Vec<TransitionOutline>,
}

/// A state or an action.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StateOutline {
    /// As `outer/inner` in a nested machine.
    pub name: String,
    /// The names of its clips; none for an empty state.
    pub clips: Vec<String>,
    /// The names of its events.
    pub events: Vec<String>,
    /// The names of its windows.
    pub windows: Vec<String>,
    /// Whether its clips are additive.
    pub is_additive: bool,
}

/// A transition.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TransitionOutline {
    /// The state or the machine that it leaves; none for any state of the layer.
    pub from: Option<String>,
    /// The state that it enters.
    pub to: String,
    /// What it waits for, in words.
    pub when: String,
    /// How it blends, in words.
    pub how: String,
}

impl Outline {
    pub(in crate::animator) fn of(built: &Built) -> Self {
        let graph = &built.compiled;
        let mut parameters: Vec<_> = graph
            .parameters
            .iter()
            .map(|parameter| ParameterOutline {
                name: parameter.name.clone(),
                initial: Reading::of(parameter.initial),
                span: [parameter.initial.number() as f32; 2],
            })
            .collect();
        let mut widen = |parameter: usize, value: f32| {
            let [least, most] = &mut parameters[parameter].span;
            *least = least.min(value);
            *most = most.max(value);
        };
        for state in built.states() {
            state
                .time_parameter
                .into_iter()
                .for_each(|parameter| [0.0, 1.0].into_iter().for_each(|end| widen(parameter, end)));
            if let Some(&Choice::Parameter { index, .. }) = state.choice.as_deref() {
                widen(index, state.variant.into());
            }
        }
        for space in built.states().flat_map(|state| &state.spaces) {
            for (axis, &parameter) in space.parameters.iter().enumerate() {
                space
                    .points
                    .iter()
                    .for_each(|point| widen(parameter, point[axis] as f32));
            }
        }
        let exits = graph.scopes.iter().flat_map(|scope| &scope.exits);
        for condition in exits.flat_map(|exit| &exit.conditions) {
            match condition.test {
                Test::Above(value) | Test::Below(value) if value.is_finite() => {
                    widen(condition.parameter, value)
                }
                Test::Equal(value) | Test::NotEqual(value) => {
                    widen(condition.parameter, value as f32)
                }
                _ => {}
            }
        }
        Self {
            parameters,
            layers: (0..graph.layers.len())
                .map(|layer| LayerOutline::of(graph, layer))
                .collect(),
            actions: StateOutline::of_each(built.states().skip(graph.states.len())),
        }
    }
}

impl LayerOutline {
    fn of(graph: &CompiledGraph, index: usize) -> Self {
        let layer = &graph.layers[index];
        let mut exits: Vec<_> = graph.exits_of_layer(index).collect();
        exits.sort_by_key(|(_, exit)| exit.number);
        let transitions = exits.into_iter().map(|(scope, exit)| TransitionOutline {
            from: scope.parent.map(|_| scope.path.clone()),
            to: graph.states[exit.to as usize].name.text.clone(),
            when: requirements(graph, exit, &[]),
            how: manner(exit),
        });
        let states = layer
            .states
            .clone()
            .map(|state| &graph.states[state as usize]);
        Self {
            name: layer.name.clone(),
            is_additive: layer.is_additive(),
            states: StateOutline::of_each(states),
            transitions: transitions.collect(),
        }
    }
}

impl StateOutline {
    /// The variants of a choice make one.
    fn of_each<'a>(states: impl Iterator<Item = &'a State>) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for state in states {
            let own = Self::of(state);
            let Some(first) = all.last_mut().filter(|_| state.variant > 0) else {
                all.push(own);
                continue;
            };
            first.clips.extend(own.clips);
            for (names, more) in [
                (&mut first.events, own.events),
                (&mut first.windows, own.windows),
            ] {
                names.extend(more);
                names.sort();
                names.dedup();
            }
        }
        all
    }

    fn of(state: &State) -> Self {
        let texts = |names: &[Name]| names.iter().map(|name| name.text.clone()).collect();
        let (windows, events) = state.names.split_at(state.window_count);
        Self {
            name: state.name.text.clone(),
            clips: state
                .clips
                .iter()
                .map(|node| node.clip.name().to_owned())
                .collect(),
            events: texts(events),
            windows: texts(windows),
            is_additive: state.content.is_additive(),
        }
    }
}
