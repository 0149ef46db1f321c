//! One twisting motion, on and from rigs of every convention.

use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::retarget::{Humanoid, Retargeter};
use sinew::rigging::TwoBone;
use sinew::*;

use crate::conventions::{self, *};
use crate::people::*;
use crate::support::rigs::sampled;

/// Holds a person who plays `Person::twist` to it, with so many degrees for the trunk and wrists.
#[track_caller]
pub fn assert_twists(person: &Person, clip: &Clip, tolerance: f32) {
    let name = person.model.skeleton().name(person.node("arm", 0));
    let rest = Pose::new(person.model.skeleton());
    for time in [0.0, 0.9, 2.0] {
        let pose = sampled(clip, time);
        for joint in person.joints.iter().filter(|joint| joint.has_skin) {
            let (
                Joint {
                    landmark,
                    side,
                    node,
                    ..
                },
                sign,
            ) = (*joint, [1.0, -1.0][joint.side]);
            let into_t_pose = match landmark {
                "wrist" | "middle1" | "index1" => Quat::from_rotation_z(person.build.droop * sign),
                "hips" | "chest" | "head" | "ankle" | "breast" => Quat::IDENTITY,
                _ => continue,
            };
            let wanted = twist(
                if landmark == "breast" {
                    "chest"
                } else {
                    landmark
                },
                side,
                time,
            )
            .unwrap();
            let error = degrees(person.turn(&pose, node), wanted * into_t_pose);
            assert!(
                error < tolerance,
                "{name}: {landmark} {side} is {error}° off at {time} s"
            );
        }
        for side in 0..2 {
            let out = Vec3::X * [1.0, -1.0][side];
            for (start, end, direction) in [
                ("arm", "elbow", out),
                ("elbow", "wrist", out),
                ("thigh", "knee", -Vec3::Y),
                ("knee", "ankle", -Vec3::Y),
            ] {
                let bone = person.at(&pose, end, side) - person.at(&pose, start, side);
                let error = bone
                    .angle_between(twist(start, side, time).unwrap() * direction)
                    .to_degrees();
                assert!(
                    error < 3.0,
                    "{name}: {start} {side} points {error}° off at {time} s"
                );
            }
            for [start, end] in [
                ["hips", "thigh"],
                ["knee", "ankle"],
                ["chest", "arm"],
                ["elbow", "wrist"],
            ] {
                let [length, own] = [&pose, &rest].map(|pose| {
                    person.at(pose, end, side).distance(person.at(
                        pose,
                        start,
                        if ["hips", "chest"].contains(&start) {
                            0
                        } else {
                            side
                        },
                    ))
                });
                assert!(
                    (length - own).abs() < 0.02,
                    "{name}: {end} has left {start} at {time} s"
                );
            }
        }
        let sole = person.lowest(&pose, &["ankle"]);
        assert!(
            sole.abs() < 0.015,
            "{name}: the sole is at {sole} at {time} s"
        );
    }
}

fn a_posed() -> Build {
    Build {
        droop: 0.7,
        thigh: 0.47,
        shin: 0.43,
        ..AVERAGE
    }
}

#[test]
fn every_convention_plays_a_twist_without_doubts() {
    let rng = &mut Rng::with_seed(1);
    let source = Person::new(&PLAIN, AVERAGE, rng);
    for (convention, build) in conventions::ALL
        .into_iter()
        .flat_map(|convention| [(convention, AVERAGE), (convention, a_posed())])
    {
        let person = Person::new(convention, build, rng);
        assert_eq!(Humanoid::detect(&person.model).unwrap().doubts(), []);
        assert_twists(&person, &person.borrow(&source, &source.twist()), 3.0);
    }
}

#[test]
fn every_convention_hands_a_twist_on() {
    let rng = &mut Rng::with_seed(2);
    let (source, target) = (
        Person::new(&PLAIN, AVERAGE, rng),
        Person::new(&TWISTS_IN_LINE, a_posed(), rng),
    );
    for convention in conventions::ALL {
        let person = Person::new(convention, AVERAGE, rng);
        let passed_on = target.borrow(&person, &person.borrow(&source, &source.twist()));
        assert_twists(&target, &passed_on, 3.0);
    }
}

