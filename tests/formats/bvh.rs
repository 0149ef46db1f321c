//! Reading BVH.

use fastrand::Rng;
use sinew::glam::{EulerRot, Quat, Vec3};
use sinew::import::{ErrorKind, Format, Limits, Loader, UpAxis};

use crate::files::{arm_bvh, person_bvh};
use crate::support::rigs::sampled;
use crate::{abuse, assert_near, kinds, load};

const FRAMES: [&str; 2] = ["0 0 0 0 0 0 0 0 0 0", "1 2 3 30 40 50 10 20 -70 0.5"];

#[test]
fn rotations_follow_their_order_and_positions_replace_offsets() {
    use EulerRot::*;
    for (name, order) in [
        ("XYZ", XYZ),
        ("XZY", XZY),
        ("YXZ", YXZ),
        ("YZX", YZX),
        ("ZXY", ZXY),
        ("ZYX", ZYX),
        ("ZXZ", ZXZ),
    ] {
        let import = Loader::new()
            .with_bvh_scale(0.5)
            .load_bytes(arm_bvh(name, &FRAMES).as_bytes())
            .unwrap();
        let (model, turn) = (import.model(), |[a, b, c]: [f32; 3]| {
            Quat::from_euler(order, a.to_radians(), b.to_radians(), c.to_radians())
        });
        let end = Vec3::new(1.0, 2.0, 3.0)
            + turn([30.0, 40.0, 50.0])
                * (Vec3::new(1.0, 0.5, 0.0) + turn([10.0, 20.0, -70.0]) * Vec3::X * 2.0);
        assert_near!(
            sampled(&model.clips()[0], 0.5)
                .model_position(model.skeleton().find("forearm_End").unwrap()),
            0.5 * end
        );
        assert_eq!(
            (import.format(), model.skeleton().name(0), kinds(&import)),
            (Format::Bvh, "upper arm", vec![])
        );
    }
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let plain = arm_bvh("ZXY", &FRAMES);
    let utf16 = Vec::from_iter(
        format!("\u{feff}{plain}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    let forms = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace('\n', "\r"),
        plain.replace('\n', " \t\n\n"),
        plain.to_lowercase(),
        plain
            .replace("\n{", " {")
            .replace("\n {", "{")
            .replace("Frames: ", "Frames :"),
        plain.trim_end().to_owned(),
    ];
    let channels = |file: &[u8]| load(file).unwrap().model().clips()[0].channels();
    for form in forms.map(String::into_bytes).iter().chain([&utf16]) {
        assert_eq!(channels(form), channels(plain.as_bytes()));
    }
    for count in ["1", "4000000000000"] {
        let import = load(plain.replace("Frames: 2", &format!("Frames: {count}"))).unwrap();
        assert!(
            kinds(&import).contains(&"frame-count") && import.model().clips()[0].duration() == 0.5
        );
    }
}

#[test]
fn an_error_gives_its_line() {
    let plain = arm_bvh("ZXY", &FRAMES);
    for (right, wrong, kind, says) in [
        (
            "0 0 0 0 0 0 0 0 0 0",
            "0 0 0",
            ErrorKind::Invalid,
            "line 19: frame 1 needs 10 numbers",
        ),
        (
            " -70 0.5",
            "",
            ErrorKind::Truncated,
            "line 20: frame 2 needs 10 numbers, one for each channel, and has 8",
        ),
        (
            "-70 0.5",
            "-70 0,5",
            ErrorKind::Syntax,
            r#"line 20: "0,5" has a decimal comma"#,
        ),
        (
            "-70",
            "nan",
            ErrorKind::Syntax,
            "line 20: expected a number",
        ),
        (
            "CHANNELS 4",
            "CHANNELS 5",
            ErrorKind::Syntax,
            "line 10: expected a channel",
        ),
        (
            "Time: 0.5",
            "Time: 0",
            ErrorKind::Invalid,
            "line 18: the frame time",
        ),
        (
            " }\n}",
            " }",
            ErrorKind::Syntax,
            r#"line 15: expected OFFSET, CHANNELS, JOINT, End Site or }, and found "MOTION""#,
        ),
    ] {
        let error = load(plain.replace(right, wrong).replace('\n', "\r\n")).unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(says),
            "{error:?}"
        );
    }
    let mut limits = Limits::default();
    limits.decoded_bytes = 100;
    assert_eq!(
        Loader::new()
            .with_limits(limits)
            .load_bytes(plain.as_bytes())
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );
}

#[test]
fn a_person_gets_a_persons_size_and_stands_on_the_floor_when_retargeted() {
    let mannequin = sinew::import::mannequin();
    for (units, metres, says) in [
        (0.9, 0.9, "as metres"),
        (80.0, 0.8, "as centimetres"),
        (14.0, 0.85, "0.0607 m"),
    ] {
        let import = load(person_bvh(units, 26)).unwrap();
        let (skeleton, clip) = (import.model().skeleton(), &import.model().clips()[0]);
        let shin = skeleton
            .rest(skeleton.find("LeftFoot").unwrap())
            .translation
            .length();
        assert!(
            (2.0 * shin - metres).abs() < 1e-4 && import.warnings()[0].message().contains(says)
        );

        let pose = sampled(
            &import
                .retargeter_to(&mannequin)
                .unwrap()
                .retarget(clip)
                .unwrap(),
            1.0,
        );
        assert!(mannequin.model().exact_bounds(&pose).min.y.abs() < 0.01);
        assert!((pose.model_position(pose.skeleton().find("root").unwrap()).z - 0.85).abs() < 0.03);
    }
}

