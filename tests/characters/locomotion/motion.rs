//! The motion itself: on any rig and ground, at any rate, and with the rest of a character.

use super::*;

fn with_clips_of_mannequin(model: Model) -> Model {
    let retargeter = Retargeter::new(&MANNEQUIN, &model).unwrap();
    let clips = MANNEQUIN
        .clips()
        .iter()
        .map(|clip| retargeter.retarget(clip).unwrap());
    model.without_clips().with_clips(clips).unwrap()
}

/// Its feet hang from the root, as IK controls do.
fn with_loose_feet() -> Model {
    let (rest, mut nodes) = (Pose::new(MANNEQUIN.skeleton()), nodes(MANNEQUIN.skeleton()));
    for (index, node) in nodes
        .iter_mut()
        .enumerate()
        .filter(|(_, node)| node.name.starts_with("foot."))
    {
        (node.parent, node.rest) = (
            MANNEQUIN.skeleton().find("root").ok(),
            Transform::from_affine(rest.model_transform(index)),
        );
    }
    let (skeleton, skin) = (Skeleton::new(nodes).unwrap(), &MANNEQUIN.skins()[0]);
    let skin = Skin::new(
        &skeleton,
        skin.joints()
            .iter()
            .enumerate()
            .map(|(joint, &node)| (node, skin.offset(joint))),
    )
    .unwrap();
    Model::new(&skeleton, vec![skin], MANNEQUIN.parts().to_vec()).unwrap()
}

#[test]
fn feet_keep_to_any_ground_on_rigs_of_any_form() {
    let there_and_stop = [
        (0.5, [0.0, 0.0], None),
        (7.5, [0.0, 1.25], None),
        (1.5, [0.0, 0.0], None),
    ];
    let turns = [
        (2.0, [0.0, 3.0], None),
        (2.0, [0.0, -3.0], None),
        (2.0, [0.4, 0.0], None),
        (1.5, [0.0, 0.0], None),
    ];
    let models = [
        ("plain", MANNEQUIN.clone()),
        (
            "in centimetres",
            with_clips_of_mannequin(reexported(&MANNEQUIN, false)),
        ),
        ("loose feet", with_clips_of_mannequin(with_loose_feet())),
    ];
    for (rig, model) in models {
        let definition = CharacterDef::builder(model).gaits(FORWARD).build().unwrap();
        for (name, ground, stick) in [
            ("stairs", STAIRS, &there_and_stop[..]),
            ("hill", HILL, &there_and_stop),
            ("turns", FLAT, &turns),
        ] {
            let mut character = Character::new(&definition, Transform::IDENTITY);
            let figures = drive(&mut character, ground, stick, |own| {
                let place = own.placement().translation;
                assert!((place.y - ground(place)).abs() < 0.2);
            });
            assert_believable(&format!("{rig}, {name}"), &figures);
        }
    }
}

#[test]
fn it_travels_and_faces_as_asked_and_as_predicted() {
    for gaits in [&FORWARD[..], &ALL] {
        for (velocity, facing) in [
            ([0.0, 0.25], None),
            ([2.2, 0.0], None),
            ([0.0, -5.0], None),
            ([0.8, 0.8], Some(Vec3::Z)),
            ([-1.0, 0.0], Some(Vec3::Z)),
            ([0.0, -0.9], Some(Vec3::Z)),
        ] {
            let (mut character, wanted) = (
                spawned(walker(gaits)),
                Vec3::new(velocity[0], 0.0, velocity[1]),
            );
            character.steer(wanted, facing);
            let predicted = character.predict(2.0);
            drive(&mut character, FLAT, &[(2.0, velocity, facing)], |_| ());
            assert_near!(
                Affine3A::from(character.placement()),
                predicted.into(),
                2e-3
            );

            let (start, mut chest) = (character.placement().translation, Vec3::ZERO);
            let figures = drive(&mut character, FLAT, &[(3.0, velocity, facing)], |own| {
                let node = own.pose().skeleton().find("upper_chest").unwrap();
                chest += (own.placement() * own.pose().model_transform(node))
                    .transform_vector3(Vec3::Z)
                    .with_y(0.0);
            });
            assert_near!(
                (character.placement().translation - start) / 3.0,
                wanted,
                1e-3
            );
            assert_near!(character.velocity(), wanted, 1e-3);
            assert!(
                chest.angle_between(facing.unwrap_or(wanted)) < 0.25,
                "{velocity:?}: {chest}"
            );
            assert!(
                figures.drag < 5.0 && figures.sunk == 0.0 && figures.footfalls >= 3,
                "{velocity:?}: {figures:?}"
            );
        }
    }
}

