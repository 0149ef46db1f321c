use sinew::glam::{Affine3A, Vec3};
use sinew::rigging::*;

use crate::feet::{ground, walker};
use crate::rig::ANKLES;
use crate::support::counting::assert_steady;

#[test]
fn a_steady_frame_allocates_nothing() {
    let (mut feet, mut pose) = walker();
    let skeleton = pose.skeleton().clone();
    let limb = TwoBone::ending_at(&skeleton, ANKLES[0]).unwrap();
    let aim = Aim::new(&skeleton, [(1, 1.0), (2, 1.0)], Vec3::Z).unwrap();
    let mut chain = Chain::new(&skeleton, 1..6).unwrap();
    let plane = PlaneConstraint::new(Vec3::ZERO, Vec3::X).unwrap();
    let strand = SpringChain::new(6..10, SpringOptions::default()).with_plane(plane);
    let strand = strand.with_colliders([Collider::sphere(3, Vec3::ZERO, 0.3)]);
    let mut springs = Springs::new(&skeleton, [strand]).unwrap();
    assert_steady(50, |frame| {
        let target = Vec3::splat(0.4).rotate_y(frame as f32);
        let placement = Affine3A::from_translation(target);
        pose.reset();
        feet.solve(
            &mut pose,
            placement,
            0.02,
            Default::default(),
            ground(target, target),
        );
        limb.solve(&mut pose, target, Default::default());
        aim.solve(&mut pose, target, Default::default());
        chain.solve(&mut pose, target, Default::default());
        plane
            .with_rotation(PlaneRotation::AboutNormal)
            .hold_joint(&mut pose, 1);
        springs.update(&mut pose, placement, 0.02);
    });
}
