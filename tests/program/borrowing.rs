//! Bone maps, mirroring and doubts on the command line.

use std::fs;

use serde_json::Value;

use crate::run::{Folder, MANNEQUIN};

fn hand(pose: &Value, name: &str) -> [f64; 3] {
    let node = pose["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|node| node["name"] == name);
    [12, 13, 14].map(|place| node.unwrap()["world"][place].as_f64().unwrap())
}

#[test]
fn an_edited_bone_map_is_used_for_the_character_or_a_clip_file() {
    let folder = Folder::new();
    fs::copy(MANNEQUIN, folder.path("more.glb")).unwrap();
    let map = folder.succeed("info --bones");
    assert_eq!(
        serde_json::from_str::<Value>(&map).unwrap()["bones"]["leftHand"],
        "hand.L"
    );
    fs::write(folder.path("same.json"), &map).unwrap();
    let swapped = map
        .replace(".L\"", ".x\"")
        .replace(".R\"", ".L\"")
        .replace(".x\"", ".R\"");
    fs::write(folder.path("swapped.json"), swapped).unwrap();

    let wave = |options: &str| {
        folder.json(&format!(
            "pose --animations more.glb --clip Wave --time 1 {options}"
        ))
    };
    assert_eq!(
        wave("--bone-map same.json --clip-bone-map same.json"),
        wave("")
    );
    assert!(hand(&wave(""), "hand.R")[1] > 1.5);
    for option in [
        "--bone-map swapped.json",
        "--clip-bone-map swapped.json",
        "--clip-bone-map more.glb=swapped.json",
    ] {
        assert!(hand(&wave(option), "hand.L")[1] > 1.5, "{option}");
    }
    let report = folder.json("check more.glb --json --animations more.glb --bone-map swapped.json");
    assert!(
        report["files"][0]["retargeting"][0]
            .as_str()
            .unwrap()
            .contains("on the character's right")
    );

    let check = "check more.glb --animations more.glb --bone-map swapped.json";
    assert!(
        folder
            .fail(&format!("{check} --deny retargeting"))
            .contains("failed the check")
    );
    let allowed = folder.json(&format!(
        "{check} --json --deny retargeting --allow retargeting"
    ));
    assert!(allowed["files"][0]["retargeting"].is_null());

    fs::write(folder.path("wrong.json"), map.replace("hand.L", "hnad.L")).unwrap();
    assert!(
        folder
            .fail("info --bone-map wrong.json")
            .contains("wrong.json: $.bones.leftHand: no node")
    );
}

#[test]
fn mirror_waves_with_the_other_hand() {
    let folder = Folder::new();
    let [x, y, z] = hand(&folder.json("pose --clip Wave --time 1"), "hand.R");
    let image = hand(&folder.json("pose --clip Wave --time 1 --mirror"), "hand.L");
    assert!(
        [-x, y, z]
            .iter()
            .zip(image)
            .all(|(a, b)| (a - b).abs() < 1e-4)
    );
}
