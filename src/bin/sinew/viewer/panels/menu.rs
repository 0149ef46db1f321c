//! The bar along the top: menus, progress and notices.

use std::time::Duration;

use egui::{Button, RichText, Ui};
use sinew::import::printable;

use super::theme;
use crate::host;
use crate::host::output::counted;
use crate::stage::framing::Side;
use crate::viewer::job::Status;
use crate::viewer::purpose::Purpose;
use crate::viewer::state::{ExportOptions, Leaving, Saving, State};

pub fn show(ui: &mut Ui, state: &mut State, help: &mut bool) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.menu_button("File", |ui| file_menu(ui, state));
        ui.menu_button("View", |ui| view_menu(ui, state));
        ui.toggle_value(help, "Help");
        ui.separator();
        status(ui, state);
    });
}

fn item(ui: &mut Ui, label: &str, keys: &str) -> bool {
    ui.set_min_width(170.0);
    ui.add(Button::new(label).shortcut_text(keys)).clicked()
}

fn file_menu(ui: &mut Ui, state: &mut State) {
    if item(ui, "Open…", "Ctrl+O") {
        state.files.chooser.choose(Purpose::Open);
    }
    if item(ui, "Add clips…", "") {
        state.files.chooser.choose(Purpose::AddClips);
    }
    if item(ui, "Open a graph…", "") {
        state.files.chooser.choose(Purpose::OpenGraph);
    }
    ui.separator();
    if item(ui, "Export…", "Ctrl+E") {
        state.ask_to_save(Saving::Export(ExportOptions::default()));
    }
    state.wants_png |= item(ui, "Save PNG", "Ctrl+S");
    // A GIF waits for each frame from the GPU, which a page cannot, and a page is closed by its browser.
    if host::IS_PAGE {
        return;
    }
    if state.player().is_none() && item(ui, "Save GIF", "") {
        state.save_gif();
    }
    ui.separator();
    if item(ui, "Quit", "Esc") {
        state.leave(Leaving::Quit);
    }
}

fn view_menu(ui: &mut Ui, state: &mut State) {
    for (label, key, side) in [
        ("Front", "1", Some(Side::Front)),
        ("Side", "2", Some(Side::Left)),
        ("Top", "3", Some(Side::Top)),
        ("Perspective", "0", None),
    ] {
        if item(ui, label, key) {
            state.look_from(side);
        }
    }
    ui.separator();
    if item(ui, "Frame the character", "F") {
        state.frame();
    }
    ui.separator();
    ui.checkbox(&mut state.show.floor, "Floor and height");
    ui.checkbox(&mut state.show.findings, "Problems on the mesh");
}

pub fn progress(ui: &mut Ui, status: &Status, width: f32) {
    ui.add(
        egui::ProgressBar::new(status.share)
            .desired_width(width)
            .desired_height(6.0),
    );
    ui.colored_label(theme::ACCENT, &status.text);
    ui.ctx().request_repaint_after(Duration::from_millis(100));
}

fn status(ui: &mut Ui, state: &mut State) {
    if let Some(status) = state.files.status() {
        progress(ui, &status, 90.0);
    } else if let Some(notice) = &state.notice {
        let text = RichText::new(&notice.text).color(if notice.is_error {
            theme::ERROR
        } else {
            theme::ACCENT
        });
        let is_dismissed = ui.small_button("Dismiss").clicked();
        theme::copyable(
            &ui.add(egui::Label::new(text).truncate().sense(egui::Sense::CLICK)),
            &notice.text,
        );
        state.notice.take_if(|_| is_dismissed);
    } else {
        let vertices: usize = state
            .model
            .parts()
            .iter()
            .map(|part| part.mesh.data().positions.len())
            .sum();
        ui.label(printable(state.document.stem()));
        ui.weak(format!(
            "{}, {vertices} vertices",
            counted(state.document.joints.len(), "joint")
        ));
    }
}
