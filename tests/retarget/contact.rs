//! What touches the floor, or the other hand, between people of very different builds.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::retarget::Retargeter;
use sinew::*;

use crate::assert_near;
use crate::conventions::*;
use crate::people::*;
use crate::support::rigs::sampled;

/// Each way round.
fn pairs() -> [(Person, Person); 2] {
    let rng = &mut Rng::with_seed(1);
    [(STOUT, AVERAGE), (AVERAGE, STOUT)].map(|(from, to)| {
        (
            Person::new(&PLAIN, from, rng),
            Person::new(&TWISTS_BESIDE, to, rng),
        )
    })
}

/// A still pose from pitches of landmarks, lowered until `support` touches.
fn held(person: &Person, pitches: &[(&str, f32)], support: &[&str]) -> Clip {
    let turns = |landmark: &str, _, _| {
        pitches
            .iter()
            .find(|(name, _)| *name == landmark)
            .map(|&(_, pitch)| Quat::from_rotation_x(pitch))
    };
    person.perform(turns, |pose, _| -Vec3::Y * person.lowest(pose, support))
}

#[test]
fn the_seat_the_back_and_the_knees_touch_the_floor() {
    let sitting = [("thigh", -1.5), ("knee", -1.5)];
    let lying = [("hips", -FRAC_PI_2)];
    let kneeling = [("knee", 1.7)];
    let poses = [
        (&sitting[..], &["hips", "thigh"][..]),
        (&lying, &["chest"]),
        (&kneeling, &["knee"]),
    ];
    for (source, target) in pairs() {
        for (pitches, support) in poses {
            let clip = held(&source, pitches, support);
            let (own, pose) = (
                sampled(&clip, 1.0),
                sampled(&target.borrow(&source, &clip), 1.0),
            );
            let height = target.lowest(&pose, support);
            assert!(height.abs() < 0.01, "{support:?} is at {height}");
            let depth = |person: &Person, pose: &Pose| {
                -person.lowest(pose, &["ankle", "toes", "head", "wrist"]) / person.build.leg()
            };
            assert!(depth(&target, &pose) < depth(&source, &own).max(0.0) + 0.025);
        }
    }
}

#[test]
fn a_hand_on_the_floor_stays_there() {
    let rng = &mut Rng::with_seed(2);
    let (source, target) = (
        Person::new(&PLAIN, AVERAGE, rng),
        Person::new(
            &BIPED,
            Build {
                arm: 0.36,
                ..AVERAGE
            },
            rng,
        ),
    );
    let fingers = [
        "wrist", "thumb2", "thumb3", "index2", "index3", "middle2", "middle3", "little3",
    ];
    let leaning = |landmark: &str, side: usize, _| match landmark {
        "thigh" => Some(Quat::from_rotation_x(-FRAC_PI_2)),
        "arm" => Some(Quat::from_rotation_z(-0.92 * [1.0, -1.0][side])),
        _ => None,
    };
    let clip = source.perform(leaning, |pose, _| {
        -Vec3::Y * source.lowest(pose, &["hips", "thigh"])
    });
    let wanted = source.lowest(&sampled(&clip, 0.0), &fingers);
    assert!(wanted.abs() < 0.03, "{wanted}");
    let height = target.lowest(&sampled(&target.borrow(&source, &clip), 0.0), &fingers);
    assert!((height - wanted.max(0.0)).abs() < 0.015, "{height}");
}

/// The left foot stands still, while the hips swing round over it and the knee bends, in a loop.
fn pivot(person: &Person) -> Clip {
    let turns = |landmark: &str, side: usize, time: f32| {
        let (swing, bend) = (
            Quat::from_rotation_y(0.7 * (TAU * time / 2.0).sin()),
            0.5 - 0.3 * (TAU * time / 2.0).cos(),
        );
        match (landmark, side) {
            ("hips", _) => Some(swing),
            ("thigh", 0) => Some(Quat::from_rotation_x(-bend)),
            ("knee", 0) => Some(Quat::from_rotation_x(bend)),
            ("thigh", _) => Some(swing * Quat::from_rotation_x(-1.6)),
            ("knee" | "ankle", _) => Some(Quat::IDENTITY),
            _ => None,
        }
    };
    let standing = person.at(&Pose::new(person.model.skeleton()), "ankle", 0);
    person.perform(turns, |pose, _| standing - person.at(pose, "ankle", 0))
}

