//! A *document*: a graph file that also says what its character is built from. The viewer saves one, and `sinew convert` builds it.

mod clip_edit;
mod edit_entry;
mod edit_flags;
mod graph_text;
mod paths;
mod sources_entry;

pub use clip_edit::{
    ClipEdit, ClipEdits, ClipKey, Cue, JITTER_SECONDS, SEAM_SECONDS, TravelEdit, pace_name,
};
pub use edit_flags::edit_flags;
pub use graph_text::{GraphText, is_blank};
pub use sources_entry::{Props, Sources};
