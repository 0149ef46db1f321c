//! Clips across files and rigs.

#[path = "../support/mod.rs"]
mod support;

mod arms;
#[cfg(feature = "json")]
mod bone_maps;
mod characters;
mod clip_files;
mod contact;
mod conventions;
mod figures;
mod kinship;
mod limbs;
mod mirroring;
mod mocap;
mod morphs;
mod people;
mod relatives;

use fastrand::Rng;
use figures::*;
use proptest::prelude::*;
use sinew::glam::{Quat, Vec3};
use sinew::retarget::{Humanoid, Retargeter};
use sinew::*;
use support::rigs::{self, chain, sampled};

const HABITS: [&Names; 5] = [&MIXAMO, &READY_PLAYER_ME, &UNREAL, &RIGIFY, &NAMELESS];

fn any_figure(rng: &mut Rng) -> Figure {
    let habit = rng.usize(..HABITS.len());
    let twist_joints = habit < 4 && rng.bool();
    figure(rng, HABITS[habit], twist_joints)
}

fn bare(nodes: impl IntoIterator<Item = Node>) -> Model {
    Model::new(&Skeleton::new(nodes).unwrap(), Vec::new(), Vec::new()).unwrap()
}

proptest! {
    #![proptest_config(support::seeded(60))]

    #[test]
    fn bones_and_facing_are_found_by_name_or_shape(seed: u64) {
        let figure = any_figure(&mut Rng::with_seed(seed));
        let humanoid = Humanoid::detect(&figure.model).unwrap();
        let found = ["hips", "leftUpperArm", "rightLowerArm", "rightHand", "rightUpperLeg", "leftFoot", "leftToes"].map(|bone| humanoid.node(bone).unwrap());
        let Figure { limbs, toes, .. } = figure;
        prop_assert_eq!(found, [HIPS, limbs[0][0], limbs[1][1], limbs[1][2], limbs[3][0], limbs[2][2], toes[0]]);
        assert_near!(humanoid.forward(), figure.facing * Vec3::Z);
    }

    #[test]
    fn limbs_point_alike_feet_stay_down_and_travel_scales(seed: u64, time in 0.0f32..1.0) {
        let rng = &mut Rng::with_seed(seed);
        let (source, target) = (any_figure(rng), any_figure(rng));
        let dance = source.dance(rng);
        let retargeted = Retargeter::new(&source.model, &target.model).unwrap().retarget(&dance).unwrap();
        prop_assert_eq!((retargeted.name(), retargeted.duration()), ("dance", 1.0));
        let (from, to) = (sampled(&dance, time), sampled(&retargeted, time));
        for (limb, place) in (0..4).flat_map(|limb| [(limb, 0), (limb, 1)]) {
            let direction = |figure: &Figure, pose| (figure.position(pose, figure.limbs[limb][place + 1]) - figure.position(pose, figure.limbs[limb][place])).normalize();
            assert_near!(direction(&target, &to), direction(&source, &from), 2e-3);
        }
        for joint in [target.limbs[2][2], target.limbs[3][2], target.toes[0]] {
            prop_assert!((target.position(&to, joint).y - target.rest_position(joint).y).abs() < 0.005 * target.leg_length());
        }
        assert_near!(target.position(&to, ROOT) / target.leg_length(), Vec3::Z * 2.0 * time, 1e-3);
    }

    #[test]
    fn a_rig_retargeted_to_itself_is_unchanged(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let figure = any_figure(rng);
        let (dance, humanoid) = (figure.dance(rng), Humanoid::detect(&figure.model).unwrap());
        let retargeted = Retargeter::between(&humanoid, &humanoid).retarget(&dance).unwrap();
        for node in figure.model.skeleton().depth_first() {
            let [before, after] = [&dance, &retargeted].map(|clip| sampled(clip, 0.41).local(node));
            prop_assert_eq!(before.translation, after.translation);
            assert_near!(before.rotation, after.rotation);
        }
    }
}

#[test]
fn one_rig_binds_by_name_whatever_the_order_prefix_and_case() {
    let node = |name: &str, parent| Node::new(name, parent, Transform::IDENTITY);
    let source = bare([
        node("mixamorig:Tail", Some(1)),
        node("mixamorig:Body", None),
        node("mixamorig:Fin", Some(1)),
    ]);
    let keys = |node: usize| Channel::translations(node, [(0.0, Vec3::splat(node as f32 + 1.0))]);
    let clip = Clip::new("swim", source.skeleton(), [0, 1, 2].map(keys)).unwrap();
    let source = source.with_clips([clip.clone()]).unwrap();
    let retargeter = Retargeter::new(
        &source,
        &bare([node("BODY", None), node("mixamorig1_tail", Some(0))]),
    )
    .unwrap();
    let pose = sampled(&retargeter.retarget(&clip).unwrap(), 0.0);
    assert_eq!(
        [0, 1].map(|node| pose.local(node).translation.x),
        [2.0, 1.0]
    );
    assert_eq!(retargeter.unmatched(&clip), [2]);
}

