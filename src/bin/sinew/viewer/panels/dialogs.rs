//! The dialogs that save work, and that keep it from being lost.

use std::path::{Path, PathBuf};

use egui::{Button, Modal, RichText, TextEdit, Ui};
use sinew::import::{Format, printable};

use super::theme;
use crate::commands::convert::Container;
use crate::host;
use crate::inputs::subject::file_name;
use crate::sources::GraphText;
use crate::viewer::saving::{ExportOptions, Leaving, SaveDialog, Saving};
use crate::viewer::state::State;

pub const WIDTH: f32 = 520.0;

/// Gives whether one was open.
pub fn show(ui: &Ui, state: &mut State) -> bool {
    if let Some(mut dialog) = state.save_dialog.take() {
        if modal(ui, "save", |ui| save(ui, state, &mut dialog)) {
            state.save_dialog = Some(dialog);
        }
    } else if let Some(text) = state.conflict.take() {
        let mut is_taken = false;
        if modal(ui, "conflict", |ui| {
            conflict(ui, state, &text, &mut is_taken)
        }) {
            state.conflict = Some(text);
        } else if is_taken {
            state.take_graph(text);
        }
    } else if state.leaving.is_some() {
        if !modal(ui, "leave", |ui| leave(ui, state)) {
            state.leaving = None;
        }
    } else {
        return false;
    }
    true
}

/// `content` and the result both say whether the dialog stays open.
pub fn modal(ui: &Ui, name: &str, content: impl FnOnce(&mut Ui) -> bool) -> bool {
    let frame = egui::Frame::popup(ui.style()).inner_margin(16);
    let modal = Modal::new(ui.make_persistent_id(name))
        .frame(frame)
        .show(ui.ctx(), |ui| {
            ui.set_width(WIDTH);
            content(ui)
        });
    let stays = modal.inner && !modal.should_close();
    if !stays {
        ui.ctx().request_repaint();
    }
    stays
}

/// Left unanswered, it is asked again before the file is saved over.
fn conflict(ui: &mut Ui, state: &mut State, text: &GraphText, is_taken: &mut bool) -> bool {
    let (name, is_open) = (
        file_name(&text.path),
        state
            .file
            .as_ref()
            .is_some_and(|own| own.text.path == text.path),
    );
    ui.heading(if is_open {
        format!("{name} has changed on the disk")
    } else {
        format!("{name} would replace this graph")
    });
    ui.label(
        "There are unsaved edits here. Undo brings back the graph and the edits that you give up.",
    );
    ui.add_space(8.0);
    let buttons = ui.horizontal(|ui| {
        let keeps = ui
            .add(Button::new("Keep my edits").selected(true))
            .clicked();
        keeps.then(|| state.keep_own_work(text.clone()));
        *is_taken = ui.button("Take the file").clicked();
        !(keeps || *is_taken)
    });
    buttons.inner
}

fn save(ui: &mut Ui, state: &mut State, dialog: &mut SaveDialog) -> bool {
    ui.heading(match &dialog.saving {
        Saving::Document => "Save the document".to_owned(),
        Saving::Export(_) => "Export the character and its clips".to_owned(),
        Saving::BoneMap(key) => format!("Save the bone map of {}", state.rig_name(key)),
    });
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        let field = theme::named(
            ui.add(TextEdit::singleline(&mut dialog.path).desired_width(WIDTH - 84.0)),
            "Path",
        );
        dialog.error.take_if(|_| field.changed());
        if !host::IS_PAGE && ui.button("Browse…").clicked() {
            state
                .files
                .chooser
                .choose_destination(Path::new(&dialog.path));
        }
    });
    if let Saving::Export(options) = &mut dialog.saving {
        export_options(ui, state, &mut dialog.path, options);
    }
    if dialog.saving == Saving::Document {
        ui.weak("It names the files, and holds the edits, the graph and the rig's set-up. `sinew convert` builds it.");
    }
    if let Some(error) = &dialog.error {
        ui.colored_label(theme::ERROR, error);
    }
    ui.add_space(8.0);
    let path = PathBuf::from(dialog.path.trim());
    let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter))
        && ui.memory(|memory| memory.focused().is_none());
    let replaces = path.exists();
    let verb = match dialog.saving {
        _ if replaces => "Replace the file",
        Saving::Export(_) => "Export",
        Saving::BoneMap(_) | Saving::Document => "Save",
    };
    let buttons = ui.horizontal(|ui| {
        let is_ready = !state.is_updating();
        // Replacing a file takes a click on the button that says so.
        if ui
            .add_enabled(is_ready, Button::new(verb).selected(true))
            .clicked()
            || (is_entered && is_ready && !replaces)
        {
            dialog.error = state
                .save(&dialog.saving, path)
                .err()
                .map(|error| printable(format!("{error:#}")));
            return dialog.error.is_some();
        }
        !ui.button("Cancel").clicked()
    });
    buttons.inner
}

