use fastrand::Rng;
use proptest::prelude::*;
use sinew::glam::{Affine3A, Quat, Vec3};
use sinew::rigging::PlaneRotation::{AboutNormal, Free, Locked};
use sinew::rigging::{Collider, PlaneConstraint, SpringChain, SpringOptions, Springs};
use sinew::{Pose, Transform};

use crate::assert_near;
use crate::rig::*;
use crate::support::{rigs, seeded};

const END: usize = 6;
const FRAME: f32 = 1.0 / 60.0;

fn chain() -> SpringChain {
    SpringChain::new(1..=END, SpringOptions::default())
}

/// A level tail, 0.5 long, that starts at (0.1, 0, 0) in model space whatever its armature.
fn tail(armature: Transform, chain: SpringChain) -> (Springs, Pose) {
    let bone = Transform::from_translation(armature.inverse_transform_vector(Vec3::X * 0.1));
    let skeleton = line([armature].into_iter().chain([bone; END]));
    (
        Springs::new(&skeleton, [chain]).unwrap(),
        Pose::new(&skeleton),
    )
}

/// Sways, bobs and turns.
fn dance(time: f32) -> Affine3A {
    let place = Vec3::new(
        0.3 * (3.0 * time).sin(),
        0.05 * (9.0 * time).sin(),
        0.4 * (1.0 - (4.0 * time).cos()),
    );
    Affine3A::from_rotation_translation(Quat::from_rotation_y((2.0 * time).sin()), place)
}

/// The pose every sixth of a second, for four seconds of the dance.
fn danced((mut springs, mut pose): (Springs, Pose), rate: u16) -> Vec<Pose> {
    let frame = |frame: u16| {
        pose.reset();
        springs.update(
            &mut pose,
            dance(f32::from(frame) / f32::from(rate)),
            f32::from(rate).recip(),
        );
        frame.is_multiple_of(rate / 6).then(|| pose.clone())
    };
    (0..=4 * rate).filter_map(frame).collect()
}

fn widest_gap(a: &[Pose], b: &[Pose]) -> f32 {
    let gap = |(a, b)| position(a, END).distance(position(b, END));
    a.iter().zip(b).map(gap).fold(0.0, f32::max)
}

