use fastrand::Rng;
use proptest::prelude::*;
use sinew::Pose;
use sinew::glam::Vec3;
use sinew::rigging::{Aim, AimOptions};

use crate::assert_near;
use crate::rig::*;
use crate::support::{rigs, seeded};

/// Where each of three joints faces, after they turn about y towards a far target.
fn headings(target: f32, options: AimOptions) -> Vec3 {
    let skeleton = rigs::chain(3);
    let mut pose = Pose::new(&skeleton);
    let aim = Aim::new(&skeleton, [(0, 1.0), (1, 1.0), (2, 2.0)], Vec3::Z).unwrap();
    aim.solve(
        &mut pose,
        (Vec3::Z * 50.0).rotate_y(target).with_y(2.0),
        options,
    );
    let forward = |node| pose.model_transform(node).matrix3.z_axis;
    [0, 1, 2]
        .map(|node| forward(node).x.atan2(forward(node).z))
        .into()
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn the_line_of_sight_meets_the_target_or_stops_at_the_limit(seed: u64, stretched: bool, limit in 0.0f32..3.0) {
        let rng = &mut Rng::with_seed(seed);
        let rest = Pose::new(&crooked(rng, 5, stretched));
        let size = length(&rest, &[1, 2, 3, 4, 5]);
        let (forward, eye) = (rigs::vector(rng), position(&rest, 5) + rigs::vector(rng) * size * 0.1);
        let target = eye + rigs::vector(rng).normalize() * size * 5.0;
        let aim = Aim::new(rest.skeleton(), [(1, 0.2), (3, 0.3), (5, 0.5)], forward).unwrap().with_origin(eye).unwrap();
        let sight = |options| {
            let mut pose = rest.clone();
            aim.solve(&mut pose, target, options);
            let moved = pose.model_transform(5) * rest.model_transform(5).inverse();
            (moved.transform_point3(eye), moved.transform_vector3(forward).normalize())
        };
        let (eye, direction) = sight(AimOptions::default());
        assert_near!(direction, (target - eye).normalize(), 1e-4);
        let (_, direction) = sight(with(|o: &mut AimOptions| o.limit = limit));
        assert!(direction.angle_between(forward) < limit + 1e-3);
    }
}

#[test]
fn the_turn_is_shared_limited_and_weighted() {
    let shares = Vec3::new(0.25, 0.5, 1.0);
    assert_near!(headings(1.2, AimOptions::default()), shares * 1.2, 1e-3);
    assert_near!(
        headings(1.2, with(|o: &mut AimOptions| o.limit = 0.8)),
        shares * 0.8,
        1e-3
    );
    assert_near!(
        headings(1.2, with(|o: &mut AimOptions| o.weight = 0.5)),
        shares * 0.6,
        1e-3
    );
}

#[test]
fn a_limited_head_does_not_jump_as_the_target_passes_behind() {
    let head = |step: i16| {
        headings(
            f32::from(step) * 0.01,
            with(|o: &mut AimOptions| o.limit = 1.2),
        )
        .z
    };
    assert!((0..630).all(|step| (head(step + 1) - head(step)).abs() < 0.02));
}

#[test]
fn degenerate_chains_and_targets_stay_finite() {
    for skeleton in degenerate() {
        let aim = Aim::new(&skeleton, [(1, 1.0), (2, 0.0), (3, 1.0)], Vec3::Y).unwrap();
        for target in AWKWARD_TARGETS {
            let mut pose = Pose::new(&skeleton);
            aim.solve(&mut pose, target, AimOptions::default());
            assert!(is_finite(&pose));
        }
    }
}

#[test]
fn what_cannot_aim_is_refused() {
    for (share, forward) in [
        (0.0, Vec3::Z),
        (-1.0, Vec3::Z),
        (f32::NAN, Vec3::Z),
        (1.0, Vec3::ZERO),
    ] {
        assert!(Aim::new(&rigs::chain(1), [(0, share)], forward).is_err());
    }
}
