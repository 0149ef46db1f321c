//! What the checks share about a model at rest.

use glam::Vec3;

use crate::anatomy::Humanoid;
use crate::math::Bounds;
use crate::model::Model;
use crate::pose::{ModelPose, Pose};
use crate::skeleton::Skeleton;

pub(super) struct Body<'a> {
    pub model: &'a Model,
    pub skeleton: &'a Skeleton,
    pub humanoid: Option<&'a Humanoid>,
    pub rest: ModelPose,
    /// Each part's skinned vertices.
    pub positions: Vec<Vec<Vec3>>,
    /// Whether moving a node moves any vertex. In a file without meshes, every node counts.
    pub shows: Vec<bool>,
    /// Around the vertices, or without any, the joints.
    pub bounds: Bounds,
    /// Its longest side. Above 0.
    pub size: f32,
}

impl<'a> Body<'a> {
    pub fn new(model: &'a Model, humanoid: Option<&'a Humanoid>) -> Self {
        let skeleton = model.skeleton();
        if let Some(humanoid) = humanoid {
            skeleton.check_fits(humanoid.skeleton());
        }
        let pose = Pose::new(model.skeleton());
        let rest = ModelPose::new(&pose);
        let shows = showing_nodes(model);
        let positions = Vec::from_iter(model.skinned_vertices(&pose).map(|own| own.positions));
        let bounds: Bounds = if positions.is_empty() {
            let hips = humanoid.and_then(|humanoid| humanoid.node("hips"));
            let nodes = (0..skeleton.node_count())
                .filter(|&node| hips.is_none_or(|hips| skeleton.is_within(node, hips)));
            nodes
                .map(|node| rest.transform(node).translation.into())
                .collect()
        } else {
            positions.iter().flatten().copied().collect()
        };
        let size = Some(bounds.size().max_element()).filter(|&size| size.is_normal() && size > 0.0);
        Self {
            model,
            skeleton,
            humanoid,
            rest,
            positions,
            shows,
            bounds,
            size: size.unwrap_or(1.0),
        }
    }

    pub fn at(&self, node: usize) -> Vec3 {
        self.rest.transform(node).translation.into()
    }

    pub fn bone(&self, name: &str) -> Option<usize> {
        self.humanoid?.node(name)
    }

    pub fn name(&self, node: usize) -> String {
        label("node", node, self.skeleton.name(node))
    }
}

/// A name in quotes and cut to fit a message, or the index of what has none.
pub(super) fn label(what: &str, index: usize, name: &str) -> String {
    match name {
        "" => format!("{what} {index}"),
        _ => format!("{:?}", String::from_iter(name.chars().take(160))),
    }
}

pub(crate) fn showing_nodes(model: &Model) -> Vec<bool> {
    let skeleton = model.skeleton();
    let mut shows = vec![model.parts().is_empty(); skeleton.node_count()];
    for part in model.parts() {
        let Some(skin) = part.skin else {
            shows[part.node] = true;
            continue;
        };
        // A mesh repeats a vertex's heaviest joint in the places that it does not use.
        let joints = part
            .mesh
            .data()
            .influences
            .iter()
            .flatten()
            .flat_map(|set| set.joints);
        joints.for_each(|joint| shows[model.skins()[skin].joints()[joint as usize]] = true);
    }
    for node in skeleton.depth_first().rev() {
        if let Some(parent) = skeleton.parent(node) {
            shows[parent] |= shows[node];
        }
    }
    shows
}
