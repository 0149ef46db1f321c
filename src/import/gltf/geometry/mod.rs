//! Builds the scene's parts, decoding each mesh once however many nodes use it.

mod attributes;
mod influences;
mod morphs;
mod primitive;
mod topology;

use std::collections::HashMap;

use super::document::Document;
use super::look::Materials;
use super::nodes::Nodes;
use super::scene::Scene;
use crate::import::error::Result;
use crate::import::fault;
use crate::import::problem::Subject;
use crate::mesh::Mesh;
use crate::model::Part;
use crate::skin::Skin;
use primitive::Primitive;

/// The skin with the fewest joints among those that move a mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SmallestSkin {
    joint_count: usize,
    index: usize,
}

/// A node of the scene that has a mesh.
#[derive(Clone, Copy)]
struct Holder {
    node: usize,
    mesh: usize,
    skin: Option<usize>,
}

/// The scene's parts, and for each the index of its mesh in the file.
pub(super) fn read_parts(
    document: &Document,
    scene: &Scene,
    nodes: &Nodes,
    skins: &[Skin],
    materials: &Materials,
) -> Result<(Vec<Part>, Vec<usize>)> {
    let holders = read_holders(document, scene)?;
    let smallest_skins = smallest_skins(&holders, skins);
    // A mesh that is used both with a skin and without is decoded in both forms.
    let mut decoded: HashMap<(usize, usize, bool), Option<Mesh>> = HashMap::new();
    let mut parts = Vec::new();
    let mut part_meshes = Vec::new();
    for Holder { node, mesh, skin } in holders {
        let mesh_json = document.meshes.at(mesh);
        let carriers = nodes
            .instances
            .get(&node)
            .cloned()
            .unwrap_or(node..node + 1);
        if carriers.is_empty() {
            continue;
        }
        for (index, json) in mesh_json.get("primitives").items()?.enumerate() {
            let key = (mesh, index, skin.is_some());
            let built = match decoded.get(&key) {
                Some(built) => built.clone(),
                None => {
                    let primitive = Primitive {
                        document,
                        mesh: mesh_json,
                        json,
                        part: parts.len(),
                    };
                    let built = primitive.read(skin.map(|_| smallest_skins[&mesh]), materials)?;
                    decoded.entry(key).or_insert(built).clone()
                }
            };
            let Some(built) = built else { continue };
            let weighted = !built.data().influences.is_empty();
            let mismatch = match (skin, json.get("attributes").get("JOINTS_0").set()) {
                (Some(_), _) if !weighted => Some((&fault::SKIN_MISMATCH, "a skin but no weights")),
                (None, Some(_)) => Some((&fault::NO_SKIN, "weights but no skin")),
                _ => None,
            };
            if let Some((fault, has)) = mismatch {
                let message = format_args!("the mesh has {has}, so it follows its node rigidly");
                let place = document.nodes.at(node);
                document.warn_about(Subject::Part(parts.len()), 1, fault, place, message);
            }
            parts.extend(carriers.clone().map(|carrier| Part {
                node: carrier,
                primitive: index,
                mesh: built.clone(),
                skin: skin.filter(|_| weighted),
            }));
            part_meshes.resize(parts.len(), mesh);
        }
    }
    Ok((parts, part_meshes))
}

fn read_holders(document: &Document, scene: &Scene) -> Result<Vec<Holder>> {
    let mut holders = Vec::new();
    for &node in &scene.nodes {
        let json = document.nodes.at(node);
        if let Some(mesh) = json.get("mesh").present() {
            let skin = json.get("skin").set().map(|s| document.skins.index(s));
            holders.push(Holder {
                node,
                mesh: document.meshes.index(mesh)?,
                skin: skin.transpose()?,
            });
        }
    }
    Ok(holders)
}

fn smallest_skins(holders: &[Holder], skins: &[Skin]) -> HashMap<usize, SmallestSkin> {
    let mut smallest = HashMap::new();
    for holder in holders {
        if let Some(index) = holder.skin {
            let joint_count = skins[index].joints().len();
            let skin = SmallestSkin { joint_count, index };
            let known = smallest.entry(holder.mesh).or_insert(skin);
            *known = skin.min(*known);
        }
    }
    smallest
}
