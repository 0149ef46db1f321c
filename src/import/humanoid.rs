//! An import as a humanoid.

use std::collections::HashMap;
use std::sync::Arc;

use super::Import;
use crate::anatomy::Humanoid;
use crate::clip::Clip;
#[cfg(feature = "json")]
use crate::documents::BoneMap;
use crate::error::Error;
use crate::retarget::Retargeter;
use crate::skeleton::Skeleton;

impl Import {
    /// The model as a humanoid: the bones that a bone map or a VRM file declares, and the rest as
    /// [`Humanoid::detect`] finds them.
    ///
    /// # Errors
    /// If a required bone is not found. The error lists those that are missing.
    pub fn humanoid(&self) -> Result<Humanoid, Error> {
        let own = self
            .mapped_humanoid
            .clone()
            .map_or_else(|| self.asset.humanoid(), Ok)?;
        Ok(own.with_stance_from(&self.fellow_takes).unwrap_or(own))
    }

    /// The same import, whose [`humanoid`](Self::humanoid) has what a bone map file gives.
    ///
    /// # Errors
    /// If the file cannot be read, or as for [`Humanoid::from_json`].
    #[cfg(feature = "json")]
    pub fn with_bone_map(mut self, path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        self.files
            .extend(super::disk::resolved(path.as_ref(), false));
        self.with_map(&BoneMap::load(path)?)
    }

    /// As [`with_bone_map`](Self::with_bone_map), from the map's text. Its bones go over those of
    /// any earlier map.
    ///
    /// # Errors
    /// As for [`Humanoid::from_json`].
    #[cfg(feature = "json")]
    pub fn with_bone_map_json(self, json: impl AsRef<[u8]>) -> Result<Self, Error> {
        self.with_map(&BoneMap::from_json(json)?)
    }

    #[cfg(feature = "json")]
    fn with_map(mut self, map: &BoneMap) -> Result<Self, Error> {
        let humanoid = Humanoid::from_bone_map(&self.asset.undressed()?, &self.asset.bones, map)?;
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

/// Gives files of one skeleton that have no skin [one stance](Humanoid::with_stance_from), from all their clips.
pub fn share_stances<'a>(imports: impl IntoIterator<Item = &'a mut Import>) {
    let mut groups: HashMap<_, Vec<&mut Import>> = HashMap::new();
    for import in imports
        .into_iter()
        .filter(|import| import.model().skins().is_empty())
    {
        groups
            .entry(build_of(import.model().skeleton()))
            .or_default()
            .push(import);
    }
    for group in groups.into_values().filter(|group| group.len() > 1) {
        let takes: Arc<[Clip]> = group
            .iter()
            .flat_map(|import| import.model().clips())
            .cloned()
            .collect();
        group
            .into_iter()
            .for_each(|import| import.fellow_takes = takes.clone());
    }
}

/// Each node's name, its parent, and below the top two levels, which rest anywhere, its length to a millimetre.
fn build_of(skeleton: &Skeleton) -> Vec<(String, Option<usize>, i64)> {
    let of_node = |node: usize| {
        let is_bone = skeleton.ancestors(node).nth(1).is_some();
        let millimetres = (1e3 * skeleton.rest(node).translation.length()).round() as i64;
        (
            skeleton.name(node).to_owned(),
            skeleton.parent(node),
            millimetres * i64::from(is_bone),
        )
    };
    (0..skeleton.node_count()).map(of_node).collect()
}
