//! The list of limbs that reach, and the form for one.

use egui::Ui;
use sinew::documents::{LimbEntry, NodeEntry, ShortOr};
use sinew::import::printable;

use super::sockets::node_buttons;
use crate::inputs::clip_choice::free_name;
use crate::viewer::graph::editing::{keys, replace};
use crate::viewer::panels::graph::{Names, node_words};
use crate::viewer::panels::{fields, theme};
use crate::viewer::rigging::{RigPart, resolve};
use crate::viewer::state::State;

pub fn show(ui: &mut Ui, state: &mut State) {
    theme::section(ui, "Limbs with IK goals");
    let mut rig = state.rig();
    if let Some(end) = node_buttons(ui, state, "Limb") {
        let name = free_name(&node_words(&end).replace("Palm", " hand"), |name| {
            rig.limbs.get(name).is_some()
        });
        rig.limbs.insert(&name, ShortOr::Short(end));
        (state.rigging.selected, state.joint) = (Some(RigPart::Limb(name)), None);
    }
    let sockets = Vec::from_iter(rig.sockets.entries.iter().map(|own| own.0.clone()));
    for (name, entry) in rig.limbs.entries.clone() {
        let (before, part) = (
            entry.full(|end| LimbEntry::new(end.clone())),
            Some(RigPart::Limb(name.clone())),
        );
        let (mut limb, is_selected, mut new_name) =
            (before.clone(), state.rigging.selected == part, None);
        let mut is_removed = false;
        ui.horizontal(|ui| {
            is_removed = fields::remove_button(ui, &format!("the limb {name}"));
            if theme::row(ui, is_selected, &printable(&name), &node_words(&limb.end)).clicked() {
                state.rigging.selected = part.filter(|_| !is_selected);
            }
        });
        if is_selected {
            ui.indent(&name, |ui| {
                new_name = fields::row(ui, "Name", |ui| fields::name(ui, "Its name", &name));
                fields::optional_name(ui, "Holds", &mut limb.holds, &sockets, "No socket");
                fields::optional_name(
                    ui,
                    "Weight from",
                    &mut limb.weight_from,
                    &Names::new(state).signals,
                    "Nothing",
                );
                trial(ui, state, &name, &limb);
            });
        }
        if is_removed {
            rig.limbs.remove(&name);
        } else if limb != before {
            rig.limbs.insert(&name, ShortOr::Full(limb));
        } else if let Some(new) = new_name {
            let new = free_name(&new, |name| rig.limbs.get(name).is_some());
            replace(keys(&mut rig.limbs), &name, &new);
            state.rigging.selected = Some(RigPart::Limb(new));
        }
    }
    state.set_rig(rig);
}

/// A goal that is dragged about, as a game would set it. It is never saved.
fn trial(ui: &mut Ui, state: &mut State, name: &str, limb: &LimbEntry) {
    let mut is_on = state.player().is_some_and(|player| player.goal.is_some());
    if limb.holds.is_some() || !ui.checkbox(&mut is_on, "Try a goal").changed() {
        return;
    }
    if state.player().is_none() {
        state.show_graph();
    }
    let hand = NodeEntry::Name(node_words(&limb.end).replace("Palm", "Hand"));
    let node = resolve(&state.document, &limb.end).or(resolve(&state.document, &hand));
    if let Some(player) = state.player_mut() {
        let at = node.map(|node| player.character.pose().model_position(node));
        player.goal = is_on.then(|| (name.to_owned(), at.unwrap_or_default()));
    }
    state.steer(|_| Ok(()));
}
