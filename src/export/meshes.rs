//! Meshes, and the nodes that hold them.

use std::collections::{BTreeMap, HashMap};

use bytemuck::cast_slice;
use glam::{Vec3, Vec4};
use gltf::json::accessor::{ComponentType, IndexComponentType, sparse};
use gltf::json::buffer::Target::{ArrayBuffer, ElementArrayBuffer};
use gltf::json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Accessor, Index, Mesh};
use serde_json::json;

use super::document::{Output, bare_accessor, index, name};
use super::materials::Materials;
use super::nodes::Tree;
use crate::asset::original::Original;
use crate::error::{Error, require};
use crate::mesh::{MeshData, MorphDelta, SkinningMethod, Topology};
use crate::model::{Model, Part};
use crate::pose::Pose;

type Attributes = BTreeMap<Checked<Semantic>, Index<Accessor>>;

/// For each of the skeleton's nodes with morph targets, the nodes that hold its meshes.
pub(super) type Holders = BTreeMap<usize, Vec<usize>>;

/// Writes the skins and parts that the document lacks. A node has one skin, so its parts with any other go to
/// helpers below it.
pub(super) fn write(
    model: &Model,
    carried: Option<&Original>,
    materials: &Materials<'_>,
    tree: &mut Tree,
    document: &mut Output,
) -> Result<Holders, Error> {
    let skeleton = model.skeleton();
    let data = model.distinct_meshes();
    let old_skins = carried.map_or(0, |original| original.model.skins().len());
    let old_parts = carried.map_or(0, |original| original.model.parts().len());
    let mut skins = Vec::from_iter((0..old_skins).map(index).map(Some));
    for skin in &model.skins()[old_skins..] {
        require!(
            skin.joints().len() <= 1 << 16,
            "a skin",
            "it has more than 65,536 joints"
        );
        skins.push((!skin.joints().is_empty()).then(|| tree.add_skin(skin, document)));
    }
    let mut groups: BTreeMap<(usize, Option<usize>), Vec<&Part>> = BTreeMap::new();
    for part in &model.parts()[old_parts..] {
        if part.mesh.data().indices.is_empty() {
            document.warn(format_args!(
                "a mesh of {:?} has nothing to draw, and is left out",
                skeleton.name(part.node)
            ));
        } else {
            groups.entry((part.node, part.skin)).or_default().push(part);
        }
    }
    let old_holders = carried.iter().flat_map(|original| &original.mesh_nodes);
    let mut holders: Holders = old_holders
        .filter(|&&node| !skeleton.morph_range(node).is_empty())
        .map(|&node| (node, vec![node]))
        .collect();
    let rest = Pose::new(skeleton);
    let mut written: HashMap<(Vec<usize>, usize, bool), Index<Mesh>> = HashMap::new();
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
            let primitive = |part: &&Part| {
                primitive(
                    part.mesh.data(),
                    skin.is_some(),
                    weights.len(),
                    materials,
                    document,
                )
            };
            let primitives = parts.iter().map(primitive).collect();
            let mesh = document.add(Mesh {
                name: name(skeleton.name(node)),
                primitives,
                // Bevy reads these, and not the node's.
                weights: (!weights.is_empty()).then(|| weights.to_vec()),
                extensions: None,
                extras: None,
            });
            if !weights.is_empty() {
                document.root["meshes"][mesh.value()]["extras"]["targetNames"] =
                    skeleton.morph_names(node).collect();
            }
            mesh
        });
        let holder = if document.node(node).get("mesh").is_some() {
            tree.add_helper(node, document)
        } else {
            node
        };
        let json = document.node(holder);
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
    materials: &Materials<'_>,
    document: &mut Output,
) -> Primitive {
    let mode = match data.topology {
        Topology::Points => Mode::Points,
        Topology::Lines => Mode::Lines,
        Topology::Triangles => Mode::Triangles,
    };
    // The largest value of an index's type would restart a strip.
    let indices = if data.positions.len() < usize::from(u16::MAX) {
        document.accessor(
            &Vec::from_iter(data.indices.iter().map(|&index| index as u16)),
            1,
            Some(ElementArrayBuffer),
        )
    } else {
        document.accessor(&data.indices, 1, Some(ElementArrayBuffer))
    };
    let mut attributes = attributes(data, document);
    if is_skinned {
        add_influences(data, &mut attributes, document);
    }
    if data.skinning != SkinningMethod::Linear {
        document.warn("dual-quaternion skinning is written as linear, the only kind that glTF has");
    }
    let target = |index: usize| {
        let target = data.morph_targets.get(index);
        morph_target(data, target.map_or(&[], |own| &own.deltas), document)
    };
    Primitive {
        mode: Valid(mode),
        indices: Some(indices),
        material: Some(materials.index(&data.material)),
        attributes,
        targets: (targets > 0).then(|| (0..targets).map(target).collect()),
        extensions: None,
        extras: None,
    }
}

