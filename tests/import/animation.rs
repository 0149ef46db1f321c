use serde_json::json;
use sinew::glam::Quat;
use sinew::import::Subject;

use crate::support::{Gltf, kinds, pose_at};

fn along_x(values: &[f32]) -> Vec<f32> {
    values.iter().flat_map(|&x| [x, 0.0, 0.0]).collect()
}

fn x_at(file: &Gltf, time: f32) -> f32 {
    pose_at(&file.load(), time).local(0).translation.x
}

#[test]
fn each_interpolation_gives_its_curve() {
    // The spline leaves 0 at a slope of 4, and arrives at 8 level.
    for (interpolation, values, wanted) in [
        ("STEP", &[0.0, 8.0][..], 0.0),
        ("LINEAR", &[0.0, 8.0], 4.0),
        ("CUBICSPLINE", &[9.0, 0.0, 4.0, 0.0, 8.0, 9.0], 5.0),
    ] {
        let mut file = Gltf::triangle();
        file.animate(0, "translation", &[1.0, 3.0], &along_x(values))["interpolation"] =
            interpolation.into();
        assert_eq!(x_at(&file, 2.0), wanted, "{interpolation}");
    }
}

#[test]
fn quantised_rotations_are_read_without_complaint() {
    let mut file = Gltf::triangle();
    let times = file.accessor("SCALAR", &[0.0_f32]);
    let keys = file.accessor("VEC4", &[0_i8, 90, 0, 90]);
    file.json["accessors"][keys]["normalized"] = true.into();
    file.channel(0, "rotation", times, keys);
    let import = file.load();
    let wanted = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
    assert!(
        pose_at(&import, 0.0)
            .local(0)
            .rotation
            .abs_diff_eq(wanted, 1e-6)
    );
    assert_eq!(import.warnings(), []);
}

#[test]
fn bad_key_times_play_in_order_with_a_warning() {
    for (times, bad, at_one_and_a_half) in [
        ([0.0, 2.0, 1.0], 1.0, 15.0),
        ([1.0, 1.0, 2.0], 1.0, 15.0),
        ([-1.0, 0.0, 3.0], -1.0, 15.0),
    ] {
        let mut file = Gltf::triangle();
        file.animate(0, "translation", &times, &along_x(&[0.0, 10.0, 20.0]));
        assert_eq!(x_at(&file, 1.5), at_one_and_a_half);
        let import = file.load();
        assert_eq!(kinds(import.warnings()), ["key-times"]);
        assert!(
            matches!(import.warnings()[0].subject(), Subject::Key { clip: 0, node: 0, time, .. } if time == bad)
        );
    }
}

fn morphing() -> Gltf {
    let mut file = Gltf::triangle();
    file.primitive()["targets"] = json!([{}, {}]);
    file
}

#[test]
fn spline_weights_are_dealt_to_their_targets() {
    let mut file = morphing();
    let keys = [
        [0.0, 0.0, 0.0, 1.0, 4.0, 0.0],
        [0.0, 0.0, 1.0, 3.0, 0.0, 0.0],
    ];
    file.animate(0, "weights", &[0.0, 1.0], keys.as_flattened())["interpolation"] =
        "CUBICSPLINE".into();
    assert_eq!(pose_at(&file.load(), 0.5).morph_weights(0), [1.0, 2.0]);
}

#[test]
fn pointers_reach_nodes_and_all_others_share_one_warning() {
    let mut file = morphing();
    file.animate(0, "translation", &[0.0], &along_x(&[7.0]));
    for _ in 0..3 {
        file.animate(0, "weights", &[0.0], &[0.25]);
    }
    let pointers = [
        "/nodes/0/translation",
        "/nodes/0/weights/1",
        "/materials/0/alphaCutoff",
        "/cameras/0/perspective/yfov",
    ];
    for (index, pointer) in pointers.into_iter().enumerate() {
        file.json["animations"][0]["channels"][index]["target"] = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    }
    let import = file.load();
    assert_eq!(x_at(&file, 0.0), 7.0);
    assert_eq!(pose_at(&import, 0.0).morph_weights(0), [0.0, 0.25]);
    assert_eq!(kinds(import.warnings()), ["ignored-channel"]);
    assert_eq!(import.warnings()[0].count(), 2);
}

#[test]
fn a_channel_that_is_not_played_still_counts_towards_the_length() {
    let pointer = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/alphaCutoff"}}});
    for target in [
        pointer,
        json!({"path": "scale"}),
        json!({"node": 0, "path": "glow"}),
        json!({"node": 0, "path": "weights"}),
    ] {
        let mut file = Gltf::triangle();
        file.animate(0, "translation", &[0.0, 1.0], &along_x(&[0.0, 7.0]));
        file.animate(0, "weights", &[4.0, 0.0], &[0.0, 1.0]);
        file.json["animations"][0]["channels"][1]["target"] = target;
        let model = file.load().into_model();
        assert_eq!((model.clips()[0].duration(), x_at(&file, 3.0)), (4.0, 7.0));
        assert_eq!(model.compressed(0.1).unwrap().clips()[0].duration(), 4.0);
    }
}

#[test]
fn an_ignored_channel_may_be_broken() {
    for (key, value) in [
        ("/channels/1/sampler", 9),
        ("/samplers/1/input", 99),
        ("/samplers/1/input", 0),
    ] {
        let mut file = Gltf::triangle();
        file.animate(0, "scale", &[1.0], &[1.0; 3]);
        file.animate(0, "glow", &[4.0], &[1.0; 3]);
        *file.json["animations"][0].pointer_mut(key).unwrap() = value.into();
        assert_eq!(file.load().model().clips()[0].duration(), 1.0);
    }
}

#[test]
fn morphs_of_colours_and_uvs_are_warned_about() {
    let mut file = Gltf::triangle();
    let (colors, uvs) = (
        file.accessor("VEC3", &[0.5_f32; 9]),
        file.accessor("VEC2", &[0.5_f32; 6]),
    );
    file.primitive()["targets"] = json!([{"POSITION": 0, "COLOR_0": colors}, {"TEXCOORD_1": uvs}]);
    let import = file.load();
    assert_eq!(kinds(import.warnings()), ["ignored-morph"]);
    assert_eq!(
        import.warnings()[0].places(),
        [
            "meshes[0].primitives[0].targets[0].COLOR_0",
            "meshes[0].primitives[0].targets[1].TEXCOORD_1"
        ]
    );
}

#[test]
fn a_clip_with_nothing_usable_keeps_its_place() {
    let mut file = Gltf::triangle();
    file.animate(0, "weights", &[0.0], &[1.0]);
    file.animate(0, "scale", &[], &[]);
    file.push("animations", json!({"name": "Walk"}));
    file.animate(0, "scale", &[2.0], &[1.0; 3]);
    let import = file.load();
    let clips: Vec<_> = import
        .model()
        .clips()
        .iter()
        .map(|c| (c.name(), c.duration()))
        .collect();
    assert_eq!(clips, [("", 0.0), ("Walk", 2.0)]);
    assert_eq!(kinds(import.warnings()), ["morph-count", "bad-channel"]);
}
