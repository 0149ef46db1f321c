use sinew::animator::{Layer, Motion};
use sinew::detail::Tier;
use sinew::documents::GraphFile;
use sinew::glam::{Quat, Vec3};
use sinew::*;

use super::*;
use crate::assert_near;
use crate::course::{FLAT, HILL, cast};
use crate::locomotion::{DT, saved, spawned};
use crate::support::counting::assert_steady;

fn place(character: &Character, socket: &str) -> Vec3 {
    character.socket(socket).unwrap().translation.into()
}

#[test]
fn a_second_hand_stays_on_a_hilt_through_any_blend_on_any_body() {
    for model in [
        ACTOR.clone(),
        rebuilt([0.75, 0.8, 1.6]),
        rebuilt([1.3, 1.2, 0.8]),
    ] {
        let definition = CharacterDef::builder(model)
            .socket(
                "hilt",
                "rightPalm",
                Transform::from_translation(Vec3::new(0.03, -0.1, 0.0)),
            )
            .socket("palm", "leftPalm", Transform::IDENTITY)
            .hold("grip", "palm", "hilt")
            .feet()
            .look_at(1.0)
            .detail([Tier::new(10.0, 4)])
            .build()
            .unwrap();
        let mut set = Characters::new();
        let mirrored = Transform::new(
            Vec3::new(20.0, 0.0, 2.0),
            Quat::from_rotation_y(1.0),
            Vec3::new(-1.0, 1.0, 1.0),
        );
        let ids = [Transform::from_translation(Vec3::Z * 1.5), mirrored]
            .map(|own| set.spawn(&definition, own));
        for state in ["Guard", "Chop", "Slash", "Run", "Idle", "Chop"] {
            ids.iter()
                .for_each(|&id| set[id].animator_mut().cross_fade(state, 0.4).unwrap());
            set[ids[0]].look_at(Vec3::new(4.0, 1.0, 3.0));
            for _ in 0..50 {
                set.update(DT, Vec3::ZERO, cast(HILL));
                for [hilt, palm] in
                    ids.map(|id| ["hilt", "palm"].map(|name| set[id].socket(name).unwrap()))
                {
                    let errors = (
                        hilt.translation.distance(palm.translation),
                        degrees_between(hilt, palm),
                    );
                    assert!(errors.0 < 1e-3 && errors.1 < 0.5, "{state}: {errors:?}");
                }
            }
        }
    }
}

#[test]
fn a_hand_leaves_its_hilt_smoothly_to_reach_for_a_transform() {
    let builder = scene::swordsman(&ACTOR).limb("left", "leftPalm").socket(
        "palm",
        "leftPalm",
        Transform::IDENTITY,
    );
    let (mut hero, mut jolts) = (spawned(builder), Jolts::default());
    hero.set_placement(Transform::new(
        Vec3::X,
        Quat::from_rotation_y(0.5),
        Vec3::splat(1.2),
    ));
    let target = hero.placement()
        * Transform::new(
            Vec3::new(0.4, 1.0, 0.7),
            Quat::from_rotation_z(1.0),
            Vec3::ONE,
        );
    for frame in 0..=60_u8 {
        hero.reach(
            "left",
            target,
            0.5 - 0.5 * (f32::from(frame) * 3.0).to_radians().cos(),
        )
        .unwrap();
        hero.update(DT, cast(FLAT));
        jolts.see(hero.pose(), hero.placement());
    }
    assert!(jolts.largest() < 0.012, "{}", jolts.largest());
    assert_near!(hero.socket("palm").unwrap(), target.to_affine(), 2e-3);
    let before = saved(&hero);
    hero.reach(
        "left",
        Transform {
            rotation: Quat::NAN,
            ..target
        },
        0.5,
    )
    .unwrap();
    assert_eq!(saved(&hero), before);
}

