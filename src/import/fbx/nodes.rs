//! The file's nodes, and after them the helpers that its visibility and its skins need.

use std::collections::HashSet;

use super::context::{Context, node_index, place, transform};
use super::skins::Carried;
use super::visibility::Visibility;
use super::{morphs, properties};
use crate::import::error::Result;
use crate::import::fault;
use crate::import::limits::allowance;
use crate::math::Transform;
use crate::skeleton::{Node, Skeleton};

pub(super) struct Nodes<'a> {
    pub skeleton: Skeleton,
    pub visibility: Visibility<'a>,
    pub carried: Carried,
    /// For each node without a mesh, the names of its animated user properties, which are its morph weights.
    pub curves: Vec<(&'a ufbx::Node, Vec<&'a str>)>,
}

impl<'a> Nodes<'a> {
    pub fn read(context: &mut Context<'a>) -> Result<Self> {
        let scene = context.scene;
        let count = allowance!(context.limits, nodes);
        count.spend(scene.nodes.len().saturating_sub(1) as u64)?;
        let mut nodes = own_nodes(context);
        let visibility = Visibility::new(context, &mut nodes)?;
        let carried = Carried::new(context, &mut nodes, &count)?;
        let curves = properties::animated(scene);
        for own in scene.nodes.iter() {
            if let Some((holder, mesh)) = visibility.holder(own).zip(own.mesh.as_deref()) {
                nodes[holder].morph_weights = morphs::rest_weights(mesh).collect();
            }
        }
        for (own, names) in &curves {
            let at_rest = |name: &&str| properties::number(&own.element, name).unwrap_or(0.0);
            nodes[node_index(own).unwrap_or(0)].morph_weights = names.iter().map(at_rest).collect();
        }
        let skeleton = Skeleton::new(nodes)?;
        for (own, names) in &curves {
            skeleton.name_morphs(node_index(own).unwrap_or(0), names.iter().copied());
        }
        Ok(Self {
            skeleton,
            visibility,
            carried,
            curves,
        })
    }
}

fn own_nodes(context: &mut Context<'_>) -> Vec<Node> {
    let scene = context.scene;
    let bones: HashSet<&str> = scene
        .nodes
        .iter()
        .filter(|own| own.mesh.is_none())
        .map(|own| &*own.element.name)
        .collect();
    let mut nodes = Vec::new();
    for own in scene.nodes.iter().skip(1) {
        let mut rest = transform(own.local_transform);
        if !rest.is_finite() {
            context.problems.add(
                &fault::BAD_VALUE,
                place("node", &own.element),
                "its transform is not finite; it is ignored",
            );
            rest = Transform::IDENTITY;
        }
        let mut node = Node::new(
            &*own.element.name,
            own.parent.as_deref().and_then(node_index),
            rest,
        );
        // Blender lets a mesh have its bone's name, which would leave the name ambiguous.
        if own.mesh.is_some() && !node.name.is_empty() && bones.contains(node.name.as_str()) {
            node.name += "_mesh";
        }
        nodes.push(node);
    }
    nodes
}
