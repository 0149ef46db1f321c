//! The open files, with the user's work done to them.

use anyhow::Result;
use sinew::CharacterDef;
use sinew::documents::GraphFile;
use sinew::import::{Problem, printable};
use sinew::inspect::{self, Finding};
use sinew::retarget::Humanoid;
use web_time::SystemTime;

use super::revision::{Remark, Revision, with_clips};
use super::rig::{self, MappedRig};
use super::work::ImportSettings;
use crate::host::progress::Progress;
use crate::inputs::added_clips::Cast;
use crate::inputs::clip_choice::numbered;
use crate::inputs::input::Input;
use crate::inputs::subject::Subject;
use crate::sources::{ClipEdit, ClipEdits, ClipKey, GraphText, Props, Sources};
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

pub struct Document {
    pub reading: Reading,
    /// What the added clips were retargeted with.
    pub settings: ImportSettings,
    /// The character's, and then each source's.
    pub rigs: Vec<MappedRig>,
    /// As the files give it.
    pub files: Subject,
    /// With the copies too, and every clip as it came.
    pub original: Subject,
    /// With its clips edited.
    pub character: Subject,
    pub revision: Revision,
    /// What each clip is called in an export, and so in the graph.
    pub names: Vec<String>,
    /// The document that it was opened from, until the viewer has taken that.
    pub opened_from: Option<(GraphText, Props)>,
    /// Why the repairs are not made.
    pub repair_error: Option<String>,
    /// What is wrong with the file's form.
    pub problems: Vec<Problem>,
    /// What is wrong with the skin, the stance and the edited motion.
    pub findings: Vec<Finding>,
    findings_are_stale: bool,
    /// The nodes that are drawn as the skeleton.
    pub joints: Vec<usize>,
    /// Those of them that carry something, as an IK target does not.
    pub deforming_joints: Vec<usize>,
    /// Every node with its depth, parents first.
    pub tree: Vec<(usize, usize)>,
    pub floor: Floor,
    pub facing: sinew::glam::Quat,
}

impl Document {
    pub fn open(input: Input, progress: &Progress) -> Result<Self> {
        if let Some(path) = input.document()? {
            return Self::of_text(GraphText::read(path)?, progress);
        }
        let settings = ImportSettings::of(&input.borrowing);
        Self::new(
            Reading::of(input, progress)?,
            settings,
            &ClipEdits::new(),
            progress,
        )
    }

    pub fn of_text(text: GraphText, progress: &Progress) -> Result<Self> {
        let sources = text
            .sources
            .as_ref()
            .map(|own| Sources::from_entry(own, &text.path));
        let sources = sources.transpose()?.unwrap_or_default();
        let input = sources.whole_input();
        let settings = ImportSettings::of(&input.borrowing);
        Ok(Self {
            opened_from: Some((text, sources.props)),
            ..Self::new(
                Reading::of(input, progress)?,
                settings,
                &sources.edits,
                progress,
            )?
        })
    }