#[test]
fn the_motion_is_the_same_at_30_and_144_frames_a_second() {
    let ball = Collider::sphere(0, Vec3::new(0.3, -0.3, 0.0), 0.2);
    for (name, chain) in [
        ("free", chain()),
        ("colliding", chain().with_colliders([ball])),
    ] {
        let [slow, fast] =
            [30, 144].map(|rate| danced(tail(Transform::IDENTITY, chain.clone()), rate));
        let (gap, swing) = (
            widest_gap(&slow, &fast) / 0.5,
            widest_gap(&fast, &vec![fast[0].clone(); 25]) / 0.5,
        );
        println!("springs, {name}: the tips differ by {gap} of the length, in a swing of {swing}");
        assert!(gap < 0.02 && swing > 0.5);
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_armature_makes_no_difference(seed: u64) {
        let armature = Transform { translation: Vec3::ZERO, ..armature(&mut Rng::with_seed(seed), false) };
        let [plain, odd] = [Transform::IDENTITY, armature].map(|top| danced(tail(top, chain()), 30));
        assert!(widest_gap(&plain, &odd) < 1e-4);
    }

    #[test]
    fn tails_stay_out_of_colliders(seed: u64, is_capsule: bool) {
        let center = Vec3::new(0.35, -0.2, 0.0) + rigs::vector(&mut Rng::with_seed(seed)) * 0.03;
        let half = if is_capsule { 0.5 } else { 0.0 };
        let shape = Collider::capsule(0, [center - Vec3::Z * half, center + Vec3::Z * half], 0.15);
        let clearance = |point: Vec3| point.distance(center.with_z(point.z.clamp(center.z - half, center.z + half)));
        let poses = danced(tail(Transform::IDENTITY, chain().with_colliders([shape])), 144);
        let tails = poses.iter().flat_map(|pose| (2..=END).map(|node| position(pose, node)));
        let nearest = tails.map(clearance).fold(1.0, f32::min);
        assert!((0.169..0.175).contains(&nearest), "{nearest}");
    }

    #[test]
    fn a_chain_stays_in_its_plane(seed: u64) {
        let normal = rigs::vector(&mut Rng::with_seed(seed)).with_x(0.0).normalize();
        for mode in [Free, AboutNormal, Locked] {
            let plane = PlaneConstraint::new(Vec3::ZERO, normal).unwrap().with_rotation(mode);
            let poses = danced(tail(Transform::IDENTITY, chain().with_plane(plane)), 30);
            assert!(widest_gap(&poses, &poses[1..]) > 0.01);
            for pose in poses {
                assert!((1..=END).all(|node| position(&pose, node).dot(normal).abs() < 1e-5));
                let kept = match mode {
                    AboutNormal => normal, Locked => Vec3::X, _ => continue,
                };
                assert_near!(pose.model_transform(END).transform_vector3(kept), kept, 1e-4);
            }
        }
    }
}

#[test]
fn stiffness_equal_to_gravity_droops_by_half_a_right_angle_even_if_the_pose_is_reused() {
    let options = with(|o: &mut SpringOptions| o.stiffness = 9.8);
    let (mut springs, mut pose) = tail(
        Transform::IDENTITY,
        SpringChain::new([0], options).with_tip(Vec3::X * 0.1),
    );
    (0..300).for_each(|_| springs.update(&mut pose, Affine3A::IDENTITY, FRAME));
    assert_near!(
        pose.local(0).rotation,
        Quat::from_rotation_z(-45f32.to_radians())
    );
}

#[test]
fn a_teleport_or_a_reset_starts_again_from_the_pose() {
    for (distance, resets) in [(100.0, false), (0.3, true)] {
        let (mut springs, mut pose) = tail(Transform::IDENTITY, chain());
        (0..30).for_each(|_| springs.update(&mut pose, Affine3A::IDENTITY, FRAME));
        assert!(position(&pose, END).y < -0.1);
        if resets {
            springs.reset();
        }
        springs.update(
            &mut pose,
            Affine3A::from_translation(Vec3::Z * distance),
            FRAME,
        );
        assert_near!(position(&pose, END), Vec3::X * 0.6);
    }
}

#[test]
fn a_long_or_senseless_frame_disturbs_nothing() {
    let (mut springs, mut pose) = tail(Transform::IDENTITY, chain());
    (0..600).for_each(|_| springs.update(&mut pose, Affine3A::IDENTITY, FRAME));
    let hanging = position(&pose, END);
    for (frame, dt) in [5.0, f32::MAX, f32::INFINITY, f32::NAN, -1.0, 0.0]
        .into_iter()
        .enumerate()
    {
        springs.update(&mut pose, dance(frame as f32), dt);
        assert_near!(position(&pose, END), hanging, 1e-4);
    }
    for placement in [Affine3A::NAN, Affine3A::ZERO, Affine3A::IDENTITY] {
        springs.update(&mut pose, placement, FRAME);
        assert_near!(position(&pose, END), Vec3::X * 0.6);
    }
}

#[test]
fn a_chain_does_not_feel_its_center_move() {
    let (mut springs, mut pose) = tail(Transform::IDENTITY, chain().with_center(0));
    let moving = danced((springs.clone(), pose.clone()), 30);
    (0..=120).for_each(|_| springs.update(&mut pose, Affine3A::IDENTITY, 1.0 / 30.0));
    assert_near!(position(&moving[24], END), position(&pose, END), 1e-4);
}

#[test]
fn degenerate_chains_stay_finite() {
    for skeleton in degenerate() {
        let chain = SpringChain::new(0..4, SpringOptions::default()).with_tip(Vec3::ZERO);
        let chain = chain.with_colliders([Collider::sphere(1, Vec3::ZERO, 5.0)]);
        let springs = Springs::new(&skeleton, [chain]).unwrap();
        assert!(
            danced((springs, Pose::new(&skeleton)), 6)
                .iter()
                .all(is_finite)
        );
    }
}

#[test]
fn bad_chains_are_refused() {
    let refusal = |second| {
        Springs::new(&rigs::chain(9), [chain(), second])
            .unwrap_err()
            .to_string()
    };
    let other = |joints: [usize; 2]| SpringChain::new(joints, SpringOptions::default());
    assert_eq!(
        refusal(other([5, 7])),
        "chains[1].joints[0]: node 5 is in another chain"
    );
    assert_eq!(
        refusal(other([7, 8]).with_center(9)),
        "chains[1].center: there is no node 9"
    );
    let inside_out = other([7, 8]).with_colliders([Collider::sphere(0, Vec3::ZERO, -1.0)]);
    assert!(refusal(inside_out).starts_with("chains[1].colliders[0]"));
}

#[test]
fn a_long_chain_comes_to_rest_hanging_straight() {
    let skeleton = line([Transform::from_translation(Vec3::NEG_Y * 0.06); 12]);
    for (stiffness, damping) in [(0.0, 2.0), (4.0, 3.0), (30.0, 10.0), (240.0, 10.0)] {
        let options = with(|o: &mut SpringOptions| (o.stiffness, o.damping) = (stiffness, damping));
        let mut springs = Springs::new(&skeleton, [SpringChain::new(0..12, options)]).unwrap();
        let mut pose = Pose::new(&skeleton);
        for frame in 0..1200_u16 {
            springs.update(&mut pose, dance(f32::from(frame.min(60)) * FRAME), FRAME);
        }
        let miss = position(&pose, 11).distance(Vec3::NEG_Y * 0.72);
        assert!(miss < 1e-3, "{miss} at {stiffness} and {damping}");
    }
}

#[test]
fn a_small_sphere_does_not_pass_through_the_middle_of_a_bone() {
    let bone =
        |parent, y: f32| sinew::Node::new("", parent, Transform::from_translation(Vec3::Y * y));
    let skeleton = sinew::Skeleton::new([
        bone(None, 1.0),
        bone(Some(0), -0.3),
        bone(Some(1), -0.3),
        bone(None, 0.0),
    ])
    .unwrap();
    for (height, speed, rate) in [
        (0.85, 0.3, 60.0),
        (0.55, 0.3, 144.0),
        (0.55, 1.5, 30.0),
        (0.8, 1.0, 60.0),
    ] {
        let chain = SpringChain::new(0..3, SpringOptions::default().with_radius(0.005))
            .with_colliders([Collider::sphere(3, Vec3::ZERO, 0.03)]);
        let mut springs = Springs::new(&skeleton, [chain]).unwrap();
        for frame in 0..(0.4 / speed * rate) as u16 {
            let (mut pose, ball) = (
                Pose::new(&skeleton),
                Vec3::new(f32::from(frame) / rate * speed - 0.25, height, 0.0),
            );
            pose.set_local(3, Transform::from_translation(ball));
            springs.update(&mut pose, Affine3A::IDENTITY, rate.recip());
            for [start, end] in
                [[0, 1], [1, 2]].map(|ends| ends.map(|joint| position(&pose, joint)))
            {
                let nearest = start.lerp(
                    end,
                    ((ball - start).dot(end - start) / 0.09).clamp(0.0, 1.0),
                );
                let is_beside = (end.y..start.y).contains(&height);
                assert!(
                    nearest.distance(ball) > 0.033 && (!is_beside || nearest.x > ball.x),
                    "{height} {speed} {frame}"
                );
            }
        }
    }
}

#[test]
fn a_cape_that_hangs_from_deep_in_a_collider_swings_as_if_that_were_not_there() {
    let skeleton = sinew::Skeleton::new([
        sinew::Node::new("chest", None, Transform::IDENTITY),
        sinew::Node::new("cape", Some(0), Transform::from_translation(Vec3::Y * 0.24)),
    ])
    .unwrap();
    let chest = Collider::capsule(0, [-0.12, 0.12].map(|x| Vec3::new(x, 0.22, -0.04)), 0.21);
    let swung = |colliders: &[Collider]| {
        let chain =
            SpringChain::new([1], SpringOptions::default()).with_tip(Vec3::new(0.0, -1.0, -0.36));
        let springs = Springs::new(&skeleton, [chain.with_colliders(colliders.to_vec())]).unwrap();
        Vec::from_iter(
            danced((springs, Pose::new(&skeleton)), 60)
                .iter()
                .map(|pose| pose.local(1).rotation),
        )
    };
    assert_eq!(swung(&[chest]), swung(&[]));
}

/// Eight strands around the hips, and a leg that kicks between two of them. Gives how often the leg was outside the hem.
fn kicks_through_a_skirt(is_tied: bool) -> usize {
    let mut nodes = vec![sinew::Node::new(
        "leg",
        None,
        Transform::from_translation(Vec3::Y),
    )];
    for strand in 0..8_u8 {
        let out = Vec3::Z.rotate_y((f32::from(strand) + 0.5) * std::f32::consts::TAU / 8.0);
        nodes.push(sinew::Node::new(
            "",
            None,
            Transform::from_translation(Vec3::Y + out * 0.17),
        ));
        for _ in 0..3 {
            nodes.push(sinew::Node::new(
                "",
                Some(nodes.len() - 1),
                Transform::from_translation(out * 0.04 - Vec3::Y * 0.16),
            ));
        }
    }
    let (skeleton, tops) = (
        sinew::Skeleton::new(nodes).unwrap(),
        (0..8).map(|strand| 1 + 4 * strand),
    );
    let leg = Collider::capsule(0, [Vec3::ZERO, Vec3::NEG_Y * 0.8], 0.05);
    let chains = tops.clone().map(|top| {
        SpringChain::new(top..top + 4, SpringOptions::default()).with_colliders([leg.clone()])
    });
    let mut springs = Springs::new(&skeleton, chains).unwrap();
    if is_tied {
        springs = springs.with_ties(tops.chain([1])).unwrap();
    }
    let mut pose = Pose::new(&skeleton);
    let mut is_through = |frame: usize| {
        let kick = Quat::from_rotation_x(-0.55 * (1.0 - (frame as f32 * 0.1).cos()));
        pose.reset();
        pose.set_local(0, Transform::new(Vec3::Y, kick, Vec3::ONE));
        springs.update(&mut pose, Affine3A::IDENTITY, FRAME);
        let hem = position(&pose, 4).midpoint(position(&pose, 32));
        (kick.inverse() * (hem - Vec3::Y)).z < 0.04
    };
    let mut count = 0;
    crate::support::counting::assert_steady(200, |frame| count += usize::from(is_through(frame)));
    count
}

#[test]
fn a_leg_does_not_come_through_a_skirt_that_is_tied() {
    assert!(kicks_through_a_skirt(false) > 50);
    assert_eq!(kicks_through_a_skirt(true), 0);
    let (springs, _) = tail(Transform::IDENTITY, chain());
    for (joints, says) in [
        (&[1][..], "needs two chains"),
        (&[1, 2], "no chain starts at"),
    ] {
        let error = springs
            .clone()
            .with_ties(joints.iter().copied())
            .unwrap_err()
            .to_string();
        assert!(error.contains(says), "{error}");
    }
}
