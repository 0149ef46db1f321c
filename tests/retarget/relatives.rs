//! Rigs that share names, and differ in build, unit or company.

use sinew::glam::{Quat, Vec3};
use sinew::retarget::{Humanoid, Retargeter};
use sinew::*;

use crate::assert_near;
use crate::support::rigs::sampled;

/// Mixamo's skeleton with a jaw, a tail and Unreal's IK bones. `arm` has the lengths from the collarbone on.
fn nodes(leg: f32, arm: [f32; 3]) -> Vec<Node> {
    let mut nodes = vec![Node::new("root", None, Transform::IDENTITY)];
    let mut add = |name: &str, parent: &str, offset: [f32; 3]| {
        let parent = nodes.iter().position(|node| node.name == parent);
        nodes.push(Node::new(
            name,
            parent,
            Transform::from_translation(offset.into()),
        ));
    };
    add("Hips", "root", [0.0, 2.0 * leg + 0.08, 0.0]);
    add("Spine", "Hips", [0.0, 0.15, 0.0]);
    add("Spine1", "Spine", [0.0, 0.2, 0.0]);
    add("Neck", "Spine1", [0.0, 0.15, 0.0]);
    add("Head", "Neck", [0.0, 0.1, 0.0]);
    add("Jaw", "Head", [0.0, 0.02, 0.03]);
    add("Chin", "Jaw", [0.0, -0.03, 0.08]);
    add("Tail", "Hips", [0.0, 0.0, -0.12]);
    add("Tuft", "Tail", [0.0, 0.0, -0.3]);
    for (side, letter, x) in [("Left", 'l', 1.0), ("Right", 'r', -1.0)] {
        let mut chain = |mut parent: String, joints: [(&str, [f32; 3]); 4]| {
            for (name, [along, y, z]) in joints {
                add(&format!("{side}{name}"), &parent, [along * x, y, z]);
                parent = format!("{side}{name}");
            }
        };
        let out = |length: f32| [length, 0.0, 0.0];
        chain(
            "Spine1".into(),
            [
                ("Shoulder", [0.05, 0.1, 0.0]),
                ("Arm", out(arm[0])),
                ("ForeArm", out(arm[1])),
                ("Hand", out(arm[2])),
            ],
        );
        chain(
            "Hips".into(),
            [
                ("UpLeg", out(0.1)),
                ("Leg", [0.0, -leg, 0.0]),
                ("Foot", [0.0, -leg, 0.0]),
                ("ToeBase", [0.0, -0.06, 0.12]),
            ],
        );
        add(&format!("ik_foot_{letter}"), "root", [0.1 * x, 0.08, 0.0]);
    }
    nodes
}

fn model(nodes: Vec<Node>) -> Model {
    Model::new(&Skeleton::new(nodes).unwrap(), Vec::new(), Vec::new()).unwrap()
}

fn person() -> Model {
    model(nodes(0.42, [0.12, 0.27, 0.26]))
}

fn turning(model: &Model, joint: &str, angle: f32) -> Channel {
    let node = model.skeleton().find(joint).unwrap();
    let rest = model.skeleton().rest(node).rotation;
    Channel::rotations(
        node,
        [(0.0, rest), (1.0, Quat::from_rotation_x(angle) * rest)],
    )
}

fn at(pose: &Pose, joint: &str) -> Vec3 {
    pose.model_position(pose.skeleton().find(joint).unwrap())
}

/// The same rig at rest, with each joint's axes turned its own way.
fn with_other_axes(model: &Model) -> Model {
    let (skeleton, rest) = (model.skeleton(), Pose::new(model.skeleton()));
    let placed =
        |node: usize| rest.model_transform(node) * glam::Affine3A::from_rotation_z(node as f32);
    self::model(Vec::from_iter((0..skeleton.node_count()).map(|node| {
        let parent = skeleton.parent(node);
        let local = parent.map(placed).unwrap_or_default().inverse() * placed(node);
        Node::new(skeleton.name(node), parent, Transform::from_affine(local))
    })))
}

#[test]
fn a_full_set_of_names_outranks_a_cartoons_shape() {
    let cartoon = model(nodes(0.2, [0.093, 0.085, 0.185]));
    let humanoid = Humanoid::detect(&cartoon).unwrap();
    let names = ["leftShoulder", "leftUpperArm"]
        .map(|bone| cartoon.skeleton().name(humanoid.node(bone).unwrap()));
    assert_eq!(names, ["LeftShoulder", "LeftArm"]);
}

