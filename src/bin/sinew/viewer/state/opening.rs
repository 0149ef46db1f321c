//! Taking in files that have been read.

use std::path::PathBuf;
use std::sync::Arc;

use sinew::Pose;

use super::State;
use crate::host::output::counted;
use crate::inputs::repairs::Assignment;
use crate::inputs::subject::file_name;
use crate::sources::GraphText;
use crate::stage::framing;
use crate::viewer::arrival::{Arrival, Change, Open};
use crate::viewer::chooser::Answer;
use crate::viewer::comparison::{Comparison, GhostSource, Version};
use crate::viewer::document::Document;
use crate::viewer::files::Outcome;
use crate::viewer::lighting::Backdrop;
use crate::viewer::mapping::Mapping;
use crate::viewer::mixing::Mix;
use crate::viewer::purpose::Purpose;
use crate::viewer::revision::Remark;
use crate::viewer::saving::{Leaving, OpenFile, Saved};
use crate::viewer::work::{History, Work};

impl State {
    /// Files that were dropped or chosen together.
    pub fn take_files(&mut self, paths: Vec<PathBuf>, purpose: Purpose) {
        match (purpose, &mut self.save_dialog, paths.first()) {
            (Purpose::Save, Some(dialog), Some(path)) => {
                dialog.path = path.to_string_lossy().into_owned()
            }
            (Purpose::Save, ..) => {}
            (_, _, Some(first)) => {
                let purpose = self.narrowed(purpose, &paths);
                let path = paths
                    .iter()
                    .find(|path| purpose.suits(path))
                    .unwrap_or(first)
                    .clone();
                match purpose {
                    Purpose::Prop => self
                        .files
                        .load_prop(path, self.rigging.socket().map(str::to_owned)),
                    Purpose::Texture => self.take_texture(path),
                    _ => self.files.load(paths, purpose),
                }
            }
            _ => {}
        }
    }

    /// One file that is dropped is for the socket or the texture that is selected, if it suits that.
    fn narrowed(&self, purpose: Purpose, paths: &[PathBuf]) -> Purpose {
        let waiting = [
            (
                Purpose::Prop,
                self.rigging.is_shown && self.rigging.socket().is_some(),
            ),
            (Purpose::Texture, self.texture_slot.is_some()),
        ];
        let suited = waiting.into_iter().find(|&(own, waits)| {
            let files = Vec::from_iter(
                paths
                    .iter()
                    .filter(|path| own.suits(path) || Purpose::Open.suits(path)),
            );
            waits && matches!(files[..], [only] if own.suits(only))
        });
        suited
            .filter(|_| purpose == Purpose::Dropped)
            .map_or(purpose, |(own, _)| own)
    }

    fn take_texture(&mut self, image: PathBuf) {
        if let Some((material, role)) = self.texture_slot.take() {
            self.files.load_texture(Assignment {
                material,
                role,
                image,
            });
        }
    }

    pub fn take_file(&mut self, path: PathBuf, purpose: Purpose) {
        self.take_files(vec![path], purpose);
    }

    pub fn poll_files(&mut self) {
        self.poll_file();
        self.poll_revision();
        self.load_missing_props();
        self.leave_if_saved();
        // Files that came after a character wait for it to open.
        if matches!(self.leaving, Some(Leaving::Open(..)))
            && self.save_dialog.is_none()
            && !self.files.is_saving()
        {
            return;
        }
        let wanted = &self.work.settings;
        if *wanted != self.document.settings
            && self.files.is_idle()
            && self.mapping.tried.as_ref() != Some(wanted)
        {
            self.mapping.tried = Some(wanted.clone());
            self.files.retarget();
        }
        let open = || Open {
            reading: self.document.reading.clone(),
            settings: self.work.settings.clone(),
            edits: self.work.clips.clone(),
            graph: self.file.as_ref().map(|file| file.text.path.clone()),
            has_graph: self.graph.is_some(),
            character: self.document.exported(),
        };
        match self.files.poll(open) {
            Some(Ok(outcome)) => self.take_outcome(outcome),
            Some(Err(error)) => self.report(&error),
            None => {}
        }
    }

