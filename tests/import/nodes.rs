use serde_json::json;
use sinew::ModelPose;
use sinew::glam::{Affine3A, Mat4, Vec3};
use sinew::import::Loader;

use crate::support::{Gltf, assert_near, kinds, pose_at, positions_at};

#[test]
fn any_affine_matrix_stays_exact() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        // Few values, so that mirrors, repeated axes and flat matrices all come up.
        let numbers = std::array::from_fn(|_| random.usize(..5) as f32 - 2.0);
        let matrix = Affine3A::from_cols_array(&numbers);
        let mut file = Gltf::empty();
        file.json["nodes"] = json!([
            {"matrix": Mat4::from(matrix).to_cols_array()},
            {"children": [0], "translation": [0, 0, 5]},
        ]);
        let import = file.load();
        let found = ModelPose::new(&pose_at(&import, 0.0)).transform(0);
        let wanted = Affine3A::from_translation(5.0 * Vec3::Z) * matrix;
        assert!(found.abs_diff_eq(wanted, 1e-5), "{found} is not {wanted}");
        assert_eq!(import.scene_nodes(), [0, 1]);
    }
}

#[test]
fn only_shear_adds_a_helper_node() {
    for (lean, nodes, warnings) in [(0, 1, &[][..]), (1, 2, &["sheared-matrix"])] {
        let mut file = Gltf::triangle();
        file.json["nodes"][0]["matrix"] =
            json!([-2, 0, 0, 0, lean, 3, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1]);
        let import = file.load();
        assert_eq!(import.model().skeleton().node_count(), nodes);
        assert_eq!(kinds(import.warnings()), warnings);
        assert_near(positions_at(&import, 0.0)[2], [7.0 + lean as f32, 3.0, 0.0]);
    }
}

#[test]
fn parts_come_from_one_scene_and_nodes_from_all() {
    let mut file = Gltf::triangle();
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0}, {"children": [1]}]);
    let holders = |file: &Gltf, loader: Loader| {
        let import = loader.load_bytes(&file.glb()).unwrap();
        assert_eq!(import.model().skeleton().node_count(), 3);
        import
            .model()
            .parts()
            .iter()
            .map(|part| part.node)
            .collect::<Vec<_>>()
    };
    assert_eq!(holders(&file, Loader::new()), [0, 1]);
    file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [2]}]);
    assert_eq!(holders(&file, Loader::new()), [0]);
    file.json["scene"] = json!(1);
    assert_eq!(holders(&file, Loader::new()), [1]);
    assert_eq!(holders(&file, Loader::new().with_scene(0)), [0]);
    let error = Loader::new()
        .with_scene(2)
        .load_bytes(&file.glb())
        .unwrap_err();
    assert_eq!(error.to_string(), "scenes: there is no scene 2 among 2");
}

#[test]
fn a_node_listed_twice_is_drawn_once() {
    let mut file = Gltf::triangle();
    file.push("nodes", json!({"children": [0, 0]}));
    file.json["scenes"] = json!([{"nodes": [1, 0, 1]}]);
    let import = file.load();
    assert_eq!(import.model().parts().len(), 1);
    assert_eq!(kinds(import.warnings()), ["repeated-node"]);
}

#[test]
fn a_very_deep_chain_needs_no_deep_stack() {
    let mut file = Gltf::empty();
    for node in 1..30_000 {
        file.push("nodes", json!({"children": [node]}));
    }
    file.push("nodes", json!({}));
    file.json["scenes"] = json!([{"nodes": [0]}]);
    assert_eq!(file.load().scene_nodes().len(), 30_000);
}

#[test]
fn gpu_instances_are_placed_inside_their_node_and_morph_with_it() {
    let mut file = Gltf::triangle();
    let places = file.accessor("VEC3", &[1.0_f32, 0.0, 0.0, 0.0, 0.0, 3.0]);
    file.json["nodes"][0] = json!({
        "mesh": 0,
        "scale": [2, 2, 2],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}},
    });
    file.primitive()["targets"] = json!([{"POSITION": 0}]);
    file.animate(0, "weights", &[0.0, 1.0], &[0.0, 1.0]);
    let import = file.load();
    assert_eq!(import.model().parts().len(), 2);
    assert_near(positions_at(&import, 0.0)[1], [4.0, 0.0, 0.0]);
    assert_near(positions_at(&import, 0.0)[4], [2.0, 0.0, 6.0]);
    assert_near(positions_at(&import, 1.0)[4], [4.0, 0.0, 6.0]);
}
