//! Doubts, and the bone maps that settle them.

use fastrand::Rng;
use sinew::retarget::{Humanoid, Retargeter};

use crate::conventions::{self, *};
use crate::people::*;

const STORED: &str = include_str!("stored/v1.bones.json");

fn performer() -> (Person, sinew::Model) {
    let person = Person::new(&PLAIN, AVERAGE, &mut Rng::with_seed(1));
    let model = person.with_clip(&person.twist());
    (person, model)
}

#[test]
fn a_printed_map_given_back_changes_nothing() {
    let ((_, library), rng) = (performer(), &mut Rng::with_seed(2));
    let source = Humanoid::detect(&library).unwrap();
    for convention in conventions::ALL {
        let model = Person::new(convention, STOUT, rng).model;
        let found = Humanoid::detect(&model).unwrap();
        let read = Humanoid::from_json(&model, found.to_json()).unwrap();
        assert_eq!(read.to_json(), found.to_json());
        let [a, b] = [found, read].map(|target| {
            Retargeter::between(&source, &target)
                .retarget(&library.clips()[0])
                .unwrap()
        });
        assert_eq!(a.channels(), b.channels());
    }
}

#[test]
fn a_map_of_version_1_is_read_however_it_was_saved() {
    let (person, model) = performer();
    for text in [
        STORED.to_owned(),
        format!("\u{feff}{}", STORED.replace('\n', "\r\n")),
    ] {
        let humanoid = Humanoid::from_json(&model, text).unwrap();
        let nodes = ["head", "leftToes", "rightToes"].map(|bone| humanoid.node(bone));
        assert_eq!(
            nodes,
            [person.find("neck", 0), None, person.find("toes", 1)]
        );
        assert!(
            humanoid
                .to_json()
                .contains(r#""stance": {"clip": "motion", "time": 0}"#)
        );
    }
}

#[test]
fn a_wrong_map_gets_its_place_and_the_nearest_name() {
    let (_, model) = performer();
    for (right, wrong, says) in [
        (
            r#""head""#,
            r#""haed""#,
            r#"$.bones.haed: no bone is named "haed"; the nearest is "head""#,
        ),
        (
            r#""Neck""#,
            r#""neck""#,
            r#"$.bones.head: no node is named "neck"; the nearest is "Neck""#,
        ),
        (
            r#""hips": 1"#,
            r#""hips": null"#,
            "every humanoid has this bone",
        ),
        (
            r#""Neck""#,
            r#""LeftHand""#,
            r#""LeftHand" is both head and leftHand"#,
        ),
        (r#""time": 0"#, r#""time": 9"#, "the clip lasts 2 s"),
        (
            r#""motion""#,
            r#""Motion""#,
            r#"$.stance.clip: no clip is named"#,
        ),
        (r#"bones": 1"#, r#"bones": 3"#, "this Sinew reads"),
        (r#""stance""#, r#""stnace""#, r#"the nearest is "stance""#),
    ] {
        let message = Humanoid::from_json(&model, STORED.replace(right, wrong))
            .unwrap_err()
            .to_string();
        assert!(message.contains(says), "{message}");
    }
}

#[test]
fn wrong_bones_are_doubted() {
    let rng = &mut Rng::with_seed(3);
    let (source, _) = performer();
    let doubts = |convention: &Convention, bones: &[(&str, &str)], rng: &mut Rng| {
        let person = Person::new(convention, AVERAGE, rng);
        let model = person.with_clip(&person.borrow(&source, &source.twist()));
        let humanoid = Humanoid::from_bones(&model, bones.iter().copied()).unwrap();
        Vec::from_iter(humanoid.doubts().iter().map(ToString::to_string)).join("\n")
    };
    let swapped = [("leftUpperLeg", "RightUpLeg"), ("leftUpperArm", "RightArm")];
    let early_elbow = [("leftLowerArm", "ShoulderPart1_L")];
    let control = [
        ("leftUpperLeg", "ORG-thigh.L"),
        ("leftLowerLeg", "ORG-shin.L"),
        ("head", "head"),
    ];
    for (convention, bones, says) in [
        (&PLAIN, &swapped[..], "seems to be on the character's right"),
        (
            &PLAIN,
            &[("leftToes", "RightToeBase"), ("rightToes", "LeftToeBase")],
            r#"leftToes: "RightToeBase" seems"#,
        ),
        (&PLAIN, &swapped, "the clips bend the knees backwards"),
        (&TWISTS_IN_LINE, &early_elbow, "times as long as"),
        (
            &TWISTS_IN_LINE,
            &early_elbow,
            r#"the clips bend this bone at "Elbow_L""#,
        ),
        (&RIGIFY_WHOLE, &control, r#"head: "head" moves no vertex"#),
    ] {
        let doubts = doubts(convention, bones, rng);
        assert!(doubts.contains(says), "{says}: {doubts}");
    }
}

#[test]
fn a_bone_that_is_given_above_its_carrier_is_refused() {
    let model = sinew::import::mannequin().into_model();
    for (bone, node) in [
        ("head", "root"),
        ("leftToes", "root"),
        ("leftIndexProximal", "root"),
        ("upperChest", "hips"),
    ] {
        let map = format!(r#"{{"sinew_bones": 1, "bones": {{"{bone}": "{node}"}}}}"#);
        let error = Humanoid::from_json(&model, map).unwrap_err().to_string();
        assert!(error.contains(bone) && error.contains(node), "{error}");
    }
}

#[test]
fn the_stance_in_a_file_of_one_nameless_clip_needs_only_its_time() {
    let (_, model) = performer();
    let nameless = model
        .clone()
        .without_clips()
        .with_clips([model.clips()[0].clone().with_name("")])
        .unwrap();
    let map = r#"{"sinew_bones": 1, "bones": {}, "stance": {"time": 0}}"#;
    let json = Humanoid::from_json(&nameless, map).unwrap().to_json();
    assert!(json.contains(r#""time": 0"#), "{json}");
    Humanoid::from_json(&nameless, json).unwrap();
    Humanoid::from_json(&model, map).unwrap_err();
}
