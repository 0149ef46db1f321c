use fastrand::Rng;
use proptest::prelude::*;
use sinew::animator::RootMotion;
use sinew::glam::{Quat, Vec2, Vec3};
use sinew::rigging::PlaneConstraint;
use sinew::rigging::PlaneRotation::{AboutNormal, Free, Locked};
use sinew::{Pose, Transform, Transform2D};

use crate::assert_near;
use crate::rig::*;
use crate::support::{rigs, seeded};

/// Half the time along an axis.
fn normal(rng: &mut Rng) -> Vec3 {
    let sign = if rng.bool() { 1.0 } else { -1.0 };
    Vec3::AXES
        .get(rng.usize(..6))
        .map_or(rigs::vector(rng).normalize(), |&axis| axis * sign)
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn the_twist_is_kept_and_the_swing_dropped(seed: u64, power in -30..30, twist in -3.2f32..3.2, swing in -3.0f32..3.0) {
        let rng = &mut Rng::with_seed(seed);
        let (point, normal, reference) = (rigs::vector(rng), normal(rng), rigs::rotation(rng));
        let plane = PlaneConstraint::new(point, normal * 10f32.powi(power)).unwrap().with_reference(reference);
        let twisted = Quat::from_axis_angle(normal, twist) * reference;
        let rotation = Quat::from_axis_angle(normal.any_orthonormal_vector(), swing) * twisted;
        let free = Transform { rotation, ..rigs::transform(rng) };
        for (mode, expected) in [(Free, rotation), (AboutNormal, twisted), (Locked, reference)] {
            let plane = plane.with_rotation(mode);
            let held = plane.hold(free);
            assert_near!(held.translation, point + (free.translation - point).reject_from(normal));
            assert_near!(held.rotation, expected);
            assert_eq!(plane.hold(held), held);
        }
    }

    #[test]
    fn a_joint_is_held_under_any_armature(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let rest = Pose::new(&crooked(rng, 3, false));
        let (size, normal) = (length(&rest, &[1, 2, 3]), normal(rng));
        let point = rigs::vector(rng) * size;
        for mode in [AboutNormal, Locked] {
            let mut pose = rest.clone();
            for node in 1..4 {
                pose.set_local(node, Transform { rotation: rigs::rotation(rng), ..rest.local(node) });
            }
            PlaneConstraint::new(point, normal).unwrap().with_rotation(mode).hold_joint(&mut pose, 3);
            assert!((position(&pose, 3) - point).dot(normal).abs() < 1e-5 * size);
            let turn = pose.model_transform(3).matrix3 * rest.model_transform(3).matrix3.inverse();
            let kept = if mode == Locked { rigs::vector(rng) } else { normal };
            assert_near!(turn * kept, kept, 1e-4);
        }
    }

    #[test]
    fn coordinates_and_transforms_go_both_ways(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let normal = normal(rng);
        let plane = PlaneConstraint::new(rigs::vector(rng), normal).unwrap().with_reference(rigs::rotation(rng));
        let spot = rigs::vector(rng).truncate();
        assert_near!(plane.coordinates(plane.point_at(spot) + normal), spot);
        let back = normal + rigs::vector(rng) * 0.4;
        assert_near!(plane.intersect(sinew::Ray::new(plane.point_at(spot) + back, -back)).unwrap(), spot);
        assert_eq!(plane.intersect(sinew::Ray::new(plane.point_at(spot) + back, back)), None);
        let flat = Transform2D::new(spot, rng.f32() * 6.0, rigs::vector(rng).truncate());
        assert_near!(plane.to_2d(plane.to_3d(flat)).transform_point(spot), flat.transform_point(spot));
    }
}

#[test]
fn a_million_steps_neither_drift_nor_shake() {
    let rng = &mut Rng::with_seed(4);
    for normal in [Vec3::X, Vec3::Y, Vec3::NEG_Z, Vec3::new(1.0, 2.0, -3.0)] {
        let point = Vec3::new(0.3, -1.7, 2.9);
        let plane = PlaneConstraint::new(point, normal)
            .unwrap()
            .with_rotation(AboutNormal);
        let unit = normal.as_dvec3().normalize();
        let (mut placement, mut distance, mut lean) = (Transform::IDENTITY, 0f64, 0f64);
        for _ in 0..1_000_000 {
            let step = with(|m: &mut RootMotion| {
                (m.translation, m.turn) = (rigs::vector(rng) * 0.01, rng.f32() * 0.1)
            });
            plane.apply_root_motion(step, &mut placement);
            let offset = placement.translation.as_dvec3() - point.as_dvec3();
            distance = distance.max(offset.dot(unit).abs());
            lean = lean.max((placement.rotation.as_dquat().normalize() * unit).distance(unit));
            assert_eq!(plane.hold(placement), placement);
        }
        println!("plane {normal}: at most {distance:e} off it and {lean:e} rad askew");
        assert!(distance < 2e-6 && lean < 1e-6);
    }
}

#[test]
fn a_joint_held_a_million_times_stays_still() {
    let mut pose = Pose::new(&crooked(&mut Rng::with_seed(5), 2, false));
    let plane = PlaneConstraint::new(Vec3::ZERO, Vec3::new(3.0, 1.0, 2.0)).unwrap();
    let plane = plane
        .with_rotation(AboutNormal)
        .with_reference(Quat::from_rotation_x(1.0));
    plane.hold_joint(&mut pose, 2);
    let held = pose.clone();
    (0..1_000_000).for_each(|_| plane.hold_joint(&mut pose, 2));
    assert_eq!(pose, held);
}

#[test]
fn a_half_turn_across_the_plane_has_no_twist_and_is_seen_as_a_reflection() {
    let plane = PlaneConstraint::new(Vec3::ZERO, Vec3::Z)
        .unwrap()
        .with_rotation(AboutNormal);
    let turned = Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI));
    assert_eq!(plane.hold(turned).rotation, Quat::IDENTITY);
    assert_near!(
        plane.to_2d(turned).transform_point(Vec2::ONE),
        Vec2::new(-1.0, 1.0)
    );
}

#[test]
fn side_and_top_views_have_the_usual_axes() {
    let seen = |normal| {
        PlaneConstraint::new(Vec3::ZERO, normal)
            .unwrap()
            .coordinates(Vec3::new(1.0, 2.0, 3.0))
    };
    assert_eq!(seen(Vec3::Z), Vec2::new(1.0, 2.0));
    assert_eq!(seen(Vec3::Y), Vec2::new(1.0, -3.0));
}

#[test]
fn a_normal_without_a_direction_is_refused() {
    for normal in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
        let error = PlaneConstraint::new(Vec3::ZERO, normal).unwrap_err();
        assert_eq!(
            error.to_string(),
            "normal: the direction is zero or not finite"
        );
    }
}
