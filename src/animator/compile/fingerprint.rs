//! Fingerprints of a graph and its states.
//!
//! They take in only what was written, and clips' names, lengths and cues. Whatever is worked out from keys
//! may differ in its last bits between machines and releases.

use crate::animator::describe::description::Description;
use crate::animator::describe::motion::{Motion, Source};
use crate::animator::graph::compiled::{CompiledGraph, Keys};
use crate::animator::graph::parameter::Kind;
use crate::animator::graph::state::{Content, State};
use crate::animator::graph::transition::{Cue, Exit, Start, Test};
use crate::animator::graph::{Easing, EventValue, Repeat};
use crate::error::Error;
use crate::snapshot::Fingerprint;
use crate::tasks::Space;

/// Sets the graph's four, and its keys. From `shape` on, each takes in the one before. `actions` are those it declares.
pub(super) fn set_fingerprints(
    graph: &mut CompiledGraph,
    actions: &[&State],
    description: &Description,
) {
    graph.keys = keys_of(graph);
    let mut interface = Fingerprint::new();
    add_names(&mut interface, graph, actions, |_, _| {});
    graph.interface = interface.finish();
    let mut fingerprint = Fingerprint::new();
    add_names(&mut fingerprint, graph, actions, add_cue_names);
    graph.shape = fingerprint.finish();
    for scope in &graph.scopes {
        fingerprint.index(scope.exits.len());
        scope
            .exits
            .iter()
            .for_each(|exit| add_exit(&mut fingerprint, exit));
    }
    graph.rules = fingerprint.finish();
    add_settings(&mut fingerprint, graph);
    for state in graph.states.iter().chain(actions.iter().copied()) {
        fingerprint.whole(state.fingerprint);
    }
    for (name, motion) in &description.actions {
        add_action_settings(&mut fingerprint, name, motion);
    }
    graph.fingerprint = fingerprint.finish();
}

/// A parameter's takes in its handle's type, and a state's its layer.
fn keys_of(graph: &CompiledGraph) -> Keys {
    let mut keys = Keys {
        scopes: vec![0; graph.scopes.len()],
        ..Keys::default()
    };
    for parameter in &graph.parameters {
        let kind = match parameter.initial.kind() {
            Kind::Trigger => Kind::Bool,
            kind => kind,
        };
        keys.parameters.push(
            Fingerprint::new()
                .text(&parameter.name)
                .index(kind as usize)
                .finish(),
        );
    }
    for layer in &graph.layers {
        keys.layers
            .push(Fingerprint::new().text(&layer.name).finish());
        for scope in layer.scopes.clone() {
            keys.scopes[scope] = Fingerprint::new()
                .text(&layer.name)
                .text(&graph.scopes[scope].path)
                .finish();
        }
    }
    keys
}

/// Everything that handles and actions refer to by index, and `add_more` of each state.
fn add_names(
    fingerprint: &mut Fingerprint,
    graph: &CompiledGraph,
    actions: &[&State],
    add_more: fn(&mut Fingerprint, &State),
) {
    fingerprint.index(graph.parameters.len());
    for parameter in &graph.parameters {
        fingerprint
            .index(parameter.initial.kind() as usize)
            .text(&parameter.name);
    }
    fingerprint.index(graph.layers.len());
    for layer in &graph.layers {
        fingerprint
            .text(&layer.name)
            .flag(layer.is_additive())
            .index(layer.scopes.len());
        for scope in &graph.scopes[layer.scopes.clone()] {
            fingerprint.text(&scope.path).index(scope.states.len());
        }
    }
    for state in graph.states.iter().chain(actions.iter().copied()) {
        fingerprint
            .text(&state.name.text)
            .flag(state.content.is_additive());
        if state.content == Content::ModelSpaceDifferences {
            fingerprint.text("in model space");
        }
        add_more(fingerprint, state);
    }
}

fn add_cue_names(fingerprint: &mut Fingerprint, state: &State) {
    fingerprint
        .index(state.window_count)
        .index(state.names.len());
    for name in &state.names {
        fingerprint.text(&name.text);
    }
}

