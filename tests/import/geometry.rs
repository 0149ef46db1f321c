use serde_json::json;
use sinew::glam::{Mat4, Vec3, Vec4};
use sinew::import::Subject;
use sinew::mesh::Topology::{Lines, Points, Triangles};

use crate::support::{Gltf, assert_near, first_mesh, kinds, positions_at};

#[test]
fn every_component_type_is_read_plain_and_normalised() {
    fn read<T: bytemuck::Pod>(numbers: [T; 3], normalized: bool) -> Vec3 {
        let mut file = Gltf::triangle();
        file.attribute("POSITION", "VEC3", &numbers.repeat(3))["normalized"] = normalized.into();
        first_mesh(&file.load()).positions[2]
    }
    assert_near(read([-128_i8, 127, 0], true), [-1.0, 1.0, 0.0]);
    assert_near(read([-128_i8, 127, 0], false), [-128.0, 127.0, 0.0]);
    assert_near(read([255_u8, 51, 0], true), [1.0, 0.2, 0.0]);
    assert_near(read([-32768_i16, 32767, 0], true), [-1.0, 1.0, 0.0]);
    assert_near(read([65535_u16, 13107, 0], true), [1.0, 0.2, 0.0]);
    assert_near(read([65535_u16, 7, 0], false), [65535.0, 7.0, 0.0]);
    assert_near(read([70000_u32, 7, 0], false), [70000.0, 7.0, 0.0]);
}

#[test]
fn strides_offsets_and_sparse_blocks_combine() {
    let mut file = Gltf::triangle();
    // The last element has no padding after it.
    let dense = file.view(&[9, 1, 2, 3, 9, 4, 5, 6, 9, 7, 8, 9]);
    file.json["bufferViews"][dense]["byteStride"] = 4.into();
    let patch = file.view(&[1, 0, 40, 50, 60]);
    file.json["accessors"][0] = json!({
        "bufferView": dense, "byteOffset": 1, "componentType": 5121, "type": "VEC3", "count": 3,
        "sparse": {
            "count": 1,
            "indices": {"bufferView": patch, "componentType": 5123},
            "values": {"bufferView": patch, "byteOffset": 2},
        },
    });
    let read = |file: &Gltf| {
        positions_at(&file.load(), 0.0)
            .iter()
            .map(|p| p.y)
            .collect::<Vec<_>>()
    };
    assert_eq!(read(&file), [2.0, 50.0, 8.0]);
    file.json["accessors"][0]["bufferView"].take();
    assert_eq!(read(&file), [0.0, 50.0, 0.0]);
    file.json["accessors"][0]["count"] = 1.into();
    assert_eq!(file.refusal().place(), Some("accessors[0].sparse.indices"));
}

