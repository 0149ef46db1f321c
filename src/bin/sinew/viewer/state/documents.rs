//! Saving all of the work as one document, and keeping a draft of that.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sinew::documents::{GraphFile, SourcesEntry};

use super::State;
use crate::host::{self, DraftStore};
use crate::inputs::input::is_json;
use crate::sources::{GraphText, Sources};
use crate::viewer::drafts::Drafts;
use crate::viewer::files::Outcome;
use crate::viewer::saving::{Contents, OpenFile, Saving};
use crate::viewer::work::Work;

impl State {
    pub fn contents(&self) -> Contents {
        let mut input = self.document.reading.input.clone();
        input.borrowing = self.work.settings.applied_to(&input.borrowing);
        let character = (None, input.borrowing.bone_map.take());
        input.borrowing.clip_bone_map.clear();
        let sources = self.document.reading.cast.sources.iter();
        let sources = sources.filter(|own| input.borrowing.animations.contains(&own.path));
        let maps = sources.map(|own| (Some(own.path.clone()), own.bone_map.clone()));
        Contents {
            sources: Sources {
                bone_maps: maps
                    .chain([character])
                    .filter_map(|(key, map)| Some((key, map?)))
                    .collect(),
                edits: self.work.clips.clone(),
                props: self.work.props.clone(),
                input,
            },
            graph: self.work.graph.clone(),
        }
    }

    fn own_file(&self) -> Option<&GraphText> {
        Some(&self.file.as_ref().filter(|file| !file.is_foreign)?.text)
    }

    /// Where the document is, or would go.
    pub fn document_path(&self) -> PathBuf {
        let own = self.own_file().map(|text| text.path.clone());
        own.unwrap_or_else(|| self.named_after(&None, ".graph.json"))
    }

    /// All of the work, as it would be in a file at `path`.
    fn as_file(&self, path: &Path) -> GraphFile {
        let (Contents { sources, mut graph }, none) = (self.contents(), SourcesEntry::new());
        let earlier = self
            .own_file()
            .and_then(|text| Some((text.sources.as_ref()?, text.path.as_path())));
        let entry = sources.entry(path, earlier.unwrap_or((&none, path)));
        graph.sources = Some(entry)
            .filter(|own| *own != none || earlier.is_some() || self.own_file().is_none());
        graph
    }

    /// The work that a new version of the open file has, and whether that is all of it, as it is unless it reads other files.
    fn work_in(&self, text: &GraphText) -> (Work, bool) {
        let mut work = Work {
            graph: text.graph.clone(),
            ..self.work.clone()
        };
        let sources = text
            .sources
            .as_ref()
            .map(|own| Sources::from_entry(own, &text.path));
        let Some(Ok(Sources {
            input,
            bone_maps,
            edits,
            props,
        })) = sources
        else {
            return (work, false);
        };
        (work.clips, work.props) = (edits, props);
        let own = self.contents().sources;
        (work, (input, bone_maps) == (own.input, own.bone_maps))
    }

    /// A new version of the open document, as one step that can be undone.
    pub(super) fn take_document(&mut self, text: GraphText) {
        let (work, true) = self.work_in(&text) else {
            return self.files.load_document(text, Outcome::Reread);
        };
        self.work = work;
        self.file = Some(OpenFile::new(text, false, self.files.context()));
        self.saved.contents = self.contents();
        self.show_work();
        self.tell_of_graph();
    }

    /// The work stays, and saving it will replace the file's new version, which is one step back in the history.
    pub fn keep_own_work(&mut self, text: GraphText) {
        let (theirs, _) = self.work_in(&text);
        if let Some(file) = self
            .file
            .as_mut()
            .filter(|file| file.text.path == text.path)
        {
            (file.text.bytes, file.text.sources) = (text.bytes, text.sources);
            self.history.commit(&self.work);
            self.history.commit(&theirs);
            let saved = &mut self.saved.contents;
            (saved.graph, saved.sources.edits, saved.sources.props) =
                (theirs.graph, theirs.clips, theirs.props);
        }
    }

