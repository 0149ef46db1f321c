//! `sinew drive`.

use sinew::Pose;
use sinew::glam::Vec3;

use crate::run::Folder;

const COURSE: &str = r#"{"sinew_course": 1, "seconds": 3,
    "stick": [{"at": 0, "velocity": [0, 1]}],
    "ground": [[0, 0], [5, 1]], "ground_velocity": [2, 0, 0]}"#;
const DRIVE: &str = "drive --gaits Idle,Walk,Run --course course.json -o take.glb";

#[test]
fn a_take_goes_over_its_course_however_the_course_was_saved() {
    let folder = Folder::new();
    let windows = format!("\u{feff}{}\r\n\r\n", COURSE.replace('\n', "\r\n"));
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    let takes = [COURSE.as_bytes(), windows.as_bytes(), &wide].map(|course| {
        std::fs::write(folder.path("course.json"), course).unwrap();
        assert!(folder.succeed(DRIVE).contains("Walk is a gait at 1.2"));
        std::fs::read(folder.path("take.glb")).unwrap()
    });
    assert!(takes[0] == takes[1] && takes[0] == takes[2]);
    let model = sinew::import::load(folder.path("take.glb"))
        .unwrap()
        .into_model();
    let ([take], mut pose) = (
        model.clips().as_array().unwrap(),
        Pose::new(model.skeleton()),
    );
    take.sample(take.duration(), &mut pose);
    let root = pose.model_position(model.skeleton().find("root").unwrap());
    assert!(
        take.duration() == 3.0 && root.distance(Vec3::new(6.0, 0.534, 2.67)) < 0.02,
        "{root}"
    );
}

#[test]
fn a_bad_course_or_clip_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    for (old, new, cause) in [
        (r#"course": 1"#, r#"course": 2"#, "the version is 2"),
        (r#""seconds": 3"#, r#""seconds": 1e9"#, "seconds"),
        (r#""at": 0"#, r#""at": 4"#, "stick[0].at"),
        (
            "[0, 1]",
            "[0, 1, 0]",
            "stick[0].velocity: expected 2 numbers",
        ),
        ("[5, 1]", "[-5, 1]", "ground[1]"),
        (r#""ground":"#, r#""gruond":"#, "gruond"),
        (COURSE, "[]", "course.json"),
    ] {
        std::fs::write(folder.path("course.json"), COURSE.replace(old, new)).unwrap();
        let error = folder.fail(DRIVE);
        assert!(error.contains(cause), "{error}");
    }
    std::fs::write(folder.path("course.json"), COURSE).unwrap();
    for (clip, cause) in [("Jump", "\"Jump\""), ("Rnu", "\"Run\"")] {
        let error = folder.fail(&DRIVE.replace("Run", clip));
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(folder.names(), ["course.json"]);
}

#[test]
fn one_command_cooks_a_matched_character_that_drives_and_is_timed() {
    let folder = Folder::new();
    std::fs::write(folder.path("course.json"), COURSE).unwrap();
    folder.succeed("convert --keep Idle --keep WalkTravel --keep RunTravel --rename RunTravel=Dash -o takes.glb");
    folder.succeed("convert --keep Wave -o hero.glb");
    folder.succeed("convert hero.glb --animations takes.glb --match --match-tag Dash=fast --match-weight head=2 --compress -o hero.sinew");
    let info = folder.json("info hero.sinew --json");
    let takes = info["matching"]["takes"].as_array().unwrap();
    assert!(takes.len() == 3 && takes.iter().any(|take| take["tag"] == "fast"));
    assert!(
        folder
            .succeed("info hero.sinew")
            .contains("nothing moves forwards faster than 1.2 m/s")
    );
    assert!(
        sinew::CharacterDef::load(folder.path("hero.sinew"))
            .unwrap()
            .is_steered()
    );
    let graph = r#"{"sinew_graph": 2, "layers": [{"name": "body", "motion": {"matching": {"tag": "fast"}}}]}"#;
    std::fs::write(folder.path("fast.json"), graph).unwrap();
    let [own, matched, fast] = ["", "--match ", "--graph fast.json "].map(|flags| {
        folder.succeed(&format!(
            "drive hero.sinew {flags}--course course.json -o take.glb"
        ));
        std::fs::read(folder.path("take.glb")).unwrap()
    });
    assert!(own == matched && own != fast);
    assert_eq!(
        folder.json("info take.glb --json")["clips"][0]["duration"],
        3.0
    );
    assert!(
        folder.json("bench hero.sinew --match --characters 9 --json")["ns_per_character"]["min"]
            .is_number()
    );

    for (line, cause) in [
        ("convert --match -o a.glb", "only a .sinew file"),
        (
            "convert --match --match-tag Crouch*=crouch -o a.sinew",
            "no clip is named \"Crouch*\"",
        ),
        (
            "convert --match --match-tag *=all -o a.sinew",
            "every take has a tag",
        ),
        ("convert --match=Dodge -o a.sinew", "no take is a loop"),
        ("convert hero.sinew --keep Wave -o a.sinew", "--no-match"),
        (
            "drive --course course.json -o a.glb",
            "give --gaits, --match",
        ),
    ] {
        let error = folder.fail(line);
        assert!(error.contains(cause), "{error}");
    }
    folder.succeed("convert --keep WalkBack -o more.glb");
    for (flags, expected) in [
        ("--match", "Idle WalkTravel Dash:fast"),
        (
            "--trim Idle=1..3 --rename Dash=Bolt",
            "Idle WalkTravel Bolt:fast",
        ),
        ("--drop Dash --animations more.glb", "Idle WalkTravel"),
        (
            "--match --animations more.glb",
            "Idle WalkTravel Dash:fast WalkBack",
        ),
        ("--match=Idle --match=Dash", "Idle Dash:fast"),
        ("--no-match --match", "Wave Idle WalkTravel Dash"),
    ] {
        folder.succeed(&format!("convert hero.sinew {flags} -o a.sinew"));
        let asset = sinew::cooked::load(folder.path("a.sinew")).unwrap();
        let database = asset.database().unwrap();
        let takes = database.takes().map(|take| {
            [take.name]
                .into_iter()
                .chain(take.tag)
                .collect::<Vec<_>>()
                .join(":")
        });
        assert_eq!(Vec::from_iter(takes).join(" "), expected);
        assert_eq!(
            database.weights().any(|own| own == ("head", 2.0)),
            !flags.contains("--no")
        );
    }
}
