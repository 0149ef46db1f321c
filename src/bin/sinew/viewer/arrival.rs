//! Files that were dropped or chosen together. All of them are taken, or none.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sinew::Model;
use sinew::import::{Import, Loader};

use super::document::{Document, Reading};
use super::purpose::Purpose;
use super::work::ImportSettings;
use crate::host;
use crate::host::progress::Progress;
use crate::inputs::input::{Input, is_json};
use crate::inputs::subject::{Subject, file_name};
use crate::sources::{ClipEdits, GraphText};

/// What is open when the files' turn comes.
pub struct Open {
    pub reading: Reading,
    pub settings: ImportSettings,
    pub edits: ClipEdits,
    /// The path of the graph file, and whether any graph plays.
    pub graph: Option<PathBuf>,
    pub has_graph: bool,
    /// With its clips edited, as a graph plays it.
    pub character: Subject,
}

pub struct Arrival {
    pub change: Change,
    pub graph: Option<GraphText>,
    /// Files with a mesh and no clips that came with a larger character.
    pub unused: Vec<PathBuf>,
}

pub enum Change {
    Nothing,
    Opened(Document),
    /// With the files whose clips it gains, which may be none.
    Reloaded(Document, Vec<PathBuf>),
}

/// A file of a kind that Sinew loads.
struct ModelFile {
    path: PathBuf,
    import: Import,
}

#[derive(Default)]
struct Sorted {
    models: Vec<ModelFile>,
    bone_maps: Vec<PathBuf>,
    graph: Option<PathBuf>,
}

/// Open files that have been given their later versions. They get the old ones back unless this is [kept](Self::keep).
#[derive(Default)]
struct Replacements(Vec<[PathBuf; 2]>);

pub fn take(
    paths: Vec<PathBuf>,
    purpose: Purpose,
    open: Open,
    progress: &Progress,
) -> Result<Arrival> {
    let Sorted {
        models,
        bone_maps,
        graph,
    } = Sorted::of(paths, purpose)?;
    let mut replacements = Replacements::default();
    let mut unused = Vec::new();
    // A document says which of the other files it wants.
    if let Some(text) = graph.as_deref().map(GraphText::read).transpose()?
        && text.sources.is_some()
        && purpose != Purpose::OpenGraph
    {
        let change = Change::Opened(Document::of_text(text, progress)?);
        return Ok(Arrival {
            graph: None,
            change,
            unused,
        });
    }
    let change = if models.is_empty() && bone_maps.is_empty() {
        Change::Nothing
    } else {
        let mut plan = Plan::new(&open, models, purpose, &mut replacements, &mut unused);
        for map in &bone_maps {
            plan.add_bone_map(map)?;
        }
        plan.read(&open, progress)?
    };
    let graph = graph.map(|graph| {
        let is_another = matches!(change, Change::Opened(_));
        let old = open
            .graph
            .as_ref()
            .filter(|old| !is_another && host::may_be_later_version(old, &graph));
        old.map_or(graph.clone(), |old| replacements.add(old, &graph))
    });
    let character = match &change {
        // On a disk, a graph that does not build stays open if that costs nothing, so that saving it again mends it.
        Change::Nothing if !open.has_graph && !host::IS_PAGE => None,
        Change::Nothing | Change::Reloaded(..) if graph == open.graph && !host::IS_PAGE => None,
        Change::Nothing => Some(open.character.clone()),
        Change::Opened(document) | Change::Reloaded(document, _) => Some(document.exported()),
    };
    let graph = graph.as_deref().map(GraphText::read).transpose()?;
    if let Some((text, character)) = graph.as_ref().zip(character) {
        (character.definition(&text.graph)).with_context(|| file_name(&text.path))?;
    }
    replacements.keep();
    Ok(Arrival {
        change,
        graph,
        unused,
    })
}