#[test]
fn repeated_names_bind_under_their_own_parents() {
    let tree = |first: &str, second: &str| {
        let named = [
            ("root", None),
            (first, Some(0)),
            ("tip", Some(1)),
            (second, Some(0)),
            ("tip", Some(3)),
        ];
        Skeleton::new(named.map(|(name, parent)| Node::new(name, parent, Transform::IDENTITY)))
            .unwrap()
    };
    let clip = Clip::new(
        "",
        &tree("a", "b"),
        [Channel::rotations(2, [(0.0, Quat::from_rotation_x(1.0))])],
    )
    .unwrap();
    let bound = Retargeter::by_name(clip.skeleton(), &tree("b", "a"))
        .retarget(&clip)
        .unwrap();
    assert_eq!(bound.channels()[0].node, 4);
}

#[test]
fn a_failed_mapping_names_what_is_missing() {
    let rng = &mut Rng::with_seed(1);
    let figure = figure(rng, &UNREAL, false);
    let source = figure
        .model
        .clone()
        .without_clips()
        .with_clips([figure.dance(rng)])
        .unwrap();
    let snake = Model::new(&chain(30), Vec::new(), Vec::new()).unwrap();
    let message = Retargeter::new(&source, &snake).unwrap_err().to_string();
    assert!(
        message.contains("\"pelvis\"") && message.contains("leftUpperArm, leftLowerArm"),
        "{message}"
    );
}

#[test]
fn given_bones_override_those_detected() {
    let figure = figure(&mut Rng::with_seed(2), &UNREAL, false);
    let with = |bone, node| Humanoid::from_bones(&figure.model, [(bone, node)]);
    assert_eq!(
        with("leftFoot", figure.toes[0]).unwrap().node("leftFoot"),
        Some(figure.toes[0])
    );
    assert!(
        with("leftFot", 1)
            .unwrap_err()
            .to_string()
            .contains("nearest is \"leftFoot\"")
    );
    assert!(
        with("leftFoot", HIPS)
            .unwrap_err()
            .to_string()
            .contains("leftFoot is not below leftLowerLeg")
    );
}

#[test]
fn unruly_trees_are_refused_or_stay_finite() {
    let rng = &mut Rng::with_seed(3);
    let source = figure(rng, &MIXAMO, false);
    let dance = source.dance(rng);
    let source = source.model.with_clips([dance.clone()]).unwrap();
    for count in 1..200 {
        if let Ok(retargeter) = Retargeter::new(&source, &bare(rigs::nodes(rng, count))) {
            let pose = sampled(&retargeter.retarget(&dance).unwrap(), 0.5);
            assert!((0..count).all(|node| pose.local(node).is_finite()));
        }
    }
}

#[cfg(feature = "gltf")]
#[test]
fn a_vrm_files_bones_come_before_names() {
    let figure = figure(&mut Rng::with_seed(4), &UNREAL, false);
    let skeleton = figure.model.skeleton();
    let describe = |node: usize| {
        let (rest, children) = (
            skeleton.rest(node),
            skeleton.children(node).collect::<Vec<_>>(),
        );
        serde_json::json!({"name": skeleton.name(node), "children": children, "matrix": rest.to_matrix().to_cols_array()})
    };
    let nodes: Vec<_> = (0..skeleton.node_count()).map(describe).collect();
    let toes = figure.toes[0];
    for (extension, bones) in [
        (
            "VRM",
            serde_json::json!([{"bone": "leftFoot", "node": toes}, {"bone": "jaw", "node": 1}]),
        ),
        ("VRMC_vrm", serde_json::json!({"leftFoot": {"node": toes}})),
        (
            "VRMC_vrm_animation",
            serde_json::json!({"leftFoot": {"node": toes}}),
        ),
    ] {
        let file = serde_json::json!({"asset": {"version": "2.0"}, "nodes": nodes, "extensions": {extension: {"humanoid": {"humanBones": bones}}}});
        let import = import::Loader::new()
            .load_bytes(file.to_string().as_bytes())
            .unwrap();
        assert_eq!(import.humanoid().unwrap().node("leftFoot"), Some(toes));
    }
}
