//! The bone maps of the character and of a source, side by side.

use egui::{Button, RichText, Ui, vec2};
use sinew::import::printable;
use sinew::retarget::Anatomy;
use sinew::retarget::Humanoid;

use super::{fields, theme};
use crate::inputs::corrections::bone_map_of;
use crate::viewer::mapping::BoneSlot;
use crate::viewer::purpose::Purpose;
use crate::viewer::rig::node_label;
use crate::viewer::saving::Saving;
use crate::viewer::state::State;

const COLUMN: f32 = 98.0;
const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];

#[derive(Default)]
pub struct BoneTable {
    search: String,
    with_fingers: bool,
}

impl BoneTable {
    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        state.mapping.pointed_at = None;
        if let Some(slot) = state.mapping.choosing {
            return self.candidates(ui, state, slot);
        }
        self.search.clear();
        sources(ui, state);
        let rigs = Vec::from_iter([0].into_iter().chain(state.mapping.source));
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| {
                rigs.iter().for_each(|&rig| troubles(ui, state, rig));
                offset(ui, state);
                self.table(ui, state, &rigs);
            });
    }

    fn table(&mut self, ui: &mut Ui, state: &mut State, rigs: &[usize]) {
        let cell = |ui: &mut Ui, button: Button<'_>| {
            ui.add_sized(vec2(COLUMN, theme::ROW_HEIGHT), button.truncate())
        };
        ui.add_space(4.0);
        egui::Grid::new("bones")
            .spacing([4.0, 2.0])
            .max_col_width(COLUMN + 20.0)
            .show(ui, |ui| {
                ui.checkbox(&mut self.with_fingers, "Fingers");
                for &rig in rigs {
                    ui.strong(if rig == 0 { "Character" } else { "Source" });
                }
                ui.end_row();
                ui.label("");
                for &rig in rigs {
                    let key = state.document.rigs[rig].key.clone();
                    let is_unsaved = state.unsaved_bone_maps().any(|own| *own == key);
                    let button = cell(ui, Button::new("Save…").selected(is_unsaved));
                    if theme::named(button, &format!("Save the map of {}", state.rig_name(&key)))
                        .clicked()
                    {
                        state.ask_to_save(Saving::BoneMap(key));
                    }
                }
                ui.end_row();
                let is_finger = |bone: &str| FINGERS.iter().any(|finger| bone.contains(finger));
                for bone in
                    Humanoid::bone_names().filter(|bone| self.with_fingers || !is_finger(bone))
                {
                    let mut is_pointed_at = ui
                        .add(egui::Label::new(RichText::new(bone).weak()).truncate())
                        .hovered();
                    for &rig in rigs {
                        let slot = BoneSlot { rig, bone };
                        let own = &state.document.rigs[rig];
                        let name = state.node_of(slot).map_or("–".to_owned(), |node| {
                            node_label(own.model.skeleton(), node)
                        });
                        // A prefix such as `mixamorig:` would fill the cell.
                        let text = RichText::new(name.rsplit(':').next().unwrap_or_default());
                        let text = if state.correction(slot).is_some() {
                            text.color(theme::KEY)
                        } else {
                            text
                        };
                        let button = theme::named(
                            cell(ui, Button::new(text)),
                            &format!("{bone} of {}", state.rig_name(&own.key)),
                        );
                        is_pointed_at |= button.hovered();
                        if button.clicked() {
                            state.mapping.choosing = Some(slot);
                            state.playhead.playing = false;
                        }
                    }
                    state.mapping.pointed_at =
                        state.mapping.pointed_at.or(is_pointed_at.then_some(bone));
                    ui.end_row();
                }
            });
    }

    /// Joints may lie on top of each other, so they are listed too.
    fn candidates(&mut self, ui: &mut Ui, state: &mut State, slot: BoneSlot) {
        let model = state.document.rigs[slot.rig].model.clone();
        let current = state.node_of(slot);
        let whose = if slot.rig == 0 { "character" } else { "source" };
        ui.label(format!(
            "Click the {whose}'s {} in the picture, or in this list.",
            slot.bone
        ));
        ui.horizontal(|ui| {
            if ui.button("It has none").clicked() {
                state.correct(Some(None));
            }
            if ui
                .add_enabled(
                    state.correction(slot).is_some(),
                    Button::new("Find it again"),
                )
                .clicked()
            {
                state.correct(None);
            }
            if ui.button("Cancel").clicked() {
                state.mapping.choosing = None;
            }
        });
        let matches = theme::search(ui, &mut self.search, "Search joints");
        let labels = model
            .skeleton()
            .depth_first()
            .map(|node| (node, node_label(model.skeleton(), node)));
        let found = Vec::from_iter(labels.filter(|(_, label)| matches(label)));
        theme::list(ui, found.len(), None, |ui, row| {
            let (node, label) = &found[row];
            if theme::row(ui, Some(*node) == current, label, "").clicked() {
                state.correct(Some(Some(*node)));
            }
        });
    }
}

