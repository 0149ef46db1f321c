//! A tiny glTF character, which is quick to load and to draw.

/// One triangle, skinned to `tip`, which the clip `Lift` raises by 1 in 0.08 s. Its buffer is
/// `triangle.bin`, and its second scene has only the joints.
pub const GLTF: &str = r#"{
    "asset": {"version": "2.0", "generator": "tests"},
    "extensionsUsed": ["KHR_materials_unlit"],
    "scene": 0,
    "scenes": [{"nodes": [0, 2]}, {"nodes": [0]}],
    "nodes": [
        {"name": "root", "children": [1], "rotation": [0, 0, 0, 1]},
        {"name": "tip"},
        {"name": "body", "mesh": 0, "skin": 0}
    ],
    "skins": [{"joints": [0, 1]}],
    "materials": [{"name": "paint", "doubleSided": true, "extensions": {"KHR_materials_unlit": {}}}],
    "meshes": [{"extras": {"targetNames": ["swell"]}, "primitives": [{
        "attributes": {"POSITION": 0, "NORMAL": 1, "WEIGHTS_0": 2, "JOINTS_0": 5},
        "targets": [{"POSITION": 1}],
        "material": 0
    }]}],
    "animations": [{
        "name": "Lift",
        "samplers": [{"input": 3, "output": 4}],
        "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]
    }],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [1, 1, 0]},
        {"bufferView": 1, "componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 1], "max": [0, 0, 1]},
        {"bufferView": 2, "componentType": 5126, "type": "VEC4", "count": 3},
        {"bufferView": 3, "componentType": 5126, "type": "SCALAR", "count": 2, "min": [0], "max": [0.08]},
        {"bufferView": 4, "componentType": 5126, "type": "VEC3", "count": 2},
        {"bufferView": 5, "componentType": 5121, "type": "VEC4", "count": 3}
    ],
    "bufferViews": [
        {"buffer": 0, "byteOffset": 0, "byteLength": 36},
        {"buffer": 0, "byteOffset": 36, "byteLength": 36},
        {"buffer": 0, "byteOffset": 72, "byteLength": 48},
        {"buffer": 0, "byteOffset": 120, "byteLength": 8},
        {"buffer": 0, "byteOffset": 128, "byteLength": 24},
        {"buffer": 0, "byteOffset": 152, "byteLength": 12}
    ],
    "buffers": [{"uri": "triangle.bin", "byteLength": 164}]
}"#;

pub fn buffer() -> Vec<u8> {
    let positions = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let normals = [0.0, 0.0, 1.0].repeat(3);
    let weights = [1.0, 0.0, 0.0, 0.0].repeat(3);
    let times = [0.0, 0.08];
    let translations = [0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let joints = [1, 0, 0, 0].repeat(3);
    let floats = [&positions[..], &normals, &weights, &times, &translations].concat();
    let bytes = floats.into_iter().flat_map(f32::to_le_bytes);
    bytes.chain(joints).collect()
}

/// Loads, with the violation `unnormalised-rotation`.
pub fn repairable_gltf() -> String {
    GLTF.replace("[0, 0, 0, 1]", "[0, 0, 0, 2]")
}

/// Is refused, for a joint that does not exist.
pub fn invalid_gltf() -> String {
    GLTF.replace(r#""joints": [0, 1]"#, r#""joints": [0, 9]"#)
}
