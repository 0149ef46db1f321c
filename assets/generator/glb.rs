//! Writes the character as binary glTF. Joint `i` is node `i`, and the mesh's node follows them.

use crate::clips::{Clip, RATE};
use crate::paint::MATERIALS;
use crate::skeleton::{self, HIPS, JOINTS, ROOT};
use crate::skin::{Skin, Vertex};
use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

const MESH_NODE: usize = JOINTS;

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const VERTEX_BUFFER: Option<u32> = Some(34962);
const INDEX_BUFFER: Option<u32> = Some(34963);

/// The binary chunk, with a view for each accessor.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn add(&mut self, bytes: &[u8], target: Option<u32>, mut accessor: Value) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = json!(target);
        }
        self.bytes.extend(bytes);
        pad(&mut self.bytes, 0);
        accessor["bufferView"] = json!(self.views.len());
        self.views.push(view);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(
        &mut self,
        target: Option<u32>,
        items: impl Iterator<Item = [f32; N]>,
    ) -> usize {
        let items: Vec<_> = items.collect();
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let mut accessor = json!({ "componentType": FLOAT, "type": kind, "count": items.len() });
        // Times and positions must state their bounds.
        if N <= 3 {
            let bound = |pick: fn(f32, f32) -> f32| -> Vec<_> {
                let column = |i| items.iter().map(|item| item[i]).reduce(pick);
                (0..N).map(column).collect()
            };
            accessor["min"] = json!(bound(f32::min));
            accessor["max"] = json!(bound(f32::max));
        }
        let bytes: Vec<_> = items
            .iter()
            .flatten()
            .flat_map(|x| x.to_le_bytes())
            .collect();
        self.add(&bytes, target, accessor)
    }
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}

pub fn encode(skin: &Skin, clips: &[Clip]) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let primitives: Vec<_> = (0..MATERIALS.len())
        .map(|material| primitive(&mut buffer, skin, material))
        .collect();
    let unbind = |joint| Mat4::from_translation(-skeleton::rest(joint)).to_cols_array();
    let inverse_binds = buffer.floats(None, (0..JOINTS).map(unbind));
    let animations: Vec<_> = clips.iter().map(|c| animation(&mut buffer, c)).collect();
    let materials = MATERIALS.map(|material| {
        let [red, green, blue] = material.colour;
        json!({
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, 1.0],
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
            },
        })
    });
    let mut nodes: Vec<_> = (0..JOINTS).map(joint_node).collect();
    nodes.push(json!({ "name": "Mannequin", "mesh": 0, "skin": 0 }));

    let document = json!({
        "asset": { "version": "2.0", "generator": "Sinew make-mannequin" },
        "scene": 0,
        "scenes": [{ "name": "Mannequin", "nodes": [ROOT, MESH_NODE] }],
        "nodes": nodes,
        "meshes": [{
            "name": "Mannequin",
            "primitives": primitives,
            "weights": [0.0],
            "extras": { "targetNames": ["Breath"] },
        }],
        "skins": [{
            "name": "Mannequin",
            "skeleton": ROOT,
            "joints": Vec::from_iter(0..JOINTS),
            "inverseBindMatrices": inverse_binds,
        }],
        "materials": materials,
        "animations": animations,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    container(&document, &buffer.bytes)
}

fn container(document: &Value, binary: &[u8]) -> Vec<u8> {
    let mut text = document.to_string().into_bytes();
    pad(&mut text, b' ');
    let word = |n: usize| (n as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + binary.len())];
    let mut file = header.concat();
    for (tag, chunk) in [(b"JSON", &text[..]), (b"BIN\0", binary)] {
        file.extend(word(chunk.len()));
        file.extend(tag);
        file.extend(chunk);
    }
    file
}

