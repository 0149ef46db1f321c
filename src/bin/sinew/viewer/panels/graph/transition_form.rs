//! The form for the transitions that an arrow stands for.

use egui::Ui;
use sinew::documents::{Comparison, Condition, EasingName, ParameterType, TransitionEntry};
use sinew::import::printable;

use super::names::{Names, TYPES};
use crate::viewer::graph::{ANY, Board};
use crate::viewer::panels::{fields, theme};

pub fn show(ui: &mut Ui, board: &mut Board, ends: &[String; 2], names: &mut Names) {
    let mut removed = None;
    for index in board.between(ends) {
        let all = board.machine_mut().transitions.get_or_insert_default();
        ui.push_id(index, |ui| {
            ui.horizontal(|ui| {
                let from = all[index]
                    .from
                    .as_slice()
                    .join(", ")
                    .replace(ANY, "any state");
                removed = fields::remove_button(ui, "the transition")
                    .then_some(index)
                    .or(removed);
                let first = ui.add_enabled(index > 0, egui::Button::new("Try first").small());
                if first
                    .on_hover_text("Of several transitions that are ready, the first goes")
                    .clicked()
                {
                    all[..=index].rotate_right(1);
                }
                let title = printable(format!("From {from} to {}", all[index].to));
                ui.add(egui::Label::new(egui::RichText::new(title).strong()).truncate());
            });
            fields::note(ui, all[index].note.as_deref());
            conditions(ui, &mut all[index], names);
            timing(ui, &mut all[index]);
        });
        ui.add_space(6.0);
    }
    removed
        .into_iter()
        .for_each(|index| board.remove_transition(index, &ends[0]));
}

