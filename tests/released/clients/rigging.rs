//! Editing the mannequin's pose with IK, planes and springs.

use sinew::glam::{Vec2, Vec3};
use sinew::rigging::*;
use sinew::*;

use super::assert_near;
use crate::Outcome;

fn at_rest() -> (Skeleton, Pose) {
    let skeleton = import::mannequin().model().skeleton().clone();
    let pose = Pose::new(&skeleton);
    (skeleton, pose)
}

#[test]
fn hands_reach_and_the_head_aims() -> Outcome {
    let (skeleton, mut pose) = at_rest();
    let hand = String::from("hand.L");
    let target = Vec3::new(0.2, 1.4, 0.35);
    let options = TwoBoneOptions::default().with_pole(Vec3::new(1.0, 0.5, -1.0));
    let miss: f32 = TwoBone::ending_at(&skeleton, &hand)?.solve(&mut pose, target, options);
    assert!(miss < 1e-3);
    assert_near(pose.model_position(skeleton.find(&hand)?), target);

    let gaze = Aim::new(&skeleton, [("neck", 0.4), ("head", 0.6)], Vec3::Z)?;
    gaze.solve(
        &mut pose,
        Vec3::new(5.0, 1.7, 0.0),
        AimOptions::default().with_limit(1.0),
    );
    let forward = pose
        .model_transform(skeleton.find("head")?)
        .transform_vector3(Vec3::Z);
    assert!((forward.angle_between(Vec3::Z) - 1.0).abs() < 1e-3);

    let target = Vec3::new(-0.4, 1.3, 0.5);
    let joints = [
        "spine",
        "chest",
        "shoulder.R",
        "upper_arm.R",
        "forearm.R",
        "hand.R",
    ];
    Chain::new(&skeleton, joints)?.solve(&mut pose, target, ChainOptions::default());
    assert_near(pose.model_position(skeleton.find("hand.R")?), target);
    Ok(())
}

#[test]
fn a_foot_steps_down() -> Outcome {
    let (skeleton, mut pose) = at_rest();
    let foot = skeleton.find("foot.L")?;
    let on_the_level = pose.model_position(foot);
    let legs = [
        TwoBone::ending_at(&skeleton, foot)?,
        TwoBone::ending_at(&skeleton, "foot.R")?,
    ];
    let mut feet = FootPlacement::new(&skeleton, "hips", legs)?;
    feet.solve(
        &mut pose,
        Transform::IDENTITY,
        1.0 / 60.0,
        FootOptions::default(),
        |ray| {
            let height = if ray.origin.x > 0.0 { -0.2 } else { 0.0 };
            Some(GroundHit::new(ray.origin.with_y(height), Vec3::Y))
        },
    );
    assert_near(pose.model_position(foot), on_the_level - Vec3::Y * 0.2);
    Ok(())
}

#[test]
fn a_plane_holds_a_placement() -> Outcome {
    let plane = PlaneConstraint::new(Vec3::ZERO, Vec3::Z)?.with_rotation(PlaneRotation::Locked);
    let placement = plane.hold(Transform::from_translation(Vec3::ONE));
    assert_near(placement.translation, Vec3::new(1.0, 1.0, 0.0));
    let pointer = Ray::new(Vec3::new(2.0, 3.0, 10.0), Vec3::NEG_Z);
    assert_eq!(plane.intersect(pointer), Some(Vec2::new(2.0, 3.0)));
    Ok(())
}

#[test]
fn a_limp_arm_hangs_down() -> Outcome {
    let (skeleton, mut pose) = at_rest();
    let mut limp = SpringOptions::default();
    limp.stiffness = 0.0;
    let chain = SpringChain::new(["upper_arm.L", "forearm.L"], limp)
        .with_colliders([Collider::sphere("head", Vec3::ZERO, 0.05)]);
    let mut springs = Springs::new(&skeleton, [chain])?;
    for _frame in 0..300 {
        pose.reset();
        springs.update(&mut pose, Transform::IDENTITY, 1.0 / 60.0);
    }
    let shoulder = pose.model_position(skeleton.find("upper_arm.L")?);
    let elbow = pose.model_position(skeleton.find("forearm.L")?);
    assert_near((elbow - shoulder).normalize(), Vec3::NEG_Y);
    Ok(())
}
