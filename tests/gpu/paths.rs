//! Every kind of clip, through every path from keys to vertices.

use fastrand::Rng;
use proptest::prelude::*;
use sinew::animator::Repeat;
use sinew::glam::{Quat, Vec3};
use sinew::gpu::*;
use sinew::mesh::*;
use sinew::retarget::Retargeter;
use sinew::*;

use crate::probe::*;
use crate::support::rigs::{self, sampled};
use crate::support::seeded;

const MOMENTS_PER_CLIP: usize = 5;

/// The mannequin's skeleton with longer bones, so that its clips must be retargeted. It carries
/// small random meshes that between them use every feature, and one node is hidden at rest.
fn body(rng: &mut Rng, mannequin: &Model) -> Model {
    let source = mannequin.skeleton();
    let holders = ["hand.L", "head", "hand.R"].map(|name| source.find(name).unwrap());
    let nodes = (0..source.node_count()).map(|index| {
        let mut node = Node::new(source.name(index), source.parent(index), source.rest(index));
        node.rest.translation *= 1.3;
        node.morph_weights = vec![0.2; if holders.contains(&index) { 3 } else { 0 }];
        node.hidden = index == holders[2];
        node
    });
    let skeleton = Skeleton::new(nodes).unwrap();
    let joints = mannequin.skins()[0].joints();
    let skin = Skin::new(
        &skeleton,
        joints
            .iter()
            .map(|&node| (node, rigs::transform(rng).into())),
    )
    .unwrap();
    let mut mesh = |sets, skinning, alpha_mode| {
        let mut mesh = rigs::mesh(
            rng,
            60,
            if sets == 0 { 1 } else { joints.len() as u32 },
            sets,
        );
        mesh.skinning = skinning;
        std::sync::Arc::make_mut(&mut mesh.material).alpha_mode = alpha_mode;
        Mesh::new(mesh).unwrap()
    };
    let parts = vec![
        Part::skinned(
            holders[0],
            mesh(2, SkinningMethod::Linear, AlphaMode::Opaque),
            0,
        ),
        Part::skinned(
            holders[1],
            mesh(1, SkinningMethod::DualQuaternion, AlphaMode::Blend),
            0,
        ),
        Part::rigid(
            holders[2],
            mesh(0, SkinningMethod::Linear, AlphaMode::Opaque),
        ),
    ];
    Model::new(&skeleton, vec![skin], parts).unwrap()
}

/// Every node turns round more than twice, which takes its quaternion through both signs. Morphs
/// change, and the parts' nodes and their parents come and go.
fn tumbling(rng: &mut Rng, body: &Model, interpolation: Interpolation) -> Clip {
    let skeleton = body.skeleton();
    let times: Vec<f32> = (0..=40).map(|key| key as f32 / 20.0).collect();
    let keyed = |node, property, value: &dyn Fn(f32) -> Vec<f32>| {
        let key = |&time: &f32| match interpolation {
            Interpolation::CubicSpline => {
                let slope = value(time + 0.01)
                    .into_iter()
                    .zip(value(time))
                    .map(|(b, a)| 100.0 * (b - a));
                let slope: Vec<f32> = slope.collect();
                [slope.clone(), value(time), slope].concat()
            }
            _ => value(time),
        };
        Channel::new(
            node,
            property,
            &times[..],
            times.iter().flat_map(key).collect(),
        )
        .with_interpolation(interpolation)
    };
    let mut channels = Vec::new();
    for node in 0..skeleton.node_count() {
        let (axis, start, shift) = (
            rigs::vector(rng).normalize(),
            rigs::rotation(rng),
            rigs::vector(rng),
        );
        channels.push(keyed(node, Property::Rotation, &|time| {
            (Quat::from_axis_angle(axis, 7.0 * time) * start)
                .to_array()
                .into()
        }));
        channels.push(keyed(node, Property::Translation, &|time| {
            (0.1 * shift * (3.0 * time).sin()).to_array().into()
        }));
    }
    for part in body.parts() {
        channels.push(keyed(part.node, Property::MorphWeight(1), &|time| {
            vec![(4.0 * time).cos()]
        }));
        channels.push(keyed(part.node, Property::Scale, &|time| {
            vec![1.0, 1.0 + 0.2 * time, 1.0]
        }));
        for node in [part.node, skeleton.parent(part.node).unwrap()] {
            channels.push(Channel::visibility(
                node,
                [0.0, 0.7, 1.3].map(|time| (time, rng.u8(..4) > 0)),
            ));
        }
    }
    Clip::new(&format!("{interpolation:?}"), skeleton, channels).unwrap()
}

