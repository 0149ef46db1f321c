//! Every vector kernel, on every instruction set, against the plain reference.

use fastrand::Rng;
use sinew::glam::{Affine3A, DAffine3};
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
            check_rig(&mut Rng::with_seed(seed), 1 + 2 * seed as usize);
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
    let mesh_data = rigs::mesh(rng, 21, skin.joints().len() as u32, 1 + node_count % 3);
    let mesh = Mesh::new(mesh_data.clone()).unwrap();

    let animate = |time: &mut f32, pose: &mut Pose| {
        clips[0].sample(*time, pose);
        clips[1].blend_into(*time, 0.3, pose);
        pose.blend_masked(&rigs::sampled(&clips[1], 2.0 - *time), 0.8, &mask);
    };
    // Two whole groups of lanes and a remainder.
    let mut times: Vec<f32> = (0..19).map(|_| rng.f32() * 2.4 - 0.2).collect();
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
