//! Files that Sinew has built, as Bevy loads them.

use bevy::mesh::VertexAttributeValues;
use sinew::mesh::{Influences, MeshData, MorphDelta, MorphTarget};

use super::*;

/// Two triangles under five joints, of which the last is the heaviest. A morph moves only the first triangle, and the
/// clip has visibility keys that never change.
fn awkward_character() -> sinew::Asset {
    let joints = (0..5).map(|joint| sinew::Node::new(format!("joint{joint}"), Some(0), default()));
    let mut body = sinew::Node::new("body", None, default());
    body.morph_weights = vec![0.0];
    let skeleton = sinew::Skeleton::new([body].into_iter().chain(joints)).unwrap();
    let skin = sinew::Skin::new(&skeleton, (1..6).map(|node| (node, default()))).unwrap();
    let triangle = |deltas: Vec<MorphDelta>| {
        let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        let mut mesh = MeshData::new(corners.map(Into::into).to_vec(), vec![0, 1, 2]);
        mesh.influences = vec![
            vec![
                Influences {
                    joints: [0, 1, 2, 3],
                    weights: [0.1, 0.15, 0.15, 0.2]
                };
                3
            ],
            vec![
                Influences {
                    joints: [4, 0, 0, 0],
                    weights: [0.4, 0.0, 0.0, 0.0]
                };
                3
            ],
        ];
        mesh.morph_targets = vec![MorphTarget::new("smile", deltas)];
        sinew::Part::skinned(0, sinew::Mesh::new(mesh).unwrap(), 0)
    };
    let parts = vec![
        triangle(vec![MorphDelta::new(1, [0.0, 0.0, 1.0].into())]),
        triangle(Vec::new()),
    ];
    let shown = sinew::Channel::visibility(0, [(0.0, true), (1.0, true)]);
    let clip = sinew::Clip::new("shown", &skeleton, [shown]).unwrap();
    let model = sinew::Model::new(&skeleton, vec![skin], parts).unwrap();
    sinew::Asset::new(model.with_clips([clip]).unwrap())
}

#[test]
fn an_unmoved_primitive_steady_visibility_and_five_weights_load_and_stay_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let written = sinew::export::to_glb(&awkward_character()).unwrap();
    assert_eq!(written.warnings, [""; 0]);
    std::fs::write(folder.path().join("hero.glb"), written.bytes).unwrap();
    let mut app = headless(folder.path());
    spawn(&mut app, "hero.glb", None);
    let meshes = app.world().resource::<Assets<Mesh>>();
    assert_eq!(meshes.len(), 2);
    for (_, mesh) in meshes.iter() {
        let (
            Some(VertexAttributeValues::Uint16x4(joints)),
            Some(VertexAttributeValues::Float32x4(weights)),
        ) = (
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX),
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT),
        )
        else {
            panic!("it has no skin")
        };
        assert_eq!(joints[0], [4, 3, 1, 2]);
        let expected = Vec4::new(0.4, 0.2, 0.15, 0.15) / 0.9;
        assert!(Vec4::from(weights[0]).abs_diff_eq(expected, 1e-6));
    }
}
