//! The Graph tab's page: what a game would set, and what comes of it.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use egui::{Button, DragValue, Grid, Slider, SliderClamping, Ui};
use sinew::animator::trace::{LayerOutline, Outline, ParameterOutline, Reading, StateOutline};
use sinew::import::printable;

use super::{event_log, parameter_form, space};
use crate::host::output::counted;
use crate::viewer::panels::theme;
use crate::viewer::state::State;

const MOST_WARNINGS: usize = 20;

#[derive(Default)]
pub struct Controls {
    /// By the action's name, the layer that has been chosen for it.
    layers: HashMap<String, String>,
}

/// What is wrong with the file or the graph.
pub fn troubles(ui: &mut Ui, state: &State) {
    if let Some(error) = state.file.as_ref().and_then(|file| file.error.as_ref()) {
        ui.colored_label(theme::ERROR, error);
    }
    if let Some(fault) = &state.graph_fault {
        ui.colored_label(theme::ERROR, printable(fault.to_string()));
        if state.graph.is_some() {
            ui.weak("The last graph that built plays on.");
        }
    }
}

/// They are folded away, since a graph that is half made always has some.
fn warnings(ui: &mut Ui, all: &[sinew::Error]) {
    if all.is_empty() {
        return;
    }
    let title = egui::RichText::new(counted(all.len(), "warning")).color(theme::KEY);
    egui::CollapsingHeader::new(title)
        .id_salt("warnings")
        .show(ui, |ui| {
            for warning in all.iter().take(MOST_WARNINGS) {
                let text = match warning {
                    sinew::Error::Invalid { message, .. } => message.clone(),
                    other => other.to_string(),
                };
                ui.colored_label(theme::KEY, printable(text))
                    .on_hover_text(printable(warning.to_string()));
            }
            if all.len() > MOST_WARNINGS {
                ui.weak("`sinew check` lists the other warnings.");
            }
        });
}

/// A slider that steers a character with gaits straight ahead.
pub fn pace(ui: &mut Ui, state: &mut State) {
    let anatomy = state.document.rigs[0].anatomy().ok();
    let anatomy = anatomy.map(|own| (own.forward(), own.leg_length()));
    if let Some((player, (forward, leg))) = state.player_mut().zip(anatomy)
        && player.latest.definition.is_steered()
    {
        let mut speed = player.velocity.length();
        let slider = Slider::new(&mut speed, 0.0..=7.0 * leg)
            .max_decimals(2)
            .suffix(" m/s");
        if ui
            .add(slider.text("Pace"))
            .on_hover_text("The Drive tab steers it with the keys")
            .changed()
        {
            player.velocity = forward * speed;
        }
    }
}