#[test]
fn a_jaw_a_tail_and_scale_keep_their_keys_on_another_build_and_ik_bones_follow_their_limbs() {
    let source = person();
    let head = source.skeleton().find("Head").unwrap();
    let channels = [("Jaw", 0.5), ("Tail", 1.0), ("LeftUpLeg", -0.8)]
        .map(|(joint, angle)| turning(&source, joint, angle));
    let swell = Channel::scales(head, [(0.0, Vec3::ONE), (1.0, Vec3::splat(2.0))]);
    let clip = Clip::new("", source.skeleton(), channels.into_iter().chain([swell])).unwrap();
    let short = model(nodes(0.25, [0.1, 0.2, 0.2]));
    for target in [with_other_axes(&short), short] {
        let retargeter = Retargeter::new(&source, &target).unwrap();
        assert_eq!(retargeter.unmatched(&clip), [0; 0]);
        let [own, borrowed] =
            [&clip, &retargeter.retarget(&clip).unwrap()].map(|clip| sampled(clip, 1.0));
        for [from, to] in [["Jaw", "Chin"], ["Tail", "Tuft"]] {
            assert_near!(
                at(&borrowed, to) - at(&borrowed, from),
                at(&own, to) - at(&own, from),
                1e-3
            );
        }
        assert_near!(at(&borrowed, "ik_foot_l"), at(&borrowed, "LeftFoot"), 1e-4);
    }
}

#[test]
fn only_motion_that_is_lost_is_unmatched() {
    let source = person();
    let channels = [("Jaw", 0.02), ("Tail", 1.0), ("ik_foot_l", 1.0)]
        .map(|(joint, angle)| turning(&source, joint, angle));
    let clip = Clip::new("", source.skeleton(), channels).unwrap();
    let retargeter = Retargeter::new(&source, import::mannequin().model()).unwrap();
    assert_eq!(
        retargeter.unmatched(&clip),
        [source.skeleton().find("Tail").unwrap()]
    );
}

#[test]
fn binding_by_name_converts_the_unit_and_the_armatures_turn() {
    let source = person();
    let armature = Transform::new(Vec3::ZERO, Quat::from_rotation_x(1.57), Vec3::splat(0.01));
    let mut all = nodes(0.42, [0.12, 0.27, 0.26]);
    all.iter_mut()
        .for_each(|node| node.rest.translation *= 100.0);
    (all[0].parent, all[0].rest.rotation) = (Some(all.len()), armature.rotation.inverse());
    all.push(Node::new("Armature", None, armature));
    let moves = [0, 1].map(|node| {
        Channel::translations(node, [(0.0, Vec3::ZERO), (1.0, Vec3::new(0.1, 0.5, 2.0))])
    });
    let channels = moves
        .into_iter()
        .chain([turning(&source, "root", 0.3), turning(&source, "Tail", 1.0)]);
    let clip = Clip::new("", source.skeleton(), channels).unwrap();
    let borrowed = Retargeter::by_name(source.skeleton(), model(all).skeleton())
        .retarget(&clip)
        .unwrap();
    for joint in ["Tuft", "LeftHand"] {
        assert_near!(
            at(&sampled(&borrowed, 0.7), joint),
            at(&sampled(&clip, 0.7), joint),
            1e-4
        );
    }
}

#[test]
fn all_bones_are_those_of_the_character_whose_hips_are_given() {
    let mut all = nodes(0.42, [0.12, 0.27, 0.26]);
    let count = all.len();
    all.extend(nodes(0.3, [0.1, 0.2, 0.2]).into_iter().map(|mut node| {
        node.parent = node.parent.map(|parent| parent + count);
        node
    }));
    let both = model(all);
    for first in [0, count] {
        let humanoid = Humanoid::from_bones(&both, [("hips", first + 1)]).unwrap();
        let mut found = Humanoid::bone_names().filter_map(|bone| humanoid.node(bone));
        assert!(found.all(|node| (first..first + count).contains(&node)));
    }
}

#[test]
fn a_root_is_added_above_hips_that_have_none() {
    let mut all = nodes(0.42, [0.12, 0.27, 0.26]);
    (all[0].name, all[1].parent) = ("controls".into(), None);
    let asset = Asset::new(model(all)).with_root_above("Hips").unwrap();
    assert_eq!(
        asset.humanoid().unwrap().root(),
        asset.model().skeleton().find("root").ok()
    );
}

/// As Blender writes it: under an armature that is turned, and beside a mesh called `Hero`.
fn under_armature(name: &str) -> Model {
    let turn = Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
    let mut all = nodes(0.42, [0.12, 0.27, 0.26]);
    (all[0].parent, all[0].rest.rotation) = (Some(all.len()), turn.inverse());
    all.push(Node::new(name, None, Transform::from_rotation(turn)));
    model(all)
}

/// A clip of `source` with these channels, and the same on `target`, halfway.
fn both(source: Model, target: &Model, channels: Vec<Channel>) -> [Pose; 2] {
    let clip = Clip::new("", source.skeleton(), channels).unwrap();
    let source = source.with_clips([clip.clone()]).unwrap();
    let borrowed = Retargeter::new(&source, target)
        .unwrap()
        .retarget(&clip)
        .unwrap();
    [clip, borrowed].map(|clip| sampled(&clip, 0.5))
}

