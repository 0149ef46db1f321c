//! Crowds whose characters come and go, that are added twice, blend, or play for weeks.

use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use sinew::animator::Repeat;
use sinew::glam::{Affine3A, Vec3, Vec4};
use sinew::gpu::*;
use sinew::mesh::*;
use sinew::*;

use crate::harness::*;
use crate::probe::*;

/// A square whose clips lift it: "up" from 0 to 1 over a second, and "held" to 5.
fn lift(edit: impl FnOnce(&mut Material)) -> Model {
    let model = rigid([square(0.5, edit)]);
    let clip = |name, from: f32, to: f32| {
        let keys = [(0.0, Vec3::Y * from), (1.0, Vec3::Y * to)];
        Clip::new(name, model.skeleton(), [Channel::translations(0, keys)]).unwrap()
    };
    let clips = [clip("up", 0.0, 1.0), clip("held", 5.0, 5.0)];
    model.with_clips(clips).unwrap()
}

/// How far a row's square has moved.
fn moved(frame: &Frame, row: usize) -> Vec3 {
    frame[&(row, 0)].positions()[0] + Vec3::new(0.5, 0.5, 0.0)
}

#[test]
fn far_characters_keep_their_own_poses_and_their_turns_under_steady_spawning() {
    type Change = fn(&mut Vec<usize>, usize, &mut Rng);
    let changes: [(&str, Change); 8] = [
        ("pop", |ids, _, _| _ = ids.pop()),
        ("push", |ids, new, _| ids.push(new)),
        ("remove", |ids, _, rng| {
            _ = ids.remove(rng.usize(..ids.len()))
        }),
        ("insert", |ids, new, rng| {
            ids.insert(rng.usize(..ids.len()), new)
        }),
        ("swap_remove and push", |ids, new, rng| {
            ids.swap_remove(rng.usize(..ids.len()));
            ids.push(new);
        }),
        ("many at the front", |ids, new, rng| {
            if new < 206 {
                (0..12).for_each(|_| _ = ids.remove(rng.usize(..ids.len())));
                ids.splice(..0, (0..12).map(|index| 230 + 12 * (new - 204) + index));
            }
        }),
        ("a shuffle", |ids, _, rng| rng.shuffle(ids)),
        ("a queue", |ids, new, _| {
            ids.remove(0);
            ids.push(new);
        }),
    ];
    let mut probe = Probe::of_positions([4, 260]);
    let uploaded = probe.skinner.upload(&lift(|_| {})).unwrap();
    let mut options = full_detail();
    (options.far_distance, options.far_interval) = (20.0, 4);
    let depth = |id: usize| 50.0 + 20.0 * Rng::with_seed(id as u64).f32();
    // They stand, walk, run through frames of uneven length, or move by several times their size.
    for (speed, unevenness) in [(0.0, 0.0), (0.03, 0.0), (0.25, 0.7), (5.0, 0.0)] {
        for (name, change) in changes {
            let mut crowd = Crowd::new(&probe.skinner, &uploaded, &options);
            let (mut ids, rng): (Vec<usize>, _) = ((0..200).collect(), &mut Rng::with_seed(2));
            let posed = AtomicUsize::new(0);
            for frame in 0..24 {
                if frame >= 4 {
                    change(&mut ids, 200 + frame, rng);
                }
                crowd.identify(ids.iter().map(|&id| id as u64));
                let placement = |&id: &usize| {
                    row(id)
                        * Affine3A::from_translation(
                            Vec3::Z
                                * (depth(id)
                                    + speed * (frame as f32 + unevenness * (frame % 2) as f32)),
                        )
                };
                let animate = |&id: &usize, pose: &mut Pose| {
                    posed.fetch_add(usize::from(frame >= 4), Ordering::Relaxed);
                    pose.set_local(
                        0,
                        Transform::from_translation(Vec3::new(id as f32, frame as f32, 0.0)),
                    );
                };
                let drawn = probe.frame(|skinner, _| {
                    skinner
                        .add_crowd(&mut crowd, &ids, placement, animate)
                        .unwrap()
                });
                assert_eq!(drawn.len(), ids.len());
                for &id in &ids {
                    let [owner, posed_at, _] =
                        moved(&drawn, id).to_array().map(|number| number as usize);
                    assert!(
                        owner == id && frame - posed_at < 4,
                        "{name} at {speed}: {id} shows {owner} of frame {posed_at}"
                    );
                }
            }
            let share = posed.into_inner() as f32 / (20.0 * 200.0);
            assert!(
                share < 0.3,
                "{name} at {speed}: {share} are posed in a frame"
            );
        }
    }
}

