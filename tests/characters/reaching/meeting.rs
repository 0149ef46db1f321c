use sinew::animator::{ActionOptions, Layer, Motion};
use sinew::character::{CharacterBuilder, PairedAction};
use sinew::glam::{Quat, Vec3};
use sinew::*;

use super::*;
use crate::assert_near;
use crate::course::{FLAT, Ground, cast};
use crate::locomotion::{DT, saved};
use crate::support::counting::assert_steady;

fn handshake() -> PairedAction<'static> {
    PairedAction::new(["shake"; 2], "clasp", ["right"; 2])
}

/// It is steered, and its handshake plays at this speed.
fn friend(model: &Model, speed: f32) -> CharacterBuilder {
    let shake = Motion::clip("Shake")
        .window(0.8..2.2, "clasp")
        .speed(speed)
        .action_options(ActionOptions::default().with_blends(0.4, 0.4));
    CharacterDef::builder(model.clone())
        .graph(|graph| {
            graph
                .layer(Layer::new("body", Motion::gaits(["Idle", "Run"])))
                .action("shake", shake)
                .build()
        })
        .limb("right", "rightPalm")
        .socket("palm", "rightPalm", Transform::IDENTITY)
        .socket(
            "shoulder",
            "leftUpperArm",
            Transform::from_translation(Vec3::Y * 0.07),
        )
}

fn both(builders: [CharacterBuilder; 2], sizes: [f32; 2]) -> [Character; 2] {
    let places = [
        (Vec3::new(3.0, 0.0, 1.0), 0.3),
        (Vec3::new(3.7, 0.0, 1.9), -2.0),
    ];
    let definitions = builders.map(|own| own.build().unwrap());
    [0, 1].map(|index| {
        Character::new(
            &definitions[index],
            Transform::new(
                places[index].0,
                Quat::from_rotation_y(places[index].1),
                Vec3::splat(sizes[index]),
            ),
        )
    })
}

fn gap([first, second]: &[Character; 2], sockets: [&str; 2]) -> f32 {
    (first.socket(sockets[0]).unwrap().translation)
        .distance(second.socket(sockets[1]).unwrap().translation)
}

#[test]
fn palms_meet_whatever_the_sizes_the_clips_lengths_and_the_ground() {
    let (squat, slope): (_, Ground) = (rebuilt([0.75, 0.6, 1.3]), |at| 0.2 * at.x);
    for (other, sizes, ground, dt) in [
        (&*ACTOR, [1.0, 1.0], FLAT, DT),
        (&squat, [1.15, 0.7], FLAT, DT),
        (&ACTOR, [0.55, 1.1], slope, DT),
        (&squat, [1.0, 1.0], slope, 0.1),
    ] {
        let (mut both, mut jolts) = (
            both([friend(&ACTOR, 1.0), friend(other, 1.7)], sizes),
            [Jolts::default(), Jolts::default()],
        );
        // The first is still walking, and is told to go on.
        both[0].steer(Vec3::Z * 0.5, None);
        (0..20).for_each(|_| both.iter_mut().for_each(|own| own.update(DT, cast(ground))));
        let [first, second] = &mut both;
        first.pair(second, handshake()).unwrap();
        for frame in 1..=(4.0 / dt) as u16 {
            for (own, jolts) in both.iter_mut().zip(&mut jolts) {
                own.update(dt, cast(ground));
                jolts.see(own.pose(), own.placement());
            }
            if (0.801..2.2).contains(&(f32::from(frame) * dt)) {
                assert!(
                    gap(&both, ["palm"; 2]) < 3e-3,
                    "{sizes:?} {frame}: {}",
                    gap(&both, ["palm"; 2])
                );
                assert_near!(
                    both[0].placement().rotation * Vec3::Z,
                    both[1].placement().rotation * Vec3::NEG_Z,
                    1e-3
                );
            }
        }
        assert!(
            both.iter().all(|own| own.animator().action().is_none()) && both[0].velocity().z > 0.4
        );
        let jolts = jolts.map(|own| own.largest());
        assert!(
            dt > DT || jolts.iter().all(|&own| own < 0.04),
            "{sizes:?}: {jolts:?}"
        );
    }
}

