//! Choosing a file where the system has no dialog for it.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::{Button, TextEdit, Ui};
use sinew::import::printable;

use super::{dialogs, theme};
use crate::viewer::purpose::Purpose;
use crate::viewer::state::State;

#[derive(Default)]
pub struct Browser {
    path: String,
    /// The folder that was last read, and its entries' names. Those of folders end in a separator.
    listing: Option<(PathBuf, Vec<String>)>,
}

impl Browser {
    /// Gives whether it was open.
    pub fn show(&mut self, ui: &Ui, state: &mut State) -> bool {
        let Some(purpose) = state.browsing else {
            self.listing = None;
            return false;
        };
        if !dialogs::modal(ui, "browser", |ui| self.content(ui, state, purpose)) {
            state.browsing = None;
        }
        true
    }

    fn content(&mut self, ui: &mut Ui, state: &mut State, purpose: Purpose) -> bool {
        let is_opening = self.listing.is_none();
        if is_opening {
            let here = state
                .document
                .character
                .files
                .first()
                .and_then(|file| Some(file.parent()?.to_owned()));
            let last = Path::new(&self.path)
                .parent()
                .filter(|folder| folder.is_dir())
                .map(Path::to_owned);
            self.enter(
                &last
                    .or(here)
                    .or(std::env::current_dir().ok())
                    .unwrap_or_default(),
            );
        }
        ui.heading("Choose a file");
        ui.weak(
            "The system has no file dialog. On Linux, an XDG desktop portal or zenity gives one.",
        );
        let field = theme::named(
            ui.add(TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY)),
            "Path",
        );
        let is_entered =
            field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if is_opening {
            field.request_focus();
        }
        let is_picked = ui
            .allocate_ui(egui::vec2(dialogs::WIDTH, 260.0), |ui| {
                self.entries(ui, purpose)
            })
            .inner;
        let path = PathBuf::from(self.path.trim());
        let buttons = ui.horizontal(|ui| {
            let is_file = path.is_file();
            if (ui
                .add_enabled(is_file, Button::new("Open").selected(is_file))
                .clicked()
                || is_entered
                || is_picked)
                && is_file
            {
                state.take_file(path, purpose);
                return false;
            }
            !ui.button("Cancel").clicked()
        });
        buttons.inner
    }

    fn enter(&mut self, folder: &Path) {
        self.path = folder.join("").to_string_lossy().into_owned();
    }

    /// Gives whether a file was clicked.
    fn entries(&mut self, ui: &mut Ui, purpose: Purpose) -> bool {
        let start = self
            .path
            .rfind(std::path::is_separator)
            .map_or(0, |at| at + 1);
        let folder = PathBuf::from(&self.path[..start]);
        let typed = self.path[start..].to_lowercase();
        self.listing.take_if(|(listed, _)| *listed != folder);
        let (_, names) = self
            .listing
            .get_or_insert_with(|| (folder.clone(), read(&folder, purpose)));
        let found = Vec::from_iter(
            names
                .iter()
                .filter(|name| name.to_lowercase().starts_with(&typed))
                .cloned(),
        );
        let mut is_picked = false;
        theme::list(ui, found.len(), None, |ui, row| {
            let name = &found[row];
            if !theme::row(ui, false, &printable(name), "").clicked() {
                return;
            }
            let path = folder.join(name);
            is_picked = !name.ends_with(MAIN_SEPARATOR);
            if is_picked {
                self.path = path.to_string_lossy().into_owned();
            } else {
                self.enter(&path.canonicalize().unwrap_or(path));
            }
        });
        is_picked
    }
}

/// The way up, the folders, and then the files that suit `purpose`.
fn read(folder: &Path, purpose: Purpose) -> Vec<String> {
    let entries = Path::new(".")
        .join(folder)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let mut names = Vec::from_iter(entries.filter_map(|entry| {
        let path = entry.path();
        let name = entry
            .file_name()
            .into_string()
            .ok()
            .filter(|name| !name.starts_with('.'))?;
        let suits = |extension: &&str| {
            path.extension()
                .is_some_and(|own| own.eq_ignore_ascii_case(extension))
        };
        if path.is_dir() {
            Some(format!("{name}{MAIN_SEPARATOR}"))
        } else {
            purpose.extensions().iter().any(suits).then_some(name)
        }
    }));
    names.sort_by_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
    names.insert(0, format!("..{MAIN_SEPARATOR}"));
    names
}
