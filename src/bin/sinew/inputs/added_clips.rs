//! The options that add other files' clips to a character, and say how rigs are to be understood.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sinew::import::{Import, Loader, UpAxis, share_stances};
use sinew::retarget::{Anatomy, Mirror};

use super::corrections::{Corrections, RigKey};
use super::repairs::Repairs;
use super::subject::{Subject, file_name};
use crate::host;
use crate::host::progress::Progress;

/// A character's file and the files of clips, as read: each with its bone map, and none retargeted.
#[derive(Clone)]
pub struct Cast {
    pub character: Import,
    pub sources: Vec<Source>,
}

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub import: Import,
    pub bone_map: Option<PathBuf>,
}

#[derive(clap::Args, Clone, Default, PartialEq)]
pub struct Borrowing {
    /// Add the clips of another file, retargeted if its rig differs; may be repeated
    #[arg(long, value_name = "OTHER")]
    pub animations: Vec<PathBuf>,
    /// The character's bones and stance, in the form that `info --bones` prints
    #[arg(long, value_name = "JSON")]
    pub bone_map: Option<PathBuf>,
    /// The same for the files of --animations, or for one of them as OTHER=JSON; may be repeated
    #[arg(long, value_name = "JSON", requires = "animations")]
    pub clip_bone_map: Vec<PathBuf>,
    /// Bring the hands together where they meet in the added clips
    #[arg(long, requires = "animations")]
    pub join_hands: bool,
    /// Point the limbs exactly as the added clips do, even if planted feet then slide or arms pass through the body
    #[arg(long, requires = "animations")]
    pub exact_limbs: bool,
    /// The metres in one unit of a BVH file [default: what gives a person a person's size]
    #[arg(long, value_name = "METRES")]
    pub bvh_scale: Option<f32>,
    /// The axis of a BVH file that points up [default: the one that its figure stands along]
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    pub bvh_up: Option<Up>,
    /// A folder to look in for the textures of an FBX file
    #[arg(long, value_name = "FOLDER")]
    pub textures: Option<PathBuf>,
    /// Swap left and right in every clip
    #[arg(long)]
    pub mirror: bool,
    #[command(flatten)]
    pub repairs: Repairs,
    /// A document's. Only rigs that have any are here.
    #[arg(skip)]
    pub corrections: BTreeMap<RigKey, Corrections>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
pub enum Up {
    Y,
    Z,
}

impl Borrowing {
    pub fn loader(&self) -> Loader {
        let mut loader = Loader::new();
        if let Some(scale) = self.bvh_scale {
            loader = loader.with_bvh_scale(scale);
        }
        if let Some(up) = self.bvh_up {
            loader = loader.with_bvh_up(if up == Up::Z { UpAxis::Z } else { UpAxis::Y });
        }
        if let Some(folder) = &self.textures {
            loader = loader.with_texture_folder(folder);
        }
        loader
    }

    pub fn apply_to(&self, import: Import, progress: &Progress) -> Result<Subject> {
        let mut cast = self.read(import, progress)?;
        let sources =
            (cast.sources.iter_mut()).map(|own| (Some(own.path.clone()), &mut own.import));
        for (key, import) in sources.chain([(None, &mut cast.character)]) {
            if let Some(corrections) = self.corrections.get(&key) {
                let name = key.as_deref().map_or("the character".to_owned(), file_name);
                *import =
                    (corrections.apply(import)).with_context(|| format!("the bones of {name}"))?;
            }
        }
        cast.character = self.repairs.apply(&cast.character)?;
        self.combine(&cast, progress, |_, error| Err(error))
    }

    /// The files that those of --animations name. Their textures are among them, which [`read`](Self::read) passes over.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let load = |path: &PathBuf| host::load(&self.loader(), path).ok();
        let imports = self.animations.iter().filter_map(load);
        imports.flat_map(|import| import.files().to_vec()).collect()
    }

    /// Uses this bone map for one file of clips.
    pub fn set_clip_bone_map(&mut self, file: &Path, map: &Path) {
        self.clip_bone_map
            .retain(|own| map_for(file, own).is_none());
        let argument = format!("{}={}", file.display(), map.display());
        self.clip_bone_map.push(argument.into());
    }

