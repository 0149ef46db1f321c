//! The character that a command works on.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use sinew::import::{Import, Loader};
use sinew::{Clip, Model, Pose};

use crate::output;

const MANNEQUIN: &[u8] = include_bytes!("../../../assets/mannequin.glb");

#[derive(clap::Args, Clone, Default)]
pub struct Input {
    /// A .gltf, .glb, .vrm or .vrma file [default: the built-in mannequin]
    pub file: Option<PathBuf>,
    /// The scene to use, by index [default: the file's default scene]
    #[arg(long)]
    scene: Option<usize>,
}

impl Input {
    /// Loads the character, and prints what was repaired.
    pub fn load(&self) -> Result<Import> {
        let mut loader = Loader::new();
        if let Some(scene) = self.scene {
            loader = loader.with_scene(scene);
        }
        let import = match &self.file {
            Some(file) => loader
                .load(file)
                .with_context(|| file.display().to_string())?,
            None => loader.load_bytes(MANNEQUIN)?,
        };
        for warning in import.warnings() {
            output::report("warning", warning);
        }
        Ok(import)
    }

    /// The file's name without its folder or extension.
    pub fn stem(&self) -> String {
        let stem = self.file.as_ref().and_then(|file| file.file_stem());
        stem.map_or_else(
            || "mannequin".to_owned(),
            |stem| stem.to_string_lossy().into_owned(),
        )
    }
}

/// The index of the clip that `wanted` names. An integer is an index.
pub fn clip_index(model: &Model, wanted: &str) -> Result<usize> {
    let clips = model.clips();
    ensure!(
        !clips.is_empty(),
        "there is no clip {wanted:?}: the file has no clips"
    );
    let found = match wanted.parse::<usize>() {
        Ok(index) => (index < clips.len())
            .then_some(index)
            .ok_or_else(|| format!("there is no clip {index}")),
        Err(_) => match model.clip(wanted) {
            Ok(_) => Ok(clips
                .iter()
                .take_while(|clip| clip.name() != wanted)
                .count()),
            Err(error) => Err(error.to_string()),
        },
    };
    found.map_err(|reason| {
        let line = |(index, clip): (usize, &Clip)| {
            format!("\n  {index:>3}  {}", output::printable(clip.name()))
        };
        anyhow!(
            "{reason}. The clips are:{}",
            clips.iter().enumerate().map(line).collect::<String>()
        )
    })
}

pub fn find_clip<'a>(model: &'a Model, wanted: &str) -> Result<&'a Clip> {
    Ok(&model.clips()[clip_index(model, wanted)?])
}

/// The clip to play when none is named: the first that has a length, or else the first.
pub fn default_clip_index(model: &Model) -> Option<usize> {
    let clips = model.clips();
    clips
        .iter()
        .position(|clip| clip.duration() > 0.0)
        .or((!clips.is_empty()).then_some(0))
}

/// The clip at `time`, or the rest pose without a clip.
pub fn posed(model: &Model, clip: Option<&Clip>, time: f32) -> Pose {
    let mut pose = Pose::new(model.skeleton());
    if let Some(clip) = clip {
        clip.sample(time, &mut pose);
    }
    pose
}

/// Parses an argument that must be a finite number.
pub fn finite(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| "expected a finite number".to_owned())
}