#[test]
fn after_a_stop_or_a_turn_on_the_spot_it_stands_as_its_idle_does() {
    let idle = Vec::from_iter(spawned(walker(&FORWARD)).feet());
    for stick in [
        [(1.3, [0.0, 3.5], None), (3.0, [0.0, 0.0], None)],
        [
            (0.1, [0.0, 0.0], None),
            (3.0, [0.0, 0.0], Some(Vec3::NEG_Z)),
        ],
    ] {
        let mut character = spawned(walker(&FORWARD));
        let figures = drive(&mut character, FLAT, &stick, |_| ());
        assert_believable("settling", &figures);
        assert!(figures.footfalls >= 2);
        for (foot, own) in character.feet().zip(&idle) {
            assert!(
                foot.is_planted
                    && foot
                        .ball
                        .distance(character.placement().transform_point(own.ball))
                        < 0.08
            );
        }
        let later = drive(&mut character, FLAT, &[(5.0, [0.0, 0.0], None)], |_| ());
        assert!(later.footfalls == 0 && later.drag < 0.05, "{later:?}");
    }
}

#[test]
fn the_motion_is_the_same_at_30_60_and_144_frames_a_second() {
    let definition = walker(&ALL).build().unwrap();
    let [slow, usual, fast] = [30_u8, 60, 144].map(|rate| {
        let (mut character, mut path) =
            (Character::new(&definition, Transform::IDENTITY), Vec::new());
        character.update(0.0, cast(HILL));
        for (x, z) in [
            (0.0, 1.2),
            (0.0, 1.2),
            (1.0, 3.0),
            (-1.0, 0.0),
            (0.0, 0.0),
            (0.0, 0.0),
        ] {
            character.steer(Vec3::new(x, 0.0, z), None);
            for _ in 0..6 {
                (0..rate / 6).for_each(|_| character.update(f32::from(rate).recip(), cast(HILL)));
                let hips = character
                    .pose()
                    .model_position(character.pose().skeleton().find("hips").unwrap());
                path.push(
                    [character.placement().transform_point(hips)]
                        .into_iter()
                        .chain(character.feet().map(|foot| foot.ball))
                        .collect::<Vec<_>>(),
                );
            }
        }
        path
    });
    for other in [slow, fast] {
        let gaps = |point: usize| {
            other
                .iter()
                .zip(&usual)
                .map(|(a, b)| a[point].distance(b[point]))
                .fold(0.0, f32::max)
        };
        println!("hips {:.3}, feet {:.3}", gaps(0), gaps(1).max(gaps(2)));
        assert!(gaps(0) < 0.02 && gaps(1).max(gaps(2)) < 0.06);
    }
}

#[test]
fn footfalls_come_in_turn_as_feet_land_and_a_server_hears_the_same() {
    let (mut client, mut heard) = (spawned(walker(&ALL)), Vec::new());
    let mut server = client.clone();
    for frame in 0..400 {
        let steps = [&mut client, &mut server].map(|own| {
            own.steer(Vec3::Z * (0.5 + 0.005 * frame as f32), None);
            own.advance(DT);
            own.stand(cast(HILL));
            Vec::from_iter(
                own.animator()
                    .events()
                    .filter(|event| event.kind == EventKind::Custom)
                    .map(|event| event.name.to_owned()),
            )
        });
        client.evaluate(cast(HILL));
        assert!(steps[0] == steps[1] && server.position() == client.position());
        for name in &steps[0] {
            assert!(
                client
                    .feet()
                    .nth(usize::from(name == "rightFoot"))
                    .unwrap()
                    .is_planted
            );
            assert!(heard.last() != Some(name));
            heard.push(name.clone());
        }
    }
    assert!(heard.len() > 12, "{heard:?}");
}

#[test]
fn a_sprinter_does_not_crouch() {
    let (mut character, hips) = (
        spawned(walker(&FORWARD)),
        MANNEQUIN.skeleton().find("hips").unwrap(),
    );
    drive(&mut character, FLAT, &[(3.0, [0.0, 5.0], None)], |_| ());
    let figures = drive(&mut character, FLAT, &[(3.0, [0.0, 5.0], None)], |own| {
        assert!(own.pose().model_position(hips).y > 0.8)
    });
    assert_believable("sprint", &figures);
}

