//! The list of clips.

use egui::Ui;

use super::theme;
use crate::viewer::state::State;

#[derive(Default)]
pub struct ClipList {
    search: String,
    /// The clip and the list's height. When either changes elsewhere, the clip is scrolled to.
    known: (Option<usize>, f32),
}

impl ClipList {
    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        if state.model.clips().is_empty() {
            ui.weak("This file has no clips. Drop an animation file here to add some.");
            return;
        }
        let matches = theme::search(ui, &mut self.search, "Search clips");
        let rows = rows(state, matches);
        if rows.is_empty() {
            ui.weak("No clip matches.");
        }
        let height = ui.available_height();
        let is_news = self.known != (state.clip, height);
        let reveal = rows
            .iter()
            .position(|row| is_news && matches!(row, Row::Clip(clip) if Some(*clip) == state.clip));
        theme::list(ui, rows.len(), reveal, |ui, row| match rows[row] {
            Row::File(ref name) => {
                ui.horizontal(|ui| {
                    ui.add(egui::Label::new(egui::RichText::new(name).weak()).truncate())
                });
            }
            Row::Clip(clip) => {
                let label = state.document.character.clip_label(clip);
                if theme::row(ui, state.clip == Some(clip), &label, &detail(state, clip)).clicked()
                {
                    state.play_clip(Some(clip));
                }
            }
        });
        self.known = (state.clip, height);
    }
}

enum Row {
    File(String),
    Clip(usize),
}

/// The clips whose name or file `matches`, under their files' names if any were added.
fn rows(state: &State, matches: impl Fn(&str) -> bool) -> Vec<Row> {
    let document = &state.document;
    let mut rows = Vec::new();
    let mut last_file = None;
    let has_several_files = document
        .revision
        .keys
        .iter()
        .any(|key| key.file.is_some() || key.copy > 0);
    for (clip, key) in document.revision.keys.iter().enumerate() {
        let file = if key.copy > 0 {
            "Made here".to_owned()
        } else {
            state.rig_name(&key.file)
        };
        if matches(&document.character.clip_label(clip)) || (has_several_files && matches(&file)) {
            if has_several_files && last_file.replace(file.clone()).as_ref() != Some(&file) {
                rows.push(Row::File(file));
            }
            rows.push(Row::Clip(clip));
        }
    }
    rows
}

fn detail(state: &State, clip: usize) -> String {
    let mark = match state.work.clips.get(state.document.key(clip)) {
        Some(edit) if edit.is_dropped => "left out   ",
        Some(_) => "edited   ",
        None => "",
    };
    format!("{mark}{:.2} s", state.model.clips()[clip].duration())
}
