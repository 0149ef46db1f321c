//! Checking a graph's description, and flattening its machines.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::compile_state::StateCompiler;
use super::motion::Source;
use super::{
    Compiled, CompiledLayer, Exit, Graph, GraphBuilder, Layer, Machine, Motion, ParameterKind,
    Test, Transition,
};
use crate::animator::root_motion::Extractor;
use crate::animator::state::{Member, State};
use crate::animator::voices::VOICES;
use crate::error::{Error, find_name, require};
use crate::model::Model;

pub(super) fn compile(builder: &GraphBuilder) -> Result<Graph, Error> {
    let GraphBuilder {
        model,
        parameters,
        layers,
        root_motion,
    } = builder;
    require!(!layers.is_empty(), "the graph", "it has no layer");
    require!(
        layers.len() <= u16::MAX.into(),
        "the graph",
        "it has too many layers"
    );
    for (name, _, initial) in parameters {
        require!(
            initial.is_finite(),
            format!("parameter {name:?}"),
            "its value is not finite"
        );
    }
    let extractor = root_motion
        .as_ref()
        .map(|source| Extractor::new(source, model.skeleton()))
        .transpose()?;
    let mut graph = Compiled {
        parameters: parameters.clone(),
        has_root_motion: extractor.is_some(),
        ..empty(model)
    };
    for layer in layers {
        let first_state = graph.states.len();
        let compiled = compile_layer(layer, &graph, extractor.as_ref())?;
        let states = StateCompiler {
            model,
            additive: layer.additive,
            extractor: extractor.as_ref().filter(|_| !layer.additive),
        };
        match &layer.motion.source {
            Source::Machine(machine) => {
                add_machine(&mut graph, &states, "", machine, &layer.motion).map(drop)?
            }
            _ => add_state(&mut graph, &states, layer.name.clone(), &layer.motion).map(drop)?,
        }
        graph.layers.push(compiled);
        graph.event_capacity +=
            event_capacity(&graph.states[first_state..], &graph.exits[first_state..]);
    }
    require_unique("parameter", graph.parameters.iter().map(|(name, ..)| name))?;
    require_unique("layer", graph.layers.iter().map(|layer| &layer.name))?;
    for layer in graph.entries.chunk_by(|a, b| a.1 == b.1) {
        require_unique("state", layer.iter().map(|(name, ..)| name))?;
    }
    Ok(Graph(Arc::new(graph)))
}

pub(super) fn from_clips(model: &Model) -> Graph {
    let mut graph = empty(model);
    for (index, clip) in (0..).zip(model.clips()) {
        graph.states.push(State::new(
            clip.name().to_owned(),
            vec![Member::whole(clip.clone())],
        ));
        graph.entries.push((clip.name().to_owned(), 0, index));
    }
    if graph.states.is_empty() {
        graph.states.push(State::new(String::new(), Vec::new()));
    }
    graph.exits = vec![Vec::new(); graph.states.len()];
    graph.event_capacity = event_capacity(&graph.states, &graph.exits);
    let name = "base".to_owned();
    graph.layers.push(CompiledLayer {
        name,
        first_state: 0,
        mask: None,
        additive: false,
        weight: 1.0,
        root_share: 0.0,
    });
    Graph(Arc::new(graph))
}

fn empty(model: &Model) -> Compiled {
    Compiled {
        skeleton: model.skeleton().clone(),
        parameters: Vec::new(),
        layers: Vec::new(),
        states: Vec::new(),
        exits: Vec::new(),
        entries: Vec::new(),
        event_names: Vec::new(),
        event_capacity: 0,
        has_root_motion: false,
        has_inertia: false,
    }
}

fn require_unique<'a>(kind: &str, names: impl Iterator<Item = &'a String>) -> Result<(), Error> {
    let mut seen = HashSet::new();
    for name in names {
        require!(
            seen.insert(name),
            format!("{kind} {name:?}"),
            "the name is used twice"
        );
    }
    Ok(())
}

/// A state may start and finish in one step, and so may one on either side of an exit time.
fn event_capacity(states: &[State], exits: &[Vec<Exit>]) -> usize {
    let marks = |state: &State| {
        state
            .members
            .iter()
            .map(|member| member.marks.len())
            .sum::<usize>()
    };
    let starts = if exits.iter().all(Vec::is_empty) {
        1
    } else {
        4
    };
    2 * starts + (VOICES + starts) * states.iter().map(marks).max().unwrap_or(0)
}

fn compile_layer(
    layer: &Layer,
    graph: &Compiled,
    extractor: Option<&Extractor>,
) -> Result<CompiledLayer, Error> {
    let Layer {
        name,
        mask,
        additive,
        weight,
        ..
    } = layer.clone();
    let place = format!("layer {name:?}");
    require!(
        (0.0..=1.0).contains(&weight),
        place,
        "its weight is not between 0 and 1"
    );
    require!(
        mask.iter().all(|mask| mask.skeleton.fits(&graph.skeleton)),
        place,
        "its mask is for another skeleton"
    );
    let root_share = match extractor {
        Some(extractor) if !additive => mask
            .as_ref()
            .map_or(1.0, |mask| mask.weight(extractor.node)),
        _ => 0.0,
    };
    Ok(CompiledLayer {
        name,
        first_state: graph.states.len() as u32,
        mask,
        additive,
        weight,
        root_share,
    })
}

