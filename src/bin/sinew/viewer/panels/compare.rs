//! Choosing a ghost, and onion skins.

use egui::{RadioButton, Slider, Ui};

use super::theme;
use crate::viewer::comparison::GhostSource;
use crate::viewer::purpose::Purpose;
use crate::viewer::state::State;

pub fn show(ui: &mut Ui, state: &mut State) {
    let before = (state.comparison.ghost_source, state.comparison.beside);
    ui.strong("Ghost");
    rivals(ui, state);
    if let Some(version) = state
        .compared_version()
        .filter(|_| state.clip.is_some() && state.compared_clip().is_none())
    {
        ui.colored_label(
            theme::KEY,
            format!(
                "{} has no clip of this name, so the ghost rests.",
                version.name
            ),
        );
    }
    let comparison = &mut state.comparison;
    if comparison.ghost_source != GhostSource::None {
        ui.checkbox(&mut comparison.beside, "Beside the character");
    }
    if matches!(
        comparison.ghost_source,
        GhostSource::Clip | GhostSource::File
    ) {
        ui.checkbox(&mut comparison.in_step, "Stretched to the same length");
    }

    theme::section(ui, "Onion skins");
    ui.add(Slider::new(&mut comparison.onions, 0..=5).text("On each side"));
    if comparison.onions > 0 {
        ui.add(Slider::new(&mut comparison.spacing, 1..=15).text("Frames apart"));
        ui.weak("Blue is earlier, and green later.");
    }
    if (comparison.ghost_source, comparison.beside) != before && (comparison.beside || before.1) {
        state.frame();
    }
}

fn rivals(ui: &mut Ui, state: &mut State) {
    let comparison = &mut state.comparison;
    let character = &state.document.character;
    let mut option = |ui: &mut Ui, ghost_source: GhostSource, label: &str, is_there: bool| {
        if ui
            .add_enabled(
                is_there,
                RadioButton::new(comparison.ghost_source == ghost_source, label),
            )
            .clicked()
        {
            comparison.ghost_source = ghost_source;
        }
    };
    let count = character.model.clips().len();
    option(ui, GhostSource::None, "None", true);
    ui.horizontal(|ui| {
        option(ui, GhostSource::Clip, "Another clip", count > 0);
        if count > 0 {
            theme::drop_down(
                ui,
                "Ghost clip",
                190.0,
                &mut comparison.clip,
                count,
                |clip| character.clip_label(clip),
            );
        }
    });
    option(
        ui,
        GhostSource::Unedited,
        "The clip without its edits",
        count > 0,
    );
    option(
        ui,
        GhostSource::Previous,
        "The file before its last reload",
        comparison.previous.is_some(),
    );
    ui.horizontal(|ui| {
        option(
            ui,
            GhostSource::File,
            "Another file",
            comparison.file.is_some(),
        );
        if ui.button("Choose…").clicked() {
            state.files.chooser.choose(Purpose::Compare);
        }
        if let Some(version) = &comparison.file {
            ui.add(egui::Label::new(&version.name).truncate());
        }
    });
}