    fn take_outcome(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Arrived(arrival) => self.take_arrival(*arrival),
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
            Outcome::Reread(document) => {
                let text = self.take_all_of(document);
                self.file = text.map(|text| OpenFile::new(text, false, self.files.context()));
                self.saved.contents = self.contents();
                self.tell_of_reload();
            }
            Outcome::Restored(document) => {
                self.take_all_of(document);
                self.finish_restoring();
            }
            Outcome::Prop(path, model, socket) => {
                self.rigging
                    .props
                    .insert(path.clone(), Some(Arc::new(model)));
                self.work.props.extend(socket.map(|socket| (socket, path)));
            }
            Outcome::Texture(new) => {
                let textures = &mut self.work.settings.repairs.textures;
                textures.retain(|own| (&own.material, own.role) != (&new.material, new.role));
                textures.push(new);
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
            Change::Opened(document) => {
                self.leave(Leaving::Open(Box::new(document), graph.map(Box::new)))
            }
            Change::Reloaded(document, added) => {
                if added.is_empty() {
                    self.reload(document);
                } else {
                    self.add_clips(document, &added);
                }
                graph.into_iter().for_each(|text| self.offer_graph(text));
            }
            Change::Nothing => graph.into_iter().for_each(|text| self.offer_graph(text)),
        }
        if !unused.is_empty() {
            let names = Vec::from_iter(unused.iter().map(|path| file_name(path)));
            self.notify(
                &format!("Not used, for want of clips: {}", names.join(", ")),
                false,
            );
        }
    }

    pub(super) fn open_document(&mut self, document: Document, graph: Option<GraphText>) {
        self.files.watch(&document);
        self.document = document;
        self.notice = None;
        self.adopt_document();
        self.introduce();
        if self.file.is_none() && !self.document.reading.input.borrowing.animations.is_empty() {
            self.show_added_clips(self.document.character.import.model().clips().len(), 0);
        }
        match graph {
            Some(text) => self.take_graph(text),
            None => self.show_any_graph(),
        }
        self.look_for_draft();
        self.tell_of_missing_textures();
    }

    /// A document's work in place of what is open, as one step that can be undone. Gives its text.
    fn take_all_of(&mut self, mut document: Document) -> Option<GraphText> {
        let (text, props) = document.opened_from.take()?;
        let [old, new] =
            [&self.document, &document].map(|own| &own.reading.input.borrowing.animations);
        let added = new.iter().filter(|path| !old.contains(path));
        self.history
            .rewrite(|work| work.settings.removed.extend(added.clone().cloned()));
        (self.work.clips, self.work.settings) =
            (document.revision.edits.clone(), document.settings.clone());
        (self.work.graph, self.work.props) = (text.graph.clone(), props);
        self.files.watch(&document);
        self.replace_document(document);
        Some(text)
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
            .revision
            .remarks
            .iter()
            .find_map(|(&clip, remark)| match remark {
                Remark::Refusal(why) => Some(format!(
                    "the edits to {} no longer fit: {why}",
                    document.character.clip_label(clip)
                )),
                Remark::Warning(_) => None,
            });
        let of_graph = self.graph_fault.as_ref().map(ToString::to_string);
        let trouble = retarget_error.or(document.repair_error.clone()).or(refused);
        match trouble.or(self.orphaned_edits_message()).or(of_graph) {
            Some(trouble) => self.notify(&format!("Reloaded, but {trouble}"), true),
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
            .rewrite(|work| work.settings.removed.extend(new.clone().cloned()));
        self.work
            .settings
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
        (self.revising, self.checking) = (None, None);
        self.lighting.suited = Backdrop::for_model(&self.model);
        self.mix = Mix::default();
        self.hidden = Vec::new();
        self.show.bones |= self.model.parts().is_empty();
    }

    /// Shows a new character from its start.
    pub(super) fn introduce(&mut self) {
        let (text, props) = self.document.opened_from.take().unzip();
        let held = self.document.character.held_graph().transpose();
        let held = held
            .map_err(|error| self.report(&error.into()))
            .ok()
            .flatten();
        let own = text.as_ref().map(|text| text.graph.clone());
        self.work = Work {
            clips: self.document.revision.edits.clone(),
            settings: self.document.settings.clone(),
            graph: own.or(held).unwrap_or_default(),
            props: props.unwrap_or_default(),
            ..Work::default()
        };
        self.history = History::new(self.work.clone());
        self.file = text.map(|text| OpenFile::new(text, false, self.files.context()));
        (self.saved, self.conflict, self.graph) = (Saved::default(), None, None);
        self.saved.contents = self.contents();
        if self.file.is_none() {
            self.saved
                .contents
                .sources
                .input
                .borrowing
                .animations
                .clear();
        }
        (self.rigging, self.picking) = Default::default();
        self.rebuild_graph();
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
    fn replace_document(&mut self, document: Document) {
        self.mapping.tried = None;
        let old = self.model.clone();
        let new = document.character.model.clone();
        let same_clip = |clip: usize| document.find(self.document.revision.keys.get(clip)?);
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
        let has_graph = self.graph.is_some() || self.graph_fault.is_some();
        let shows_graph = has_graph && self.clip.is_none();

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
        // The last graph that built may be for another skeleton.
        self.graph.take_if(|_| self.graph_fault.is_some());
        self.show_work();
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
