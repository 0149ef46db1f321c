//! Faulty extension data costs only itself.

use serde_json::{Value, json};
use sinew::cooked::{self, Reader};
use sinew::glam::Vec3;
use sinew::import::Loader;
use sinew::*;

use crate::builder::Gltf;
use crate::doll::Doll;

fn exercise(asset: &Asset) {
    let (mut avatar, mut pose) = (asset.avatar(), Pose::new(asset.model().skeleton()));
    asset
        .model()
        .clips()
        .iter()
        .for_each(|clip| clip.sample(0.5, &mut pose));
    avatar
        .expressions()
        .for_each(|expression| expression.set(&mut pose, 0.7));
    avatar.look_at(&mut pose, Vec3::ONE);
    (0..2).for_each(|_| avatar.update(&mut pose, Transform::IDENTITY, 0.02));
    for part in asset.model().parts() {
        part.mesh.data().material.appearance(&pose);
    }
}

/// The JSON pointer of every value below any `extensions`.
fn places(json: &Value, at: String, all: &mut Vec<String>) {
    match json {
        Value::Object(members) => members
            .iter()
            .for_each(|(key, value)| places(value, format!("{at}/{key}"), all)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, value)| places(value, format!("{at}/{index}"), all)),
        _ => {}
    }
    all.extend(at.contains("/extensions/").then_some(at));
}

#[test]
fn any_value_may_be_wrong_and_the_file_still_loads_plays_and_is_written() {
    let wrong = [
        json!(null),
        json!(-3),
        json!(0),
        json!(1e38),
        json!(99999),
        json!("text"),
        json!([]),
        json!({}),
        json!([1e38, 0, 0]),
        json!(true),
    ];
    let mut rng = fastrand::Rng::with_seed(4);
    for file in [Doll::current().file, Doll::legacy().file, Doll::animation()] {
        let mut all = Vec::new();
        places(&file.json, String::new(), &mut all);
        for place in all {
            let mut broken: Gltf = file.clone();
            let value = rng.choice(&wrong).unwrap();
            *broken.json.pointer_mut(&place).unwrap() = value.clone();
            let import = Loader::new()
                .load_bytes(&broken.glb())
                .unwrap_or_else(|error| panic!("{place} = {value}: {error}"));
            exercise(import.asset());
            Reader::new()
                .read(&cooked::to_bytes(import.asset()).unwrap())
                .unwrap_or_else(|error| panic!("{place} = {value}: {error}"));
            if rng.u8(..8) == 0
                && let Ok(written) = export::to_vrm(import.asset())
            {
                exercise(Loader::new().load_bytes(&written.bytes).unwrap().asset());
            }
        }
    }
}

#[test]
fn each_fault_is_named_and_the_rest_is_kept() {
    let mut doll = Doll::current();
    let [twist, echo] = ["twist", "echo"].map(|name| doll.node(name));
    doll.file.json["nodes"][twist]["extensions"]["VRMC_node_constraint"]["constraint"]["roll"]["source"] =
        json!(echo);
    doll.vrm()["expressions"]["preset"]["happy"]["morphTargetBinds"][0]["index"] = json!(2);
    doll.vrm()["expressions"]["custom"]["blink"] = json!({});
    doll.vrm()["lookAt"]["type"] = json!("eyes");
    let import = doll.load();
    let warnings = Vec::from_iter(import.warnings().iter().map(ToString::to_string)).join("\n");
    for named in [
        "happy.morphTargetBinds[0]: node",
        "custom.blink: an earlier expression",
        "lookAt.type: expected one of",
        "a circle of constraints",
    ] {
        assert!(warnings.contains(named), "{warnings}");
    }
    let avatar = import.avatar();
    assert_eq!(
        (
            avatar.expressions().count(),
            avatar.constraints().nodes().len(),
            avatar.has_gaze()
        ),
        (10, 1, false)
    );
}

#[test]
fn expressions_and_binds_past_the_limits_are_left_out() {
    let mut doll = Doll::current();
    let bind = json!({"node": doll.node("mouth"), "index": 0, "weight": 1});
    let many = (0..300).map(|index| {
        (
            format!("e{index}"),
            json!({"morphTargetBinds": vec![&bind; 270]}),
        )
    });
    doll.vrm()["expressions"] = json!({"custom": Value::from_iter(many)});
    let import = doll.load();
    assert_eq!(import.avatar().expressions().count(), 256);
    assert!(!import.warnings().is_empty());
    exercise(import.asset());
}

#[test]
fn a_cooked_avatar_with_any_byte_changed_is_refused_or_plays() {
    let bytes = cooked::to_bytes(Doll::current().load().asset()).unwrap();
    let find = |text: &[u8]| {
        bytes
            .windows(text.len())
            .position(|window| window == text)
            .unwrap()
    };
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(5), 0);
    // From before the springs to after the materials.
    let span = find(b"allowRedistribution") - 400..find(b"blush") + 400;
    for _ in 0..1500 {
        let mut broken = bytes.clone();
        broken[rng.usize(span.clone())] = rng.u8(..);
        let hash = crc32fast::hash(&broken[20..]);
        broken[16..20].copy_from_slice(&hash.to_le_bytes());
        match Reader::new().read(&broken) {
            Ok(asset) => exercise(&asset),
            Err(_) => refused += 1,
        }
    }
    assert!((100..1400).contains(&refused), "{refused}");
}