#[test]
fn characters_that_cross_the_far_distance_at_random_never_show_anothers_pose() {
    let mut probe = Probe::of_positions([4, 120]);
    let uploaded = probe.skinner.upload(&lift(|_| {})).unwrap();
    let mut options = full_detail();
    (options.far_distance, options.far_interval) = (60.0, 3);
    let mut crowd = Crowd::new(&probe.skinner, &uploaded, &options);
    let rng = &mut Rng::with_seed(4);
    let mut members: Vec<(usize, f32)> = Vec::new();
    for frame in 0..80 {
        members.retain(|_| rng.u8(..if frame % 20 == 19 { 2 } else { 30 }) > 0);
        for _ in 0..rng.usize(..12) {
            let id = rng.usize(..120);
            if members.iter().all(|member| member.0 != id) {
                members.insert(rng.usize(..=members.len()), (id, 0.0));
            }
        }
        members
            .iter_mut()
            .filter(|_| rng.u8(..10) == 0)
            .for_each(|member| member.1 = 100.0 - member.1);
        let placement = |&(id, z): &(usize, f32)| row(id) * Affine3A::from_translation(Vec3::Z * z);
        let animate = |&(id, _): &(usize, f32), pose: &mut Pose| {
            pose.set_local(
                0,
                Transform::from_translation(Vec3::new(id as f32, frame as f32, 0.0)),
            );
        };
        let drawn = probe.frame(|skinner, _| {
            skinner
                .add_crowd(&mut crowd, &members, placement, animate)
                .unwrap()
        });
        for member in &members {
            let [owner, posed_at, _] = moved(&drawn, member.0)
                .to_array()
                .map(|number| number as usize);
            let oldest = if placement(member).translation.length() > 60.0 {
                2
            } else {
                0
            };
            assert!(
                owner == member.0 && frame - posed_at <= oldest,
                "frame {frame}: {member:?} shows {owner} of {posed_at}"
            );
        }
    }
}

#[test]
fn a_crowd_that_is_added_twice_is_drawn_twice() {
    let mut probe = Probe::of_positions([4, 8]);
    let uploaded = probe.skinner.upload(&lift(|_| {})).unwrap();
    let mut on_cpu = Crowd::new(&probe.skinner, &uploaded, &full_detail());
    let mut on_gpu = GpuCrowd::new(&probe.skinner, &uploaded, &full_detail()).unwrap();
    on_gpu.push(row(0), Playback::new(0, 0.0));
    for _ in 0..2 {
        let frame = probe.frame(|skinner, encoder| {
            for team in [&[0, 1, 2][..], &[3, 4]] {
                let animate = |&index: &usize, pose: &mut Pose| {
                    uploaded.model().clips()[0].sample(index as f32 / 8.0, pose)
                };
                skinner
                    .add_crowd(&mut on_cpu, team, |&index| row(index), animate)
                    .unwrap();
            }
            for index in 5..8 {
                on_gpu.set_placement(0, row(index));
                on_gpu.cross_fade(0, Playback::new(0, index as f32 / 8.0), 0.0);
                skinner.add_gpu_crowd(&mut on_gpu, encoder);
            }
        });
        (0..8).for_each(|index| {
            crate::assert_near!(moved(&frame, index), Vec3::Y * index as f32 / 8.0)
        });
    }
}

