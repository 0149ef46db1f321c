//! How a matched character moves.

use super::*;
use crate::support::counting::assert_steady;
use crate::tailor::reexported;

#[test]
fn raw_takes_and_a_games_own_clips_both_follow_the_stick_over_any_ground() {
    for (name, asset) in [("captured", &*CAPTURED), ("own", &*OWN)] {
        let (mut character, mut gaits) = (matched(asset), spawned(walker(&ALL)));
        assert_believable(name, &drive(&mut character, FLAT, &TOUR, |_| ()));
        drive(&mut gaits, FLAT, &TOUR, |_| ());
        assert!(character.position().distance(gaits.position()) < 1e-3);
        for ground in [STAIRS, HILL] {
            let stick = [(0.5, [0.0, 0.0], None), (9.0, [0.0, 1.1], None)];
            assert_believable(name, &drive(&mut matched(asset), ground, &stick, |_| ()));
        }
    }
}

#[test]
fn short_cuts_without_any_stand_walk_and_then_stand_still() {
    let cuts =
        [(0, 4.0), (0, 4.6), (0, 6.0), (0, 13.6), (1, 2.5), (1, 4.2)].map(|(take, start)| {
            TAKES[take]
                .trimmed(start..start + 1.3)
                .unwrap()
                .with_name(&format!("{start}"))
        });
    let asset = asset_of(&MANNEQUIN, &cuts);
    assert!(
        asset
            .database()
            .unwrap()
            .gaps()
            .contains(&"nothing stands still".to_owned())
    );
    let mut character = matched(&asset);
    assert_believable("cuts", &drive(&mut character, FLAT, &TOUR[..5], |_| ()));
    assert_eq!(
        drive(&mut character, FLAT, &[(5.0, [0.0; 2], None)], |_| ()).footfalls,
        0
    );
    let [left, right] = ["hand.L", "hand.R"].map(|name| {
        character
            .pose()
            .model_position(MANNEQUIN.skeleton().find(name).unwrap())
    });
    assert!(left.distance(right.with_x(-right.x)) < 0.01 && left.y < 1.1);
}

#[test]
fn without_a_walk_backwards_it_backs_away_in_even_steps() {
    let loops = ["Idle", "Walk"].map(|name| MANNEQUIN.clip(name).unwrap().clone());
    for asset in [&*CAPTURED, &asset_of(&MANNEQUIN, &loops)] {
        let (mut character, stick) = (matched(asset), |seconds| {
            [(seconds, [0.0, -1.0], Some(Vec3::Z))]
        });
        drive(&mut character, FLAT, &stick(2.0), |_| ());
        let (mut frame, mut footfalls) = (0, Vec::new());
        let figures = drive(&mut character, FLAT, &stick(6.0), |own| {
            frame += 1;
            let events = own.animator().events();
            footfalls.extend(
                events
                    .filter(|event| event.name.ends_with("Foot"))
                    .map(|_| frame),
            );
            let hips = own.pose().model_rotation(HUMANOID.node("hips").unwrap());
            assert!((hips * Vec3::Z).z > 0.9);
        });
        assert_believable("backwards", &figures);
        let is_even = |[a, b]: &[i32; 2]| (25..48).contains(&(b - a));
        assert!(
            footfalls.len() > 7 && footfalls.array_windows().all(is_even),
            "{footfalls:?}"
        );
    }
}

#[test]
fn takes_that_mostly_crouch_never_stand_up() {
    let [hips, spine, head] =
        ["hips", "spine", "head"].map(|name| MANNEQUIN.skeleton().find(name).unwrap());
    let stooping = |take: &Clip, upright: std::ops::Range<usize>| {
        let poses = (1..(take.duration() / DT) as usize).map(|frame| {
            let mut pose = t_pose();
            take.sample(frame as f32 * DT, &mut pose);
            let away = upright
                .start
                .saturating_sub(frame)
                .max(frame.saturating_sub(upright.end));
            let bend = Quat::from_axis_angle(
                pose.model_rotation(hips) * Vec3::X,
                (away as f32 / 20.0).min(1.0),
            );
            pose.set_model_rotation(spine, bend * pose.model_rotation(spine));
            pose
        });
        clip_of(take.name(), &Vec::from_iter(poses))
    };
    let takes = [stooping(&TAKES[0], 0..330), stooping(&TAKES[1], 100..240)];
    drive(
        &mut matched(&asset_of(&MANNEQUIN, &takes)),
        FLAT,
        &TOUR,
        |own| assert!(own.pose().model_position(head).y < 1.45, "{}", playing(own)),
    );
}

