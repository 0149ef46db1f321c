//! An import as a humanoid or a creature.

use std::collections::HashMap;
use std::sync::Arc;

use super::Import;
use crate::anatomy::{Anatomy, Humanoid};
use crate::clip::Clip;
#[cfg(feature = "json")]
use crate::documents::BoneMap;
use crate::error::Error;
use crate::retarget::Retargeter;
use crate::skeleton::Skeleton;
#[cfg(feature = "json")]
use crate::{Asset, anatomy::Creature, anatomy::bone_map::read_chains};

impl Import {
    /// The model as a humanoid: the bones that a bone map or a VRM file declares, and the rest as
    /// [`Humanoid::detect`] finds them.
    ///
    /// # Errors
    /// If a required bone is not found. The error lists those that are missing.
    pub fn humanoid(&self) -> Result<Humanoid, Error> {
        let own = match &self.mapped {
            Some(Anatomy::Humanoid(own)) => own.clone(),
            _ => self.asset.humanoid()?,
        };
        Ok(own.with_stance_from(&self.fellow_takes).unwrap_or(own))
    }

    /// As [`Asset::anatomy`](crate::Asset::anatomy), with all that a bone map has given.
    ///
    /// # Errors
    /// If it is neither a humanoid nor a creature.
    pub fn anatomy(&self) -> Result<Anatomy, Error> {
        match &self.mapped {
            Some(creature @ Anatomy::Creature(_)) => Ok(creature.clone()),
            Some(Anatomy::Humanoid(_)) => self.humanoid().map(Anatomy::Humanoid),
            None => Anatomy::choose(
                &self.asset.chains,
                || self.humanoid(),
                || self.asset.creature(),
            ),
        }
    }

    /// The same import, whose [`anatomy`](Self::anatomy) has what a bone map file gives.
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
        let (model, Asset { bones, chains, .. }) = (self.asset.undressed()?, &self.asset);
        let humanoid = || Humanoid::from_bone_map(&model, bones, map);
        let given = read_chains(&model, chains, map)?;
        let anatomy = if map.bones.entries.is_empty() || !given.is_empty() {
            Anatomy::choose(&given, humanoid, || {
                Creature::from_bone_map(&model, chains, map)
            })?
        } else {
            Anatomy::Humanoid(humanoid()?)
        };
        self.asset = match &anatomy {
            Anatomy::Humanoid(own) => self.asset.with_humanoid(own)?,
            Anatomy::Creature(own) => self.asset.with_creature(own)?,
        };
        self.mapped = Some(anatomy);
        Ok(self)
    }

    /// As [`Retargeter::new`] from this file to `target`, with each file's [`anatomy`](Self::anatomy).
    ///
    /// # Errors
    /// If no mapping is found. The error lists the joints that are missing.
    pub fn retargeter_to(&self, target: &Self) -> Result<Retargeter, Error> {
        Retargeter::choose(
            [self.model(), target.model()],
            [self, target].map(Self::anatomy),
            || [self, target].map(Self::humanoid),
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