#[test]
fn from_their_marks_they_need_not_move_and_a_socket_does_not_reach() {
    let mut both = both([friend(&ACTOR, 1.0), friend(&ACTOR, 1.0)], [1.0, 0.8]);
    let (pat, stood) = (
        PairedAction::new(["shake"; 2], "clasp", ["right", "shoulder"])
            .with_turn(0.0)
            .with_approach(1.0),
        both[1].position(),
    );
    let [first, second] = &mut both;
    let marks = first.marks(second, pat).unwrap();
    first.teleport(marks[0]);
    second.teleport(marks[1]);
    first.pair(second, pat).unwrap();
    (0..48).for_each(|_| both.iter_mut().for_each(|own| own.update(DT, cast(FLAT))));
    assert!(
        gap(&both, ["palm", "shoulder"]) < 5e-3,
        "{}",
        gap(&both, ["palm", "shoulder"])
    );
    (0..2).for_each(|index| {
        assert_near!(
            both[index].placement().to_affine(),
            marks[index].to_affine(),
            1e-3
        )
    });
    assert_near!(both[1].position(), stood, 1e-4);
}

#[test]
fn it_is_saved_carried_and_cancelled_and_allocates_nothing() {
    let definition = friend(&ACTOR, 1.0).build().unwrap();
    let mut set = Characters::new();
    let ids = [(0.0, 1.0), (1.2, 0.7)].map(|(z, size)| {
        set.spawn(
            &definition,
            Transform::new(Vec3::Z * z, Quat::IDENTITY, Vec3::splat(size)),
        )
    });
    assert!(set.get_both_mut([ids[0]; 2]).is_none());
    let cart = Transform::new(Vec3::X * 0.02, Quat::from_rotation_y(0.01), Vec3::ONE);
    let step = |set: &mut Characters| {
        set.iter_mut().for_each(|(_, own)| own.carry(cart));
        set.update(DT, Vec3::ZERO, cast(FLAT));
    };
    assert_steady(270, |frame| {
        if let Some([first, second]) = set.get_both_mut(ids).filter(|_| frame % 210 == 0) {
            first.pair(second, handshake()).unwrap();
        }
        step(&mut set);
    });
    let (mut other, mut bytes) = (Characters::new(), Vec::new());
    set.save(&mut bytes);
    other.define(&definition);
    other.restore(&bytes).unwrap();
    (0..30).for_each(|_| [&mut set, &mut other].into_iter().for_each(step));
    assert!(ids.iter().all(|&id| saved(&set[id]) == saved(&other[id])));
    assert!(gap(&ids.map(|id| set[id].clone()), ["palm"; 2]) < 3e-3);

    let (hero, mut jolts) = (&mut set[ids[1]], Jolts::default());
    for frame in 0..60 {
        if frame == 3 {
            hero.animator_mut().cancel_action(0.4);
        }
        hero.update(DT, cast(FLAT));
        jolts.see(hero.pose(), hero.placement());
    }
    assert!(
        jolts.largest() < 0.015 && hero.socket("palm").unwrap().translation.y < 0.65,
        "{}",
        jolts.largest()
    );
}

#[test]
fn a_wrong_pairing_changes_nothing() {
    let [mut first, mut second] = both([friend(&ACTOR, 1.0), friend(&ACTOR, -1.0)], [1.0; 2]);
    let (mut third, before) = (first.clone(), saved(&first));
    assert!(
        first
            .pair(&mut second, handshake())
            .unwrap_err()
            .to_string()
            .contains("does not play forwards")
    );
    for (paired, says) in [
        (
            PairedAction::new(["shake", "shakes"], "clasp", ["right"; 2]),
            r#"nearest is "shake""#,
        ),
        (
            PairedAction::new(["shake"; 2], "shake", ["right"; 2]),
            "is no window",
        ),
        (
            PairedAction::new(["shake"; 2], "clasp", ["right", "rihgt"]),
            r#"nearest is "right""#,
        ),
        (handshake().with_turn(f32::NAN), "not finite"),
    ] {
        let error = first.pair(&mut third, paired).unwrap_err().to_string();
        assert!(error.contains(says), "{error}");
    }
    assert!(saved(&first) == before && saved(&third) == before);
}
