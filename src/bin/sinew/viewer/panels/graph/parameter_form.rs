//! The form for a graph's own parameters.

use egui::Ui;
use sinew::documents::{InitialValue, ParameterEntry, ParameterType, ShortOr};

use super::names::{Names, TYPES};
use crate::inputs::clip_choice::free_name;
use crate::viewer::graph::editing;
use crate::viewer::panels::fields;
use crate::viewer::state::State;

pub fn show(ui: &mut Ui, state: &mut State) {
    let (mut file, mut names, mut renamed) = (state.work.graph.clone(), Names::new(state), None);
    file.parameters.entries.retain_mut(|(name, entry)| {
        let before = entry.full(|&of_type| ParameterEntry::new(of_type));
        let (mut own, mut stays) = (before.clone(), true);
        ui.push_id(&*name, |ui| {
            ui.horizontal(|ui| {
                stays = !fields::remove_button(ui, &format!("the parameter {name}"));
                let new = fields::name(
                    ui,
                    &sinew::import::printable(format!("Name of {name}")),
                    name,
                );
                renamed = new.map(|new| (name.clone(), new)).or(renamed.take());
                fields::among(ui, "Type", &mut own.r#type, &TYPES);
            });
            ui.indent("values", |ui| ui.horizontal(|ui| values(ui, &mut own)));
        });
        if own.r#type != before.r#type {
            (own.initial, own.half_life, own.lifetime) = (None, None, None);
        }
        if own != before {
            let is_plain = own == ParameterEntry::new(own.r#type);
            *entry = if is_plain {
                ShortOr::Short(own.r#type)
            } else {
                ShortOr::Full(own)
            };
        }
        stays
    });
    if let Some((old, new)) = renamed {
        editing::rename_parameter(
            &mut file,
            &old,
            &free_name(&new, |name| names.type_of(name).is_some()),
        );
    }
    ui.horizontal(|ui| {
        for (of_type, word) in TYPES {
            if ui.button(format!("New {word}")).clicked() {
                names.add(word, of_type);
            }
        }
    });
    names.declare_in(&mut file);
    state.set_graph(file);
}

fn values(ui: &mut Ui, own: &mut ParameterEntry) {
    let seconds: fn(egui::DragValue<'_>) -> egui::DragValue<'_> = |field| {
        field
            .range(0.001..=10.0)
            .speed(0.005)
            .max_decimals(3)
            .suffix(" s")
    };
    match own.r#type {
        ParameterType::Trigger => {
            fields::optional(ui, "Lapses after", &mut own.lifetime, 0.3, seconds)
        }
        ParameterType::Bool => {
            let mut flag = own.initial == Some(InitialValue::Flag(true));
            if ui.checkbox(&mut flag, "Starts true").changed() {
                own.initial = flag.then_some(InitialValue::Flag(true));
            }
        }
        of_type => {
            let mut number = if let Some(InitialValue::Number(own)) = own.initial {
                own
            } else {
                0.0
            };
            let is_float = of_type == ParameterType::Float;
            ui.weak("Starts at");
            if ui
                .add(
                    egui::DragValue::new(&mut number)
                        .speed(0.02)
                        .max_decimals(3 * usize::from(is_float)),
                )
                .changed()
            {
                own.initial = Some(InitialValue::Number(number));
            }
            if is_float {
                fields::optional(ui, "Half-life", &mut own.half_life, 0.1, seconds);
            }
        }
    }
}
