//! The mannequin in other forms.
#![allow(dead_code, reason = "each test binary uses its own share")]

use std::sync::LazyLock;

use fastrand::Rng;
use sinew::glam::{Affine3A, Quat, Vec3};
use sinew::*;

use crate::support::rigs;

pub static MANNEQUIN: LazyLock<Model> = LazyLock::new(|| import::mannequin().into_model());

pub fn nodes(skeleton: &Skeleton) -> Vec<Node> {
    let rest = Pose::new(skeleton);
    let node = |index| {
        let mut node = Node::new(
            skeleton.name(index),
            skeleton.parent(index),
            skeleton.rest(index),
        );
        node.morph_weights = rest.morph_weights(index).to_vec();
        node
    };
    (0..skeleton.node_count()).map(node).collect()
}

/// The same figure at rest, as another exporter might write it: in centimetres under an armature that
/// lies on its back, with each joint's axes turned at random. It has no clips.
pub fn reexported(model: &Model, mirrored: bool) -> Model {
    let (skeleton, rng) = (model.skeleton(), &mut Rng::with_seed(8));
    let scale = Vec3::splat(0.01)
        * if mirrored {
            Vec3::new(1.0, -1.0, 1.0)
        } else {
            Vec3::ONE
        };
    let armature = Transform::new(Vec3::ZERO, Quat::from_rotation_x(1.5), scale);
    let (rest, mut nodes, top) = (Pose::new(skeleton), nodes(skeleton), skeleton.node_count());
    let frame = |node| {
        Affine3A::from_translation(rest.model_position(node))
            * armature.to_affine()
            * Affine3A::from_quat(rigs::rotation(rng))
    };
    let frames = Vec::from_iter((0..top).map(frame).chain([armature.to_affine()]));
    for (index, node) in nodes.iter_mut().enumerate() {
        node.rest = Transform::from_affine(
            frames[*node.parent.get_or_insert(top)].inverse() * frames[index],
        );
    }
    nodes.push(Node::new("Armature", None, armature));
    let other = Skeleton::new(nodes).unwrap();
    let skins = model.skins().iter().map(|skin| {
        let joints = skin.joints().iter().enumerate();
        Skin::new(
            &other,
            joints.map(|(joint, &node)| {
                (
                    node,
                    frames[node].inverse() * rest.model_transform(node) * skin.offset(joint),
                )
            }),
        )
        .unwrap()
    });
    Model::new(&other, skins.collect(), model.parts().to_vec()).unwrap()
}

/// The mannequin's meshes without its clips, and a tail of three joints that swings from `parent` and
/// carries a triangle.
pub fn suit_with_tail(parent: &str) -> Asset {
    let (mut nodes, first) = (
        nodes(MANNEQUIN.skeleton()),
        MANNEQUIN.skeleton().node_count(),
    );
    for (index, above) in [MANNEQUIN.skeleton().find(parent).unwrap(), first, first + 1]
        .into_iter()
        .enumerate()
    {
        nodes.push(Node::new(
            format!("tail{index}"),
            Some(above),
            Transform::from_translation(Vec3::new(0.0, -0.05, -0.2)),
        ));
    }
    let skeleton = Skeleton::new(nodes).unwrap();
    let own = &MANNEQUIN.skins()[0];
    let skin = Skin::new(
        &skeleton,
        own.joints()
            .iter()
            .enumerate()
            .map(|(joint, &node)| (node, own.offset(joint))),
    )
    .unwrap();
    let mut tuft = mesh::MeshData::default();
    (tuft.positions, tuft.indices) = (
        vec![Vec3::ZERO, Vec3::X * 0.1, Vec3::Y * 0.1],
        vec![0, 1, 2],
    );
    let parts = MANNEQUIN
        .parts()
        .iter()
        .cloned()
        .chain([Part::rigid(first + 2, Mesh::new(tuft).unwrap())]);
    let collider = rigging::Collider::capsule("thigh.L", [Vec3::ZERO, Vec3::NEG_Y * 0.4], 0.2);
    let chain =
        rigging::SpringChain::new(first..first + 3, Default::default()).with_colliders([collider]);
    let model = Model::new(&skeleton, vec![skin], parts.collect()).unwrap();
    Asset::new(model)
        .with_springs(rigging::Springs::new(&skeleton, [chain]).unwrap())
        .unwrap()
}
