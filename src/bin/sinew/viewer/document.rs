//! The open files, with the user's work done to them.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use sinew::import::{Problem, printable};
use sinew::inspect::{self, Finding};
use sinew::retarget::Humanoid;
use sinew::{Clip, Model};
use web_time::SystemTime;

use super::rig::{self, MappedRig};
use super::work::{ClipEdit, ClipEdits, ClipKey, Retargeting};
use crate::commands::convert::Recipe;
use crate::host::progress::Progress;
use crate::inputs::added_clips::Cast;
use crate::inputs::choosing::Numbered;
use crate::inputs::input::Input;
use crate::inputs::subject::Subject;
use crate::stage::framing;
use crate::stage::overlay::{Floor, sketch};

/// What was read from disk.
#[derive(Clone)]
pub struct Reading {
    pub input: Input,
    pub cast: Cast,
    /// When it began.
    pub at: SystemTime,
}

impl Reading {
    pub fn of(input: Input, progress: &Progress) -> Result<Self> {
        let at = SystemTime::now();
        progress.step("reading", 0, 2);
        let cast = input.borrowing.read(input.import()?, progress)?;
        Ok(Self { input, cast, at })
    }
}

/// What there is to say of an edit to a clip.
pub enum Remark {
    Warning(String),
    /// The clip is left as it came.
    Refusal(String),
}

pub struct Document {
    pub reading: Reading,
    /// What the added clips were retargeted with.
    pub retargeting: Retargeting,
    /// The character's, and then each source's.
    pub rigs: Vec<MappedRig>,
    /// With its clips as they came.
    pub original: Subject,
    /// With its clips edited.
    pub character: Subject,
    /// One for each clip.
    pub keys: Vec<ClipKey>,
    edits: ClipEdits,
    /// By clip.
    pub remarks: BTreeMap<usize, Remark>,
    /// What is wrong with the file's form.
    pub problems: Vec<Problem>,
    /// What is wrong with the skin, the stance and the edited motion.
    pub findings: Vec<Finding>,
    findings_are_stale: bool,
    /// The nodes that are drawn as the skeleton.
    pub joints: Vec<usize>,
    /// Every node with its depth, parents first.
    pub tree: Vec<(usize, usize)>,
    pub floor: Floor,
    pub facing: sinew::glam::Quat,
}

impl Document {
    pub fn open(input: Input, progress: &Progress) -> Result<Self> {
        let retargeting = Retargeting {
            join_hands: input.borrowing.join_hands,
            exact_limbs: input.borrowing.exact_limbs,
            ..Default::default()
        };
        Self::new(Reading::of(input, progress)?, retargeting, progress)
    }

    /// A source that cannot be retargeted adds no clips, and its rig says why.
    pub fn new(reading: Reading, retargeting: Retargeting, progress: &Progress) -> Result<Self> {
        let mut cast = reading.cast.clone();
        let mut borrowing = reading.input.borrowing.clone();
        borrowing.join_hands = retargeting.join_hands;
        borrowing.exact_limbs = retargeting.exact_limbs;
        cast.sources
            .retain(|source| !retargeting.removed.contains(&source.path));
        let mut rigs = vec![MappedRig::new(
            None,
            &cast.character,
            borrowing.bone_map.clone(),
            &retargeting,
        )];
        cast.character = rigs[0].import.clone();
        for source in &mut cast.sources {
            let rig = MappedRig::new(
                Some(source.path.clone()),
                &source.import,
                source.bone_map.clone(),
                &retargeting,
            );
            source.import = rig.import.clone();
            rigs.push(rig);
        }
        let mut character = borrowing.combine(&cast, progress, |source, error| {
            rigs[source + 1].retarget_error = Some(format!("{error:#}"));
            Ok(())
        })?;
        let refused_rigs = rigs.iter().filter(|rig| rig.retarget_error.is_some());
        character
            .files
            .extend(refused_rigs.flat_map(|rig| rig.import.files()).cloned());

        progress.step("checking", 9, 10);
        let (found, problems): (Vec<_>, _) = character
            .diagnose()
            .into_iter()
            .partition(|problem| !problem.findings().is_empty());
        let skeleton = character.model.skeleton();
        let mut depths = vec![0; skeleton.node_count()];
        let with_depth = |node: usize| {
            depths[node] = skeleton.parent(node).map_or(0, |parent| depths[parent] + 1);
            (node, depths[node])
        };
        Ok(Self {
            keys: clip_keys(&character),
            edits: ClipEdits::new(),
            remarks: BTreeMap::new(),
            findings: found.iter().flat_map(Problem::findings).cloned().collect(),
            findings_are_stale: borrowing.mirror,
            joints: sketch::joints(&character.model),
            tree: skeleton.depth_first().map(with_depth).collect(),
            floor: Floor {
                rest: framing::clip_bounds(&character.model, None),
                forward: framing::forward(&character),
            },
            facing: framing::facing(&character),
            original: character.clone(),
            reading,
            retargeting,
            rigs,
            character,
            problems,
        })
    }

