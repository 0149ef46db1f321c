//! The tab's sections, and its switches for the whole body.

use egui::Ui;
use sinew::documents::{LookEntry, RigEntry, ShortOr};
use sinew::import::printable;

use super::{limbs, sockets, springs};
use crate::viewer::graph::editing;
use crate::viewer::panels::{fields, graph, theme};
use crate::viewer::state::State;

pub fn show(ui: &mut Ui, state: &mut State) {
    if let Some(fault) = &state.graph_fault {
        ui.colored_label(theme::ERROR, printable(fault.to_string()));
    }
    motion(ui, state);
    springs::show(ui, state);
    sockets::show(ui, state);
    limbs::show(ui, state);
    let mut rig = state.rig();
    body(ui, &mut rig);
    state.set_rig(rig);
    if state.rig().look_at.is_some() {
        ui.checkbox(&mut state.meets_gaze, "Look at the camera");
    }
}

/// What the character does meanwhile. Without layers, a graph has a state for each clip.
fn motion(ui: &mut Ui, state: &mut State) {
    let has_layers = !editing::layers(&state.work.graph).is_empty();
    if state.clip.is_some() && state.graph.is_some() {
        let button = ui.button("Play it as a game would");
        if button
            .on_hover_text("Feet, limbs and look-at work only then")
            .clicked()
        {
            let clip = state.clip.map(|clip| state.document.names[clip].clone());
            state.show_graph();
            clip.filter(|_| !has_layers)
                .into_iter()
                .for_each(|clip| state.steer(|animator| animator.play(&clip)));
        }
    }
    graph::pace(ui, state);
    let Some(player) = state.player() else { return };
    let (loaded, mut playing) = (player.shown.clone(), player.animator().state().to_owned());
    let states = loaded
        .outline
        .layers
        .iter()
        .take(1)
        .flat_map(|layer| &layer.states);
    let (states, before) = (
        Vec::from_iter(states.map(|own| own.name.clone())),
        playing.clone(),
    );
    ui.horizontal_wrapped(|ui| {
        if states.len() > 1 {
            fields::among_names(ui, "State that plays", &mut playing, &states);
        }
        for action in loaded.outline.actions.iter().take(8) {
            if ui
                .button(printable(&action.name))
                .on_hover_text("An action")
                .clicked()
            {
                state.steer(|animator| animator.perform(&action.name));
            }
        }
    });
    if playing != before {
        state.steer(|animator| animator.cross_fade(&playing, 0.2));
    }
}

/// A key that may be `true`, `false` or an object.
fn switch<T>(ui: &mut Ui, label: &str, value: &mut Option<ShortOr<bool, T>>) {
    let mut is_on = !matches!(value, None | Some(ShortOr::Short(false)));
    if ui.checkbox(&mut is_on, label).changed() {
        *value = is_on.then_some(ShortOr::Short(true));
    }
}

fn body(ui: &mut Ui, rig: &mut RigEntry) {
    theme::section(ui, "The body");
    switch(ui, "Feet follow the ground", &mut rig.feet);
    switch(ui, "The trunk helps limbs to reach", &mut rig.full_body);
    let before = rig
        .look_at
        .as_ref()
        .map(|own| own.full(|&limit| LookEntry::new(limit)).limit.to_degrees());
    let mut degrees = before;
    ui.horizontal(|ui| {
        fields::optional(ui, "Look-at", &mut degrees, 70.0, |field| {
            field
                .range(1.0..=170.0)
                .fixed_decimals(0)
                .prefix("up to ")
                .suffix("°")
        });
    });
    let limit = degrees.map(|own| (own.to_radians() * 100.0).round() / 100.0);
    match (&mut rig.look_at, limit) {
        _ if degrees == before => {}
        (Some(ShortOr::Full(own)), Some(limit)) => own.limit = limit,
        (own, limit) => *own = limit.map(ShortOr::Short),
    }
}
