//! Exporting, saving bone maps and pictures, and not leaving unsaved work behind.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use sinew::import::printable;

use super::State;
use crate::commands::convert::{Container, Recipe};
use crate::commands::render::{self, Look, Take, Viewpoint};
use crate::host;
use crate::inputs::face::Face;
use crate::inputs::subject::file_name;
use crate::stage::scene::Drawing;
use crate::viewer::document::Document;
use crate::viewer::files::Outcome;
use crate::viewer::work::{Corrections, ExportContents, Retargeting, RigKey, command};

const GIF_LONGER_SIDE: f32 = 640.0;

/// The work that is in files.
#[derive(Default)]
pub struct Saved {
    /// What the viewer started with, and what it last exported.
    pub opened: ExportContents,
    pub exported: Option<ExportContents>,
    pub export_path: Option<PathBuf>,
    bone_maps: BTreeMap<RigKey, (PathBuf, Corrections)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct ExportOptions {
    /// For a cooked file.
    pub compress: bool,
    /// For glTF.
    pub rebuild: bool,
}

#[derive(Clone, PartialEq)]
pub enum Saving {
    Export(ExportOptions),
    BoneMap(RigKey),
}

#[derive(Clone)]
pub struct SaveDialog {
    pub saving: Saving,
    pub path: String,
    pub error: Option<String>,
}

pub enum Leaving {
    Quit,
    /// With the graph that came with it.
    Open(Box<Document>, Option<PathBuf>),
}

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
                    .retargeting
                    .corrections
                    .get(key)
                    .is_some_and(|own| Some(own) != saved)
            })
    }

    pub fn export_contents(&self) -> ExportContents {
        let Retargeting {
            removed,
            join_hands,
            exact_limbs,
            ..
        } = &self.work.retargeting;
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
            sources,
        }
    }

    /// What would have to be saved for nothing to be lost.
    pub fn unsaved_work(&self) -> Vec<Saving> {
        let contents = self.export_contents();
        let is_in_files = contents == ExportContents::default()
            || contents == self.saved.opened
            || Some(&contents) == self.saved.exported.as_ref();
        let export = (!is_in_files).then_some(Saving::Export(ExportOptions::default()));
        export
            .into_iter()
            .chain(self.unsaved_bone_maps().cloned().map(Saving::BoneMap))
            .collect()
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
        match self.leaving.take() {
            Some(Leaving::Quit) => self.quitting = true,
            Some(Leaving::Open(document, graph)) => self.open_document(*document, graph),
            None => {}
        }
    }

    pub fn rig_name(&self, key: &RigKey) -> String {
        key.as_deref()
            .map_or_else(|| printable(self.document.stem()), file_name)
    }

    /// The rig's file, or the character's, with `ending` in place of its extension.
    fn named_after(&self, key: &RigKey, ending: &str) -> PathBuf {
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
        self.saved
            .export_path
            .clone()
            .unwrap_or_else(|| self.named_after(&None, "-edited.glb"))
    }

    pub fn ask_to_save(&mut self, saving: Saving) {
        let path = match &saving {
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

    fn export_flags(&self, options: ExportOptions) -> Vec<String> {
        let mut flags = command::clip_flags(&self.document, &self.work.clips);
        flags.extend(options.compress.then(|| "--compress".to_owned()));
        flags.extend(options.rebuild.then(|| "--rebuild".to_owned()));
        flags
    }

    /// The command that writes what an export would.
    pub fn convert_line(&self, path: &Path, options: ExportOptions) -> String {
        let bone_map = |key: &RigKey| {
            if self.work.retargeting.corrections.contains_key(key) {
                Some(self.bone_map_path(key))
            } else {
                self.given_bone_map(key)
            }
        };
        command::line(&self.document, bone_map, &self.export_flags(options), path)
    }

    /// What would do the unsaved edits again, for a window that closes without asking.
    pub fn line_for_unsaved_edits(&self) -> Option<String> {
        let has_edits = matches!(self.unsaved_work().first(), Some(Saving::Export(_)));
        has_edits.then(|| self.convert_line(&self.export_path(), Default::default()))
    }

    /// Whether the clips have yet to follow a change to a bone map.
    pub fn is_retargeting(&self) -> bool {
        self.work.retargeting != self.document.retargeting
    }

    pub fn save(&mut self, saving: &Saving, path: PathBuf) -> Result<()> {
        match saving {
            Saving::Export(options) => self.export(path, *options),
            Saving::BoneMap(key) => self.save_bone_map(key, path),
        }
    }

    fn export(&mut self, path: PathBuf, options: ExportOptions) -> Result<()> {
        let character = self.document.original.clone();
        let stem = self.document.stem();
        let container = Container::of(&path)?;
        let recipe = Recipe::from_flags(&self.export_flags(options))?;
        host::check_destination(&path, &character.files)?;
        for clip in 0..self.document.keys.len() {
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
        let is_json = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        ensure!(is_json, "the name must end in .json");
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
        let graph = Vec::from_iter(self.graph.iter().flat_map(|graph| graph.files.clone()));
        host::write_whole(&path, &graph, (humanoid.to_json() + "\n").as_bytes())?;
        let corrections = self
            .document
            .retargeting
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

    pub fn save_png(&mut self, image: image::RgbaImage) {
        let inputs = self.document.character.files.clone();
        self.files.save_picture("png", move |path, _| {
            render::write_png(&image, &inputs, path)
        });
    }

    /// Saves the current clip, or the range that plays, as the camera now sees it.
    pub fn save_gif(&mut self) {
        let mut character = self.document.character.clone();
        character.model = self.model.clone();
        let take = self.gif_take();
        self.files.save_picture("gif", move |path, progress| {
            render::write_gif(&character, &take, path, progress)
        });
    }

    pub fn gif_take(&self) -> Take {
        let look = Look {
            drawing: Drawing {
                crowd: self.crowd.as_ref().map(|crowd| crowd.count),
                ..Default::default()
            },
            viewpoint: Viewpoint::Fixed(
                self.orbit
                    .camera(self.viewport_size.x / self.viewport_size.y),
            ),
            skeleton: self.show.bones,
            weights: self.joint.filter(|_| self.show.weights),
            wireframe: self.show.wireframe,
            transparent: false,
            grid: self.show.floor && self.motion.travel.is_some(),
            follow: self.follow || self.root_motion == super::RootMotion::InPlace,
            hidden: self.hidden.clone(),
            face: Face {
                look_at: self
                    .meets_gaze
                    .then(|| self.camera().position)
                    .filter(|_| self.avatar.has_gaze()),
                ..self.work.pose.face.clone()
            },
        };
        let [start, end] = self
            .playhead
            .span(self.current_clip().map_or(0.0, sinew::Clip::duration));
        let size = self.viewport_size * GIF_LONGER_SIDE / self.viewport_size.max_element();
        Take {
            clip: self.clip,
            look,
            size: size.to_array().map(|side| (side as u32).max(1)),
            seconds: Some(start..end),
            ..Default::default()
        }
    }
}