/// With a linear, a stepped, a spline and a retargeted clip, and then the same compressed.
fn model(rng: &mut Rng) -> Model {
    let mannequin = import::mannequin().into_model();
    let body = body(rng, &mannequin);
    let mut clips = Vec::from(
        [
            Interpolation::Linear,
            Interpolation::Step,
            Interpolation::CubicSpline,
        ]
        .map(|kind| tumbling(rng, &body, kind)),
    );
    let retargeter = Retargeter::new(&mannequin, &body).unwrap();
    clips.push(
        retargeter
            .retarget(mannequin.clip("Jump").unwrap())
            .unwrap(),
    );
    let exact = body.with_clips(clips).unwrap();
    let compressed = exact.compressed(0.02).unwrap();
    for kind in [0, 1, 3] {
        assert!(compressed.clips()[kind].memory_size() < exact.clips()[kind].memory_size());
    }
    exact.with_clips(compressed.clips().to_vec()).unwrap()
}

fn check_every_path(probe: &mut Probe, model: &Model, rng: &mut Rng) {
    let uploaded = probe.skinner.upload(model).unwrap();
    let moments: Vec<Playback> = (0..MOMENTS_PER_CLIP * model.clips().len())
        .map(|index| {
            let clip = index / MOMENTS_PER_CLIP;
            let mut playback = Playback::new(clip, rng.f32() * model.clips()[clip].duration());
            (playback.speed, playback.repeat) = (0.0, Repeat::Once);
            playback
        })
        .collect();
    let sample = |at: &Playback, pose: &mut Pose| model.clips()[at.clip].sample(at.time, pose);
    let poses: Vec<Pose> = moments
        .iter()
        .map(|at| sampled(&model.clips()[at.clip], at.time))
        .collect();
    let rows = || poses.iter().enumerate();

    let length = model.whole_skin().joints().len();
    let mut palettes = vec![Matrix3x4::IDENTITY; moments.len() * length];
    Batch::new(model.whole_skin()).run(&mut moments.clone(), &mut palettes, |at, pose| {
        sample(at, pose)
    });
    for (pose, palette) in poses.iter().zip(palettes.chunks(length)) {
        for (index, expected) in model.skinned_vertices(pose).enumerate() {
            let (part, mut skinned) = (&model.parts()[index], SkinnedVertices::default());
            part.mesh.skin(
                &palette[model.palette_range(index)],
                pose.morph_weights(part.node),
                &mut skinned,
            );
            assert_positions(&skinned.positions, &expected.positions, "Batch");
        }
    }

    let frame = probe.frame(|skinner, _| {
        rows().for_each(|(index, pose)| skinner.add(&uploaded, Instance::new(pose).at(row(index))));
    });
    assert_shows(&frame, model, rows(), "the vertex stage");

    let mut encoder = probe.rig.device.create_command_encoder(&Default::default());
    probe.skinner.compute_vertices(&mut encoder).unwrap();
    probe.rig.queue.submit([encoder.finish()]);
    for (part, _) in model.parts().iter().enumerate() {
        let draws = probe
            .skinner
            .draws()
            .filter(|draw| draw.part_index() == part);
        let slices: Vec<_> = draws.flat_map(|draw| draw.skinned_vertices()).collect();
        let mut drawn: Vec<_> = frame.iter().filter(|((_, own), _)| *own == part).collect();
        drawn.sort_by_key(|(_, drawn)| drawn.instance);
        assert_eq!(slices.len(), drawn.len());
        for (slice, (&(index, _), _)) in slices.into_iter().zip(drawn) {
            let numbers: Vec<f32> = probe.rig.read(slice);
            let placed = numbers
                .chunks(21)
                .map(|vertex| Vec3::from_slice(vertex) - Vec3::X * index as f32);
            let expected = model.skinned_vertices(&poses[index]).nth(part).unwrap();
            assert_positions(
                &placed.collect::<Vec<_>>(),
                &expected.positions,
                "the compute pass",
            );
        }
    }

    let mut crowd = Crowd::new(&probe.skinner, &uploaded, &full_detail());
    let members: Vec<_> = moments.iter().enumerate().collect();
    let frame = probe.frame(|skinner, _| {
        skinner
            .add_crowd(
                &mut crowd,
                &members,
                |member| row(member.0),
                |member, pose| sample(member.1, pose),
            )
            .unwrap();
    });
    assert_shows(&frame, model, rows(), "Crowd");

    let mut crowd = GpuCrowd::new(&probe.skinner, &uploaded, &full_detail()).unwrap();
    members
        .iter()
        .for_each(|&(index, &at)| _ = crowd.push(row(index), at));
    let frame = probe.frame(|skinner, encoder| skinner.add_gpu_crowd(&mut crowd, encoder));
    assert_shows(&frame, model, rows(), "GpuCrowd");

    // Each kind of clip fades into another.
    let mut faded = poses.clone();
    for (index, pose) in faded.iter_mut().enumerate() {
        let (other, seconds) = (rng.usize(..moments.len()), 1.1 + 3.0 * rng.f32());
        crowd.cross_fade(index, moments[other], seconds);
        pose.blend(&poses[other], (3.0 - 2.0 / seconds) / (seconds * seconds));
    }
    crowd.advance(1.0);
    let frame = probe.frame(|skinner, encoder| skinner.add_gpu_crowd(&mut crowd, encoder));
    assert_shows(
        &frame,
        model,
        faded.iter().enumerate(),
        "a GpuCrowd that fades",
    );
    faded
        .iter_mut()
        .enumerate()
        .for_each(|(index, pose)| crowd.evaluate(index, pose));
    assert_shows(
        &frame,
        model,
        faded.iter().enumerate(),
        "GpuCrowd::evaluate",
    );
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(3) })]

    /// Within the downlevel limits, which every path is promised to keep to.
    #[test]
    fn every_kind_of_clip_gives_the_same_vertices_on_every_path(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let model = model(rng);
        let size = [60, (MOMENTS_PER_CLIP * model.clips().len()) as u32];
        let mut probe = Probe::new(wgpu::Limits::downlevel_defaults(), Skinner::wgsl(0), POSITION, size);
        check_every_path(&mut probe, &model, rng);
    }
}

#[test]
fn a_shader_for_one_skinning_method_computes_that_method() {
    let linear = rigs::model(&mut Rng::with_seed(1));
    let pose = sampled(&linear.clips()[0], 0.6);
    for method in [
        SkinningMethod::Linear,
        SkinningMethod::DualQuaternion,
        SkinningMethod::MayaDualQuaternion,
    ] {
        let mut probe = Probe::new(
            Default::default(),
            Skinner::wgsl_for(0, method),
            POSITION,
            [150, 1],
        );
        let model = linear
            .with_edited_meshes(|_, mesh| mesh.skinning = method)
            .unwrap();
        let uploaded = probe.skinner.upload(&model).unwrap();
        let frame = probe.frame(|skinner, _| skinner.add(&uploaded, &pose));
        assert_shows(&frame, &model, [(0, &pose)], &format!("{method:?}"));
    }
}
