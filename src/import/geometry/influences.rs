//! Reads and checks a primitive's joints and weights.

use gltf::json::accessor::{ComponentType, Type};

use super::SmallestSkin;
use super::attributes::Attributes;
use super::primitive::{Primitive, Tally};
use crate::import::error::Result;
use crate::import::fault;
use crate::mesh::Influences;

/// How far a vertex's weights may sum from 1 without a warning. Rounding stays within it.
const SUM_SLACK: f32 = 1e-3;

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
        let (joints, weights) = (joints.integers(), weights.floats()?);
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
        let [mut unweighted, mut negative, mut uneven] = [Tally::default(); 3];
        let mut first_sum = None;
        for vertex in 0..sets[0].len() {
            let weights = sets.iter().flat_map(|set| set[vertex].weights);
            let (sum, least) = weights.fold((0.0, 0.0), |(sum, least): (f32, f32), weight| {
                (sum + weight.max(0.0), least.min(weight))
            });
            if least < 0.0 {
                negative.add(vertex);
            }
            if sum == 0.0 {
                unweighted.add(vertex);
                let first_joint = &mut sets[0][vertex].joints[0];
                if *first_joint as usize >= skin.joint_count {
                    *first_joint = 0;
                }
            } else if (sum - 1.0).abs() > SUM_SLACK {
                uneven.add(vertex);
                first_sum.get_or_insert(sum);
            }
        }
        let message = "is unweighted, so it follows its first joint";
        self.warn_vertices(unweighted, &fault::UNWEIGHTED, message);
        let message = "has a negative weight, which is dropped";
        self.warn_vertices(negative, &fault::NEGATIVE_WEIGHT, message);
        let sum = first_sum.unwrap_or(1.0);
        let message = format_args!("has weights that sum to {sum:.3}; they are scaled to 1");
        self.warn_vertices(uneven, &fault::WEIGHT_SUM, message);
        Ok(())
    }
}
