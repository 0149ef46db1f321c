use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::ragdoll::{Ragdoll, RagdollOptions};
use sinew::retarget::Humanoid;
use sinew::rigging::{Chain, ChainOptions, FullBody, Goal, JointLimit, TwoBone, TwoBoneOptions};
use sinew::*;

use super::*;
use crate::assert_near;
use crate::support::counting::assert_steady;
use crate::support::rigs::{self, sampled};

const ENDS: [&str; 4] = ["hand.L", "hand.R", "foot.L", "foot.R"];

fn solver(model: &Model) -> FullBody {
    FullBody::new(&Humanoid::detect(model).unwrap())
}

fn node(name: &str) -> usize {
    MANNEQUIN.skeleton().find(name).unwrap()
}

fn idle(model: &Model) -> Pose {
    sampled(model.clip("Idle").unwrap(), 0.0)
}

#[test]
fn the_hands_and_feet_of_any_pose_are_met_from_the_idle() {
    for model in [MANNEQUIN.clone(), rebuilt([0.8, 1.2, 1.3])] {
        let (solver, mut worst) = (solver(&model), [0.0_f32; 2]);
        for (clip, step) in model
            .clips()
            .iter()
            .flat_map(|clip| (0..20_u8).map(move |step| (clip, step)))
        {
            let mut wanted = sampled(clip, clip.duration() * f32::from(step) / 20.0);
            wanted.set_local(node("root"), model.skeleton().rest(node("root")));
            let goals = ENDS.map(node).map(|end| {
                Goal::new(end, wanted.model_position(end)).with_rotation(wanted.model_rotation(end))
            });
            let mut pose = idle(&model);
            let miss = solver.solve(&mut pose, &goals);
            for end in ENDS.map(node) {
                let errors = [
                    pose.model_position(end)
                        .distance(wanted.model_position(end)),
                    degrees_between(pose.model_transform(end), wanted.model_transform(end)),
                ];
                assert!(errors[0] <= miss + 1e-5);
                worst = [0, 1].map(|index| worst[index].max(errors[index]));
            }
        }
        assert!(worst[0] < 2e-3 && worst[1] < 1.0, "{worst:?}");
    }
}

#[test]
fn the_trunk_helps_only_as_far_as_it_must_and_the_feet_stay() {
    let (solver, start, rng) = (solver(&MANNEQUIN), idle(&MANNEQUIN), &mut Rng::with_seed(1));
    let reaching = |solver: &FullBody, target: Vec3| {
        let mut pose = start.clone();
        let miss = solver.solve(&mut pose, &[Goal::new(node("hand.R"), target)]);
        for foot in ["foot.L", "toe.L", "foot.R", "toe.R"].map(node) {
            assert_near!(pose.model_position(foot), start.model_position(foot), 2e-3);
        }
        (pose, miss)
    };
    let (near, miss) = reaching(&solver, Vec3::new(-0.25, 1.3, 0.3));
    assert!(miss < 1e-4 && near.model_position(node("head")) == start.model_position(node("head")));
    for target in [
        [-0.2, 0.15, 0.45],
        [-0.2, 1.2, 0.9],
        [0.5, 1.2, 0.4],
        [-0.95, 1.1, 0.0],
        [-0.3, 1.95, 0.1],
        [-0.4, 0.9, -0.5],
    ] {
        let miss = reaching(&solver, target.into()).1;
        assert!(miss < 2e-3, "{target:?} is missed by {miss}");
    }
    // What is out of reach folds nothing up.
    for _ in 0..300 {
        let (pose, _) = reaching(&solver, rigs::vector(rng) * 4.0 + Vec3::Y);
        assert!(
            pose.model_position(node("head"))
                .distance(pose.model_position(node("hips")))
                > 0.5
        );
    }
    let stiff = solver
        .clone()
        .with_stiffness("hips", f32::INFINITY)
        .unwrap();
    let (pose, _) = reaching(&stiff, Vec3::new(-0.2, 1.2, 0.9));
    assert_near!(
        pose.model_position(node("hips")),
        start.model_position(node("hips"))
    );
}