fn conditions(ui: &mut Ui, own: &mut TransitionEntry, names: &mut Names) {
    let mut triggers = own.on.as_slice().to_vec();
    triggers.retain(|name| {
        fields::row(ui, &printable(name), |ui| {
            ui.label("is set");
            !fields::remove_button(ui, &format!("the condition on {name}"))
        })
    });
    own.when.entries.retain_mut(|(name, condition)| {
        fields::row(ui, &printable(&*name), |ui| {
            test(ui, condition);
            !fields::remove_button(ui, &format!("the condition on {name}"))
        })
    });
    let mut added = None;
    fields::row(ui, "", |ui| {
        fields::list(ui, "Add a condition", "Add a condition", |ui| {
            let is_unused =
                |name: &String| !triggers.contains(name) && own.when.get(name).is_none();
            for (name, of_type) in names.parameters.iter().filter(|own| is_unused(&own.0)) {
                let button = theme::named(
                    ui.button(printable(name)),
                    &printable(format!("Condition on {name}")),
                );
                added = button
                    .clicked()
                    .then(|| (name.clone(), *of_type))
                    .or(added.take());
            }
            for (of_type, word) in TYPES {
                if ui.button(format!("A new {word}")).clicked() {
                    added = Some((names.add(&own.to.to_lowercase(), of_type), of_type));
                }
            }
        });
    });
    match added {
        Some((name, ParameterType::Trigger)) => triggers.push(name),
        Some((name, ParameterType::Bool)) => own.when.insert(&name, Condition::Is(true)),
        Some((name, ParameterType::Int)) => own.when.insert(&name, Condition::Equals(1.0)),
        Some((name, _)) => {
            let mut comparison = Comparison::new();
            comparison.above = Some(0.5);
            own.when.insert(&name, Condition::Compared(comparison));
        }
        None => {}
    }
    if triggers != own.on.as_slice() {
        own.on = triggers.into_iter().collect();
    }
    if waits_for(own).is_empty() {
        ui.weak("Without a condition, it is taken at the state's end.");
    }
    if own.any_of.is_some() || !own.except.as_slice().is_empty() {
        ui.weak(r#"It also has "any_of" or "except", which are edited in the file."#);
    }
}

fn test(ui: &mut Ui, condition: &mut Condition) {
    match condition {
        Condition::Is(flag) => {
            _ = theme::choice(ui, flag, &[(true, "is true"), (false, "is false")])
        }
        Condition::Equals(number) => {
            ui.label("equals");
            ui.add(egui::DragValue::new(number).speed(0.05).fixed_decimals(0));
        }
        Condition::Compared(own) => {
            fields::optional(ui, "above", &mut own.above, 0.5, |field| {
                field.speed(0.01).max_decimals(3)
            });
            fields::optional(ui, "below", &mut own.below, 0.5, |field| {
                field.speed(0.01).max_decimals(3)
            });
        }
    }
}

fn timing(ui: &mut Ui, own: &mut TransitionEntry) {
    ui.horizontal(|ui| {
        fields::optional(
            ui,
            "After a share of it",
            &mut own.after_lengths,
            0.85,
            |field| field.range(0.0..=100.0).speed(0.005).max_decimals(2),
        );
        fields::optional(ui, "After a time", &mut own.after_seconds, 1.0, |field| {
            field
                .range(0.0..=1e4)
                .speed(0.01)
                .max_decimals(2)
                .suffix(" s")
        });
    });
    let before = (
        own.inertialize.is_some(),
        own.inertialize.or(own.cross_fade).unwrap_or(0.2),
    );
    let (mut is_inertial, mut seconds) = before;
    fields::row(ui, "Blend", |ui| {
        theme::choice(
            ui,
            &mut is_inertial,
            &[(false, "Cross-fade"), (true, "Inertial")],
        );
        fields::number(ui, "Seconds of the blend", &mut seconds, 0.0..=10.0, 0.005);
        ui.weak("s");
    });
    if (is_inertial, seconds) != before {
        (own.inertialize, own.cross_fade) = (
            is_inertial.then_some(seconds),
            (!is_inertial).then_some(seconds),
        );
        own.easing.take_if(|_| is_inertial);
    }
    if !is_inertial {
        let easings = [
            (None, "In and out"),
            (Some(EasingName::Linear), "Linear"),
            (Some(EasingName::In), "In"),
            (Some(EasingName::Out), "Out"),
            (Some(EasingName::InOut), "In and out"),
        ];
        let offered = 4 + usize::from(own.easing == Some(EasingName::InOut));
        fields::row(ui, "Easing", |ui| {
            fields::among(ui, "Easing", &mut own.easing, &easings[..offered])
        });
    }
    fields::optional_text(ui, "During", &mut own.during, "a window");
    fields::optional_text(ui, "At the marker", &mut own.at_marker, "a sync marker");
    ui.horizontal(|ui| {
        if ui.checkbox(&mut own.in_step, "In step").changed() {
            own.starting_at = None;
        }
        ui.checkbox(&mut own.uninterruptible, "Uninterruptible");
    });
}

fn waits_for(own: &TransitionEntry) -> Vec<String> {
    let mut words = Vec::from_iter(own.on.as_slice().iter().map(|name| format!("on {name}")));
    for (name, condition) in &own.when.entries {
        words.push(match condition {
            Condition::Is(flag) => format!("{name} is {flag}"),
            Condition::Equals(number) => format!("{name} is {number}"),
            Condition::Compared(own) => {
                let bounds = [("above", own.above), ("below", own.below)].into_iter();
                let bounds = Vec::from_iter(
                    bounds.filter_map(|(word, bound)| Some(format!("{word} {}", bound?))),
                );
                format!("{name} {}", bounds.join(" and "))
            }
        });
    }
    words.extend(
        own.any_of
            .as_ref()
            .map(|all| format!("one of {} conditions", all.len())),
    );
    words.extend(own.during.as_ref().map(|name| format!("during {name}")));
    words.extend(own.at_marker.as_ref().map(|name| format!("at {name}")));
    words.extend(own.at_phase.map(|share| format!("at phase {share}")));
    words.extend(
        own.after_lengths
            .map(|share| format!("after {share} lengths")),
    );
    words.extend(
        own.after_seconds
            .map(|seconds| format!("after {seconds} s")),
    );
    words
}

pub fn in_words(own: &TransitionEntry) -> String {
    let words = Some(waits_for(own).join(", ")).filter(|words| !words.is_empty());
    printable(format!(
        "to {}: {}",
        own.to,
        words.as_deref().unwrap_or("at the end")
    ))
}
