use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use sinew::animator::Repeat;
use sinew::glam::{Affine3A, Vec3};
use sinew::gpu::*;
use sinew::*;

use crate::harness::*;
use crate::support::rigs::{self, sampled};

fn mannequin() -> Model {
    import::mannequin().into_model()
}

fn at(x: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, 0.0, z))
}

#[track_caller]
fn assert_palette(rig: &Rig, crowd: &GpuCrowd, character: usize, model: &Model, pose: &Pose) {
    let actual: Vec<Matrix3x4> = rig.read(crowd.palette(character).unwrap());
    // The GPU's palette is the whole one without the joints that no vertex uses.
    let mut whole = model
        .whole_skin()
        .palette(&ModelPose::new(pose))
        .into_iter();
    for matrix in actual.into_iter().map(Affine3A::from) {
        assert!(
            whole.any(|expected| matrix.abs_diff_eq(expected.into(), 2e-4)),
            "{matrix} of {character}"
        );
    }
}

#[test]
fn gpu_poses_match_the_cpus_for_every_interpolation_repeat_and_fade() {
    // The small binding limit spreads the crowd over several chunks.
    let mut rig = Rig::with(
        PassFormat::new(FORMAT),
        wgpu::Limits {
            max_storage_buffer_binding_size: 24_000,
            ..Default::default()
        },
    );
    rig.camera = Camera::looking_at(Vec3::Z * 50.0, Vec3::ZERO, 1.0);
    let rng = &mut Rng::with_seed(7);
    let model = rigs::model(rng);
    let (clip, uploaded) = (&model.clips()[0], rig.renderer.upload(&model).unwrap());
    let mut crowd =
        GpuCrowd::new(rig.renderer.skinner(), &uploaded, &CrowdOptions::default()).unwrap();
    let mut expected = Vec::new();
    for index in 0..70 {
        let mut playback = Playback::new(0, rng.f32() * 2.0);
        (playback.speed, playback.repeat) = (
            [1.0, -0.5][index % 2],
            [Repeat::Loop, Repeat::Once, Repeat::PingPong][index % 3],
        );
        crowd.push(Affine3A::IDENTITY, playback);
        let time = playback.time + 1.25 * playback.speed;
        let mut pose = sampled(
            clip,
            [
                time.rem_euclid(2.0),
                time,
                2.0 - (2.0 - time.rem_euclid(4.0)).abs(),
            ][index % 3],
        );
        if index % 5 == 0 {
            crowd.cross_fade(index, Playback::new(0, 0.1), 2.5);
            clip.blend_into(1.35, 0.5, &mut pose);
        }
        expected.push(pose);
    }
    rig.draw_with(|renderer, encoder| renderer.add_gpu_crowd(&mut crowd, encoder));
    crowd.swap_remove(3);
    expected.swap_remove(3);
    crowd.advance(1.25);
    rig.draw_with(|renderer, encoder| renderer.add_gpu_crowd(&mut crowd, encoder));
    let mut evaluated = Pose::new(model.skeleton());
    for (character, pose) in expected.iter().enumerate() {
        assert_palette(&rig, &crowd, character, &model, pose);
        crowd.evaluate(character, &mut evaluated);
        assert_palette(&rig, &crowd, character, &model, &evaluated);
    }
}

#[test]
fn every_path_draws_the_same_picture_with_morphs_and_rigid_parts() {
    let mut rig = Rig::new();
    rig.renderer.studio_mut().shadows = false;
    let model = rigs::model(&mut Rng::with_seed(8));
    let (clip, uploaded) = (&model.clips()[0], rig.renderer.upload(&model).unwrap());
    let members = [
        (at(-2.0, 0.0), 0.4),
        (at(3.0, -1.0), 1.2),
        (at(500.0, 0.0), 0.0),
    ];
    rig.camera = Camera::looking_at(Vec3::Z * 22.0, Vec3::ZERO, 1.0);
    let singly = |rig: &mut Rig| {
        rig.draw(|renderer| {
            members.iter().for_each(|&(place, time)| {
                renderer.add(&uploaded, Instance::new(&sampled(clip, time)).at(place))
            })
        })
    };
    let expected = singly(&mut rig);

    let mut options = CrowdOptions::default();
    options.detail_error = 0.0;
    let mut on_cpu = Crowd::new(rig.renderer.skinner(), &uploaded, &options);
    let mut on_gpu = GpuCrowd::new(rig.renderer.skinner(), &uploaded, &options).unwrap();
    members
        .iter()
        .for_each(|&(place, time)| _ = on_gpu.push(place, Playback::new(0, time)));
    rig.renderer.set_compute_skinning(true);
    for picture in [
        singly(&mut rig),
        rig.draw(|renderer| {
            renderer
                .add_crowd(
                    &mut on_cpu,
                    &members,
                    |member| member.0,
                    |member, pose| clip.sample(member.1, pose),
                )
                .unwrap()
        }),
        rig.draw_with(|renderer, encoder| renderer.add_gpu_crowd(&mut on_gpu, encoder)),
    ] {
        assert!(
            expected.covered() > 200 && picture.unlike(&expected) < 8,
            "{} of {}",
            picture.unlike(&expected),
            expected.covered()
        );
    }
}