    /// What Ctrl+S does. It asks where to, unless a file is open.
    pub fn save_work(&mut self) {
        match self.own_file().map(|text| text.path.clone()) {
            Some(path) => {
                _ = self
                    .save_document(path)
                    .map_err(|error| self.report(&error))
            }
            None => self.ask_to_save(Saving::Document),
        }
    }

    pub(super) fn save_document(&mut self, path: PathBuf) -> Result<()> {
        ensure!(is_json(&path), "the name must end in .json");
        let open = self
            .own_file()
            .filter(|text| text.path == path || host::is_same_file(&text.path, &path));
        let path = open.map_or(path, |text| text.path.clone());
        let on_disk = host::read_start(&path, GraphText::MOST_BYTES)
            .ok()
            .filter(|_| !host::IS_PAGE);
        if open
            .zip(on_disk)
            .is_some_and(|(text, bytes)| text.bytes != bytes)
        {
            let why = "not saved, since the file has changed and cannot be read. Mend it, or save under another name";
            self.conflict = Some(GraphText::read(&path).context(why)?);
            return Ok(());
        }
        let file = self.as_file(&path);
        // In another folder it stands alone, since the files that it includes are not there.
        let text = match self
            .own_file()
            .filter(|text| text.path.parent() == path.parent() || file.included.entries.is_empty())
        {
            Some(earlier) => file.to_json_over(&earlier.bytes)?,
            None => file.to_json(),
        };
        GraphFile::from_json(&text).context("not saved, since it could not be opened again")?;
        let included = self
            .file
            .iter()
            .flat_map(|own| own.text.files.iter().skip(1));
        let inputs = Vec::from_iter(
            self.document
                .files
                .files
                .iter()
                .chain(included.clone())
                .cloned(),
        );
        host::write_whole(&path, &inputs, text.as_bytes())?;
        let mut saved = GraphText::new(&path, text.into_bytes(), file);
        saved.files.extend(included.cloned());
        self.file = Some(OpenFile::new(saved, false, self.files.context()));
        self.saved.contents = self.contents();
        let fault = self
            .graph_fault
            .as_ref()
            .map(|fault| format!(", but the graph does not build: {fault}"));
        self.notify(
            &format!(
                "Saved {}{}",
                path.display(),
                fault.as_deref().unwrap_or_default()
            ),
            fault.is_some(),
        );
        Ok(())
    }

    pub fn keep_drafts(&mut self, store: Option<DraftStore>) {
        self.drafts = store.map(Drafts::new);
        self.look_for_draft();
    }

    pub(super) fn look_for_draft(&mut self) {
        let path = self.document_path();
        self.drafts
            .iter_mut()
            .for_each(|drafts| drafts.look_for(&path));
    }

    pub(super) fn keep_draft(&mut self) {
        let Some(mut drafts) = self.drafts.take() else {
            return;
        };
        let (contents, path) = (self.contents(), self.document_path());
        if self.quitting || self.unsaved_work().is_empty() {
            drafts.clear();
        } else if !drafts.has(&contents) {
            let kept = drafts.keep(
                (&path, self.own_file().map_or(&[], |text| &text.bytes)),
                contents,
                &self.as_file(&path).to_json(),
            );
            _ = kept
                .map_err(|error| self.report(&error.context("the work would not outlive a crash")));
        }
        self.drafts = Some(drafts);
    }

    /// If the file has changed since the draft was made, it asks which of them is to stay.
    pub(super) fn finish_restoring(&mut self) {
        let is_newer = |text: &&GraphText| {
            self.drafts
                .as_ref()
                .is_some_and(|own| !own.found_is_from(&text.bytes))
        };
        self.conflict = self.own_file().filter(is_newer).cloned();
        self.keep_draft();
        self.drafts
            .iter_mut()
            .for_each(|drafts| drafts.discard_found());
        self.notify("Restored the unsaved work", false);
    }

    pub fn restore_draft(&mut self) {
        let Some((_, text)) = self.drafts.as_ref().and_then(|own| own.found.as_ref()) else {
            return;
        };
        match GraphFile::from_json(text) {
            Ok(file) => {
                let text = GraphText::new(&self.document_path(), Vec::new(), file);
                self.files.load_document(text, Outcome::Restored);
            }
            Err(error) => self.report(&error.into()),
        }
    }
}