    /// A source that cannot be retargeted adds no clips, and its rig says why.
    pub fn new(
        reading: Reading,
        settings: ImportSettings,
        edits: &ClipEdits,
        progress: &Progress,
    ) -> Result<Self> {
        let mut cast = reading.cast.clone();
        let borrowing = settings.applied_to(&reading.input.borrowing);
        cast.sources
            .retain(|source| !settings.removed.contains(&source.path));
        let mut rigs = vec![MappedRig::new(
            None,
            &cast.character,
            borrowing.bone_map.clone(),
            &settings,
        )];
        let repaired = settings.repairs.apply(&rigs[0].import);
        let repair_error = repaired
            .as_ref()
            .err()
            .map(|error| printable(format!("{error:#}")));
        cast.character = repaired.unwrap_or_else(|_| rigs[0].import.clone());
        for source in &mut cast.sources {
            let rig = MappedRig::new(
                Some(source.path.clone()),
                &source.import,
                source.bone_map.clone(),
                &settings,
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
        let (found, mut problems): (Vec<_>, Vec<_>) = character
            .diagnose()
            .into_iter()
            .partition(|problem| !problem.findings().is_empty());
        let relinked = settings.repairs.textures.len();
        problems.retain(|own| own.kind() != "missing-texture" || own.count() > relinked);
        let skeleton = character.model.skeleton();
        let mut depths = vec![0; skeleton.node_count()];
        let with_depth = |node: usize| {
            depths[node] = skeleton.parent(node).map_or(0, |parent| depths[parent] + 1);
            (node, depths[node])
        };
        let mut document = Self {
            revision: Revision::unedited(&character),
            names: Vec::new(),
            opened_from: None,
            files: character.clone(),
            findings: found.iter().flat_map(Problem::findings).cloned().collect(),
            findings_are_stale: borrowing.mirror,
            joints: sketch::joints(&character.model),
            deforming_joints: sketch::deforming_joints(&character.model),
            tree: skeleton.depth_first().map(with_depth).collect(),
            floor: Floor {
                rest: framing::clip_bounds(&character.model, None),
                forward: framing::forward(&character),
            },
            facing: framing::facing(&character),
            original: character.clone(),
            reading,
            settings,
            rigs,
            character,
            problems,
            repair_error,
        };
        document.take(document.revision.next(&document.files, edits, progress));
        if let Some(check) = document.check() {
            document.take_findings(check());
        }
        Ok(document)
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

    pub fn key(&self, clip: usize) -> &ClipKey {
        &self.revision.keys[clip]
    }

    pub fn find(&self, key: &ClipKey) -> Option<usize> {
        self.revision.keys.iter().position(|own| own == key)
    }

    /// The index among the files' clips of the one that a clip is made from.
    pub fn source(&self, clip: usize) -> usize {
        self.revision.sources[clip]
    }

    pub fn take(&mut self, revision: Revision) {
        let own = numbered(&self.files, &self.stem(), &mut Vec::new());
        let name = |(key, &source): (&ClipKey, &usize)| match revision.edits.get(key) {
            Some(edit) if !edit.name.is_empty() => edit.name.clone(),
            _ => own[source].clip.name().to_owned(),
        };
        self.names = revision
            .keys
            .iter()
            .zip(&revision.sources)
            .map(name)
            .collect();
        let unedited =
            (revision.sources.iter()).map(|&source| self.files.model.clips()[source].clone());
        self.original.model = with_clips(&self.files.model, unedited.collect());
        self.character.model = with_clips(&self.files.model, revision.clips.clone());
        self.findings_are_stale |= revision.edits != self.revision.edits;
        let is_in_place = |clip: usize| revision.keys.get(clip) == self.revision.keys.get(clip);
        self.findings
            .retain(|own| own.clip().is_none_or(is_in_place));
        self.revision = revision;
    }

    /// The edit that a clip shows: none, if it was refused.
    pub fn shown_edit(&self, clip: usize) -> ClipEdit {
        let is_refused = matches!(self.revision.remarks.get(&clip), Some(Remark::Refusal(_)));
        let edit = self
            .revision
            .edits
            .get(self.key(clip))
            .filter(|_| !is_refused);
        edit.cloned().unwrap_or_default()
    }

    /// The indices of the clips that an export has.
    pub fn kept_clips(&self) -> impl Iterator<Item = usize> {
        let edits = &self.revision.edits;
        (0..self.names.len())
            .filter(|&clip| edits.get(self.key(clip)).is_none_or(|own| !own.is_dropped))
    }

    /// Those clips, under their names there.
    pub fn exported_clips(&self) -> Vec<sinew::Clip> {
        let named = |clip: usize| {
            self.revision.clips[clip]
                .clone()
                .with_name(&self.names[clip])
        };
        self.kept_clips().map(named).collect()
    }

    /// Its characters as a graph file sets them up.
    pub fn definition(&self, file: &GraphFile) -> Result<CharacterDef, sinew::Error> {
        self.exported().definition(file)
    }

    pub fn exported(&self) -> Subject {
        Subject {
            model: with_clips(&self.files.model, self.exported_clips()),
            ..self.files.clone()
        }
    }

    /// What checks the edited clips again, if they have changed. That is too slow to do all through a drag.
    pub fn check(&mut self) -> Option<impl FnOnce() -> Vec<Finding> + Send + use<>> {
        std::mem::take(&mut self.findings_are_stale).then(|| {
            let (model, humanoid) = (self.character.model.clone(), self.humanoid().cloned());
            move || inspect::findings(&model, humanoid.as_ref())
        })
    }

    pub fn take_findings(&mut self, mut findings: Vec<Finding>) {
        let kept = Vec::from_iter(self.kept_clips());
        findings.retain(|own| own.clip().is_some_and(|clip| kept.contains(&clip)));
        self.findings.retain(|own| own.clip().is_none());
        self.findings.extend(findings);
    }
}
