//! Editing clips, their events and their windows.

use sinew::import::printable;
use sinew::inspect::Finding;

use super::State;
use crate::viewer::document::{Remark, with_clips};
use crate::viewer::work::fixes::Fix;
use crate::viewer::work::{ClipEdit, ClipEdits, Cue, History, Work};

impl State {
    pub fn edit_of(&self, clip: usize) -> ClipEdit {
        self.work
            .clips
            .get(&self.document.keys[clip])
            .cloned()
            .unwrap_or_default()
    }

    pub fn set_edit(&mut self, clip: usize, edit: ClipEdit) {
        let key = &self.document.keys[clip];
        if edit == ClipEdit::default() {
            self.work.clips.remove(key);
        } else {
            self.work.clips.insert(key.clone(), edit);
        }
        self.show_work();
    }

    /// The playhead's time in the clip before its edits.
    pub fn original_time(&self) -> f32 {
        self.clip.map_or(0.0, |clip| {
            self.document
                .shown_edit(clip)
                .original_time(self.playhead.time)
        })
    }

    /// A clip's events and windows, with those that a trim has cut off.
    pub fn cues(&self, clip: usize) -> Vec<Cue> {
        self.edit_of(clip)
            .cues
            .unwrap_or_else(|| Cue::all_of(&self.document.original.model.clips()[clip]))
    }

    pub fn set_cues(&mut self, clip: usize, cues: Vec<Cue>) {
        let own = Cue::all_of(&self.document.original.model.clips()[clip]);
        self.set_edit(
            clip,
            ClipEdit {
                cues: (cues != own).then_some(cues),
                ..self.edit_of(clip)
            },
        );
    }

    /// Adds an event or a window at these seconds of the edited clip, and selects it.
    pub fn add_cue(&mut self, clip: usize, start: f32, end: Option<f32>) {
        let edit = self.document.shown_edit(clip);
        let mut cues = self.cues(clip);
        self.cue = Some(cues.len());
        self.wants_cue_name = true;
        cues.push(Cue {
            name: String::new(),
            start: edit.original_time(start),
            end: end.map(|end| edit.original_time(end)),
        });
        self.set_cues(clip, cues);
    }

    pub fn remove_selected_cue(&mut self) {
        if let Some((clip, selected)) = self.clip.zip(self.cue.take()) {
            let others = self
                .cues(clip)
                .into_iter()
                .enumerate()
                .filter(|(index, _)| *index != selected);
            self.set_cues(clip, others.map(|(_, cue)| cue).collect());
        }
    }

    pub fn fix_for(&self, finding: &Finding) -> Option<Fix> {
        Fix::of(
            finding,
            &self.edit_of(finding.clip()?),
            self.document.humanoid().is_some(),
        )
    }

    /// Each clip may have one of the `findings`.
    pub fn fix(&mut self, findings: &[Finding]) {
        for finding in findings {
            if let Some((clip, fix)) = finding.clip().zip(self.fix_for(finding)) {
                let mut edit = self.edit_of(clip);
                fix.apply(
                    &mut edit,
                    &self.model.clips()[clip],
                    finding.time().unwrap_or(0.0),
                );
                self.work
                    .clips
                    .insert(self.document.keys[clip].clone(), edit);
            }
        }
        self.show_work();
    }

    pub fn undo(&mut self) {
        self.step_history(History::undo, "Undid");
    }

    pub fn redo(&mut self) {
        self.step_history(History::redo, "Redid");
    }

    fn step_history(&mut self, step: fn(&mut History<Work>, &mut Work), verb: &str) {
        let before = self.work.clone();
        step(&mut self.history, &mut self.work);
        self.show_work();
        if let Some(difference) = self.work.difference(&before) {
            self.notify(&format!("{verb} {difference}"), false);
        }
    }

    /// Ends a step of the history. Call it when no drag and no typing is under way.
    pub fn commit_work(&mut self) {
        self.history.commit(&self.work);
        self.document.refresh_findings();
    }

    /// The edits to clips that the files have. Those to others wait for their clips to come back.
    pub fn edits_in_use(&self) -> ClipEdits {
        let edits = self
            .document
            .keys
            .iter()
            .filter_map(|key| self.work.clips.get_key_value(key));
        edits
            .map(|(key, edit)| (key.clone(), edit.clone()))
            .collect()
    }

    pub fn orphaned_edits_message(&self) -> Option<String> {
        let orphans = self
            .work
            .clips
            .keys()
            .filter(|key| !self.document.keys.contains(key));
        let names = Vec::from_iter(orphans.map(|key| format!("{:?}", key.name)));
        (!names.is_empty()).then(|| {
            printable(format!("edited clips are gone from their files: {}. Their edits wait, and cannot be exported", names.join(", ")))
        })
    }

    pub fn forget_orphans(&mut self) {
        self.work.clips = self.edits_in_use();
        self.show_work();
    }

    /// Why a clip cannot be exported as it is edited.
    pub fn obstacle(&self, clip: usize) -> Option<String> {
        let edit = self
            .work
            .clips
            .get(&self.document.keys[clip])
            .filter(|edit| !edit.is_dropped)?;
        if let Some(Remark::Refusal(why)) = self.document.remarks.get(&clip) {
            return Some(format!(
                "Its edits do not fit, so it shows without them. {why}"
            ));
        }
        let mut others = self
            .model
            .clips()
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != clip);
        let is_taken = !edit.name.is_empty()
            && others
                .any(|(other, own)| own.name() == edit.name && !self.edit_of(other).is_dropped);
        is_taken.then(|| "Another clip has that name.".to_owned())
    }

    pub(super) fn show_work(&mut self) {
        if self.document.revise(&self.work.clips) {
            self.model = with_clips(&self.model, self.document.character.model.clips().to_vec());
            self.crowd = None;
            self.rebuild_graph();
            self.measure_again();
            self.files.wake();
        }
    }
}
