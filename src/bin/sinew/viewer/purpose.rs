//! What a file is wanted for.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Open,
    AddClips,
    OpenGraph,
    Compare,
    /// For the socket that is selected.
    Prop,
    /// For the material that is chosen.
    Texture,
    /// Adds the clips of a file without meshes, reloads one that is open, and opens any other.
    Dropped,
    /// Puts its path in the dialog that saves.
    Save,
}

impl Purpose {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::OpenGraph => &["json"],
            Self::Texture => &["png", "jpg", "jpeg", "webp"],
            Self::Open => &["glb", "gltf", "vrm", "vrma", "fbx", "bvh", "sinew", "json"],
            _ => &["glb", "gltf", "vrm", "vrma", "fbx", "bvh", "sinew"],
        }
    }

    /// Whether a file's name has one of those extensions.
    pub fn suits(self, path: &Path) -> bool {
        let own = path.extension().unwrap_or_default();
        self.extensions()
            .iter()
            .any(|known| own.eq_ignore_ascii_case(known))
    }
}