#[test]
fn a_hand_lands_on_a_ledge_stays_there_and_lets_go() {
    let others = [ACTOR.clone(), rebuilt([0.85, 0.9, 1.2])];
    for (model, height, dt) in others
        .iter()
        .flat_map(|own| [(own, 1.15, DT), (own, 0.7, DT), (own, 1.6, 0.1)])
    {
        let builder =
            || scene::person(model, "Idle").socket("palm", "rightPalm", Transform::IDENTITY);
        let (mut hero, mut other, mut jolts) =
            (spawned(builder()), spawned(builder()), Jolts::default());
        let ledge = Transform::new(
            Vec3::new(0.4, height, 1.5),
            Quat::from_rotation_y(0.4),
            Vec3::ONE,
        );
        hero.set_limb_warp_target("reach", "right", ledge).unwrap();
        hero.animator_mut().perform("lean").unwrap();
        for frame in 1..=(3.5 / dt) as u16 {
            hero.update(dt, cast(FLAT));
            jolts.see(hero.pose(), hero.placement());
            if frame == 8 {
                other.restore(&saved(&hero)).unwrap();
            } else if frame > 8 {
                other.update(dt, cast(FLAT));
            }
            if (0.901..2.0).contains(&(f32::from(frame) * dt)) {
                assert_near!(place(&hero, "palm"), ledge.translation, 2e-3);
                assert_near!(hero.placement().rotation, ledge.rotation, 1e-3);
            }
        }
        assert!(
            place(&hero, "palm").distance(ledge.translation) > 0.3 && saved(&hero) == saved(&other)
        );
        assert!(
            dt > DT || jolts.largest() < 0.03,
            "{height}: {}",
            jolts.largest()
        );
    }
}

#[test]
fn a_foot_lands_on_a_step_and_lets_go_when_the_target_is_taken_away() {
    let builder = CharacterDef::builder(ACTOR.clone())
        .feet()
        .limb("foot", "rightFoot")
        .socket("ankle", "rightFoot", Transform::IDENTITY);
    let lunge = Motion::clip("Lean")
        .window(0.0..0.65, "step")
        .root_motion(animator::RootMotionSource::new("root"));
    let mut hero =
        spawned(builder.graph(|graph| graph.layer(Layer::new("body", lunge.once())).build()));
    let step = Transform::from_translation(Vec3::new(-0.3, 0.4, 1.2));
    hero.set_limb_warp_target("step", "foot", step).unwrap();
    assert_steady(60, |_| hero.update(DT, cast(FLAT)));
    assert_near!(place(&hero, "ankle"), step.translation, 2e-3);
    hero.set_warp_target("step", None).unwrap();
    hero.update(DT, cast(FLAT));
    assert_near!(place(&hero, "ankle"), step.translation, 0.01);
    (0..20).for_each(|_| hero.update(DT, cast(FLAT)));
    assert!(place(&hero, "ankle").y < 0.15);
}

#[test]
fn a_file_sets_up_the_same_and_a_wrong_one_says_where() {
    let defined = |rig: &str| {
        let file = GraphFile::from_json(format!(
            r#"{{"sinew_graph": 2, "rig": {{"sockets": {{"hilt": "rightPalm"}}, {rig}}}}}"#
        ))?;
        CharacterDef::builder(MANNEQUIN.clone()).file(&file).build()
    };
    let in_code = CharacterDef::builder(MANNEQUIN.clone())
        .socket("hilt", "rightPalm", Transform::IDENTITY)
        .hold("grip", "leftPalm", "hilt")
        .joint_stiffness("hips", 4.0)
        .joint_limit("chest", rigging::JointLimit::cone(0.2, 0.1));
    let limbs = r#""limbs": {"grip": {"end": "leftPalm", "holds": "hilt"}}"#;
    let whole = defined(&format!(
        r#"{limbs}, "full_body": {{"stiffness": {{"hips": 4}}, "limits": {{"chest": {{"swing": 0.2, "twist": 0.1}}}}}}"#
    ));
    assert_eq!(
        whole.as_ref().unwrap().hash(),
        in_code.build().unwrap().hash()
    );
    assert_ne!(
        whole.unwrap().hash(),
        defined(&format!(r#"{limbs}, "full_body": true"#))
            .unwrap()
            .hash()
    );
    for (rig, says) in [
        (
            r#""limbs": {"grip": {"end": "leftPalm", "holds": "hlit"}}"#,
            r#"nearest is "hilt""#,
        ),
        (
            r#""limbs": {"grip": {"end": "rightPalm", "holds": "hilt"}}"#,
            "it carries the socket",
        ),
        (
            r#""limbs": {"grip": "leftPlam"}"#,
            r#"nearest is "leftPalm""#,
        ),
        (r#""limbs": {"nod": "head"}"#, "only `full_body` moves"),
        (
            r#""full_body": {"limits": {"chest": {"swing": 1}}}"#,
            "rig.full_body.limits.chest: it needs either",
        ),
        (
            r#""full_body": {"stiffness": {"chest": 0}}"#,
            "at least 0.01",
        ),
        (r#""ties": [["hand.L", "hand.R"]]"#, "rig.ties[0]"),
    ] {
        let error = defined(rig).unwrap_err().to_string();
        assert!(error.contains(says), "{error}");
    }
}
