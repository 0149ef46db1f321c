//! Weights, skinning methods, meshes and morphs.

use std::collections::BTreeMap;

use egui::{Slider, Ui};
use sinew::import::printable;

use super::theme;
use crate::viewer::state::State;

#[derive(Default)]
pub struct Skin {
    search: String,
}

impl Skin {
    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        ui.horizontal(|ui| {
            ui.checkbox(&mut state.show.wireframe, "Wireframe");
            ui.checkbox(&mut state.show.normals, "Normals");
            ui.checkbox(&mut state.show.bounds, "Bounds");
        });
        ui.checkbox(&mut state.show.weights, "Weight heat map");
        if state.show.weights {
            ui.weak(match state.joint {
                Some(joint) => format!(
                    "{}: blue is little, red is all.",
                    state.document.node_label(joint)
                ),
                None => "Select a joint, or an influence of a vertex.".into(),
            });
        }

        theme::section(ui, "Vertex");
        vertex(ui, state);

        theme::section(ui, "Skinning");
        let mut skinning = state.skinning;
        theme::choice(
            ui,
            &mut skinning.dual_quaternion,
            &[(false, "Linear"), (true, "Dual quaternion")],
        );
        theme::choice(
            ui,
            &mut skinning.four_influences,
            &[(false, "All influences"), (true, "Heaviest four")],
        );
        if skinning != state.skinning {
            state.set_skinning(skinning);
        }
        if !state.avatar.springs().is_empty() {
            ui.checkbox(&mut state.springs_on, "Spring bones");
        }

        theme::section(ui, "Meshes");
        let has_morphs = state
            .model
            .parts()
            .iter()
            .any(|part| !part.mesh.data().morph_targets.is_empty());
        let matches = has_morphs.then(|| theme::search(ui, &mut self.search, "Search morphs"));
        meshes(
            ui,
            state,
            matches.filter(|_| !self.search.trim().is_empty()),
        );
    }
}

fn vertex(ui: &mut Ui, state: &mut State) {
    let Some(vertex) = state.vertex else {
        ui.weak("Click the mesh to see what moves a vertex.");
        return;
    };
    ui.weak(format!(
        "Vertex {} of {}",
        vertex.index,
        state
            .document
            .node_label(state.model.parts()[vertex.part].node)
    ));
    for (node, weight) in state.influences(vertex) {
        if theme::row(
            ui,
            state.joint == Some(node),
            &state.document.node_label(node),
            &format!("{weight:.3}"),
        )
        .clicked()
        {
            state.joint = Some(node);
            state.show.weights = true;
        }
    }
}

/// With a `search`, only the morphs that it matches and their meshes.
fn meshes(ui: &mut Ui, state: &mut State, search: Option<impl Fn(&str) -> bool>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let by_node: BTreeMap<_, _> = state
        .model
        .parts()
        .iter()
        .map(|part| (part.node, part))
        .collect();
    let model_pose = sinew::ModelPose::new(&state.pose);
    for (node, part) in by_node {
        let weights = state.pose.morph_weights(node);
        let name = |index: usize| {
            let target = part
                .mesh
                .data()
                .morph_targets
                .get(index)
                .filter(|target| !target.name.is_empty());
            target.map_or(format!("target {index}"), |target| printable(&target.name))
        };
        let named = (0..weights.len()).map(|index| (index, name(index)));
        let morphs = Vec::from_iter(
            named.filter(|(_, name)| search.as_ref().is_none_or(|matches| matches(name))),
        );
        if search.is_some() && morphs.is_empty() {
            continue;
        }
        let mut label = state.document.node_label(node);
        if !model_pose.is_visible(node) {
            label = format!("(hidden by the file) {label}");
        }
        let mut shown = !state.hidden.contains(&node);
        if ui.checkbox(&mut shown, label).changed() {
            state.hidden.retain(|&hidden| hidden != node);
            state.hidden.extend((!shown).then_some(node));
        }
        if morphs.is_empty() {
            continue;
        }
        let header = egui::CollapsingHeader::new(format!("Morphs ({})", morphs.len()))
            .id_salt((node, search.is_some()));
        header
            .default_open(morphs.len() <= 8 || search.is_some())
            .show(ui, |ui| {
                for (index, label) in morphs {
                    let mut weight = weights[index];
                    let slider =
                        Slider::new(&mut weight, 0.0..=1.0).clamping(egui::SliderClamping::Edits);
                    if ui.add(slider.fixed_decimals(2).text(label)).changed() {
                        state.work.pose.morphs.insert((node, index), weight);
                    }
                }
            });
    }
    if !state.work.pose.morphs.is_empty() && ui.button("Give the morphs back to the clip").clicked()
    {
        state.work.pose.morphs.clear();
    }
}
