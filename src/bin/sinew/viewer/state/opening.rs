//! Taking in files that have been read.

use std::path::PathBuf;
use std::sync::Arc;

use sinew::Pose;

use super::{Leaving, Mapping, Saved, State};
use crate::host::output::counted;
use crate::inputs::subject::file_name;
use crate::stage::framing;
use crate::viewer::arrival::{Arrival, Change, Open};
use crate::viewer::chooser::Answer;
use crate::viewer::comparison::{Comparison, GhostSource, Version};
use crate::viewer::document::{Document, Remark};
use crate::viewer::files::Outcome;
use crate::viewer::mixing::Mix;
use crate::viewer::purpose::Purpose;
use crate::viewer::work::{History, Work};

impl State {
    /// Files that were dropped or chosen together.
    pub fn take_files(&mut self, paths: Vec<PathBuf>, purpose: Purpose) {
        match (purpose, &mut self.save_dialog, paths.first()) {
            (Purpose::Save, Some(dialog), Some(path)) => {
                dialog.path = path.to_string_lossy().into_owned()
            }
            (Purpose::Save, ..) => {}
            _ => self.files.load(paths, purpose),
        }
    }

    pub fn take_file(&mut self, path: PathBuf, purpose: Purpose) {
        self.take_files(vec![path], purpose);
    }

    pub fn poll_files(&mut self) {
        self.poll_graph();
        self.leave_if_saved();
        // Files that came after a character wait for it to open.
        if matches!(self.leaving, Some(Leaving::Open(..)))
            && self.save_dialog.is_none()
            && !self.files.is_saving()
        {
            return;
        }
        let wanted = &self.work.retargeting;
        if self.is_retargeting()
            && self.files.is_idle()
            && self.mapping.tried.as_ref() != Some(wanted)
        {
            self.mapping.tried = Some(wanted.clone());
            self.files.retarget();
        }
        let open = || Open {
            reading: self.document.reading.clone(),
            retargeting: self.work.retargeting.clone(),
            graph: self.graph.as_ref().and_then(|graph| graph.path.clone()),
            character: self.document.character.clone(),
        };
        match self.files.poll(open) {
            Some(Ok(outcome)) => self.take_outcome(outcome),
            Some(Err(error)) => self.report(&error),
            None => {}
        }
    }

