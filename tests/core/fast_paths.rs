//! Every vector kernel, on every instruction set, against the plain reference.

use fastrand::Rng;
use sinew::glam::{Affine3A, DAffine3, Quat};
use sinew::mesh::*;
use sinew::*;

use crate::assert_near;
use crate::support::{reference, rigs};

/// One test, because the instruction set is chosen for the whole process.
#[test]
fn every_instruction_set_matches_the_reference() {
    for set in InstructionSet::available() {
        set.activate();
        assert_eq!(InstructionSet::active(), set);
        for seed in 0..40 {
            let (rng, node_count) = (&mut Rng::with_seed(seed), 1 + 2 * seed as usize);
            check_rig(rng, node_count);
            check_that_a_sample_leaves_no_trace(rng, node_count);
            check_packed_keys(rng, node_count);
            check_that_alike_characters_get_the_same_bits(rng, node_count);
        }
    }
}

fn check_rig(rng: &mut Rng, node_count: usize) {
    let nodes = rigs::nodes(rng, node_count);
    let skeleton = Skeleton::new(nodes.clone()).unwrap();
    let channels = [(); 2].map(|()| rigs::channels(rng, &nodes));
    let clips = channels
        .each_ref()
        .map(|channels| Clip::new("", &skeleton, channels.clone()).unwrap());
    let skin = rigs::skin(rng, &skeleton, node_count.div_ceil(2));
    let mut mask = Mask::none(&skeleton);
    (0..node_count).for_each(|node| mask.set_weight(node, rng.f32() * 2.0 - 0.5));
    let mesh_data = rigs::mesh(
        rng,
        16 + node_count as u32,
        skin.joints().len() as u32,
        1 + node_count % 3,
    );
    let mesh = Mesh::new(mesh_data.clone()).unwrap();

    let animate = |time: &mut f32, pose: &mut Pose| {
        clips[0].sample(*time, pose);
        clips[1].blend_into(*time, 0.3, pose);
        pose.blend_masked(&rigs::sampled(&clips[1], 2.0 - *time), 0.8, &mask);
    };
    // Whole groups of lanes, and a remainder of every size.
    let mut times: Vec<f32> = (0..16 + node_count / 2 % 16)
        .map(|_| rng.f32() * 2.4 - 0.2)
        .collect();
    let mut palettes = vec![Matrix3x4::IDENTITY; times.len() * skin.joints().len()];
    Batch::new(&skin).run(&mut times, &mut palettes, animate);

    for (time, batched) in times.iter_mut().zip(palettes.chunks(skin.joints().len())) {
        let [first, second, third] = [(0, *time), (1, *time), (1, 2.0 - *time)]
            .map(|(clip, time)| reference::sample(&nodes, &channels[clip], time));
        let blended = |node: usize| {
            reference::blend(
                &reference::blend(&first[node], &second[node], 0.3),
                &third[node],
                0.8 * f64::from(mask.weight(node)),
            )
        };
        let locals: Vec<_> = (0..node_count).map(blended).collect();
        let entry = |(joint, &node): (usize, &usize)| {
            reference::model_transform(&nodes, &locals, node) * skin.offset(joint).as_daffine3()
        };
        let expected: Vec<DAffine3> = skin.joints().iter().enumerate().map(entry).collect();

        let mut pose = Pose::new(&skeleton);
        animate(time, &mut pose);
        let single = skin.palette(&ModelPose::new(&pose));
        for (matrix, expected) in single
            .iter()
            .zip(&expected)
            .chain(batched.iter().zip(&expected))
        {
            assert_near!(Affine3A::from(*matrix).as_daffine3(), *expected, 5e-5);
        }

        let mut skinned = SkinnedVertices::default();
        mesh.skin(&single, pose.morph_weights(0), &mut skinned);
        for vertex in 0..mesh_data.positions.len() {
            let (position, normal) =
                reference::skin(&mesh_data, &expected, &locals[0].weights, vertex);
            assert_near!(skinned.positions[vertex].as_dvec3(), position, 1e-4);
            assert_near!(skinned.normals[vertex].as_dvec3(), normal, 1e-4);
        }
    }
}