    pub fn stem(&self) -> String {
        self.reading.input.stem()
    }

    pub fn humanoid(&self) -> Option<&Humanoid> {
        self.rigs[0].humanoid().ok()
    }

    pub fn node_label(&self, node: usize) -> String {
        rig::node_label(self.character.model.skeleton(), node)
    }

    /// Brings the clips up to date with `edits`. Gives whether they differed.
    pub fn revise(&mut self, edits: &ClipEdits) -> bool {
        if *edits == self.edits {
            return false;
        }
        let mut clips = self.character.model.clips().to_vec();
        for (index, key) in self.keys.iter().enumerate() {
            if edits.get(key) != self.edits.get(key) {
                let remark;
                (clips[index], remark) = edited(
                    &self.original,
                    index,
                    &edits.get(key).cloned().unwrap_or_default(),
                );
                self.remarks.remove(&index);
                self.remarks.extend(remark.map(|remark| (index, remark)));
            }
        }
        self.character.model = with_clips(&self.character.model, clips);
        self.edits = edits.clone();
        self.findings_are_stale = true;
        true
    }

    /// The edit that a clip shows: none, if it was refused.
    pub fn shown_edit(&self, clip: usize) -> ClipEdit {
        let is_refused = matches!(self.remarks.get(&clip), Some(Remark::Refusal(_)));
        self.edits
            .get(&self.keys[clip])
            .filter(|_| !is_refused)
            .cloned()
            .unwrap_or_default()
    }

    /// Checks the edited clips again, which is too slow to do all through a drag.
    pub fn refresh_findings(&mut self) {
        if std::mem::take(&mut self.findings_are_stale) {
            let of_clips = inspect::findings(&self.character.model, self.humanoid());
            let is_kept = |clip: usize| !self.shown_edit(clip).is_dropped;
            let of_clips = Vec::from_iter(
                of_clips
                    .into_iter()
                    .filter(|finding| finding.clip().is_some_and(is_kept)),
            );
            self.findings.retain(|finding| finding.clip().is_none());
            self.findings.extend(of_clips);
        }
    }
}

/// A model with other clips, which must be for its skeleton.
pub fn with_clips(model: &Model, clips: Vec<Clip>) -> Model {
    model
        .clone()
        .without_clips()
        .with_clips(clips)
        .expect("the clips are for this skeleton")
}

fn edited(character: &Subject, index: usize, edit: &ClipEdit) -> (Clip, Option<Remark>) {
    let original = &character.model.clips()[index];
    let mut warnings = Vec::new();
    let numbered = Numbered {
        index,
        clip: original.clone(),
    };
    let outcome = Recipe::from_flags(&edit.flags(&format!("#{index}"), original))
        .and_then(|recipe| recipe.edit(character, &numbered, &mut warnings));
    let (clip, remark) = match outcome {
        Ok(clip) => (clip, warnings.pop().map(printable).map(Remark::Warning)),
        Err(error) => (
            numbered.clip,
            Some(Remark::Refusal(printable(format!("{error:#}")))),
        ),
    };
    (
        if edit.name.is_empty() {
            clip
        } else {
            clip.with_name(&edit.name)
        },
        remark,
    )
}

fn clip_keys(character: &Subject) -> Vec<ClipKey> {
    let mut seen = HashMap::new();
    let mut keys = Vec::new();
    for (index, clip) in character.model.clips().iter().enumerate() {
        let file = character.origin(index).map(|(path, _)| path);
        let count = seen.entry((file, clip.name())).or_insert(0);
        keys.push(ClipKey {
            file: file.map(ToOwned::to_owned),
            name: clip.name().to_owned(),
            namesakes: *count,
        });
        *count += 1;
    }
    keys
}
