use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::rigging::{Chain, JointLimit};
use sinew::{Pose, Skeleton, Transform};

use crate::rig::*;
use crate::support::counting::assert_steady;
use crate::support::rigs;

const SWING: f32 = 1.0;
const TWIST: f32 = 0.4;

/// Under an armature, a straight limb whose first joint is a cone, and whose next two are hinges.
fn limb(rng: &mut Rng) -> (Skeleton, Chain, Vec3) {
    let skeleton = line(
        [armature(rng, false)]
            .into_iter()
            .chain([Transform::from_translation(Vec3::Y); 4]),
    );
    let top = Pose::new(&skeleton).model_transform(0);
    // The axis is in model space, where a mirror turns the right-hand rule round.
    let hinge = JointLimit::hinge(
        top.transform_vector3(Vec3::X) * top.matrix3.determinant().signum(),
        0.0..=2.0,
    );
    let chain = Chain::new(&skeleton, 1..5)
        .unwrap()
        .with_limit(1, JointLimit::cone(SWING, TWIST))
        .unwrap();
    (
        skeleton,
        chain
            .with_limit(2, hinge)
            .unwrap()
            .with_limit(3, hinge)
            .unwrap(),
        top.transform_vector3(Vec3::Y),
    )
}

#[track_caller]
fn assert_within_limits(pose: &Pose) {
    let ball = pose.local(1).rotation;
    assert!(
        (ball * Vec3::Y).angle_between(Vec3::Y) < SWING + 1e-3
            && 2.0 * (ball.y / ball.w).atan().abs() < TWIST + 1e-3,
        "{ball}"
    );
    for hinge in [2, 3].map(|joint| pose.local(joint).rotation) {
        assert!(
            hinge.y.abs().max(hinge.z.abs()) < 1e-4
                && (-1e-3..2.001).contains(&(2.0 * (hinge.x / hinge.w).atan())),
            "{hinge}"
        );
    }
}

#[test]
fn a_limited_chain_reaches_what_its_limits_allow() {
    let (rng, mut misses) = (&mut Rng::with_seed(1), Vec::new());
    for _ in 0..1000 {
        let (skeleton, mut chain, bone) = limb(rng);
        let (mut pose, mut goal) = (Pose::new(&skeleton), Pose::new(&skeleton));
        let swing = Quat::from_axis_angle(Vec3::X.rotate_y(7.0 * rng.f32()), SWING * rng.f32());
        let turns = [
            swing * Quat::from_rotation_y(TWIST * (2.0 * rng.f32() - 1.0)),
            Quat::from_rotation_x(2.0 * rng.f32()),
            Quat::from_rotation_x(2.0 * rng.f32()),
        ];
        for (joint, rotation) in (1..).zip(turns) {
            goal.set_local(
                joint,
                Transform {
                    rotation,
                    ..goal.local(joint)
                },
            );
        }
        chain.solve(&mut pose, position(&goal, 4), Default::default());
        assert_within_limits(&pose);
        misses.push(position(&pose, 4).distance(position(&goal, 4)) / (3.0 * bone.length()));
    }
    misses.sort_by(f32::total_cmp);
    println!(
        "of its length, the median miss is {:.5}, the 99th in 100 {:.5} and the worst {:.5}",
        misses[500], misses[990], misses[999]
    );
    assert!(misses[999] < 1e-3);
}

#[test]
fn no_target_breaks_a_limit_and_none_allocates() {
    let rng = &mut Rng::with_seed(2);
    let (skeleton, mut chain, bone) = limb(rng);
    let mut pose = Pose::new(&skeleton);
    assert_steady(500, |frame| {
        let anywhere = position(&pose, 1) + rigs::vector(rng) * 4.0 * bone.length();
        chain.solve(
            &mut pose,
            AWKWARD_TARGETS.get(frame).copied().unwrap_or(anywhere),
            Default::default(),
        );
        assert_within_limits(&pose);
    });
}

#[test]
fn limits_that_make_no_sense_are_refused() {
    let chain = limb(&mut Rng::with_seed(3)).1;
    let wrong = [
        (4, JointLimit::cone(1.0, 1.0)),
        (1, JointLimit::cone(f32::NAN, 1.0)),
        (1, JointLimit::hinge(Vec3::ZERO, 0.0..=1.0)),
        (1, JointLimit::hinge(Vec3::X, 0.0..=90.0)),
    ];
    assert!(
        wrong
            .into_iter()
            .all(|(joint, limit)| chain.clone().with_limit(joint, limit).is_err())
    );
}

#[test]
fn a_straight_leg_follows_a_moving_target_without_a_pop() {
    let skeleton = line([Transform::from_translation(Vec3::NEG_Y * 0.5); 3]);
    let hinged = Chain::new(&skeleton, 0..3)
        .unwrap()
        .with_limit(1, JointLimit::hinge(Vec3::X, 0.0..=2.5))
        .unwrap();
    for mut chain in [
        hinged
            .clone()
            .with_limit(0, JointLimit::cone(1.6, 0.3))
            .unwrap(),
        hinged,
    ] {
        let knees = Vec::from_iter((0..3000).map(|step| {
            let (mut pose, (sin, cos)) = (Pose::new(&skeleton), (step as f32 / 470.0).sin_cos());
            let target = Vec3::new(0.15 * sin, -1.2 + 0.15 * sin, 0.35 * cos);
            assert!(chain.solve(&mut pose, target, Default::default()) < 1e-3);
            position(&pose, 1)
        }));
        assert!(
            knees
                .windows(2)
                .all(|pair| pair[0].distance(pair[1]) < 0.005)
        );
    }
}