#[test]
fn a_planted_foot_does_not_slide_unless_limbs_are_to_be_exact() {
    for (source, target) in pairs() {
        let (clip, retargeter) = (
            pivot(&source),
            Retargeter::new(&source.model, &target.model).unwrap(),
        );
        let planted = retargeter.retarget(&clip).unwrap();
        let exact = retargeter.with_exact_limbs(true).retarget(&clip).unwrap();
        let slide = |clip: &Clip| {
            let path: Bounds = (0..=100)
                .map(|step| target.at(&sampled(clip, step as f32 / 50.0), "ankle", 0))
                .collect();
            path.size().length() / target.build.leg()
        };
        assert!(
            slide(&planted) < 0.005 && slide(&exact) > 0.05,
            "{} {}",
            slide(&planted),
            slide(&exact)
        );
        let shin = |person: &Person, clip: &Clip| {
            let pose = sampled(clip, 0.6);
            (person.at(&pose, "ankle", 0) - person.at(&pose, "knee", 0)).normalize()
        };
        assert_near!(shin(&target, &exact), shin(&source, &clip), 1e-3);
        for node in target.model.skeleton().depth_first() {
            assert_near!(
                sampled(&planted, 2.0).model_position(node),
                sampled(&planted, 0.0).model_position(node),
                1e-3
            );
        }
    }
}

#[test]
fn hands_meet_if_that_is_asked_for() {
    let rng = &mut Rng::with_seed(3);
    let source = Person::new(&STILL_WRIST, AVERAGE, rng);
    let target = Person::new(
        &TWISTS_IN_LINE,
        Build {
            shoulder_width: 0.28,
            ..AVERAGE
        },
        rng,
    );
    let clapping = |landmark: &str, side: usize, time: f32| {
        let turn = |angle: f32| {
            Some(Quat::from_rotation_y(
                angle * time / 2.0 * [-1.0, 1.0][side],
            ))
        };
        match landmark {
            "arm" => turn(FRAC_PI_2),
            "elbow" => turn(FRAC_PI_2 + 0.52),
            _ => None,
        }
    };
    let (clip, retargeter) = (
        source.perform(clapping, |_, _| Vec3::ZERO),
        Retargeter::new(&source.model, &target.model).unwrap(),
    );
    let apart = retargeter.retarget(&clip).unwrap();
    let joined = retargeter.with_hands_meeting(true).retarget(&clip).unwrap();
    let gap = |person: &Person, clip: &Clip, time: f32| {
        let pose = sampled(clip, time);
        person
            .at(&pose, "wrist", 0)
            .distance(person.at(&pose, "wrist", 1))
    };
    assert!((gap(&target, &joined, 2.0) - gap(&source, &clip, 2.0)).abs() < 0.01);
    assert!(gap(&target, &apart, 2.0) > gap(&source, &clip, 2.0) + 0.15);
    assert_eq!(gap(&target, &joined, 1.0), gap(&target, &apart, 1.0));
}

#[cfg(feature = "gltf")]
#[test]
fn the_mannequins_walk_carries_a_stout_person_by_his_root_on_still_feet() {
    let library = import::mannequin().into_model();
    let person = Person::new(&RIGIFY_WHOLE, STOUT, &mut Rng::with_seed(4));
    let walk = Retargeter::new(&library, &person.model)
        .unwrap()
        .retarget(library.clip("WalkTravel").unwrap())
        .unwrap();
    let (root, steps) = (person.model.skeleton().find("root").unwrap(), 60);
    let poses = Vec::from_iter(
        (0..=steps).map(|step| sampled(&walk, walk.duration() * step as f32 / steps as f32)),
    );
    let stride = poses[steps].model_position(root).z;
    assert!(stride > person.build.leg(), "{stride}");
    let speeds = poses.windows(2).map(|pair| {
        person
            .at(&pair[0], "ankle", 0)
            .distance(person.at(&pair[1], "ankle", 0))
    });
    assert!(
        speeds
            .filter(|&speed| speed < 0.02 * stride / steps as f32)
            .count()
            > steps / 6
    );
    assert!(
        poses
            .iter()
            .all(|pose| person.lowest(pose, &["ankle", "toes"]).abs() < 0.012)
    );
}