/// A name within a machine, and the flattened states that it stands for.
type Scope = Vec<(String, Range<usize>)>;

/// Gives the names within the state, if it is a machine.
fn add_state(
    graph: &mut Compiled,
    states: &StateCompiler<'_>,
    path: String,
    motion: &Motion,
) -> Result<Scope, Error> {
    graph
        .entries
        .push((path.clone(), graph.layers.len(), graph.states.len() as u32));
    if let Source::Machine(machine) = &motion.source {
        return add_machine(graph, states, &format!("{path}/"), machine, motion);
    }
    let state = states.compile(graph, path, motion)?;
    graph.states.push(state);
    graph.exits.push(Vec::new());
    Ok(Scope::new())
}

fn add_machine(
    graph: &mut Compiled,
    states: &StateCompiler<'_>,
    prefix: &str,
    machine: &Machine,
    settings: &Motion,
) -> Result<Scope, Error> {
    let place = format!("machine {:?}", prefix.trim_end_matches('/'));
    require!(!machine.states.is_empty(), place, "it has no states");
    if let Some(setting) = settings.misplaced_setting(&[]) {
        return Err(Error::invalid(
            place,
            format!("`{setting}` does not apply to a machine"),
        ));
    }
    let first = graph.states.len();
    let mut scope = Scope::new();
    for (name, motion) in &machine.states {
        let start = graph.states.len();
        let inner = add_state(graph, states, format!("{prefix}{name}"), motion)?;
        scope.push((name.clone(), start..graph.states.len()));
        scope.extend(
            inner
                .into_iter()
                .map(|(inner, range)| (format!("{name}/{inner}"), range)),
        );
    }
    // Inner machines have added their transitions by now, and these go in front of them.
    let mut outer: Vec<Vec<Exit>> = vec![Vec::new(); graph.states.len() - first];
    for transition in &machine.transitions {
        let (sources, exit) = compile_transition(graph, &scope, first, transition)?;
        graph.has_inertia |= exit.blend.inertial;
        for source in sources {
            outer[source - first].push(exit.clone());
        }
    }
    for (exits, outer) in graph.exits[first..].iter_mut().zip(outer) {
        exits.splice(..0, outer);
    }
    Ok(scope)
}

/// Gives the states that the transition leaves. The machine's states are those from `first` on.
fn compile_transition(
    graph: &Compiled,
    scope: &Scope,
    first: usize,
    transition: &Transition,
) -> Result<(Vec<usize>, Exit), Error> {
    let Transition {
        from,
        to,
        conditions,
        exit_time,
        blend,
    } = transition;
    let place = format!(
        "the transition from {} to {to:?}",
        from.as_ref()
            .map_or("any state".to_owned(), |from| format!("{from:?}"))
    );
    let states_of = |name: &str| {
        find_name("state", name, scope.iter().map(|(name, _)| name.as_str()))
            .map(|index| scope[index].1.clone())
    };
    let after = exit_time.unwrap_or(if conditions.is_empty() { 1.0 } else { 0.0 });
    require!(
        (0.0..f32::INFINITY).contains(&blend.seconds),
        place,
        "its length is negative or not finite"
    );
    require!(
        (0.0..f32::INFINITY).contains(&after),
        place,
        "its exit time is negative or not finite"
    );
    require!(
        can_all_hold(conditions),
        place,
        "its conditions can never all hold"
    );

    let target = states_of(to)?;
    let restarts = conditions.iter().any(|(_, test)| *test == Test::Triggered);
    let sources: Vec<usize> = match from {
        None => (first..graph.states.len())
            .filter(|state| restarts || !target.contains(state))
            .collect(),
        Some(from) => {
            let range = states_of(from)?;
            let counts =
                |&state: &usize| after == 0.0 || range.len() == 1 || graph.exits[state].is_empty();
            let sources: Vec<usize> = range.clone().filter(counts).collect();
            require!(
                !sources.is_empty(),
                place,
                "it has an exit time, and the machine that it leaves has no final state"
            );
            sources
        }
    };
    let resolve = |(name, test): &(String, Test)| {
        let kind = match test {
            Test::Above(_) | Test::Below(_) => ParameterKind::Float,
            Test::Is(_) => ParameterKind::Bool,
            Test::Triggered => ParameterKind::Trigger,
        };
        Ok((graph.parameter(name, kind)?, *test))
    };
    let conditions = conditions
        .iter()
        .map(resolve)
        .collect::<Result<_, Error>>()?;
    Ok((
        sources,
        Exit {
            to: target.start as u32,
            conditions,
            after,
            blend: *blend,
        },
    ))
}

fn can_all_hold(conditions: &[(String, Test)]) -> bool {
    conditions.iter().all(|(name, test)| {
        conditions
            .iter()
            .filter(|(other, _)| other == name)
            .all(|(_, other)| match (*test, *other) {
                (Test::Above(low), Test::Below(high)) => low < high,
                (Test::Above(threshold) | Test::Below(threshold), _) => !threshold.is_nan(),
                (Test::Is(one), Test::Is(other)) => one == other,
                _ => true,
            })
    })
}
