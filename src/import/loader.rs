use std::io;
use std::path::{Path, PathBuf};

use super::Import;
use super::animation::read_clips;
use super::container::Container;
use super::disk::{Disk, read_file};
use super::document::Document;
use super::error::ImportError;
use super::extensions::{check_required, check_version};
use super::geometry::read_parts;
use super::json::{Json, Tree};
use super::limits::{Allowance, Limits, allowance};
use super::look::Materials;
use super::nodes::Nodes;
use super::problem::Problems;
use super::scene::Scene;
use super::skins::read_skins;
use super::springs::read_springs;
use super::survey::Survey;
use super::uri::{Fetcher, Origin};
use crate::model::Model;

/// Loads glTF with settings other than [`load`](super::load)'s.
///
/// ```no_run
/// use sinew::import::Loader;
///
/// let loader = Loader::new().confined_to("uploads").with_textures(false);
/// let model = loader.load("uploads/guest/avatar.vrm")?.into_model();
/// # Ok::<(), sinew::import::ImportError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    limits: Limits,
    confinement: Option<PathBuf>,
    scene: Option<usize>,
    skips_textures: bool,
}

impl Loader {
    /// Loads the default scene with its textures, under the default [`Limits`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Refuses files past these limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Reads nothing outside `folder`, not through `..` or a symbolic link either, and the model
    /// itself must lie inside. A resolver is asked for no path that climbs above the model.
    ///
    /// Paths are checked and then opened, so nobody else may write to the folder during a load.
    #[must_use]
    pub fn confined_to(self, folder: impl AsRef<Path>) -> Self {
        let confinement = Some(folder.as_ref().to_owned());
        Self {
            confinement,
            ..self
        }
    }

    /// Takes the parts from the scene with this index, not from the file's default.
    #[must_use]
    pub fn with_scene(self, scene: usize) -> Self {
        let scene = Some(scene);
        Self { scene, ..self }
    }

    /// With `false`, no image is read or decoded and materials have no textures: for servers.
    #[must_use]
    pub fn with_textures(self, textures: bool) -> Self {
        let skips_textures = !textures;
        Self {
            skips_textures,
            ..self
        }
    }

    /// Loads a file, and the buffers and images that it names by relative paths.
    ///
    /// # Errors
    /// If the file cannot be read, is not usable glTF 2.0, or is past a limit.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Import, ImportError> {
        let path = path.as_ref();
        let (disk, file) = Disk::around(path, self.confinement.as_deref())?;
        let file_bytes = allowance!(self.limits, file_bytes);
        let bytes = read_file(&file, &path.to_string_lossy(), &file_bytes)?;
        let mut fetcher = Fetcher::new(Origin::Disk(disk), file_bytes);
        fetcher.files.push(file);
        self.import(&bytes, fetcher)
    }

    /// Loads a file that holds all its data, such as a `.glb`, without touching the disk.
    ///
    /// # Errors
    /// As for [`load`](Self::load), and if a buffer is in another file.
    pub fn load_bytes(&self, bytes: &[u8]) -> Result<Import, ImportError> {
        self.import(bytes, Fetcher::new(Origin::Nowhere, self.admit(bytes)?))
    }

    /// Loads a file from bytes, and asks `resolver` for each other file that it needs. The paths
    /// are relative to the model and percent-decoded, with `/` between their parts.
    ///
    /// # Errors
    /// As for [`load`](Self::load), and if `resolver` fails for a buffer.
    pub fn load_with(
        &self,
        bytes: &[u8],
        mut resolver: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Import, ImportError> {
        let origin = Origin::Resolver {
            resolve: &mut resolver,
            confined: self.confinement.is_some(),
        };
        self.import(bytes, Fetcher::new(origin, self.admit(bytes)?))
    }

    fn admit(&self, bytes: &[u8]) -> Result<Allowance, ImportError> {
        let file_bytes = allowance!(self.limits, file_bytes);
        file_bytes.spend(bytes.len() as u64)?;
        Ok(file_bytes)
    }

    /// Every limit is checked before the first image or mesh is decoded.
    fn import(&self, bytes: &[u8], fetcher: Fetcher) -> Result<Import, ImportError> {
        let (limits, textures) = (&self.limits, !self.skips_textures);
        let mut problems = Problems::default();
        let container = Container::open(bytes, &mut problems)?;
        let tree = Tree::parse(&container.json, limits)?;
        let root = Json::root(&tree);
        check_version(root)?;
        check_required(root, textures, &mut problems)?;
        let document = Document::new(root, container.binary, fetcher, problems)?;
        let scene = Scene::read(&document, self.scene)?;
        let survey = Survey::take(&document, &scene, limits)?;
        let nodes = Nodes::read(&document, &scene, &survey)?;
        let materials = Materials::read(&document, &survey.materials, limits, textures)?;
        let skins = read_skins(&document, &nodes.skeleton)?;
        let (parts, part_meshes) = read_parts(&document, &scene, &nodes, &skins, &materials)?;
        let clips = read_clips(&document, &nodes)?;
        let springs = read_springs(&document, &nodes.skeleton)?;
        let scene_count = document.scenes.len();
        let used = document.tolerate(root.get("extensionsUsed").items());
        let (warnings, files) = document.finish();
        let extensions = used.into_iter().flatten().filter_map(Json::text);
        Ok(Import {
            model: Model::new(&nodes.skeleton, skins, parts)?.with_clips(clips)?,
            springs,
            warnings,
            generator: root.get("asset").get("generator").text().map(str::to_owned),
            extensions: extensions.map(str::to_owned).collect(),
            scene_count,
            scene_nodes: scene.nodes,
            files,
            part_meshes,
            humanoid_bones: super::humanoid::read_bones(root),
            mapped_humanoid: None,
        })
    }
}
