//! An import as a humanoid.

use super::Import;
use crate::error::Error;
use crate::retarget::{Humanoid, Retargeter};

impl Import {
    /// The model as a humanoid: the bones that a bone map or a VRM file declares, and the rest as
    /// [`Humanoid::detect`] finds them.
    ///
    /// # Errors
    /// If a required bone is not found. The error lists those that are missing.
    pub fn humanoid(&self) -> Result<Humanoid, Error> {
        match &self.mapped_humanoid {
            Some(humanoid) => Ok(humanoid.clone()),
            None => self.asset.humanoid(),
        }
    }

    /// The same import, whose [`humanoid`](Self::humanoid) has what a bone map file gives.
    ///
    /// # Errors
    /// If the file cannot be read, or as for [`Humanoid::from_json`].
    #[cfg(feature = "json")]
    pub fn with_bone_map(mut self, path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        self.files
            .extend(super::disk::resolved(path.as_ref(), false));
        self.with_bone_map_json(Humanoid::read_bone_map(path.as_ref())?)
    }

    /// As [`with_bone_map`](Self::with_bone_map), from the map's text. Its bones go over those of
    /// any earlier map.
    ///
    /// # Errors
    /// As for [`Humanoid::from_json`].
    #[cfg(feature = "json")]
    pub fn with_bone_map_json(mut self, json: impl AsRef<[u8]>) -> Result<Self, Error> {
        let humanoid =
            Humanoid::from_json_over(&self.asset.undressed()?, &self.asset.bones, json.as_ref())?;
        self.asset = self.asset.with_humanoid(&humanoid)?;
        self.mapped_humanoid = Some(humanoid);
        Ok(self)
    }

    /// As [`Retargeter::new`] from this file to `target`, with each file's [`humanoid`](Self::humanoid).
    ///
    /// # Errors
    /// If no mapping is found. The error lists the joints that are missing.
    pub fn retargeter_to(&self, target: &Self) -> Result<Retargeter, Error> {
        Retargeter::choose(
            [self.model(), target.model()],
            [self, target].map(Self::humanoid),
        )
    }
}
