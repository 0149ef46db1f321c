//! Only the joints in use are uploaded, and nothing that a game can ask for shows it.

use fastrand::Rng;
use sinew::gpu::*;
use sinew::*;

use crate::probe::*;
use crate::support::rigs::{self, sampled};

/// As VRoid exports them: three meshes, each with its own skin of all 244 joints, in another order.
/// Between them they use 100.
fn avatar() -> Model {
    let rng = &mut Rng::with_seed(3);
    let nodes = rigs::nodes(rng, 244);
    let skeleton = Skeleton::new(nodes.clone()).unwrap();
    let offsets: Vec<glam::Affine3A> = (0..244).map(|_| rigs::transform(rng).into()).collect();
    let (mut skins, mut parts) = (Vec::new(), Vec::new());
    for skin in 0..3 {
        let mut order: Vec<usize> = (0..244).collect();
        rng.shuffle(&mut order);
        skins.push(Skin::new(&skeleton, order.iter().map(|&node| (node, offsets[node]))).unwrap());
        let mut mesh = rigs::mesh(rng, 240, 60, 1);
        for four in &mut mesh.influences[0] {
            let joint_of = |node: u32| {
                order
                    .iter()
                    .position(|&own| own == node as usize + 20 * skin)
            };
            four.joints = four.joints.map(|node| joint_of(node).unwrap() as u32);
        }
        parts.push(Part::skinned(0, Mesh::new(mesh).unwrap(), skin));
    }
    let clip = Clip::new("", &skeleton, rigs::channels(rng, &nodes)).unwrap();
    Model::new(&skeleton, skins, parts)
        .unwrap()
        .with_clips([clip])
        .unwrap()
}

#[test]
fn four_thousand_avatars_upload_only_their_weighted_joints() {
    let (mut probe, model) = (Probe::of_positions([240, 3]), avatar());
    assert_eq!(model.whole_skin().joints().len(), 732);
    assert_eq!(model.palette_range(2), 488..732);
    let uploaded = probe.skinner.upload(&model).unwrap();
    let pose = sampled(&model.clips()[0], 0.8);

    let frame = probe.frame(|skinner, _| skinner.add(&uploaded, &pose));
    assert_shows(&frame, &model, [(0, &pose)], "one avatar");
    assert!((100 * 48..100 * 48 + 400).contains(&probe.skinner.bytes_uploaded()));

    let mut crowd = Crowd::new(&probe.skinner, &uploaded, &full_detail());
    let members: Vec<usize> = (0..4000).rev().collect();
    let frame = probe.frame(|skinner, _| {
        skinner
            .add_crowd(
                &mut crowd,
                &members,
                |&index| row(index),
                |_, own| own.copy_from(&pose),
            )
            .unwrap();
    });
    assert_shows(&frame, &model, (0..3).map(|row| (row, &pose)), "a crowd");
    assert!(probe.skinner.bytes_uploaded() < 4000 * (100 * 48 + 200));
}

#[test]
fn shaders_still_see_the_joints_of_the_parts_own_skin() {
    let value = "sinew_influences(vertex, 0u).joints.xyw";
    let mut probe = Probe::new(Default::default(), Skinner::wgsl(0), value, [240, 1]);
    // One skin may list a node twice with one offset, and one mesh may be worn with several skins.
    let twins = {
        let skeleton = rigs::chain(3);
        let skin = |nodes: [usize; 3]| {
            Skin::new(&skeleton, nodes.map(|node| (node, Default::default()))).unwrap()
        };
        let mut mesh = rigs::mesh(&mut Rng::with_seed(1), 30, 3, 1);
        mesh.morph_targets.clear();
        let mesh = Mesh::new(mesh).unwrap();
        let parts = (0..3)
            .map(|skin| Part::skinned(0, mesh.clone(), skin))
            .collect();
        Model::new(
            &skeleton,
            vec![skin([1, 1, 2]), skin([2, 0, 1]), skin([1, 1, 1])],
            parts,
        )
        .unwrap()
    };
    for model in [avatar(), twins] {
        let uploaded = probe.skinner.upload(&model).unwrap();
        let frame = probe.frame(|skinner, _| skinner.add(&uploaded, Instance::at_rest()));
        for (index, part) in model.parts().iter().enumerate() {
            let joints = part.mesh.data().influences[0]
                .iter()
                .map(|four| [0, 1, 3].map(|at| four.joints[at]));
            assert_eq!(frame[&(0, index)].values, joints.collect::<Vec<_>>());
        }
    }
}