fn add_exit(fingerprint: &mut Fingerprint, exit: &Exit) {
    fingerprint
        .number(exit.number)
        .number(exit.priority.depth)
        .number(exit.to)
        .number(exit.after);
    fingerprint
        .index(exit.excluded.len())
        .index(exit.conditions.len());
    for states in &exit.excluded {
        fingerprint.number(states.start).number(states.end);
    }
    for condition in &exit.conditions {
        fingerprint.index(condition.parameter);
        match condition.test {
            Test::Above(threshold) => fingerprint.text("above").number(threshold),
            Test::Below(threshold) => fingerprint.text("below").number(threshold),
            Test::Equal(value) => fingerprint.text("equal").number(value),
            Test::NotEqual(value) => fingerprint.text("not").number(value),
            Test::Is(value) => fingerprint.text("is").flag(value),
            Test::Triggered => fingerprint.text("on"),
        };
    }
    match &exit.cue {
        Some(Cue::Marker(name)) => fingerprint.text("marker").text(&name.text),
        Some(Cue::Phase(share)) => fingerprint.text("phase").number(*share),
        None => fingerprint,
    };
    if let Some(window) = &exit.during {
        fingerprint.text("during").text(&window.text);
    }
    match exit.start {
        Start::Beginning => fingerprint.text("beginning"),
        Start::Seconds(seconds) => fingerprint.text("at").number(seconds),
        Start::InStep => fingerprint.text("in step"),
    };
    fingerprint
        .number(exit.blend.seconds)
        .flag(exit.blend.inertial)
        .flag(exit.blend.interruptible);
    if exit.after_seconds > 0.0 {
        fingerprint.text("after seconds").number(exit.after_seconds);
    }
    if exit.blend.easing != Easing::InOut {
        fingerprint.text("easing").index(exit.blend.easing as usize);
    }
    if let Some(profile) = exit.blend.profile {
        fingerprint.text("profile").number(profile.get());
    }
}

fn add_action_settings(fingerprint: &mut Fingerprint, name: &str, motion: &Motion) {
    if let Some(layer) = &motion.layer {
        fingerprint.text(name).text("on layer").text(layer);
    }
    if let Some(options) = motion.options {
        let numbers = [
            options.blend_in,
            options.blend_out,
            options.start.unwrap_or(-1.0),
            options.speed,
        ];
        fingerprint
            .text(name)
            .numbers(&numbers)
            .flag(options.inertial);
    }
}

fn add_settings(fingerprint: &mut Fingerprint, graph: &CompiledGraph) {
    fingerprint
        .whole(graph.skeleton.fingerprint().finish())
        .optional_index(graph.root_node);
    for parameter in &graph.parameters {
        fingerprint
            .number(parameter.initial.number())
            .number(parameter.half_life)
            .number(parameter.lifetime);
    }
    for layer in &graph.layers {
        fingerprint
            .number(layer.weight)
            .number(layer.speed)
            .optional_index(layer.speed_parameter);
        fingerprint
            .flag(layer.keyed_only)
            .flag(layer.space == Space::Model);
        fingerprint.flag(layer.region.is_some());
        for &region in layer.region.iter().chain(&layer.zones) {
            for node in 0..graph.skeleton.node_count() {
                fingerprint.number(graph.region(region).mask.weight(node));
            }
        }
        for shares in &layer.profiles {
            fingerprint.numbers(shares);
        }
        if let Some(signal) = layer.weight_signal {
            fingerprint
                .text("weight from")
                .text(&graph.signals[signal].name);
        }
    }
}

