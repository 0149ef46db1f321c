//! The materials, and the images that they are given.

use std::collections::HashSet;

use egui::Ui;
use sinew::import::printable;

use super::{fields, theme};
use crate::inputs::repairs::{ROLES, material_name, texture_of};
use crate::inputs::subject::file_name;
use crate::viewer::purpose::Purpose;
use crate::viewer::state::State;

pub fn show(ui: &mut Ui, state: &mut State) {
    ui.weak("Choose an image for a slot, or select the slot and drop one.");
    let (model, mut seen) = (state.model.clone(), HashSet::new());
    for (index, part) in model.parts().iter().enumerate() {
        let name = material_name(&model, index);
        if !seen.insert(name.clone()) {
            continue;
        }
        theme::section(ui, &printable(&name));
        let mut material = (*part.mesh.data().material).clone();
        for (role, word) in ROLES {
            let (slot, what) = (
                Some((name.clone(), role)),
                printable(format!("the {word} of {name}")),
            );
            let textures = &mut state.work.settings.repairs.textures;
            let given = textures
                .iter()
                .position(|own| (&own.material, own.role) == (&name, role));
            let size = texture_of(&mut material, role)
                .as_ref()
                .map(|own| own.image.size());
            let detail = given
                .map(|at| file_name(&textures[at].image))
                .or(size.map(|[width, height]| format!("{width} × {height}")));
            ui.horizontal(|ui| {
                if theme::named(ui.small_button("Choose…"), &format!("Choose {what}")).clicked() {
                    state.texture_slot = slot.clone();
                    state.files.chooser.choose(Purpose::Texture);
                }
                if let Some(at) = given.filter(|_| fields::remove_button(ui, &what)) {
                    textures.remove(at);
                }
                let is_selected = state.texture_slot == slot;
                let row = theme::row(
                    ui,
                    is_selected,
                    &word.replace('_', " and "),
                    detail.as_deref().unwrap_or("none"),
                );
                if theme::named(row, &format!("Select {what}")).clicked() {
                    state.texture_slot = slot.filter(|_| !is_selected);
                }
            });
        }
    }
}
