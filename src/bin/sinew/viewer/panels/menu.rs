//! The bar along the top: menus, progress and notices.

use std::time::Duration;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, RichText, Ui};
use sinew::import::printable;

use super::theme;
use crate::host;
use crate::host::output::counted;
use crate::stage::framing::Side;
use crate::viewer::job::{Job, Status};
use crate::viewer::lighting::{Backdrop, ENVIRONMENTS};
use crate::viewer::purpose::Purpose;
use crate::viewer::saving::{ExportOptions, Leaving, Saving};
use crate::viewer::state::State;

/// Which parts of the window are open.
pub struct Folds {
    pub help: bool,
    pub diagram: bool,
    pub tabs: bool,
}

impl Default for Folds {
    fn default() -> Self {
        Self {
            help: false,
            diagram: true,
            tabs: true,
        }
    }
}

pub fn show(ui: &mut Ui, state: &mut State, folds: &mut Folds, has_diagram: bool) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.menu_button("File", |ui| file_menu(ui, state));
        let stays_open =
            MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("View")
            .config(stays_open)
            .ui(ui, |ui| view_menu(ui, state));
        ui.toggle_value(&mut folds.help, "Help");
        ui.separator();
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            fold_button(ui, "the tabs", &mut folds.tabs, Align::Max);
            if has_diagram {
                fold_button(ui, "the diagram", &mut folds.diagram, Align::Min);
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                status(ui, state)
            });
        });
    });
}

/// A window with one side filled while that is open.
fn fold_button(ui: &mut Ui, what: &str, is_open: &mut bool, side: Align) {
    let label = format!("{} {what}", if *is_open { "Fold" } else { "Unfold" });
    let button = theme::named(
        ui.add(Button::new("").min_size(egui::vec2(26.0, 20.0))),
        &label,
    );
    let (window, color) = (
        button.rect.shrink2(egui::vec2(6.0, 5.0)),
        ui.style().interact(&button).text_color(),
    );
    let part = egui::Align2([side, Align::Center])
        .align_size_within_rect(egui::vec2(5.0, window.height()), window);
    ui.painter()
        .rect_stroke(window, 1.0, (1.0, color), egui::StrokeKind::Inside);
    ui.painter().rect_filled(
        part,
        1.0,
        color.gamma_multiply(if *is_open { 1.0 } else { 0.25 }),
    );
    *is_open ^= button.on_hover_text(label).clicked();
}

fn item(ui: &mut Ui, label: &str, keys: &str) -> bool {
    ui.set_min_width(170.0);
    let is_clicked = ui.add(Button::new(label).shortcut_text(keys)).clicked();
    is_clicked.then(|| ui.close()).is_some()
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
    if item(ui, "Save the document", "Ctrl+S") {
        state.save_work();
    }
    if item(ui, "Save the document as…", "") {
        state.ask_to_save(Saving::Document);
    }
    if item(ui, "Export…", "Ctrl+E") {
        state.ask_to_save(Saving::Export(ExportOptions::default()));
    }
    state.wants_png |= item(ui, "Save PNG", "Ctrl+P");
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
    ui.separator();
    let lighting = &mut state.lighting;
    ui.weak("Light");
    theme::choice(ui, &mut lighting.environment, &ENVIRONMENTS);
    ui.add(
        egui::Slider::new(&mut lighting.stops, -3.0..=3.0)
            .step_by(0.1)
            .text("Exposure"),
    );
    ui.weak("Backdrop");
    let backdrops = [
        (None, "To suit"),
        (Some(Backdrop::Dark), "Dark"),
        (Some(Backdrop::Grey), "Grey"),
        (Some(Backdrop::Light), "Pale"),
    ];
    theme::choice(ui, &mut lighting.chosen, &backdrops);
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
    let editing = state.revising.as_ref().map(Job::status);
    if let Some(status) = state.files.status().or(editing) {
        progress(ui, &status, 90.0);
    } else if state.drafts.as_ref().is_some_and(|own| own.found.is_some())
        && state.notice.as_ref().is_none_or(|own| !own.is_error)
    {
        if ui
            .add(Button::new("Restore it").small().selected(true))
            .clicked()
        {
            state.restore_draft();
        }
        if ui.small_button("Discard it").clicked() {
            state.drafts.iter_mut().for_each(|own| own.discard_found());
        }
        ui.add(
            egui::Label::new(
                RichText::new("Work on this character was left unsaved.").color(theme::KEY),
            )
            .truncate(),
        );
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
        ui.add(egui::Label::new(printable(state.document.stem())).truncate());
        let joints = counted(state.document.joints.len(), "joint");
        let text = format!(
            "{joints}, {vertices} vertices.    Drop a character, clips or a document on this window."
        );
        ui.add(egui::Label::new(RichText::new(text).weak()).truncate());
    }
}
