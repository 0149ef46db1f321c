//! Moving ground, capsules, walls and falls.

use super::*;

#[test]
fn feet_go_with_a_cart_a_lift_and_a_turntable() {
    let decks: [fn(f32) -> Transform; 3] = [
        |time| Transform::from_translation(Vec3::X * 2.0 * time),
        |time| Transform::from_translation(Vec3::Y * (2.0 * time).sin()),
        |time| {
            Transform::new(Vec3::X * 3.0, Quat::from_rotation_y(0.8 * time), Vec3::ONE)
                * Transform::from_translation(Vec3::NEG_X * 3.0)
        },
    ];
    for deck in decks {
        let (mut character, mut watcher) =
            (spawned(walker(&FORWARD)), Watcher::new(&MANNEQUIN, FLAT));
        for frame in 1..300_u16 {
            let [before, now] = [frame - 1, frame].map(|frame| deck(f32::from(frame) * DT));
            character.carry(Transform::from_affine(
                now.to_affine() * before.to_affine().inverse(),
            ));
            character.steer(now.rotation * Vec3::Z * f32::from(frame > 120), None);
            character.update(DT, |ray| {
                Some(rigging::GroundHit::new(
                    ray.origin.with_y(now.translation.y),
                    Vec3::Y,
                ))
            });
            watcher.see(
                character.pose(),
                now.to_affine().inverse() * character.placement().to_affine(),
            );
            assert!(
                frame != 120 || (watcher.figures().footfalls == 0 && watcher.figures().drag < 0.1)
            );
        }
        assert_believable("a deck", &watcher.figures());
    }
}

#[test]
fn it_stays_near_a_capsule_that_starts_at_once_and_hits_a_wall() {
    let (mut character, mut watcher) =
        (spawned(walker(&FORWARD)), Watcher::new(&MANNEQUIN, STAIRS));
    let (mut capsule, mut sum) = (Vec3::ZERO, Transform::IDENTITY);
    for _ in 0..420 {
        let velocity = Vec3::Z * 1.3 * f32::from(capsule.z < 5.2);
        capsule += velocity * DT;
        // A capsule's round bottom rides over stairs as on a ramp.
        capsule.y = ((capsule.z - 1.85) * 0.17 / 0.3).clamp(0.0, 8.0 * 0.17);
        character.follow(capsule.as_dvec3(), velocity, None);
        character.advance(DT).apply(&mut sum);
        character.stand(cast(STAIRS));
        character.evaluate(cast(STAIRS));
        watcher.see(character.pose(), character.placement());
        assert!(
            character.placement().translation.distance(capsule) < 0.301
                && character.position().z < 5.28
        );
    }
    assert_near!(sum.translation, character.placement().translation, 1e-3);
    assert!(character.placement().translation.distance(capsule) < 0.06);
    assert_believable("a capsule", &watcher.figures());
}

#[test]
fn held_back_by_a_wall_it_stands_or_slides_along_and_then_goes_on() {
    for (wanted, follows) in [
        (Vec3::Z * 1.3, false),
        (Vec3::Z * 3.0, true),
        (Vec3::new(1.0, 0.0, 2.0), false),
    ] {
        let (mut character, mut watcher) =
            (spawned(walker(&FORWARD)), Watcher::new(&MANNEQUIN, FLAT));
        for frame in 0..300_u16 {
            if follows {
                let capsule = (wanted * DT * f32::from(frame)).min(Vec3::splat(1.5));
                character.follow(capsule.as_dvec3(), wanted, None);
            } else {
                character.steer(wanted, None);
            }
            character.advance(DT);
            character.set_position(character.position().min(DVec3::new(1e3, 1e3, 1.5)));
            character.evaluate(cast(FLAT));
            if frame > 200 {
                watcher.see(character.pose(), character.placement());
                assert!(
                    character
                        .feet()
                        .all(|foot| (foot.heel.z - 1.45).abs() < 0.25),
                    "{wanted}"
                );
                assert_near!(character.velocity(), wanted.with_z(0.0), 0.05);
            }
        }
        assert_believable("at a wall", &watcher.figures());
        assert_eq!(watcher.figures().footfalls > 0, wanted.x > 0.0);
        drive(
            &mut character,
            FLAT,
            &[(2.0, [wanted.x, wanted.z], None)],
            |_| (),
        );
        assert_near!(character.velocity(), wanted, 0.01);
    }
}

#[test]
fn a_jump_and_a_fall_off_a_ledge_leave_the_hips_with_the_body() {
    const LEDGE: Ground = |at| if at.z < 5.0 { 0.0 } else { -2.0 };
    for fade in [DT, 0.1] {
        let mut character = spawned(walker(&FORWARD));
        let hips = MANNEQUIN.skeleton().find("hips").unwrap();
        let (mut capsule, mut velocity, mut weight, mut heights) =
            (Vec3::ZERO, Vec3::Z * 1.4, 1.0_f32, Vec::new());
        for frame in 0..330 {
            velocity.y = if frame == 90 {
                4.5
            } else {
                velocity.y - 9.8 * DT
            };
            capsule += velocity * DT;
            let is_grounded = capsule.y <= LEDGE(capsule);
            if is_grounded {
                (capsule.y, velocity.y) = (LEDGE(capsule), 0.0);
            }
            weight = (weight + if is_grounded { DT } else { -DT } / fade).clamp(0.0, 1.0);
            character.set_foot_weight(weight);
            character.follow(capsule.as_dvec3(), velocity, None);
            character.update(DT, cast(LEDGE));
            let place = character.placement().translation;
            assert!(place.y > LEDGE(place) - 1e-4, "frame {frame}");
            assert!(weight > 0.0 || character.feet().all(|foot| !foot.is_planted));
            heights.push(character.pose().model_position(hips).y);
        }
        let fastest = heights
            .array_windows()
            .map(|[a, b]| (b - a).abs())
            .fold(0.0, f32::max);
        println!("{fade}: {fastest}");
        assert!(fastest < 0.08, "{fade}: {fastest}");
    }
}
