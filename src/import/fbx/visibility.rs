//! Which meshes show. A hidden node hides what is under it, as in Sinew, unless that says that it does not inherit.

use std::collections::{HashMap, HashSet};

use super::context::{Context, lineage, node_index, place, switch};
use crate::import::error::Result;
use crate::import::fault;
use crate::math::Transform;
use crate::skeleton::Node;

pub(super) const PROPERTY: &str = "Visibility";

pub(super) struct Visibility<'a> {
    /// Each of Sinew's nodes that can be hidden, with the file's nodes that must all show for it to show.
    pub switches: Vec<(usize, Vec<&'a ufbx::Node>)>,
    /// By ufbx's index, the node that holds a mesh. Lower levels of detail have none.
    holders: HashMap<u32, usize>,
}

impl<'a> Visibility<'a> {
    /// Hides those of `nodes` that are hidden at rest, and adds the holders that are needed.
    pub fn new(context: &mut Context<'a>, nodes: &mut Vec<Node>) -> Result<Self> {
        let scene = context.scene;
        let (first_levels, is_left_out) = levels_of_detail(context);
        // ufbx lists parents first.
        let mut has_mesh = vec![false; scene.nodes.len()];
        let mut is_open = has_mesh.clone();
        for own in scene.nodes.iter().rev() {
            let id = own.element.typed_id as usize;
            has_mesh[id] |= own.mesh.is_some() && !is_left_out[id];
            if let Some(parent) = own.parent.as_deref().filter(|_| has_mesh[id]) {
                has_mesh[parent.element.typed_id as usize] = true;
                is_open[parent.element.typed_id as usize] |= is_open[id] || !inherits(own);
            }
        }
        let hidden_layers = scene.display_layers.iter().filter(|layer| !layer.visible);
        let in_hidden_layer: HashSet<u32> = hidden_layers
            .flat_map(|layer| layer.nodes.iter().map(|own| own.element.typed_id))
            .collect();
        let mut visibility = Self {
            switches: Vec::new(),
            holders: HashMap::new(),
        };
        for own in scene
            .nodes
            .iter()
            .filter(|own| has_mesh[own.element.typed_id as usize])
        {
            let id = own.element.typed_id;
            let Some(mut node) = node_index(own) else {
                continue;
            };
            // Hiding an open node would hide a mesh that does not inherit, so the others below it are hidden one by one.
            if is_open[id as usize] && own.mesh.is_some() {
                nodes.push(Node::new(
                    format!("{}_mesh", nodes[node].name),
                    Some(node),
                    Transform::IDENTITY,
                ));
                node = nodes.len() - 1;
            } else if is_open[id as usize] {
                continue;
            }
            let mut masters = vec![&**own];
            for above in lineage(own)
                .skip(1)
                .take_while(|above| is_open[above.element.typed_id as usize])
            {
                if !inherits(masters[masters.len() - 1]) {
                    break;
                }
                masters.push(above);
            }
            context.decoded_bytes.spend(8 * masters.len() as u64)?;
            // Maya hides the levels that its camera was not showing.
            masters.retain(|master| !first_levels.contains(&master.element.typed_id));
            if own.mesh.is_some() {
                visibility.holders.insert(id, node);
            }
            if own.mesh.is_some() && in_hidden_layer.contains(&id) {
                nodes[node].hidden = true;
            } else {
                nodes[node].hidden = masters.iter().any(|master| !master.visible);
                visibility.switches.push((node, masters));
            }
        }
        Ok(visibility)
    }

    pub fn holder(&self, own: &ufbx::Node) -> Option<usize> {
        self.holders.get(&own.element.typed_id).copied()
    }
}

fn inherits(node: &ufbx::Node) -> bool {
    switch(&node.element, "Visibility Inheritance") != Some(false)
}

/// The first level of each group, and for each node whether it is in another level.
fn levels_of_detail(context: &mut Context<'_>) -> (HashSet<u32>, Vec<bool>) {
    let scene = context.scene;
    let mut firsts = HashSet::new();
    let mut is_left_out = vec![false; scene.nodes.len()];
    for own in scene.nodes.iter() {
        let is_out = is_left_out[own.element.typed_id as usize];
        let is_group = own.attrib_type == ufbx::ElementType::LodGroup;
        let levels = Vec::from_iter(own.children.iter().filter(|child| !child.is_scale_helper));
        for (level, child) in levels.iter().enumerate() {
            is_left_out[child.element.typed_id as usize] = is_out || (is_group && level > 0);
        }
        if is_group && levels.len() > 1 && !is_out {
            firsts.insert(levels[0].element.typed_id);
            let message = format_args!(
                "only the first of its {} levels of detail is read",
                levels.len()
            );
            context.problems.add(
                &fault::IGNORED_OBJECT,
                place("LOD group", &own.element),
                message,
            );
        }
    }
    (firsts, is_left_out)
}
