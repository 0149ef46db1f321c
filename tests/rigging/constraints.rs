use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::rigging::{Constraint, Constraints};
use sinew::{Node, Pose, Skeleton, Transform};

use crate::rig::*;
use crate::support::rigs;

fn turn(pose: &mut Pose, node: usize, rotation: Quat) {
    pose.set_local(
        node,
        Transform {
            rotation,
            ..pose.local(node)
        },
    );
}

#[test]
fn a_roll_takes_the_twist_and_none_of_the_swing() {
    let skeleton = line([Transform::from_translation(Vec3::X); 3]);
    let constraints = Constraints::new(
        &skeleton,
        [Constraint::roll(1, 2, Vec3::X * 5.0).with_weight(0.25)],
    )
    .unwrap();
    let mut pose = Pose::new(&skeleton);
    turn(
        &mut pose,
        2,
        Quat::from_rotation_z(0.9) * Quat::from_rotation_x(2.0),
    );
    constraints.solve(&mut pose);
    crate::assert_near!(pose.local(1).rotation, Quat::from_rotation_x(0.5));
}

#[test]
fn an_aim_meets_its_source_under_any_armature_after_what_moves_that() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..200 {
        let bone = |rng: &mut Rng, parent| {
            Node::new(
                "",
                Some(parent),
                Transform::new(rigs::vector(rng), rigs::rotation(rng), Vec3::ONE),
            )
        };
        let nodes = [
            Node::new("", None, armature(rng, true)),
            bone(rng, 0),
            bone(rng, 0),
            bone(rng, 2),
            bone(rng, 0),
        ];
        let (skeleton, axis) = (Skeleton::new(nodes).unwrap(), rigs::vector(rng));
        let constraints = Constraints::new(
            &skeleton,
            [Constraint::aim(1, 3, axis), Constraint::rotation(2, 4)],
        )
        .unwrap();
        let mut pose = Pose::new(&skeleton);
        turn(&mut pose, 4, rigs::rotation(rng));
        constraints.solve(&mut pose);
        let [pointing, wanted] = [
            pose.model_transform(1).transform_vector3(axis),
            position(&pose, 3) - position(&pose, 1),
        ];
        crate::assert_near!(pointing.normalize(), wanted.normalize(), 1e-3);
    }
}

#[test]
fn circles_and_doubles_are_refused_and_flat_rigs_stay_finite() {
    let skeleton = line([Transform::from_translation(Vec3::Y); 4]);
    for (constraints, says) in [
        (
            vec![Constraint::rotation(1, 2), Constraint::rotation(2, 1)],
            "circle",
        ),
        (vec![Constraint::aim(1, 3, Vec3::Y)], "circle"),
        (
            vec![Constraint::rotation(1, 2), Constraint::rotation(1, 3)],
            "already",
        ),
        (vec![Constraint::roll(1, 2, Vec3::ZERO)], "zero"),
    ] {
        assert!(
            Constraints::new(&skeleton, constraints)
                .unwrap_err()
                .to_string()
                .contains(says)
        );
    }
    for skeleton in degenerate() {
        let mut pose = Pose::new(&skeleton);
        Constraints::new(
            &skeleton,
            [
                Constraint::aim(3, 1, Vec3::X),
                Constraint::roll(2, 0, Vec3::Y),
            ],
        )
        .unwrap()
        .solve(&mut pose);
        assert!(is_finite(&pose));
    }
}