#[test]
fn far_characters_take_turns_and_unseen_ones_are_not_posed() {
    let mut rig = Rig::new();
    rig.renderer.studio_mut().shadows = false;
    let model = rigid([square(0.04, |_| {})]);
    let uploaded = rig.renderer.upload(&model).unwrap();
    let mut options = CrowdOptions::default();
    (options.far_distance, options.far_interval) = (6.0, 4);
    let mut crowd = Crowd::new(rig.renderer.skinner(), &uploaded, &options);
    // Eight far ones in a row, a near one, and one out of view.
    let x = |index: usize| index as f32 * 0.2 - 0.9;
    let members: Vec<_> = (0..10)
        .map(|index| {
            (
                at(
                    if index == 9 { 50.0 } else { x(index) },
                    if index < 8 { -3.0 } else { 0.0 },
                ),
                AtomicUsize::new(0),
            )
        })
        .collect();
    for frame in 0..12 {
        let height = if frame < 10 { 0.0 } else { 0.5 };
        let animate = |member: &(Affine3A, AtomicUsize), pose: &mut Pose| {
            member
                .1
                .fetch_add(usize::from(frame >= 4), Ordering::Relaxed);
            pose.set_local(0, Transform::from_translation(Vec3::Y * height));
        };
        let picture = rig.draw(|renderer| {
            renderer
                .add_crowd(&mut crowd, &members, |member| member.0, animate)
                .unwrap()
        });
        let count_at = |height: f32| {
            (0..9)
                .filter(|&index| picture.at(x(index), height)[3] > 0)
                .count()
        };
        let raised = [0, 3, 5][frame.max(9) - 9];
        assert_eq!([count_at(0.0), count_at(0.5)], [9 - raised, raised]);
    }
    assert_eq!(
        members
            .iter()
            .map(|member| member.1.load(Ordering::Relaxed))
            .collect::<Vec<_>>(),
        [2, 2, 2, 2, 2, 2, 2, 2, 8, 0]
    );
}

#[test]
fn a_hundred_thousand_mannequins_are_posed_and_drawn_within_default_limits() {
    let mut target = PassFormat::new(FORMAT);
    target.sample_count = 1;
    let (mut rig, model) = (Rig::with(target, Default::default()), mannequin());
    rig.camera = Camera::looking_at(Vec3::new(0.0, 800.0, 400.0), Vec3::ZERO, 1.0);
    let uploaded = rig.renderer.upload(&model).unwrap();
    let mut crowd =
        GpuCrowd::new(rig.renderer.skinner(), &uploaded, &CrowdOptions::default()).unwrap();
    let playback = |index: usize| Playback::new(index % 5, (index % 97) as f32 / 200.0);
    for index in 0..100_000 {
        crowd.push(
            at((index % 316) as f32 - 158.0, (index / 316) as f32 - 158.0),
            playback(index),
        );
    }
    crowd.advance(0.2);
    let picture = rig.draw_with(|renderer, encoder| renderer.add_gpu_crowd(&mut crowd, encoder));
    assert!(picture.covered() > 100);
    assert_eq!(
        rig.renderer.skinner().draws().count(),
        6 * model.parts().len()
    );
    for index in (0..100_000).step_by(1409).chain([99_999]) {
        let Playback { clip, time, .. } = playback(index);
        assert_palette(
            &rig,
            &crowd,
            index,
            &model,
            &sampled(&model.clips()[clip], time + 0.2),
        );
    }

    // Only what changes is sent again.
    rig.camera = Camera::looking_at(Vec3::Y * 800.0, Vec3::Y * 900.0, 1.0);
    crowd.set_placement(77_777, at(0.0, 0.0));
    assert_eq!(
        rig.draw_with(|renderer, encoder| renderer.add_gpu_crowd(&mut crowd, encoder))
            .covered(),
        0
    );
    assert!(rig.renderer.skinner().bytes_uploaded() < 400);
}

