use fastrand::Rng;
use proptest::prelude::*;
use sinew::glam::Vec3;
use sinew::rigging::{TwoBone, TwoBoneOptions};
use sinew::{Node, Pose, Skeleton, Transform};

use crate::assert_near;
use crate::rig::*;
use crate::support::{rigs, seeded};

/// Twist joints lie between them.
const JOINTS: [usize; 3] = [1, 3, 5];

fn limb(rng: &mut Rng, stretched: bool) -> (TwoBone, Pose) {
    let skeleton = crooked(rng, 5, stretched);
    (
        TwoBone::new(&skeleton, JOINTS).unwrap(),
        Pose::new(&skeleton),
    )
}

fn straight() -> (TwoBone, Pose) {
    let skeleton = rigs::chain(3);
    (
        TwoBone::ending_at(&skeleton, 2).unwrap(),
        Pose::new(&skeleton),
    )
}

#[test]
fn a_reachable_target_is_met_within_a_ten_thousandth_of_the_limb() {
    let rng = &mut Rng::with_seed(1);
    let mut worst = 0f32;
    for case in 0..20_000 {
        let (limb, mut pose) = limb(rng, case % 2 == 0);
        let (target, length) = (reachable(rng, &pose, &JOINTS), length(&pose, &JOINTS));
        let pole = rng.bool().then(|| rigs::vector(rng) * length);
        let left = limb.solve(
            &mut pose,
            target,
            with(|o: &mut TwoBoneOptions| o.pole = pole),
        );
        worst = worst.max(position(&pose, 5).distance(target).max(left) / length);
    }
    println!("two-bone: worst miss {worst:e} of the limb's length");
    assert!(worst < 1e-4);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn the_middle_joint_turns_to_the_pole(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (limb, mut pose) = limb(rng, false);
        let (root, target) = (position(&pose, 1), reachable(rng, &pose, &JOINTS));
        let pole = root + rigs::vector(rng) * length(&pose, &JOINTS);
        limb.solve(&mut pose, target, with(|o: &mut TwoBoneOptions| o.pole = Some(pole)));
        let side = |point: Vec3| (point - root).reject_from(target - root).normalize();
        assert_near!(side(position(&pose, 3)), side(pole), 1e-2);
    }

    #[test]
    fn a_far_target_straightens_the_limb_and_a_held_end_does_not_turn(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (limb, mut pose) = limb(rng, false);
        let (root, end) = (position(&pose, 1), pose.model_transform(5).matrix3);
        let (length, direction) = (length(&pose, &JOINTS), rigs::vector(rng).normalize());
        limb.solve(&mut pose, root + direction * length * 3.0, with(|o: &mut TwoBoneOptions| o.holds_end = true));
        assert_near!((position(&pose, 5) - root) / length, direction, 1e-4);
        assert_near!(pose.model_transform(5).matrix3, end, 1e-4 * end.x_axis.length());
    }

    #[test]
    fn a_target_that_is_met_already_changes_nothing(seed: u64, stretched: bool) {
        let (limb, rest) = limb(&mut Rng::with_seed(seed), stretched);
        let mut pose = rest.clone();
        limb.solve(&mut pose, position(&rest, 5), Default::default());
        assert_near!(position(&pose, 3), position(&rest, 3), 1e-3 * length(&rest, &JOINTS));
    }
}

#[test]
fn an_uneven_scale_within_the_limb_is_allowed_for() {
    let bone = Transform::from_translation(Vec3::Y);
    let skeleton = line([Transform::from_scale(Vec3::new(0.7, 1.3, 0.9)), bone, bone]);
    let (limb, mut pose) = (
        TwoBone::ending_at(&skeleton, 2).unwrap(),
        Pose::new(&skeleton),
    );
    assert!(limb.solve(&mut pose, Vec3::new(1.0, 1.0, 0.5), Default::default()) < 1e-5);
}

#[test]
fn the_knee_never_jumps_as_the_target_leaves_reach_and_returns() {
    for (softness, most) in [(0.0, 0.05), (0.2, 0.005)] {
        let (limb, rest) = straight();
        let knees = (0..2000).map(|step| {
            let (mut pose, time) = (rest.clone(), step as f32 / 500.0);
            let target = Vec3::new(time.sin(), 2.0 + 0.5 * (2.0 * time).cos(), 0.3 * time.cos());
            limb.solve(
                &mut pose,
                target,
                with(|o: &mut TwoBoneOptions| o.softness = softness),
            );
            position(&pose, 1)
        });
        let knees: Vec<Vec3> = knees.collect();
        assert!(
            knees
                .windows(2)
                .all(|pair| pair[0].distance(pair[1]) < most)
        );
    }
}

