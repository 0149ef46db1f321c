//! Meshes, and the nodes that hold them.

use std::collections::{BTreeMap, HashMap};

use bytemuck::cast_slice;
use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::document::{Document, Usage, bare_accessor, named};
use super::nodes::Tree;
use crate::error::{Error, require};
use crate::mesh::{Material, MeshData, MorphDelta, SkinningMethod, Topology};
use crate::model::{Distinct, Model, Part};
use crate::pose::Pose;

/// For each of the skeleton's nodes with morph targets, the nodes that hold its meshes.
pub(super) type Holders = BTreeMap<usize, Vec<usize>>;

/// A node has one skin, so its parts with any other go to helpers below it.
pub(super) fn write(
    model: &Model,
    materials: &Distinct<'_, Material>,
    tree: &mut Tree,
    document: &mut Document,
) -> Result<Holders, Error> {
    let skeleton = model.skeleton();
    let data = model.distinct_meshes();
    let mut skins = Vec::new();
    for skin in model.skins() {
        require!(
            skin.joints().len() <= 1 << 16,
            "a skin",
            "it has more than 65,536 joints"
        );
        skins.push((!skin.joints().is_empty()).then(|| tree.add_skin(skin, document)));
    }
    let mut groups: BTreeMap<(usize, Option<usize>), Vec<&Part>> = BTreeMap::new();
    for part in model.parts() {
        if part.mesh.data().indices.is_empty() {
            document.warn(format_args!(
                "a mesh of {:?} has nothing to draw, and is left out",
                skeleton.name(part.node)
            ));
        } else {
            groups.entry((part.node, part.skin)).or_default().push(part);
        }
    }
    let mut holders = Holders::new();
    let rest = Pose::new(skeleton);
    let mut written: HashMap<(Vec<usize>, usize, bool), usize> = HashMap::new();
    let mut before = None;
    for ((node, skin), parts) in groups {
        let weights = rest.morph_weights(node);
        let key = (
            parts
                .iter()
                .map(|part| data.index(part.mesh.data()))
                .collect(),
            weights.len(),
            skin.is_some(),
        );
        let mesh = *written.entry(key).or_insert_with(|| {
            let mut mesh = named(skeleton.name(node));
            let primitive = |part: &&Part| {
                primitive(
                    part.mesh.data(),
                    skin.is_some(),
                    weights.len(),
                    materials,
                    document,
                )
            };
            mesh["primitives"] = parts.iter().map(primitive).collect();
            if !weights.is_empty() {
                mesh["extras"]["targetNames"] = (0..weights.len())
                    .map(|index| skeleton.morph_name(node, index))
                    .collect();
            }
            document.add("meshes", mesh)
        });
        let holder = if before.replace(node) == Some(node) {
            tree.add_helper(node, document)
        } else {
            node
        };
        let json = document.item("nodes", holder);
        json["mesh"] = json!(mesh);
        if let Some(skin) = skin.and_then(|skin| skins[skin]) {
            json["skin"] = json!(skin);
        }
        if !weights.is_empty() {
            json["weights"] = json!(weights);
            holders.entry(node).or_default().push(holder);
        }
    }
    Ok(holders)
}

fn primitive(
    data: &MeshData,
    is_skinned: bool,
    targets: usize,
    materials: &Distinct<'_, Material>,
    document: &mut Document,
) -> Value {
    let mode = match data.topology {
        Topology::Points => 0,
        Topology::Lines => 1,
        Topology::Triangles => 4,
    };
    // The largest value of an index's type would restart a strip.
    let indices = if data.positions.len() < usize::from(u16::MAX) {
        document.accessor(
            &Vec::from_iter(data.indices.iter().map(|&index| index as u16)),
            1,
            Some(Usage::Indices),
        )
    } else {
        document.accessor(&data.indices, 1, Some(Usage::Indices))
    };
    let mut json = json!({"mode": mode, "indices": indices, "material": materials.index(&data.material), "attributes": attributes(data, document)});
    if is_skinned {
        add_influences(data, &mut json["attributes"], document);
    }
    if data.skinning != SkinningMethod::Linear {
        document.warn("dual-quaternion skinning is written as linear, the only kind that glTF has");
    }
    if targets > 0 {
        let deltas = |index: usize| {
            data.morph_targets
                .get(index)
                .map_or(&[][..], |target| &target.deltas)
        };
        json["targets"] = (0..targets)
            .map(|index| morph_target(data, deltas(index), document))
            .collect();
    }
    json
}

