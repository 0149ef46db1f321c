//! Exporting, saving bone maps, and not leaving unsaved work behind.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use sinew::import::printable;

use super::State;
use crate::commands::convert::{Container, Recipe};
use crate::host;
use crate::inputs::corrections::RigKey;
use crate::inputs::input::is_json;
use crate::inputs::subject::file_name;
use crate::sources::edit_flags;
use crate::viewer::files::Outcome;
use crate::viewer::saving::{ExportOptions, Leaving, SaveDialog, Saving};
use crate::viewer::work::{ExportContents, ImportSettings, command};

impl State {
    /// The corrected rigs whose maps are in no file.
    pub fn unsaved_bone_maps(&self) -> impl Iterator<Item = &RigKey> {
        self.document
            .rigs
            .iter()
            .map(|rig| &rig.key)
            .filter(|&key| {
                let saved = self
                    .saved
                    .bone_maps
                    .get(key)
                    .map(|(_, corrections)| corrections);
                self.work
                    .settings
                    .corrections
                    .get(key)
                    .is_some_and(|own| Some(own) != saved)
            })
    }

    pub fn export_contents(&self) -> ExportContents {
        let ImportSettings {
            removed,
            join_hands,
            exact_limbs,
            repairs,
            ..
        } = &self.work.settings;
        let fitting = self
            .document
            .rigs
            .iter()
            .filter(|rig| rig.retarget_error.is_none());
        let files = fitting.filter_map(|rig| rig.key.clone());
        let sources = Vec::from_iter(files.filter(|file| !removed.contains(file)));
        ExportContents {
            edits: self.work.clips.clone(),
            join_hands: *join_hands && !sources.is_empty(),
            exact_limbs: *exact_limbs && !sources.is_empty(),
            repairs: repairs.clone(),
            sources,
        }
    }

    /// The ways to keep what would be lost: the document, or else all of the others.
    pub fn unsaved_work(&self) -> Vec<Saving> {
        let (now, saved) = (self.contents(), &self.saved.contents);
        if now == *saved {
            return Vec::new();
        }
        let needs_document = self.file.as_ref().is_some_and(|file| file.is_document())
            || (&now.graph, &now.sources.props) != (&saved.graph, &saved.sources.props);
        let contents = self.export_contents();
        let is_in_files = contents == ExportContents::default()
            || contents == self.saved.opened
            || Some(&contents) == self.saved.exported.as_ref();
        let export = (!is_in_files).then_some(Saving::Export(ExportOptions::default()));
        let mut others = Vec::from_iter(
            export
                .into_iter()
                .chain(self.unsaved_bone_maps().cloned().map(Saving::BoneMap)),
        );
        if needs_document || !others.is_empty() {
            others.retain(|_| !needs_document);
            others.insert(0, Saving::Document);
        }
        others
    }

    pub fn leave(&mut self, leaving: Leaving) {
        self.leaving = Some(leaving);
        self.save_dialog = None;
        self.browsing = None;
        self.leave_if_saved();
        self.files.wake();
    }

    pub(super) fn leave_if_saved(&mut self) {
        if self.leaving.is_some() && !self.files.is_saving() && self.unsaved_work().is_empty() {
            self.leave_anyway();
        }
    }

    pub fn leave_anyway(&mut self) {
        self.drafts.iter_mut().for_each(|drafts| drafts.clear());
        match self.leaving.take() {
            Some(Leaving::Quit) => self.quitting = true,
            Some(Leaving::Open(document, graph)) => {
                self.open_document(*document, graph.map(|own| *own))
            }
            None => {}
        }
    }

    pub fn rig_name(&self, key: &RigKey) -> String {
        key.as_deref()
            .map_or_else(|| printable(self.document.stem()), file_name)
    }

    /// The rig's file, or the character's, with `ending` in place of its extension.
    pub(super) fn named_after(&self, key: &RigKey, ending: &str) -> PathBuf {
        let file = key.as_ref().or(self.document.reading.input.file.as_ref());
        let file = file.map_or(Path::new("mannequin"), PathBuf::as_path);
        file.with_file_name(format!(
            "{}{ending}",
            file.file_stem().unwrap_or_default().to_string_lossy()
        ))
    }

    fn given_bone_map(&self, key: &RigKey) -> Option<PathBuf> {
        self.document
            .rigs
            .iter()
            .find(|rig| rig.key == *key)?
            .bone_map
            .clone()
    }

    /// Where a rig's corrected map is, or would go.
    fn bone_map_path(&self, key: &RigKey) -> PathBuf {
        let saved = self.saved.bone_maps.get(key).map(|(path, _)| path.clone());
        saved
            .or_else(|| self.given_bone_map(key))
            .unwrap_or_else(|| self.named_after(key, ".bones.json"))
    }

    fn export_path(&self) -> PathBuf {
        let of_document = self.file.as_ref().filter(|file| file.is_document());
        let ending = if self.has_own_graph() {
            "-edited.sinew"
        } else {
            "-edited.glb"
        };
        (self.saved.export_path.clone())
            .or(of_document.map(|file| file.text.output()))
            .unwrap_or_else(|| self.named_after(&None, ending))
    }

