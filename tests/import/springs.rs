use serde_json::{Value, json};
use sinew::Pose;
use sinew::glam::{Affine3A, Vec3};
use sinew::import::Import;

use crate::support::{Gltf, assert_near, kinds};

/// Node 0 carries a level strand, 1-2-3, from which 4 branches at 2.
fn avatar(extensions: Value) -> Import {
    let mut file = Gltf::empty();
    file.json["nodes"] = json!([
        {"children": [1]},
        {"children": [2]},
        {"children": [3, 4], "translation": [0.1, 0, 0]},
        {"translation": [0.1, 0, 0]},
        {"translation": [0, 0, 0.1]},
    ]);
    file.json["extensions"] = extensions;
    file.load()
}

fn swinging(import: &Import) -> Vec<usize> {
    import.springs().joints().collect()
}

/// Where node 2 is after this many sixtieths of a second.
fn tail_after(import: &Import, steps: usize) -> Vec3 {
    let (mut springs, mut pose) = (import.springs(), Pose::new(import.model().skeleton()));
    // One update starts the springs, and what is shown is one step old.
    (0..steps + 2).for_each(|_| springs.update(&mut pose, Affine3A::IDENTITY, 1.0 / 60.0));
    pose.model_transform(2).translation.into()
}

#[test]
fn both_versions_move_as_the_specification_describes() {
    let (mut before, mut tail) = (Vec3::X * 0.1, Vec3::X * 0.1);
    for _ in 0..8 {
        let next = tail + (tail - before) * (1.0 - 0.3) + (Vec3::X * 0.7 - Vec3::Y * 0.4) / 60.0;
        (before, tail) = (tail, next.normalize() * 0.1);
    }
    let joint = json!({"node": 1, "stiffness": 0.7, "dragForce": 0.3, "gravityPower": 0.4});
    let group = json!({
        "bones": [1], "center": -1, "stiffiness": 0.7, "dragForce": 0.3, "gravityPower": 0.4,
        "gravityDir": {"x": 0, "y": -1, "z": 0},
    });
    for (extensions, joints) in [
        (
            json!({"VRMC_springBone": {"springs": [{"joints": [joint, {"node": 2}]}]}}),
            &[1][..],
        ),
        (
            json!({"VRM": {"secondaryAnimation": {"boneGroups": [group, group]}}}),
            &[1, 2, 3, 4],
        ),
    ] {
        let import = avatar(extensions);
        assert_eq!((&*swinging(&import), import.warnings()), (joints, &[][..]));
        assert_near(tail_after(&import, 8), tail);
    }
}

#[test]
fn colliders_push_and_version_0_has_its_z_reversed() {
    let version_1 = |shape: Value| {
        json!({"VRMC_springBone": {
            "colliders": [{"node": 0, "shape": shape}],
            "colliderGroups": [{"colliders": [0]}],
            "springs": [{"joints": [{"node": 1, "hitRadius": 0.01}, {"node": 2}], "colliderGroups": [0]}],
        }})
    };
    let center = Vec3::new(0.1, 0.0, 0.01);
    for extensions in [
        version_1(json!({"sphere": {"offset": [0.1, 0, 0.01], "radius": 0.02}})),
        version_1(
            json!({"capsule": {"offset": [0.1, 0, 1], "tail": [0.1, 0, 0.01], "radius": 0.02}}),
        ),
        json!({"VRM": {"secondaryAnimation": {
            "colliderGroups": [{"node": 0, "colliders": [{"offset": {"x": 0.1, "z": -0.01}, "radius": 0.02}]}],
            "boneGroups": [{"bones": [1], "hitRadius": 0.01, "colliderGroups": [0]}],
        }}}),
    ] {
        let tail = tail_after(&avatar(extensions), 60);
        assert!(
            tail.z < 0.0 && (tail.distance(center) - 0.03).abs() < 1e-4,
            "{tail}"
        );
    }
}

#[test]
fn a_fault_costs_only_its_own_spring() {
    for bad in [
        json!({"joints": [{"node": 2}, {"node": 99}]}),
        json!({"joints": [{"node": 3}, {"node": 2}]}),
        json!({"joints": [{"node": 1}, {"node": 3}]}),
        json!({"joints": [{"node": 2, "stiffness": 3e38}, {"node": 3}]}),
        json!({"joints": [{"node": 2}, {"node": 3}], "center": "hips"}),
        json!({"joints": [{"node": 2}, {"node": 3}], "colliderGroups": vec![0; 500]}),
    ] {
        let import = avatar(json!({"VRMC_springBone": {
            "colliders": [{"node": 0, "shape": {"sphere": {}}}],
            "colliderGroups": [{"colliders": vec![0; 500]}],
            "springs": [{"joints": [{"node": 1}, {"node": 2}]}, bad],
        }}));
        assert_eq!(
            (swinging(&import), kinds(import.warnings())),
            (vec![1], vec!["bad-value"])
        );
        assert!(
            import.warnings()[0]
                .place()
                .starts_with("extensions.VRMC_springBone.springs[1]")
        );
    }
}

#[test]
fn other_files_have_no_springs() {
    assert!(Gltf::rig().load().springs().is_empty());
}
