use serde_json::json;
use sinew::import::{Problem, Severity, Subject};

use crate::support::Gltf;

fn problem(file: &Gltf, kind: &str) -> Option<Problem> {
    file.load()
        .diagnose()
        .into_iter()
        .find(|problem| problem.kind() == kind)
}

#[test]
fn a_sound_character_has_no_problems() {
    let mut file = Gltf::rig();
    file.json["animations"].take();
    // The last key is the first with its sign flipped, which is the same rotation.
    let keys = [
        [0.0, 0.0, 0.0, 1.0],
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, -1.0],
    ];
    file.animate(2, "rotation", &[0.0, 1.0, 2.0], keys.as_flattened());
    assert_eq!(file.load().diagnose(), []);
}

#[test]
fn a_cycle_that_travels_along_the_ground_is_not_an_open_loop() {
    let mut file = Gltf::rig();
    file.animate(
        1,
        "scale",
        &[0.0, 0.5, 1.0],
        [[1.0; 3], [2.0; 3], [1.0; 3]].as_flattened(),
    );
    assert_eq!(problem(&file, "open-loop"), None);
}

#[test]
fn a_fifth_influence_is_measured_by_what_dropping_it_does() {
    let mut file = Gltf::rig();
    file.attribute("JOINTS_0", "VEC4", &[0_u8; 12]);
    file.attribute("JOINTS_1", "VEC4", &[1_u8; 12]);
    let firsts = [[0.25_f32; 4], [0.2375; 4], [0.225; 4]];
    file.attribute("WEIGHTS_0", "VEC4", firsts.as_flattened());
    file.attribute(
        "WEIGHTS_1",
        "VEC4",
        [0.0_f32, 0.05, 0.1]
            .map(|w| [w, 0.0, 0.0, 0.0])
            .as_flattened(),
    );
    let found = problem(&file, "many-influences").unwrap();
    assert_eq!((found.count(), found.severity()), (2, Severity::Advice));
    assert!(matches!(
        found.subject(),
        Subject::Vertex {
            part: 0,
            vertex: 2,
            ..
        }
    ));
    assert_eq!(found.place(), "meshes[0].primitives[0]");
    assert!(
        found.message().contains("5 influences") && found.message().contains("0.1000 units"),
        "{found}"
    );
}

#[test]
fn joints_that_move_nothing_are_grouped_and_their_names_escaped() {
    let mut file = Gltf::rig();
    file.json["nodes"][2]["children"] = json!([3, 4, 5]);
    file.push("nodes", json!({"name": "toe\u{1b}[31m"}));
    file.push("nodes", json!({}));
    file.push("nodes", json!({"name": "holds a prop", "mesh": 0}));
    file.json["skins"][0]["joints"] = json!([1, 2, 3, 4, 5]);
    let found = problem(&file, "unused-joints").unwrap();
    assert_eq!(found.places(), ["skins[0].joints[2]", "skins[0].joints[3]"]);
    assert_eq!(found.subject(), Subject::Node(3));
    assert!(found.to_string().contains(r"toe\u{1b}[31m"), "{found}");
}

#[test]
fn shear_is_found_at_rest_and_in_clips() {
    let mut file = Gltf::rig();
    file.json["nodes"][1]["scale"] = json!([3, 1, 1]);
    assert_eq!(problem(&file, "shear"), None);
    let turned = [0.0, 0.0, 0.6, 0.8];
    file.animate(2, "rotation", &[0.0], &turned);
    let subject = problem(&file, "shear").unwrap().subject();
    assert!(matches!(
        subject,
        Subject::Key {
            clip: 0,
            node: 2,
            ..
        }
    ));
    file.json["nodes"][2]["rotation"] = json!(turned);
    assert_eq!(problem(&file, "shear").unwrap().subject(), Subject::Node(2));
}

#[test]
fn open_loops_are_reported_with_the_widest_first() {
    let mut file = Gltf::rig();
    assert!(problem(&file, "open-loop").is_none());
    file.json["animations"][0]["name"] = json!("Idle");
    file.push("animations", json!({"name": "Walking"}));
    file.animate(
        1,
        "rotation",
        &[0.0, 2.0],
        &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0],
    );
    let found = problem(&file, "open-loop").unwrap();
    assert_eq!(found.places(), ["animations[1]", "animations[0]"]);
    assert!(matches!(
        found.subject(),
        Subject::Key {
            clip: 1,
            node: 1,
            time: 2.0,
            ..
        }
    ));
    assert!(found.message().contains("180.00 degrees"), "{found}");
}

#[test]
fn a_fifth_influence_that_moves_nothing_is_no_problem() {
    let mut file = Gltf::rig();
    file.attribute("JOINTS_0", "VEC4", &[0_u8; 12]);
    file.attribute("JOINTS_1", "VEC4", &[0_u8; 12]);
    file.attribute("WEIGHTS_0", "VEC4", &[0.225_f32; 12]);
    file.attribute(
        "WEIGHTS_1",
        "VEC4",
        [[0.1_f32, 0.0, 0.0, 0.0]; 3].as_flattened(),
    );
    assert_eq!(problem(&file, "many-influences"), None);
}

#[test]
fn the_targets_of_a_games_ik_are_in_use() {
    let mut file = Gltf::rig();
    file.json["nodes"][1]["children"] = json!([2, 3]);
    file.push("nodes", json!({"name": "ik_hand_root", "children": [4]}));
    file.push("nodes", json!({"name": "ik_hand_l"}));
    file.json["skins"][0]["joints"] = json!([1, 2, 3, 4]);
    assert_eq!(problem(&file, "unused-joints"), None);
}
