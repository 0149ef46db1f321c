//! The skinner alone, read back through its compute pass, which calls the public WGSL functions.

use std::f32::consts::PI;

use fastrand::Rng;
use sinew::glam::{Affine3A, Quat, Vec3, Vec4};
use sinew::gpu::*;
use sinew::mesh::*;
use sinew::*;

use crate::assert_near;
use crate::harness::*;
use crate::support::rigs::{self, chain, sampled};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    tangent: [f32; 4],
    uvs_and_color: [f32; 8],
    previous: Vec3,
}

struct Bench {
    rig: Rig,
    skinner: Skinner,
}

impl Bench {
    fn new(limits: wgpu::Limits) -> Self {
        let rig = Rig::with(PassFormat::new(FORMAT), limits);
        Self {
            skinner: Skinner::new(&rig.device, &rig.queue),
            rig,
        }
    }

    /// Each draw's characters' vertices, in order.
    fn frame(&mut self, add: impl FnOnce(&mut Skinner)) -> Vec<Vec<Vertex>> {
        self.skinner.begin_unculled(Vec3::ZERO);
        add(&mut self.skinner);
        self.skinner.prepare().unwrap();
        let mut encoder = self.rig.device.create_command_encoder(&Default::default());
        self.skinner.compute_vertices(&mut encoder).unwrap();
        self.rig.queue.submit([encoder.finish()]);
        self.skinner
            .draws()
            .flat_map(|draw| draw.skinned_vertices())
            .map(|slice| self.rig.read(slice))
            .collect()
    }
}

fn dual(model: &Model) -> Model {
    model
        .with_edited_meshes(|_, mesh| mesh.skinning = SkinningMethod::DualQuaternion)
        .unwrap()
}

#[track_caller]
fn assert_skinned(actual: &[Vertex], expected: &SkinnedVertices) {
    assert_eq!(actual.len(), expected.positions.len());
    for (index, vertex) in actual.iter().enumerate() {
        assert_near!(vertex.position, expected.positions[index], 1e-4);
        assert_near!(vertex.normal, expected.normals[index], 1e-3);
        assert_near!(Vec4::from(vertex.tangent), expected.tangents[index], 1e-3);
    }
}

#[test]
fn compute_skinning_matches_the_cpu_with_either_blending() {
    let mut bench = Bench::new(Default::default());
    for seed in 0..4 {
        let linear = rigs::model(&mut Rng::with_seed(seed));
        let pose = sampled(&linear.clips()[0], 0.6);
        for model in [dual(&linear), linear] {
            let uploaded = bench.skinner.upload(&model).unwrap();
            let drawn = bench.frame(|skinner| skinner.add(&uploaded, &pose));
            assert_eq!(drawn.len(), 3);
            drawn
                .iter()
                .zip(model.skinned_vertices(&pose))
                .for_each(|(actual, expected)| assert_skinned(actual, &expected));
        }
    }
}

#[test]
fn compute_skinning_works_in_chunks_past_the_dispatch_binding_and_buffer_limits() {
    let model = rigs::model(&mut Rng::with_seed(5));
    let poses: Vec<Pose> = (0..20)
        .map(|step| sampled(&model.clips()[0], step as f32 / 10.0))
        .collect();
    let small = wgpu::Limits {
        max_buffer_size: 100_000,
        max_storage_buffer_binding_size: 40_000,
        ..Default::default()
    };
    for limits in [
        wgpu::Limits {
            max_compute_workgroups_per_dimension: 3,
            ..Default::default()
        },
        small,
    ] {
        let mut bench = Bench::new(limits);
        let uploaded = bench.skinner.upload(&model).unwrap();
        let drawn =
            bench.frame(|skinner| poses.iter().for_each(|pose| skinner.add(&uploaded, pose)));
        for (character, pose) in poses.iter().enumerate() {
            model
                .skinned_vertices(pose)
                .enumerate()
                .for_each(|(part, expected)| {
                    assert_skinned(&drawn[part * poses.len() + character], &expected)
                });
        }
    }
}