#[test]
fn cut_or_changed_text_never_panics() {
    let (plain, rng) = (person_bvh(80.0, 3).into_bytes(), &mut Rng::with_seed(1));
    let loaded = (0..600).filter(|_| {
        let mut file = plain.clone();
        file[rng.usize(..plain.len())] = b"0.9-e{}\n :"[rng.usize(..10)];
        file.truncate(rng.usize(..4 * plain.len()));
        abuse::convert(&file)
    });
    assert!((50..550).contains(&loaded.count()));
}

#[test]
fn rows_need_a_frame_time_whatever_count_is_declared() {
    let file = arm_bvh("XYZ", &["0 0 0 0 0 0 0 0 0 0"; 3])
        .replace("Frames: 3", "Frames: 0")
        .replace("Time: 0.5", "Time: 0");
    assert!(load(file).unwrap_err().message().contains("frame time"));
}

/// The same person with z up: in the skeleton too, or only by a turn of the root.
fn z_up(text: &str, turns_skeleton: bool) -> String {
    let line = |line: &str| match (line.strip_prefix("OFFSET "), line.starts_with("0 ")) {
        (Some(numbers), _) if turns_skeleton => {
            let [x, y, z] =
                Vec::from_iter(numbers.split(' ').map(|word| word.parse::<f32>().unwrap()))[..]
            else {
                panic!()
            };
            format!("OFFSET {x} {} {y}", -z)
        }
        (None, true) => {
            let words = Vec::from_iter(line.split(' '));
            let turn = if turns_skeleton { 0 } else { 90 };
            format!(
                "0 -{} {} {turn} {}",
                words[2],
                words[1],
                words[3..].join(" ")
            )
        }
        _ => line.replace(
            "3 Xposition Yposition Zposition",
            "4 Xposition Yposition Zposition Xrotation",
        ),
    };
    Vec::from_iter(text.lines().map(line)).join("\n")
}

fn head(import: &sinew::import::Import) -> Vec3 {
    let model = import.model();
    sampled(&model.clips()[0], 0.5).model_position(model.skeleton().find("Head").unwrap())
}

#[test]
fn z_up_is_found_and_can_be_given() {
    let text = person_bvh(80.0, 26);
    let expected = head(&load(&text).unwrap());
    for turns_skeleton in [true, false] {
        let file = z_up(&text, turns_skeleton);
        let import = load(&file).unwrap();
        assert_eq!(kinds(&import), ["assumed-axis", "assumed-scale"]);
        assert_near!(head(&import), expected, 1e-4);
        assert_eq!(import.humanoid().unwrap().forward(), Vec3::Z);
        let given = |axis| {
            Loader::new()
                .with_bvh_up(axis)
                .with_bvh_scale(0.01)
                .load_bytes(file.as_bytes())
                .unwrap()
        };
        assert_near!(head(&given(UpAxis::Z)), expected, 1e-4);
        assert!(kinds(&given(UpAxis::Y)).is_empty() && head(&given(UpAxis::Y)).z > 1.0);
    }
}

#[test]
fn someone_who_lies_on_the_floor_stays_there() {
    let lying = z_up(&person_bvh(80.0, 26), false);
    let line = |line: &str| match line.strip_prefix("0 ") {
        Some(rest) => format!("0 10 0 {}", rest.splitn(3, ' ').last().unwrap()),
        None => line.to_owned(),
    };
    let import = load(Vec::from_iter(lying.lines().map(line)).join("\n")).unwrap();
    assert!(head(&import).y < 0.2 && import.warnings()[0].message().contains("--bvh-up z"));
}

#[test]
fn a_last_ctrl_z_a_rate_for_a_frame_time_and_offsets_only_in_the_keys_are_read() {
    let text = person_bvh(80.0, 26);
    for (file, kind) in [
        (text.clone() + "\u{1a}", "assumed-scale"),
        (text.replace("Time: 0.04", "Time: 25"), "frame-time"),
    ] {
        let import = load(file).unwrap();
        let clip = &import.model().clips()[0];
        assert_eq!(
            (kinds(&import)[0], clip.frame_rate(), clip.duration()),
            (kind, Some(25.0), 1.0)
        );
    }
    let keyed = arm_bvh("ZXY", &FRAMES[1..]).replace("OFFSET 1 0 0", "OFFSET 0 0 0");
    assert_eq!(
        load(keyed).unwrap().model().skeleton().rest(1).translation,
        Vec3::Y * 0.5
    );
    let error = load(text.replace('.', ",")).unwrap_err().to_string();
    assert!(error.contains("decimal comma"), "{error}");
}
