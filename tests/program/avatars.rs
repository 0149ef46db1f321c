use serde_json::{Value, json};

use crate::doll::Doll;
use crate::run::{Folder, MANNEQUIN};

fn dolls() -> Folder {
    let folder = Folder::new();
    for (name, file) in [
        ("doll.vrm", Doll::current().file),
        ("old.vrm", Doll::legacy().file),
        ("act.vrma", Doll::animation()),
    ] {
        std::fs::write(folder.path(name), file.glb()).unwrap();
    }
    folder
}

fn world<'a>(pose: &'a Value, name: &str) -> &'a Value {
    &pose["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|node| node["name"] == name)
        .unwrap()["world"]
}

#[test]
fn info_gives_the_face_and_the_licence_as_text() {
    let folder = dolls();
    let mut doll = Doll::current();
    doll.vrm()["meta"]["name"] = json!("Do\u{1b}[2Jll");
    std::fs::write(folder.path("odd.vrm"), doll.file.glb()).unwrap();
    let text = folder.succeed("info odd.vrm");
    assert!(
        [
            "blinkLeft, blinkRight",
            "3 constraints",
            "its tests",
            "allowRedistribution"
        ]
        .iter()
        .all(|part| text.contains(part))
            && !text.contains('\u{1b}'),
        "{text}"
    );
    assert!(
        folder.json("info old.vrm --json")["meta"]
            .as_array()
            .unwrap()
            .contains(&json!({"key": "licenseName", "value": "CC0"}))
    );
}

#[test]
fn a_vrma_and_the_flags_move_the_face_in_every_format() {
    let folder = dolls();
    for output in ["new.sinew", "new.vrm"] {
        folder.succeed(&format!(
            "convert doll.vrm --animations act.vrma -o {output}"
        ));
    }
    for file in [
        "doll.vrm --animations act.vrma",
        "old.vrm --animations act.vrma",
        "new.sinew",
    ] {
        let pose = folder.json(&format!(
            "pose {file} --clip 0 --time 0.5 --expression blinkLeft"
        ));
        let shown =
            ["happy", "ouch", "blinkLeft"].map(|name| pose["expressions"][name].as_f64().unwrap());
        assert_eq!(
            shown,
            [0.5, 0.25, if file.starts_with("old") { 1.0 } else { 0.5 }],
            "{file}"
        );
    }
    // In a `.vrm` the clip is baked, so it moves the mouth itself.
    let [cooked, baked] = ["new.sinew", "new.vrm"].map(|file| {
        let pose = folder.json(&format!("pose {file} --clip 0 --time 0.5"));
        let mouth = pose["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .find(|node| node["name"] == "mouth")
            .unwrap();
        let mesh = pose["primitives"]
            .as_array()
            .unwrap()
            .iter()
            .find(|mesh| mesh["node"] == mouth["node"])
            .unwrap();
        mesh["positions"][0][1].as_f64().unwrap()
    });
    assert!((cooked - baked).abs() < 1e-4);
    let ahead = |flags: &str| {
        world(&folder.json(&format!("pose doll.vrm {flags}")), "leftEye")[8]
            .as_f64()
            .unwrap()
    };
    assert!((ahead("--look-at 9,1.18,0.1") - 0.5).abs() < 1e-3 && ahead("") == 0.0);
    assert!(
        folder
            .fail("pose doll.vrm --expression hapy")
            .contains(r#"the nearest is "happy""#)
    );
    assert!(
        folder
            .fail("convert -o plain.vrm")
            .contains("only a VRM avatar")
    );
}

#[test]
fn a_picture_shows_the_expression() {
    let folder = dolls();
    let [calm, hurt] = ["", "--expression ouch"].map(|flag| {
        folder.succeed(&format!("render doll.vrm --size 96x96 -o face.png {flag}"));
        folder.image("face.png")
    });
    assert!(
        calm.pixels()
            .zip(hurt.pixels())
            .filter(|(a, b)| a[0].abs_diff(b[0]) > 30)
            .count()
            > 40
    );
}

#[test]
fn what_is_worn_is_converted_with_the_body() {
    let folder = dolls();
    std::fs::copy(MANNEQUIN, folder.path("suit.glb")).unwrap();
    folder.succeed("convert --wear suit.glb -o dressed.sinew");
    let [bare, dressed] = ["", "dressed.sinew"].map(|file| {
        folder.json(&format!("pose {file} --clip Run --time 0.2"))["primitives"]
            .as_array()
            .unwrap()
            .clone()
    });
    assert_eq!(dressed.len(), 2 * bare.len());
    let height = |primitive: &Value| primitive["positions"][0][1].as_f64().unwrap();
    assert!(
        dressed
            .iter()
            .zip(bare.iter().cycle())
            .all(|(a, b)| (height(a) - height(b)).abs() < 1e-5)
    );
    assert!(
        folder
            .fail("info --wear missing.glb")
            .contains("missing.glb")
    );
}