#[test]
fn an_action_that_travels_takes_over_and_one_on_the_arms_does_not() {
    let mut character = spawned(
        CharacterDef::builder(MANNEQUIN.clone()).file(
            &documents::GraphFile::from_json(include_str!(
                "../../../examples/game/player.graph.json"
            ))
            .unwrap(),
        ),
    );
    assert!(character.definition().graph().warnings().is_empty());
    let walk = [(1.5, [0.0, 1.25], None)];
    drive(&mut character, FLAT, &walk, |_| ());
    character.animator_mut().trigger("wave").unwrap();
    let start = character.position().z;
    assert_believable("waving", &drive(&mut character, FLAT, &walk, |_| ()));
    assert!((character.position().z - start - 1.875).abs() < 0.01);

    character.animator_mut().perform("dodge").unwrap();
    let start = character.position().z;
    let figures = drive(&mut character, FLAT, &[(0.6, [0.0, 1.25], None)], |_| ());
    assert!(
        character.position().z < start - 1.2 && figures.sunk == 0.0,
        "{figures:?}"
    );
    assert_believable("after a dodge", &drive(&mut character, FLAT, &walk, |_| ()));

    // A jump in place keeps its speed, and leaves the ground.
    character.animator_mut().trigger("jump").unwrap();
    let (start, mut highest) = (character.position().z, 0.0_f32);
    drive(&mut character, FLAT, &walk, |own| {
        highest = highest.max(own.feet().map(|foot| foot.tip.y).fold(1.0, f32::min))
    });
    assert!(
        highest > 0.15 && (character.position().z - start - 1.875).abs() < 0.02,
        "{highest}"
    );
}

#[test]
fn it_is_rolled_back_exactly_without_allocating_and_forged_bytes_do_no_harm() {
    let mut character = spawned(walker(&[&ALL[..], &["TurnLeft"]].concat()).look_at(1.0));
    let (mut twin, mut bytes) = (
        character.clone(),
        [Vec::with_capacity(1 << 14), Vec::with_capacity(1 << 14)],
    );
    twin.update(DT, cast(STAIRS));
    assert_steady(500, |frame| {
        let way =
            Quat::from_rotation_y(1.3 * (frame / 70) as f32 * f32::from(frame > 250)) * Vec3::Z;
        bytes[0].clear();
        character.save(&mut bytes[0]);
        if frame > 0 {
            twin.restore(&bytes[0]).unwrap();
        }
        for (own, bytes) in [&mut character, &mut twin].into_iter().zip(&mut bytes) {
            own.steer(
                way * 1.4 * f32::from(frame % 200 < 150),
                (frame > 350).then_some(Vec3::X),
            );
            own.update(DT, cast(STAIRS));
            bytes.clear();
            own.save(bytes);
        }
        assert!(frame == 0 || bytes[0] == bytes[1], "frame {frame}");
    });
    let bytes = saved(&character);
    println!("{} bytes", bytes.len());
    for place in 0..bytes.len() - 4 {
        let mut forged = bytes[..bytes.len() - 4].to_vec();
        forged[place] ^= 1 << (place % 8);
        forged.extend(crc32fast::hash(&forged).to_le_bytes());
        if twin.restore(&forged).is_ok() {
            (0..3).for_each(|_| twin.update(DT, cast(STAIRS)));
        }
    }
}