/// Normals and tangents must be of unit length, and every set of coordinates that is used must exist.
fn attributes(data: &MeshData, document: &mut Output) -> Attributes {
    let mut attributes = Attributes::new();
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
    let all: [(Semantic, &[f32], usize); 6] = [
        (Semantic::Positions, cast_slice(&data.positions), 3),
        (Semantic::Normals, cast_slice(&normals), 3),
        (Semantic::Tangents, cast_slice(&tangents), 4),
        (Semantic::TexCoords(0), uvs(0), 2),
        (Semantic::TexCoords(1), uvs(1), 2),
        (Semantic::Colors(0), cast_slice(&colors), 4),
    ];
    for (semantic, numbers, width) in all
        .into_iter()
        .filter(|(_, numbers, _)| !numbers.is_empty())
    {
        let accessor = document.accessor(numbers, width, Some(ArrayBuffer));
        if semantic == Semantic::Positions {
            document.bound(accessor, numbers, width);
        }
        attributes.insert(Valid(semantic), accessor);
    }
    attributes
}

/// A vertex may name a joint only once, and one without weight must be 0. The heaviest come first, for the programs
/// that read only four.
fn add_influences(data: &MeshData, attributes: &mut Attributes, document: &mut Output) {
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
        own.sort_by(|a, b| b.1.total_cmp(&a.1));
        own.resize(4 * sets, (0, 0.0));
        for (place, &(joint, weight)) in own.iter().enumerate() {
            joints[place / 4].push(joint as u16);
            weights[place / 4].push(weight);
        }
    }
    for (set, (joints, weights)) in (0..).zip(joints.iter().zip(&weights)) {
        let joints = document.accessor(joints, 4, Some(ArrayBuffer));
        let weights = document.accessor(weights, 4, Some(ArrayBuffer));
        attributes.insert(Valid(Semantic::Joints(set)), joints);
        attributes.insert(Valid(Semantic::Weights(set)), weights);
    }
}

/// Sparse, as the deltas are. The `gltf` crate refuses an accessor without data, so a target that moves nothing gets
/// one delta of zero.
fn morph_target(data: &MeshData, deltas: &[MorphDelta], document: &mut Output) -> MorphTarget {
    let mut vertices = Vec::from_iter(deltas.iter().map(|delta| delta.vertex));
    vertices.resize(vertices.len().max(1), 0);
    let indices = document.view(cast_slice(&vertices), None);
    let moves =
        |part: fn(&MorphDelta) -> Vec3| deltas.iter().any(|delta| part(delta) != Vec3::ZERO);
    let mut add = |part: fn(&MorphDelta) -> Vec3| {
        let mut values = Vec::from_iter(deltas.iter().map(part));
        values.resize(vertices.len(), Vec3::ZERO);
        let sparse = sparse::Sparse {
            count: vertices.len().into(),
            indices: sparse::Indices {
                buffer_view: indices,
                byte_offset: Default::default(),
                component_type: Valid(IndexComponentType(ComponentType::U32)),
                extensions: None,
                extras: None,
            },
            values: sparse::Values {
                buffer_view: document.view(cast_slice(&values), None),
                byte_offset: Default::default(),
                extensions: None,
                extras: None,
            },
            extensions: None,
            extras: None,
        };
        let accessor = document.add(Accessor {
            sparse: Some(sparse),
            ..bare_accessor::<f32>(data.positions.len(), 3)
        });
        values.extend((vertices.len() < data.positions.len()).then_some(Vec3::ZERO));
        document.bound(accessor, cast_slice(&values), 3);
        accessor
    };
    let has_normals = !data.normals.is_empty();
    let has_tangents = has_normals && !data.tangents.is_empty();
    MorphTarget {
        positions: Some(add(|delta| delta.position)),
        normals: (has_normals && moves(|delta| delta.normal)).then(|| add(|delta| delta.normal)),
        tangents: (has_tangents && moves(|delta| delta.tangent))
            .then(|| add(|delta| delta.tangent)),
    }
}
