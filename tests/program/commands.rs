use std::fs;

use image::AnimationDecoder;
use serde_json::{Value, json};

use crate::run::*;

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(
        || vec![value.as_f64().unwrap()],
        |items| items.iter().flat_map(numbers).collect(),
    )
}

#[test]
fn info_describes_the_mannequin() {
    let info = Folder::new().json("info --json");
    let clips: Vec<_> = info["clips"]
        .as_array()
        .unwrap()
        .iter()
        .map(|clip| &clip["name"])
        .collect();
    assert_eq!(
        clips[..7],
        [
            "Idle",
            "Walk",
            "Run",
            "Jump",
            "Wave",
            "WalkTravel",
            "RunTravel"
        ]
    );
    assert_eq!(info["skins"], json!([{"joints": 23}]));
    assert!((info["size"][1].as_f64().unwrap() - 1.8).abs() < 0.02);
    assert!(Folder::new().succeed("info").contains("WalkTravel"));
}

#[test]
fn pose_is_the_same_wherever_it_is_skinned() {
    let pose =
        |skinning| Folder::new().json(&format!("pose --clip 0 --time 1.3 --skinning {skinning}"));
    let on_cpu = pose("cpu");
    for skinning in ["vertex", "compute"] {
        let on_gpu = pose(skinning);
        for (part, key) in (0..3).flat_map(|part| [(part, "positions"), (part, "normals")]) {
            let [expected, actual] =
                [&on_cpu, &on_gpu].map(|pose| numbers(&pose["primitives"][part][key]));
            assert!(expected.len() > 1000 && expected.len() == actual.len());
            assert!(
                expected
                    .iter()
                    .zip(actual)
                    .all(|(a, b)| (a - b).abs() < 1e-5),
                "{skinning} {key}"
            );
        }
    }
}

#[test]
fn compressed_clips_are_smaller_and_keep_to_their_bound() {
    let folder = Folder::new();
    let [exact, small] = ["", "--compress 0.001"].map(|option| {
        let bytes = folder.json(&format!("info --json {option}"))["clips"][2]["bytes"].as_u64().unwrap();
        (bytes, numbers(&folder.json(&format!("pose --clip 2 --time 0.21 {option}"))["primitives"][0]["positions"]))
    });
    assert!(3 * small.0 < 2 * exact.0);
    assert!(
        exact.1 != small.1
            && exact
                .1
                .iter()
                .zip(small.1)
                .all(|(a, b)| (a - b).abs() <= 0.001)
    );
}

#[test]
fn pose_holds_the_end_of_a_clip() {
    let pose = Folder::new().json("pose --clip WalkTravel --time 99");
    let root = pose["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|node| node["name"] == "root")
        .unwrap();
    assert!((root["world"][14].as_f64().unwrap() - 4.0 / 3.0).abs() < 1e-4);
}

#[test]
fn an_unknown_clip_lists_the_clips() {
    for clip in ["Wlak", "16"] {
        let message = Folder::new().fail(&format!("pose --clip {clip}"));
        assert!(
            message.contains("1  Walk") && message.contains("6  RunTravel"),
            "{message}"
        );
    }
}

#[test]
fn render_draws_a_png_and_a_gif() {
    let folder = Folder::new();
    folder.succeed("render --clip Run --time 0.2 --size 201x150 -o run.png");
    let picture = folder.image("run.png");
    assert_eq!(picture.dimensions(), (201, 150));
    assert!(picture.pixels().filter(|pixel| is_orange(pixel.0)).count() > 30);

    folder.succeed("render --clip Run --size 64x64 -o run.gif");
    let gif = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(
        fs::read(folder.path("run.gif")).unwrap(),
    ))
    .unwrap();
    let frames = gif.into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 18);
    assert!(frames[0].buffer() != frames[5].buffer());
    assert_eq!(folder.names(), ["run.gif", "run.png"]);
}

