//! The list of clips.

use egui::Ui;

use super::theme;
use crate::viewer::state::State;

#[derive(Default)]
pub struct ClipList {
    search: String,
    /// A clip that was chosen elsewhere is scrolled to.
    known: Option<usize>,
}

impl ClipList {
    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        if state.model.clips().is_empty() {
            ui.weak("This file has no clips. Drop an animation file here to add some.");
            return;
        }
        let matches = theme::search(ui, &mut self.search, "Search clips");
        let labels = (0..state.model.clips().len())
            .map(|clip| (clip, state.document.character.clip_label(clip)));
        let found: Vec<_> = labels.filter(|(_, label)| matches(label)).collect();
        if found.is_empty() {
            ui.weak("No clip matches.");
        }
        let reveal = found
            .iter()
            .position(|&(clip, _)| Some(clip) == state.clip && self.known != state.clip);
        theme::list(ui, found.len(), reveal, |ui, row| {
            let (clip, label) = &found[row];
            let length = format!("{:.2} s", state.model.clips()[*clip].duration());
            if theme::row(ui, state.clip == Some(*clip), label, &length).clicked() {
                state.play_clip(Some(*clip));
            }
        });
        self.known = state.clip;
    }
}
