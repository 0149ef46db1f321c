//! Skins, and the copies of their joints for a mesh that its own node moves too.
//!
//! Maya skins a mesh in the space that it was bound in, and its node then moves the result. So does every program for
//! a further instance. Sinew's skinned meshes ignore their nodes, so such a one gets its own joints, under its node.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::Affine3A;

use super::context::{Context, affine, lineage, node_index, place};
use crate::import::error::Result;
use crate::import::fault;
use crate::import::limits::Allowance;
use crate::math::Transform;
use crate::skeleton::{Node, Skeleton};
use crate::skin::Skin;

/// The first, which alone counts.
pub(super) fn deformer(mesh: &ufbx::Mesh) -> Option<&ufbx::SkinDeformer> {
    Some(&**mesh.skin_deformers.first()?).filter(|skin| !skin.clusters.is_empty())
}

/// By ufbx's index of a mesh's node: for each of the file's nodes that is copied for it, the copy.
#[derive(Default)]
pub(super) struct Carried(HashMap<u32, HashMap<usize, usize>>);

impl Carried {
    pub fn new(
        context: &mut Context<'_>,
        nodes: &mut Vec<Node>,
        count: &Allowance,
    ) -> Result<Self> {
        let scene = context.scene;
        let is_mayas = scene.metadata.latest_application.name.contains("Maya");
        let curves = scene
            .anim_layers
            .iter()
            .flat_map(|layer| layer.anim_props.iter());
        let moves = |property: &&ufbx::AnimProp| {
            let mut curves = property.anim_value.curves.iter().flatten();
            property.prop_name.starts_with("Lcl ")
                && curves.any(|curve| curve.max_value - curve.min_value > 1e-4)
        };
        let moving: HashSet<u32> = curves
            .filter(moves)
            .map(|own| own.element.element_id)
            .collect();
        let mut carried = Self::default();
        for own in scene.nodes.iter() {
            let Some((mesh, node)) = own.mesh.as_deref().zip(node_index(own)) else {
                continue;
            };
            let Some((skin, first)) = deformer(mesh).zip(mesh.element.instances.first()) else {
                continue;
            };
            let is_instance = first.element.typed_id != own.element.typed_id;
            if !is_mayas && !is_instance {
                continue;
            }
            let joints = joints_and_above(skin);
            context
                .decoded_bytes
                .spend(8 * (joints.len() as u64 + u64::from(own.node_depth)))?;
            let cluster = &skin.clusters[0];
            let bound = if is_mayas {
                affine(&cluster.bind_to_world) * affine(&cluster.geometry_to_bone)
            } else {
                affine(&first.geometry_to_world)
            };
            let is_joint =
                |node: &&ufbx::Node| node_index(node).is_some_and(|node| joints.contains(&node));
            // What moves the joints too is no double transform that an artist meant.
            let has_own_motion = lineage(own)
                .take_while(|node| !is_joint(node))
                .any(|node| moving.contains(&node.element.element_id));
            let displacement = affine(&own.geometry_to_world) * bound.inverse();
            let is_displaced = !lineage(own).any(|node| is_joint(&node))
                && !displacement.abs_diff_eq(Affine3A::IDENTITY, 1e-3);
            let space = Transform::from_affine(affine(&own.geometry_to_node) * bound.inverse());
            if !(is_instance || has_own_motion || is_displaced) || !space.is_finite() {
                continue;
            }
            count.spend(1 + joints.len() as u64)?;
            let owner = nodes[node].name.clone();
            nodes.push(Node::new(format!("{owner}_bind_space"), Some(node), space));
            let top = nodes.len() - 1;
            let copies: HashMap<usize, usize> = joints.iter().copied().zip(top + 1..).collect();
            for &joint in &joints {
                let parent = nodes[joint].parent.map_or(top, |parent| copies[&parent]);
                nodes.push(Node::new(
                    format!("{}_of_{owner}", nodes[joint].name),
                    Some(parent),
                    nodes[joint].rest,
                ));
            }
            carried.0.insert(own.element.typed_id, copies);
            context.problems.add(
                &fault::IGNORED_DEFORMER,
                place("mesh", &own.element),
                "its own node moves it as well as its skin, so it has copies of its joints, which only the file's own takes move",
            );
        }
        Ok(carried)
    }

    /// Each node that is copied, with a copy.
    pub fn copies(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.values().flatten().map(|(&node, &copy)| (node, copy))
    }

    /// A joint for each cluster, and after them the mesh's `holder` if unweighted vertices need it.
    pub fn skin(
        &self,
        own: &ufbx::Node,
        deformer: &ufbx::SkinDeformer,
        (holder, is_joint): (usize, bool),
        skeleton: &Skeleton,
    ) -> Result<Skin, crate::Error> {
        let copies = self.0.get(&own.element.typed_id);
        let joints = deformer.clusters.iter().map(|cluster| {
            match cluster.bone_node.as_deref().and_then(node_index) {
                Some(bone) => (
                    copies.map_or(bone, |copies| copies[&bone]),
                    affine(&cluster.geometry_to_bone),
                ),
                None => (holder, Affine3A::IDENTITY),
            }
        });
        Skin::new(
            skeleton,
            joints.chain(is_joint.then_some((holder, Affine3A::IDENTITY))),
        )
    }
}

fn joints_and_above(skin: &ufbx::SkinDeformer) -> BTreeSet<usize> {
    let mut all = BTreeSet::new();
    for bone in skin
        .clusters
        .iter()
        .filter_map(|cluster| cluster.bone_node.as_deref())
    {
        lineage(bone)
            .filter_map(node_index)
            .all(|node| all.insert(node));
    }
    all
}
