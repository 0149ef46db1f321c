//! The humanoid bones that VRM files declare.

use crate::import::gltf::extensions::{LEGACY_VRM, VRM, VRM_ANIMATION};
use crate::import::gltf::json::Json;

/// Each declared bone's VRM 1.0 name and node. What is malformed is left for detection to find.
pub(in crate::import) fn read_bones(root: Json) -> Vec<(String, usize)> {
    let bones =
        |extension: &'static str| root.extension(extension).get("humanoid").get("humanBones");
    let current = [VRM, VRM_ANIMATION]
        .into_iter()
        .flat_map(|extension| bones(extension).members());
    let legacy = bones(LEGACY_VRM)
        .items()
        .into_iter()
        .flatten()
        .filter_map(|bone| {
            // VRM 0.x counts the thumb's joints from one further out.
            let name = bone
                .get("bone")
                .text()?
                .replace("ThumbProximal", "ThumbMetacarpal");
            Some((name.replace("ThumbIntermediate", "ThumbProximal"), bone))
        });
    let named = current
        .map(|bone| (bone.key().to_owned(), bone))
        .chain(legacy)
        .take(256);
    named
        .filter_map(|(name, bone)| Some((name, bone.get("node").integer().ok()?)))
        .collect()
}
