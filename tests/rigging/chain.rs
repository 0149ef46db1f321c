use fastrand::Rng;
use sinew::Pose;
use sinew::glam::Vec3;
use sinew::rigging::{Chain, ChainOptions};

use crate::assert_near;
use crate::rig::*;
use crate::support::rigs;

#[test]
fn a_reachable_target_is_met() {
    let rng = &mut Rng::with_seed(2);
    let mut worst = 0f32;
    for case in 0..3000 {
        let joints: Vec<usize> = (1..rng.usize(4..20)).step_by(1 + case % 3 / 2).collect();
        let mut pose = Pose::new(&crooked(rng, 20, case % 2 == 0));
        let (target, length) = (reachable(rng, &pose, &joints), length(&pose, &joints));
        let mut chain = Chain::new(pose.skeleton(), joints.iter().copied()).unwrap();
        chain.solve(&mut pose, target, ChainOptions::default());
        worst = worst.max(position(&pose, joints[joints.len() - 1]).distance(target) / length);
    }
    println!("chain: worst miss {worst:e} of the chain's length");
    assert!(worst < 1e-4);
}

#[test]
fn a_straight_chain_meets_targets_on_its_line_and_at_full_reach() {
    let skeleton = rigs::chain(7);
    let mut chain = Chain::new(&skeleton, 0..7).unwrap();
    for direction in [Vec3::Y, Vec3::NEG_Y, Vec3::X] {
        for distance in [0.0, 1.0, 3.5, 5.99, 6.0, 50.0] {
            let mut pose = Pose::new(&skeleton);
            let left = chain.solve(&mut pose, direction * distance, ChainOptions::default());
            assert_near!(position(&pose, 6), direction * distance.min(6.0), 1e-3);
            assert!((left - (distance - 6.0).max(0.0)).abs() < 1e-3);
        }
    }
}

#[test]
fn weight_scales_the_turn() {
    let mut pose = Pose::new(&rigs::chain(4));
    let mut chain = Chain::new(pose.skeleton(), 0..4).unwrap();
    chain.solve(
        &mut pose,
        Vec3::X * 9.0,
        with(|o: &mut ChainOptions| o.weight = 0.5),
    );
    assert_near!(
        position(&pose, 3),
        Vec3::new(1.0, 1.0, 0.0).normalize() * 3.0
    );
}

#[test]
fn degenerate_chains_and_targets_stay_finite() {
    for skeleton in degenerate() {
        let mut chain = Chain::new(&skeleton, 0..4).unwrap();
        for target in AWKWARD_TARGETS {
            let mut pose = Pose::new(&skeleton);
            chain.solve(&mut pose, target, ChainOptions::default());
            assert!(is_finite(&pose));
        }
    }
}