    fn take_outcome(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Arrived(arrival) => self.take_arrival(arrival),
            Outcome::Reloaded(document) => self.reload(document),
            Outcome::Retargeted(document) => {
                let had = self.model.clips().len();
                self.replace_document(document);
                self.notice.take_if(|notice| notice.is_error);
                if let Some(source) = self
                    .mapping
                    .source
                    .filter(|_| self.model.clips().len() > had)
                {
                    self.choose_source(source);
                } else if self.model.clips().len() < had {
                    self.frame();
                }
            }
            Outcome::Compared(version) => {
                (self.comparison.file, self.comparison.ghost_source) =
                    (Some(version), GhostSource::File)
            }
            Outcome::Saved(path) => self.notify(&format!("Saved {}", path.display()), false),
            Outcome::Exported {
                path,
                contents,
                warnings,
            } => {
                let lines = Vec::from_iter(
                    [format!("Exported {}", path.display())]
                        .into_iter()
                        .chain(warnings),
                );
                self.notify(&lines.join(". "), false);
                self.saved.exported = Some(contents);
                self.saved.export_path = Some(path);
            }
            Outcome::Answered(Answer::File(path), purpose) => self.take_file(path, purpose),
            Outcome::Answered(Answer::Files(paths), purpose) => self.take_files(paths, purpose),
            Outcome::Answered(Answer::Cancelled, _) => {}
            Outcome::Answered(Answer::NoDialog, Purpose::Save) => {
                let message = "The system has no file dialog. Type the path instead.";
                self.save_dialog
                    .iter_mut()
                    .for_each(|dialog| dialog.error = Some(message.to_owned()));
            }
            Outcome::Answered(Answer::NoDialog, purpose) => self.browsing = Some(purpose),
        }
    }

    fn take_arrival(
        &mut self,
        Arrival {
            change,
            graph,
            unused,
        }: Arrival,
    ) {
        match change {
            Change::Opened(document) => self.leave(Leaving::Open(Box::new(document), graph)),
            Change::Reloaded(document, added) => {
                if added.is_empty() {
                    self.reload(document);
                } else {
                    self.add_clips(document, &added);
                }
                self.take_graph(graph);
            }
            Change::Nothing => self.take_graph(graph),
        }
        if !unused.is_empty() {
            let names = Vec::from_iter(unused.iter().map(|path| file_name(path)));
            self.notify(
                &format!("Not used, for want of clips: {}", names.join(", ")),
                false,
            );
        }
    }

    pub(super) fn open_document(&mut self, document: Document, graph: Option<PathBuf>) {
        self.files.watch(&document);
        self.document = document;
        self.notice = None;
        self.graph = None;
        self.adopt_document();
        self.introduce();
        if !self.document.reading.input.borrowing.animations.is_empty() {
            self.show_added_clips(self.document.character.import.model().clips().len(), 0);
        }
        self.take_graph(graph);
        self.tell_of_missing_textures();
    }

    /// A page cannot look for them.
    fn tell_of_missing_textures(&mut self) {
        let mut kinds = self.document.problems.iter().map(|problem| problem.kind());
        if crate::host::IS_PAGE && kinds.any(|kind| kind == "missing-texture") {
            self.notify(
                "Textures are missing. Drop them, or their folder, on the page",
                true,
            );
        }
    }

    fn reload(&mut self, document: Document) {
        self.comparison.previous = Some(Version {
            name: "The earlier version".to_owned(),
            model: Arc::new(self.document.original.model.clone()),
        });
        self.files.watch(&document);
        self.replace_document(document);
        self.tell_of_reload();
        self.tell_of_missing_textures();
    }

    fn tell_of_reload(&mut self) {
        let document = &self.document;
        let retarget_error = document
            .rigs
            .iter()
            .find_map(|rig| rig.retarget_error.clone());
        let refused = document
            .remarks
            .iter()
            .find_map(|(&clip, remark)| match remark {
                Remark::Refusal(why) => Some(format!(
                    "the edits to {} no longer fit: {why}",
                    document.character.clip_label(clip)
                )),
                Remark::Warning(_) => None,
            });
        match retarget_error.or(refused).or(self.orphaned_edits_message()) {
            Some(trouble) => self.notify(&format!("Reloaded, but {trouble}"), true),
            None if self
                .graph
                .as_ref()
                .is_some_and(|file| file.player.is_none()) => {}
            None => self.notify("Reloaded", false),
        }
    }

    /// As one step that can be undone.
    fn add_clips(&mut self, document: Document, added: &[PathBuf]) {
        let had = self.model.clips().len();
        let warned = self.document.character.warnings.len();
        let known = &self.document.reading.input.borrowing.animations;
        let new = added.iter().filter(|path| !known.contains(path));
        self.history
            .rewrite(|work| work.retargeting.removed.extend(new.clone().cloned()));
        self.work
            .retargeting
            .removed
            .retain(|path| !added.contains(path));
        self.files.watch(&document);
        self.replace_document(document);
        self.show_added_clips(had, warned);
    }

    /// The character `had` so many clips, and had `warned` of so many things.
    fn show_added_clips(&mut self, had: usize, warned: usize) {
        let rigs = &self.document.rigs;
        let misfit = rigs.iter().rposition(|rig| rig.retarget_error.is_some());
        let source = misfit
            .filter(|_| self.model.clips().len() == had)
            .unwrap_or(rigs.len() - 1);
        self.choose_source(source);
        if let Some(retarget_error) = &self.document.rigs[source].retarget_error {
            self.notify(
                &format!(
                    "No clips were added; set the bones on the Retarget tab. {retarget_error}"
                ),
                true,
            );
            return;
        }
        let added = self.model.clips().len().saturating_sub(had);
        if added > 0 {
            self.play_clip(Some(had));
        }
        let warnings = self.document.character.warnings.iter().skip(warned).take(2);
        let lines = Vec::from_iter(
            [format!("Added {}", counted(added, "clip"))]
                .into_iter()
                .chain(warnings.cloned()),
        );
        self.notify(&lines.join(". "), false);
    }

    /// Drops all that refers by index to the previous document.
    pub(super) fn adopt_document(&mut self) {
        self.set_skinning(self.skinning);
        self.pose = Pose::new(self.model.skeleton());
        self.avatar = self.document.character.import.avatar();
        self.size = framing::size_of(self.document.floor.rest);
        self.clip = self.document.character.default_clip_index();
        self.joint = None;
        self.vertex = None;
        self.crowd = None;
        self.driving = None;
        self.mapping
            .source
            .take_if(|rig| *rig >= self.document.rigs.len());
        self.mapping
            .choosing
            .take_if(|slot| slot.rig >= self.document.rigs.len());
        self.mix = Mix::default();
        self.hidden = Vec::new();
        self.show.bones |= self.model.parts().is_empty();
    }

    /// Shows a new character from its start.
    pub(super) fn introduce(&mut self) {
        self.work = Work {
            retargeting: self.document.retargeting.clone(),
            ..Work::default()
        };
        self.history = History::new(self.work.clone());
        self.saved = Saved::default();
        self.comparison = Comparison::default();
        self.mapping = Mapping::default();
        self.play_clip(self.clip);
        self.mix.other = self
            .clip
            .map_or(0, |clip| (clip + 1) % self.model.clips().len());
        self.comparison.clip = self.mix.other;
        self.look_from(None);
    }

    /// Keeps the work, the time and the camera, and whatever is found again by name.
    fn replace_document(&mut self, mut document: Document) {
        document.revise(&self.work.clips);
        self.mapping.tried = None;
        let old = self.model.clone();
        let new = document.character.model.clone();
        let same_clip = |clip: usize| {
            document
                .keys
                .iter()
                .position(|key| Some(key) == self.document.keys.get(clip))
        };
        let same_node = |node| {
            find_again(node, new.skeleton().node_count(), |index| {
                new.skeleton().name(index) == old.skeleton().name(node)
            })
        };
        let clip = self.clip.and_then(same_clip);
        let joint = self.joint.and_then(same_node);
        let hidden = self.hidden.iter().copied().filter_map(same_node).collect();
        let mix = same_clip(self.mix.other).map(|other| Mix { other, ..self.mix });
        self.comparison.clip = same_clip(self.comparison.clip).unwrap_or(0);
        let (rest, avatar) = (
            Pose::new(new.skeleton()),
            document.character.import.avatar(),
        );
        let carry_over = |work: &mut Work| {
            work.pose = std::mem::take(&mut work.pose).carried_over(same_node, &rest, &avatar);
        };
        carry_over(&mut self.work);
        self.history.rewrite(carry_over);
        let crowd = self.crowd.as_ref().map(|crowd| crowd.count);
        let shows_graph = self.graph.is_some() && self.clip.is_none();

        self.document = document;
        self.adopt_document();
        self.clip = clip.or(self.clip);
        self.joint = joint;
        self.hidden = hidden;
        self.mix = mix.unwrap_or_default();
        self.clip.take_if(|_| shows_graph);
        if self.mapping.source.is_none() {
            self.follow_clip_to_its_source();
        }
        self.rebuild_graph();
        self.crowd = crowd
            .and_then(|count| crate::stage::crowd::Formation::new(&new, count, self.clip).ok());
        self.measure_again();
    }
}

/// The first index below `count` that `matches`. Names may repeat, so the `old` one goes first.
fn find_again(old: usize, count: usize, matches: impl Fn(usize) -> bool) -> Option<usize> {
    (old..count.min(old + 1))
        .chain(0..count)
        .find(|&index| matches(index))
}
