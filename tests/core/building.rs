//! What the constructors refuse, and what they say.

use std::fmt::Debug;

use sinew::glam::{Affine3A, Vec3};
use sinew::mesh::*;
use sinew::*;

use crate::support::rigs::chain;

#[track_caller]
fn assert_refused(result: Result<impl Debug, Error>, message: &str) {
    assert_eq!(result.unwrap_err().to_string(), message);
}

fn tree(parents: &[Option<usize>]) -> Result<Skeleton, Error> {
    Skeleton::new(
        parents
            .iter()
            .map(|&parent| Node::new("", parent, Transform::IDENTITY)),
    )
}

#[test]
fn a_skeleton_is_walked_parents_first_whatever_its_order() {
    let skeleton = tree(&[Some(2), Some(3), Some(3), None, None, Some(1)]).unwrap();
    assert_eq!(
        skeleton.depth_first().collect::<Vec<_>>(),
        [3, 1, 5, 2, 0, 4]
    );
    assert_eq!(skeleton.children(3).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(skeleton.subtree(2).collect::<Vec<_>>(), [2, 0]);
    assert_eq!(skeleton.ancestors(5).collect::<Vec<_>>(), [1, 3]);
}

#[test]
fn bad_skeletons_are_refused() {
    assert_refused(tree(&[Some(7)]), "nodes[0].parent: there is no node 7");
    assert_refused(
        tree(&[None, Some(2), Some(2)]),
        "nodes[2]: the node is its own ancestor (a cycle)",
    );
    assert_refused(
        Skeleton::new([Node::new("", None, Transform::from_scale(Vec3::NAN))]),
        "nodes[0]: a number is not finite",
    );
}

#[test]
fn a_wrong_name_suggests_the_nearest() {
    let skeleton = Skeleton::new(
        ["hips", "Hand.L", "head"].map(|name| Node::new(name, None, Transform::IDENTITY)),
    )
    .unwrap();
    assert_refused(
        skeleton.find("hand_l"),
        r#"no node is named "hand_l"; the nearest is "Hand.L""#,
    );
}

#[test]
fn a_name_after_a_prefix_is_nearer_than_one_that_is_spelled_alike() {
    for (wanted, names) in [
        (
            "Walk",
            ["Wake", "AnimalArmature|Walk_Back", "AnimalArmature|Walk"],
        ),
        (
            "walk",
            ["Walking", "Crouch_Walk", "Armature|Walk|Base Layer"],
        ),
        (
            "LeftArm",
            ["LeftArmor", "mixamorig:LeftForeArm", "mixamorig:LeftArm"],
        ),
        (
            "LeftArm",
            ["LeftArmor", "mixamorigLeftForeArm", "mixamorigLeftArm"],
        ),
        ("mixamorig:Head", ["mixamorig", "HeadTop", "Head"]),
        ("spine", ["spine.001", "MCH-ORG-spine", "DEF-spine"]),
        (
            "Wlak",
            ["AnimalArmature|Idle", "Attack", "AnimalArmature|Walk"],
        ),
        ("Rnu", ["Armature|Walk", "Armature|Idle", "Armature|Run"]),
        ("R_Hnad", ["Armature", "CC_Base_L_Hand", "CC_Base_R_Hand"]),
        ("R Hnad", ["Bip01 Head", "Bip01 L Hand", "Bip01 R Hand"]),
        ("haed", ["DEF-hand.L", "DEF-hips", "DEF-head"]),
        ("mixamorig_Hips", ["RightToeBase", "Spine", "Hips"]),
        ("arm", ["forearm", "alarm", "arms"]),
    ] {
        let skeleton =
            Skeleton::new(names.map(|name| Node::new(name, None, Transform::IDENTITY))).unwrap();
        let expected = format!("no node is named {wanted:?}; the nearest is {:?}", names[2]);
        assert_refused(skeleton.find(wanted), &expected);
    }
}

#[test]
fn bad_channels_are_refused() {
    let clip = |node, property, times: &[f32], values: &[f32]| {
        Clip::new(
            "",
            &chain(1),
            [Channel::new(node, property, times, values.to_vec())],
        )
    };
    assert_refused(
        clip(4, Property::Scale, &[0.0], &[1.0; 3]),
        "channels[0].node: there is no node 4",
    );
    assert_refused(
        clip(0, Property::Scale, &[], &[]),
        "channels[0].times: there are no keys",
    );
    assert_refused(
        clip(0, Property::Scale, &[1.0, 0.0], &[1.0; 6]),
        "channels[0].times: the times fall",
    );
    assert_refused(
        clip(0, Property::Rotation, &[0.0], &[1.0; 3]),
        "channels[0].values: 3 numbers where the keys need 4",
    );
    assert_refused(
        clip(0, Property::MorphWeight(0), &[0.0], &[1.0]),
        "channels[0].property: node 0 has no morph weight 0",
    );
}

#[test]
fn bad_meshes_skins_and_parts_are_refused() {
    let skeleton = chain(1);
    assert_refused(
        Mesh::new(MeshData::new(vec![Vec3::ZERO], vec![0, 0, 1])),
        "indices[2]: there is no vertex 1 among 1",
    );
    assert_refused(
        Skin::new(&skeleton, [(1, Affine3A::IDENTITY)]),
        "joints[0]: there is no node 1",
    );

    let mut data = MeshData::new(vec![Vec3::ZERO], Vec::new());
    data.influences = vec![vec![Influences {
        joints: [3; 4],
        weights: [1.0; 4],
    }]];
    let mesh = Mesh::new(data).unwrap();
    let skin = Skin::new(&skeleton, [(0, Affine3A::IDENTITY)]).unwrap();
    let model = |part| Model::new(&skeleton, vec![skin.clone()], vec![part]);
    assert_refused(
        model(Part::skinned(0, mesh.clone(), 0)),
        "parts[0]: the mesh uses joint 3 and its skin has 1",
    );
    assert_refused(
        model(Part::rigid(0, mesh)),
        "parts[0]: the mesh has influences but no skin",
    );
}

#[test]
fn shared_data_can_cross_threads() {
    let model = Model::new(&chain(3), Vec::new(), Vec::new()).unwrap();
    let count = std::thread::scope(|scope| {
        scope
            .spawn(|| model.skeleton().node_count())
            .join()
            .unwrap()
    });
    assert_eq!(count, 3);
}

#[test]
fn a_prop_is_one_mesh_whose_morphs_are_set_by_name_and_clips_are_added() {
    let mut data = MeshData::new(vec![Vec3::ZERO; 3], Vec::new());
    data.morph_targets = ["frown", "smile"]
        .map(|name| MorphTarget::new(name, [MorphDelta::new(0, Vec3::Y)]))
        .into();
    let prop = Model::from_mesh(Mesh::new(data).unwrap()).unwrap();
    let mut pose = Pose::new(prop.skeleton());
    prop.set_morph_weight(&mut pose, "smile", 0.5).unwrap();
    assert_eq!(pose.morph_weights(0), [0.0, 0.5]);
    assert_eq!(prop.exact_bounds(&pose).max, Vec3::Y * 0.5);
    let refusal = |name| {
        prop.set_morph_weight(&mut pose.clone(), name, 1.0)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal("smil").contains("nearest") && !refusal("zzz").contains("nearest"));

    let clip = |name| [Clip::new(name, prop.skeleton(), []).unwrap()];
    let both = prop
        .clone()
        .with_clips(clip("a"))
        .unwrap()
        .with_clips(clip("b"))
        .unwrap();
    assert_eq!(
        both.clips().iter().map(Clip::name).collect::<Vec<_>>(),
        ["a", "b"]
    );
    assert!(both.without_clips().clips().is_empty());
}