/// Normals and tangents must be of unit length, and every set of coordinates that is used must exist.
fn attributes(data: &MeshData, document: &mut Document) -> Value {
    let mut json = json!({});
    let normals = Vec::from_iter(
        data.normals
            .iter()
            .map(|normal| normal.normalize_or(Vec3::Y)),
    );
    let tangents = Vec::from_iter(data.tangents.iter().zip(&normals).map(|(tangent, normal)| {
        tangent
            .truncate()
            .normalize_or(normal.any_orthonormal_vector())
            .extend(tangent.w.signum())
    }));
    let colors = Vec::from_iter(
        data.colors
            .iter()
            .map(|color| color.clamp(Vec4::ZERO, Vec4::ONE)),
    );
    let used = data.material.textures().map(|texture| texture.uv_set + 1);
    let sets = used
        .chain((1..=2).filter(|&count| !data.uvs[count - 1].is_empty()))
        .max()
        .unwrap_or(0)
        .min(2);
    let zeros = vec![
        0.0;
        if data.uvs[..sets].iter().any(Vec::is_empty) {
            2 * data.positions.len()
        } else {
            0
        }
    ];
    let uvs = |set: usize| match cast_slice(&data.uvs[set]) {
        [] if set < sets => &zeros[..],
        own => own,
    };
    let all: [(&str, &[f32], usize); 6] = [
        ("POSITION", cast_slice(&data.positions), 3),
        ("NORMAL", cast_slice(&normals), 3),
        ("TANGENT", cast_slice(&tangents), 4),
        ("TEXCOORD_0", uvs(0), 2),
        ("TEXCOORD_1", uvs(1), 2),
        ("COLOR_0", cast_slice(&colors), 4),
    ];
    for (name, numbers, width) in all
        .into_iter()
        .filter(|(_, numbers, _)| !numbers.is_empty())
    {
        let accessor = document.accessor(numbers, width, Some(Usage::Vertices));
        if name == "POSITION" {
            document.bound(accessor, numbers, width);
        }
        json[name] = json!(accessor);
    }
    json
}

/// A vertex may name a joint only once, and one without weight must be 0.
fn add_influences(data: &MeshData, attributes: &mut Value, document: &mut Document) {
    let sets = data.influences.len().max(1);
    let mut joints = vec![Vec::<u16>::new(); sets];
    let mut weights = vec![Vec::<f32>::new(); sets];
    let mut own: Vec<(u32, f32)> = Vec::new();
    for vertex in 0..data.positions.len() {
        own.clear();
        let all = data
            .influences
            .iter()
            .flat_map(|set| set[vertex].joints.into_iter().zip(set[vertex].weights));
        for (joint, weight) in all.filter(|&(_, weight)| weight > 0.0) {
            match own.iter_mut().find(|(known, _)| *known == joint) {
                Some((_, sum)) => *sum += weight,
                None => own.push((joint, weight)),
            }
        }
        if own.is_empty() {
            own.push((0, 1.0));
        }
        own.resize(4 * sets, (0, 0.0));
        for (place, &(joint, weight)) in own.iter().enumerate() {
            joints[place / 4].push(joint as u16);
            weights[place / 4].push(weight);
        }
    }
    for set in 0..sets {
        attributes[format!("JOINTS_{set}")] =
            json!(document.accessor(&joints[set], 4, Some(Usage::Vertices)));
        attributes[format!("WEIGHTS_{set}")] =
            json!(document.accessor(&weights[set], 4, Some(Usage::Vertices)));
    }
}

/// Sparse, as the deltas are.
fn morph_target(data: &MeshData, deltas: &[MorphDelta], document: &mut Document) -> Value {
    let vertices = Vec::from_iter(deltas.iter().map(|delta| delta.vertex));
    let indices = (!deltas.is_empty()).then(|| document.view(cast_slice(&vertices), None));
    let moves =
        |part: fn(&MorphDelta) -> Vec3| deltas.iter().any(|delta| part(delta) != Vec3::ZERO);
    let mut json = json!({});
    let mut add = |name: &str, part: fn(&MorphDelta) -> Vec3| {
        let mut values = Vec::from_iter(deltas.iter().map(part));
        let mut accessor = bare_accessor::<f32>(data.positions.len(), 3);
        if let Some(indices) = indices {
            accessor["sparse"] = json!({
                "count": deltas.len(),
                "indices": {"bufferView": indices, "componentType": 5125},
                "values": {"bufferView": document.view(cast_slice(&values), None)},
            });
        }
        let accessor = document.add("accessors", accessor);
        values.extend((deltas.len() < data.positions.len()).then_some(Vec3::ZERO));
        document.bound(accessor, cast_slice(&values), 3);
        json[name] = json!(accessor);
    };
    add("POSITION", |delta| delta.position);
    if !data.normals.is_empty() && moves(|delta| delta.normal) {
        add("NORMAL", |delta| delta.normal);
    }
    if !data.normals.is_empty() && !data.tangents.is_empty() && moves(|delta| delta.tangent) {
        add("TANGENT", |delta| delta.tangent);
    }
    json
}