    pub fn ask_to_save(&mut self, saving: Saving) {
        let path = match &saving {
            Saving::Document => self.document_path(),
            Saving::Export(_) => self.export_path(),
            Saving::BoneMap(key) => self.bone_map_path(key),
        };
        self.save_dialog = Some(SaveDialog {
            saving,
            path: path.to_string_lossy().into_owned(),
            error: None,
        });
        self.files.wake();
    }

    /// Whether the graph is another than the character's file holds.
    pub fn has_own_graph(&self) -> bool {
        let held = self.document.character.held_graph().and_then(Result::ok);
        held.map_or(!crate::sources::is_blank(&self.work.graph), |held| {
            held != self.work.graph
        })
    }

    fn clip_flags(&self) -> Vec<String> {
        edit_flags(
            &self.document.files,
            &self.document.stem(),
            &self.work.clips,
        )
    }

    /// The command that writes what an export would.
    pub fn convert_line(&self, path: &Path, options: ExportOptions) -> String {
        let bone_map = |key: &RigKey| {
            if self.work.settings.corrections.contains_key(key) {
                Some(self.bone_map_path(key))
            } else {
                self.given_bone_map(key)
            }
        };
        if let Some(file) = self.file.as_ref().filter(|file| file.is_document()) {
            return command::document_line(&file.text.path, &options.flags(), path);
        }
        let mut flags = [self.clip_flags(), options.flags()].concat();
        if self.has_own_graph() && Container::of(path).is_ok_and(|own| own == Container::Cooked) {
            flags.extend([
                "--graph".to_owned(),
                self.document_path().display().to_string(),
            ]);
        }
        command::line(&self.document, bone_map, &flags, path)
    }

    /// What would do the unsaved edits again, for a window that closes without asking.
    pub fn line_for_unsaved_edits(&self) -> Option<String> {
        let has_edits = (self.unsaved_work().iter()).any(|own| matches!(own, Saving::Export(_)));
        has_edits.then(|| self.convert_line(&self.export_path(), Default::default()))
    }

    /// Whether the clips have yet to follow a change.
    pub fn is_updating(&self) -> bool {
        self.work.settings != self.document.settings || self.revising.is_some()
    }

    pub fn save(&mut self, saving: &Saving, path: PathBuf) -> Result<()> {
        match saving {
            Saving::Document => self.save_document(path),
            Saving::Export(options) => self.export(path, *options),
            Saving::BoneMap(key) => self.save_bone_map(key, path),
        }
    }

    fn export(&mut self, path: PathBuf, options: ExportOptions) -> Result<()> {
        let character = self.document.files.clone();
        let stem = self.document.stem();
        let container = Container::of(&path)?;
        let entry = self.file.as_ref().filter(|file| file.is_document());
        let compress = entry.and_then(|file| file.text.sources.as_ref()?.compress);
        let mut recipe =
            Recipe::from_flags(&options.flags())?.for_document(&self.clip_flags(), compress)?;
        recipe.own_graph = self.has_own_graph().then(|| self.work.graph.clone());
        if let Some(error) = &self.document.repair_error {
            bail!("{error}");
        }
        if let Some(fault) = self
            .graph_fault
            .as_ref()
            .filter(|_| container == Container::Cooked)
        {
            bail!("the graph does not build: {fault}");
        }
        host::check_destination(&path, &character.files)?;
        for clip in 0..self.document.revision.keys.len() {
            if let Some(obstacle) = self.obstacle(clip) {
                bail!("{}: {obstacle}", self.document.original.clip_label(clip));
            }
        }
        let contents = ExportContents {
            edits: self.edits_in_use(),
            ..self.export_contents()
        };
        self.files.export(move |progress| {
            let encoded = recipe.encode(&character, &stem, container, progress)?;
            host::write_whole(&path, &character.files, &encoded.bytes)?;
            Ok(Outcome::Exported {
                path,
                contents,
                warnings: encoded.warnings,
            })
        });
        Ok(())
    }

    fn save_bone_map(&mut self, key: &RigKey, path: PathBuf) -> Result<()> {
        ensure!(is_json(&path), "the name must end in .json");
        let rig = self
            .document
            .rigs
            .iter()
            .find(|rig| rig.key == *key)
            .ok_or(anyhow!("that file is no longer open"))?;
        let humanoid = rig
            .refusal
            .as_ref()
            .map_or_else(|| rig.humanoid(), Err)
            .map_err(|why| anyhow!("{why}"))?;
        let graph = Vec::from_iter(self.file.iter().flat_map(|file| file.text.files.clone()));
        host::write_whole(&path, &graph, (humanoid.to_json() + "\n").as_bytes())?;
        let corrections = self
            .document
            .settings
            .corrections
            .get(key)
            .cloned()
            .unwrap_or_default();
        self.notify(&format!("Saved {}", path.display()), false);
        self.saved
            .bone_maps
            .insert(key.clone(), (path, corrections));
        Ok(())
    }
}
