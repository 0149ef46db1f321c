//! The nodes, the skins and the scene.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use glam::{Mat4, Quat, Vec3};
use gltf::json::{self as schema, Index};
use serde_json::{Value, json};

use super::document::{Output, index, name};
use super::edits::are_same;
use super::paths::{items, member, push, remove, retain, visit, whole};
use crate::asset::original::Original;
use crate::asset::{Asset, UserProperty, UserValue};
use crate::clip::{Clip, Property};
use crate::math::Transform;
use crate::skeleton::Node;
use crate::skin::Skin;

pub(super) const VISIBILITY: &str = "KHR_node_visibility";

/// The skeleton's nodes under their own indices, and after them the helpers that glTF's rules need.
pub(super) struct Tree {
    /// For each node of the document.
    parents: Vec<Option<usize>>,
    /// The same in the original file.
    old_parents: Vec<Option<usize>>,
    /// The skeleton's roots that the scene must gain.
    shown: BTreeSet<usize>,
    /// Those that a skin's joints are spread over, which need one root above them all.
    joined: BTreeSet<usize>,
    /// For each of the skeleton's nodes.
    roots: Vec<usize>,
}

impl Tree {
    pub fn new(asset: &Asset, carried: Option<&Original>, document: &mut Output) -> Self {
        let skeleton = asset.model.skeleton();
        let old_nodes = carried.map_or(Vec::new(), |original| original.model.skeleton().nodes());
        let old_parents = parents_in(&document.root);
        let mut nodes = skeleton.nodes();
        let in_file = old_parents.len();
        // The importer makes its helpers again, so they stay out of a file that needs no more nodes than it has.
        let grows = carried.is_none_or(|original| uses_helpers(asset, original, &document.root));
        if !grows {
            nodes.truncate(in_file);
            for (node, &parent) in nodes.iter_mut().zip(&old_parents) {
                node.parent = parent;
            }
        }
        for (index, node) in nodes.iter().enumerate() {
            if index < in_file {
                update(index, &old_nodes[index], node, document);
                if node.parent != old_parents[index] {
                    split_matrix(document.node(index), node.rest);
                }
            } else {
                document.add(schema::Node::default());
                update(index, &Node::default(), node, document);
            }
        }
        for UserProperty { node, name, value } in &asset.properties {
            document.node(*node)["extras"][name] = user_json(value);
        }
        let mut roots = vec![0; skeleton.node_count()];
        for node in skeleton.depth_first() {
            roots[node] = skeleton.parent(node).map_or(node, |parent| roots[parent]);
        }
        let old_parts = carried.map_or(0, |original| original.model.parts().len());
        let drawn = asset.model.parts()[old_parts..]
            .iter()
            .map(|part| part.node);
        let in_scene = asset.scene_nodes.iter().copied();
        Self {
            shown: in_scene
                .filter(|&node| node >= old_nodes.len())
                .chain(drawn)
                .map(|node| roots[node])
                .collect(),
            parents: nodes.iter().map(|node| node.parent).collect(),
            old_parents,
            joined: BTreeSet::new(),
            roots,
        }
    }

    /// A new node that moves as `parent` does.
    pub fn add_helper(&mut self, parent: usize, document: &mut Output) -> usize {
        self.parents.push(Some(parent));
        document.add(schema::Node::default()).value()
    }