#[test]
fn goals_that_move_smoothly_give_no_pop_also_as_they_leave_reach() {
    let (solver, start) = (solver(&MANNEQUIN), idle(&MANNEQUIN));
    for seed in 0..40 {
        let (rng, mut jolts) = (&mut Rng::with_seed(seed), Jolts::default());
        let paths = [0.3, -0.3].map(|side| {
            (
                Vec3::new(side, 1.1, 0.35),
                rigs::vector(rng).normalize(),
                rigs::vector(rng),
            )
        });
        // A goal moves a millimetre in each, and the jolts are those of every eighth, as at 0.5 m/s and 60 frames a second.
        let (mut before, mut longest) = (None::<Pose>, 0.0_f32);
        for step in 0..1600_u16 {
            let (mut pose, way) = (start.clone(), f32::from(step) / 1000.0);
            let weight = if seed % 4 == 3 {
                0.5 - 0.5 * (way.min(1.0) * std::f32::consts::PI).cos()
            } else {
                1.0
            };
            let goals = [0, 1].map(|side| {
                let ((from, direction, spin), hand) = (paths[side], node(ENDS[side]));
                let goal = Goal::new(hand, from + direction.with_z(direction.z.abs()) * way)
                    .with_weight(weight);
                if seed % 2 == 0 {
                    goal
                } else {
                    goal.with_rotation(
                        Quat::from_scaled_axis(spin * way) * Quat::from_rotation_x(-1.3),
                    )
                }
            });
            solver.solve(&mut pose, &goals[..1 + seed as usize / 20]);
            if step % 8 == 0 {
                jolts.see(&pose, Transform::IDENTITY);
            }
            for joint in [
                "head",
                "hand.L",
                "hand.R",
                "forearm.L",
                "forearm.R",
                "shin.L",
                "shin.R",
            ]
            .map(node)
            {
                longest = longest.max(before.as_ref().map_or(0.0, |own| {
                    own.model_position(joint)
                        .distance(pose.model_position(joint))
                }));
            }
            before = Some(pose);
        }
        assert!(
            longest < 0.008 && jolts.largest() < if seed < 20 { 0.015 } else { 0.03 },
            "{seed}: {longest} {}",
            jolts.largest()
        );
    }
}

#[test]
fn no_weight_and_no_finite_goal_change_nothing_and_nothing_is_allocated() {
    let (solver, start) = (
        solver(&MANNEQUIN),
        sampled(MANNEQUIN.clip("Run").unwrap(), 0.2),
    );
    let (goal, mut pose) = (Goal::new(node("hand.L"), Vec3::ONE), start.clone());
    let nothing = [
        goal.with_weight(0.0),
        goal.with_weight(f32::NAN),
        goal.with_rotation(Quat::NAN),
        Goal::new(goal.node, Vec3::INFINITY),
        Goal::new(999, Vec3::ONE),
    ];
    solver.solve(&mut pose, &nothing);
    assert!(
        MANNEQUIN
            .skeleton()
            .depth_first()
            .all(|node| pose.local(node) == start.local(node))
    );
    for end in ENDS.into_iter().chain(["head", "hips"]).map(node) {
        pose.copy_from(&start);
        solver.solve(
            &mut pose,
            &[Goal::new(end, Vec3::ONE)
                .with_rotation(Quat::IDENTITY)
                .with_weight(1e-4)],
        );
        MANNEQUIN.skeleton().depth_first().for_each(|node| {
            assert_near!(pose.model_position(node), start.model_position(node), 2e-3)
        });
    }
    let goals = ENDS.map(|end| Goal::new(node(end), Vec3::MAX).with_rotation(Quat::IDENTITY));
    assert_steady(20, |_| _ = solver.solve(&mut pose, &goals));
    assert!(
        MANNEQUIN
            .skeleton()
            .depth_first()
            .all(|node| pose.local(node).is_finite())
    );
}

