//! `sinew convert`, the reports on what it writes, and every command's flags.

use serde_json::json;

use super::folder::Folder;
use super::shape::assert_shape;

const FLAGS: [(&str, &str); 7] = [
    (
        "",
        "scene wear animations bone-map clip-bone-map join-hands exact-limbs bvh-scale mirror clip graph \
         skinning crowd help version",
    ),
    (
        "render",
        "scene wear animations bone-map clip-bone-map join-hands exact-limbs bvh-scale mirror clip time size \
         expression look-at skinning crowd skeleton weights wireframe view angle transparent sheet sequence \
         range fps label follow grid output help",
    ),
    (
        "info",
        "scene wear animations bone-map clip-bone-map join-hands exact-limbs bvh-scale mirror compress json \
         bones help",
    ),
    (
        "check",
        "json strict deny allow all graph animations bone-map clip-bone-map join-hands exact-limbs bvh-scale \
         mirror help",
    ),
    (
        "convert",
        "scene wear animations bone-map clip-bone-map join-hands exact-limbs bvh-scale mirror output \
         replace-input compress clips-only face-forward keep drop rename edit trim start-at-first-key speed \
         zero-heading close-loop lock-feet in-place travel-to-root travel-node resample loop once clear-cues \
         event window help",
    ),
    (
        "pose",
        "scene wear animations bone-map clip-bone-map join-hands exact-limbs bvh-scale mirror compress clip \
         time expression look-at skinning help",
    ),
    (
        "bench",
        "scene wear animations bone-map clip-bone-map join-hands exact-limbs bvh-scale mirror compress clip \
         characters threads seek graph game tiers budget animator write with gpu skin sample simd json help",
    ),
];

#[test]
fn every_flag_is_still_there() {
    for (command, flags) in FLAGS {
        let help =
            String::from_utf8(Folder::new().run(&format!("{command} --help"), 0).stdout).unwrap();
        let words = Vec::from_iter(help.split(|c: char| !c.is_ascii_lowercase() && c != '-'));
        for flag in flags.split(' ') {
            assert!(words.contains(&&*format!("--{flag}")), "{command} --{flag}");
        }
    }
}

#[test]
fn edited_clips_are_written_and_reported_on() {
    let folder = Folder::new();
    for file in ["out.glb", "out.sinew"] {
        folder.run(
            &format!("convert --keep Wave --trim 0.5..2 --speed 2 --rename Wave=Hello -o {file}"),
            0,
        );
        let shape = json!({
            "clips": [{"name": "Hello", "duration": 0.75}], "primitives": [{"visible": true}],
            "expressions": [], "gaze": false, "constraints": 0, "spring_joints": 0, "meta": [],
        });
        assert_shape(&folder.json(&format!("info {file} --json"), 0), &shape);
    }
    let bones = json!({"sinew_bones": 1, "doubts": [], "stance": "string", "bones": {"leftHand": "hand.L"}});
    assert_shape(&folder.json("info out.glb --bones", 0), &bones);
    let graph = json!({"files": [{"passed": false, "graph": {"file": "triangle.gltf", "error": "string", "warnings": []}}]});
    assert_shape(
        &folder.json("check out.glb --json --graph triangle.gltf", 1),
        &graph,
    );
    folder.run("check repairable.gltf --deny all", 1);
    let paths = json!({"paths": [{"in_view": 2, "triangles": "integer", "frame_ms": "number"}]});
    assert_shape(
        &folder.json("bench triangle.gltf --json --gpu --characters 2", 0),
        &paths,
    );
}
