//! Creatures: their anatomy, their clips on each other, their gaits and their ragdolls.

pub mod beast;
mod gaits;

use beast::*;
use sinew::glam::Vec3;
use sinew::ragdoll::{Ragdoll, RagdollOptions};
use sinew::retarget::{Anatomy, Creature, Retargeter};
use sinew::rigging::{FullBody, Goal};
use sinew::*;

use crate::assert_near;
use crate::support::rigs::sampled;
use crate::tailor::{MANNEQUIN, reexported};

#[test]
fn the_spine_the_neck_the_tail_and_any_legs_are_found_by_shape() {
    for beast in ALL.map(Beast::new) {
        for model in [beast.model.clone(), reexported(&beast.model, false)] {
            let Anatomy::Creature(found) = Asset::new(model.clone()).anatomy().unwrap() else {
                panic!("{} is taken for a person", beast.build.prefix)
            };
            assert_eq!(Vec::from_iter(found.legs()), beast.legs);
            assert_eq!(
                [found.spine(), found.neck()].concat(),
                [&beast.spine[..], &beast.neck].concat()
            );
            assert_eq!(
                (found.tail(), found.neck().last()),
                (&beast.tail[..], beast.neck.last())
            );
            assert_near!(found.forward(), Vec3::Z);
            assert_eq!(
                Creature::from_json(&model, found.to_json())
                    .unwrap()
                    .to_json(),
                found.to_json()
            );
        }
    }
    assert!(matches!(
        Asset::new(MANNEQUIN.clone()).anatomy(),
        Ok(Anatomy::Humanoid(_))
    ));
}

