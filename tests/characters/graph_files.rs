//! A character as a file: its rig's set-up, included files, and one cooked file for all.

use sinew::documents::GraphFile;
use sinew::glam::Vec3;
use sinew::rigging::GroundHit;
use sinew::*;

use crate::assert_near;
use crate::support::counting::assert_steady;
use crate::tailor::MANNEQUIN;

const DT: f32 = 1.0 / 60.0;
/// It may change only until it is released.
const VERSION_2: &str = include_str!("stored/v2.graph.json");

fn defined(json: &str) -> Result<CharacterDef, Error> {
    CharacterDef::builder(MANNEQUIN.clone())
        .file(&GraphFile::from_json(json)?)
        .build()
}

fn ledge(ray: Ray) -> Option<GroundHit> {
    Some(GroundHit::new(
        ray.origin
            .with_y(if ray.origin.x > 0.0 { 0.2 } else { 0.0 }),
        Vec3::Y,
    ))
}

fn at(character: &Character, joint: &str) -> Vec3 {
    let pose = character.pose();
    character
        .placement()
        .transform_point(pose.model_position(pose.skeleton().find(joint).unwrap()))
}

#[test]
fn version_2_sets_up_a_whole_character_whose_steady_frames_allocate_nothing() {
    let mut hero = Character::new(&defined(VERSION_2).unwrap(), Transform::IDENTITY);
    let target = Vec3::new(-0.3, 1.2, 0.35);
    hero.reach("hold", target, 1.0).unwrap();
    hero.animator_mut().set_float("draw", 0.0).unwrap();
    (0..30).for_each(|_| hero.update(DT, ledge));
    assert_near!(at(&hero, "hand.R"), target, 1e-3);
    assert!(
        (Vec3::from(hero.socket("grip").unwrap().translation).distance(target) - 0.1).abs() < 1e-3
    );
    assert!((at(&hero, "foot.L").y - at(&hero, "foot.R").y - 0.2).abs() < 0.01);

    hero.animator_mut().set_float("draw", 0.6).unwrap();
    hero.animator_mut().trigger("shoved").unwrap();
    hero.animator_mut().perform("strike").unwrap();
    hero.update(DT, ledge);
    let mut hits = 0;
    assert_steady(200, |_| {
        hero.update(DT, ledge);
        hits += hero
            .animator()
            .events()
            .filter(|event| event.value.is_some())
            .count();
    });
    assert_eq!((hits, hero.animator().state()), (1, "air"));
    // Its clip has no curve "planted", so the feet have let go of the ledge.
    let mut unsolved = Pose::new(MANNEQUIN.skeleton());
    hero.animator().evaluate(&mut unsolved);
    let foot = MANNEQUIN.skeleton().find("foot.L").unwrap();
    assert_near!(
        hero.pose().model_position(foot),
        unsolved.model_position(foot),
        1e-3
    );
}

#[test]
fn a_file_that_is_written_again_or_cooked_gives_the_same_character() {
    let file = GraphFile::from_json(VERSION_2).unwrap();
    let hash = defined(VERSION_2).unwrap().hash();
    assert_eq!(GraphFile::from_json(file.to_json()).unwrap(), file);
    assert_eq!(defined(&file.to_json()).unwrap().hash(), hash);
    for (old, new) in [
        ("1.2", "1.3"),
        ("\"value\": 12", "\"value\": 13"),
        ("[1, 0.5]", "[1, 0.6]"),
        ("\"chance\": 2", "\"chance\": 3"),
        ("0.05", "0.06"),
        ("400", "401"),
    ] {
        assert_ne!(
            defined(&VERSION_2.replace(old, new)).unwrap().hash(),
            hash,
            "{new}"
        );
    }

    let asset = Asset::new(MANNEQUIN.clone()).with_graph_file(Some(&file));
    let read = cooked::Reader::new()
        .read(&cooked::to_bytes(&asset).unwrap())
        .unwrap();
    assert_eq!(read.graph_file().unwrap().unwrap(), file);
    assert_eq!(CharacterDef::builder(read).build().unwrap().hash(), hash);
    assert!(export::to_glb(&asset).unwrap().warnings[0].contains("graph"));
}

