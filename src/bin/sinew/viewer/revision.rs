//! The clips as their edits leave them.

use std::collections::BTreeMap;

use sinew::import::printable;
use sinew::{Clip, Model};

use crate::commands::convert::Recipe;
use crate::host::progress::Progress;
use crate::inputs::clip_choice::Numbered;
use crate::inputs::subject::Subject;
use crate::sources::{ClipEdit, ClipEdits, ClipKey};

/// What there is to say of an edit to a clip.
#[derive(Clone)]
pub enum Remark {
    Warning(String),
    /// The clip is left as it came.
    Refusal(String),
}

/// The files' clips, and then the copies.
#[derive(Clone)]
pub struct Revision {
    pub edits: ClipEdits,
    pub keys: Vec<ClipKey>,
    /// For each, the index of the files' clip that it is made from.
    pub sources: Vec<usize>,
    pub clips: Vec<Clip>,
    pub remarks: BTreeMap<usize, Remark>,
}

impl Revision {
    pub fn unedited(files: &Subject) -> Self {
        let keys = ClipKey::all_of(files);
        Self {
            edits: ClipEdits::new(),
            sources: (0..keys.len()).collect(),
            clips: files.model.clips().to_vec(),
            remarks: BTreeMap::new(),
            keys,
        }
    }

    fn source_of(&self, key: &ClipKey) -> Option<usize> {
        let original = key.original();
        self.keys.iter().position(|own| *own == original)
    }

    /// About how many seconds of motion [`next`](Self::next) would work through.
    pub fn effort(&self, files: &Subject, edits: &ClipEdits) -> f32 {
        let changed = edits
            .iter()
            .filter(|&(key, edit)| self.edits.get(key) != Some(edit));
        let seconds = changed.filter_map(|(key, edit)| {
            let whole = files.model.clips()[self.source_of(key)?].duration();
            Some(0.05 * whole + edit.end.unwrap_or(whole) - edit.start)
        });
        seconds.sum()
    }

    /// It makes anew only the clips whose edits differ.
    pub fn next(&self, files: &Subject, edits: &ClipEdits, progress: &Progress) -> Self {
        let mut next = Self::unedited(files);
        for key in edits.keys().filter(|key| key.copy > 0) {
            if let Some(source) = self.source_of(key) {
                next.keys.push(key.clone());
                next.sources.push(source);
                next.clips.push(next.clips[source].clone());
            }
        }
        for (index, key) in next.keys.iter().enumerate() {
            let Some(edit) = edits.get(key) else { continue };
            let known = self.keys.iter().position(|own| own == key);
            let remark;
            (next.clips[index], remark) = match known.filter(|_| self.edits.get(key) == Some(edit))
            {
                Some(known) => (self.clips[known].clone(), self.remarks.get(&known).cloned()),
                None => {
                    progress.step(printable(&key.name), index, next.keys.len());
                    edited(files, next.sources[index], edit)
                }
            };
            next.remarks.extend(remark.map(|remark| (index, remark)));
        }
        Self {
            edits: edits.clone(),
            ..next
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
