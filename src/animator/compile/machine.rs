//! Flattening a layer's machines into states, and checking their transitions.

use std::num::NonZeroU8;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::blend_tree::{MOST_NESTING, Role};
use super::choice::compile_variants;
use super::settings::check_settings;
use super::zones::Profiles;
use crate::animator::describe::Layer;
use crate::animator::describe::description::Description;
use crate::animator::describe::motion::{Machine, Motion, Source};
use crate::animator::describe::transition::Transition;
use crate::animator::graph::Easing;
use crate::animator::graph::compiled::{CompiledGraph, Scope};
use crate::animator::graph::name::Name;
use crate::animator::graph::parameter::find_parameter;
use crate::animator::graph::state::{Content, State};
use crate::animator::graph::transition::{Blend, Condition, Cue, Exit, Priority, Start, Test};
use crate::error::{Error, find_name, require};

pub(super) struct MachineCompiler<'a> {
    graph: &'a mut CompiledGraph,
    description: &'a Description,
    content: Content,
    profiles: Profiles,
    /// Within the layer.
    scope_of_path: HashMap<String, usize>,
    /// Those of the layer's own machine.
    outer_names: HashSet<String>,
    exit_count: u32,
    /// For each state, the depth of the innermost machine with a transition that leaves it; 0 without one.
    deepest_exits: Vec<u32>,
}

/// The machine whose transitions are being compiled.
struct Enclosing<'a> {
    scope: usize,
    /// What comes before the names that it uses, to make paths of them.
    prefix: &'a str,
    depth: u32,
}

/// What sets one of a transition's exits apart.
struct Way<'a> {
    from: Option<&'a str>,
    /// The scope that it leaves.
    source: usize,
    conditions: &'a [(String, Test)],
    priority: Priority,
    profile: Option<NonZeroU8>,
}

impl<'a> MachineCompiler<'a> {
    pub fn new(
        graph: &'a mut CompiledGraph,
        description: &'a Description,
        content: Content,
    ) -> Self {
        Self {
            graph,
            description,
            content,
            profiles: Profiles::default(),
            scope_of_path: HashMap::new(),
            outer_names: HashSet::new(),
            exit_count: 0,
            deepest_exits: Vec::new(),
        }
    }

    /// Gives the scopes that have a name, and the transitions' profiles.
    pub fn add_layer(mut self, layer: &Layer) -> Result<(Range<usize>, Profiles), Error> {
        let mut first_named = self.graph.scopes.len();
        if let Source::Machine(machine) = &layer.motion.source {
            self.outer_names
                .extend(machine.states.iter().map(|(name, _)| name.clone()));
            let scope = self.add_scope(String::new(), &layer.motion, None);
            self.add_machine(
                machine,
                &layer.motion,
                &Enclosing {
                    scope,
                    prefix: "",
                    depth: 0,
                },
            )
            .map_err(|error| layer.motion.origin.locate(error))?;
            first_named += 1;
        } else {
            self.add_named(layer.name.clone(), &layer.motion, None)?;
        }
        Ok((first_named..self.graph.scopes.len(), self.profiles))
    }

    fn add_scope(&mut self, path: String, motion: &Motion, parent: Option<usize>) -> usize {
        let first = self.graph.states.len() as u32;
        self.graph.scopes.push(Scope {
            path,
            parent: parent.map(|parent| parent as u32),
            states: first..first + 1,
            exits: Vec::new(),
            origin: motion.origin.clone(),
        });
        self.graph.scopes.len() - 1
    }

    fn add_named(
        &mut self,
        path: String,
        motion: &Motion,
        outer: Option<&Enclosing<'_>>,
    ) -> Result<(), Error> {
        let scope = self.add_scope(path.clone(), motion, outer.map(|outer| outer.scope));
        let is_new = *self.scope_of_path.entry(path.clone()).or_insert(scope) == scope;
        require!(
            is_new || self.description.states_may_share_names,
            format!("state {path:?}"),
            "the name is used twice"
        );
        if let Source::Machine(machine) = &motion.source {
            let depth = outer.map_or(0, |outer| outer.depth + 1);
            return self.add_machine(
                machine,
                motion,
                &Enclosing {
                    scope,
                    prefix: &format!("{path}/"),
                    depth,
                },
            );
        }
        let variants =
            compile_variants(self.description, &path, motion, Role::State(self.content))?;
        self.graph.states.extend(variants);
        self.graph
            .scope_of_state
            .resize(self.graph.states.len(), scope as u32);
        self.graph.scopes[scope].states.end = self.graph.states.len() as u32;
        Ok(())
    }

