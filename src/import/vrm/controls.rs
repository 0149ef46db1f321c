//! Which expressions a file has, and the helper nodes that hold their weights and the gaze.

use std::collections::HashSet;

use super::avatar::Version;
use crate::avatar::description::{MOST_EXPRESSIONS, PRESETS};
use crate::import::error::quoted;
use crate::import::gltf::document::Document;
use crate::import::gltf::extensions::VRM_ANIMATION;
use crate::import::gltf::json::Json;
use crate::math::Transform;
use crate::skeleton::controls::{CARRIER, EXPRESSIONS, GAZE, GAZE_WEIGHTS, RENAMED, SHOWN};
use crate::skeleton::{Node, Skeleton};

/// What a `.vrm` or a `.vrma` file says that its face has.
pub(in crate::import) struct Declared<'a> {
    pub expressions: Vec<(&'a str, Json<'a>)>,
    has_gaze: bool,
    /// The nodes whose channels a `.vrma` file gives a meaning, each with an expression's index or
    /// none for the gaze.
    pub carriers: Vec<(usize, Option<usize>)>,
}

impl<'a> Declared<'a> {
    pub fn read(document: &Document<'a, '_>) -> Self {
        let animation = document.root.extension(VRM_ANIMATION);
        let (all, has_gaze) = match Version::of(document.root) {
            Some(Version::Legacy(vrm)) => (
                legacy_expressions(document, vrm),
                vrm.get("firstPerson").exists(),
            ),
            Some(Version::Current(vrm)) => (expressions(vrm), vrm.get("lookAt").exists()),
            None => (expressions(animation), animation.get("lookAt").exists()),
        };
        let mut declared = Self {
            expressions: Vec::new(),
            has_gaze,
            carriers: Vec::new(),
        };
        let mut names = HashSet::new();
        for (name, json) in all {
            let fault = if name.is_empty() {
                "the expression has no name".to_owned()
            } else if declared.expressions.len() == MOST_EXPRESSIONS {
                format!("there are over {MOST_EXPRESSIONS} expressions")
            } else if !names.insert(name) {
                format!("an earlier expression is named {} too", quoted(name))
            } else {
                declared.expressions.push((name, json));
                continue;
            };
            document.tolerate::<()>(Err(json.invalid(fault)));
        }
        if Version::of(document.root).is_none() {
            declared.read_carriers(document, animation.get("lookAt"));
        }
        declared
    }

    fn read_carriers(&mut self, document: &Document, look_at: Json) {
        let expressions = self
            .expressions
            .iter()
            .enumerate()
            .map(|(index, &(_, json))| (json, Some(index)));
        for (json, expression) in expressions.chain(look_at.present().map(|json| (json, None))) {
            let node = document.nodes.index(json.get("node")).and_then(|node| {
                let is_taken =
                    expression.is_some() && self.carriers.iter().any(|&(other, _)| other == node);
                if is_taken {
                    Err(json.invalid("an earlier expression has this node"))
                } else {
                    Ok(node)
                }
            });
            self.carriers
                .extend(document.tolerate(node).map(|node| (node, expression)));
        }
    }

    /// Appends the controls, or uses those of a file that Sinew wrote.
    pub fn add_nodes(&self, document: &Document, nodes: &mut Vec<Node>) {
        if self.expressions.is_empty() && !self.has_gaze {
            return;
        }
        let bones = super::humanoid::read_bones(document.root);
        for &(node, _) in &self.carriers {
            let is_alone = !document.nodes.at(node).get("children").exists()
                && bones.iter().all(|&(_, bone)| bone != node);
            if is_alone
                && nodes[node]
                    .parent
                    .is_none_or(|parent| nodes[parent].name != CARRIER)
            {
                nodes.push(Node::new(CARRIER, nodes[node].parent, Transform::IDENTITY));
                nodes[node].parent = Some(nodes.len() - 1);
            }
        }
        let counts = [
            self.expressions.len(),
            GAZE_WEIGHTS.len(),
            self.expressions.len() + GAZE_WEIGHTS.len(),
        ];
        for (name, count) in [EXPRESSIONS, GAZE, SHOWN].into_iter().zip(counts) {
            let last = nodes.iter().rposition(|node| node.name == name);
            let spare = last.filter(|&node| !document.nodes.at(node).get("mesh").exists());
            let node = spare.unwrap_or_else(|| {
                nodes.push(Node::new(name, None, Transform::IDENTITY));
                nodes.len() - 1
            });
            nodes[node].morph_weights = vec![0.0; count];
        }
    }

    pub fn name_weights(&self, skeleton: &Skeleton) {
        if let Some(controls) = skeleton.controls() {
            let names = || self.expressions.iter().map(|&(name, _)| name);
            skeleton.name_morphs(controls.expressions, names());
            skeleton.name_morphs(controls.gaze, GAZE_WEIGHTS.into_iter());
            skeleton.name_morphs(controls.shown, names().chain(GAZE_WEIGHTS));
        }
    }
}

fn expressions(extension: Json<'_>) -> Vec<(&str, Json<'_>)> {
    let lists = ["preset", "custom"].map(|key| extension.get("expressions").get(key));
    lists
        .into_iter()
        .flat_map(Json::members)
        .map(|json| (json.key(), json))
        .collect()
}

/// One without a preset takes the preset of its name, unless another has that.
fn legacy_expressions<'a>(document: &Document, vrm: Json<'a>) -> Vec<(&'a str, Json<'a>)> {
    let preset = |text: &str| {
        let mut known = RENAMED.into_iter().chain(PRESETS.map(|name| (name, name)));
        known
            .find(|(old, _)| old.eq_ignore_ascii_case(text))
            .map(|(_, new)| new)
    };
    let declared = |group: &Json| preset(group.get("presetName").text()?);
    let groups = document.tolerate(vrm.get("blendShapeMaster").get("blendShapeGroups").items());
    let groups = Vec::from_iter(groups.into_iter().flatten());
    let mut taken = HashSet::<&str>::from_iter(groups.iter().filter_map(declared));
    let named = groups.into_iter().map(|group| {
        let by_name = || preset(group.name()).filter(|name| taken.insert(name));
        (
            declared(&group).or_else(by_name).unwrap_or(group.name()),
            group,
        )
    });
    named.collect()
}