#[test]
fn an_armature_with_the_name_of_the_other_files_mesh_is_not_that_mesh() {
    let mut all = nodes(0.42, [0.12, 0.27, 0.26]);
    all.push(Node::new("Hero", None, Transform::IDENTITY));
    let pair = [under_armature("Hero"), model(all)];
    for [source, target] in [[&pair[0], &pair[1]], [&pair[1], &pair[0]]] {
        let channels = [("Hero", 0.0), ("root", 0.2), ("LeftUpLeg", 1.0)]
            .map(|(joint, angle)| turning(source, joint, angle));
        let [own, borrowed] = both(source.clone(), target, channels.into());
        assert_near!(at(&borrowed, "LeftFoot"), at(&own, "LeftFoot"));
    }
}

#[test]
fn travel_on_an_armature_of_another_name_is_kept() {
    let source = under_armature("Rig");
    let travel = Channel::translations(
        source.skeleton().find("Rig").unwrap(),
        [(0.0, Vec3::ZERO), (1.0, Vec3::Z * 2.0)],
    );
    let [own, borrowed] = both(source, &under_armature("Armature"), vec![travel]);
    assert_near!(at(&borrowed, "Hips"), at(&own, "Hips"), 0.01);
}

#[test]
fn a_longer_tail_on_the_same_body_keeps_its_length() {
    let (source, mut all) = (person(), nodes(0.42, [0.12, 0.27, 0.26]));
    let tuft = source.skeleton().find("Tuft").unwrap();
    all[tuft].rest.translation *= 2.0;
    let baked = Channel::translations(tuft, [(0.0, source.skeleton().rest(tuft).translation)]);
    let [own, borrowed] = both(
        source.clone(),
        &model(all),
        vec![baked, turning(&source, "Tail", 1.0)],
    );
    let tail = |pose: &Pose| at(pose, "Tuft") - at(pose, "Tail");
    assert_near!(tail(&borrowed), 2.0 * tail(&own));
}

#[test]
fn a_file_that_rests_in_a_crouch_beside_its_start_neither_floats_nor_shifts() {
    let (standing, mut all) = (person(), nodes(0.42, [0.12, 0.27, 0.26]));
    let [hips, thigh] = ["Hips", "LeftUpLeg"].map(|name| standing.skeleton().find(name).unwrap());
    all[hips].rest.translation -= Vec3::new(0.0, 0.14, 0.16);
    all[thigh].rest.rotation = Quat::from_rotation_x(-1.0);
    let stands = vec![
        Channel::translations(hips, [(0.0, standing.skeleton().rest(hips).translation)]),
        turning(&standing, "LeftUpLeg", 0.0),
    ];
    let target = model(nodes(0.3, [0.1, 0.2, 0.2]));
    let [_, borrowed] = both(model(all), &target, stands);
    assert_near!(
        at(&borrowed, "Hips"),
        at(&Pose::new(target.skeleton()), "Hips"),
        0.005
    );
}

#[test]
fn a_helper_beside_the_toes_is_not_the_toes() {
    let mut all = nodes(0.42, [0.12, 0.27, 0.26]);
    let toes = all
        .iter()
        .position(|node| node.name.starts_with("LeftToe"))
        .unwrap();
    all.push(all[toes].clone());
    for helper in [toes, all.len() - 1] {
        let mut all = all.clone();
        all[helper].name += "ShareBone";
        all.push(Node::new(
            format!("{}_End", all[helper].name),
            Some(helper),
            Transform::IDENTITY,
        ));
        let model = model(all);
        let found = Humanoid::detect(&model).unwrap().node("leftToes").unwrap();
        assert!(!model.skeleton().name(found).contains("Share"));
    }
}

#[test]
fn sided_morphs_swap_on_a_mesh_that_has_another_across_from_it() {
    let mut all = nodes(0.42, [0.12, 0.27, 0.26]);
    let face = all.len();
    for (name, x) in [("lamp", 1.3), ("hair", -1.3)] {
        all.push(Node::new(
            name,
            None,
            Transform::from_translation(Vec3::X * x),
        ));
    }
    all[face].morph_weights = vec![1.0, 0.0];
    let mut data = mesh::MeshData::new(vec![Vec3::ZERO; 3], Vec::new());
    data.morph_targets
        .extend(["Smile_L", "Smile_R"].map(|name| mesh::MorphTarget::new(name, [])));
    let parts = vec![Part::rigid(face, Mesh::new(data).unwrap())];
    let model = Model::new(&Skeleton::new(all).unwrap(), Vec::new(), parts).unwrap();
    let mut pose = Pose::new(model.skeleton());
    retarget::Mirror::new(&model)
        .unwrap()
        .reflect_pose(&mut pose);
    assert_eq!(pose.morph_weights(face), [0.0, 1.0]);
}