#[test]
fn render_never_overwrites_its_input() {
    let folder = Folder::new();
    fs::copy(MANNEQUIN, folder.path("odd.png")).unwrap();
    assert!(
        folder
            .fail("render odd.png --size 8x8 -o ./odd.png")
            .contains("input")
    );
    assert!(
        folder
            .fail("render --size 8x8 -o absent/out.png")
            .contains("folder")
    );
    assert!(folder.fail("render -o out.jpg").contains(".png or .gif"));
    assert!(fs::read(folder.path("odd.png")).unwrap() == fs::read(MANNEQUIN).unwrap());
    assert_eq!(folder.names(), ["odd.png"]);
}

#[test]
fn render_checks_its_destination_before_it_needs_an_adapter() {
    let folder = Folder::new();
    fs::create_dir(folder.path("folder.png")).unwrap();
    let too_long = "a".repeat(300) + ".png";
    for destination in ["absent/out.png", "absent/out.gif", "folder.png", &too_long] {
        // Wine takes a name that is too long for one that is not there.
        if cfg!(windows) && destination == too_long {
            continue;
        }
        let mut command = folder.command(&format!("render -o {destination}"));
        let error = failure(command.env("WGPU_BACKEND", "none"));
        assert!(error.contains("cannot write"), "{error}");
    }
    assert_eq!(folder.names(), ["folder.png"]);
}

#[cfg(unix)]
#[test]
fn render_keeps_the_mode_of_a_file_that_it_replaces() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    fs::write(folder.path("out.png"), "").unwrap();
    for mode in [0o600, 0o666] {
        fs::set_permissions(folder.path("out.png"), fs::Permissions::from_mode(mode)).unwrap();
        folder.succeed("render --size 8x8 -o out.png");
        assert_eq!(
            fs::metadata(folder.path("out.png"))
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            mode
        );
        assert_eq!(folder.image("out.png").width(), 8);
    }
}

#[test]
fn names_cannot_reach_the_terminal_as_control_codes() {
    let folder = Folder::new();
    let name = "a\u{1b}[2J\u{9b}\u{202e}\u{2028}\u{2029}\u{200f}";
    let file = json!({
        "asset": {"version": "2.0", "generator": name},
        "nodes": [{"name": name}],
        "animations": [{"name": name, "channels": [], "samplers": []}],
    });
    fs::write(folder.path("hostile.gltf"), file.to_string()).unwrap();
    let outputs = ["info", "info --json", "pose"]
        .map(|command| folder.succeed(&format!("{command} hostile.gltf")));
    for text in outputs
        .into_iter()
        .chain([folder.fail("pose hostile.gltf --clip x")])
    {
        assert!(
            text.contains("[2J") && text.chars().all(|c| c == '\n' || (' '..='~').contains(&c)),
            "{text:?}"
        );
    }
}

#[test]
fn bench_reports_its_settings() {
    let report = Folder::new()
        .json("bench --clip Walk --clip Run --characters 130 --threads 2 --seek --json");
    assert_eq!([&report["characters"], &report["threads"]], [130, 2]);
    let [min, median] =
        ["min", "median"].map(|key| report["ns_per_character"][key].as_f64().unwrap());
    assert!(0.0 < min && min <= median);
}