#[test]
fn a_head_and_a_pelvis_take_goals() {
    let (solver, start) = (solver(&MANNEQUIN), idle(&MANNEQUIN));
    for (name, way) in [("head", [0.15, -0.2, 0.25]), ("hips", [0.05, -0.3, -0.1])] {
        let (mut pose, turn) = (start.clone(), Quat::from_rotation_y(0.3));
        let miss = solver.solve(
            &mut pose,
            &[Goal::new(
                node(name),
                start.model_position(node(name)) + Vec3::from(way),
            )
            .with_rotation(turn)],
        );
        assert!(
            miss < 2e-3
                && pose
                    .model_rotation(node(name))
                    .angle_between(turn)
                    .to_degrees()
                    < 1.0,
            "{name}: {miss}"
        );
        assert_near!(
            pose.model_position(node("foot.L")),
            start.model_position(node("foot.L")),
            2e-3
        );
    }
}

#[test]
fn one_limit_serves_the_whole_body_a_chain_and_a_ragdoll() {
    let (skeleton, target) = (MANNEQUIN.skeleton(), Vec3::new(0.0, 0.2, 0.6));
    let (rest, limit) = (Pose::new(skeleton), JointLimit::cone(0.1, 0.0));
    let swing = |pose: &Pose| {
        pose.local(node("chest"))
            .rotation
            .angle_between(Quat::IDENTITY)
    };
    let mut pose = rest.clone();
    solver(&MANNEQUIN)
        .with_limit("chest", limit)
        .unwrap()
        .solve(&mut pose, &[Goal::new(node("hand.R"), target)]);
    assert!((0.05..0.12).contains(&swing(&pose)), "{}", swing(&pose));

    // With a person's limits, a chain through the spine does not fold it.
    let mut chain = Chain::new(skeleton, ["spine", "chest", "upper_chest", "neck"]).unwrap();
    for joint in ["spine", "chest", "upper_chest"] {
        chain = chain
            .with_limit(joint, solver(&MANNEQUIN).limit(node(joint)).unwrap())
            .unwrap();
    }
    pose.reset();
    chain.solve(&mut pose, target, ChainOptions::default());
    assert!((0.3..0.7).contains(&swing(&pose)), "{}", swing(&pose));

    let ragdoll = Ragdoll::new(
        &Humanoid::detect(&MANNEQUIN).unwrap(),
        RagdollOptions::default(),
    )
    .unwrap()
    .with_limit("head", limit)
    .unwrap();
    assert_near!(
        ragdoll.bodies()[ragdoll.find("head").unwrap()]
            .joint
            .unwrap()
            .limits,
        Vec3::new(0.0, 0.1, 0.1)
    );
    for (error, says) in [
        (
            solver(&MANNEQUIN).with_limit("shin.L", limit),
            "takes a hinge",
        ),
        (
            solver(&MANNEQUIN).with_limit("chest", JointLimit::cone(4.0, 0.0)),
            "between 0 and pi",
        ),
        (
            solver(&MANNEQUIN).with_stiffness("hand.L", 2.0),
            r#"is none of ["hips""#,
        ),
    ] {
        let error = error.unwrap_err().to_string();
        assert!(error.contains(says), "{error}");
    }
}

#[test]
fn a_limb_takes_a_rotation() {
    let model = rebuilt([1.0; 3]);
    let (mut pose, target, rotation) = (
        idle(&model),
        Vec3::new(0.3, 1.3, 0.3),
        Quat::from_rotation_x(-1.0),
    );
    let arm = TwoBone::ending_at(model.skeleton(), "hand.L").unwrap();
    assert!(
        arm.solve(
            &mut pose,
            target,
            TwoBoneOptions::default().with_rotation(rotation)
        ) < 1e-4
    );
    assert!(pose.model_rotation(node("hand.L")).angle_between(rotation) < 2e-3);
}