    /// A joint may be in a skin only once, so a helper stands in where it comes again.
    pub fn add_skin(&mut self, skin: &Skin, document: &mut Output) -> Index<schema::Skin> {
        let mut seen = BTreeSet::new();
        let joints = Vec::from_iter(skin.joints().iter().map(|&node| {
            if seen.insert(node) {
                index(node)
            } else {
                index(self.add_helper(node, document))
            }
        }));
        let roots = BTreeSet::from_iter(seen.iter().map(|&node| self.roots[node]));
        self.shown.extend(&roots);
        if roots.len() > 1 {
            self.joined.extend(roots);
        }
        let matrices =
            (0..joints.len()).flat_map(|joint| Mat4::from(skin.offset(joint)).to_cols_array());
        let matrices = document.accessor(&Vec::from_iter(matrices), 16, None);
        document.add(schema::Skin {
            joints,
            inverse_bind_matrices: Some(matrices),
            skeleton: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// Links each node that is new or has another parent, and lists the scenes' roots.
    pub fn finish(mut self, carried: Option<&Original>, document: &mut Output) {
        if !self.joined.is_empty() {
            self.parents.push(None);
            let top = document.add(schema::Node::default()).value();
            for &root in &self.joined {
                self.parents[root] = Some(top);
            }
        }
        self.link(document);
        let top_of = |node: usize| {
            let upwards = std::iter::successors(Some(node), |&node| self.parents[node]);
            upwards.last().unwrap_or(node)
        };
        let shown = self.shown.iter().map(|&root| top_of(root));
        let Some(original) = carried else {
            let nodes = Vec::from_iter(BTreeSet::from_iter(shown).into_iter().map(index));
            // The `gltf` crate refuses an empty scene.
            if !nodes.is_empty() {
                document.root["scene"] = json!(document.add(schema::Scene {
                    nodes,
                    name: None,
                    extensions: None,
                    extras: None,
                }));
            }
            return;
        };
        if self.parents == self.old_parents && self.shown.is_empty() {
            return;
        }
        if let Some(scene) = original.scene {
            let scene = &mut document.root["scenes"][scene];
            shown.for_each(|root| _ = push(member(scene, "nodes"), json!(root)));
        }
        visit(&mut document.root, "scenes/*", &mut |scene| {
            visit(scene, "nodes/*", &mut |root| {
                let was_root = |node: &usize| self.old_parents.get(*node) == Some(&None);
                if let Some(node) = whole(root).filter(was_root) {
                    *root = json!(top_of(node));
                }
            });
            let mut seen = HashSet::new();
            retain(scene, "nodes", |root| seen.insert(whole(root)));
        });
    }

    fn link(&self, document: &mut Output) {
        let mut gained: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut left = BTreeSet::new();
        for (node, &parent) in self.parents.iter().enumerate() {
            let old = self.old_parents.get(node).copied().flatten();
            if parent != old {
                left.extend(old);
                parent
                    .into_iter()
                    .for_each(|parent| gained.entry(parent).or_default().push(node));
            }
        }
        for parent in left {
            retain(document.node(parent), "children", |child| {
                whole(child).is_some_and(|child| self.parents[child] == Some(parent))
            });
        }
        for (parent, children) in gained {
            for child in children {
                push(&mut document.node(parent)["children"], json!(child));
            }
        }
    }
}

fn parents_in(root: &Value) -> Vec<Option<usize>> {
    let nodes = items(&root["nodes"]);
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for child in items(&node["children"]).iter().filter_map(whole) {
            parents[child] = Some(parent);
        }
    }
    parents
}

/// Whether anything that is to be written refers to a node that the original file lacks.
fn uses_helpers(asset: &Asset, original: &Original, root: &Value) -> bool {
    let (model, read) = (&asset.model, &original.model);
    let skeleton = model.skeleton();
    if skeleton.node_count() == original.node_count {
        return false;
    }
    let is_helper = |node: usize| node >= original.node_count;
    // Keys replace a matrix, whose shear then stays in the helper above it.
    let is_sheared = |node: usize| {
        skeleton.parent(node).is_some_and(is_helper) && root["nodes"][node].get("matrix").is_some()
    };
    let is_needed = |node: usize| is_helper(node) || is_sheared(node);
    let is_edited = |node: usize| !is_same(skeleton.rest(node), read.skeleton().rest(node));
    let mut channels = model.clips().iter().flat_map(Clip::channels);
    let constraints = asset.constraints.all().iter();
    let chains = asset.springs.chains().iter();
    let in_springs = chains.flat_map(|chain| {
        let colliders = chain.colliders.iter().map(|collider| &collider.node);
        chain.joints.iter().chain(&chain.center).chain(colliders)
    });
    skeleton.node_count() > read.skeleton().node_count()
        || model.parts().len() > read.parts().len()
        || model.skins().len() > read.skins().len()
        || skeleton
            .depth_first()
            .any(|node| is_needed(node) && is_edited(node))
        || channels
            .any(|own| !matches!(own.property, Property::MorphWeight(_)) && is_needed(own.node))
        || constraints
            .flat_map(|bound| [bound.node, bound.source])
            .chain(in_springs.copied())
            .any(is_helper)
}

fn is_same(a: Transform, b: Transform) -> bool {
    (a.translation, a.scale) == (b.translation, b.scale)
        && are_same(&a.rotation.to_array(), &b.rotation.to_array())
}

/// Writes what differs between the node as the document has it and as it is wanted.
fn update(index: usize, old: &Node, new: &Node, document: &mut Output) {
    if new.hidden != old.hidden {
        *member(document.node_extension(index, VISIBILITY), "visible") = json!(!new.hidden);
    }
    let json = document.node(index);
    if new.name != old.name {
        set(json, "name", name(&new.name).map(Value::from));
    }
    if !is_same(new.rest, old.rest) {
        write_transform(json, new.rest);
    }
    if new.morph_weights != old.morph_weights && json.get("mesh").is_some() {
        json["weights"] = json!(new.morph_weights);
    }
}

fn user_json(value: &UserValue) -> Value {
    let number = |&number: &f64| match number as i64 {
        whole if whole as f64 == number => json!(whole),
        _ => json!(number),
    };
    match value {
        UserValue::Flag(flag) => json!(flag),
        UserValue::Numbers(numbers) if numbers.len() == 1 => number(&numbers[0]),
        UserValue::Numbers(numbers) => numbers.iter().map(number).collect(),
        UserValue::Text(text) => json!(text),
    }
}

/// A node that is animated may have no matrix.
pub(super) fn split_matrix(node: &mut Value, rest: Transform) {
    if node.get("matrix").is_some() {
        write_transform(node, rest);
    }
}

fn write_transform(node: &mut Value, rest: Transform) {
    let rotation = rest
        .rotation
        .to_array()
        .map(|number| number.clamp(-1.0, 1.0));
    let parts = [
        ("matrix", None),
        (
            "translation",
            (rest.translation != Vec3::ZERO).then(|| json!(rest.translation.to_array())),
        ),
        (
            "rotation",
            (rest.rotation != Quat::IDENTITY).then(|| json!(rotation)),
        ),
        (
            "scale",
            (rest.scale != Vec3::ONE).then(|| json!(rest.scale.to_array())),
        ),
    ];
    for (key, value) in parts {
        set(node, key, value);
    }
}

fn set(owner: &mut Value, key: &str, value: Option<Value>) {
    match value {
        Some(value) => owner[key] = value,
        None => _ = remove(owner, key),
    }
}