#[test]
fn at_any_steady_speed_it_neither_stalls_nor_jitters() {
    for (asset, speed) in [&*CAPTURED, &*OWN]
        .into_iter()
        .flat_map(|own| [0.3, 0.8, 1.4, 2.2, 3.5, 5.0].map(|speed| (own, speed)))
    {
        let (mut character, mut jumps, mut before) = (matched(asset), 0, None);
        drive(&mut character, FLAT, &[(2.0, [0.0, speed], None)], |_| ());
        let figures = drive(
            &mut character,
            FLAT,
            &[(6.0, [0.0, speed], None)],
            |character| {
                let trace = character.match_trace().unwrap();
                let (now, time) = (
                    (trace.playing.take, trace.playing.is_mirrored),
                    trace.playing.time,
                );
                jumps += before.replace((now, time)).map_or(0, |(last, then)| {
                    usize::from(last != now || (time - then).abs() > 0.05)
                });
                let hips = character
                    .pose()
                    .model_position(HUMANOID.node("hips").unwrap());
                assert!(trace.rate >= 0.59 && hips.y > 0.75, "{speed}: {hips}");
            },
        );
        assert_believable("steady", &figures);
        assert!(
            jumps <= figures.footfalls.max(16) && (6..=27).contains(&figures.footfalls),
            "{speed}: {jumps}, {figures:?}"
        );
    }
}

#[test]
fn it_never_plays_a_gesture_and_at_rest_stays_in_the_idle() {
    let (mut character, mut rng) = (matched(&OWN), fastrand::Rng::with_seed(4));
    for _ in 0..30 {
        let speed = [0.0, 0.5, 1.3, 3.3][rng.usize(..4)];
        let (x, z) = (6.3 * rng.f32()).sin_cos();
        drive(
            &mut character,
            FLAT,
            &[(0.3 + rng.f32(), [speed * x, speed * z], None)],
            |character| {
                let hand = character
                    .pose()
                    .model_position(HUMANOID.node("rightHand").unwrap());
                assert!(
                    hand.y < 1.45 && hand.z < 0.55,
                    "{} {hand}",
                    playing(character)
                );
            },
        );
    }
    drive(&mut character, FLAT, &[(3.0, [0.0; 2], None)], |_| ());
    let figures = drive(&mut character, FLAT, &[(12.0, [0.0; 2], None)], |own| {
        assert_eq!(playing(own), "Idle")
    });
    assert!(figures.footfalls == 0 && figures.drag < 0.01);
}

#[test]
fn the_mirror_image_of_a_course_gives_the_mirror_image_of_the_motion() {
    let [left, right] = [1.0, -1.0].map(|side| {
        let mut character = matched(&CAPTURED);
        let mut mirrored = 0;
        drive(
            &mut character,
            FLAT,
            &[(2.0, [0.0, 0.0], Some(Vec3::X * side))],
            |own| {
                let trace = own.match_trace().unwrap();
                mirrored += usize::from(
                    trace.playing.is_mirrored && (10.0..12.5).contains(&trace.playing.time),
                );
            },
        );
        mirrored
    });
    assert!(left == 0 && right > 20, "{left} {right}");
}

#[test]
fn a_rig_with_other_axes_units_and_handedness_moves_as_the_mannequin_does() {
    let course = |model: &Model, takes: &[Clip]| {
        let mut character = matched(&asset_of(model, takes));
        let humanoid = Humanoid::detect(model).unwrap();
        character.steer(Vec3::X * 1.3, None);
        Vec::from_iter((0..200).map(|_| {
            character.update(DT, cast(FLAT));
            ["head", "leftHand", "rightFoot", "hips"].map(|bone| {
                character
                    .pose()
                    .model_position(humanoid.node(bone).unwrap())
            })
        }))
    };
    let own = ["Idle", "WalkTravel"].map(|name| MANNEQUIN.clip(name).unwrap().clone());
    let expected = course(&MANNEQUIN, &own)[199];
    for mirrored in [false, true] {
        let other = reexported(&MANNEQUIN, mirrored);
        let retargeter = Retargeter::between(&HUMANOID, &Humanoid::detect(&other).unwrap());
        let found = course(
            &other,
            &own.each_ref()
                .map(|clip| retargeter.retarget(clip).unwrap()),
        );
        // Its steps may come at other times.
        let is_alike =
            |own: &[Vec3; 4]| own.iter().zip(expected).all(|(a, b)| a.distance(b) < 0.03);
        assert!(found[130..].iter().any(is_alike), "{mirrored}");
    }
}

