//! What the user has changed. It refers to clips and joints by name, so it outlives a reload.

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

#[derive(Clone, Default, PartialEq)]
pub struct Work {
    pub clips: ClipEdits,
    pub retargeting: Retargeting,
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