impl Sorted {
    fn of(mut paths: Vec<PathBuf>, purpose: Purpose) -> Result<Self> {
        let mut sorted = Self::default();
        // The rest are buffers and textures.
        if paths.iter().any(|path| Purpose::Open.suits(path)) {
            paths.retain(|path| Purpose::Open.suits(path));
        }
        let (mut strays, mut graphs) = (Vec::new(), Vec::new());
        for path in paths {
            if !is_json(&path) {
                let import = host::load(&Loader::new().with_textures(false), &path);
                let import = import.with_context(|| path.display().to_string())?;
                sorted.models.push(ModelFile { path, import });
                continue;
            }
            let text = host::read_start(&path, GraphText::MOST_BYTES);
            let mut text = text.with_context(|| file_name(&path))?;
            // Of UTF-16, this leaves the keys' letters.
            text.retain(|&byte| byte != 0);
            let text = String::from_utf8_lossy(&text);
            if text.contains("sinew_bones") {
                sorted.bone_maps.push(path);
            } else if !text.contains("sinew_graph") && purpose != Purpose::OpenGraph {
                strays.push(path);
            } else {
                graphs.push((path, text.into_owned()));
            }
        }
        // Those that another includes come with it.
        let is_included = |path: &PathBuf| {
            let ending = format!("{}\"", path.file_name().unwrap_or_default().display());
            graphs
                .iter()
                .any(|(other, text)| other != path && text.contains(&ending))
        };
        let mut outermost = graphs
            .iter()
            .map(|(path, _)| path)
            .filter(|path| !is_included(path));
        sorted.graph = outermost
            .next()
            .or(graphs.first().map(|(path, _)| path))
            .cloned();
        if let Some((first, second)) = sorted.graph.as_ref().zip(outermost.next()) {
            bail!(
                "{} and {} are both graph files; give one at a time",
                file_name(first),
                file_name(second)
            );
        }
        if let Some(stray) = strays.first()
            && sorted.models.is_empty()
            && sorted.bone_maps.is_empty()
            && sorted.graph.is_none()
        {
            bail!(
                "{} is neither a graph file nor a bone map: it has no key `sinew_graph` or `sinew_bones`",
                file_name(stray)
            );
        }
        Ok(sorted)
    }
}

impl ModelFile {
    fn has_mesh(&self) -> bool {
        !self.import.model().parts().is_empty()
    }

    fn has_clips(&self) -> bool {
        !self.import.model().clips().is_empty()
    }

    /// Of several with meshes, the character is skinned and has the most vertices.
    fn stature(&self) -> (bool, usize) {
        let parts = self.import.model().parts();
        let vertices = parts.iter().map(|part| part.mesh.data().positions.len());
        (parts.iter().any(|part| part.skin.is_some()), vertices.sum())
    }

    /// A page knows a file only by its name, so there it must also be the same character.
    fn is_later_version_of(&self, path: &Path, old: &Import) -> bool {
        host::may_be_later_version(path, &self.path)
            && (!host::IS_PAGE || is_same_character(old.model(), self.import.model()))
    }
}

/// Whether most nodes are where they were, under their names, and most meshes are on the same nodes.
pub fn is_same_character(old: &Model, new: &Model) -> bool {
    let [before, after] = [old, new].map(Model::skeleton);
    let length = |skeleton: &sinew::Skeleton, node| skeleton.rest(node).translation.length();
    let mut lengths: HashMap<&str, Vec<f32>> = HashMap::new();
    for node in before.depth_first().rev() {
        lengths
            .entry(before.name(node))
            .or_default()
            .push(length(before, node));
    }
    let stays = |&node: &usize| {
        let old = lengths.get_mut(after.name(node)).and_then(Vec::pop);
        old.is_some_and(|old| (length(after, node) - old).abs() <= 0.02 * old + 1e-6)
    };
    let staying = after.depth_first().filter(stays).count();
    let [old_meshes, new_meshes] = [old, new].map(|model| {
        let names = model
            .parts()
            .iter()
            .map(|part| model.skeleton().name(part.node));
        HashSet::<&str>::from_iter(names)
    });
    4 * staying >= 3 * before.node_count().max(after.node_count())
        && 2 * (&old_meshes & &new_meshes).len() >= old_meshes.len().max(new_meshes.len())
}

impl Replacements {
    /// Gives the path that the later version now has.
    fn add(&mut self, old: &Path, new: &Path) -> PathBuf {
        host::swap_versions(old, new);
        self.0.push([old.to_owned(), new.to_owned()]);
        old.to_owned()
    }

    fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for Replacements {
    fn drop(&mut self) {
        for [old, new] in self.0.iter().rev() {
            host::swap_versions(old, new);
        }
    }
}

/// What is to be read.
struct Plan {
    input: Input,
    opens_another: bool,
    /// The files whose clips the character does not have yet.
    added: Vec<PathBuf>,
    /// Every file that a bone map may be for, with none for the character's own path.
    rigs: Vec<(Option<PathBuf>, Import)>,
}

impl Plan {
    fn new(
        open: &Open,
        mut models: Vec<ModelFile>,
        purpose: Purpose,
        replacements: &mut Replacements,
        unused: &mut Vec<PathBuf>,
    ) -> Self {
        let cast = &open.reading.cast;
        let known_source = |file: &ModelFile| {
            let mut sources = cast.sources.iter();
            sources.find(|source| file.is_later_version_of(&source.path, &source.import))
        };
        let is_alone = models.len() == 1;
        let may_open = |file: &ModelFile| match purpose {
            Purpose::Dropped => {
                known_source(file).is_none() && (file.has_mesh() || (is_alone && !file.has_clips()))
            }
            Purpose::AddClips => false,
            _ => file.has_mesh() || is_alone,
        };
        let own_path = open
            .reading
            .input
            .file
            .as_ref()
            .filter(|_| purpose == Purpose::Dropped);
        let is_open = |file: &ModelFile| {
            own_path.is_some_and(|path| file.is_later_version_of(path, &cast.character))
        };
        let candidates = (0..models.len())
            .rev()
            .filter(|&index| may_open(&models[index]) || is_open(&models[index]));
        let character = candidates
            .max_by_key(|&index| models[index].stature())
            .map(|index| models.remove(index));

        let sources = cast
            .sources
            .iter()
            .map(|own| (Some(own.path.clone()), own.import.clone()));
        let mut plan = Self {
            input: open.reading.input.clone(),
            opens_another: false,
            added: Vec::new(),
            rigs: [(None, cast.character.clone())]
                .into_iter()
                .chain(sources)
                .collect(),
        };
        match (character, own_path) {
            (Some(file), Some(path)) if is_open(&file) => _ = replacements.add(path, &file.path),
            (Some(file), _) => {
                plan.input = Input::of_file(file.path);
                plan.opens_another = true;
                plan.rigs = vec![(None, file.import)];
            }
            (None, _) => {}
        }
        for file in models {
            if let Some(source) = known_source(&file).filter(|_| !plan.opens_another) {
                let path = replacements.add(&source.path, &file.path);
                plan.added
                    .extend(open.settings.removed.contains(&path).then_some(path));
            } else if file.has_mesh() && !file.has_clips() && !is_alone {
                unused.push(file.path);
            } else {
                plan.input.borrowing.animations.push(file.path.clone());
                plan.added.push(file.path.clone());
                plan.rigs.push((Some(file.path), file.import));
            }
        }
        plan
    }

    /// It goes to the rig that it is named after, as `hero.bones.json` is, or else to the first that it fits.
    fn add_bone_map(&mut self, map: &Path) -> Result<()> {
        let is_namesake = |key: &Option<PathBuf>| {
            let file = key.as_ref().or(self.input.file.as_ref());
            let stem = file
                .and_then(|file| file.file_stem())
                .unwrap_or("mannequin".as_ref());
            let start = format!("{}.", stem.to_string_lossy()).to_lowercase();
            file_name(map).to_lowercase().starts_with(&start)
        };
        let mut rigs = Vec::from_iter(&self.rigs);
        if rigs.iter().any(|(key, _)| is_namesake(key)) {
            rigs.retain(|(key, _)| is_namesake(key));
        }
        let tried = rigs
            .into_iter()
            .map(|(key, import)| host::with_bone_map(import.clone(), map).map(|_| key.clone()));
        let best = tried
            .min_by_key(Result::is_err)
            .expect("there is a character");
        match best.with_context(|| file_name(map))? {
            Some(source) => self.input.borrowing.set_clip_bone_map(&source, map),
            None => self.input.borrowing.bone_map = Some(map.to_owned()),
        }
        Ok(())
    }

    fn read(self, open: &Open, progress: &Progress) -> Result<Change> {
        if self.opens_another {
            return Document::open(self.input, progress).map(Change::Opened);
        }
        let mut settings = open.settings.clone();
        settings.removed.retain(|path| !self.added.contains(path));
        let document = Document::new(
            Reading::of(self.input, progress)?,
            settings,
            &open.edits,
            progress,
        )?;
        Ok(Change::Reloaded(document, self.added))
    }
}
