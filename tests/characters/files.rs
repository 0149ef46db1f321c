//! What `.sinew`, `.vrm` and `.glb` files keep of an avatar.

use sinew::cooked::{self, Reader};
use sinew::export::{to_glb, to_vrm};
use sinew::glam::Vec3;
use sinew::import::Loader;
use sinew::*;

use crate::animation::{acting, played};
use crate::assert_near;
use crate::doll::Doll;
use crate::expressions::material;
use crate::support::rigs::sampled;

pub fn assert_posed_alike(
    model: &Model,
    pose: &Pose,
    other: &Model,
    other_pose: &Pose,
    tolerance: f32,
) {
    let points = |model: &Model, pose: &Pose| {
        Vec::from_iter(model.skinned_vertices(pose).flat_map(|part| part.positions))
    };
    let (expected, found) = (points(model, pose), points(other, other_pose));
    assert_eq!(expected.len(), found.len());
    let worst = expected
        .iter()
        .zip(found)
        .map(|(a, b)| a.distance(b))
        .fold(0.0, f32::max);
    assert!(worst <= tolerance, "{worst}");
}

/// Both are given each expression in turn, a moving target and a shaking.
fn assert_acts_alike(expected: &Asset, found: &Asset) {
    let (mut avatars, models) = (
        [expected, found].map(Asset::avatar),
        [expected, found].map(Asset::model),
    );
    let names = Vec::from_iter(avatars[0].expressions().map(|own| own.name().to_owned()));
    assert_eq!(names.len(), avatars[1].expressions().count());
    for frame in 0..60 {
        let time = frame as f32 / 30.0;
        let [own, other] = [0, 1].map(|side| {
            let (avatar, mut pose) = (&mut avatars[side], Pose::new(models[side].skeleton()));
            pose.set_model_rotation(
                pose.skeleton().find("leftHand").unwrap(),
                glam::Quat::from_rotation_x(time),
            );
            for step in [0, 1, 4] {
                avatar
                    .set_expression(&mut pose, &names[(frame + step) % names.len()], 0.6)
                    .unwrap();
            }
            avatar.look_at(&mut pose, Vec3::new(time - 1.0, time, 1.0));
            avatar.update(
                &mut pose,
                Transform::from_translation(Vec3::Z * 0.3 * (9.0 * time).sin()),
                1.0 / 30.0,
            );
            pose
        });
        assert_posed_alike(models[0], &own, models[1], &other, 1e-4);
        for node in expected
            .springs()
            .joints()
            .chain(avatars[0].constraints().nodes())
        {
            assert_near!(own.model_transform(node), other.model_transform(node), 2e-3);
        }
        for name in ["skin", "dress", "blush"] {
            assert_eq!(
                material(models[0], name).appearance(&own),
                material(models[1], name).appearance(&other)
            );
        }
    }
    for name in ["skin", "dress", "hair", "dark", "blush", "gem"] {
        let [own, other] = models.map(|model| format!("{:?}", material(model, name).mtoon));
        assert_eq!(own, other);
    }
}

fn meta(asset: &Asset) -> Vec<String> {
    let avatar = asset.avatar();
    let mut lines = Vec::from_iter(avatar.meta().map(|(key, value)| format!("{key}={value}")));
    lines.sort();
    lines
}

fn document(glb: &[u8]) -> serde_json::Value {
    serde_json::from_slice(&gltf::Glb::from_slice(glb).unwrap().json).unwrap()
}

#[test]
fn an_avatar_that_gains_a_clip_keeps_all_else_as_it_was_written() {
    type Write = fn(&Asset) -> Result<export::Glb, Error>;
    let cases: [(Doll, Write); 3] = [
        (Doll::current(), to_vrm),
        (Doll::current(), to_glb),
        (Doll::legacy(), to_glb),
    ];
    for (mut doll, write) in cases {
        doll.vrm()["extras"] = "its maker's own".into();
        let asset = acting(&doll);
        let written = write(&asset).unwrap().bytes;
        let json = document(&written);
        for part in ["extensions", "meshes", "materials", "nodes", "skins"] {
            assert_eq!(json[part], doll.file.json[part], "{part}");
        }
        let read = Loader::new().load_bytes(&written).unwrap().into_model();
        let expected = played(&asset, &asset.model().clips()[0], 0.8);
        let found = sampled(&read.clips()[0], 0.8);
        assert_posed_alike(asset.model(), &expected, &read, &found, 1e-4);
    }
}

#[test]
fn a_cooked_file_keeps_all_of_both_versions() {
    for doll in [Doll::current(), Doll::legacy()] {
        let asset = acting(&doll);
        let read = Reader::new()
            .read(&cooked::to_bytes(&asset).unwrap())
            .unwrap();
        assert_acts_alike(&asset, &read);
        assert_eq!(
            (meta(&read), read.avatar().faces_back()),
            (meta(&asset), asset.avatar().faces_back())
        );
        let [own, other] =
            [&asset, &read].map(|asset| played(asset, &asset.model().clips()[0], 0.7));
        assert_posed_alike(asset.model(), &own, read.model(), &other, 1e-6);
        assert_eq!(
            to_vrm(&asset.without_original())
                .unwrap()
                .bytes
                .len()
                .div_ceil(1000),
            to_vrm(&read).unwrap().bytes.len().div_ceil(1000)
        );
    }
}

/// Never record this again: every later Sinew must read it.
#[test]
fn a_cooked_avatar_of_version_1_is_read_whole() {
    let asset = acting(&Doll::current());
    let read = Reader::new()
        .read(include_bytes!("stored/v1.avatar.sinew"))
        .unwrap();
    assert_acts_alike(&asset, &read);
    assert_eq!(meta(&read), meta(&asset));
    let [made, stored] = [&asset, &read].map(|own| played(own, &own.model().clips()[0], 0.6));
    assert_posed_alike(asset.model(), &made, read.model(), &stored, 1e-4);
}

