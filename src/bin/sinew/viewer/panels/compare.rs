//! Choosing a ghost, and onion skins.

use egui::{RadioButton, Slider, Ui};

use super::theme;
use crate::viewer::comparison::Rival;
use crate::viewer::files::Purpose;
use crate::viewer::state::State;

pub fn show(ui: &mut Ui, state: &mut State) {
    let before = (state.comparison.rival, state.comparison.beside);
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
    if comparison.rival != Rival::None {
        ui.checkbox(&mut comparison.beside, "Beside the character");
    }
    if matches!(comparison.rival, Rival::Clip | Rival::File) {
        ui.checkbox(&mut comparison.in_step, "Stretched to the same length");
    }

    theme::section(ui, "Onion skins");
    ui.add(Slider::new(&mut comparison.onions, 0..=5).text("On each side"));
    if comparison.onions > 0 {
        ui.add(Slider::new(&mut comparison.spacing, 1..=15).text("Frames apart"));
        ui.weak("Blue is earlier, and green later.");
    }
    if (comparison.rival, comparison.beside) != before && (comparison.beside || before.1) {
        state.frame();
    }
}

fn rivals(ui: &mut Ui, state: &mut State) {
    let (comparison, character) = (&mut state.comparison, &state.document.character);
    let mut option = |ui: &mut Ui, rival: Rival, label: &str, is_there: bool| {
        if ui
            .add_enabled(is_there, RadioButton::new(comparison.rival == rival, label))
            .clicked()
        {
            comparison.rival = rival;
        }
    };
    let count = character.model.clips().len();
    option(ui, Rival::None, "None", true);
    ui.horizontal(|ui| {
        option(ui, Rival::Clip, "Another clip", count > 0);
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
    option(ui, Rival::Unedited, "The clip without its edits", count > 0);
    option(
        ui,
        Rival::Previous,
        "The file before its last reload",
        comparison.previous.is_some(),
    );
    ui.horizontal(|ui| {
        option(ui, Rival::File, "Another file", comparison.file.is_some());
        if ui.button("Choose…").clicked() {
            state.files.chooser.choose(Purpose::Compare);
        }
        if let Some(version) = &comparison.file {
            ui.add(egui::Label::new(&version.name).truncate());
        }
    });
}
