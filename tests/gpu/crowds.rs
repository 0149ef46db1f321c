use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use sinew::animator::Repeat;
use sinew::glam::{Affine3A, Vec3};
use sinew::gpu::*;
use sinew::*;

use crate::harness::*;
use crate::support::rigs::{self, sampled};

pub fn mannequin() -> Model {
    import::mannequin().into_model()
}

pub fn at(x: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, 0.0, z))
}

#[track_caller]
fn assert_palette(rig: &Rig, crowd: &GpuCrowd, character: usize, pose: &Pose) {
    let actual: Vec<Matrix3x4> = rig.read(crowd.palette(character).unwrap());
    let expected = crowd.skin().palette(&ModelPose::new(pose));
    assert_eq!(actual.len(), expected.len());
    for (matrix, expected) in actual.into_iter().map(Affine3A::from).zip(expected) {
        assert!(
            matrix.abs_diff_eq(expected.into(), 2e-4),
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
        assert_palette(&rig, &crowd, character, pose);
        crowd.evaluate(character, &mut evaluated);
        assert_palette(&rig, &crowd, character, &evaluated);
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
fn crowds_cast_the_shadows_that_single_characters_do() {
    let mut rig = Rig::new();
    let studio = rig.renderer.studio_mut();
    (studio.ground, studio.light_direction) = (Some(-1.0), Vec3::new(0.0, 1.0, 1.0));
    // Far from the origin, as most of a world is.
    let middle = Vec3::new(300.0, 0.0, -200.0);
    rig.camera = Camera::looking_at(middle + Vec3::Y * 8.0, middle, 1.0);
    let model = rigid([square(0.5, |_| {})]);
    let still = Clip::new("still", model.skeleton(), []).unwrap();
    let model = model.with_clips([still]).unwrap();
    let (uploaded, pose) = (
        rig.renderer.upload(&model).unwrap(),
        Pose::new(model.skeleton()),
    );
    let places = [-1.0, 1.0].map(|x| at(middle.x + x, middle.z));
    let expected = rig.draw(|renderer| {
        for place in places {
            renderer.add(&uploaded, Instance::new(&pose).at(place));
        }
    });

    let options = CrowdOptions::default();
    let mut on_cpu = Crowd::new(rig.renderer.skinner(), &uploaded, &options);
    let mut on_gpu = GpuCrowd::new(rig.renderer.skinner(), &uploaded, &options).unwrap();
    for place in places {
        let character = on_gpu.push(Affine3A::IDENTITY, Playback::new(0, 0.0));
        on_gpu.set_placement(character, place);
    }
    let shaded = |picture: &Picture| {
        picture
            .0
            .iter()
            .filter(|pixel| (100..160).contains(&pixel[3]))
            .count()
    };
    for picture in [
        rig.draw(|renderer| {
            renderer
                .add_crowd(&mut on_cpu, &places, |&place| place, |_, _| {})
                .unwrap()
        }),
        rig.draw_with(|renderer, encoder| renderer.add_gpu_crowd(&mut on_gpu, encoder)),
    ] {
        let [own, single] = [&picture, &expected].map(shaded);
        assert!(
            single > 100 && own.abs_diff(single) < single / 8,
            "{own} of {single}"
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
        crowd.identify(0..10);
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
pub struct Both {
    pub on_cpu: Crowd,
    pub on_gpu: GpuCrowd,
}

impl Both {
    pub fn new(skinner: &Skinner, model: &GpuModel, edit: impl FnOnce(&mut CrowdOptions)) -> Self {
        let mut options = CrowdOptions::default();
        edit(&mut options);
        Self {
            on_cpu: Crowd::new(skinner, model, &options),
            on_gpu: GpuCrowd::new(skinner, model, &options).unwrap(),
        }
    }
}