#[test]
fn names_are_not_needed() {
    let rng = &mut Rng::with_seed(3);
    let source = Person::new(&PLAIN, AVERAGE, rng);
    for convention in [
        &PLAIN,
        &TWISTS_BESIDE,
        &TWISTS_IN_LINE,
        &BIPED,
        &FEET_ON_THE_ROOT,
        &RIGIFY_DEFORM_BONES,
    ] {
        let named = Person::new(convention, a_posed(), rng);
        let person = reskinned(
            &named,
            &edited(named.model.skeleton(), |index, node| {
                node.name = format!("joint{index}")
            }),
        );
        assert_twists(&person, &person.borrow(&source, &source.twist()), 3.0);
    }
}

#[test]
fn a_character_that_rests_in_the_middle_of_a_clip_plays_from_its_bind_pose() {
    let rng = &mut Rng::with_seed(4);
    let (source, standing) = (
        Person::new(&PLAIN, a_posed(), rng),
        Person::new(&TWISTS_BESIDE, AVERAGE, rng),
    );
    let leftover = sampled(&standing.twist(), 1.0);
    let person = reskinned(
        &standing,
        &edited(standing.model.skeleton(), |index, node| {
            node.rest = leftover.local(index)
        }),
    );
    assert_twists(
        &person,
        &person.borrow(&source, &source.borrow(&standing, &standing.twist())),
        3.0,
    );
}

#[test]
fn twist_joints_share_the_twist() {
    let rng = &mut Rng::with_seed(5);
    let source = Person::new(&PLAIN, AVERAGE, rng);
    let turns = |landmark: &str, _, _| match landmark {
        "arm" => Some(Quat::from_rotation_x(0.8)),
        "wrist" => Some(Quat::from_rotation_x(2.0)),
        _ => None,
    };
    let clip = source.perform(turns, |_, _| Vec3::ZERO);
    for (convention, upper_arm) in [(&TWISTS_BESIDE, [0.8, 0.4]), (&TWISTS_IN_LINE, [0.4, 0.8])] {
        let person = Person::new(convention, AVERAGE, rng);
        let pose = sampled(&person.borrow(&source, &clip), 1.0);
        for (landmark, angle) in [
            ("arm", upper_arm[0]),
            ("midarm", upper_arm[1]),
            ("elbow", 0.8),
            ("midforearm", 1.4),
            ("wrist", 2.0),
        ] {
            let error = degrees(
                person.turn(&pose, person.node(landmark, 0)),
                Quat::from_rotation_x(angle),
            );
            assert!(error < 0.2, "{landmark} is {error}° off");
        }
    }
}

#[test]
fn ik_finds_a_limb_past_twist_joints_of_any_name() {
    for convention in [
        &TWISTS_IN_LINE,
        &GERMAN_WITH_HAIR_AND_TAIL,
        &RIGIFY_DEFORM_BONES,
        &STILL_WRIST,
    ] {
        let person = Person::new(convention, a_posed(), &mut Rng::with_seed(6));
        // Some converters put a number after every name.
        let skeleton = edited(person.model.skeleton(), |index, node| {
            node.name += &format!("_0{index}")
        });
        for limb in [["arm", "elbow", "wrist"], ["thigh", "knee", "ankle"]] {
            let joints = limb.map(|landmark| person.node(landmark, 1));
            assert_eq!(
                TwoBone::ending_at(&skeleton, joints[2]).unwrap().joints(),
                joints
            );
        }
    }
}

