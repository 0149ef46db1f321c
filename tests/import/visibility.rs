use serde_json::{Value, json};
use sinew::ModelPose;

use crate::support::{Gltf, kinds, pose_at};

/// The triangle on node 0, under node 1, whose extension has this `visible`.
fn switched(visible: Value) -> Gltf {
    let mut file = Gltf::triangle();
    file.push(
        "nodes",
        json!({"children": [0], "extensions": {"KHR_node_visibility": {"visible": visible}}}),
    );
    file.json["extensionsUsed"] = json!(["KHR_node_visibility"]);
    file.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    file
}

fn shows_at(file: &Gltf, time: f32) -> bool {
    ModelPose::new(&pose_at(&file.load(), time)).is_visible(0)
}

#[test]
fn a_hidden_node_loads_with_its_parts_and_hides_its_children() {
    for (visible, shows, warnings) in [
        (json!(false), false, &[][..]),
        (json!(true), true, &[]),
        (json!(null), true, &[]),
        (json!("no"), true, &["bad-value"]),
    ] {
        let file = switched(visible);
        assert_eq!(shows_at(&file, 0.0), shows);
        assert_eq!(file.load().model().parts().len(), 1);
        assert_eq!(kinds(&file.load().diagnose()), warnings);
    }
}

#[test]
fn visibility_is_animated_by_a_pointer_as_steps() {
    for (interpolation, keys, warnings) in [
        ("STEP", &[0_u8, 255, 0][..], &[][..]),
        ("LINEAR", &[0, 1, 0], &["bad-channel"]),
        (
            "CUBICSPLINE",
            &[1, 0, 1, 0, 1, 0, 1, 0, 1],
            &["bad-channel"],
        ),
    ] {
        let mut file = switched(json!(true));
        let (times, keys) = (
            file.accessor("SCALAR", &[0.0_f32, 1.0, 2.0]),
            file.accessor("SCALAR", keys),
        );
        file.channel(1, "", times, keys)["interpolation"] = interpolation.into();
        let pointer = json!({"pointer": "/nodes/1/extensions/KHR_node_visibility/visible"});
        file.json["animations"][0]["channels"][0]["target"] =
            json!({"path": "pointer", "extensions": {"KHR_animation_pointer": pointer}});
        assert_eq!(
            [0.9, 1.0, 1.9, 2.0].map(|time| shows_at(&file, time)),
            [false, true, true, false]
        );
        assert_eq!(kinds(&file.load().diagnose()), warnings);
        assert_eq!(file.load().model().clips()[0].duration(), 2.0);
    }
}
