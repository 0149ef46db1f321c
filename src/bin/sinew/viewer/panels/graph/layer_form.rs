//! The form for a layer, with its mask.

use egui::Ui;
use sinew::documents::{GraphFile, MaskPartEntry, NodeEntry, RootMotionEntry, ShortOr};
use sinew::import::printable;

use super::names::Names;
use crate::inputs::clip_choice::free_name;
use crate::viewer::graph::{Picking, editing};
use crate::viewer::panels::{fields, theme};
use crate::viewer::state::State;

pub fn node_words(entry: &NodeEntry) -> String {
    match entry {
        NodeEntry::Name(name) => printable(name),
        NodeEntry::Index(index) => format!("node {index}"),
    }
}

/// It renames `name` too.
pub fn show(
    ui: &mut Ui,
    state: &mut State,
    file: &mut GraphFile,
    name: &mut String,
    names: &Names,
) {
    let Some(before) = editing::layers(file)
        .into_iter()
        .find(|own| own.name == *name)
        .cloned()
    else {
        return;
    };
    let (mut layer, own_index) = (
        before.clone(),
        file.layers.iter().position(|own| own.name == *name),
    );
    let (mut new_name, mut is_removed) = (None, false);
    fields::row(ui, "Layer", |ui| {
        ui.add_enabled_ui(own_index.is_some(), |ui| {
            new_name = fields::name(ui, "Its name", name);
            is_removed = ui.button("Remove").clicked();
        });
    });
    if own_index.is_none() {
        ui.weak("It is from an included file. An edit copies it into this one.");
    }
    fields::note(ui, layer.note.as_deref());
    fields::setting(ui, "Weight", &mut layer.weight, 1.0, 0.0..=1.0, "");
    fields::optional_name(
        ui,
        "Weight from",
        &mut layer.weight_from,
        &names.signals,
        "Nothing",
    );
    ui.horizontal(|ui| {
        ui.checkbox(&mut layer.additive, "Additive");
        ui.checkbox(&mut layer.in_model_space, "In model space");
        ui.checkbox(&mut layer.keyed_only, "Only what is keyed");
    });
    mask(ui, state, &mut layer);
    if layer != before {
        editing::layer_mut(file, name)
            .into_iter()
            .for_each(|own| *own = layer.clone());
    }
    if names.layers.first() == Some(name) {
        root_motion(ui, state, file);
    }
    let Some(index) = own_index else { return };
    if index > 0 && ui.button("Move it under the one before").clicked() {
        file.layers.swap(index - 1, index);
    }
    if is_removed {
        file.layers.remove(index);
    } else if let Some(new) = new_name {
        let new = free_name(&new, |name| names.layers.iter().any(|own| own == name));
        editing::rename_layer(file, name, &new);
        *name = new;
    }
}

fn mask(ui: &mut Ui, state: &mut State, layer: &mut sinew::documents::LayerEntry) {
    let picking = Picking::Mask(layer.name.clone());
    let mut is_picking = state.picking == picking;
    fields::row(ui, "Mask", |ui| {
        theme::latch(
            ui,
            &mut is_picking,
            "Click joints",
            "A click puts a joint in, with all below it, or takes it out",
        );
        if layer.mask.is_none() {
            ui.weak("It moves the whole body.");
        }
    });
    state.picking = if is_picking {
        picking
    } else {
        Picking::Nothing
    };
    let Some(mask) = &layer.mask else { return };
    let mut parts = mask.as_slice().to_vec();
    parts.retain_mut(|part| {
        let mut own = part.full(|top| {
            let mut own = MaskPartEntry::new();
            own.subtree = Some(top.clone());
            own
        });
        let name = own
            .subtree
            .as_ref()
            .or(own.node.as_ref())
            .map(node_words)
            .unwrap_or_default();
        ui.horizontal(|ui| {
            let mut weight = own.weight.unwrap_or(1.0);
            let stays = !fields::remove_button(ui, &format!("{name} from the mask"));
            if fields::number(
                ui,
                &format!("Weight of {name}"),
                &mut weight,
                0.0..=1.0,
                0.01,
            ) {
                own.weight = Some(weight);
                *part = ShortOr::Full(own.clone());
            }
            ui.colored_label(theme::KEY, &name);
            ui.weak(if own.subtree.is_some() {
                "and all below it"
            } else {
                "alone"
            });
            stays
        })
        .inner
    });
    if parts != mask.as_slice() {
        layer.mask = (!parts.is_empty()).then(|| parts.into_iter().collect());
    }
}

/// It is the whole graph's.
fn root_motion(ui: &mut Ui, state: &State, file: &mut GraphFile) {
    let skeleton = state.model.skeleton();
    let before = file
        .root_motion
        .as_ref()
        .map(|own| own.full(|node| RootMotionEntry::new(node.clone())));
    let mut node = before.as_ref().map(|own| own.node.clone());
    let hips = state.document.humanoid().and_then(|own| own.node("hips"));
    let tops = state.document.joints.iter().copied().take(3);
    let tops = hips.map_or(Vec::from_iter(tops), |hips| {
        skeleton.ancestors(hips).chain([hips]).collect()
    });
    let mut entries = Vec::from_iter(tops.into_iter().map(|own| NodeEntry::of(skeleton, own)));
    entries.extend(node.clone().filter(|own| !entries.contains(own)));
    let labels = Vec::from_iter(entries.iter().map(node_words));
    let options = entries
        .into_iter()
        .map(Some)
        .zip(labels.iter().map(String::as_str));
    let mut turning = before.as_ref().is_some_and(|own| own.turning);
    fields::row(ui, "Root motion", |ui| {
        fields::among(
            ui,
            "Root motion",
            &mut node,
            &Vec::from_iter([(None, "None")].into_iter().chain(options)),
        );
        ui.add_enabled(node.is_some(), egui::Checkbox::new(&mut turning, "Turning"));
    });
    let after = node.map(|node| {
        let mut own = before.clone().unwrap_or(RootMotionEntry::new(node.clone()));
        (own.node, own.turning) = (node, turning);
        own
    });
    if after != before {
        file.root_motion = after.map(ShortOr::Full);
    }
}
