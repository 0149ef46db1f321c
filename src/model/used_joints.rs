//! The palette that a model is drawn with: only the joints that move a vertex, each once.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::Model;
use crate::math::Matrix3x4;
use crate::skin::Skin;

/// What is left of [`Model::whole_skin`] without the joints that no vertex uses, and with those
/// merged that several skins share. Exporters often give each mesh a skin of the whole rig.
#[derive(Debug)]
pub(crate) struct UsedJoints {
    pub skin: Skin,
    /// For each joint of the whole skin, its place in this one's palette if it has one.
    places: Vec<Option<u32>>,
}

impl UsedJoints {
    pub fn new(model: &Model) -> Self {
        let whole = model.whole_skin();
        // Each joint in use, with the start of its skin's run.
        let mut used = BTreeMap::new();
        for (index, part) in model.parts().iter().enumerate() {
            let Range { start, .. } = model.palette_range(index);
            used.extend(part.mesh.joints().map(|joint| (start + joint, start)));
        }
        let mut skin = Skin {
            skeleton: whole.skeleton.clone(),
            nodes: Vec::new(),
            offsets: Vec::new(),
        };
        let mut places = vec![None; whole.nodes.len()];
        // For each node and offset, its place and the last run that took it.
        let mut known: HashMap<(usize, [u32; 12]), (u32, usize)> = HashMap::new();
        for (joint, run) in used {
            let node = whole.nodes[joint];
            let offset = whole.offsets[joint];
            let key = (node, bytemuck::cast::<Matrix3x4, _>(offset));
            let place = match known.get(&key) {
                // One skin's joints stay apart, since `sinew_influences` must tell them apart.
                Some(&(place, last_run)) if last_run != run => place,
                _ => {
                    skin.nodes.push(node);
                    skin.offsets.push(offset);
                    skin.nodes.len() as u32 - 1
                }
            };
            known.insert(key, (place, run));
            places[joint] = Some(place);
        }
        Self { skin, places }
    }

    /// For each joint of a part's skin, its place if any mesh uses it.
    pub fn places(&self, model: &Model, part: usize) -> &[Option<u32>] {
        &self.places[model.palette_range(part)]
    }
}
