use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::bvh::UpAxis;
use super::disk::{Disk, read_file};
use super::error::{ErrorKind, ImportError};
use super::fetcher::{Fetcher, Origin};
use super::format::Format;
use super::limits::{Allowance, Limits, allowance};
use super::{Import, bvh, cooked, gltf};

/// Loads files with settings other than [`load`](super::load)'s.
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
    texture_folder: Option<PathBuf>,
    bvh: bvh::Settings,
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

    /// Takes one unit of a BVH file as this many metres. Without it, a person gets a person's size.
    #[must_use]
    pub fn with_bvh_scale(mut self, metres: f32) -> Self {
        self.bvh.scale = Some(metres);
        self
    }

    /// Takes this axis of a BVH file as up. Without it, that is the one along which the figure stands on the floor.
    #[must_use]
    pub fn with_bvh_up(mut self, axis: UpAxis) -> Self {
        self.bvh.up = Some(axis);
        self
    }

    /// Looks in this folder first for the textures that an FBX file names.
    #[must_use]
    pub fn with_texture_folder(self, folder: impl AsRef<Path>) -> Self {
        let texture_folder = Some(folder.as_ref().to_owned());
        Self {
            texture_folder,
            ..self
        }
    }

    /// Loads a file, and the buffers and images that it names by relative paths.
    ///
    /// # Errors
    /// If the file cannot be read, is not usable, or is past a limit.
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

    /// The paths that [`load_with`](Self::load_with) may ask its resolver for, so that they can be fetched
    /// first, as a browser or an asynchronous asset server must. Where a name can be read in several ways, all are
    /// listed, so some may not exist: pass over those, and the load says whether it needed them.
    ///
    /// # Errors
    /// If the file itself is not usable, or is past a limit. A file that passes may still fail to load.
    pub fn other_files(&self, bytes: &[u8]) -> Result<Vec<String>, ImportError> {
        let file_bytes = self.admit(bytes)?;
        let mut paths = BTreeSet::new();
        let mut note = |path: &str| {
            paths.insert(path.to_owned());
            Err(io::ErrorKind::NotFound.into())
        };
        let origin = Origin::Resolver {
            resolve: &mut note,
            confined: self.confinement.is_some(),
        };
        let mut fetcher = Fetcher::new(origin, file_bytes);
        match Format::of(bytes) {
            Format::Gltf => {
                gltf::ask_for_files(bytes, &self.limits, !self.skips_textures, &mut fetcher)?
            }
            // It asks only for textures, and goes on without them.
            Format::Fbx if !self.skips_textures => {
                _ = read_fbx(bytes, &self.limits, Some(&mut fetcher))?
            }
            _ => {}
        }
        Ok(paths.into_iter().collect())
    }

    fn admit(&self, bytes: &[u8]) -> Result<Allowance, ImportError> {
        let file_bytes = allowance!(self.limits, file_bytes);
        file_bytes.spend(bytes.len() as u64)?;
        Ok(file_bytes)
    }

    fn import(&self, bytes: &[u8], mut fetcher: Fetcher) -> Result<Import, ImportError> {
        let limits = &self.limits;
        let textures = !self.skips_textures;
        let format = Format::of(bytes);
        if let Some(folder) = &self.texture_folder {
            fetcher.searched = Some(Disk::within(folder, self.confinement.as_deref())?);
        }
        let import = match (format, self.scene) {
            (Format::Gltf, scene) => return gltf::read(bytes, limits, scene, textures, fetcher),
            (_, Some(1..)) => Err(ImportError::new(
                ErrorKind::Invalid,
                "the file has only scene 0",
            )),
            (Format::Fbx, _) => read_fbx(bytes, limits, Some(&mut fetcher).filter(|_| textures)),
            (Format::Bvh, _) => bvh::read(bytes, limits, self.bvh),
            (Format::Cooked, _) => cooked::read(bytes, limits, textures),
        };
        Ok(Import {
            files: fetcher.files,
            ..import?
        })
    }
}

#[cfg(feature = "fbx")]
use super::fbx::read as read_fbx;

#[cfg(not(feature = "fbx"))]
fn read_fbx(_: &[u8], _: &Limits, _: Option<&mut Fetcher>) -> Result<Import, ImportError> {
    Err(super::error::needs_feature("an FBX file", "fbx"))
}