pub(super) fn fingerprint_of_state(
    description: &Description,
    name: &str,
    motion: &Motion,
) -> Result<u64, Error> {
    let mut fingerprint = Fingerprint::new();
    fingerprint.text(name);
    if let Some(source) = motion
        .root_motion
        .as_ref()
        .or(description.root_motion.as_ref())
    {
        let node = description.names.node(&source.node, "the root motion")?;
        fingerprint
            .text("root")
            .index(node)
            .number(source.axes.bitmask());
        fingerprint.flag(source.turning).flag(source.unblended);
    }
    match motion.repeat {
        Some(Repeat::Loop) => fingerprint.text("loop"),
        Some(Repeat::Once) => fingerprint.text("once"),
        Some(Repeat::PingPong) => fingerprint.text("ping-pong"),
        None => &mut fingerprint,
    };
    if let Some(parameter) = &motion.speed_parameter {
        fingerprint.text("speed from").text(parameter);
    }
    if let Some(parameter) = &motion.time_parameter {
        fingerprint.text("time from").text(parameter);
    }
    add_motion(&mut fingerprint, description, motion)?;
    Ok(fingerprint.finish())
}

fn add_motion(
    fingerprint: &mut Fingerprint,
    description: &Description,
    motion: &Motion,
) -> Result<(), Error> {
    fingerprint.number(motion.speed);
    if let Some(range) = &motion.range {
        fingerprint
            .text("range")
            .number(range.start)
            .number(range.end);
    }
    for (kind, moments) in [("event", &motion.events), ("marker", &motion.markers)] {
        for moment in moments {
            fingerprint
                .text(kind)
                .text(&moment.name)
                .number(moment.seconds);
            match &moment.value {
                Some(EventValue::Number(number)) => _ = fingerprint.text("number").number(*number),
                Some(EventValue::Text(text)) => _ = fingerprint.text("text").text(text),
                None => {}
            }
        }
    }
    for window in &motion.windows {
        fingerprint
            .text("window")
            .text(&window.name)
            .number(window.seconds.start)
            .number(window.seconds.end);
    }
    if motion.is_mirrored {
        fingerprint.text("mirrored");
    }
    for (name, keys) in &motion.curves {
        add_curve(fingerprint, name, keys);
    }
    for foot in &motion.feet {
        fingerprint
            .text("foot")
            .index(description.names.node(foot, "sync_feet")?);
    }
    let written = match &motion.source {
        Source::Nothing | Source::Choice { .. } | Source::Machine(_) => return Ok(()),
        Source::Matching(tag) => {
            let database = description.database.as_ref();
            fingerprint
                .text("matching")
                .text(tag.as_deref().unwrap_or(""))
                .whole(database.map_or(0, |own| own.fingerprint()));
            return Ok(());
        }
        Source::Gaits(motions) => {
            fingerprint.text("gaits").index(motions.len());
            return motions
                .iter()
                .try_for_each(|inner| add_motion(fingerprint, description, inner));
        }
        Source::Named(name) => description.model.clip(name)?,
        Source::Clip(clip) => clip,
        Source::Space {
            parameters,
            motions,
            places,
        } => {
            fingerprint
                .text("space")
                .index(parameters.len())
                .index(motions.len());
            for parameter in parameters {
                fingerprint.text(parameter);
            }
            for place in places.iter().flatten() {
                fingerprint.number(place.x).number(place.y);
            }
            return motions
                .iter()
                .try_for_each(|inner| add_motion(fingerprint, description, inner));
        }
    };
    for clip in [written, description.replacement(written)] {
        fingerprint
            .text("clip")
            .text(clip.name())
            .number(clip.duration());
    }
    let played = description.replacement(written);
    if let Some(loops) = played.is_looping() {
        fingerprint.text("loops").flag(loops);
    }
    for (seconds, name) in played.events() {
        fingerprint.text("own event").text(name).number(seconds);
    }
    for (seconds, name) in played.windows() {
        fingerprint
            .text("own window")
            .text(name)
            .number(seconds.start)
            .number(seconds.end);
    }
    for (name, curve) in played.curves() {
        add_curve(fingerprint, name, curve.keys());
    }
    Ok(())
}

fn add_curve(fingerprint: &mut Fingerprint, name: &str, keys: &[(f32, f32)]) {
    fingerprint.text("curve").text(name);
    for &(time, value) in keys {
        fingerprint.number(time).number(value);
    }
}