    pub fn read(&self, import: Import, progress: &Progress) -> Result<Cast> {
        let character = mapped(import, self.bone_map.as_deref())?;
        let is_for_all = |map: &&PathBuf| {
            self.animations
                .iter()
                .all(|file| map_for(file, map).is_none())
        };
        let shared: Vec<&PathBuf> = self.clip_bone_map.iter().filter(is_for_all).collect();
        ensure!(
            shared.len() <= 1,
            "--clip-bone-map is given twice for all the clip files; write OTHER=JSON, with OTHER one of --animations"
        );
        let read = |path: &PathBuf| {
            let own = self.clip_bone_map.iter().find_map(|map| map_for(path, map));
            let map = own.or(shared.first().map(|map| map.as_path()));
            let import = mapped(host::load(&self.loader().with_textures(false), path)?, map)?;
            ensure!(!import.model().clips().is_empty(), "the file has no clips");
            Ok(Source {
                path: path.clone(),
                bone_map: map.map(Path::to_owned),
                import,
            })
        };
        progress.step("reading", 1, 2 * self.animations.len() + 2);
        let sources = progress.each(
            &self.animations,
            |path| format!("reading {}", file_name(path)),
            |path| read(path).with_context(|| path.display().to_string()),
        );
        let mut sources = sources.into_iter().collect::<Result<Vec<_>>>()?;
        share_stances(sources.iter_mut().map(|source| &mut source.import));
        Ok(Cast { character, sources })
    }

    /// `on_misfit` gets the index of each source that cannot be retargeted, and may go on without it.
    pub fn combine(
        &self,
        cast: &Cast,
        progress: &Progress,
        mut on_misfit: impl FnMut(usize, anyhow::Error) -> Result<()>,
    ) -> Result<Subject> {
        let mut character = Subject::new(cast.character.clone());
        character
            .files
            .extend(self.repairs.files().map(Path::to_owned));
        if self.bone_map.is_some()
            && let Anatomy::Humanoid(humanoid) = character.import.anatomy()?
        {
            character.add_doubts("the character", humanoid.doubts());
        }
        let count = cast.sources.len();
        let retarget = |Source { import, .. }: &Source| {
            let retargeter = (import.retargeter_to(&cast.character)?)
                .with_hands_meeting(self.join_hands)
                .with_exact_limbs(self.exact_limbs);
            let clips = import
                .model()
                .clips()
                .iter()
                .map(|clip| retargeter.retarget(clip));
            Ok((clips.collect::<Result<_, _>>()?, retargeter))
        };
        progress.step("retargeting", count + 1, 2 * count + 2);
        let doing = |source: &Source| format!("retargeting {}", file_name(&source.path));
        let results: Vec<Result<_>> = progress.each(&cast.sources, doing, retarget);
        for (index, (Source { path, import, .. }, result)) in
            cast.sources.iter().zip(results).enumerate()
        {
            let added = result.and_then(|(clips, retargeter)| {
                character.add_clips(path, import, clips, &retargeter)
            });
            if let Err(error) = added {
                on_misfit(index, error.context(path.display().to_string()))?;
            }
        }
        if self.mirror {
            mirror_clips(&mut character).context("--mirror")?;
        }
        Ok(character)
    }
}

/// What follows `OTHER=`, if that is how the argument starts.
fn map_for<'a>(file: &Path, argument: &'a Path) -> Option<&'a Path> {
    let (other, map) = argument.to_str()?.rsplit_once('=')?;
    host::is_same_file(Path::new(other), file).then_some(Path::new(map))
}

fn mapped(import: Import, bone_map: Option<&Path>) -> Result<Import> {
    match bone_map {
        Some(path) => host::with_bone_map(import, path).with_context(|| path.display().to_string()),
        None => Ok(import),
    }
}

fn mirror_clips(character: &mut Subject) -> Result<()> {
    let mirror = match character.import.anatomy() {
        Ok(Anatomy::Humanoid(humanoid)) => Mirror::of_humanoid(&humanoid)?,
        _ => Mirror::new(character.import.model())?,
    };
    let clips = character
        .model
        .clips()
        .iter()
        .map(|clip| mirror.reflect_clip(clip));
    let clips = clips.collect::<Result<Vec<_>, _>>()?;
    character.model = character.model.clone().without_clips().with_clips(clips)?;
    Ok(())
}
