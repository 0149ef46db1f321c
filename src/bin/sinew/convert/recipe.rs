//! All that is done to a character on its way into a file.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use clap::Parser;
use sinew::import::printable;
use sinew::{Clip, Model};

use super::choosing::{Choosing, Numbered, numbered};
use super::editing::Editor;
use super::flags::Editing;
use crate::character::Character;
use crate::input::finite;
use crate::progress::Progress;

/// The viewer edits by these flags too, so the command that it shows gives what it shows.
#[derive(Parser)]
#[command(no_binary_name = true)]
pub struct Recipe {
    /// Compress the clips, so that nothing moves by more than this
    #[arg(long, value_name = "METRES", num_args = 0..=1, default_missing_value = "0.0005", value_parser = metres)]
    compress: Option<f32>,
    /// Leave the meshes out, for a library of clips
    #[arg(long)]
    clips_only: bool,
    /// Turn a VRM 0.x avatar, which faces -z, to face +z
    #[arg(long)]
    face_forward: bool,
    #[command(flatten)]
    choosing: Choosing,
    #[command(flatten)]
    editing: Editing,
}

fn metres(text: &str) -> Result<f32, &'static str> {
    let metres = finite(text).ok().filter(|&metres| metres > 0.0);
    metres.ok_or("expected metres above 0; the character's file goes before --compress")
}

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Glb,
    Vrm,
    Cooked,
}

impl Container {
    pub fn of(path: &Path) -> Result<Self> {
        match path
            .extension()
            .map(|extension| extension.to_ascii_lowercase())
        {
            Some(extension) if extension == "sinew" => Ok(Self::Cooked),
            Some(extension) if extension == "glb" => Ok(Self::Glb),
            Some(extension) if extension == "vrm" => Ok(Self::Vrm),
            _ => bail!(
                "cannot write {}: the name must end in .glb or .sinew, or for a VRM avatar in .vrm",
                path.display()
            ),
        }
    }
}

pub struct Encoded {
    pub bytes: Vec<u8>,
    pub clips: usize,
    pub warnings: Vec<String>,
}

impl Recipe {
    pub fn from_flags(flags: &[String]) -> Result<Self> {
        Self::try_parse_from(flags).map_err(|error| {
            let message = error.to_string();
            anyhow!(
                "{}",
                message
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("error: ")
            )
        })
    }

    /// One clip with the edits that are for it.
    pub fn edit(
        &self,
        character: &Character,
        clip: &Numbered,
        warnings: &mut Vec<String>,
    ) -> Result<Clip> {
        Editor::new(&self.editing, character)?.apply(clip, warnings)
    }

    /// `stem` is the name of the character's file.
    pub fn encode(
        &self,
        character: &Character,
        stem: &str,
        container: Container,
        progress: &Progress,
    ) -> Result<Encoded> {
        let mut warnings = Vec::new();
        let model = self.prepare(character, stem, &mut warnings, progress)?;
        let mut asset = character.import.asset().clone().with_model(model)?;
        if self.face_forward {
            asset = asset.facing_forward()?;
        }
        if self.clips_only {
            asset = asset.without_meshes();
        }
        if !character.import.left_out().is_empty() {
            warnings.push(format!(
                "left out, since Sinew does not read them: {}",
                character.import.left_out().join(", ")
            ));
        }
        let bytes = if container == Container::Cooked {
            sinew::cooked::to_bytes(&asset)?
        } else {
            let glb = if container == Container::Vrm {
                sinew::export::to_vrm(&asset)?
            } else {
                sinew::export::to_glb(&asset)?
            };
            warnings.extend(glb.warnings);
            if self.compress.is_some() {
                warnings.push("glTF stores the compressed clips as plain keys; a .sinew file keeps them small".to_owned());
            }
            glb.bytes
        };
        Ok(Encoded {
            bytes,
            clips: asset.model().clips().len(),
            warnings,
        })
    }

    /// The character with the clips that were chosen, edited and compressed.
    fn prepare(
        &self,
        character: &Character,
        stem: &str,
        warnings: &mut Vec<String>,
        progress: &Progress,
    ) -> Result<Model> {
        let chosen = self.choosing.apply(numbered(character, stem, warnings))?;
        self.editing.require_matches(&chosen)?;
        let editor = Editor::new(&self.editing, character)?;
        let bare = character.model.clone().without_clips();
        let mut clips = Vec::new();
        for own in &chosen {
            progress.step(printable(own.clip.name()), clips.len(), chosen.len());
            let mut clip = editor
                .apply(own, warnings)
                .with_context(|| format!("clip {:?}", own.clip.name()))?;
            if let Some(max_error) = self.compress {
                let alone = bare.clone().with_clips([clip])?;
                clip = alone.compressed(max_error).context("--compress")?.clips()[0].clone();
            }
            clips.push(clip);
        }
        Ok(bare.with_clips(clips)?)
    }
}
