//! An avatar's expressions, gaze and licence.

use egui::{Slider, Ui};
use sinew::import::printable;

use super::theme;
use crate::viewer::state::State;

/// Whether there is anything to show.
pub fn applies(state: &State) -> bool {
    let avatar = &state.avatar;
    avatar.has_gaze() || avatar.expressions().next().is_some() || avatar.meta().next().is_some()
}

pub fn show(ui: &mut Ui, state: &mut State) {
    if state.avatar.has_gaze() {
        let [yaw, pitch] = state.avatar.gaze(&state.pose).map(f32::to_degrees);
        ui.horizontal(|ui| {
            ui.checkbox(&mut state.meets_gaze, "Look at the camera");
            ui.weak(format!("{yaw:.0}° left, {pitch:.0}° down"));
        });
    }
    if state.avatar.expressions().next().is_some() {
        theme::section(ui, "Expressions");
        ui.scope(|ui| expressions(ui, state));
    }
    if state.avatar.meta().next().is_some() {
        theme::section(ui, "Authors and licence");
    }
    for (key, value) in state.avatar.meta() {
        ui.horizontal_wrapped(|ui| {
            ui.weak(printable(key));
            ui.label(printable(format!("{value:.400}")));
        });
    }
}

fn expressions(ui: &mut Ui, state: &mut State) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let empty = Vec::from_iter(state.document.character.import.asset().empty_expressions());
    let held = &mut state.work.pose.face.expressions;
    for expression in state.avatar.expressions() {
        let name = expression.name();
        let mut weight = expression.weight(&state.pose);
        let shown = expression.shown_weight(&state.pose);
        let mut label = printable(name);
        if empty.contains(&name) {
            label += " (empty)";
        } else if (shown - weight).abs() >= 0.005 {
            label += &format!(" (shows {shown:.2})");
        }
        let slider = Slider::new(&mut weight, 0.0..=1.0).clamping(egui::SliderClamping::Edits);
        if ui.add(slider.fixed_decimals(2).text(label)).changed() {
            held.retain(|(other, _)| other != name);
            held.push((name.to_owned(), weight));
        }
    }
    if !held.is_empty() && ui.button("Give the face back to the clip").clicked() {
        held.clear();
    }
}
