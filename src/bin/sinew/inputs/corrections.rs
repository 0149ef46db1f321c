//! What has been changed in a rig's bone map.

use std::path::PathBuf;

use anyhow::Result;
use sinew::Skeleton;
use sinew::documents::{BoneEntry, BoneMap, Named, NodeEntry};
use sinew::import::Import;

/// A file of clips, or none for the character.
pub type RigKey = Option<PathBuf>;

#[derive(Clone, Default, PartialEq)]
pub struct Corrections {
    pub bones: Named<BoneEntry>,
    pub offsets: Named<[f32; 3]>,
}

pub fn find_node(skeleton: &Skeleton, entry: &NodeEntry) -> Option<usize> {
    match entry {
        NodeEntry::Name(name) => skeleton.find(name).ok(),
        NodeEntry::Index(index) => {
            Some(*index as usize).filter(|&node| node < skeleton.node_count())
        }
    }
}

impl Corrections {
    /// Without a node, the rig has no such bone.
    pub fn set(&mut self, bone: &str, node: Option<usize>, skeleton: &Skeleton) {
        let entry = node.map_or(BoneEntry::Absent, |node| {
            BoneEntry::Node(NodeEntry::of(skeleton, node))
        });
        self.bones.insert(bone, entry);
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// What the bone was set to, if it was.
    pub fn node(&self, bone: &str, skeleton: &Skeleton) -> Option<Option<usize>> {
        Some(match self.bones.get(bone)? {
            BoneEntry::Node(entry) => find_node(skeleton, entry),
            BoneEntry::Absent => None,
        })
    }

    /// The rig keeps the stance and the other offsets that its own bone map gives.
    pub fn apply(&self, import: &Import) -> Result<Import> {
        let mut map = bone_map_of(import);
        if !self.bones.entries.is_empty() {
            map.bones = self.bones.clone();
            (map.spine, map.neck, map.tail, map.legs) = Default::default();
        }
        for (bone, angles) in &self.offsets.entries {
            map.offsets.insert(bone, *angles);
        }
        map.sinew_bones = BoneMap::default().sinew_bones;
        Ok(import.clone().with_bone_map_json(map.to_json())?)
    }
}

/// An empty one, if it has no anatomy.
pub fn bone_map_of(import: &Import) -> BoneMap {
    let known = import
        .anatomy()
        .and_then(|own| BoneMap::from_json(own.to_json()));
    known.unwrap_or_default()
}
