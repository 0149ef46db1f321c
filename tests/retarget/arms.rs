//! Arms that stay out of a body of another girth, and a bone map's offsets.

use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::retarget::Retargeter;

use crate::conventions::*;
use crate::people::*;
use crate::support::rigs::sampled;

/// The left arm hangs at this angle from straight down, and its forearm points forwards and so far inwards.
fn arm(hang: f32, inwards: f32) -> impl Fn(&str, usize, f32) -> Option<Quat> {
    move |landmark, side, _| match (landmark, side) {
        ("arm", 0) => Some(Quat::from_rotation_x(-0.2) * Quat::from_rotation_z(hang - 1.57)),
        ("elbow", 0) => Some(
            Quat::from_rotation_y(-inwards)
                * Quat::from_rotation_x(-1.2)
                * Quat::from_rotation_z(-1.57),
        ),
        _ => None,
    }
}

/// How far a point of the left arm is from the box of the trunk.
fn clearance(person: &Person, pose: &sinew::Pose, [from, to]: [&str; 2], share: f32) -> f32 {
    let point =
        person.at(pose, from, 0).lerp(person.at(pose, to, 0), share) - person.at(pose, "waist", 0);
    point.with_y(0.0).abs().max_element() - person.build.girth
}

fn pair(from: Build, to: Build) -> (Person, Person) {
    let rng = &mut Rng::with_seed(1);
    (
        Person::new(&PLAIN, from, rng),
        Person::new(&TWISTS_BESIDE, to, rng),
    )
}

#[test]
fn a_forearm_is_not_buried_in_a_stout_body() {
    let (source, target) = pair(
        AVERAGE,
        Build {
            girth: 0.24,
            ..STOUT
        },
    );
    for inwards in [0.0, 0.4] {
        let clip = source.perform(arm(0.0, inwards), |_, _| Vec3::ZERO);
        let least = |exact: bool| {
            let retargeter = Retargeter::new(&source.with_clip(&clip), &target.model)
                .unwrap()
                .with_exact_limbs(exact);
            let pose = sampled(&retargeter.retarget(&clip).unwrap(), 1.0);
            [0.0, 0.5, 1.0]
                .map(|share| clearance(&target, &pose, ["elbow", "wrist"], share))
                .into_iter()
                .fold(f32::MAX, f32::min)
        };
        assert!(
            least(true) < 0.005 && (0.015..0.06).contains(&least(false)),
            "{} {}",
            least(true),
            least(false)
        );
    }
}

#[test]
fn a_hand_that_rests_on_a_belly_rests_on_any() {
    let on_belly =
        |person: &Person, pose: &sinew::Pose| clearance(person, pose, ["wrist", "middle1"], 0.75);
    for (from, to) in [(0.1, 0.16), (0.16, 0.08)] {
        let (source, target) = pair(
            Build {
                girth: from,
                ..AVERAGE
            },
            Build {
                girth: to,
                ..AVERAGE
            },
        );
        let clips = (0..60_u8)
            .map(|step| source.perform(arm(0.2, f32::from(step) * 0.025), |_, _| Vec3::ZERO));
        let clip = clips
            .into_iter()
            .find(|clip| on_belly(&source, &sampled(clip, 1.0)) < 0.025)
            .unwrap();
        let gap = on_belly(&target, &sampled(&target.borrow(&source, &clip), 1.0));
        assert!((0.0..0.045).contains(&gap), "{to}: {gap}");
    }
}

#[cfg(feature = "json")]
#[test]
fn an_offset_turns_a_bone_and_all_that_it_carries() {
    use sinew::retarget::Humanoid;

    let (source, other) = pair(AVERAGE, STOUT);
    let (clip, map) = (
        source.perform(|_, _, _| None, |_, _| Vec3::ZERO),
        r#"{"sinew_bones": 2, "offsets": {"leftUpperArm": [0, 0, 20]}}"#,
    );
    for target in [&source, &other] {
        let mapped = Humanoid::from_json(&target.model, map).unwrap();
        assert!(mapped.to_json().contains(r#""leftUpperArm": [0, 0, 20]"#));
        let pose = sampled(
            &Retargeter::between(&Humanoid::detect(&source.model).unwrap(), &mapped)
                .retarget(&clip)
                .unwrap(),
            1.0,
        );
        let way = |side: usize| {
            (target.at(&pose, "wrist", side) - target.at(&pose, "arm", side)).normalize()
        };
        crate::assert_near!(way(0), Vec3::X.rotate_z(20_f32.to_radians()), 5e-3);
        crate::assert_near!(way(1), Vec3::NEG_X, 5e-3);
    }
}