fn sources(ui: &mut Ui, state: &mut State) {
    ui.horizontal(|ui| {
        if let Some(source) = state.mapping.source {
            let rigs = &state.document.rigs;
            let mut chosen = source - 1;
            theme::drop_down(
                ui,
                "Source file",
                160.0,
                &mut chosen,
                rigs.len() - 1,
                |index| state.rig_name(&rigs[index + 1].key),
            );
            if ui.button("Remove").clicked() {
                state.remove_source(source);
            }
            if chosen + 1 != source {
                state.choose_source(chosen + 1);
            }
        }
        if ui.button("Add clips…").clicked() {
            state.files.chooser.choose(Purpose::AddClips);
        }
    });
    if state.mapping.source.is_none() {
        ui.weak("Add another file's clips to see their source beside the character.");
        return;
    }
    ui.horizontal(|ui| {
        let options = &mut state.work.settings;
        ui.checkbox(&mut options.join_hands, "Join the hands")
            .on_hover_text("Bring the hands together where the source's meet");
        ui.checkbox(&mut options.exact_limbs, "Exact limbs")
            .on_hover_text("Point the limbs as the source does, even if feet slide");
    });
}

/// The turn that retargeting adds to the selected joint.
fn offset(ui: &mut Ui, state: &mut State) {
    let Some(joint) = state.joint.filter(|_| state.mapping.source.is_some()) else {
        state
            .mapping
            .source
            .inspect(|_| _ = ui.weak("Select a joint of the character to give it an offset."));
        return;
    };
    let humanoid = state.document.humanoid();
    let bone = Humanoid::bone_names()
        .find(|bone| humanoid.is_some_and(|own| own.node(bone) == Some(joint)));
    let name = bone
        .unwrap_or(state.model.skeleton().name(joint))
        .to_owned();
    // Only a bone map can have given it one, and with that its anatomy is known already.
    let has_map = state.document.rigs[0].bone_map.is_some();
    let map = has_map.then(|| bone_map_of(&state.document.reading.cast.character));
    let mapped = map
        .and_then(|own| own.offsets.get(&name).copied())
        .unwrap_or_default();
    let all = &mut state.work.settings.corrections;
    let corrections = all.entry(None).or_default();
    let mut angles: [f32; 3] = corrections.offsets.get(&name).copied().unwrap_or(mapped);
    ui.weak(printable(format!(
        "The offset of {name}, in degrees about each axis:"
    )));
    ui.horizontal(|ui| {
        let mut is_changed = false;
        for (axis, angle) in ["left", "up", "front"].into_iter().zip(&mut angles) {
            ui.weak(axis);
            is_changed |= fields::number(
                ui,
                &format!("Offset about {axis}"),
                angle,
                -180.0..=180.0,
                0.3,
            );
        }
        if is_changed && angles == mapped {
            corrections.offsets.remove(&name);
        } else if is_changed {
            corrections.offsets.insert(&name, angles);
        }
    });
    all.retain(|_, own| !own.is_empty());
}

fn troubles(ui: &mut Ui, state: &State, rig: usize) {
    let rig = &state.document.rigs[rig];
    let name = state.rig_name(&rig.key);
    match (&rig.refusal, rig.humanoid()) {
        (None, _) if let Ok(Anatomy::Creature(own)) = rig.anatomy() => {
            _ = ui.label(format!(
                "{name} is an animal on {} legs, which is retargeted by its chains.",
                own.legs().len()
            ))
        }
        (Some(refusal), _) => {
            _ = ui.colored_label(
                theme::ERROR,
                format!("{name}: these bones are not in use yet: {refusal}"),
            )
        }
        (None, Err(why)) => _ = ui.colored_label(theme::KEY, format!("{name}: {why}")),
        (None, Ok(humanoid)) => {
            for doubt in humanoid.doubts() {
                ui.colored_label(
                    theme::KEY,
                    printable(format!("{name}: {}", doubt.message())),
                )
                .on_hover_text(doubt.remedy());
            }
        }
    }
    if let Some(retarget_error) = &rig.retarget_error {
        ui.colored_label(
            theme::ERROR,
            format!("{name} adds no clips until both rigs have their limbs."),
        )
        .on_hover_text(printable(retarget_error));
    }
}