fn joint_node(joint: usize) -> Value {
    let translation = skeleton::offset(joint).to_array();
    let mut node = json!({ "name": skeleton::name(joint), "translation": translation });
    let children = (0..JOINTS).filter(|&child| skeleton::parent(child) == Some(joint));
    let children: Vec<_> = children.collect();
    if !children.is_empty() {
        node["children"] = json!(children);
    }
    node
}

/// The triangles of one material, with their own copy of the vertices they use.
fn primitive(buffer: &mut Buffer, skin: &Skin, material: usize) -> Value {
    let mut vertices: Vec<&Vertex> = Vec::new();
    let mut renumbered = vec![None; skin.vertices.len()];
    let mut indices = Vec::new();
    let triangles = skin.triangles.iter().filter(|t| t.1 == material);
    for corner in triangles.flat_map(|t| t.0) {
        let index = renumbered[corner].get_or_insert_with(|| {
            vertices.push(&skin.vertices[corner]);
            u16::try_from(vertices.len() - 1).expect("the skin fits 16-bit indices")
        });
        indices.extend(index.to_le_bytes());
    }

    let mut vectors = |get: fn(&Vertex) -> Vec3| {
        buffer.floats(VERTEX_BUFFER, vertices.iter().map(|v| get(v).to_array()))
    };
    let position = vectors(|v| v.position);
    let normal = vectors(|v| v.normal);
    let breath = json!({ "POSITION": vectors(|v| v.breath.0), "NORMAL": vectors(|v| v.breath.1) });
    let weights = buffer.floats(VERTEX_BUFFER, vertices.iter().map(|v| v.weights));
    let joints: Vec<_> = vertices.iter().flat_map(|v| v.joints).collect();
    let accessor =
        json!({ "componentType": UNSIGNED_BYTE, "type": "VEC4", "count": vertices.len() });
    let joints = buffer.add(&joints, VERTEX_BUFFER, accessor);
    let accessor =
        json!({ "componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": indices.len() / 2 });
    json!({
        "attributes": {
            "POSITION": position,
            "NORMAL": normal,
            "JOINTS_0": joints,
            "WEIGHTS_0": weights,
        },
        "targets": [breath],
        "indices": buffer.add(&indices, INDEX_BUFFER, accessor),
        "material": material,
    })
}

fn animation(buffer: &mut Buffer, clip: &Clip) -> Value {
    let keys = &clip.keys;
    let times = buffer.floats(None, (0..keys.len()).map(|frame| [frame as f32 / RATE]));
    let mut samplers = Vec::new();
    let mut channels = Vec::new();
    let mut channel = |node: usize, path: &str, output: usize| {
        let target = json!({ "node": node, "path": path });
        channels.push(json!({ "sampler": samplers.len(), "target": target }));
        samplers.push(json!({ "input": times, "output": output, "interpolation": "LINEAR" }));
    };

    if keys.iter().any(|key| key.root != Vec3::ZERO) {
        let path = keys.iter().map(|key| key.root.to_array());
        channel(ROOT, "translation", buffer.floats(None, path));
    }
    let path = keys.iter().map(|key| key.hips.to_array());
    channel(HIPS, "translation", buffer.floats(None, path));
    let turns = keys.iter().any(|key| key.rotations[ROOT] != Quat::IDENTITY);
    let first = if turns { ROOT } else { HIPS };
    for joint in first..JOINTS {
        // Neighbouring keys stay in one hemisphere, for players that do not check.
        let rotations = keys.iter().scan(Quat::IDENTITY, |previous, key| {
            let q = key.rotations[joint];
            *previous = if previous.dot(q) < 0.0 { -q } else { q };
            Some(previous.to_array())
        });
        channel(joint, "rotation", buffer.floats(None, rotations));
    }
    if keys.iter().any(|key| key.breath != 0.0) {
        let weights = keys.iter().map(|key| [key.breath]);
        channel(MESH_NODE, "weights", buffer.floats(None, weights));
    }
    json!({ "name": clip.name, "samplers": samplers, "channels": channels })
}
