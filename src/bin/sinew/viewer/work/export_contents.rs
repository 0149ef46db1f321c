//! What an export has of the work.

use std::path::PathBuf;

use crate::host::output::counted;
use crate::inputs::repairs::Repairs;
use crate::sources::ClipEdits;

/// The work that an export puts in a file.
#[derive(Clone, Default, PartialEq)]
pub struct ExportContents {
    pub edits: ClipEdits,
    /// The files whose clips are added.
    pub sources: Vec<PathBuf>,
    pub join_hands: bool,
    pub exact_limbs: bool,
    pub repairs: Repairs,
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
            (None, Some(files)) => format!("The clips of {files}"),
            (None, None) => "The repairs".to_owned(),
        }
    }
}