#[test]
fn a_bone_map_names_chains_which_a_cooked_file_keeps() {
    let wolf = Beast::new(WOLF).model;
    let named = Creature::from_json(&wolf, include_str!("../stored/v2.bones.json")).unwrap();
    assert_eq!((named.tail(), named.legs().len()), (&[][..], 2));
    let asset = Asset::new(wolf.clone()).with_creature(&named).unwrap();
    let read = cooked::Reader::new()
        .read(&cooked::to_bytes(&asset).unwrap())
        .unwrap();
    let definition = CharacterDef::builder(read).feet().build().unwrap();
    assert_eq!(
        Character::new(&definition, Transform::IDENTITY)
            .feet()
            .count(),
        2
    );

    for (keys, says) in [
        (
            r#""legs": [["a11", "a12"]]"#,
            "legs[0]: a leg is two or three bones",
        ),
        (
            r#""legs": [["a12", "a11", "a13"]]"#,
            r#""a11" does not hang from "a12""#,
        ),
        (
            r#""neck": ["a5"], "tail": ["a5"]"#,
            r#""a5" is named twice"#,
        ),
        (r#""spine": ["a1x"]"#, r#"nearest is "a1"#),
        (r#""offsets": {"a5": [0, 900, 0]}"#, "from -360 to 360"),
    ] {
        let error = Creature::from_json(&wolf, format!(r#"{{"sinew_bones": 2, {keys}}}"#))
            .unwrap_err()
            .to_string();
        assert!(error.contains(says), "{error}");
    }
    let snake = Model::new(&crate::support::rigs::chain(12), Vec::new(), Vec::new()).unwrap();
    let error = CharacterDef::builder(snake)
        .feet()
        .build()
        .unwrap_err()
        .to_string();
    assert!(error.contains(r#"under "legs" in a bone map"#), "{error}");
}

#[test]
fn any_animal_walks_with_any_others_clips_in_its_own_build() {
    let all = ALL.map(Beast::new);
    for (source, target) in all
        .iter()
        .flat_map(|source| all.iter().map(move |target| (source, target)))
    {
        let (retargeter, height) = (
            Retargeter::new(&source.model, &target.model).unwrap(),
            target.build.height,
        );
        let rest = Pose::new(target.model.skeleton());
        for clip in source.model.clips() {
            let (own, what) = (
                retargeter.retarget(clip).unwrap(),
                format!("{} of {} on {height}", clip.name(), source.build.height),
            );
            let (mut before, mut speeds) = (None, Vec::new());
            for key in 0..=30_u8 {
                let pose = sampled(&own, own.duration() * f32::from(key) / 30.0);
                assert!(
                    target.tear(&pose) < 2e-3,
                    "{what} tears by {}",
                    target.tear(&pose)
                );
                // It carries its back and its head as it does at rest.
                for node in [target.spine[0], target.neck[target.neck.len() - 1]] {
                    let shift =
                        (pose.model_position(node) - rest.model_position(node)).length() / height;
                    assert!(shift < 0.15, "{what}: {shift}");
                }
                let soles = target.soles(&pose);
                assert!(
                    soles
                        .as_flattened()
                        .iter()
                        .all(|corner| corner.y > -0.005 * height),
                    "{what} sinks"
                );
                for (now, before) in soles.iter().zip(before.iter().flatten()) {
                    let [now, before]: [Vec3; 2] = [now[0], (before as &[Vec3; 4])[0]];
                    speeds.extend(
                        (now.y.max(before.y) < 0.001 * height).then(|| (now - before).z / height),
                    );
                }
                before = Some(soles);
            }
            // All paws that are down move as one ground does.
            speeds.sort_by(f32::total_cmp);
            assert!(
                speeds.len() > 7 * target.legs.len(),
                "{what} has {} contacts",
                speeds.len()
            );
            let spread = speeds[speeds.len() * 9 / 10] - speeds[speeds.len() / 10];
            assert!(spread < 0.003, "{what} slides by {spread}");
        }
    }
}

#[test]
fn knees_and_tails_stay_out_of_the_floor_as_it_lies_down_or_rears() {
    let [horse, wolf] = [HORSE, WOLF].map(Beast::new);
    let retargeter = Retargeter::new(&horse.model, &wolf.model).unwrap();
    let (skeleton, hips) = (horse.model.skeleton(), horse.spine[0]);
    for (drop, pitch) in [(1.0, 0.0), (0.7, -0.9), (0.8, -1.2)] {
        let rest = Pose::new(skeleton);
        let mut frame = rest.model_transform(hips);
        frame.translation.y -= drop;
        frame.matrix3 = glam::Mat3A::from_rotation_x(pitch) * frame.matrix3;
        let above = skeleton.parent(hips).map(|own| rest.model_transform(own));
        let local = Transform::from_affine(above.unwrap_or_default().inverse() * frame);
        let channels = [
            Channel::translations(hips, [(0.0, local.translation)]),
            Channel::rotations(hips, [(0.0, local.rotation)]),
        ];
        let clip = Clip::new("Lie", skeleton, channels).unwrap();
        let pose = sampled(&retargeter.retarget(&clip).unwrap(), 0.0);
        for &joint in wolf.legs.iter().flatten().chain(&wolf.tail) {
            let height = pose.model_position(joint).y;
            assert!(height > -0.01, "joint {joint} is at {height} with {pitch}");
        }
        let [base, tip] = [wolf.tail[0], wolf.tail[3]].map(|joint| pose.model_position(joint));
        assert!(tip.z < base.z);
    }
}

#[test]
fn an_offset_turns_a_creatures_bone() {
    let [wolf, horse] = [WOLF, HORSE].map(Beast::new);
    let head_with = |offsets: &str| {
        let target = Creature::from_json(
            &horse.model,
            format!(r#"{{"sinew_bones": 2, "offsets": {{{offsets}}}}}"#),
        )
        .unwrap();
        let retargeter =
            Retargeter::between_creatures(&Creature::detect(&wolf.model).unwrap(), &target);
        let pose = sampled(&retargeter.retarget(&wolf.model.clips()[0]).unwrap(), 0.0);
        pose.model_position(horse.neck[1]) - pose.model_position(horse.neck[0])
    };
    assert_near!(
        head_with(r#""a5": [30, 0, 0]"#),
        head_with("").rotate_x(30_f32.to_radians()),
        1e-3
    );
}

#[test]
fn a_ragdoll_is_proposed_that_holds_together_within_its_limits() {
    for beast in ALL.map(Beast::new) {
        let mut ragdoll = Ragdoll::of_creature(
            &Creature::detect(&beast.model).unwrap(),
            RagdollOptions::default(),
        )
        .unwrap();
        assert!((ragdoll.bodies().iter().map(|body| body.mass).sum::<f32>() - 70.0).abs() < 0.01);
        for body in ragdoll.bodies() {
            let parent = body.joint.map(|joint| ragdoll.bodies()[joint.parent].mass);
            assert!(parent.is_none_or(|parent| body.mass < 4.01 * parent));
        }
        let has_body = |node: &usize| ragdoll.bodies().iter().any(|body| body.node == *node);
        assert!(
            beast
                .legs
                .iter()
                .all(|leg| leg[..leg.len() - 1].iter().all(has_body))
        );
        for time in [0.0, 0.2, 0.35] {
            let pose = sampled(beast.model.clip("Walk").unwrap(), time);
            ragdoll.track(&pose, Transform::IDENTITY, 0.0);
            crate::ragdolls::assert_jointed(&ragdoll, beast.build.prefix);
            let bodies = Vec::from_iter(ragdoll.targets().iter().map(|target| target.transform));
            let mut written = Pose::new(beast.model.skeleton());
            ragdoll.write(&mut written, Transform::IDENTITY, |body| {
                (bodies[body], 1.0)
            });
            // Joints without a body stay at rest, as some of the tail's do.
            assert!(beast.tear(&written) < 0.02, "{}", beast.tear(&written));
            beast.legs.iter().flatten().for_each(|&joint| {
                assert_near!(
                    written.model_position(joint),
                    pose.model_position(joint),
                    0.02
                )
            });
        }
    }
}

#[test]
fn it_lowers_its_head_to_a_goal_and_keeps_its_paws() {
    for beast in [WOLF, HORSE, PIG].map(Beast::new) {
        let (rest, head) = (
            Pose::new(beast.model.skeleton()),
            beast.neck[beast.neck.len() - 1],
        );
        let (mut pose, way) = (
            rest.clone(),
            Vec3::new(0.1, -0.3, 0.05) * beast.build.height,
        );
        let miss = FullBody::new(&Creature::detect(&beast.model).unwrap()).solve(
            &mut pose,
            &[Goal::new(head, rest.model_position(head) + way)],
        );
        assert!(miss < 2e-3 && beast.tear(&pose) < 1e-3, "{miss}");
        for (now, before) in beast
            .soles(&pose)
            .as_flattened()
            .iter()
            .zip(beast.soles(&rest).as_flattened())
        {
            assert_near!(*now, *before, 2e-3);
        }
    }
}

/// The file may change only until it is released. `SINEW_RECORD` writes it again.
#[test]
fn a_cooked_animal_keeps_its_chains_and_its_ties() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/characters/stored/v2.animal.sinew"
    );
    let wolf = Beast::new(WOLF);
    let chains = [0, 1]
        .map(|leg| rigging::SpringChain::new(wolf.legs[leg][2..].to_vec(), Default::default()));
    let springs = rigging::Springs::new(wolf.model.skeleton(), chains).unwrap();
    let creature =
        Creature::from_json(&wolf.model, r#"{"sinew_bones": 2, "tail": ["a7", "a8"]}"#).unwrap();
    let asset = |springs| {
        Asset::new(wolf.model.clone())
            .with_creature(&creature)
            .unwrap()
            .with_springs(springs)
            .unwrap()
    };
    let tied = asset(
        springs
            .clone()
            .with_ties([0, 1].map(|leg| wolf.legs[leg][2]))
            .unwrap(),
    );
    let hash = |bytes: &[u8]| {
        let asset = cooked::Reader::new().read(bytes).unwrap();
        CharacterDef::builder(asset).build().unwrap().hash()
    };
    let [bytes, untied] = [tied, asset(springs)].map(|own| cooked::to_bytes(&own).unwrap());
    assert_ne!(hash(&bytes), hash(&untied));
    if std::env::var_os("SINEW_RECORD").is_some() {
        std::fs::write(path, bytes).unwrap();
    }
    assert!(
        matches!(cooked::load(path).unwrap().anatomy(), Ok(Anatomy::Creature(own)) if own.tail() == [7, 8])
    );
}
