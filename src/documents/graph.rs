//! A graph file, with its parameters and layers.

use std::path::PathBuf;

use super::forms::{Named, NodeEntry, OneOrMore, ShortOr, names, object, union};
use super::kind::FileKind;
use super::layout::to_text;
use super::motion::{MotionEntry, RootMotionEntry};
use super::revision::revised;
use super::rig::RigEntry;
use super::sources::SourcesEntry;
use crate::error::{Error, Origin};

/// Version 2 only added keys, so a file of version 1 is read as it is.
pub(super) const KIND: FileKind = FileKind {
    name: "the graph file",
    tag: "sinew_graph",
    version: 2,
};

object! {
    /// A Sinew graph file: what a character plays, and how its rig is set up. Times are in seconds.
    GraphFile {
        required {
            /// The version, which is 2. Version 1 is read too.
            sinew_graph: u32,
        }
        optional {
            /// The path of the schema, for an editor.
            #[serde(rename = "$schema")]
            schema: Option<String>,
            /// What `sinew convert` builds the character from.
            sources: Option<SourcesEntry>,
            /// The path of a graph file to start from. What this file gives goes over what that has, by name.
            include: Option<String>,
            /// For names of clips that this file or those it includes use, the clips that are meant.
            clips: Named<String>,
            /// Each is a type, or an object.
            parameters: Named<ShortOr<ParameterType, ParameterEntry>>,
            /// The node whose travel moves the character.
            root_motion: Option<ShortOr<NodeEntry, RootMotionEntry>>,
            /// The base layer first.
            layers: Vec<LayerEntry>,
            /// Motions that the game plays on demand. Each plays once unless it has `repeat`.
            actions: Named<MotionEntry>,
            /// Feet, look-at, limbs, sockets, springs and levels of detail.
            rig: Option<RigEntry>,
            /// Graph files that an `include` finds here, and not on the disk.
            included: Named<GraphFile>,
            /// The files that it was loaded from, its own first.
            #[serde(skip)]
            files: Vec<PathBuf>,
        }
    }
}

names! {
    /// What a parameter holds.
    ParameterType, "type" {
        /// A number.
        Float,
        /// A whole number.
        Int,
        /// True or false.
        Bool,
        /// It stays set until a transition uses it.
        Trigger,
    }
}

object! {
    /// A value that the game sets.
    ParameterEntry {
        required {
            /// What it holds.
            r#type: ParameterType,
        }
        optional {
            /// What it starts at.
            initial: Option<InitialValue>,
            /// A float goes half of the way to each new value in this time.
            half_life: Option<f32>,
            /// A trigger is cleared this long after it was set.
            lifetime: Option<f32>,
        }
    }
}

union! {
    /// What a parameter starts at.
    InitialValue, "a number, true or false" {
        /// For a bool.
        flag => Flag(bool),
        /// For a float or an int.
        number => Number(f64),
    }
}

object! {
    /// A motion that replaces, or adds to, the layers below it.
    LayerEntry {
        required {
            /// Unless its motion is a machine, this names its one state too.
            name: String,
            /// What it plays.
            motion: MotionEntry,
        }
        optional {
            /// The nodes that it moves. Each part goes over those before it, and a node alone stands for all below it too.
            mask: Option<OneOrMore<ShortOr<NodeEntry, MaskPartEntry>>>,
            /// From 0 to 1, which is the default.
            weight: Option<f32>,
            /// A parameter, or a curve of the layers below, that also scales the weight.
            weight_from: Option<String>,
            /// Whether it adds to the layers below. Its clips need `difference_from`.
            additive: bool,
            /// Whether it blends or adds rotations in model space, as an aim does.
            in_model_space: bool,
            /// Whether each clip writes only what it animates.
            keyed_only: bool,
            /// Scales the speed of its states.
            speed: Option<f32>,
            /// A parameter that also scales that speed.
            speed_from: Option<String>,
        }
    }
}

object! {
    /// A part of a mask. It has `subtree` or `node`.
    MaskPartEntry {
        optional {
            /// A node and all below it.
            subtree: Option<NodeEntry>,
            /// One node alone.
            node: Option<NodeEntry>,
            /// From 0 to 1, which is the default.
            weight: Option<f32>,
        }
    }
}

impl Default for GraphFile {
    fn default() -> Self {
        Self::new(KIND.version)
    }
}

impl GraphFile {
    /// Reads a file's text or bytes as they are. What it includes is not read; [`load`](Self::load) does that.
    ///
    /// # Errors
    /// If it is not JSON, is of a newer version, is past a limit, or has a wrong key or kind of value. The error gives the
    /// line and column, or the JSON path.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        KIND.parse(json.as_ref(), &Origin::root())
    }

    /// Its text, in the newest version.
    pub fn to_json(&self) -> String {
        to_text(&Self {
            sinew_graph: KIND.version,
            ..self.clone()
        }) + "\n"
    }

    /// Its text, as a revision of the file that it was read from. What has not changed stays as it was written, and so do the order
    /// of the keys and the line ends. Of [`included`](Self::included), it has only what that text has.
    ///
    /// # Errors
    /// As for [`from_json`](Self::from_json), if that file cannot be read.
    pub fn to_json_over(&self, earlier: impl AsRef<[u8]>) -> Result<String, Error> {
        let old = Self::from_json(&earlier)?;
        let mut new = Self {
            sinew_graph: old.sinew_graph,
            included: old.included.clone(),
            files: Vec::new(),
            ..self.clone()
        };
        if new != old {
            new.sinew_graph = KIND.version;
        }
        Ok(revised(&KIND.text(earlier.as_ref())?, &old, &new))
    }

    /// Without what only its author needs.
    pub(crate) fn to_compact_json(&self) -> String {
        serde_json::to_string(&self.without_sources()).expect("every key is text")
    }

    fn without_sources(&self) -> Self {
        let mut file = Self {
            sinew_graph: KIND.version,
            schema: None,
            sources: None,
            ..self.clone()
        };
        for (_, inner) in &mut file.included.entries {
            *inner = inner.without_sources();
        }
        file
    }
}
