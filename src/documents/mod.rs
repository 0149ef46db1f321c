//! The files that people write by hand, as types that can be read, changed and written again.
//!
//! They hold what was written, in the form and the order of names that it was written in, with its notes. Nothing in them is
//! checked against a model until they are used. `docs/graph.schema.json` and `docs/bones.schema.json` are generated from them.
//!
//! ```
//! use sinew::documents::{GraphFile, LayerEntry, MotionEntry};
//!
//! let mut file = GraphFile::from_json(r#"{"sinew_graph": 1, "layers": [{"name": "body", "motion": "Idle"}]}"#)?;
//! let mut wave = LayerEntry::new("arms".to_owned(), MotionEntry::Clip("Wave".to_owned()));
//! wave.weight = Some(0.5);
//! file.layers.push(wave);
//! assert!(file.to_json().contains(r#"{"name": "arms", "motion": "Wave", "weight": 0.5}"#));
//! # Ok::<(), sinew::Error>(())
//! ```

mod bone_map;
mod fault;
mod forms;
mod graph;
mod includes;
mod kind;
mod layout;
mod motion;
mod revision;
mod rig;
#[cfg(test)]
mod schema;
mod sources;
mod transition;
mod tree;

pub use bone_map::{BoneEntry, BoneMap, FrameEntry, StanceEntry, StanceName};
pub use forms::{Named, NodeEntry, OneOrMore, ShortOr};
pub use graph::{
    GraphFile, InitialValue, LayerEntry, MaskPartEntry, ParameterEntry, ParameterType,
};
pub(crate) use includes::{Located, Merged, Scope};
pub use motion::{
    Axis, CurveEntry, EventEntry, MatchingEntry, MotionEntry, MotionSettings, Place,
    ReferenceEntry, ReferenceName, RepeatMode, RootMotionEntry, Spans, ValueEntry,
};
pub use rig::{
    CapsuleEnd, ColliderEntry, FeetEntry, FullBodyEntry, LimbEntry, LimitEntry, LookEntry,
    RigEntry, SocketEntry, SpringEntry, SteeringEntry, TierEntry,
};
pub use sources::{
    EditEntry, FileEntry, SourcesEntry, TextureEntry, TextureRole, TravelName, UpName,
};
pub use transition::{Alternative, Comparison, Condition, EasingName, JointTime, TransitionEntry};
