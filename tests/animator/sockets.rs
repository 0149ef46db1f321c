use sinew::glam::{Affine3A, Vec3};
use sinew::mesh::*;
use sinew::*;

use crate::assert_near;
use crate::rig::model;
use crate::support::rigs::sampled;

fn point(joint: Option<u32>) -> Mesh {
    let mut data = MeshData::new(vec![Vec3::X], Vec::new());
    data.influences.extend(joint.map(|joint| {
        vec![Influences {
            joints: [joint; 4],
            weights: [1.0; 4],
        }]
    }));
    Mesh::new(data).unwrap()
}

#[test]
fn a_prop_follows_the_socket_that_carries_it() {
    let character = model();
    let pose = sampled(character.clip("B").unwrap(), 1.0);
    let socket = ModelPose::new(&pose).transform_by_name("tip").unwrap();
    assert_near!(socket, pose.model_transform(2));

    let skeleton =
        Skeleton::new([Node::new("", None, Transform::from_translation(Vec3::Y))]).unwrap();
    let prop = Model::new(&skeleton, Vec::new(), vec![Part::rigid(0, point(None))]).unwrap();
    let carried = prop
        .carried_by(character.skeleton(), 2, Affine3A::from_translation(Vec3::Z))
        .unwrap();
    assert_near!(
        carried.exact_bounds(&pose).min,
        socket.transform_point3(Vec3::ONE)
    );
}

#[test]
fn clothes_from_another_file_follow_the_joints_of_the_same_name() {
    let nodes = |tip: &str| {
        [
            Node::new("tassel", Some(1), Transform::from_translation(Vec3::Y)),
            Node::new(tip, None, Transform::IDENTITY),
        ]
    };
    let clothes = |tip: &str| {
        let skeleton = Skeleton::new(nodes(tip)).unwrap();
        let skin = Skin::new(&skeleton, [0, 1].map(|node| (node, Affine3A::IDENTITY))).unwrap();
        Model::new(
            &skeleton,
            vec![skin],
            [0, 1]
                .map(|joint| Part::skinned(0, point(Some(joint)), 0))
                .into(),
        )
        .unwrap()
    };
    let character = model();
    let pose = sampled(character.clip("B").unwrap(), 1.0);
    let worn = clothes("mixamorig:Tip")
        .worn_by(character.skeleton())
        .unwrap();
    for (skinned, in_tip) in worn
        .skinned_vertices(&pose)
        .zip([Vec3::X + Vec3::Y, Vec3::X])
    {
        assert_near!(
            skinned.positions[0],
            pose.model_transform(2).transform_point3(in_tip)
        );
    }
    assert!(
        clothes("stranger")
            .worn_by(character.skeleton())
            .unwrap_err()
            .to_string()
            .contains("tassel")
    );
}