#[test]
fn weight_scales_the_turn() {
    for weight in [0.0, 0.25, 1.0] {
        let (limb, mut pose) = straight();
        limb.solve(
            &mut pose,
            Vec3::X * 5.0,
            with(|o: &mut TwoBoneOptions| o.weight = weight),
        );
        assert_near!(
            position(&pose, 2),
            (Vec3::Y * 2.0).rotate_z(-weight * 90f32.to_radians())
        );
    }
}

#[test]
fn a_straight_leg_bends_towards_its_toes_unless_told_otherwise() {
    for facing in [1.0, -1.0] {
        let skeleton = biped(facing);
        let leg = TwoBone::ending_at(&skeleton, ANKLES[0]).unwrap();
        let bird = leg.clone().with_bend(Vec3::NEG_Z * facing).unwrap();
        for (leg, side) in [(leg, facing), (bird, -facing)] {
            let mut pose = Pose::new(&skeleton);
            leg.solve(&mut pose, Vec3::new(0.2, 0.4, 0.0), Default::default());
            assert!(position(&pose, leg.joints()[1]).z * side > 0.3);
        }
    }
}

#[test]
fn a_limb_is_found_past_twist_joints() {
    for (names, joints) in [
        (["arm", "arm_twist", "fore", "ForeRoll", "hand"], [0, 2, 4]),
        (
            ["arm.L", "arm.L.001", "fore.L", "fore.L.001", "hand.L"],
            [0, 2, 4],
        ),
        (
            [
                "TrollSpine",
                "TrollArm",
                "TrollFore",
                "TrollTwist",
                "TrollHand",
            ],
            [1, 2, 4],
        ),
    ] {
        let bone = Transform::from_translation(Vec3::X);
        let nodes = (0..5).map(|node: usize| Node::new(names[node], node.checked_sub(1), bone));
        let skeleton = Skeleton::new(nodes).unwrap();
        assert_eq!(TwoBone::ending_at(&skeleton, 4).unwrap().joints(), joints);
    }
}

#[test]
fn degenerate_limbs_and_targets_stay_finite() {
    for skeleton in degenerate() {
        let limb = TwoBone::new(&skeleton, [1, 2, 3]).unwrap();
        for (target, pole) in AWKWARD_TARGETS
            .iter()
            .flat_map(|&a| AWKWARD_TARGETS.map(|b| (a, b)))
        {
            let mut pose = Pose::new(&skeleton);
            let options = with(|o: &mut TwoBoneOptions| (o.pole, o.holds_end) = (Some(pole), true));
            limb.solve(&mut pose, target, options);
            assert!(is_finite(&pose));
            assert!(target.is_finite() || pose == Pose::new(&skeleton));
        }
    }
}

#[test]
fn joints_that_are_not_a_limb_are_refused() {
    let skeleton = rigs::chain(3);
    let refusal = |joints| TwoBone::new(&skeleton, joints).unwrap_err().to_string();
    assert_eq!(refusal([0, 2, 1]), "joints[2]: node 1 is not below node 2");
    assert_eq!(refusal([0, 1, 9]), "joints[2]: there is no node 9");
    assert!(TwoBone::ending_at(&skeleton, 1).is_err());
}

#[test]
fn a_limb_is_found_by_name_and_passes_over_a_wrist() {
    let names = ["upperarm.l", "lowerarm.l", "wrist.l", "hand.l"];
    let step = sinew::Transform::from_translation(Vec3::X);
    let node = |index: usize| sinew::Node::new(names[index], index.checked_sub(1), step);
    let skeleton = sinew::Skeleton::new((0..4).map(node)).unwrap();
    assert_eq!(
        TwoBone::ending_at(&skeleton, "hand.l").unwrap().joints(),
        [0, 1, 3]
    );
    let error = TwoBone::new(&skeleton, ["upperarm.l", "lowerarm.l", "hnd.l"]).unwrap_err();
    assert!(error.to_string().contains("the nearest is \"hand.l\""));
}
