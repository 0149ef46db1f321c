//! Ghosts to compare the character with: another clip, another version, and onion skins.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use sinew::{Clip, Model};

use crate::host;
use crate::inputs::input::Input;
use crate::inputs::subject::file_name;

/// What the ghost is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GhostSource {
    None,
    Clip,
    Unedited,
    /// The file as it was before it was last reloaded.
    Previous,
    File,
}

pub struct Version {
    pub name: String,
    pub model: Arc<Model>,
}

impl Version {
    /// With the loader that `input` is read with, and none of its outfits, added clips or mirroring.
    pub fn read(path: &Path, input: &Input) -> Result<Self> {
        let import = host::load(&input.borrowing.loader().with_textures(false), path);
        let model = import
            .with_context(|| path.display().to_string())?
            .into_model();
        Ok(Self {
            name: file_name(path),
            model: Arc::new(model),
        })
    }

    /// The clip with one of these names, or else its only one.
    pub fn counterpart(&self, names: [&str; 2]) -> Option<&Clip> {
        let clips = self.model.clips();
        let named = |name: &str| clips.iter().find(|clip| clip.name() == name);
        names
            .into_iter()
            .find_map(named)
            .or(clips.first().filter(|_| clips.len() == 1))
    }
}

pub struct Comparison {
    pub ghost_source: GhostSource,
    /// For [`GhostSource::Clip`].
    pub clip: usize,
    pub previous: Option<Version>,
    pub file: Option<Version>,
    /// Whether the ghost's clip is stretched to the length of the one that plays.
    pub in_step: bool,
    pub beside: bool,
    /// How many onion skins there are on each side of the playhead.
    pub onions: u8,
    /// The frames between them.
    pub spacing: u8,
}

impl Default for Comparison {
    fn default() -> Self {
        Self {
            ghost_source: GhostSource::None,
            clip: 0,
            previous: None,
            file: None,
            in_step: false,
            beside: false,
            onions: 0,
            spacing: 3,
        }
    }
}