    fn add_machine(
        &mut self,
        machine: &Machine,
        settings: &Motion,
        own: &Enclosing<'_>,
    ) -> Result<(), Error> {
        let place = format!("machine {:?}", own.prefix.trim_end_matches('/'));
        require!(!machine.states.is_empty(), place, "it has no states");
        require!(
            own.depth < MOST_NESTING,
            place,
            "machines nest more than {MOST_NESTING} deep"
        );
        check_settings(&place, settings, "a machine", &[])?;
        for (name, motion) in &machine.states {
            self.add_named(format!("{}{name}", own.prefix), motion, Some(own))
                .map_err(|error| motion.origin.locate(error))?;
        }
        self.graph.scopes[own.scope].states.end = self.graph.states.len() as u32;
        self.deepest_exits.resize(self.graph.states.len(), 0);
        for (order, transition) in (0..).zip(&machine.transitions) {
            self.add_transition(
                transition,
                own,
                Priority {
                    depth: own.depth,
                    order,
                },
            )
            .map_err(|error| transition.origin.locate(error))?;
        }
        Ok(())
    }

    /// It becomes one exit for each state that it leaves, and each set of its conditions.
    fn add_transition(
        &mut self,
        transition: &Transition,
        machine: &Enclosing<'_>,
        priority: Priority,
    ) -> Result<(), Error> {
        let Transition {
            from,
            to,
            alternatives,
            origin,
            ..
        } = transition;
        let place = format!("the transition to {to:?}");
        let sources = from.as_ref().map_or(vec![None], |names| {
            names.iter().map(|name| Some(name.as_str())).collect()
        });
        require!(!sources.is_empty(), place, "it leaves no state");
        require!(
            alternatives.len() == 1 || alternatives.iter().all(|conditions| !conditions.is_empty()),
            place,
            "one of its sets of conditions is empty, so the others would not count"
        );
        let profile = self
            .profiles
            .add(self.description, &place, transition)
            .map_err(origin.at("joint_times"))?;
        for from in sources {
            let source = from.map_or(Ok(machine.scope), |name| {
                self.find(machine, name).map_err(origin.at("from"))
            })?;
            for conditions in alternatives {
                let way = Way {
                    from,
                    source,
                    conditions,
                    priority,
                    profile,
                };
                let exit = self.exit(transition, way, machine)?;
                let left = self.graph.scopes[source].states.clone();
                for state in left.filter(|&state| machine.depth > 0 && exit.leaves(state)) {
                    let deepest = &mut self.deepest_exits[state as usize];
                    *deepest = machine.depth.max(*deepest);
                }
                self.graph.scopes[source].exits.push(exit);
                self.exit_count += 1;
            }
        }
        Ok(())
    }

    /// The scope that a name means inside a machine.
    fn find(&self, machine: &Enclosing<'_>, name: &str) -> Result<usize, Error> {
        let first = machine.scope + 1;
        match self.scope_of_path.get(&format!("{}{name}", machine.prefix)) {
            Some(&scope) if scope >= first => Ok(scope),
            _ => {
                let names = self.graph.scopes[first..]
                    .iter()
                    .map(|scope| &scope.path[machine.prefix.len()..]);
                require!(
                    machine.prefix.is_empty() || !self.outer_names.contains(name),
                    format!("state {name:?}"),
                    "it is outside the machine {:?}, so the transition belongs in the machine around both",
                    machine.prefix.trim_end_matches('/')
                );
                Ok(first + find_name("state", name, names)?)
            }
        }
    }

