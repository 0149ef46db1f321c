use std::f32::consts::{FRAC_PI_2, PI};

use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::{mannequin, only};

/// The mannequin without clips, on changed nodes.
pub fn rebuilt(edit: impl Fn(&mut Vec<Node>)) -> Model {
    let model = mannequin();
    let old = model.skeleton();
    let mut nodes = Vec::from_iter((0..old.node_count()).map(|node| {
        let mut new = Node::new(old.name(node), old.parent(node), old.rest(node));
        new.morph_weights = Pose::new(old).morph_weights(node).to_vec();
        new
    }));
    edit(&mut nodes);
    let skeleton = Skeleton::new(nodes).unwrap();
    let skins = model.skins().iter().map(|skin| {
        let joints = skin
            .joints()
            .iter()
            .enumerate()
            .map(|(joint, &node)| (node, skin.offset(joint)));
        Skin::new(&skeleton, joints).unwrap()
    });
    Model::new(&skeleton, skins.collect(), model.parts().to_vec()).unwrap()
}

#[test]
fn each_wrong_placement_has_its_own_kind() {
    let placed = |translation: Vec3, rotation: Quat, scale: f32| {
        Transform::new(translation, rotation, Vec3::splat(scale))
    };
    for (placement, kind, says) in [
        (placed(Vec3::ZERO, Quat::IDENTITY, 0.01), "size", "0.018 m"),
        (
            placed(Vec3::ZERO, Quat::from_rotation_y(FRAC_PI_2), 1.0),
            "facing",
            "90 degrees",
        ),
        (
            placed(Vec3::ZERO, Quat::from_rotation_x(FRAC_PI_2), 1.0),
            "not-upright",
            "degrees",
        ),
        (
            placed(Vec3::ZERO, Quat::from_rotation_x(-FRAC_PI_2), 1.0),
            "not-upright",
            "degrees",
        ),
        (
            placed(Vec3::Y * 0.2, Quat::IDENTITY, 1.0),
            "off-floor",
            "0.200 m above",
        ),
        (
            placed(Vec3::ZERO, Quat::from_rotation_x(PI), -1.0),
            "mirrored",
            "\"top\"",
        ),
    ] {
        let model = rebuilt(|nodes| {
            let top = nodes.len();
            nodes
                .iter_mut()
                .for_each(|node| node.parent = node.parent.or(Some(top)));
            nodes.push(Node::new("top", None, placement));
        });
        let found = only(&model, kind);
        assert!(found.message().contains(says), "{found}");
    }
}

#[test]
fn swapped_names_are_one_finding() {
    let swapped = |name: &str| {
        name.replace(".L", ".x")
            .replace(".R", ".L")
            .replace(".x", ".R")
    };
    let model = rebuilt(|nodes| {
        nodes
            .iter_mut()
            .for_each(|node| node.name = swapped(&node.name))
    });
    only(&model, "sides-swapped");
}

#[test]
fn a_character_that_lies_down_is_found_though_no_name_tells_its_limbs() {
    for angle in [FRAC_PI_2, -FRAC_PI_2] {
        let model = rebuilt(|nodes| {
            let top = nodes.len();
            for node in nodes.iter_mut() {
                (node.name, node.parent) = (String::new(), node.parent.or(Some(top)));
            }
            nodes.push(Node::new(
                "",
                None,
                Transform::new(Vec3::ZERO, Quat::from_rotation_x(angle), Vec3::ONE),
            ));
        });
        assert_eq!(inspect::findings(&model, None)[0].kind(), "not-upright");
        only(&model, "not-upright");
    }
}
