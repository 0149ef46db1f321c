//! Editing clips, their events and their windows.

use std::time::Duration;

use sinew::import::printable;
use sinew::inspect::Finding;

use super::State;
use crate::host::progress::Progress;
use crate::inputs::clip_choice::free_name;
use crate::sources::{ClipEdit, ClipEdits, ClipKey, Cue};
use crate::viewer::graph::editing;
use crate::viewer::job::Job;
use crate::viewer::revision::{Remark, Revision, with_clips};
use crate::viewer::work::fixes::Fix;
use crate::viewer::work::{History, Work};

/// In seconds of motion: more than this is edited, and checked, off the interface's thread.
const QUICK: [f32; 2] = [15.0, 45.0];

impl State {
    pub fn edit_of(&self, clip: usize) -> ClipEdit {
        self.work
            .clips
            .get(self.document.key(clip))
            .cloned()
            .unwrap_or_default()
    }

    pub fn set_edit(&mut self, clip: usize, edit: ClipEdit) {
        let key = self.document.key(clip);
        let (names, own) = (&self.document.names, &self.document.names[clip]);
        let new = if edit.name.is_empty() {
            &key.name
        } else {
            &edit.name
        };
        let is_removed = key.copy > 0 && edit == ClipEdit::default();
        let is_own = names.iter().filter(|name| *name == own).count() == 1;
        // The graph goes on meaning this clip, so it cannot have a name that another has.
        if edit.name != self.edit_of(clip).name && new != own && is_own && !is_removed {
            let mut graph = self.work.graph.clone();
            editing::rename_clip(&mut graph, own, new);
            let is_taken = self.document.kept_clips().any(|other| names[other] == *new);
            if graph != self.work.graph && is_taken {
                return self.notify(
                    &format!("Not renamed, since another clip is named {new:?}"),
                    true,
                );
            }
            self.work.graph = graph;
        }
        if edit == ClipEdit::default() {
            self.work.clips.remove(key);
        } else {
            self.work.clips.insert(key.clone(), edit);
        }
        self.show_work();
    }

    /// Adds a copy of a clip as it came, with these edits and about this name, and plays it once it is made. Gives its name.
    pub fn add_copy(&mut self, clip: usize, name: &str, edit: ClipEdit) -> String {
        let is_taken = |name: &str| {
            let mut kept = self.document.kept_clips();
            kept.any(|own| self.document.names[own] == name)
                || self
                    .work
                    .clips
                    .values()
                    .any(|own| own.name == name && !own.is_dropped)
        };
        let name = free_name(&name.replace('=', " "), is_taken);
        let copy = 1 + self
            .work
            .clips
            .keys()
            .map(|key| key.copy)
            .max()
            .unwrap_or(0);
        let key = ClipKey {
            copy,
            ..self.document.key(clip).clone()
        };
        self.work.clips.insert(
            key.clone(),
            ClipEdit {
                is_dropped: false,
                name: name.clone(),
                ..edit
            },
        );
        self.awaited_clip = Some(key);
        self.notify(&format!("Added the clip {name:?}"), false);
        self.show_work();
        name
    }

