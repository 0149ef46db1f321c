//! A loaded file, with the clips that other files have added to it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use sinew::documents::GraphFile;
use sinew::import::{Format, Import, Problem, printable};
use sinew::retarget::{Doubt, Retargeter};
use sinew::{CharacterDef, Clip, Model};

/// How many unmatched nodes a warning names.
const NAMES_SHOWN: usize = 6;

#[derive(Clone)]
pub struct Subject {
    pub import: Import,
    /// The file's own clips, and then the added ones.
    pub model: Model,
    /// For each added clip, its file and its index there.
    pub origins: Vec<(PathBuf, usize)>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// What was repaired, and what did not match.
    pub warnings: Vec<String>,
}

impl Subject {
    pub fn new(import: Import) -> Self {
        Self {
            model: import.model().clone(),
            origins: Vec::new(),
            files: import.files().to_vec(),
            warnings: import.warnings().iter().map(ToString::to_string).collect(),
            import,
        }
    }

    /// Adds the clips of the file at `path`, as they have been `retargeted`.
    pub fn add_clips(
        &mut self,
        path: &Path,
        source: &Import,
        retargeted: Vec<Clip>,
        retargeter: &Retargeter,
    ) -> Result<()> {
        let name = path.display();
        let mut clips = Vec::new();
        let mut unmatched = Vec::new();
        for (clip, added) in source.model().clips().iter().zip(retargeted) {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            clips.push(if is_nameless(source, clip) {
                added.with_name(&stem)
            } else {
                added
            });
            unmatched.extend(retargeter.unmatched(clip));
        }
        self.model = self.model.clone().with_clips(clips)?;
        self.origins
            .extend((0..source.model().clips().len()).map(|index| (path.to_owned(), index)));
        self.files.extend_from_slice(source.files());
        self.warnings.extend(
            source
                .warnings()
                .iter()
                // Retargeting scales the motion to the character anyway.
                .filter(|warning| warning.kind() != "assumed-scale")
                .map(|warning| format!("{name}: {warning}")),
        );
        self.add_doubts(&name, retargeter.source_doubts());
        self.add_doubts("the character", retargeter.target_doubts());

        unmatched.sort_unstable();
        unmatched.dedup();
        if !unmatched.is_empty() {
            let names: Vec<_> = unmatched
                .iter()
                .take(NAMES_SHOWN)
                .map(|&node| source.model().skeleton().name(node))
                .collect();
            let more = if unmatched.len() > NAMES_SHOWN {
                format!(" and {} more", unmatched.len() - NAMES_SHOWN)
            } else {
                String::new()
            };
            self.warnings.push(format!(
                "{name}: the character has nothing to take the motion of {}{more}",
                names.join(", ")
            ));
        }
        Ok(())
    }

    /// The graph file that the character's own file holds.
    pub fn held_graph(&self) -> Option<Result<GraphFile, sinew::Error>> {
        self.import.asset().graph_file()
    }

    /// Its characters as a graph file sets them up, with the nodes of `model`.
    pub fn definition(&self, file: &GraphFile) -> Result<CharacterDef, sinew::Error> {
        let asset = self.import.asset().clone().with_model(self.model.clone())?;
        CharacterDef::builder_as_stored(asset).file(file).build()
    }

    /// The file that a clip was added from, and its index there.
    pub fn origin(&self, clip: usize) -> Option<(&Path, usize)> {
        let (path, index) = self
            .origins
            .get(clip.checked_sub(self.import.model().clips().len())?)?;
        Some((path, *index))
    }

    /// The file's problems, and those of the added clips.
    pub fn diagnose(&self) -> Vec<Problem> {
        let added = &self.model.clips()[self.import.model().clips().len()..];
        self.import
            .diagnose_with_clips(added)
            .expect("added clips are for the character's skeleton")
    }

    /// Warns of each doubt about a rig once.
    pub fn add_doubts(&mut self, rig: impl Display, doubts: &[Doubt]) {
        for warning in doubts.iter().map(|doubt| format!("{rig}: {doubt}")) {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    /// The clips' indices in the order that names are looked up in: added ones first.
    fn by_precedence(&self) -> impl Iterator<Item = usize> + Clone {
        let own = self.import.model().clips().len();
        (own..self.model.clips().len()).chain(0..own)
    }

    /// The index of the clip that `wanted` names. An integer is an index, with or without a `#`.
    pub fn clip_index(&self, wanted: &str) -> Result<usize> {
        let clips = self.model.clips();
        ensure!(
            !clips.is_empty(),
            "there is no clip {wanted:?}: the file has no clips"
        );
        let found = match wanted.parse::<usize>() {
            Ok(index) => (index < clips.len()).then_some(index),
            Err(_) => self
                .by_precedence()
                .find(|&index| clips[index].name() == wanted)
                .or_else(|| {
                    wanted
                        .strip_prefix('#')?
                        .parse()
                        .ok()
                        .filter(|&index| index < clips.len())
                }),
        };
        found.ok_or_else(|| {
            let named = self
                .model
                .clip(wanted)
                .err()
                .filter(|_| wanted.parse::<usize>().is_err());
            let reason = named.map_or_else(
                || format!("there is no clip {wanted}"),
                |error| error.to_string(),
            );
            let line = |(index, clip): (usize, &Clip)| {
                format!("\n  {index:>3}  {}", printable(clip.name()))
            };
            anyhow!(
                "{reason}. The clips are:{}",
                clips.iter().enumerate().map(line).collect::<String>()
            )
        })
    }

    /// A clip's name as it is safe to show, or its index if it has none.
    pub fn clip_label(&self, index: usize) -> String {
        match self.model.clips()[index].name() {
            "" => format!("clip {index}"),
            name => printable(name),
        }
    }

    pub fn clip(&self, wanted: &str) -> Result<&Clip> {
        Ok(&self.model.clips()[self.clip_index(wanted)?])
    }

    /// The clip to play when none is named: the first that has a length, or else the first.
    pub fn default_clip_index(&self) -> Option<usize> {
        self.by_precedence()
            .find(|&index| self.model.clips()[index].duration() > 0.0)
            .or(self.by_precedence().next())
    }
}

/// Whether a clip has no name, or is an FBX file's only take under the one that its program gave.
fn is_nameless(source: &Import, clip: &Clip) -> bool {
    const DEFAULTS: [&str; 12] = [
        "",
        "mixamocom",
        "take",
        "defaulttake",
        "unrealtake",
        "scene",
        "animation",
        "animstack",
        "motion",
        "armatureaction",
        "action",
        "layer",
    ];
    let last = clip.name().rsplit(['|', ':']).next().unwrap_or_default();
    let letters =
        String::from_iter(last.chars().filter(|letter| letter.is_alphabetic())).to_lowercase();
    let is_only_take = source.format() == Format::Fbx && source.model().clips().len() == 1;
    clip.name().is_empty() || (is_only_take && DEFAULTS.contains(&letters.as_str()))
}

/// A path's last part, as it is safe to show.
pub fn file_name(path: &Path) -> String {
    printable(path.file_name().unwrap_or_default().to_string_lossy())
}