#[test]
fn a_rebuilt_vrm_file_keeps_all_and_does_not_grow_when_it_is_written_again() {
    let asset = Doll::current().load().asset().clone().without_original();
    let written = to_vrm(&asset).unwrap();
    let read = Loader::new().load_bytes(&written.bytes).unwrap();
    assert!(
        written.warnings.is_empty()
            && read.warnings().is_empty()
            && read.asset().unread().is_empty()
    );
    assert_acts_alike(&asset, read.asset());
    assert_eq!(meta(read.asset()), meta(&asset));
    assert_eq!(
        read.model().skeleton().node_count(),
        asset.model().skeleton().node_count()
    );
    assert!(String::from_utf8_lossy(&written.bytes).contains("thirdPersonOnly"));
}

#[test]
fn version_0_is_written_as_version_1_with_its_licence() {
    let import = Doll::legacy().load();
    assert_eq!(import.asset().unread(), ["the avatar's thumbnail"]);
    let rebuilt = to_vrm(&import.asset().clone().without_original()).unwrap();
    assert_acts_alike(
        &import.asset().clone().facing_forward().unwrap(),
        Loader::new().load_bytes(&rebuilt.bytes).unwrap().asset(),
    );
    let written = to_vrm(import.asset()).unwrap();
    assert!(document(&written.bytes)["extensions"].get("VRM").is_none());
    assert!(written.warnings.len() == 1 && written.warnings[0].contains("licence"));
    let read = Loader::new().load_bytes(&written.bytes).unwrap();
    assert!(!read.avatar().faces_back() && read.warnings().is_empty());
    assert_acts_alike(
        &import.asset().clone().facing_forward().unwrap(),
        read.asset(),
    );
    assert_eq!(
        meta(read.asset()),
        [
            "authors=Sinew",
            "avatarPermission=everyone",
            "copyrightInformation=licenseName: CC0",
            "licenseUrl=https://vrm.dev/licenses/1.0/",
            "name=Old doll"
        ]
    );
    assert!(
        to_vrm(import::mannequin().asset())
            .unwrap_err()
            .to_string()
            .contains("only a VRM avatar")
    );
}

#[test]
fn the_clips_of_a_rebuilt_glb_file_show_the_face_and_it_says_what_is_lost() {
    let asset = acting(&Doll::current()).without_original();
    let written = to_glb(&asset).unwrap();
    for lost in ["expressions, gaze and licence", "to materials"] {
        assert!(
            written
                .warnings
                .iter()
                .any(|warning| warning.contains(lost)),
            "{:?}",
            written.warnings
        );
    }
    let read = Loader::new().load_bytes(&written.bytes).unwrap();
    assert_eq!(
        (
            read.avatar().expressions().count(),
            read.avatar().constraints().nodes().len()
        ),
        (0, 3)
    );
    let expected = played(&asset, &asset.model().clips()[0], 0.8);
    assert_posed_alike(
        asset.model(),
        &expected,
        read.model(),
        &sampled(&read.model().clips()[0], 0.8),
        1e-4,
    );
}

#[test]
fn version_0_migrates_as_univrm_does() {
    use serde_json::json;
    let mut doll = Doll::legacy();
    let vrm = doll.vrm();
    vrm["meta"]["licenseName"] = json!("Other");
    vrm["meta"]["otherPermissionUrl"] = json!("https://example.org/terms");
    vrm["materialProperties"][0]["vectorProperties"]["_EmissionColor"] = json!([0.5, 0.25, 0, 1]);
    let scroll = json!({"materialName": "dress", "propertyName": "_MainTex_ST_S", "targetValue": [2, 9, 0.25, 9]});
    vrm["blendShapeMaster"]["blendShapeGroups"] =
        json!([{"name": "Blink", "presetName": "unknown", "materialValues": [scroll]}]);
    // A group that starts lower comes first, so that the next ends in its first joint.
    let groups = &mut vrm["secondaryAnimation"]["boneGroups"];
    let (upper, mut lower) = (groups[0].clone(), groups[0].clone());
    let top = upper["bones"][0].as_u64().unwrap() as usize;
    lower["bones"] = json!([doll.file.json["nodes"][top]["children"][0]]);
    doll.vrm()["secondaryAnimation"]["boneGroups"] = json!([lower, upper]);

    let json = document(&to_vrm(doll.load().asset()).unwrap().bytes);
    let vrm = &json["extensions"]["VRMC_vrm"];
    assert_eq!(vrm["meta"]["otherLicenseUrl"], "https://example.org/terms");
    assert_eq!(
        json["materials"][0]["emissiveFactor"],
        json!([0.5, 0.25, 0.0])
    );
    let bind = &vrm["expressions"]["preset"]["blink"]["textureTransformBinds"][0];
    assert_eq!(
        (&bind["scale"][0], &bind["offset"][0]),
        (&json!(2.0), &json!(0.25))
    );
    assert_ne!(bind["scale"][1], 9.0);
    let springs = json["extensions"]["VRMC_springBone"]["springs"]
        .as_array()
        .unwrap();
    let joints = springs
        .iter()
        .flat_map(|spring| spring["joints"].as_array().unwrap());
    let mut seen = std::collections::HashSet::new();
    assert!(
        springs.len() == 2
            && joints
                .into_iter()
                .all(|joint| seen.insert(joint["node"].as_u64()))
    );
}
