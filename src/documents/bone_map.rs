//! A bone map.

use std::path::Path;

use super::forms::{Named, NodeEntry, names, object, union};
use super::kind::FileKind;
use super::layout::to_text;
use crate::error::{Error, Origin};

const KIND: FileKind = FileKind {
    name: "the bone map",
    tag: "sinew_bones",
    version: 2,
};

object! {
    /// A Sinew bone map: which nodes are a humanoid's bones or a creature's chains, and how it stands. What it leaves out is detected.
    BoneMap {
        required {
            /// The version, which is 2.
            sinew_bones: u32,
        }
        optional {
            /// The path of the schema, for an editor.
            #[serde(rename = "$schema")]
            schema: Option<String>,
            /// What may be wrong, for a person to read. Nothing depends on it.
            doubts: Option<serde_json::Value>,
            /// The pose in which it stands upright.
            stance: Option<StanceEntry>,
            /// A humanoid's, by their VRM 1.0 names.
            bones: Named<BoneEntry>,
            /// A creature's joints from its hind legs to its forelegs.
            spine: Option<Vec<NodeEntry>>,
            /// From there up to and with its head.
            neck: Option<Vec<NodeEntry>>,
            /// From the spine outwards.
            tail: Option<Vec<NodeEntry>>,
            /// Each is the joints of two or three bones from the top down, and then the paw.
            legs: Option<Vec<Vec<NodeEntry>>>,
            /// For a bone or a node, the degrees by which retargeting turns it about the character's left, up and forward axes.
            offsets: Named<[f32; 3]>,
        }
    }
}

union! {
    /// What a bone is.
    BoneEntry, "a node's name or index, or null" {
        /// The rig has no such bone.
        nothing => Absent,
        /// A node.
        text | number => Node(NodeEntry),
    }
}

union! {
    /// The pose in which a humanoid stands upright.
    StanceEntry, r#""auto", "rest" or an object"# {
        /// One that has a name.
        text => Named(StanceName),
        /// A moment of a clip.
        object => Frame(FrameEntry),
    }
}

names! {
    /// A stance that has a name.
    StanceName, "stance" {
        /// It is found.
        Auto,
        /// The rest pose.
        Rest,
    }
}

object! {
    /// A moment of a clip.
    FrameEntry {
        optional {
            /// The clip's name.
            clip: Option<String>,
            /// The default is 0.
            time: Option<f32>,
        }
    }
}

impl Default for BoneMap {
    fn default() -> Self {
        Self::new(KIND.version)
    }
}

impl BoneMap {
    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, or as for [`from_json`](Self::from_json).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_json(KIND.read(path.as_ref())?)
    }

    /// Reads a file's text or bytes.
    ///
    /// # Errors
    /// If it is not JSON, is of a newer version, is past a limit, or has a wrong key or kind of value.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        KIND.parse(json.as_ref(), &Origin::root())
    }

    /// Its text.
    pub fn to_json(&self) -> String {
        to_text(self)
    }
}
