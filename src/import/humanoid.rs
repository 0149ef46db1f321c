//! The humanoid bones that VRM files declare.

use super::Import;
use super::json::Json;
use crate::error::Error;
use crate::retarget::{Humanoid, Retargeter};

/// Each declared bone's VRM 1.0 name and node. What is malformed is left for detection to find.
pub(super) fn read_bones(root: Json) -> Vec<(String, usize)> {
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
        .filter_map(|(name, bone)| Some((name, bone.get("node").integer().ok()?)))
        .collect()
}

impl Import {
    /// The model as a humanoid: the bones that a bone map or a VRM file declares, and the rest as
    /// [`Humanoid::detect`] finds them.
    ///
    /// # Errors
    /// If a required bone is not found. The error lists those that are missing.
    pub fn humanoid(&self) -> Result<Humanoid, Error> {
        match &self.mapped_humanoid {
            Some(humanoid) => Ok(humanoid.clone()),
            None => Humanoid::from_bones(&self.model, self.declared_bones()),
        }
    }

    /// The same import, whose [`humanoid`](Self::humanoid) has what a bone map file gives.
    ///
    /// # Errors
    /// If the file cannot be read, or as for [`Humanoid::from_json`].
    #[cfg(feature = "json")]
    pub fn with_bone_map(mut self, path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let humanoid = Humanoid::load_over(&self.model, self.declared_bones(), path.as_ref())?;
        self.mapped_humanoid = Some(humanoid);
        self.files.extend(path.as_ref().canonicalize());
        Ok(self)
    }

    fn declared_bones(&self) -> impl Iterator<Item = (&str, usize)> {
        let declared = self
            .humanoid_bones
            .iter()
            .map(|(bone, node)| (bone.as_str(), *node));
        declared.filter(|(bone, _)| Humanoid::knows(bone))
    }

    /// As [`Retargeter::new`] from this file to `target`, with each file's [`humanoid`](Self::humanoid).
    ///
    /// # Errors
    /// If no mapping is found. The error lists the joints that are missing.
    pub fn retargeter_to(&self, target: &Self) -> Result<Retargeter, Error> {
        Retargeter::choose(
            [&self.model, &target.model],
            [self, target].map(Self::humanoid),
        )
    }
}
