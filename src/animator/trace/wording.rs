//! A transition in words.

use crate::animator::graph::Easing;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::transition::{Cue, Exit, Start, Test};

/// All that it waits for. `values` are what its first conditions' parameters were, if it was taken.
pub(super) fn requirements(graph: &CompiledGraph, exit: &Exit, values: &[f32]) -> String {
    let mut parts = Vec::new();
    for (index, condition) in exit.conditions.iter().enumerate() {
        let name = graph.parameters[condition.parameter].name.escape_debug();
        let was = values
            .get(index)
            .map_or(String::new(), |value| format!(" (it was {value})"));
        parts.push(match condition.test {
            Test::Above(threshold) => format!("{name} > {threshold}{was}"),
            Test::Below(threshold) => format!("{name} < {threshold}{was}"),
            Test::Equal(value) => format!("{name} = {value}"),
            Test::NotEqual(value) => format!("{name} is not {value}{was}"),
            Test::Is(value) => format!("{name} is {value}"),
            Test::Triggered => format!("on {name}"),
        });
    }
    parts.extend(
        exit.during
            .iter()
            .map(|window| format!("during {}", window.text.escape_debug())),
    );
    if exit.after == 1.0 {
        parts.push("at the end".to_owned());
    } else if exit.after > 0.0 {
        parts.push(format!("after {} lengths", exit.after));
    }
    if exit.after_seconds > 0.0 {
        parts.push(format!("after {} s", exit.after_seconds));
    }
    parts.extend(exit.cue.iter().map(|cue| match cue {
        Cue::Marker(name) => format!("at marker {}", name.text.escape_debug()),
        Cue::Phase(share) => format!("at phase {share}"),
    }));
    if parts.is_empty() {
        return "at once".to_owned();
    }
    parts.join(", ")
}

/// How it takes over.
pub(super) fn manner(exit: &Exit) -> String {
    let seconds = exit.blend.seconds;
    let mut text = match exit.blend.inertial {
        _ if seconds == 0.0 => "a cut".to_owned(),
        true => format!("inertial over {seconds} s"),
        false => format!("a cross-fade of {seconds} s"),
    };
    text += match exit.blend.easing {
        Easing::InOut => "",
        Easing::Linear => ", linear",
        Easing::In => ", easing in",
        Easing::Out => ", easing out",
    };
    if exit.blend.profile.is_some() {
        text += ", some joints sooner";
    }
    match exit.start {
        Start::Beginning => {}
        Start::Seconds(start) => text += &format!(", starting at {start} s"),
        Start::InStep => text += ", in step",
    }
    if !exit.blend.interruptible {
        text += ", uninterruptible";
    }
    text
}