#[test]
fn a_mistake_in_a_rig_or_an_included_file_is_told_with_its_path() {
    for (old, new, says) in [
        (
            r#""hold": "rightHand""#,
            r#""hold": "rightHnad""#,
            "$.rig.limbs.hold",
        ),
        (r#""look_at": 1.2"#, r#""look_at": 70"#, "$.rig.look_at"),
        (r#""look_at""#, r#""lookAt""#, r#""look_at""#),
        (
            r#""weight_from": "planted""#,
            r#""weight_from": "plnted""#,
            "$.included.base.rig.feet.weight_from",
        ),
        (r#""joints": "head""#, r#""joints": "hips""#, "forks"),
        (r#""stand": "Idle""#, r#""stand": "Idel""#, r#""Idle""#),
        (
            r#""stand": "Idle""#,
            r#""stand": "Idle", "Jmup": "Run""#,
            r#""Jump""#,
        ),
        (r#""stand": "Idle""#, r#""stand": "Idel""#, "$.clips.stand"),
        (
            r#""stand": "Idle""#,
            r#""stnad": "Idle""#,
            r#""clips" can say"#,
        ),
        (
            r#""interval": 4"#,
            r#""interval": 0"#,
            "$.rig.detail[0].interval",
        ),
        (r#""include": "base""#, r#""include": "bass""#, "$.include"),
        (r#""easing": "out""#, r#""easing": "otu""#, r#""out""#),
        (r#""seconds": 0.1"#, r#""seconds": 1"#, "a joint's time"),
        (
            r#""select": "mood""#,
            r#""select": "draw""#,
            "$.actions.pose",
        ),
    ] {
        assert!(VERSION_2.contains(old));
        let error = defined(&VERSION_2.replace(old, new))
            .unwrap_err()
            .to_string();
        assert!(error.contains(says), "{new}: {error}");
    }
}

#[test]
fn includes_are_found_from_their_own_files_folder_and_a_circle_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, format!("\u{feff}{{\"sinew_graph\": 2,\r\n{text}}}")).unwrap();
        path
    };
    save(
        "common/gait.json",
        r#""parameters": {"pace": "float"}, "layers": [{"name": "gait", "motion": {"clip": "go", "speed_from": "pace"}}]"#,
    );
    save(
        "common/person.json",
        r#""layers": [{"name": "body", "motion": {"start": "walk", "states": {
            "walk": {"include": "gait.json", "clips": {"go": "Walk"}}, "run": {"include": "./gait.json", "clips": {"go": "fast"}}}}}]"#,
    );
    let path = save(
        "heroes/hero.json",
        r#""include": "..\\common\\person.json", "clips": {"fast": "Run"}"#,
    );
    let file = GraphFile::load(&path).unwrap();
    assert_eq!(file.files.len(), 4);
    let outline = defined(&file.to_json()).unwrap().graph().outline();
    assert_eq!(
        Vec::from_iter(
            outline.layers[0]
                .states
                .iter()
                .flat_map(|state| &state.clips)
        ),
        ["Walk", "Run"]
    );
    assert_eq!(outline.parameters.len(), 1);

    save("common/gait.json", r#""include": "../common/person.json""#);
    assert!(
        GraphFile::load(&path)
            .unwrap_err()
            .to_string()
            .contains("includes itself")
    );
    save("common/gait.json", r#""include": "gone.json""#);
    assert!(
        GraphFile::load(&path)
            .unwrap_err()
            .to_string()
            .contains("common/gone.json")
    );
}

#[test]
fn a_file_with_any_value_changed_is_refused_or_plays_and_rolls_back() {
    use serde_json::{Value, json};
    fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
        let members = value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, inner)| (key.clone(), inner));
        let items = value
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .map(|(index, inner)| (index.to_string(), inner));
        members
            .chain(items)
            .for_each(|(key, inner)| pointers(inner, format!("{at}/{key}"), all));
        all.push(at);
    }
    let (whole, mut all) = (
        serde_json::from_str::<Value>(VERSION_2).unwrap(),
        Vec::new(),
    );
    pointers(&whole, String::new(), &mut all);
    for pointer in all {
        for value in [
            json!(null),
            json!(0),
            json!(-1),
            json!(1e38),
            json!(1e39),
            json!([]),
            json!({}),
            json!(""),
        ] {
            let mut changed = whole.clone();
            *changed.pointer_mut(&pointer).unwrap() = value.clone();
            let Ok(definition) = defined(&changed.to_string()) else {
                continue;
            };
            let mut character = Character::new(&definition, Transform::IDENTITY);
            _ = character.animator_mut().set_bool("moving", true);
            _ = character.animator_mut().perform("strike");
            (0..12).for_each(|_| character.update(0.19, ledge));
            let mut bytes = Vec::new();
            character.save(&mut bytes);
            assert!(
                character.restore(&bytes).is_ok() && at(&character, "head").is_finite(),
                "{pointer}: {value}"
            );
        }
    }
}

#[test]
fn a_file_that_is_written_over_changes_only_where_the_graph_did() {
    let text = r#"{
    "layers": [ {"motion": {"states": {
        "walk" : "Walk",

        "idle" : {"note": "At ease", "clip": "Idle", "speed": 1.50}
    }, "start": "idle"}, "name": "body"} ],
    "note": "By hand",
    "sinew_graph": 2
}
"#;
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        assert_eq!(
            GraphFile::from_json(&text)
                .unwrap()
                .to_json_over(&text)
                .unwrap(),
            text
        );
        let wanted = text.replace(r#""Walk""#, r#""Run""#);
        assert_eq!(
            GraphFile::from_json(&wanted)
                .unwrap()
                .to_json_over(&text)
                .unwrap(),
            wanted
        );
    }
}

#[test]
fn any_graph_that_is_written_over_any_other_is_read_back_as_itself() {
    let texts = [
        VERSION_2,
        include_str!("../../assets/mannequin.graph.json"),
        include_str!("../program/stored/v2.document.json"),
        r#"{"sinew_graph": 2}"#,
        r#"{"sinew_graph":2,"layers":[],"parameters":{},"rig":{"feet":false,"springs":[]}}"#,
    ];
    for (new, old) in texts.iter().flat_map(|new| texts.map(|old| (new, old))) {
        let mut file = GraphFile::from_json(new).unwrap();
        let written = GraphFile::from_json(file.to_json_over(old).unwrap()).unwrap();
        (file.sinew_graph, file.included) = (written.sinew_graph, written.included.clone());
        assert_eq!(written, file, "{new} over {old}");
    }
}