#[test]
fn senseless_steering_and_steps_leave_it_whole() {
    let mut character = spawned(walker(&ALL));
    let numbers = [
        0.0,
        1e-30,
        -1.0,
        0.016,
        3.0,
        1e9,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    let rng = &mut fastrand::Rng::with_seed(5);
    for _ in 0..600 {
        let mut any = || numbers[rng.usize(..numbers.len())];
        let (velocity, facing) = (
            Vec3::new(any(), any(), any()),
            Vec3::new(any(), any(), any()),
        );
        match any() {
            0.0 => character.follow(DVec3::X * f64::from(any().min(1e9)), velocity, facing),
            _ => character.steer(velocity, facing),
        }
        character.predict(any());
        character.update(any(), cast(STAIRS));
        assert!(character.feet().all(|foot| foot.ball.is_finite()));
        character.clone().restore(&saved(&character)).unwrap();
    }
    character.teleport(Transform::IDENTITY);
    drive(&mut character, FLAT, &[(3.0, [0.0, 1.0], None)], |_| ());
    character.teleport(Transform::IDENTITY);
    let first = drive(&mut character, FLAT, &[(0.5, [0.0, 1.0], None)], |_| ());
    assert!(first.sunk == 0.0 && first.knee_jolt < 3.0, "{first:?}");
    assert_believable(
        "afterwards",
        &drive(&mut character, FLAT, &[(2.0, [0.0, 1.0], None)], |_| ()),
    );
}

#[test]
fn a_giant_far_from_the_origin_walks_as_a_person_does_there() {
    let definition = walker(&FORWARD).build().unwrap();
    let [person, giant] = [(0.0, 1.0), (1e6, 3.0)].map(|(x, size)| {
        let mut character = Character::new(&definition, Transform::from_scale(Vec3::splat(size)));
        character.set_position(DVec3::X * x);
        character.steer(Vec3::new(1.0, 0.0, 0.5) * size, None);
        (0..200).for_each(|_| character.update(DT, cast(FLAT)));
        let toe = character
            .pose()
            .model_position(character.pose().skeleton().find("toe.L").unwrap());
        ((character.position() - DVec3::X * x).as_vec3() / size, toe)
    });
    assert_near!(giant.0, person.0, 1e-3);
    assert_near!(giant.1, person.1, 0.01);
}

#[test]
fn an_avatar_that_faces_back_in_its_file_goes_face_first_in_a_set_with_tiers() {
    let doll = Doll::legacy().load();
    let asset = doll
        .asset()
        .clone()
        .with_model(with_clips_of_mannequin(doll.model().clone()))
        .unwrap();
    for builder in [
        CharacterDef::builder(asset.clone()),
        CharacterDef::builder_as_stored(asset),
    ] {
        let tiers = [
            detail::Tier::new(1.0, 2),
            detail::Tier::new(2.0, 4).without_ik(),
        ];
        let (definition, mut set) = (
            builder.gaits(FORWARD).detail(tiers).build().unwrap(),
            Characters::new(),
        );
        let id = set.spawn(&definition, Transform::IDENTITY);
        set[id].steer(Vec3::X, None);
        (0..240).for_each(|_| set.update(DT, Vec3::ZERO, cast(FLAT)));
        assert_near!(set[id].placement().translation, Vec3::X * 3.67, 0.01);
        let at = |bone: &str| {
            set[id].placement().transform_point(
                set[id]
                    .pose()
                    .model_position(set[id].pose().skeleton().find(bone).unwrap()),
            )
        };
        assert!(at("leftUpperArm").z < at("rightUpperArm").z - 0.1);
    }
}

#[test]
fn a_reload_or_another_set_of_gaits_goes_on_in_step() {
    let define = |options: SteeringOptions| {
        let machine = Machine::new()
            .state("calm", Motion::gaits(["Idle", "Walk"]))
            .state("armed", Motion::gaits(ALL));
        let builder = CharacterDef::builder(MANNEQUIN.clone()).steering(options);
        builder.graph(|graph| {
            graph
                .layer(Layer::new("body", machine))
                .root_motion(RootMotionSource::new("root"))
                .build()
        })
    };
    let (mut character, mut watcher) = (
        spawned(define(SteeringOptions::default())),
        Watcher::new(&MANNEQUIN, FLAT),
    );
    character.steer(Vec3::Z * 1.6, None);
    for frame in 0..240 {
        match frame {
            80 => character.animator_mut().cross_fade("armed", 0.3).unwrap(),
            150 => {
                let other =
                    define(SteeringOptions::default().with_lean(0.5)).limb("hold", "leftHand");
                character.redefine(&other.build().unwrap(), 0.2).unwrap();
            }
            _ => {}
        }
        character.update(DT, cast(FLAT));
        watcher.see(character.pose(), character.placement());
    }
    assert_believable("changes", &watcher.figures());
}

#[test]
fn a_run_up_stairs_keeps_its_toes_out_of_the_risers() {
    for speed in [2.6, 3.0, 3.5] {
        let figures = drive(
            &mut spawned(walker(&FORWARD)),
            STAIRS,
            &[(5.2 / speed + 0.3, [0.0, speed], None)],
            |_| (),
        );
        println!("{speed}: {figures:.2?}");
        assert!(figures.sunk < 0.02, "{speed}");
    }
}

#[test]
fn on_the_level_the_hips_keep_the_heights_of_the_clip() {
    let hips = MANNEQUIN.skeleton().find("hips").unwrap();
    let span = |heights: &[f32]| {
        heights
            .iter()
            .fold([f32::MAX, f32::MIN], |[low, high], &y| {
                [low.min(y), high.max(y)]
            })
    };
    let (walk, mut pose) = (
        MANNEQUIN.clip("Walk").unwrap(),
        Pose::new(MANNEQUIN.skeleton()),
    );
    let own = Vec::from_iter((0..64).map(|frame| {
        walk.sample(frame as f32 * DT, &mut pose);
        pose.model_position(hips).y
    }));
    let definition = CharacterDef::builder(MANNEQUIN.clone())
        .gaits(["Idle", "Walk"])
        .build()
        .unwrap();
    let (mut character, mut steered) =
        (Character::new(&definition, Transform::IDENTITY), Vec::new());
    drive(
        &mut character,
        FLAT,
        &[(6.0, [0.0, 1.25], None)],
        |character| {
            steered.push(character.pose().model_position(hips).y);
        },
    );
    for (steered, own) in span(&steered[180..]).into_iter().zip(span(&own)) {
        assert!((steered - own).abs() < 0.015, "{steered} and {own}");
    }
}
