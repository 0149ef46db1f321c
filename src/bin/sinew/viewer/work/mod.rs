//! What the user has changed. It outlives a reload.

mod clip_edit;
pub mod command;
pub mod fixes;
mod history;
mod retargeting;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use clip_edit::{ClipEdit, Cue, TravelEdit};
pub use history::History;
pub use retargeting::{Corrections, Retargeting, RigKey};

use super::posing::Edits;
use crate::host::output::counted;

#[derive(Clone, Default, PartialEq)]
pub struct Work {
    pub clips: ClipEdits,
    pub retargeting: Retargeting,
    /// Changes by hand, which can be undone but are never saved.
    pub pose: Edits,
}

impl Work {
    /// Names what differs from `other`, since that may be on a tab that is not open.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let mut clips = self.clips.keys().chain(other.clips.keys());
        let edited = clips.find(|&clip| self.clips.get(clip) != other.clips.get(clip));
        if self.retargeting.removed != other.retargeting.removed {
            Some("a change to the added clips".to_owned())
        } else if self.retargeting != other.retargeting {
            Some("a change to the retargeting".to_owned())
        } else if let Some(clip) = edited {
            Some(format!("an edit to {:?}", clip.name))
        } else {
            (self.pose != other.pose).then(|| "a change to the pose".to_owned())
        }
    }
}

/// Only of clips that are edited.
pub type ClipEdits = BTreeMap<ClipKey, ClipEdit>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClipKey {
    /// The file that it was added from.
    pub file: Option<PathBuf>,
    pub name: String,
    /// How many clips before it have the same file and name.
    pub namesakes: usize,
}

/// The work that an export puts in a file.
#[derive(Clone, Default, PartialEq)]
pub struct ExportContents {
    pub edits: ClipEdits,
    /// The files whose clips are added.
    pub sources: Vec<PathBuf>,
    pub join_hands: bool,
    pub exact_limbs: bool,
}

impl ExportContents {
    /// Such as `The edits to 2 clips, and the clips of 1 added file`.
    pub fn summary(&self) -> String {
        let [edits, files] = [
            (self.edits.len(), "clip"),
            (self.sources.len(), "added file"),
        ]
        .map(|(count, noun)| (count > 0).then(|| counted(count, noun)));
        match (edits, files) {
            (Some(edits), Some(files)) => format!("The edits to {edits}, and the clips of {files}"),
            (Some(edits), None) => format!("The edits to {edits}"),
            (None, files) => format!("The clips of {}", files.unwrap_or_default()),
        }
    }
}
