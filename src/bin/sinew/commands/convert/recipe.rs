//! All that is done to a character on its way into a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Parser;
use sinew::documents::GraphFile;
use sinew::import::{Format, Problem, Severity, printable};
use sinew::{Asset, CharacterDef, Clip};

use super::cutting::Cutting;
use super::editing::ClipEditor;
use super::flags::Editing;
use crate::host;
use crate::host::output::counted;
use crate::host::progress::Progress;
use crate::inputs::clip_choice::{ClipChoice, Numbered, numbered};
use crate::inputs::input::finite;
use crate::inputs::matching::Matching;
use crate::inputs::subject::Subject;
use crate::sources::is_blank;

/// For `--compress` without a value, in metres.
const USUAL_ERROR: &str = "0.0005";
/// The faults that are mended, or named, even in a file that is carried through.
const FAULTS_OF_PACKAGING: [&str; 4] = [
    "container-length",
    "inexact-uri",
    "missing-texture",
    "text-encoding",
];

/// The viewer edits by these flags too, so the command that it shows gives what it shows.
#[derive(Parser)]
#[command(no_binary_name = true)]
pub struct Recipe {
    /// Compress the clips, so that nothing moves by more than this
    #[arg(long, value_name = "METRES", num_args = 0..=1, default_missing_value = USUAL_ERROR, value_parser = metres)]
    compress: Option<f32>,
    /// Leave the meshes out, for a library of clips
    #[arg(long)]
    pub clips_only: bool,
    /// Build a plain glTF file of what Sinew reads, repaired and uncompressed, in place of carrying the original through
    #[arg(long)]
    rebuild: bool,
    /// Turn a VRM 0.x avatar, which faces -z, to face +z
    #[arg(long)]
    face_forward: bool,
    /// Put this graph file, and all that it includes, into a .sinew file, so that a game loads only that
    #[arg(long, value_name = "JSON")]
    graph: Option<PathBuf>,
    /// Leave out the graph that the file holds
    #[arg(long, conflicts_with = "graph")]
    no_graph: bool,
    /// Leave out the matching database that the file holds, or with --match start afresh
    #[arg(long)]
    no_match: bool,
    #[command(flatten)]
    matching: Matching,
    #[command(flatten)]
    clip_choice: ClipChoice,
    #[command(flatten)]
    cutting: Cutting,
    #[command(flatten)]
    editing: Editing,
    /// A document's, in place of any that the file holds.
    #[arg(skip)]
    pub own_graph: Option<GraphFile>,
}

fn metres(text: &str) -> Result<f32, &'static str> {
    let metres = finite(text).ok().filter(|&metres| metres > 0.0);
    metres.ok_or("expected metres above 0; the character's file goes before --compress")
}

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Glb,
    Vrm,
    Cooked,
}

impl Container {
    pub fn of(path: &Path) -> Result<Self> {
        match path
            .extension()
            .map(|extension| extension.to_ascii_lowercase())
        {
            Some(extension) if extension == "sinew" => Ok(Self::Cooked),
            Some(extension) if extension == "glb" => Ok(Self::Glb),
            Some(extension) if extension == "vrm" => Ok(Self::Vrm),
            _ => bail!(
                "cannot write {}: the name must end in .glb or .sinew, or for a VRM avatar in .vrm",
                path.display()
            ),
        }
    }
}

pub struct Encoded {
    pub bytes: Vec<u8>,
    pub clips: usize,
    /// How many of them are matched among.
    pub takes: usize,
    pub warnings: Vec<String>,
}

impl Recipe {
    pub fn from_flags(flags: &[String]) -> Result<Self> {
        Self::try_parse_from(flags).map_err(|error| {
            let message = error.to_string();
            anyhow!(
                "{}",
                message
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("error: ")
            )
        })
    }

    /// With a document's edits, which `flags` make, and its compression.
    pub fn for_document(self, flags: &[String], compress: Option<f32>) -> Result<Self> {
        ensure!(
            (&self.clip_choice, &self.cutting, &self.editing)
                == (
                    &Default::default(),
                    &Default::default(),
                    &Default::default()
                )
                && self.graph.is_none(),
            "a document has its own edits and its own graph; put them there, or edit the file that it builds"
        );
        ensure!(
            compress.is_none_or(|own| own > 0.0),
            "$.sources.compress: it must be above 0"
        );
        let Self {
            clip_choice,
            editing,
            ..
        } = Self::from_flags(flags)?;
        Ok(Self {
            compress: self.compress.or(compress),
            clip_choice,
            editing,
            ..self
        })
    }

