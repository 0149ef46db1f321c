//! The character that a command works on.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sinew::import::{Import, printable};
use sinew::{Clip, Model, Pose};

use super::added_clips::Borrowing;
use super::subject::Subject;
use crate::host;
use crate::host::output;
use crate::host::progress::Progress;

#[derive(clap::Args, Clone, Default, PartialEq)]
pub struct Input {
    /// A glTF, VRM, FBX, BVH or .sinew file [default: the built-in mannequin]
    pub file: Option<PathBuf>,
    /// The scene to use, by index [default: the file's default scene]
    #[arg(long)]
    pub scene: Option<usize>,
    /// Put on the clothes or the hair of another file; may be repeated
    #[arg(long, value_name = "PIECE")]
    pub wear: Vec<PathBuf>,
    #[command(flatten)]
    pub borrowing: Borrowing,
}

impl Input {
    pub fn of_file(file: PathBuf) -> Self {
        Self {
            file: Some(file),
            ..Default::default()
        }
    }

    /// Its file, if that is a document, which then says all the rest.
    pub fn document(&self) -> Result<Option<&Path>> {
        let Some(path) = self.file.as_deref().filter(|path| is_json(path)) else {
            return Ok(None);
        };
        ensure!(
            *self == Self::of_file(path.to_owned()),
            "{} is a document, which says what is read and how; put those options in its \"sources\"",
            path.display()
        );
        Ok(Some(path))
    }

    /// The character's own file, with what it wears.
    pub fn import(&self) -> Result<Import> {
        let body = self.body()?;
        if self.wear.is_empty() {
            return Ok(body);
        }
        let load = |path: &PathBuf| {
            host::load(&self.borrowing.loader(), path).with_context(|| path.display().to_string())
        };
        let pieces = self.wear.iter().map(load).collect::<Result<Vec<_>>>()?;
        let names = Vec::from_iter(self.wear.iter().map(|path| path.display().to_string()));
        body.wearing(&pieces)
            .with_context(|| format!("--wear {}", names.join(", ")))
    }

    fn body(&self) -> Result<Import> {
        let mut loader = self.borrowing.loader();
        if let Some(scene) = self.scene {
            loader = loader.with_scene(scene);
        }
        Ok(match &self.file {
            Some(file) => host::load(&loader, file)
                .with_context(|| format!("{}{}", file.display(), document_hint(file)))?,
            None if self.scene.is_some_and(|scene| scene > 0) => {
                bail!("the mannequin has only scene 0")
            }
            None => sinew::import::mannequin(),
        })
    }

    /// Reads the character, and prints its warnings.
    pub fn load(&self) -> Result<Subject> {
        let character = self
            .borrowing
            .apply_to(self.import()?, &Progress::in_terminal())?;
        for warning in &character.warnings {
            output::report("warning", printable(warning));
        }
        Ok(character)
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

/// For the message about a file that was not read as a character.
pub fn document_hint(path: &Path) -> &'static str {
    if is_json(path) {
        " (only the viewer and `sinew convert` take a document)"
    } else {
        ""
    }
}

pub fn is_json(path: &Path) -> bool {
    (path.extension()).is_some_and(|own| own.eq_ignore_ascii_case("json"))
}

/// The paths that `*` and `?` stand for, since the shells of Windows expand nothing. A path that
/// exists, or that matches nothing, stands for itself.
pub fn matching(pattern: &Path) -> Vec<PathBuf> {
    let options = glob::MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_leading_dot: true,
        ..Default::default()
    };
    let found = pattern
        .to_str()
        .filter(|text| text.contains(['*', '?']) && !pattern.exists())
        .and_then(|text| glob::glob_with(&text.replace('[', "[[]"), options).ok())
        .map(|paths| Vec::from_iter(paths.flatten()));
    found
        .filter(|paths| !paths.is_empty())
        .unwrap_or_else(|| vec![pattern.to_owned()])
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

/// Parses `START..END`. An end that is left out is the clip's own.
pub fn span(text: &str) -> Result<Range<f32>, String> {
    let (start, end) = text
        .split_once("..")
        .ok_or("expected START..END, in seconds")?;
    let or = |text: &str, default: f32| {
        if text.is_empty() {
            Ok(default)
        } else {
            finite(text)
        }
    };
    let seconds = or(start, 0.0)?..or(end, f32::INFINITY)?;
    if seconds.is_empty() {
        return Err("the end must come after the start".to_owned());
    }
    Ok(seconds)
}