#[test]
fn every_mode_becomes_a_list() {
    let lists: [(_, &[u32]); 7] = [
        (Points, &[0, 1, 2, 3]),
        (Lines, &[0, 1, 2, 3]),
        (Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (Lines, &[0, 1, 1, 2, 2, 3]),
        (Triangles, &[0, 1, 2]),
        (Triangles, &[0, 1, 2, 1, 3, 2]),
        (Triangles, &[1, 2, 0, 2, 3, 0]),
    ];
    for (mode, wanted) in lists.into_iter().enumerate() {
        let mut file = Gltf::triangle();
        file.attribute("POSITION", "VEC3", &[0.0_f32; 12]);
        file.primitive()["mode"] = mode.into();
        let import = file.load();
        let mesh = first_mesh(&import);
        assert_eq!((mesh.topology, &mesh.indices[..]), wanted, "mode {mode}");
        file.primitive()["indices"] = file.accessor::<u8>("SCALAR", &[]).into();
        assert_eq!(first_mesh(&file.load()).indices, [0_u32; 0], "mode {mode}");
    }
}

#[test]
fn a_skin_applies_its_inverse_binds_and_not_its_node() {
    let mut file = Gltf::rig();
    file.json["nodes"][0]["translation"] = json!([50, 0, 0]);
    let binds = [
        Mat4::IDENTITY,
        Mat4::from_translation(Vec3::NEG_Y),
        Mat4::ZERO,
    ];
    let accessor = file.accessor::<f32>("MAT4", bytemuck::cast_slice(&binds));
    file.json["skins"][0]["inverseBindMatrices"] = accessor.into();
    assert_near(positions_at(&file.load(), 0.5)[2], [0.0, 0.0, 0.5]);
    file.json["accessors"][accessor]["count"] = 1.into();
    assert_eq!(file.refusal().place(), Some("skins[0].inverseBindMatrices"));
}

#[test]
fn a_mesh_is_shared_between_skins_and_is_rigid_without_one() {
    let mut file = Gltf::rig();
    file.push("skins", json!({"joints": [2, 1]}));
    file.push("nodes", json!({"mesh": 0, "skin": 1}));
    file.push("nodes", json!({"mesh": 0, "translation": [5, 0, 0]}));
    file.json["scenes"][0]["nodes"] = json!([0, 1, 3, 4]);
    let import = file.load();
    let parts = import.model().parts();
    assert!(std::ptr::eq(parts[0].mesh.data(), parts[1].mesh.data()));
    let positions = positions_at(&import, 1.0);
    assert_near(positions[2], [0.0, 1.0, 1.0]);
    assert_near(positions[5], [0.0, 1.0, 0.0]);
    assert_near(positions[8], [5.0, 1.0, 0.0]);
    assert_eq!(kinds(import.warnings()), ["weights-without-skin"]);
}

#[test]
fn bad_weights_are_repaired_and_traced_to_their_vertex() {
    let mut file = Gltf::rig();
    file.attribute(
        "JOINTS_0",
        "VEC4",
        &[0_u16, 1, 900, 0, 900, 0, 0, 0, 0, 1, 0, 0],
    );
    let weights = [[1.0_f32, 3.0, 0.0, 0.0], [0.0; 4], [-0.5, 1.0, 0.0, 0.0]];
    file.attribute("WEIGHTS_0", "VEC4", weights.as_flattened());
    let import = file.load();
    let heights: Vec<f32> = positions_at(&import, 1.0).iter().map(|p| p.z).collect();
    assert_eq!(heights, [0.75, 0.0, 1.0]);
    let found: Vec<_> = import
        .warnings()
        .iter()
        .map(|w| (w.kind(), w.subject()))
        .collect();
    let vertex = |subject| match subject {
        Subject::Vertex {
            part: 0, vertex, ..
        } => Some(vertex),
        _ => None,
    };
    let found: Vec<_> = found
        .into_iter()
        .map(|(kind, subject)| (kind, vertex(subject)))
        .collect();
    let about = |kind, vertex| (kind, Some(vertex));
    assert_eq!(
        found,
        [
            about("unweighted-vertices", 1),
            about("negative-weights", 2),
            about("weight-sum", 0)
        ]
    );
}

#[test]
fn morph_targets_keep_names_weights_and_only_the_vertices_that_move() {
    let mut file = Gltf::triangle();
    file.attribute("NORMAL", "VEC3", &[1.0_f32; 9]);
    let turns = file.accessor("VEC3", &[0.0_f32, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0]);
    let nothing = file.push(
        "accessors",
        json!({"componentType": 5126, "type": "VEC3", "count": 3}),
    );
    file.primitive()["targets"] = json!([{"POSITION": 0, "NORMAL": turns}, {"POSITION": nothing}]);
    file.json["meshes"][0]["extras"] = json!({"targetNames": ["smile"]});
    file.json["meshes"][0]["weights"] = json!([0.5, 0]);
    let import = file.load();
    let targets = &first_mesh(&import).morph_targets;
    let summary: Vec<_> = targets
        .iter()
        .map(|t| (t.name.as_str(), t.deltas.len()))
        .collect();
    assert_eq!(summary, [("smile", 2), ("", 0)]);
    let delta = targets[0].deltas[0];
    assert_eq!(
        (delta.vertex, delta.position, delta.normal),
        (1, Vec3::X, 2.0 * Vec3::Z)
    );
    assert_near(positions_at(&import, 0.0)[1], [1.5, 0.0, 0.0]);
    file.json["nodes"][0]["weights"] = json!([2]);
    assert_near(positions_at(&file.load(), 0.0)[1], [3.0, 0.0, 0.0]);
    assert_eq!(kinds(file.load().warnings()), ["morph-count"]);
}

#[test]
fn an_empty_primitive_is_left_out_and_the_next_keeps_its_index() {
    let mut file = Gltf::triangle();
    file.attribute("COLOR_0", "VEC3", &[255_u8, 0, 51].repeat(3));
    file.attribute("NORMAL", "VEC3", &[f32::NAN; 9]);
    file.json["meshes"][0]["primitives"] = json!([{"attributes": {}}, file.primitive()]);
    let import = file.load();
    assert_eq!(import.model().parts()[0].primitive, 1);
    assert_eq!(
        first_mesh(&import).colors,
        [Vec4::new(1.0, 0.0, 0.2, 1.0); 3]
    );
    assert_eq!(
        kinds(import.warnings()),
        ["empty-primitive", "attribute-not-finite"]
    );
}
