//! The humanoid bones that VRM files declare.

use crate::import::gltf::json::Json;
use crate::retarget::Humanoid;

/// Each declared bone's VRM 1.0 name and node. What is malformed is left for detection to find.
pub(in crate::import) fn read_bones(root: Json) -> Vec<(String, Option<usize>)> {
    let bones =
        |extension: &'static str| root.extension(extension).get("humanoid").get("humanBones");
    let current = ["VRMC_vrm", "VRMC_vrm_animation"]
        .into_iter()
        .flat_map(|extension| bones(extension).members());
    let legacy = bones("VRM")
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
        .filter(|(name, _)| Humanoid::knows(name))
        .filter_map(|(name, bone)| Some((name, Some(bone.get("node").integer().ok()?))))
        .collect()
}