    /// The clip ends at the playhead, and a copy has the rest.
    pub fn split_clip(&mut self, clip: usize) {
        let (edit, start) = (
            self.edit_of(clip),
            self.motion.original_frames.snap(self.original_time()),
        );
        self.set_edit(
            clip,
            ClipEdit {
                end: Some(start),
                ..edit.clone()
            },
        );
        self.add_copy(
            clip,
            &self.document.names[clip].clone(),
            ClipEdit { start, ..edit },
        );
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
                    .insert(self.document.revision.keys[clip].clone(), edit);
            }
        }
        self.show_work();
    }

    pub fn undo(&mut self) {
        self.step_history(true);
    }

    pub fn redo(&mut self) {
        self.step_history(false);
    }

    fn step_history(&mut self, is_back: bool) {
        let (step, verb): (fn(&mut History<Work>, &mut Work), _) = if is_back {
            (History::undo, "Undid")
        } else {
            (History::redo, "Redid")
        };
        let before = self.work.clone();
        step(&mut self.history, &mut self.work);
        self.show_work();
        let [later, earlier] = if is_back {
            [&before, &self.work]
        } else {
            [&self.work, &before]
        };
        if let Some(difference) = later.difference(earlier) {
            self.notify(&format!("{verb} {difference}"), false);
        }
    }

    /// Ends a step of the history. Call it when no drag and no typing is under way.
    pub fn commit_work(&mut self) {
        self.history.commit(&self.work);
        self.keep_draft();
        if self.revising.is_some() {
            return;
        }
        let seconds = self
            .model
            .clips()
            .iter()
            .map(|clip| clip.duration())
            .sum::<f32>();
        match self.document.check() {
            Some(check) if seconds < QUICK[1] => self.document.take_findings(check()),
            Some(check) => {
                let job = Job::start("Checking".to_owned(), self.files.context(), |_| Ok(check()));
                self.checking = Some(job);
            }
            None => {}
        }
    }

    /// The edits to clips that the files have. Those to others wait for their clips to come back.
    pub fn edits_in_use(&self) -> ClipEdits {
        let mut edits = self.work.clips.clone();
        edits.retain(|key, _| self.document.find(&key.original()).is_some());
        edits
    }

    pub fn orphaned_edits_message(&self) -> Option<String> {
        let orphans = self
            .work
            .clips
            .keys()
            .filter(|key| self.document.find(&key.original()).is_none());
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
            .get(self.document.key(clip))
            .filter(|edit| !edit.is_dropped)?;
        if let Some(Remark::Refusal(why)) = self.document.revision.remarks.get(&clip) {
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

    /// Brings the clips and the graph up to date with the work, or sets that going.
    pub(super) fn show_work(&mut self) {
        let document = &self.document;
        if self.revising.is_some() {
            return;
        }
        if self.work.clips == document.revision.edits {
            return self.build_graph();
        }
        let (last, files, edits) = (
            document.revision.clone(),
            document.files.clone(),
            self.work.clips.clone(),
        );
        if last.effort(&files, &edits) < QUICK[0] {
            return self.take_revision(last.next(&files, &edits, &Progress::unseen()));
        }
        let next = move |progress: &Progress| Ok(last.next(&files, &edits, progress));
        self.revising = Some(Job::start("Editing".to_owned(), self.files.context(), next));
    }

    pub(super) fn poll_revision(&mut self) {
        if let Some(outcome) = self
            .checking
            .as_ref()
            .and_then(|job| job.finish(Duration::ZERO))
        {
            self.checking = None;
            self.document.take_findings(outcome.unwrap_or_default());
        }
        if let Some(outcome) = self
            .revising
            .as_ref()
            .and_then(|job| job.finish(Duration::ZERO))
        {
            self.revising = None;
            match outcome {
                Ok(revision) => self.take_revision(revision),
                Err(error) => return self.report(&error),
            }
            self.show_work();
        }
    }

    /// A copy that has gone gives way to the clip that it was made from.
    fn take_revision(&mut self, revision: Revision) {
        let again = |clip: usize| {
            let (key, source) = (
                self.document.revision.keys.get(clip),
                self.document.revision.sources.get(clip),
            );
            (revision.keys.iter().position(|own| Some(own) == key))
                .or(source.copied())
                .unwrap_or(0)
        };
        (self.clip, self.mix.other) = (self.clip.map(again), again(self.mix.other));
        self.comparison.clip = again(self.comparison.clip);
        self.driving
            .iter_mut()
            .for_each(|own| own.clip = own.clip.map(again));
        self.document.take(revision);
        self.model = with_clips(&self.model, self.document.revision.clips.clone());
        (self.crowd, self.checking) = (None, None);
        self.rebuild_graph();
        match self
            .awaited_clip
            .as_ref()
            .and_then(|key| self.document.find(key))
        {
            Some(clip) => {
                self.awaited_clip = None;
                self.play_clip(Some(clip));
            }
            None => self.measure_again(),
        }
        self.files.wake();
    }
}
