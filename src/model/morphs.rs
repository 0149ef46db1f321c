//! Setting morph targets by name, or by an id that was looked up once.

use std::sync::Arc;

use super::Model;
use crate::error::{Error, find_name};
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// All of a model's morph targets that have one name, from [`Model::morph_id`].
#[derive(Clone, Debug)]
pub struct MorphId {
    skeleton: Skeleton,
    /// Among a pose's morph weights.
    slots: Arc<[usize]>,
}

impl MorphId {
    /// Sets their weight in a pose.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn set(&self, pose: &mut Pose, weight: f32) {
        self.skeleton.check_fits(pose.skeleton());
        for &slot in &*self.slots {
            pose.locals.weights[slot] = weight;
        }
    }
}

impl Model {
    /// Looks up the morph targets with this name, so that a frame can set them without it.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn morph_id(&self, name: &str) -> Result<MorphId, Error> {
        Ok(MorphId {
            skeleton: self.skeleton().clone(),
            slots: self.morph_slots(name)?.collect(),
        })
    }

    /// Sets the weight of every morph target with this name, such as `"smile"`, in a pose.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn set_morph_weight(&self, pose: &mut Pose, name: &str, weight: f32) -> Result<(), Error> {
        self.skeleton().check_fits(pose.skeleton());
        for slot in self.morph_slots(name)? {
            pose.locals.weights[slot] = weight;
        }
        Ok(())
    }

    fn morph_slots(&self, name: &str) -> Result<impl Iterator<Item = usize>, Error> {
        let targets = self.parts().iter().flat_map(|part| {
            let names = part
                .mesh
                .data()
                .morph_targets
                .iter()
                .map(|target| target.name.as_str());
            names.zip(self.skeleton().morph_range(part.node))
        });
        find_name("morph target", name, targets.clone().map(|(own, _)| own))?;
        Ok(targets
            .filter(move |&(own, _)| own == name)
            .map(|(_, slot)| slot))
    }
}