#[test]
fn everything_can_be_uploaded_again_after_the_device_is_lost() {
    let (mut rig, model) = (Rig::new(), mannequin());
    let uploaded = rig.renderer.upload(&model).unwrap();
    let mut crowd =
        GpuCrowd::new(rig.renderer.skinner(), &uploaded, &CrowdOptions::default()).unwrap();
    crowd.push(
        Affine3A::from_translation(Vec3::NEG_Y),
        Playback::new(2, 0.3),
    );
    let before = rig.draw_with(|renderer, encoder| renderer.add_gpu_crowd(&mut crowd, encoder));
    rig.device.destroy();

    let mut rig = Rig::new();
    let uploaded = rig.renderer.upload(uploaded.model()).unwrap();
    crowd
        .upload_again(rig.renderer.skinner(), &uploaded)
        .unwrap();
    assert!(
        before.covered() > 200
            && before
                == rig.draw_with(|renderer, encoder| renderer.add_gpu_crowd(&mut crowd, encoder))
    );
}

/// One of each kind, with the same characters.
struct Both {
    on_cpu: Crowd,
    on_gpu: GpuCrowd,
}

impl Both {
    fn new(skinner: &Skinner, model: &GpuModel, edit: impl FnOnce(&mut CrowdOptions)) -> Self {
        let mut options = CrowdOptions::default();
        edit(&mut options);
        Self {
            on_cpu: Crowd::new(skinner, model, &options),
            on_gpu: GpuCrowd::new(skinner, model, &options).unwrap(),
        }
    }
}

#[test]
fn tiny_characters_take_few_triangles_and_turns_and_look_the_same() {
    let (mut rig, model) = (Rig::new(), mannequin());
    rig.renderer.studio_mut().shadows = false;
    let uploaded = rig.renderer.upload(&model).unwrap();
    let members = Vec::from_iter((0..256).map(|index| {
        let place = Vec3::new((index % 16) as f32 - 7.5, (index / 16) as f32 - 8.4, 0.0) / 8.0;
        (
            Affine3A::from_translation(place)
                * Affine3A::from_rotation_y(index as f32)
                * Affine3A::from_scale(Vec3::splat(0.06)),
            Playback::new(index % 5, index as f32 / 600.0),
        )
    }));
    let [full, small] = [0.0, 2.0 / SIZE as f32].map(|detail_error| {
        let mut both = Both::new(rig.renderer.skinner(), &uploaded, |options| {
            (options.detail_error, options.far_size) = (detail_error, 10.0 * detail_error)
        });
        members
            .iter()
            .for_each(|&(place, playback)| _ = both.on_gpu.push(place, playback));
        let mut last = None;
        for _ in 0..if detail_error > 0.0 { 3 } else { 1 } {
            let on_cpu = rig.draw(|renderer| {
                let animate = |(_, playback): &(_, Playback), pose: &mut Pose| {
                    model.clips()[playback.clip].sample(playback.time, pose)
                };
                renderer
                    .add_crowd(&mut both.on_cpu, &members, |member| member.0, animate)
                    .unwrap()
            });
            let on_gpu = rig
                .draw_with(|renderer, encoder| renderer.add_gpu_crowd(&mut both.on_gpu, encoder));
            let counts = both.on_gpu.read_counts(rig.renderer.skinner()).unwrap();
            assert!(
                counts == both.on_cpu.counts() && on_cpu.unlike(&on_gpu) < 20,
                "{counts:?}"
            );
            last = Some((counts, on_gpu));
        }
        last.unwrap()
    });
    assert_eq!(
        [full.0.in_view, full.0.posed, small.0.in_view, small.0.posed],
        [256, 256, 256, 64]
    );
    assert!(small.0.triangles <= 60 * 256, "{:?}", small.0);
    for channel in 0..4 {
        let [full, small] = [&full.1, &small.1].map(|picture| {
            picture
                .0
                .iter()
                .map(|pixel| f32::from(pixel[channel]))
                .sum::<f32>()
        });
        assert!(
            (small / full - 1.0).abs() < 0.2,
            "{small} against {full} in channel {channel}"
        );
    }
}