    fn chosen(
        &self,
        character: &Subject,
        stem: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Numbered>> {
        let chosen = self
            .clip_choice
            .apply(numbered(character, stem, warnings))?;
        self.cutting.apply(character, chosen, warnings)
    }

    /// One clip with the edits that are for it.
    pub fn edit(
        &self,
        character: &Subject,
        clip: &Numbered,
        warnings: &mut Vec<String>,
    ) -> Result<Clip> {
        ClipEditor::new(&self.editing, character)?.apply(clip, warnings)
    }

    /// `stem` is the name of the character's file.
    pub fn encode(
        &self,
        character: &Subject,
        stem: &str,
        container: Container,
        progress: &Progress,
    ) -> Result<Encoded> {
        ensure!(
            self.graph.is_none() || container == Container::Cooked,
            "--graph: only a .sinew file can hold a graph"
        );
        ensure!(
            !self.matching.is_wanted() || container == Container::Cooked,
            "--match: only a .sinew file can hold a database"
        );
        let mut warnings = Vec::new();
        let rooted = self.with_root(character, stem, &mut warnings)?;
        let character = rooted.as_ref().unwrap_or(character);
        let clips = self.prepare(character, stem, container, &mut warnings, progress)?;
        let model = character.model.clone().without_clips();
        let model = model.with_clips(clips.iter().map(|own| own.clip.clone()))?;
        let mut asset = character.import.asset().clone().with_model(model)?;
        if self.no_match {
            asset = asset.with_database(None);
        }
        if container == Container::Cooked {
            asset =
                (self.matching).applied_to(asset, (character, &clips), progress, &mut warnings)?;
        }
        if self.face_forward {
            asset = asset.facing_forward()?;
        }
        if self.clips_only {
            asset = asset.without_meshes();
        }
        if self.rebuild {
            asset = asset.without_original();
        }
        if self.no_graph {
            asset = asset.with_graph_file(None);
        }
        let bytes = if container == Container::Cooked {
            asset = self.with_graph(asset, &mut warnings)?;
            if !asset.unread().is_empty() {
                warnings.push(format!(
                    "left out, since Sinew does not read them: {}",
                    asset.unread().join(", ")
                ));
            }
            sinew::cooked::to_bytes(&asset)?
        } else {
            let glb = if container == Container::Vrm {
                sinew::export::to_vrm(&asset)?
            } else {
                sinew::export::to_glb(&asset)?
            };
            warnings.extend(glb.warnings);
            warnings.extend(self.kept_faults(character));
            if self.compress.is_some() {
                warnings.push("glTF stores the compressed clips as plain keys; a .sinew file keeps them small".to_owned());
            }
            glb.bytes
        };
        Ok(Encoded {
            bytes,
            clips: asset.model().clips().len(),
            takes: (asset.database().filter(|_| container == Container::Cooked))
                .map_or(0, |own| own.takes().len()),
            warnings,
        })
    }

    /// A graph is built here, so that a game never finds out that it does not fit the clips.
    fn with_graph(&self, mut asset: Asset, warnings: &mut Vec<String>) -> Result<Asset> {
        let name = match &self.graph {
            Some(path) => {
                let name = path.display().to_string();
                asset = asset.with_graph_file(Some(&host::load_graph(path).context(name.clone())?));
                name
            }
            None if let Some(graph) = self.own_graph.as_ref().filter(|_| !self.no_graph) => {
                asset = asset.with_graph_file(Some(graph).filter(|own| !is_blank(own)));
                "the graph".to_owned()
            }
            None if asset.graph_file().is_some() => {
                "the file's own graph, which --graph replaces and --no-graph leaves out".to_owned()
            }
            None if self.matching.is_wanted() => "--match".to_owned(),
            None if asset.database().is_some() => {
                "the file's own database, which --no-match leaves out".to_owned()
            }
            None => return Ok(asset),
        };
        let definition = CharacterDef::builder(asset.clone()).build().context(name)?;
        warnings.extend(
            definition
                .graph()
                .warnings()
                .iter()
                .map(|warning| format!("the graph: {warning}")),
        );
        Ok(asset)
    }

    /// The character with a root bone, if `--travel-to-root` needs one.
    fn with_root(
        &self,
        character: &Subject,
        stem: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Subject>> {
        if self.editing.travel_to_root.is_empty() {
            return Ok(None);
        }
        let chosen = self.chosen(character, stem, &mut Vec::new())?;
        let editor = ClipEditor::new(&self.editing, character)?;
        let Some(node) = chosen
            .iter()
            .find_map(|clip| editor.rootless_traveller(clip))
        else {
            return Ok(None);
        };
        let with_all_clips = character
            .import
            .asset()
            .clone()
            .with_model(character.model.clone())?;
        let model = with_all_clips.with_root_above(node)?.into_model();
        let [old, new] =
            [node, model.skeleton().node_count() - 1].map(|node| model.skeleton().name(node));
        warnings.push(format!(
            "--travel-to-root: nothing was above {old:?}, so the bone {new:?} is added"
        ));
        Ok(Some(Subject {
            import: character.import.clone().with_root_above(node)?,
            model,
            ..character.clone()
        }))
    }

    /// The import's warnings say that they were repaired, which they are only in what Sinew shows.
    fn kept_faults(&self, character: &Subject) -> Option<String> {
        let is_carried =
            character.import.format() == Format::Gltf && !self.rebuild && !self.clips_only;
        let is_kept = |problem: &Problem| {
            problem.severity() == Severity::Violation
                && !FAULTS_OF_PACKAGING.contains(&problem.kind())
        };
        (is_carried && character.import.warnings().iter().any(is_kept)).then(|| {
            "the file's faults stay in all that was not edited; --rebuild writes them repaired"
                .to_owned()
        })
    }

    /// The clips that were chosen, edited and compressed.
    fn prepare(
        &self,
        character: &Subject,
        stem: &str,
        container: Container,
        warnings: &mut Vec<String>,
        progress: &Progress,
    ) -> Result<Vec<Numbered>> {
        let chosen = self.chosen(character, stem, warnings)?;
        self.editing.require_matches(&chosen)?;
        let editor = ClipEditor::new(&self.editing, character)?;
        let bare = character.model.clone().without_clips();
        let read = character.import.model().clips();
        let stays_compressed =
            container == Container::Cooked && read.iter().any(Clip::is_compressed);
        let mut compressed_again = 0;
        let mut clips = Vec::new();
        for own in &chosen {
            progress.step(printable(own.clip.name()), clips.len(), chosen.len());
            let clip = editor
                .apply(own, warnings)
                .with_context(|| match own.clip.name() {
                    "" => format!("clip #{}", own.index),
                    name => format!("clip {name:?}"),
                })?;
            let has_lost_compression = stays_compressed
                && self.compress.is_none()
                && !clip.is_compressed()
                && read.get(own.index).is_none_or(Clip::is_compressed);
            compressed_again += usize::from(has_lost_compression);
            let again = metres(USUAL_ERROR).ok().filter(|_| has_lost_compression);
            clips.push((Numbered { clip, ..*own }, self.compress.or(again)));
        }
        let compress = |(own, max_error): &(Numbered, Option<f32>)| {
            let Some(max_error) = *max_error else {
                return Ok(own.clone());
            };
            let alone = bare.clone().with_clips([own.clip.clone()])?;
            let clip = alone.compressed(max_error).context("--compress")?.clips()[0].clone();
            Ok(Numbered { clip, ..*own })
        };
        progress.step("compressing", 0, clips.len());
        let doing =
            |(own, _): &(Numbered, _)| format!("compressing {}", printable(own.clip.name()));
        let clips = progress.each(&clips, doing, compress).into_iter().collect();
        if compressed_again > 0 {
            warnings.push(format!(
                "the file is compressed, so what was edited or added ({}) is compressed too, to within {USUAL_ERROR} m; --compress METRES sets another bound",
                counted(compressed_again, "clip")
            ));
        }
        clips
    }
}