/// Sampling restores only what it takes to have moved, so nothing else may have.
fn check_that_a_sample_leaves_no_trace(rng: &mut Rng, node_count: usize) {
    let nodes = rigs::nodes(rng, node_count);
    let skeleton = Skeleton::new(nodes.clone()).unwrap();
    let clips = [(); 3].map(|()| {
        let mut channels = rigs::channels(rng, &nodes);
        channels.retain(|_| rng.u8(..3) == 0);
        Clip::new("", &skeleton, channels).unwrap()
    });
    let mut pose = Pose::new(&skeleton);
    let difference = rigs::sampled(&clips[0].additive(&pose).unwrap(), 0.5);
    for _ in 0..30 {
        let (clip, time) = (&clips[rng.usize(..3)], 2.0 * rng.f32());
        match rng.u8(..8) {
            0 => pose.set_local(rng.usize(..node_count), Transform::IDENTITY),
            1 => pose.add(&difference, 0.5),
            2..5 => clip.blend_into(time, rng.f32(), &mut pose),
            _ => {
                clip.sample(time, &mut pose);
                assert_eq!(pose, rigs::sampled(clip, time));
            }
        }
    }
}

/// Packed keys are sampled as the channels that they stand for are, through whole turns too.
fn check_packed_keys(rng: &mut Rng, node_count: usize) {
    let skeleton = Skeleton::new(vec![Node::default(); node_count]).unwrap();
    let mut channels = Vec::new();
    for node in 0..node_count {
        let (axis, start) = (rigs::vector(rng), rigs::vector(rng));
        let rate = [0.01, 1.0, 9.0, 9.0, 40.0][rng.usize(..=node_count % 5)];
        let times = (0..=30).map(|key| key as f32 / 15.0);
        let turn =
            |time: f32| Quat::from_scaled_axis(start) * Quat::from_scaled_axis(axis * rate * time);
        channels.push(Channel::rotations(
            node,
            times.clone().map(|time| (time, turn(time))),
        ));
        channels.push(Channel::translations(
            node,
            times.map(|time| (time, start + axis * (rate * time).sin())),
        ));
    }
    let exact = Clip::new("", &skeleton, channels).unwrap();
    let model = Model::new(&skeleton, vec![], vec![])
        .unwrap()
        .with_clips([exact.clone()])
        .unwrap();
    let packed = model.compressed(1e-3).unwrap().clips()[0].clone();
    assert!(packed.memory_size() < exact.memory_size());
    let plain = Clip::new("", &skeleton, packed.channels()).unwrap();
    for _ in 0..20 {
        let time = rng.f32() * 2.2 - 0.1;
        let [packed, plain] = [&packed, &plain].map(|clip| rigs::sampled(clip, time));
        for node in 0..node_count {
            assert_near!(
                packed.local(node).to_affine(),
                plain.local(node).to_affine(),
                2e-5
            );
        }
    }
}

/// The last few of a batch are composed one by one.
fn check_that_alike_characters_get_the_same_bits(rng: &mut Rng, node_count: usize) {
    let nodes = rigs::nodes(rng, node_count);
    let skeleton = Skeleton::new(nodes.clone()).unwrap();
    let mut channels = rigs::channels(rng, &nodes);
    channels.retain(|_| rng.u8(..3) == 0);
    let clip = Clip::new("", &skeleton, channels).unwrap();
    let skin = rigs::skin(rng, &skeleton, node_count);
    for count in [17, 18, 23] {
        let mut palettes = vec![Matrix3x4::IDENTITY; count * node_count];
        Batch::new(&skin).run(&mut vec![(); count], &mut palettes, |(), pose| {
            clip.sample(0.3, pose)
        });
        let bits: &[u32] = bytemuck::cast_slice(&palettes);
        assert!(
            bits.chunks(12 * node_count)
                .all(|palette| palette == &bits[..12 * node_count])
        );
    }
}
