//! The nodes, the skins and the scene.

use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use super::document::{Document, named};
use crate::asset::Asset;
use crate::pose::Pose;
use crate::skin::Skin;

pub(super) const VISIBILITY: &str = "KHR_node_visibility";

/// The skeleton's nodes under their own indices, and after them the helpers that glTF's rules need.
pub(super) struct Tree {
    parents: Vec<Option<usize>>,
    /// The skeleton's roots that the scene shows.
    shown: BTreeSet<usize>,
    /// Those that a skin's joints are spread over, which need one root above them all.
    joined: BTreeSet<usize>,
    /// For each of the skeleton's nodes.
    roots: Vec<usize>,
}

impl Tree {
    pub fn new(asset: &Asset, document: &mut Document) -> Self {
        let skeleton = asset.model.skeleton();
        let rest = Pose::new(skeleton);
        let nodes = 0..skeleton.node_count();
        for node in nodes.clone() {
            let mut json = named(skeleton.name(node));
            let local = skeleton.rest(node);
            if local.translation != Vec3::ZERO {
                json["translation"] = json!(local.translation.to_array());
            }
            if local.rotation != Quat::IDENTITY {
                json["rotation"] = json!(
                    local
                        .rotation
                        .to_array()
                        .map(|number| number.clamp(-1.0, 1.0))
                );
            }
            if local.scale != Vec3::ONE {
                json["scale"] = json!(local.scale.to_array());
            }
            if rest.is_hidden(node) {
                document.extend(&mut json, VISIBILITY, json!({"visible": false}));
            }
            document.add("nodes", json);
        }
        let mut roots = vec![0; skeleton.node_count()];
        for node in skeleton.depth_first() {
            roots[node] = skeleton.parent(node).map_or(node, |parent| roots[parent]);
        }
        let drawn = asset.model.parts().iter().map(|part| &part.node);
        Self {
            parents: nodes.map(|node| skeleton.parent(node)).collect(),
            shown: asset
                .scene_nodes
                .iter()
                .chain(drawn)
                .map(|&node| roots[node])
                .collect(),
            joined: BTreeSet::new(),
            roots,
        }
    }

    /// A new node that moves as `parent` does.
    pub fn add_helper(&mut self, parent: usize, document: &mut Document) -> usize {
        self.parents.push(Some(parent));
        document.add("nodes", json!({}))
    }

    /// A joint may be in a skin only once, so a helper stands in where it comes again.
    pub fn add_skin(&mut self, skin: &Skin, document: &mut Document) -> usize {
        let mut seen = BTreeSet::new();
        let joints = Vec::from_iter(skin.joints().iter().map(|&node| {
            if seen.insert(node) {
                node
            } else {
                self.add_helper(node, document)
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
        document.add(
            "skins",
            json!({"joints": joints, "inverseBindMatrices": matrices}),
        )
    }

    pub fn finish(mut self, document: &mut Document) {
        if !self.joined.is_empty() {
            self.parents.push(None);
            let top = document.add("nodes", json!({}));
            self.joined
                .iter()
                .for_each(|&root| self.parents[root] = Some(top));
            self.shown = &self.shown - &self.joined;
            self.shown.insert(top);
        }
        let mut children = vec![Vec::new(); self.parents.len()];
        for (node, parent) in self.parents.iter().enumerate() {
            if let Some(parent) = *parent {
                children[parent].push(node);
            }
        }
        for (node, children) in children
            .into_iter()
            .enumerate()
            .filter(|(_, children)| !children.is_empty())
        {
            document.item("nodes", node)["children"] = children.into();
        }
        let scene = if self.shown.is_empty() {
            json!({})
        } else {
            json!({"nodes": Value::from_iter(self.shown)})
        };
        document.add("scenes", scene);
    }
}
