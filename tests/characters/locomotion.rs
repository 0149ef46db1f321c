//! Characters that are steered.

use sinew::animator::{EventKind, Layer, Machine, Motion, RootMotionSource};
use sinew::character::CharacterBuilder;
use sinew::glam::{Affine3A, DVec3, Quat, Vec3};
use sinew::locomotion::{SteeringOptions, propose_gaits};
use sinew::retarget::{Humanoid, Retargeter};
use sinew::*;

use crate::assert_near;
use crate::course::*;
use crate::doll::Doll;
use crate::support::counting::assert_steady;
use crate::tailor::{MANNEQUIN, nodes, reexported};

const DT: f32 = 1.0 / 60.0;
const FORWARD: [&str; 3] = ["Run", "Idle", "Walk"];
const ALL: [&str; 6] = [
    "Idle",
    "WalkTravel",
    "RunTravel",
    "WalkBack",
    "StrafeLeft",
    "StrafeRight",
];

/// For so many seconds, a velocity as x and z, and perhaps a facing.
type Stick = (f32, [f32; 2], Option<Vec3>);

fn walker(gaits: &[&str]) -> CharacterBuilder {
    CharacterDef::builder(MANNEQUIN.clone()).gaits(gaits.iter().copied())
}

fn spawned(builder: CharacterBuilder) -> Character {
    Character::new(&builder.build().unwrap(), Transform::IDENTITY)
}

fn saved(character: &Character) -> Vec<u8> {
    let mut bytes = Vec::new();
    character.save(&mut bytes);
    bytes
}

fn drive(
    character: &mut Character,
    ground: Ground,
    stick: &[Stick],
    mut each: impl FnMut(&Character),
) -> Figures {
    let mut watcher = Watcher::new(character.definition().model(), ground);
    for &(seconds, [x, z], facing) in stick {
        character.steer(Vec3::new(x, 0.0, z), facing);
        for _ in 0..(seconds / DT).round() as usize {
            character.update(DT, cast(ground));
            watcher.see(character.pose(), character.placement());
            each(character);
        }
    }
    watcher.figures()
}

#[track_caller]
fn assert_believable(name: &str, figures: &Figures) {
    println!("{name}: {figures:.2?}");
    assert!(
        figures.drag < 5.0
            && figures.sunk < 0.02
            && figures.hip_jolt < 1.5
            && figures.knee_jolt < 7.0,
        "{name}"
    );
}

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

/// What a steered mannequin does from one moment to another, as a clip that travels.
fn performed(name: &str, stick: &[Stick], frames: std::ops::Range<usize>) -> Clip {
    let (mut poses, skeleton) = (Vec::new(), MANNEQUIN.skeleton());
    drive(&mut spawned(walker(&FORWARD)), FLAT, stick, |own| {
        poses.push((own.placement(), own.pose().clone()))
    });
    let (root, start) = (
        skeleton.find("root").unwrap(),
        poses[frames.start].0.translation,
    );
    let poses = &mut poses[frames];
    for (placement, pose) in poses.iter_mut() {
        pose.set_local(root, Transform::from_translation(-start) * *placement);
    }
    let times = Vec::from_iter((0..poses.len()).map(|key| key as f32 * DT));
    let channels = (0..skeleton.node_count()).flat_map(|node| {
        let locals = || poses.iter().map(|(_, pose)| pose.local(node));
        [
            Channel::new(
                node,
                Property::Translation,
                times.clone(),
                Vec::from_iter(locals().flat_map(|own| own.translation.to_array())),
            ),
            Channel::new(
                node,
                Property::Rotation,
                times.clone(),
                Vec::from_iter(locals().flat_map(|own| own.rotation.to_array())),
            ),
        ]
    });
    Clip::new(name, skeleton, channels).unwrap()
}

