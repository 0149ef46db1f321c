//! `sinew convert`.

#[path = "../formats/files.rs"]
#[allow(dead_code, reason = "the formats' own tests use the rest")]
pub mod files;

use std::fs;

use crate::run::{Folder, MANNEQUIN};

pub fn clips(folder: &Folder, file: &str) -> Vec<sinew::Clip> {
    sinew::import::load(folder.path(file))
        .unwrap()
        .model()
        .clips()
        .to_vec()
}

#[test]
fn one_line_puts_motion_capture_on_a_character_and_every_command_opens_the_result() {
    let folder = Folder::new();
    fs::copy(MANNEQUIN, folder.path("hero.glb")).unwrap();
    for (name, frames) in [("stroll.bvh", 26), ("Walk.bvh", 51)] {
        fs::write(folder.path(name), files::person_bvh(80.0, frames)).unwrap();
    }
    for output in ["out.glb", "OUT.SINEW"] {
        folder.succeed(&format!(
            "convert hero.glb --animations stroll.bvh Walk.bvh --compress -o {output}"
        ));
        let added = Vec::from_iter(
            clips(&folder, output)[16..]
                .iter()
                .map(|clip| (clip.name().to_owned(), clip.duration())),
        );
        assert_eq!(
            added,
            [("stroll".to_owned(), 1.0), ("Walk 2".to_owned(), 2.0)]
        );
        for command in [
            "info",
            "check",
            "pose --clip stroll",
            "bench --characters 2",
            "render --size 40x40 -o a.png",
            "info hero.glb --animations",
        ] {
            folder.succeed(&format!("{command} {output}"));
        }
    }
}

#[test]
fn an_only_take_with_a_meaningless_name_is_named_after_its_file() {
    let folder = Folder::new();
    fs::write(folder.path("HipHop.fbx"), files::strip_fbx(1)).unwrap();
    let info = folder.json("info --json HipHop.fbx --animations HipHop.fbx");
    assert_eq!(
        [&info["clips"][0]["name"], &info["clips"][1]["name"]],
        ["mixamo.com", "HipHop"]
    );
}

#[test]
fn flags_choose_rename_and_edit_clips() {
    let folder = Folder::new();
    folder.succeed(
        "convert -o out.sinew --keep Walk* --keep Slash --drop *Back --rename WalkTravel=March --edit March --in-place \
         --zero-heading --lock-feet --close-loop --trim Slash=0.1..0.5 --speed Slash=2 --once Slash --event March=0.25:step \
         --window Slash=0.1..:hit --resample 20",
    );
    let [walk, march, slash] = &clips(&folder, "out.sinew")[..] else {
        panic!("three clips are kept")
    };
    assert_eq!(
        [walk, march, slash].map(|clip| (clip.name(), clip.is_looping())),
        [
            ("Walk", None),
            ("March", Some(true)),
            ("Slash", Some(false))
        ]
    );
    assert_eq!(
        (
            Vec::from_iter(march.events()),
            Vec::from_iter(slash.windows())
        ),
        (vec![(0.25, "step")], vec![(0.1..0.2, "hit")])
    );
    let hips = &folder.json("pose out.sinew --clip March --time 0.9")["nodes"][1];
    assert!(hips["world"][14].as_f64().unwrap().abs() < 0.1, "{hips}");
    for (flags, says) in [
        ("--keep Wlak", "no clip is named \"Wlak\""),
        ("--trim 0..99", "not within"),
        ("--rename Walk=Run", "already"),
        ("--rename Walk=", "OLD=NEW"),
        ("--loop Walk --once W*", "both --loop and --once"),
    ] {
        assert!(
            folder
                .fail(&format!("convert -o bad.glb {flags}"))
                .contains(says)
        );
    }
    assert_eq!(folder.names(), ["out.sinew"]);
}

