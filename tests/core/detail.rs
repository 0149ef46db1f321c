use std::time::Duration;

use fastrand::Rng;
use sinew::detail::{Pacer, Tier};
use sinew::glam::Vec3;
use sinew::*;

use crate::assert_near;
use crate::support::counting::assert_steady;
use crate::support::rigs::{self, sampled};

const DT: f32 = 1.0 / 60.0;

/// A node that carries a large triangle, and below it one that carries a small one.
fn arm() -> Model {
    let skeleton = Skeleton::new([
        Node::default(),
        Node::new("finger", Some(0), Transform::from_translation(Vec3::X)),
    ])
    .unwrap();
    let part = |node: usize, size: f32| {
        Part::rigid(
            node,
            Mesh::new(mesh::MeshData::new(
                Vec3::AXES.map(|axis| axis * size).into(),
                vec![],
            ))
            .unwrap(),
        )
    };
    Model::new(&skeleton, vec![], vec![part(0, 1.0), part(1, 0.02)]).unwrap()
}

#[test]
fn between_turns_a_character_passes_evenly_through_its_poses_one_interval_late() {
    for seed in 0..8 {
        let model = rigs::model(&mut Rng::with_seed(seed));
        let (clip, mut pacer) = (
            &model.clips()[0],
            Pacer::new(&model, [Tier::new(5.0, 4)]).unwrap(),
        );
        let (mut paced, mut pose, mut turns) = (pacer.spawn(3), Pose::new(model.skeleton()), 0);
        for frame in 0..100 {
            pacer.advance(DT);
            pacer.pose(&mut paced, 9.0, &mut pose, |pose, turn| {
                clip.sample(frame as f32 * DT, pose);
                assert!(frame == 0 || (turn.seconds - 4.0 * DT).abs() < 1e-6);
                turns += 1;
            });
            let last_turn = frame / 4 * 4;
            let mut expected = sampled(clip, (last_turn.max(4) - 4) as f32 * DT);
            clip.blend_into(
                last_turn as f32 * DT,
                (frame % 4 + 1) as f32 / 4.0,
                &mut expected,
            );
            for node in model.skeleton().depth_first() {
                assert_near!(
                    pose.local(node).to_affine(),
                    expected.local(node).to_affine(),
                    1e-4
                );
                assert!(
                    pose.morph_weights(node)
                        .iter()
                        .zip(expected.morph_weights(node))
                        .all(|(a, b)| (a - b).abs() < 1e-5)
                );
            }
        }
        assert_eq!(turns, 25);
    }
}

#[test]
fn tiers_drop_ik_and_small_joints_and_nothing_steps_on_the_way_out_and_back() {
    let model = arm();
    let tiers = [
        Tier::new(10.0, 2),
        Tier::new(20.0, 4).without_ik(),
        Tier::new(40.0, 8).without_ik().without_joints_under(0.1),
    ];
    let mut pacer = Pacer::new(&model, tiers).unwrap();
    let (mut paced, mut pose, mut before) = (pacer.spawn(5), Pose::new(model.skeleton()), 0.0);
    assert_steady(1200, |frame| {
        let (distance, place) = (60.0 - (frame as f32 - 600.0).abs() / 10.0, frame as f32);
        pacer.advance(DT);
        pacer.pose(&mut paced, distance, &mut pose, |pose, turn| {
            pose.reset();
            pose.set_local(0, Transform::from_translation(Vec3::X * place));
            pose.set_local(1, Transform::from_translation(Vec3::Y));
            assert!((19.0..20.0).contains(&distance) || turn.solves_ik == (distance < 20.0));
        });
        let now = pose.local(0).translation.x;
        let step = now - std::mem::replace(&mut before, now);
        let is_settled = [10.0_f32, 20.0, 40.0]
            .iter()
            .all(|edge| (distance - edge).abs() > 4.0)
            && frame > 0;
        assert!(
            (0.0..3.01).contains(&step) && (!is_settled || (step - 1.0).abs() < 1e-3),
            "{step} at {distance}"
        );
        if is_settled {
            assert_eq!(
                pose.local(1).translation,
                if distance > 40.0 { Vec3::X } else { Vec3::Y }
            );
        }
    });
}

#[test]
fn a_character_that_was_left_out_or_reset_cuts_to_its_pose_and_one_that_is_asked_twice_stays() {
    let model = arm();
    let mut pacer = Pacer::new(&model, [Tier::new(0.0, 8)]).unwrap();
    let (mut paced, mut pose) = (pacer.spawn(0), Pose::new(model.skeleton()));
    let mut shown = |pacer: &Pacer, paced: &mut detail::PacedPose, x: f32| {
        pacer.pose(paced, 1.0, &mut pose, |pose, _| {
            pose.set_local(0, Transform::from_translation(Vec3::X * x));
            pose.set_hidden(1, x > 2.5);
        });
        (pose.local(0).translation.x, pose.is_hidden(1))
    };
    assert_eq!(
        [1.0, 2.0].map(|x| shown(&pacer, &mut paced, x)),
        [(1.0, false); 2]
    );
    (0..2).for_each(|_| pacer.advance(DT));
    assert_eq!(shown(&pacer, &mut paced, 3.0), (3.0, true));
    pacer.advance(DT);
    paced.reset();
    assert_eq!(shown(&pacer, &mut paced, 2.0), (2.0, false));
    assert!(
        [-1.0, f32::NAN]
            .iter()
            .all(|&distance| Pacer::new(&model, [Tier::new(distance, 2)]).is_err())
    );
}

/// The time is made up: a turn costs ten times what any character does.
#[test]
fn a_budget_is_kept_within_a_few_frames_and_given_back() {
    let model = arm();
    let mut pacer = Pacer::new(&model, [Tier::new(10.0, 2), Tier::new(100.0, 4)]).unwrap();
    let (mut all, mut pose) = (
        Vec::from_iter((0..1000).map(|index| pacer.spawn(index))),
        Pose::new(model.skeleton()),
    );
    let mut last_turns = [0; 1000];
    for frame in 0..600 {
        let (budget, mut cost) = (if frame < 300 { 2000 } else { 9000 }, 1000);
        pacer.advance(DT);
        for (index, paced) in all.iter_mut().enumerate() {
            pacer.pose(paced, index as f32, &mut pose, |_, _| {
                (cost, last_turns[index]) = (cost + 10, frame)
            });
        }
        pacer.keep_within(Duration::from_micros(budget), Duration::from_micros(cost));
        assert!(frame < 3 || cost <= budget, "{cost} in frame {frame}");
        assert!(frame < 599 || cost == 1000 + 10 * (10 + 45 + 225));
        assert!(
            last_turns[..10] == [frame; 10] && last_turns.iter().all(|&last| frame - last < 64)
        );
    }
}

#[test]
fn a_socket_can_be_kept_and_a_model_without_meshes_skips_no_joints() {
    let (model, tiers) = (arm(), [Tier::new(0.0, 1).without_joints_under(0.1)]);
    let pacer = Pacer::new(&model, tiers)
        .unwrap()
        .keeping("finger")
        .unwrap();
    let mut pose = Pose::new(model.skeleton());
    pacer.pose(&mut pacer.spawn(0), 1.0, &mut pose, |pose, _| {
        pose.set_local(1, Transform::from_translation(Vec3::Y))
    });
    assert_eq!(pose.local(1).translation, Vec3::Y);
    assert!(
        Pacer::new(
            &Model::new(model.skeleton(), vec![], vec![]).unwrap(),
            tiers
        )
        .is_err()
    );
}