fn export_options(ui: &mut Ui, state: &State, path: &mut String, options: &mut ExportOptions) {
    let mut container = Container::of(Path::new(path.trim())).ok();
    ui.horizontal(|ui| {
        let mut kinds = vec![
            (Some(Container::Glb), ".glb, for other programs"),
            (Some(Container::Cooked), ".sinew, for a game"),
        ];
        kinds.extend(
            state
                .avatar
                .meta()
                .next()
                .map(|_| (Some(Container::Vrm), ".vrm")),
        );
        if theme::choice(ui, &mut container, &kinds) {
            let extension = match container {
                Some(Container::Glb) => "glb",
                Some(Container::Vrm) => "vrm",
                _ => "sinew",
            };
            *path = Path::new(path.trim())
                .with_extension(extension)
                .to_string_lossy()
                .into_owned();
        }
    });
    let is_cooked = container == Some(Container::Cooked);
    let is_carried = !is_cooked && state.document.character.import.format() == Format::Gltf;
    options.compress &= is_cooked;
    options.rebuild &= is_carried;
    if is_cooked {
        ui.checkbox(&mut options.compress, "Compress the clips");
    } else if is_carried {
        ui.checkbox(&mut options.rebuild, "Rebuild as a plain file")
            .on_hover_text("Repaired and uncompressed, without what Sinew does not read");
    }
    let line = state.convert_line(Path::new(path.trim()), *options);
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        ui.weak("The same from a POSIX shell, or after each change to the files:");
        if ui.button("Copy").clicked() {
            ui.ctx().copy_text(line.clone());
        }
    });
    egui::Frame::new()
        .fill(theme::WELL)
        .inner_margin(8)
        .show(ui, |ui| {
            egui::ScrollArea::vertical()
                .max_height(180.0)
                .auto_shrink([false, true])
                .show(ui, |ui| {
                    ui.add(egui::Label::new(RichText::new(line).monospace()).selectable(true));
                });
        });
    orphans(ui, state);
    if state.graph_fault.is_some() && is_cooked {
        ui.colored_label(
            theme::ERROR,
            "The graph has a mistake, which its tab shows.",
        );
    }
    let is_document = state.file.as_ref().is_some_and(|own| own.is_document());
    if state.has_own_graph() && !is_cooked {
        ui.colored_label(
            theme::KEY,
            "Only a .sinew file holds the graph and the rig's set-up.",
        );
    }
    if (is_document || (is_cooked && state.has_own_graph()))
        && state.unsaved_work() == [Saving::Document]
    {
        ui.colored_label(
            theme::KEY,
            "That line needs the document, which is not saved yet.",
        );
    }
    for key in state.unsaved_bone_maps().filter(|_| !is_document) {
        ui.colored_label(
            theme::KEY,
            format!(
                "That line needs the bone map of {}, which is not saved yet.",
                state.rig_name(key)
            ),
        );
    }
}

fn leave(ui: &mut Ui, state: &mut State) -> bool {
    let unsaved = state.unsaved_work();
    let is_saving = state.files.is_saving();
    ui.heading(if is_saving {
        "Still saving"
    } else {
        "There is unsaved work"
    });
    ui.add_space(6.0);
    for saving in unsaved.into_iter().filter(|_| !is_saving) {
        let (what, verb) = match &saving {
            Saving::Document => ("All of it, as a document".to_owned(), "Save the document"),
            Saving::Export(_) => (state.export_contents().summary(), "Export…"),
            Saving::BoneMap(key) => (format!("The bone map of {}", state.rig_name(key)), "Save…"),
        };
        ui.horizontal(|ui| {
            if ui.add(Button::new(verb).selected(true)).clicked() {
                match saving {
                    Saving::Document => state.save_work(),
                    other => state.ask_to_save(other),
                }
            }
            ui.label(what);
        });
    }
    orphans(ui, state);
    if let Some(notice) = state.notice.as_ref().filter(|notice| notice.is_error) {
        ui.colored_label(theme::ERROR, &notice.text);
    }
    ui.add_space(8.0);
    let buttons = ui.horizontal(|ui| {
        let stays = !ui.button("Keep working").clicked();
        let discard = if matches!(state.leaving, Some(Leaving::Quit)) {
            "Discard it and quit"
        } else {
            "Discard it and open the file"
        };
        if ui.button(discard).clicked() {
            state.leave_anyway();
        }
        stays
    });
    buttons.inner
}

fn orphans(ui: &mut Ui, state: &State) {
    if let Some(word) = state.orphaned_edits_message() {
        ui.colored_label(theme::KEY, format!("Some {word}."));
    }
}