#[test]
fn a_wrist_that_never_moves_gives_way_to_the_hand_whatever_its_name() {
    let rng = &mut Rng::with_seed(7);
    let (source, target) = (
        Person::new(&STILL_WRIST, AVERAGE, rng),
        Person::new(&PLAIN, AVERAGE, rng),
    );
    let file = clip_file(
        &edited(source.model.skeleton(), |index, node| {
            node.name = format!("joint{index}")
        }),
        &source.twist(),
    );
    let clip = Retargeter::new(&file, &target.model)
        .unwrap()
        .retarget(&file.clips()[0])
        .unwrap();
    let hand = target.turn(&sampled(&clip, 2.0), target.node("wrist", 0));
    assert!(degrees(hand, twist("wrist", 0, 2.0).unwrap()) < 3.0);
}

#[test]
fn a_mirrored_armature_plays_as_it_looks_and_is_reported() {
    let rng = &mut Rng::with_seed(8);
    let (source, plain) = (
        Person::new(&PLAIN, AVERAGE, rng),
        Person::new(&TWISTS_BESIDE, AVERAGE, rng),
    );
    let flip = |index: usize, node: &mut Node| {
        if index == 0 {
            node.rest = Transform::from_affine(
                glam::Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)) * node.rest.to_affine(),
            );
        }
    };
    let person = reskinned(&plain, &edited(plain.model.skeleton(), flip));
    let (twist, humanoid) = (source.twist(), Humanoid::detect(&person.model).unwrap());
    let (from, to) = (
        sampled(&twist, 2.0),
        sampled(&person.borrow(&source, &twist), 2.0),
    );
    for landmark in ["wrist", "ankle"] {
        crate::assert_near!(
            person.at(&to, landmark, 1),
            source.at(&from, landmark, 0),
            0.02
        );
    }
    assert!(
        humanoid.doubts()[0]
            .message()
            .contains("is named as the right")
    );
}

#[test]
fn palms_match_though_the_source_was_bound_with_its_thumbs_up() {
    let rng = &mut Rng::with_seed(9);
    let (flat, target) = (
        Person::new(&PLAIN, AVERAGE, rng),
        Person::new(&PLAIN, a_posed(), rng),
    );
    let rolled = flat.perform(
        |landmark, _, _| (landmark == "wrist").then(|| Quat::from_rotation_x(-1.4)),
        |_, _| Vec3::ZERO,
    );
    let thumbs_up = sampled(&rolled, 0.0);
    let file = clip_file(
        &edited(flat.model.skeleton(), |index, node| {
            node.rest = thumbs_up.local(index)
        }),
        &flat.twist(),
    );
    let clip = Retargeter::new(&file, &target.model)
        .unwrap()
        .retarget(&file.clips()[0])
        .unwrap();
    assert_twists(&target, &clip, 3.0);
}

#[test]
fn a_stub_of_a_collarbone_does_not_crush_the_shoulders() {
    let rng = &mut Rng::with_seed(10);
    let (plain, target) = (
        Person::new(&PLAIN, AVERAGE, rng),
        Person::new(&TWISTS_BESIDE, AVERAGE, rng),
    );
    let skeleton = plain.model.skeleton();
    let is =
        |index: usize, landmark: &str| (0..2).find(|&side| plain.node(landmark, side) == index);
    let stubs = edited(skeleton, |index, node| {
        if let Some(side) = is(index, "collar") {
            node.rest.translation = node
                .rest
                .transform_point(0.95 * skeleton.rest(plain.node("arm", side)).translation);
        } else if is(index, "arm").is_some() {
            node.rest.translation *= 0.05;
        }
    });
    let drooping = |landmark: &str, side: usize, _| {
        (landmark == "collar").then(|| Quat::from_rotation_z([-1.4, 1.4][side]))
    };
    let file = clip_file(&stubs, &plain.perform(drooping, |_, _| Vec3::ZERO));
    let pose = sampled(
        &Retargeter::new(&file, &target.model)
            .unwrap()
            .retarget(&file.clips()[0])
            .unwrap(),
        0.0,
    );
    assert!(target.at(&pose, "arm", 0).x > 0.95 * AVERAGE.shoulder_width);
}
