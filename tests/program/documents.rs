//! Building a character from a document, and the flags that cut and mend its sources.

use sinew::{Character, CharacterDef, Model, Transform};

use crate::run::{Folder, MANNEQUIN};

const DOCUMENT: &str = include_str!("stored/v2.document.json");

/// It has `art/hero.glb`, and `art/take.glb` with a clip `Long` that stands, walks and runs.
fn studio() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("art")).unwrap();
    std::fs::copy(MANNEQUIN, folder.path("art/hero.glb")).unwrap();
    let course = r#"{"sinew_course": 1, "seconds": 11, "stick": [{"at": 3, "velocity": [0, 1.25]}, {"at": 7.5, "velocity": [0, 3.4]}]}"#;
    std::fs::write(folder.path("course.json"), course).unwrap();
    folder.succeed("drive --gaits Idle,Walk,Run --course course.json -o driven.glb");
    folder.succeed("convert driven.glb --clips-only --rename #0=Long -o art/take.glb");
    folder
}

fn load(folder: &Folder, name: &str) -> Model {
    sinew::import::load(folder.path(name)).unwrap().into_model()
}

fn names(model: &Model) -> Vec<&str> {
    model.clips().iter().map(sinew::Clip::name).collect()
}

#[test]
fn a_document_is_built_from_any_folder_however_it_was_saved_and_a_game_plays_it() {
    let folder = studio();
    let windows = format!("\u{feff}{}\r\n", DOCUMENT.replace('\n', "\r\n"));
    let built = [DOCUMENT, &windows].map(|text| {
        std::fs::write(folder.path("hero.graph.json"), text).unwrap();
        let mut command = folder.command("convert ../hero.graph.json");
        assert!(
            command
                .current_dir(folder.path("art"))
                .status()
                .unwrap()
                .success()
        );
        std::fs::read(folder.path("built.sinew")).unwrap()
    });
    assert!(built[0] == built[1]);
    assert!(!built[0].windows(4).any(|text| text == b"art/"));

    let definition = CharacterDef::load(folder.path("built.sinew")).unwrap();
    let model = definition.model();
    assert!(model.clip("Hit").is_err() && model.clip("Long").is_err());
    let greet = model.clip("Greet").unwrap();
    assert_eq!(
        (
            greet.duration(),
            greet.events().next().unwrap().0,
            greet.curves().count()
        ),
        (1.3, 0.5, 1)
    );
    let mut hero = Character::new(&definition, Transform::IDENTITY);
    hero.animator_mut().perform("greet").unwrap();
    hero.update(0.2, |_| None);
    assert_eq!(hero.animator().state(), "stroll");
    assert!(hero.socket("grip").is_ok());
    assert_eq!(
        folder.json("info --json built.sinew")["names"]["actions"],
        serde_json::json!(["greet"])
    );
}

#[test]
fn a_documents_mistake_is_named_and_nothing_is_written() {
    let folder = studio();
    for (old, new, cause) in [
        ("art/hero.glb", "art/gone.glb", "gone.glb"),
        (r#""clip": "Hit""#, r#""clip": "Hat""#, r#"no clip "Hat""#),
        (
            r#""clip": "Hit""#,
            r#""clip": "Wave""#,
            "edits[1]: that clip has an entry already",
        ),
        (r#""speed": 2"#, r#""speed": 0"#, "speed"),
        (r#""speed": 2"#, r#""sped": 2"#, r#""speed""#),
        (r#""name": "Stroll", "#, "", "name"),
        (r#""greet": "Greet""#, r#""greet": "Wave""#, "actions.greet"),
        ("built.sinew", "art/hero.glb", "hero.glb"),
    ] {
        std::fs::write(folder.path("hero.json"), DOCUMENT.replace(old, new)).unwrap();
        let error = folder.fail("convert hero.json");
        assert!(error.contains(cause), "{new}: {error}");
    }
    assert!(!folder.path("built.sinew").exists());
    assert!(
        std::fs::read(folder.path("art/hero.glb")).unwrap() == std::fs::read(MANNEQUIN).unwrap()
    );
    assert!(folder.fail("convert art/hero.glb").contains("--output"));
    assert!(folder.fail("info hero.json").contains("sinew convert"));
}

#[test]
fn a_take_is_split_copied_and_cut_into_gaits() {
    let folder = studio();
    folder.succeed("convert art/take.glb --split Long=7.5,3 -o split.glb");
    let split = load(&folder, "split.glb");
    assert_eq!(names(&split), ["Long 1", "Long 2", "Long 3"]);
    assert_eq!(
        Vec::from_iter(split.clips().iter().map(|clip| clip.duration())),
        [3.0, 4.5, 3.5]
    );
    assert!(
        folder
            .fail("convert art/take.glb --split Long=12 -o x.glb")
            .contains("within the 11 seconds")
    );

    folder.succeed(
        "convert art/take.glb --copy Long=Step --trim Step=4..7 --best-loop=Step -o step.glb",
    );
    let copied = load(&folder, "step.glb");
    assert_eq!(copied.clip("Long").unwrap().duration(), 11.0);
    assert!((copied.clip("Step").unwrap().duration() - 1.07).abs() < 0.05);

    folder.succeed("convert driven.glb --cut-loops #0 -o set.glb");
    assert_eq!(names(&load(&folder, "set.glb")), ["Idle", "Walk", "Run"]);
    let report =
        folder.succeed("drive set.glb --gaits Idle,Walk,Run --course course.json -o again.glb");
    assert!(
        report.contains("Walk is a gait at 1.2") && report.contains("Run is a gait at 3."),
        "{report}"
    );
}

#[test]
fn a_texture_is_assigned_in_any_container_and_a_wrong_one_is_named() {
    let folder = Folder::new();
    std::fs::copy(
        concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/characters/stored/v1.avatar.sinew"
        ),
        folder.path("doll.sinew"),
    )
    .unwrap();
    folder.succeed("convert doll.sinew -o doll.glb");
    image::RgbaImage::from_pixel(3, 5, image::Rgba([9, 99, 199, 255]))
        .save(folder.path("new.png"))
        .unwrap();
    let part = load(&folder, "doll.glb")
        .parts()
        .iter()
        .position(|part| !part.mesh.data().uvs[0].is_empty())
        .unwrap();
    for name in ["out.glb", "out.sinew"] {
        folder.succeed(&format!(
            "convert doll.glb --texture #{part}=new.png --texture #{part}:Normal=new.png -o {name}"
        ));
        let material = load(&folder, name).parts()[part]
            .mesh
            .data()
            .material
            .clone();
        for texture in [&material.base_color_texture, &material.normal_texture] {
            assert_eq!(texture.as_ref().unwrap().image.size(), [3, 5]);
        }
    }
    assert!(
        folder
            .fail("convert doll.glb --texture Nope=new.png -o x.glb")
            .contains("The materials are")
    );
    assert!(
        folder
            .fail(&format!(
                "convert doll.glb --texture #{part}=doll.glb -o x.glb"
            ))
            .contains("doll.glb")
    );
}