#[cfg(target_os = "linux")]
#[test]
fn without_an_adapter_it_says_what_to_install() {
    let folder = Folder::new();
    let message = failure(
        folder
            .command("render -o out.png")
            .env("VK_DRIVER_FILES", "none")
            .env("VK_ICD_FILENAMES", "none"),
    );
    assert!(message.contains("mesa-vulkan-drivers"), "{message}");
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_renders_to_a_new_file() {
    let folder = Folder::new();
    fs::write(folder.path("mannequin.gif"), "mine").unwrap();
    assert!(folder.succeed("--clip Run").contains("mannequin-2.gif"));
    assert_eq!(fs::read(folder.path("mannequin.gif")).unwrap(), b"mine");
    assert!(
        folder
            .image("mannequin-2.gif")
            .pixels()
            .any(|pixel| is_orange(pixel.0))
    );
}

#[test]
fn added_clips_come_after_the_files_own() {
    let folder = Folder::new();
    fs::copy(MANNEQUIN, folder.path("more.glb")).unwrap();
    let info = folder.json("info --json --animations more.glb --animations more.glb");
    assert_eq!(info["clips"][33]["name"], "Walk");
    fs::write(folder.path("none.gltf"), r#"{"asset": {"version": "2.0"}}"#).unwrap();
    assert!(
        folder
            .fail("pose --animations none.gltf")
            .contains("none.gltf: the file has no clips")
    );
    assert!(
        folder
            .fail("pose none.gltf --animations more.glb")
            .contains("leftUpperArm")
    );
}

#[test]
fn render_draws_the_same_with_compute_skinning_and_more_with_a_crowd() {
    let folder = Folder::new();
    let [vertex, compute, crowd] = ["", "--skinning compute", "--crowd 30"].map(|option| {
        folder.succeed(&format!(
            "render --clip Walk --size 120x120 {option} -o out.png"
        ));
        folder.image("out.png")
    });
    assert!(
        vertex
            .iter()
            .zip(compute.iter())
            .all(|(a, b)| a.abs_diff(*b) <= 2)
    );
    let width = |image: &image::RgbaImage| {
        (0..120)
            .filter(|&x| (0..120).any(|y| image[(x, y)][0] > 170))
            .count()
    };
    assert!(width(&crowd) > width(&vertex) + 20);
}

#[test]
fn bench_times_each_stage_and_each_gpu_path() {
    for options in [
        "--graph --characters 9",
        "--game --characters 9",
        "--game --tiers --budget 100 --characters 900",
        "--animator --characters 9",
        "--write",
        "--locomotion --characters 9",
        "--springs --characters 9",
        &format!("--with {MANNEQUIN}#Run --characters 3"),
        "--sample --compress 0.001",
        "--skin",
    ] {
        let report = Folder::new().json(&format!("bench {options} --json"));
        assert!(report["ns_per_character"]["min"].as_f64().unwrap() > 0.0);
    }
    let late = Folder::new()
        .command("bench --game --tiers --budget 1")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&late.stderr).contains("over the budget of 1"));
    for options in ["--graph --tiers", "--write --budget 5"] {
        assert_eq!(
            Folder::new()
                .command(&format!("bench {options}"))
                .output()
                .unwrap()
                .status
                .code(),
            Some(2)
        );
    }
    let report = Folder::new().json("bench --gpu --characters 4 --json");
    let paths = report["paths"].as_array().unwrap();
    assert_eq!(
        paths.iter().map(|path| &path["path"]).collect::<Vec<_>>(),
        ["vertex", "compute", "crowd", "gpu-crowd", "gpu-set"]
    );
    assert!(
        report["adapter"].is_string()
            && paths
                .iter()
                .all(|path| path["bytes_uploaded"].as_u64().unwrap() > 0)
    );
}

#[test]
fn check_expands_patterns_that_no_shell_has() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("[old]")).unwrap();
    for name in ["a.glb", "b.glb", ".hidden.glb", "c.gltf", "[old]/d.glb"] {
        std::fs::copy(MANNEQUIN, folder.path(name)).unwrap();
    }
    let report = folder.json("check --json *.glb [old]/?.glb");
    let files = report["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| file["file"].as_str().unwrap().replace('\\', "/"));
    assert_eq!(Vec::from_iter(files), ["a.glb", "b.glb", "[old]/d.glb"]);
    let missing = folder.command("check *.fbx").output().unwrap();
    assert!(
        !missing.status.success() && String::from_utf8_lossy(&missing.stdout).contains("*.fbx")
    );
}