impl Controls {
    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        if state.clip.is_some() && ui.button("Play the graph").clicked() {
            state.show_graph();
        }
        egui::CollapsingHeader::new("Edit the parameters")
            .show(ui, |ui| parameter_form::show(ui, state));
        let Some(player) = state.player() else { return };
        let graph = player.shown.clone();
        let trace = player.animator().trace();
        warnings(ui, &graph.warnings);
        ui.horizontal(|ui| {
            ui.checkbox(&mut state.springs_on, "IK and springs");
            ui.checkbox(&mut state.meets_gaze, "Look at the camera")
                .on_hover_text("The head turns if the Rig tab has look-at on.");
        });
        let parameters = || graph.outline.parameters.iter().zip(&trace.parameters);
        ui.spacing_mut().slider_width = 170.0;
        pace(ui, state);
        Grid::new("parameters")
            .num_columns(2)
            .max_col_width(240.0)
            .show(ui, |ui| {
                for (outline, parameter) in parameters() {
                    value(ui, state, outline, parameter.reading);
                }
            });
        ui.horizontal_wrapped(|ui| {
            for (outline, parameter) in parameters() {
                if let Reading::Trigger(is_set) = parameter.reading
                    && ui
                        .add(Button::new(printable(&outline.name)).selected(is_set))
                        .on_hover_text("A trigger")
                        .clicked()
                {
                    state.steer(|animator| {
                        if is_set {
                            animator.reset_trigger(&outline.name)
                        } else {
                            animator.trigger(&outline.name)
                        }
                    });
                }
            }
        });
        if !graph.outline.actions.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.weak("Actions");
                graph
                    .outline
                    .actions
                    .iter()
                    .for_each(|action| self.action(ui, state, &graph.outline, action));
            });
        }
        for layer in &trace.layers {
            for motion in layer.states.last().into_iter().chain(layer.actions.last()) {
                motion
                    .spaces
                    .iter()
                    .for_each(|blend| space::show(ui, state, &motion.name, blend));
            }
        }
        event_log::windows(ui, &graph.outline, &trace);
        event_log::log(ui, state);
    }

    /// A button, whose menu chooses the layer.
    fn action(&mut self, ui: &mut Ui, state: &mut State, outline: &Outline, action: &StateOutline) {
        let fitting = || {
            outline
                .layers
                .iter()
                .filter(|layer| layer.is_additive == action.is_additive)
        };
        let is_for_actions =
            |layer: &&LayerOutline| layer.states.iter().all(|state| state.clips.is_empty());
        let chosen = fitting().find(|layer| self.layers.get(&action.name) == Some(&layer.name));
        let declared = state
            .player()
            .and_then(|player| player.animator().graph().action(&action.name).ok());
        let Some(declared) = declared else { return };
        let layer = chosen
            .or(declared.layer().map(|index| &outline.layers[index]))
            .or(fitting().find(is_for_actions))
            .or(fitting().next());
        let button = ui
            .add_enabled(layer.is_some(), Button::new(printable(&action.name)))
            .on_disabled_hover_text(
                "It needs a layer that is additive if it is, and not if it is not.",
            );
        let Some(layer) = layer else { return };
        button.context_menu(|ui| {
            for other in fitting() {
                if ui
                    .selectable_label(other.name == layer.name, printable(&other.name))
                    .clicked()
                {
                    self.layers.insert(action.name.clone(), other.name.clone());
                }
            }
        });
        let hint = format!(
            "Plays on layer {:?}. Right-click to choose another.",
            layer.name
        );
        if button.on_hover_text(hint).clicked() {
            state.steer(|animator| {
                // The graph may have been reloaded since the moment that is shown.
                let action = animator.graph().action(&action.name)?;
                animator
                    .layer_mut(&layer.name)?
                    .play_action(&action, action.options())
            });
        }
    }
}

/// A row of the grid, unless it is a trigger.
fn value(ui: &mut Ui, state: &mut State, outline: &ParameterOutline, reading: Reading) {
    if matches!(reading, Reading::Trigger(_)) {
        return;
    }
    let name = &outline.name;
    let label = ui.add(egui::Label::new(printable(name)).truncate());
    match reading {
        Reading::Float { mut target, .. } => {
            let slider =
                Slider::new(&mut target, range_of(outline.span)).clamping(SliderClamping::Never);
            if ui
                .add(slider.max_decimals(3))
                .labelled_by(label.id)
                .changed()
            {
                state.steer(|animator| animator.set_float(name, target));
            }
        }
        Reading::Int(before) => {
            let mut number = before;
            ui.horizontal(|ui| {
                ui.add(DragValue::new(&mut number).speed(0.05))
                    .labelled_by(label.id);
                for (text, step) in [("−", -1), ("+", 1)] {
                    if ui.button(text).clicked() {
                        number = number.saturating_add(step);
                    }
                }
            });
            if number != before {
                state.steer(|animator| animator.set_int(name, number));
            }
        }
        Reading::Bool(mut flag) => {
            let checkbox = ui.add(egui::Checkbox::without_text(&mut flag));
            if checkbox.labelled_by(label.id).changed() {
                state.steer(|animator| animator.set_bool(name, flag));
            }
        }
        _ => {}
    }
    ui.end_row();
}

/// Takes in 0, and reaches past the thresholds, which must be crossed and not just met.
fn range_of([least, most]: [f32; 2]) -> RangeInclusive<f32> {
    let margin = if least == most {
        most.abs().max(1.0)
    } else {
        0.2 * (most - least)
    };
    let start = if least < 0.0 { least - margin } else { 0.0 };
    start..=(most + margin).max(0.0)
}