#[test]
fn clips_that_start_stop_and_turn_are_played_and_keep_their_feet_still() {
    let stick = [
        (0.3, [0.0, 0.0], None),
        (3.0, [0.0, 1.25], None),
        (2.0, [0.0, 0.0], None),
    ];
    let model = MANNEQUIN
        .clone()
        .with_clips([
            performed("Start", &stick, 0..120),
            performed("Stop", &stick, 140..300),
        ])
        .unwrap();
    let gaits = FORWARD
        .into_iter()
        .chain(["Stop", "TurnLeft", "Start", "TurnRight"]);
    let definition = CharacterDef::builder(model).gaits(gaits).build().unwrap();
    let (mut character, mut shown) = (Character::new(&definition, Transform::IDENTITY), Vec::new());
    let turns = [
        (2.0, [0.0, 0.0], Some(Vec3::X)),
        (2.0, [0.0, 0.0], Some(Vec3::new(-0.3, 0.0, 1.0))),
    ];
    let figures = drive(
        &mut character,
        FLAT,
        &[&stick[..], &turns].concat(),
        |own| {
            let trace = own.animator().trace();
            let clips = &trace.layers[0].states[0].clips;
            shown.extend(
                clips
                    .iter()
                    .filter(|clip| clip.weight > 0.9)
                    .map(|clip| clip.name.clone()),
            );
        },
    );
    shown.dedup();
    shown.retain(|name| name != "Idle");
    assert_eq!(shown, ["Start", "Walk", "Stop", "TurnLeft", "TurnRight"]);
    assert_believable("maneuvers", &figures);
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
fn an_action_that_travels_takes_over_and_one_on_the_arms_does_not() {
    let mut character = spawned(
        CharacterDef::builder(MANNEQUIN.clone()).file(
            &documents::GraphFile::from_json(include_str!("../../examples/game/player.graph.json"))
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
fn clips_that_cannot_serve_are_refused_by_name() {
    for (gaits, cause) in [
        (&["Walk", "Run"][..], "add an idle"),
        (&["Idle"], "walks or runs"),
        (&["Idle", "Wave", "Walk"], "\"Wave\" both stand still"),
        (&["Idle", "Walk", "WalkTravel"], "same speed"),
        (&["Idle", "Walk", "Dodge"], "\"Dodge\""),
        (&["Idle", "Walk", "Jump"], "\"Jump\""),
        (&["Idle", "Walk", "Slash"], "\"Slash\""),
        (&["Idle", "Wlak"], "\"Walk\""),
    ] {
        let error = walker(gaits).build().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = walker(&FORWARD)
        .steering(SteeringOptions::default().with_response(0.0))
        .build()
        .unwrap_err();
    assert!(error.to_string().contains("response"), "{error}");
}

#[test]
fn gaits_are_proposed_by_plain_names_and_else_by_measure() {
    let humanoid = Humanoid::detect(&MANNEQUIN).unwrap();
    let proposed = |names: &[(&str, &str)]| {
        let clips = Vec::from_iter(
            names
                .iter()
                .map(|(own, name)| MANNEQUIN.clip(own).unwrap().clone().with_name(name)),
        );
        Vec::from_iter(
            propose_gaits(&humanoid, &clips)
                .iter()
                .map(|clip| clip.name()),
        )
        .join(" ")
    };
    let styled = [
        ("Wave", "Idle_Talking"),
        ("WalkBack", "Crouch_Walk"),
        ("Idle", "Idle_Loop"),
        ("Walk", "Walking_A"),
        ("WalkTravel", "Walking_B"),
    ];
    assert_eq!(
        proposed(&[&styled[..], &[("Run", "Jog_Fwd"), ("Jump", "Run")]].concat()),
        "Idle_Loop Walking_A Jog_Fwd"
    );
    assert_eq!(
        proposed(&[("Slash", "a"), ("Run", "b"), ("Idle", "c"), ("Walk", "d")]),
        "c b d"
    );
    assert_eq!(proposed(&[("Walk", "Walk")]), "");
}

#[test]
fn a_clip_whose_toes_dip_into_the_floor_is_still_a_walk() {
    let (walk, hips) = (
        MANNEQUIN.clip("Walk").unwrap(),
        MANNEQUIN.skeleton().find("hips").unwrap(),
    );
    let mut channels = walk.channels();
    for channel in channels
        .iter_mut()
        .filter(|own| own.node == hips && own.property == Property::Translation)
    {
        let mut values = channel.values.to_vec();
        [5, 21]
            .into_iter()
            .for_each(|key| values[3 * key + 1] -= 0.09);
        channel.values = values;
    }
    let sloppy = Clip::new("Sloppy", MANNEQUIN.skeleton(), channels).unwrap();
    let definition = CharacterDef::builder(MANNEQUIN.clone().with_clips([sloppy]).unwrap())
        .gaits(["Idle", "Sloppy"]);
    let figures = drive(
        &mut spawned(definition),
        FLAT,
        &[(5.0, [0.0, 1.25], None)],
        |_| (),
    );
    assert!(
        (8..=11).contains(&figures.footfalls) && figures.sunk == 0.0,
        "{figures:?}"
    );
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
fn each_clip_is_told_for_what_it_is() {
    let humanoid = Humanoid::detect(&MANNEQUIN).unwrap();
    let role = |name: &str| {
        sinew::locomotion::Role::of(&humanoid, MANNEQUIN.clip(name).unwrap())
            .unwrap()
            .to_string()
    };
    assert_eq!(
        ["Idle", "TurnRight"].map(role),
        ["the idle", "a turn of 90° to the right"]
    );
    assert!(
        role("StrafeLeft").ends_with("m/s, 90° to the left")
            && role("WalkBack").ends_with("backwards")
    );
    let long = performed(
        "Long",
        &[(0.5, [0.0, 0.0], None), (12.0, [0.0, 0.0], Some(Vec3::X))],
        0..700,
    );
    assert!(
        sinew::locomotion::Role::of(&humanoid, &long)
            .unwrap_err()
            .to_string()
            .contains("trim it")
    );
}