#[test]
fn members_have_user_data_and_motion_vectors_as_others_come_and_go() {
    // Each draws a point at the pixel of its user data, with how far it has moved.
    const SHADER: &str = "
    struct Point { @builtin(position) clip: vec4f, @location(0) moved: vec4f }

    @vertex
    fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Point {
        let moved = sinew_vertex(vertex, instance).position - sinew_previous_position(vertex, instance);
        return Point(vec4f((f32(sinew_user_data(instance)) + 0.5) / 8.0 - 1.0, 0.0, 0.5, 1.0), vec4f(moved, 1.0));
    }

    @fragment
    fn fragment(point: Point) -> @location(0) vec4f { return point.moved; }";

    let (rig, format) = (Rig::new(), wgpu::TextureFormat::Rgba32Float);
    let mut skinner = Skinner::new(&rig.device, &rig.queue);
    let pipeline = rig.own_pipeline(
        &skinner,
        Skinner::wgsl(0) + SHADER,
        wgpu::PrimitiveTopology::PointList,
        format,
    );
    let (model, target) = (rigid([square(0.01, |_| {})]), rig.target([16, 1], format));
    let rise = Clip::new(
        "",
        model.skeleton(),
        [Channel::translations(
            0,
            [(0.0, Vec3::ZERO), (100.0, Vec3::Y)],
        )],
    )
    .unwrap();
    let uploaded = skinner
        .upload(&model.with_clips([rise.clone()]).unwrap())
        .unwrap();
    for (is_far, on_gpu) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut both = Both::new(&skinner, &uploaded, |options| {
            (
                options.motion_vectors,
                options.detail_error,
                options.far_size,
            ) = (true, 0.0, f32::from(is_far))
        });
        let (mut alive, mut risen) = (Vec::<u32>::new(), [0.0; 16]);
        for frame in 0..30 {
            // One is born in each of the first frames, and at times the first dies.
            let place = |id: u32| at(0.001 * (id * frame) as f32, 0.0);
            if frame < 16 {
                alive.push(frame);
                let index = both
                    .on_gpu
                    .push(place(frame), Playback::new(0, frame as f32));
                both.on_gpu.set_user_data(index, frame);
            }
            if frame % 5 == 4 {
                alive.swap_remove(0);
                both.on_gpu.swap_remove(0);
            }
            let mut encoder = rig.device.create_command_encoder(&Default::default());
            skinner.begin(&rig.camera);
            if on_gpu {
                alive
                    .iter()
                    .enumerate()
                    .for_each(|(index, &id)| both.on_gpu.set_placement(index, place(id)));
                skinner.add_gpu_crowd(&mut both.on_gpu, &mut encoder);
                both.on_gpu.advance(1.0);
            } else {
                both.on_cpu.identify(alive.iter().map(|&id| id.into()));
                both.on_cpu.set_user_data(alive.iter().copied());
                skinner
                    .add_crowd(
                        &mut both.on_cpu,
                        &alive,
                        |&id| place(id),
                        |_, pose| rise.sample(frame as f32, pose),
                    )
                    .unwrap();
            }
            skinner.prepare().unwrap();
            rig.queue.submit([encoder.finish()]);
            let moved: Vec<[f32; 4]> = rig.draw_own(&target, |pass| {
                pass.set_pipeline(&pipeline);
                skinner.draws().for_each(|draw| draw.record(pass, 0));
            });
            for (id, [x, y, _, drawn]) in (0..).zip(moved) {
                assert_eq!(drawn == 1.0, alive.contains(&id));
                // A frame in which buffers grow, or a character takes another index, may have no motion.
                let has_history = alive.contains(&id)
                    && frame > 16
                    && !(on_gpu && frame % 5 == 4 && id == alive[0]);
                let expected = if id == frame { 0.0 } else { 0.001 * id as f32 };
                assert!(
                    (x - expected).abs() < 1e-5 || (x == 0.0 && !has_history),
                    "{x} for {id} in frame {frame}"
                );
                assert!(
                    (0.0..0.0801).contains(&y)
                        && (is_far || !has_history || (y - 0.01).abs() < 1e-5),
                    "{y}"
                );
                risen[id as usize] += y * f32::from(frame >= 22);
            }
        }
        assert!(
            alive[1..]
                .iter()
                .all(|&id| (risen[id as usize] - 0.08).abs() < 1e-4),
            "{risen:?}"
        );
    }

    // Nothing moves in a skinner's first frame, or after frames without the crowd, wherever the camera was.
    for on_gpu in [false, true] {
        let mut skinner = Skinner::new(&rig.device, &rig.queue);
        let uploaded = skinner.upload(uploaded.model()).unwrap();
        let mut both = Both::new(&skinner, &uploaded, |options| options.motion_vectors = true);
        both.on_gpu.push(at(0.0, 0.0), Playback::new(0, 0.0));
        let mut camera = rig.camera;
        for _ in 0..2 {
            let mut encoder = rig.device.create_command_encoder(&Default::default());
            skinner.begin(&camera);
            if on_gpu {
                skinner.add_gpu_crowd(&mut both.on_gpu, &mut encoder);
            } else {
                skinner
                    .add_crowd(
                        &mut both.on_cpu,
                        &[()],
                        |_| at(0.0, 0.0),
                        |_, pose| pose.reset(),
                    )
                    .unwrap();
            }
            skinner.prepare().unwrap();
            rig.queue.submit([encoder.finish()]);
            let moved: Vec<[f32; 4]> = rig.draw_own(&target, |pass| {
                pass.set_pipeline(&pipeline);
                skinner.draws().for_each(|draw| draw.record(pass, 0));
            });
            assert_eq!(moved[0], [0.0, 0.0, 0.0, 1.0]);
            camera.position.x += 0.3;
            skinner.begin(&camera);
        }
    }
}