#[test]
fn blended_parts_are_drawn_from_far_to_near_in_both_crowds() {
    let mut probe = Probe::of_positions([4, 1500]);
    let uploaded = probe
        .skinner
        .upload(&lift(|material| material.alpha_mode = AlphaMode::Blend))
        .unwrap();
    let mut on_cpu = Crowd::new(&probe.skinner, &uploaded, &full_detail());
    let mut on_gpu = GpuCrowd::new(&probe.skinner, &uploaded, &full_detail()).unwrap();
    for count in [1, 2, 65, 1500] {
        let mut rows: Vec<usize> = (0..count).collect();
        Rng::with_seed(5).shuffle(&mut rows);
        (0..on_gpu.len()).for_each(|_| on_gpu.swap_remove(0));
        rows.iter()
            .for_each(|&index| _ = on_gpu.push(row(index), Playback::new(0, 0.0)));
        for frame in [
            probe.frame(|skinner, _| {
                skinner
                    .add_crowd(
                        &mut on_cpu,
                        &rows,
                        |&index| row(index),
                        |_, pose| pose.reset(),
                    )
                    .unwrap()
            }),
            probe.frame(|skinner, encoder| skinner.add_gpu_crowd(&mut on_gpu, encoder)),
        ] {
            assert_eq!(frame.len(), count);
            assert!(
                frame
                    .values()
                    .is_sorted_by(|nearer, further| nearer.instance > further.instance)
            );
        }
    }
}

#[test]
fn a_blended_crowd_looks_as_its_characters_do_singly_across_levels_of_detail() {
    let mut rig = Rig::new();
    rig.renderer.studio_mut().shadows = false;
    rig.camera = Camera::looking_at(Vec3::Z * 2.0, Vec3::ZERO, 1.0);
    // The halves of each square differ, and every other one is upside down, so the order shows.
    let model = lift(|material| {
        unlit(Vec4::new(1.0, 1.0, 1.0, 0.6))(material);
        material.alpha_mode = AlphaMode::Blend;
        material.base_color_texture = Some(strip(&[[255, 0, 0, 255], [0, 0, 255, 255]]));
    });
    let uploaded = rig.renderer.upload(&model).unwrap();
    let placements: Vec<Affine3A> = (0..40)
        .map(|index| {
            let turn = glam::Quat::from_rotation_z(std::f32::consts::PI * index as f32);
            Affine3A::from_rotation_translation(turn, Vec3::NEG_Z * (index * index) as f32 / 8.0)
        })
        .collect();
    let singly = rig.draw(|renderer| {
        placements
            .iter()
            .for_each(|&at| renderer.add(&uploaded, Instance::at_rest().at(at)))
    });
    let mut options = CrowdOptions::default();
    options.detail_error = 0.003;
    let mut crowd = GpuCrowd::new(rig.renderer.skinner(), &uploaded, &options).unwrap();
    placements
        .iter()
        .for_each(|&at| _ = crowd.push(at, Playback::new(0, 0.0)));
    let together = rig.draw_with(|renderer, encoder| renderer.add_gpu_crowd(&mut crowd, encoder));
    assert!(singly.covered() > 1000 && together.difference(&singly) <= 2);
}

#[test]
fn finished_clips_and_fades_stay_finished_for_years() {
    let mut probe = Probe::of_positions([4, 3]);
    let uploaded = probe.skinner.upload(&lift(|_| {})).unwrap();
    let mut crowd = GpuCrowd::new(&probe.skinner, &uploaded, &full_detail()).unwrap();
    let mut once = Playback::new(0, 0.0);
    once.repeat = Repeat::Once;
    crowd.push(row(0), once);
    crowd.push(row(1), Playback::new(0, 0.0));
    crowd.push(row(2), Playback::new(0, 0.0));
    crowd.cross_fade(1, Playback::new(1, 0.0), 1.0);
    crowd.advance(0.25);
    // 2^19 seconds are 2^32 ticks.
    for seconds in [524_288.0, 524_288.0, 524_288.0 * 1024.0, f32::MAX] {
        crowd.advance(seconds);
        let frame = probe.frame(|skinner, encoder| skinner.add_gpu_crowd(&mut crowd, encoder));
        for (index, height) in [1.0, 5.0, 0.25].into_iter().enumerate() {
            let mut pose = Pose::new(uploaded.model().skeleton());
            crowd.evaluate(index, &mut pose);
            crate::assert_near!(moved(&frame, index), Vec3::Y * height);
            crate::assert_near!(pose.local(0).translation, Vec3::Y * height);
        }
    }
    // A clip that starts just before the low half of the clock wraps plays on through it.
    crowd.advance(524_287.5);
    crowd.cross_fade(0, once, 0.0);
    crowd.advance(0.5);
    let frame = probe.frame(|skinner, encoder| skinner.add_gpu_crowd(&mut crowd, encoder));
    crate::assert_near!(moved(&frame, 0), Vec3::Y * 0.5);
}
