//! Corrections to bone maps, and the options of retargeting.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use sinew::Skeleton;
use sinew::import::Import;

/// A file of clips, or none for the character.
pub type RigKey = Option<PathBuf>;

#[derive(Clone, Default, PartialEq)]
pub struct Retargeting {
    /// Only of rigs that have any.
    pub corrections: BTreeMap<RigKey, Corrections>,
    /// The files of clips that were read, and are no longer wanted.
    pub removed: BTreeSet<PathBuf>,
    pub join_hands: bool,
    pub exact_limbs: bool,
}

/// By bone, its node as a bone map gives it.
#[derive(Clone, Default, PartialEq)]
pub struct Corrections(BTreeMap<&'static str, Value>);

impl Corrections {
    /// Without a node, the rig has no such bone.
    pub fn set(&mut self, bone: &'static str, node: Option<usize>, skeleton: &Skeleton) {
        let reference = |node: usize| {
            let name = skeleton.name(node);
            let namesakes = skeleton
                .depth_first()
                .filter(|&other| skeleton.name(other) == name);
            if (1..=256).contains(&name.len()) && namesakes.count() == 1 {
                json!(name)
            } else {
                json!(node)
            }
        };
        self.0.insert(bone, node.map_or(Value::Null, reference));
    }

    pub fn forget(&mut self, bone: &str) {
        self.0.remove(bone);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What the bone was set to, if it was.
    pub fn node(&self, bone: &str, skeleton: &Skeleton) -> Option<Option<usize>> {
        Some(match self.0.get(bone)? {
            Value::String(name) => skeleton.find(name).ok(),
            index => index
                .as_u64()
                .map(|index| index as usize)
                .filter(|&node| node < skeleton.node_count()),
        })
    }

    /// The rig keeps the stance and the offsets that its own bone map gives.
    pub fn apply(&self, import: &Import) -> Result<Import> {
        let known = import
            .humanoid()
            .ok()
            .map(|humanoid| serde_json::from_str::<Value>(&humanoid.to_json()));
        let mut map = known
            .transpose()?
            .unwrap_or_else(|| json!({"sinew_bones": 2}));
        map["bones"] = json!(self.0);
        Ok(import.clone().with_bone_map_json(map.to_string())?)
    }
}