#[test]
fn a_simplified_mesh_is_not_smeared_across_its_palette_texture() {
    // Flat stripes take red or blue from the ends of a texture with green between them.
    let texels = Vec::from_iter((0..16).map(|x| match x {
        0..2 => [255, 0, 0, 255],
        14.. => [0, 0, 255, 255],
        _ => [0, 255, 0, 255],
    }));
    let mut mesh = square(0.0, |material| {
        material.base_color_texture = Some(strip(&texels))
    });
    (mesh.positions, mesh.normals, mesh.uvs[0], mesh.indices) = Default::default();
    for cell in 0..256_u32 {
        let (x, y) = (cell % 16, cell / 16);
        let corner = |(right, up): (u32, u32)| {
            Vec3::new((x + right) as f32 - 8.0, (y + up) as f32 - 8.0, 0.0) / 10.0
        };
        mesh.positions
            .extend([(0, 0), (1, 0), (1, 1), (0, 1)].map(corner));
        mesh.uvs[0].extend([glam::Vec2::new(if x / 4 % 2 == 0 { 0.06 } else { 0.94 }, 0.5); 4]);
        mesh.indices
            .extend([0, 1, 2, 0, 2, 3].map(|index| 4 * cell + index));
    }
    let mut rig = Rig::new();
    let uploaded = rig.renderer.upload(&rigid([mesh])).unwrap();
    let [full, simple] = [0.0, 0.05].map(|detail_error| {
        let mut both = Both::new(rig.renderer.skinner(), &uploaded, |options| {
            options.detail_error = detail_error
        });
        let picture = rig.draw(|renderer| {
            renderer
                .add_crowd(
                    &mut both.on_cpu,
                    &[()],
                    |_| at(0.0, 0.0),
                    |_, pose| pose.reset(),
                )
                .unwrap()
        });
        (both.on_cpu.counts().triangles, picture)
    });
    // Each of three seams, 51 pixels long, may stray by the 3 pixels that the option allows.
    assert!(
        4 * simple.0 < full.0 && simple.1.unlike(&full.1) < 3 * 51 * 3,
        "{} triangles, {} pixels",
        simple.0,
        simple.1.unlike(&full.1)
    );
}
