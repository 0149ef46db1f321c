use fastrand::Rng;
use proptest::prelude::*;
use sinew::glam::{Affine3A, Quat, Vec3};
use sinew::rigging::{FootOptions, FootPlacement, GroundHit, TwoBone};
use sinew::{Pose, Ray, Transform};

use crate::assert_near;
use crate::rig::*;
use crate::support::{rigs, seeded};

pub fn walker() -> (FootPlacement, Pose) {
    let skeleton = biped(1.0);
    let legs = ANKLES.map(|ankle| TwoBone::ending_at(&skeleton, ankle).unwrap());
    (
        FootPlacement::new(&skeleton, PELVIS, legs).unwrap(),
        Pose::new(&skeleton),
    )
}

pub fn ground(point: Vec3, normal: Vec3) -> impl Fn(Ray) -> Option<GroundHit> {
    move |ray| {
        let along = (point - ray.origin).dot(normal) / ray.direction.dot(normal);
        let hit = GroundHit::new(ray.origin + ray.direction * along, normal);
        (0.0..=ray.length).contains(&along).then_some(hit)
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn feet_stand_flat_on_a_slope_wherever_the_character_is(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let ((mut feet, rest), placement) = (walker(), armature(rng, false));
        let (point, normal) = (Vec3::Y * (rng.f32() - 0.5) * 0.4, (rigs::vector(rng) * 0.5).with_y(1.0).normalize());
        let slope = ground(placement.transform_point(point), placement.transform_vector(normal));
        let mut pose = rest.clone();
        feet.solve(&mut pose, placement, 0.016, FootOptions::default(), slope);
        for ankle in ANKLES {
            let height = |node| (position(&pose, node) - point).dot(normal);
            assert!((height(ankle) - 0.1).abs() < 1e-4 && height(ankle + 1).abs() < 1e-4);
        }
        let lowest = point.y - 0.2 * (normal.x / normal.y).abs();
        // The pelvis follows the lowest foot, and sinks further only as far as a straight leg needs.
        let span = |pose: &Pose, ankle| {
            let hip = TwoBone::ending_at(pose.skeleton(), ankle).unwrap().joints()[0];
            position(pose, hip).distance(position(pose, ankle))
        };
        let is_stretched = ANKLES.iter().any(|&ankle| span(&pose, ankle) > span(&rest, ankle) - 1e-4);
        let (pelvis, level) = (position(&pose, PELVIS), 1.0 + lowest.min(0.0));
        assert_near!(pelvis, Vec3::Y * if is_stretched { pelvis.y.clamp(level - 0.02, level) } else { level }, 1e-4);
    }
}

#[test]
fn a_drop_is_followed_smoothly_at_any_frame_rate_and_at_once_after_a_reset() {
    for frames in [3, 15] {
        let (mut feet, mut pose) = walker();
        let mut stand = |feet: &mut FootPlacement, height: f32| {
            pose.reset();
            let step = ground(Vec3::Y * height, Vec3::Y);
            feet.solve(
                &mut pose,
                Affine3A::IDENTITY,
                0.04 / frames as f32,
                FootOptions::default(),
                step,
            );
            position(&pose, ANKLES[0]).y - 0.1
        };
        stand(&mut feet, 0.0);
        assert!(
            (stand(&mut feet, 0.2) - 0.2).abs() < 1e-4,
            "a sole is never inside the ground"
        );
        let heights: Vec<f32> = (0..frames).map(|_| stand(&mut feet, 0.1)).collect();
        assert!(
            (heights[frames - 1] - (0.2 - 0.1 * 0.632)).abs() < 1e-3,
            "{heights:?}"
        );
        feet.reset();
        assert!((stand(&mut feet, -0.3) + 0.3).abs() < 1e-4);
    }
}

#[test]
fn planted_feet_stay_put_while_the_character_rises() {
    let (mut feet, mut pose) = walker();
    for height in [0.0, 0.1, 0.3] {
        pose.reset();
        let placement = Transform::from_translation(Vec3::Y * height);
        feet.solve(
            &mut pose,
            placement,
            0.01,
            FootOptions::default(),
            ground(Vec3::ZERO, Vec3::Y),
        );
        assert!((position(&pose, ANKLES[0]).y + height - 0.1).abs() < 1e-4);
    }
}

#[test]
fn tilt_stops_at_its_limit() {
    let (mut feet, mut pose) = walker();
    let before = pose.model_transform(ANKLES[0]).matrix3;
    let options = with(|o: &mut FootOptions| o.tilt_limit = 0.2);
    feet.solve(
        &mut pose,
        Affine3A::IDENTITY,
        0.0,
        options,
        ground(Vec3::ZERO, Vec3::new(0.0, 1.0, 1.0)),
    );
    let tilt = pose.model_transform(ANKLES[0]).matrix3 * before.inverse();
    assert_near!(Quat::from_mat3a(&tilt), Quat::from_rotation_x(0.2), 1e-4);
}

#[test]
fn missing_or_senseless_ground_leaves_the_feet_alone() {
    for point in [None, Some(Vec3::NAN), Some(Vec3::MAX), Some(Vec3::ZERO)] {
        let (mut feet, mut pose) = walker();
        let cast = |_| point.map(|point| GroundHit::new(point, point));
        feet.solve(
            &mut pose,
            Affine3A::IDENTITY,
            f32::NAN,
            FootOptions::default(),
            cast,
        );
        assert_near!(position(&pose, ANKLES[0] + 1), Vec3::new(0.2, 0.0, 0.15));
    }
}

#[test]
fn a_leg_must_hang_from_the_pelvis() {
    let skeleton = biped(1.0);
    let leg = TwoBone::ending_at(&skeleton, ANKLES[0]).unwrap();
    assert!(FootPlacement::new(&skeleton, ANKLES[1], [leg]).is_err());
}

#[test]
fn a_running_foot_does_not_lag_behind_a_slope() {
    let (mut feet, mut pose) = walker();
    let normal = Vec3::new(0.0, 1.0, -0.4).normalize();
    for frame in 0..20 {
        pose.reset();
        let placement = Transform::from_translation(Vec3::new(0.0, 0.4, 1.0) * 0.06 * frame as f32);
        feet.solve(
            &mut pose,
            placement,
            1.0 / 60.0,
            FootOptions::default(),
            ground(Vec3::ZERO, normal),
        );
        assert!((pose.model_position(ANKLES[0]).dot(normal) - 0.1).abs() < 1e-4);
    }
}