    fn exit(
        &self,
        transition: &Transition,
        Way {
            from,
            source,
            conditions,
            priority,
            profile,
        }: Way<'_>,
        machine: &Enclosing<'_>,
    ) -> Result<Exit, Error> {
        let Transition {
            to,
            exit_seconds,
            marker,
            phase,
            during,
            origin,
            ..
        } = transition;
        let from_label = from.map_or("any state".to_owned(), |from| format!("{from:?}"));
        let place = format!("the transition from {from_label} to {to:?}");
        let waits = !conditions.is_empty()
            || marker.is_some()
            || phase.is_some()
            || during.is_some()
            || exit_seconds.is_some();
        let after = transition
            .exit_time
            .unwrap_or(if waits { 0.0 } else { 1.0 });
        let after_seconds = exit_seconds.unwrap_or(0.0);
        check_numbers(&place, transition, [after, after_seconds])?;
        require!(
            can_all_hold(conditions),
            place,
            "its conditions can never all hold"
        );

        let states_of = |scope: usize| self.graph.scopes[scope].states.clone();
        let target = states_of(self.find(machine, to).map_err(origin.at("to"))?);
        let mut excluded = Vec::new();
        if from.is_none() && !conditions.iter().any(|(_, test)| *test == Test::Triggered) {
            excluded.push(target.clone());
        }
        if from.is_some() && after + after_seconds > 0.0 && states_of(source).len() > 1 {
            let goes_on = |&state: &u32| self.deepest_exits[state as usize] > machine.depth;
            excluded.extend(
                states_of(source)
                    .filter(goes_on)
                    .map(|state| state..state + 1),
            );
            require!(
                excluded.len() < states_of(source).len(),
                place,
                "it has an exit time, and the machine that it leaves has no final state"
            );
        }
        for name in &transition.except {
            excluded.push(states_of(
                self.find(machine, name).map_err(origin.at("except"))?,
            ));
        }
        let resolve = |(name, test): &(String, Test)| {
            let key = if *test == Test::Triggered {
                "on"
            } else {
                "when"
            };
            Ok(Condition {
                parameter: find_parameter(&self.graph.parameters, name, test.kinds())
                    .map_err(origin.at(key))?,
                test: *test,
            })
        };
        let exit = Exit {
            number: self.exit_count,
            priority,
            to: target.start,
            excluded: merged(excluded),
            conditions: conditions
                .iter()
                .map(resolve)
                .collect::<Result<_, Error>>()?,
            after,
            after_seconds,
            cue: marker
                .as_deref()
                .map(Name::new)
                .map(Cue::Marker)
                .or(phase.map(Cue::Phase)),
            during: during.as_deref().map(Name::new),
            start: transition.start,
            blend: Blend {
                profile,
                ..transition.blend
            },
            source: Box::new((place.clone(), origin.clone())),
        };

        let sources = states_of(source)
            .filter(|&state| exit.leaves(state))
            .map(|state| &self.graph.states[state as usize]);
        require!(
            transition.except.is_empty() || sources.clone().next().is_some(),
            place,
            "it leaves no state"
        );
        if let Some(window) = during {
            let windows = sources.clone().flat_map(State::windows);
            find_name("window", window, windows.map(|name| name.text.as_str()))
                .map_err(origin.at("during"))?;
        }
        if let Some(marker) = marker {
            let markers = sources.flat_map(|state| &state.markers);
            find_name(
                "sync marker",
                marker,
                markers.map(|marker| marker.name.text.as_str()),
            )
            .map_err(origin.at("at_marker"))?;
        }
        if let Start::Seconds(seconds) = exit.start {
            let variants = states_of(self.graph.scope_of_state[exit.to as usize] as usize);
            let clips = variants.flat_map(|state| &self.graph.states[state as usize].clips);
            let longest = clips.map(|node| node.seconds).fold(0.0, f64::max) as f32;
            require!(
                (0.0..=longest).contains(&seconds),
                place,
                "it starts at {seconds} seconds of a state that lasts {longest}"
            );
        }
        Ok(exit)
    }
}

/// The same states, as ranges that rise and do not touch.
fn merged(mut ranges: Vec<Range<u32>>) -> Vec<Range<u32>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}

fn check_numbers(place: &str, transition: &Transition, exit_times: [f32; 2]) -> Result<(), Error> {
    require!(
        (0.0..f32::INFINITY).contains(&transition.blend.seconds),
        place,
        "its length is negative or not finite"
    );
    require!(
        exit_times
            .iter()
            .all(|time| (0.0..f32::INFINITY).contains(time)),
        place,
        "its exit time is negative or not finite"
    );
    require!(
        transition
            .phase
            .is_none_or(|phase| (0.0..=1.0).contains(&phase)),
        place,
        "its phase is not between 0 and 1"
    );
    require!(
        transition.phase.is_none() || transition.marker.is_none(),
        place,
        "it cannot wait for both a marker and a phase"
    );
    require!(
        !transition.blend.inertial || transition.blend.easing == Easing::InOut,
        place,
        "`easing` applies only to a cross-fade"
    );
    Ok(())
}

fn can_all_hold(conditions: &[(String, Test)]) -> bool {
    let mut tests_by_parameter = HashMap::<&str, Vec<Test>>::new();
    for (name, test) in conditions {
        tests_by_parameter.entry(name).or_default().push(*test);
    }
    let agree = |test: Test, other: Test| match (test, other) {
        (Test::Above(low), Test::Below(high)) => low < high,
        (Test::Above(threshold) | Test::Below(threshold), _) => !threshold.is_nan(),
        (Test::Equal(value), other) => other.passes(value.into()),
        (Test::Is(one), Test::Is(other)) => one == other,
        _ => true,
    };
    tests_by_parameter.values().all(|tests| {
        tests
            .iter()
            .all(|&test| tests.iter().all(|&other| agree(test, other)))
    })
}