#[test]
fn an_input_is_replaced_only_when_that_is_asked_for() {
    let folder = Folder::new();
    fs::copy(MANNEQUIN, folder.path("hero.glb")).unwrap();
    assert!(
        folder
            .fail("convert hero.glb --keep Run -o ./hero.glb")
            .contains("--replace-input")
    );
    assert!(
        folder
            .fail("convert hero.glb -o hero.fbx")
            .contains(".glb or .sinew")
    );
    assert_eq!(clips(&folder, "hero.glb").len(), 16);
    folder.succeed("convert hero.glb --keep Run -o hero.glb --replace-input");
    assert_eq!(clips(&folder, "hero.glb").len(), 1);
}

#[test]
fn each_edit_can_name_its_own_clips_by_name_or_index() {
    let folder = Folder::new();
    folder.succeed("convert --event 0.1:old -o marked.glb");
    folder.succeed(
        "convert marked.glb --keep *Travel --in-place=WalkTravel --rename #6=Dash --resample #6=10 \
         --clear-cues=Dash --event Dash=0.2:a=b -o out.glb",
    );
    let model = sinew::import::load(folder.path("out.glb"))
        .unwrap()
        .into_model();
    let hips = model.skeleton().find("hips").unwrap();
    let summary = |name: &str| {
        let (clip, mut pose) = (
            model.clip(name).unwrap(),
            sinew::Pose::new(model.skeleton()),
        );
        clip.sample(clip.duration(), &mut pose);
        let keys = clip
            .channels()
            .iter()
            .map(|channel| channel.times.len())
            .max()
            .unwrap();
        (
            pose.model_transform(hips).translation.z > 0.5,
            keys < 12,
            Vec::from_iter(clip.events()),
        )
    };
    assert_eq!(summary("WalkTravel"), (false, false, vec![(0.1, "old")]));
    assert_eq!(summary("Dash"), (true, true, vec![(0.2, "a=b")]));
    assert!(
        folder
            .fail("convert --lock-feet=Wlak -o out.glb")
            .contains("no clip is named")
    );
    assert!(
        folder
            .fail("convert --in-place --travel-to-root=Walk -o out.glb")
            .contains("both")
    );
}

#[test]
fn two_clips_swap_their_names_and_an_events_name_may_look_like_a_clips() {
    let folder = Folder::new();
    folder.succeed(
        "convert -o out.sinew --rename Walk=Run --rename Run=Walk --event Run=0.1:volume=0.5:soft",
    );
    let written = sinew::import::load(folder.path("out.sinew"))
        .unwrap()
        .into_model();
    let run = written.clip("Run").unwrap();
    assert_eq!(
        run.duration(),
        sinew::import::mannequin()
            .model()
            .clip("Walk")
            .unwrap()
            .duration()
    );
    assert_eq!(Vec::from_iter(run.events()), [(0.1, "volume=0.5:soft")]);
}

#[test]
fn travel_to_root_adds_the_root_that_a_rig_lacks_and_info_lists_the_rate_and_the_cues() {
    let folder = Folder::new();
    fs::write(folder.path("walk.bvh"), files::person_bvh(80.0, 26)).unwrap();
    folder.succeed("convert walk.bvh -o hero.glb");
    folder.succeed("convert hero.glb --animations walk.bvh --travel-to-root --event 0.2:step --window 0.1..0.3:hit -o out.glb");
    for clip in clips(&folder, "out.glb") {
        let mut pose = sinew::Pose::new(clip.skeleton());
        clip.sample(1.0, &mut pose);
        let [root, hips] =
            ["root", "Hips"].map(|name| pose.model_position(clip.skeleton().find(name).unwrap()));
        assert!(
            root.distance([0.0, 0.0, 0.8].into()) < 1e-4 && hips.with_y(0.0).distance(root) < 1e-4
        );
    }
    let clip = &folder.json("info --json out.glb")["clips"][0];
    assert_eq!(
        serde_json::json!([clip["rate"], clip["events"], clip["windows"]]),
        serde_json::json!([25.0, [{"name": "step", "time": 0.2}], [{"name": "hit", "start": 0.1, "end": 0.3}]])
    );
    assert!(
        folder
            .succeed("info out.glb")
            .contains("window hit from 0.100 to 0.300")
    );
}
