//! The glTF file that an asset was read from, kept so that writing it again changes only what was edited.
#![cfg_attr(
    not(all(feature = "gltf", feature = "export")),
    allow(dead_code, reason = "the importer makes it, and the exporter reads it")
)]

use std::fmt;
use std::sync::Arc;

use crate::avatar::description::Vrm;
use crate::clip::{Interpolation, Property};
use crate::mesh::Material;
use crate::model::Model;
use crate::rigging::{Constraints, Springs};

/// Of what Sinew does not read, the kind that is kept even where the rest of the file cannot be.
pub(crate) const OUTER_EXTRAS: &str = "the custom properties of the file, its nodes and its clips";

pub(crate) struct Original {
    pub json: String,
    /// For each buffer, its bytes if it has any that could be read.
    pub buffers: Vec<Option<Arc<Vec<u8>>>>,
    /// For each image, what its URI leads to.
    pub images: Vec<Option<Arc<Vec<u8>>>>,
    /// For each animation, its channels.
    pub animations: Vec<Vec<OriginalChannel>>,
    /// Those of the loaded scene.
    pub materials: Vec<OriginalMaterial>,
    /// The skeleton's further nodes are the importer's helpers.
    pub node_count: usize,
    /// Those that have a mesh, in any scene or in none.
    pub mesh_nodes: Vec<usize>,
    /// The one that was loaded, if there are any.
    pub scene: Option<usize>,
    /// What the file has and Sinew does not read.
    pub unread: Vec<String>,

    // What the asset held when it was read. Whatever differs from these has been edited.
    pub model: Model,
    pub springs: Springs,
    pub constraints: Constraints,
    pub vrm: Option<Arc<Vrm>>,
    pub bones: Vec<(String, Option<usize>)>,
    pub scene_nodes: Vec<usize>,
}

pub(crate) enum OriginalChannel {
    /// A node and its property. `MorphWeight(0)` stands for any of the node's weights.
    Played(usize, Property),
    /// It animates what Sinew does not, such as a material. It has no keys here if they are unsound.
    Unplayed(Option<UnplayedKeys>),
}

pub(crate) struct UnplayedKeys {
    pub times: Arc<[f32]>,
    pub interpolation: Interpolation,
    /// As the output accessor has them.
    pub values: Vec<f32>,
    /// The numbers in one of its elements.
    pub width: usize,
    /// Whether they are true or false, which glTF stores in bytes.
    pub are_flags: bool,
}

pub(crate) struct OriginalMaterial {
    /// In the file.
    pub index: usize,
    pub material: Arc<Material>,
    /// Whether VRM 0.x gives its look, in place of glTF.
    pub is_legacy: bool,
}

impl fmt::Debug for Original {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Original").finish_non_exhaustive()
    }
}
