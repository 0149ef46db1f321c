//! Loads glTF 2.0 (`.gltf`, `.glb`, `.vrm` and `.vrma`), FBX, BVH and cooked files.
//!
//! ```no_run
//! let import = sinew::import::load("knight.glb")?;
//! for warning in import.warnings() {
//!     eprintln!("warning: {warning}");
//! }
//! let model = import.into_model();
//! # Ok::<(), sinew::import::ImportError>(())
//! ```
//!
//! In glTF, nodes, skins and clips keep the file's indices, and vertices its order. Helper nodes, for
//! a matrix with shear, for GPU instances or for an avatar's face, come after the file's own. Small faults are repaired and
//! returned as warnings; any other gives an [`ImportError`], never a panic. `docs/gltf.md` and
//! `docs/converting.md` list what is supported, repaired and refused.

mod bvh;
mod cooked;
mod diagnosis;
mod disk;
mod error;
mod fault;
#[cfg(feature = "fbx")]
mod fbx;
mod fetcher;
mod format;
mod gltf;
mod humanoid;
mod images;
#[cfg(feature = "ktx2")]
mod ktx2;
mod limits;
mod loader;
mod problem;
mod repair;
mod vrm;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use bvh::UpAxis;
pub use error::{ErrorKind, ImportError, printable};
pub use format::Format;
pub use humanoid::share_stances;
pub use limits::Limits;
pub use loader::Loader;
pub use problem::{Problem, Severity, Subject};

use crate::anatomy::Anatomy;
use crate::asset::Asset;
use crate::avatar::Avatar;
use crate::model::Model;
use crate::rigging::Springs;
use problem::Problems;

/// Loads a file's default scene, under the default [`Limits`]. A [`Loader`] has other settings.
///
/// # Errors
/// If the file cannot be read, is not usable, or is past a limit.
pub fn load(path: impl AsRef<Path>) -> Result<Import, ImportError> {
    Loader::new().load(path)
}

/// Sinew's own character, to try things with: 1.8 m tall, with the clips `Idle`, `Walk`, `Run`,
/// `Jump`, `Wave`, `WalkTravel`, `RunTravel`, `StrafeLeft`, `StrafeRight`, `WalkBack`, `TurnLeft`,
/// `TurnRight`, `Slash`, `Thrust`, `Dodge` and `Hit`. It adds 800 KB to a program that calls this.
pub fn mannequin() -> Import {
    let file = include_bytes!("../../assets/mannequin.glb");
    Loader::new()
        .load_bytes(file)
        .expect("the mannequin is valid glTF")
}

/// A loaded model, and what was learnt about its file.
///
/// Names are the file's own text: pass them through [`printable`] before printing.
#[derive(Clone, Debug)]
pub struct Import {
    asset: Asset,
    format: Format,
    warnings: Problems,
    generator: Option<String>,
    extensions: Vec<String>,
    required_extensions: Vec<String>,
    scene_count: usize,
    files: Vec<PathBuf>,
    /// For each part of a glTF file, the index of its mesh there.
    part_meshes: Vec<usize>,
    /// From a bone map.
    mapped: Option<Anatomy>,
    /// The clips of all the files that [share its stance](share_stances).
    fellow_takes: Arc<[crate::Clip]>,
}

impl From<Import> for Asset {
    fn from(import: Import) -> Self {
        import.asset
    }
}

impl Import {
    fn new(format: Format, asset: Asset, warnings: Problems) -> Self {
        Self {
            asset,
            format,
            warnings,
            generator: None,
            extensions: Vec::new(),
            required_extensions: Vec::new(),
            scene_count: 1,
            files: Vec::new(),
            part_meshes: Vec::new(),
            mapped: None,
            fellow_takes: Arc::default(),
        }
    }

    /// The model with all that is stored beside it, to be written to another file.
    pub fn asset(&self) -> &Asset {
        &self.asset
    }

    /// The same import, whose asset [wears](Asset::wearing) these. Their files and warnings join its own.
    ///
    /// # Errors
    /// As for [`Asset::wearing`].
    pub fn wearing<'a>(
        mut self,
        pieces: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Self, crate::Error> {
        let pieces = Vec::from_iter(pieces);
        self.asset = self
            .asset
            .wearing(pieces.iter().map(|piece| &piece.asset))?;
        self.mapped = None;
        for (index, piece) in pieces.into_iter().enumerate() {
            self.files.extend_from_slice(&piece.files);
            self.warnings
                .add_all(&piece.warnings, format_args!("pieces[{index}]"));
        }
        Ok(self)
    }

    /// The same import, whose asset [has a root](Asset::with_root_above).
    ///
    /// # Errors
    /// As for [`Asset::with_root_above`].
    pub fn with_root_above(mut self, node: usize) -> Result<Self, crate::Error> {
        self.asset = self.asset.with_root_above(node)?;
        self.mapped = None;
        Ok(self)
    }

    /// The same import, whose asset has [this model](Asset::with_model).
    ///
    /// # Errors
    /// As for [`Asset::with_model`].
    pub fn with_model(mut self, model: Model) -> Result<Self, crate::Error> {
        self.asset = self.asset.with_model(model)?;
        Ok(self)
    }

    /// The kind of file that it was.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The model: every node, skin and clip of the file, and the parts of one scene.
    pub fn model(&self) -> &Model {
        &self.asset.model
    }

    /// The model alone. Take its [`avatar`](Self::avatar) and any retargeter first.
    pub fn into_model(self) -> Model {
        self.asset.model
    }

    /// New springs for one character, from a VRM 0.x or 1.0 file; for any other they are empty.
    /// Keep them, and [update](Springs::update) them each frame.
    pub fn springs(&self) -> Springs {
        self.asset.springs()
    }

    /// A new avatar for one character, with the face, the constraints and the springs of a VRM file.
    /// For any other it does nothing. Keep it, and [update](Avatar::update) it each frame.
    pub fn avatar(&self) -> Avatar {
        self.asset.avatar()
    }

    /// What was repaired or ignored.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings.0
    }

    /// The warnings, then what a slower analysis finds: the mistakes that [`inspect`](crate::inspect)
    /// knows, extensions that were passed over, crowded influences, unused joints and shear.
    pub fn diagnose(&self) -> Vec<Problem> {
        diagnosis::diagnose(self, self.model()).0
    }

    /// As [`diagnose`](Self::diagnose), with these clips after the file's own.
    ///
    /// # Errors
    /// If a clip is for another skeleton.
    pub fn diagnose_with_clips(&self, clips: &[crate::Clip]) -> Result<Vec<Problem>, crate::Error> {
        let model = self.model().clone().with_clips(clips.iter().cloned())?;
        Ok(diagnosis::diagnose(self, &model).0)
    }

    /// The program that wrote the file, if it says.
    pub fn generator(&self) -> Option<&str> {
        self.generator.as_deref()
    }

    /// The extensions that the file says it uses, whether or not Sinew reads them.
    pub fn extensions(&self) -> &[String] {
        &self.extensions
    }

    /// How many scenes the file has.
    pub fn scene_count(&self) -> usize {
        self.scene_count
    }

    /// The file's nodes that are in the loaded scene, in rising order.
    pub fn scene_nodes(&self) -> &[usize] {
        &self.asset.scene_nodes
    }

    /// The canonical path of every file read from disk, the model's own first.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}