#[test]
fn frames_of_any_length_and_wild_steering_leave_it_whole() {
    let (mut character, mut rng) = (matched(&CAPTURED), fastrand::Rng::with_seed(1));
    for _ in 0..1500 {
        let speed = [0.0, 1.0, 4.0, 1e5][rng.usize(..4)];
        let [way, facing] = [(); 2].map(|()| Vec3::new(rng.f32() - 0.5, 0.0, rng.f32() - 0.5));
        character.steer(way * speed, rng.bool().then_some(facing));
        character.update(
            [0.0, 1e-7, 0.007, 0.033, 0.25, 30.0, f32::NAN][rng.usize(..7)],
            cast(FLAT),
        );
        let head = character
            .pose()
            .model_position(HUMANOID.node("head").unwrap());
        assert!(head.is_finite() && head.length() < 2.5, "{head}");
    }
    drive(&mut character, FLAT, &[(6.0, [0.0; 2], None)], |_| ());
    assert_believable("afterwards", &drive(&mut character, FLAT, &TOUR, |_| ()));
}

#[test]
fn it_is_saved_in_few_bytes_replays_exactly_and_allocates_nothing() {
    let (mut character, mut gaits) = (matched(&CAPTURED), spawned(walker(&ALL)));
    for own in [&mut character, &mut gaits] {
        drive(
            own,
            STAIRS,
            &[(2.0, [0.0, 1.3], None), (0.3, [1.0, 1.0], None)],
            |_| (),
        );
    }
    let without_pose = |own: &Character| {
        let mut server = Character::new(own.definition(), Transform::IDENTITY);
        server.steer(Vec3::ONE, None);
        (0..50).for_each(|_| _ = server.advance(DT));
        saved(&server).len()
    };
    assert!(without_pose(&character) < without_pose(&gaits) + 48);

    let mut copy = matched(&CAPTURED);
    copy.restore(&saved(&character)).unwrap();
    let mut bytes = Vec::with_capacity(1 << 14);
    assert_steady(400, |frame| {
        for own in [&mut character, &mut copy] {
            own.steer(
                Vec3::X.rotate_y(frame as f32 / 40.0) * (frame / 100 % 3) as f32,
                None,
            );
            own.update(DT, cast(STAIRS));
        }
        bytes.clear();
        character.save(&mut bytes);
    });
    assert!(bytes == saved(&copy) && matched(&OWN).restore(&bytes).is_err());
}

#[test]
fn a_sets_characters_search_in_different_frames_and_move_as_they_would_alone() {
    let definition = CharacterDef::builder(OWN.clone()).build().unwrap();
    let mut set = Characters::new();
    let ids = Vec::from_iter((0..60).map(|_| set.spawn(&definition, Transform::IDENTITY)));
    let mut alone = set[ids[7]].clone();
    let mut walking = Vec::new();
    for frame in 0..60 {
        let velocity = Vec3::Z * 1.3 * f32::from(frame > 5);
        set.iter_mut()
            .for_each(|(_, own)| own.steer(velocity, None));
        set.update(DT, Vec3::ZERO, cast(FLAT));
        alone.steer(velocity, None);
        alone.update(DT, cast(FLAT));
        walking.push(set.iter().filter(|(_, own)| playing(own) != "Idle").count());
    }
    assert!(
        walking[59] == 60 && walking.array_windows().all(|[a, b]| b - a <= 14),
        "{walking:?}"
    );
    assert!((0..24).all(|node| alone.pose().local(node) == set[ids[7]].pose().local(node)));
}