#[test]
fn a_limb_twisted_half_a_turn_keeps_its_radius_with_dual_quaternions() {
    let skeleton = chain(2);
    let mut ring = MeshData::new(
        (0..9)
            .map(|step| Vec3::X.rotate_y(step as f32) + Vec3::Y)
            .collect(),
        Vec::new(),
    );
    ring.influences = vec![vec![
        Influences {
            joints: [0, 1, 0, 0],
            weights: [0.5, 0.5, 0.0, 0.0]
        };
        9
    ]];
    let skin = Skin::new(
        &skeleton,
        [
            (0, Affine3A::IDENTITY),
            (1, Affine3A::from_translation(Vec3::NEG_Y)),
        ],
    )
    .unwrap();
    let linear = Model::new(
        &skeleton,
        vec![skin],
        vec![Part::skinned(0, Mesh::new(ring).unwrap(), 0)],
    )
    .unwrap();
    let mut pose = Pose::new(&skeleton);
    pose.set_local(0, Transform::from_scale(Vec3::splat(3.0)));
    pose.set_local(
        1,
        Transform::new(Vec3::Y, Quat::from_rotation_y(PI), Vec3::ONE),
    );

    let mut bench = Bench::new(Default::default());
    for (model, radius) in [(dual(&linear), 3.0), (linear, 0.0)] {
        let uploaded = bench.skinner.upload(&model).unwrap();
        let on_gpu = bench
            .frame(|skinner| skinner.add(&uploaded, &pose))
            .remove(0)
            .into_iter()
            .map(|vertex| vertex.position);
        for position in on_gpu.chain(
            model
                .skinned_vertices(&pose)
                .flat_map(|skinned| skinned.positions),
        ) {
            assert!(
                (position.distance(Vec3::Y * 3.0) - radius).abs() < 1e-4,
                "{position}"
            );
        }
    }
}

#[test]
fn last_frames_positions_follow_ids_through_additions_removals_and_teleports() {
    let mut bench = Bench::new(Default::default());
    let model = rigs::model(&mut Rng::with_seed(6));
    let uploaded = bench.skinner.upload(&model).unwrap();
    // Each character is its id, a time that also places it, and whether it teleported.
    let mut frame = |characters: &[(u64, f32, bool)]| {
        bench.frame(|skinner| {
            for &(id, time, teleported) in characters {
                let pose = sampled(&model.clips()[0], time);
                skinner.add(
                    &uploaded,
                    Instance::new(&pose)
                        .at(Affine3A::from_translation(Vec3::X * time))
                        .id(id)
                        .teleported(teleported),
                );
            }
        })
    };
    let first = frame(&[
        (1, 0.1, false),
        (2, 0.4, false),
        (3, 0.7, false),
        (4, 1.0, false),
    ]);
    let second = frame(&[
        (5, 1.1, false),
        (3, 1.3, false),
        (4, 1.5, true),
        (1, 1.7, false),
    ]);
    let third = frame(&[(2, 1.9, false)]);
    for (now, before) in [
        (&second[0], &second[0]),
        (&second[1], &first[2]),
        (&second[2], &second[2]),
        (&second[3], &first[0]),
        (&third[0], &third[0]),
    ] {
        now.iter()
            .zip(before)
            .for_each(|(now, before)| assert_near!(now.previous, before.position));
    }
    assert!(second[1][0].previous.distance(second[1][0].position) > 0.01);
}

#[test]
fn only_active_morph_targets_are_sent() {
    let mut face = square(1.0, |_| {});
    face.morph_targets = (0..52)
        .map(|index| MorphTarget::new("", [MorphDelta::new(index % 4, Vec3::Z)]))
        .collect();
    let mut node = Node::default();
    node.morph_weights = vec![0.0; 52];
    let model = Model::new(
        &Skeleton::new([node]).unwrap(),
        Vec::new(),
        vec![Part::rigid(0, Mesh::new(face).unwrap())],
    )
    .unwrap();
    let (mut bench, mut pose) = (Bench::new(Default::default()), Pose::new(model.skeleton()));
    let uploaded = bench.skinner.upload(&model).unwrap();
    bench.frame(|skinner| skinner.add(&uploaded, &pose));
    let at_rest = bench.skinner.bytes_uploaded();
    [1, 5, 50]
        .into_iter()
        .for_each(|target| pose.morph_weights_mut(0)[target] = 0.5);
    let drawn = bench.frame(|skinner| skinner.add(&uploaded, &pose));
    assert_eq!(
        drawn[0]
            .iter()
            .map(|vertex| vertex.position.z)
            .collect::<Vec<_>>(),
        [0.0, 1.0, 0.5, 0.0]
    );
    assert_eq!(bench.skinner.bytes_uploaded() - at_rest, 3 * 8);
}
