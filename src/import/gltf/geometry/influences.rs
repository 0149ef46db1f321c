//! Reads and checks a primitive's joints and weights.

use gltf::json::accessor::{ComponentType, Type};

use super::SmallestSkin;
use super::attributes::Attributes;
use super::primitive::Primitive;
use crate::import::error::Result;
use crate::import::problem::Subject;
use crate::import::repair::weights::weight_faults;
use crate::mesh::Influences;

impl Primitive<'_, '_, '_> {
    pub fn read_influences(
        &self,
        attributes: &Attributes,
        skin: SmallestSkin,
    ) -> Result<Vec<Vec<Influences>>> {
        let mut sets = Vec::new();
        while let Some(set) = self.read_set(attributes, sets.len(), skin)? {
            sets.push(set);
        }
        if !sets.is_empty() {
            self.check_weights(&mut sets, skin)?;
        }
        Ok(sets)
    }

    fn read_set(
        &self,
        attributes: &Attributes,
        set: usize,
        skin: SmallestSkin,
    ) -> Result<Option<Vec<Influences>>> {
        let names = ["JOINTS", "WEIGHTS"].map(|kind| format!("{kind}_{set}"));
        let read = |name| attributes.get(name, &[Type::Vec4]);
        let (joints, mut weights) = match (read(&names[0])?, read(&names[1])?) {
            (Some(joints), Some(weights)) => (joints, weights),
            (None, None) => return Ok(None),
            _ => {
                let message = format!("{} and {} must come together", names[0], names[1]);
                return Err(self.json.get("attributes").invalid(message));
            }
        };
        weights.normalized |= weights.component != ComponentType::F32;
        let joints = joints.integers();
        let weights = weights.floats()?;
        let SmallestSkin { joint_count, index } = skin;
        let is_missing = |(&joint, &weight)| weight > 0.0 && joint as usize >= joint_count;
        if let Some(at) = joints.iter().zip(&weights).position(is_missing) {
            let place = attributes.reference(&names[0]).unwrap_or(self.json);
            return Err(place.invalid(format_args!(
                "vertex {} uses joint {}, and skins[{index}].joints has only {joint_count}",
                at / 4,
                joints[at]
            )));
        }
        let fours = joints.as_chunks().0.iter().zip(weights.as_chunks().0);
        let influences = fours.map(|(&joints, &weights)| Influences { joints, weights });
        Ok(Some(influences.collect()))
    }

    /// Warns of what building the mesh will repair.
    fn check_weights(&self, sets: &mut [Vec<Influences>], skin: SmallestSkin) -> Result<()> {
        if skin.joint_count == 0 {
            let joints = self.document.skins.at(skin.index).get("joints");
            return Err(joints.invalid("the skin has no joints"));
        }
        // Only a joint without weight can be missing, and an unweighted vertex follows its first.
        for first in sets[0]
            .iter_mut()
            .filter(|first| first.joints[0] as usize >= skin.joint_count)
        {
            first.joints[0] = 0;
        }
        for found in weight_faults(sets, "its first joint", 1e-3) {
            let subject = Subject::Vertex {
                part: self.part,
                vertex: found.first,
            };
            self.document
                .warn_about(subject, found.count, found.fault, self.json, found.message);
        }
        Ok(())
    }
}
