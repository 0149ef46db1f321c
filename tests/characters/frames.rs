//! One character's frame.

use sinew::animator::{Layer, RootMotionSource};
use sinew::character::{CharacterBuilder, EditPoint};
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::rigging::{FootLock, FootPlacement, GroundHit, TwoBone};
use sinew::*;

use crate::assert_near;
use crate::doll::Doll;
use crate::support::counting::{allocated_bytes, assert_steady};
use crate::tailor::MANNEQUIN;
use crate::window::braid::braid;
use crate::window::hills;

const DT: f32 = 1.0 / 60.0;

/// With a braid.
pub fn playing(clip: &'static str) -> CharacterBuilder {
    let asset = Asset::new(MANNEQUIN.clone()).wearing([&braid(MANNEQUIN.skeleton()).unwrap()]);
    CharacterDef::builder(asset.unwrap()).graph(|graph| {
        graph
            .layer(Layer::new("body", clip))
            .root_motion(RootMotionSource::new("root"))
            .build()
    })
}

fn spawned(builder: CharacterBuilder) -> Character {
    Character::new(&builder.build().unwrap(), Transform::IDENTITY)
}

fn at(character: &Character, joint: &str) -> Vec3 {
    let pose = character.pose();
    pose.model_position(pose.skeleton().find(joint).unwrap())
}

fn locals(pose: &Pose) -> Vec<Transform> {
    (0..pose.skeleton().node_count())
        .map(|node| pose.local(node))
        .collect()
}

fn saved(character: &Character) -> Vec<u8> {
    let mut bytes = Vec::new();
    character.save(&mut bytes);
    bytes
}

#[test]
fn a_frame_is_that_of_the_parts_in_their_order() {
    assert_frame_is_that_of_parts(
        |ray| Some(GroundHit::new(ray.origin.with_y(0.0), Vec3::Y)),
        1e-3,
    );
    // On a slope a character bends each leg once, and the two solvers do so in turn.
    assert_frame_is_that_of_parts(hills::cast, 0.03);
}

fn assert_frame_is_that_of_parts(ground: fn(Ray) -> Option<GroundHit>, tolerance: f32) {
    let mut character = spawned(playing("WalkTravel").feet());
    let definition = character.definition().clone();
    let skeleton = definition.model().skeleton();
    let legs = ["foot.L", "foot.R"].map(|foot| TwoBone::ending_at(skeleton, foot).unwrap());
    let mut lock = FootLock::new(skeleton, "hips", legs.clone())
        .unwrap()
        .with_soles_of(definition.model());
    let mut feet = FootPlacement::new(skeleton, "hips", legs)
        .unwrap()
        .with_soles_of(definition.model());
    let piece = braid(MANNEQUIN.skeleton()).unwrap();
    let mut avatar = Asset::new(MANNEQUIN.clone())
        .wearing([&piece])
        .unwrap()
        .avatar();
    let mut animator = Animator::new(definition.graph());
    let (mut pose, mut placement) = (Pose::new(skeleton), Transform::IDENTITY);
    for _ in 0..90 {
        character.update(DT, ground);
        animator.advance(DT).apply(&mut placement);
        animator.evaluate(&mut pose);
        lock.solve(&mut pose, placement, DT, Default::default());
        feet.solve(&mut pose, placement, DT, Default::default(), ground);
        avatar.update(&mut pose, placement, DT);
        assert_near!(character.placement().translation, placement.translation);
        for node in 0..skeleton.node_count() {
            assert_near!(
                character.pose().model_position(node),
                pose.model_position(node),
                tolerance
            );
        }
    }
}

#[test]
fn an_avatar_of_either_version_faces_forwards_with_its_face_eyes_and_hair_working() {
    let [current, legacy] = [Doll::current(), Doll::legacy()].map(|doll| {
        let import = doll.load();
        let happy = import
            .asset()
            .clone()
            .facing_forward()
            .unwrap()
            .avatar()
            .expression("happy")
            .unwrap();
        let mut character = spawned(CharacterDef::builder(import).look_at(1.0));
        character.evaluate(|_| None);
        let still = locals(character.pose());
        assert!(at(&character, "leftEye").z > 0.05 && at(&character, "leftHand").x > 0.2);

        character.set_expression("happy", 0.75).unwrap();
        assert!(
            character
                .set_expression("hapy", 1.0)
                .unwrap_err()
                .to_string()
                .contains("happy")
        );
        character.look_at(Vec3::new(3.0, 1.0, 0.5));
        for frame in 0..60_u8 {
            character.set_placement(Transform::from_translation(
                Vec3::Z * 0.02 * f32::from(frame),
            ));
            character.update(DT, |_| None);
        }
        assert_eq!(happy.shown_weight(character.pose()), 0.75);
        let moved = |name: &str| {
            let node = character.pose().skeleton().find(name).unwrap();
            character
                .pose()
                .local(node)
                .rotation
                .angle_between(still[node].rotation)
        };
        assert!(moved("head") > 0.2 && moved("leftEye") > 0.02);
        let springs = Doll::current().load().springs();
        assert!(
            springs
                .joints()
                .any(|joint| character.pose().local(joint) != still[joint])
        );
        at(&character, "leftEye")
    });
    assert_near!(current, legacy, 1e-4);
}

#[test]
fn the_head_eases_to_its_target_at_any_frame_rate_and_lets_go_of_one_behind() {
    let sight = |character: &Character| {
        let head = character.pose().skeleton().find("head").unwrap();
        character
            .pose()
            .model_transform(head)
            .transform_vector3(Vec3::Z)
    };
    let target = Vec3::new(30.0, 1.7, 30.0);
    let partway = [30_u8, 150].map(|rate| {
        let mut character = spawned(playing("Idle").look_at(1.2));
        character.evaluate(|_| None);
        character.look_at(target);
        let play = |character: &mut Character, fifths: u8| {
            for _ in 0..u16::from(rate / 5) * u16::from(fifths) {
                let before = sight(character);
                character.update(f32::from(rate).recip(), |_| None);
                assert!(sight(character).angle_between(before) * f32::from(rate) < 9.0);
            }
            sight(character)
        };
        let partway = play(&mut character, 1);
        assert!(play(&mut character, 5).angle_between(target.with_y(0.0)) < 0.02);
        character.look_at(Vec3::new(-30.0, 1.7, 30.0));
        assert!(play(&mut character, 5).x < -0.65);
        character.look_at(Vec3::new(1.0, 1.7, -30.0));
        assert!(play(&mut character, 5).z > 0.95);
        partway
    });
    assert!((0.2..0.65).contains(&partway[0].x));
    assert_near!(partway[0], partway[1], 0.01);
}

#[test]
fn a_socket_is_in_metres_under_an_armature_in_centimetres_and_takes_a_bones_name() {
    let old = MANNEQUIN.skeleton();
    let mut nodes = Vec::from_iter(
        (0..old.node_count())
            .map(|node| Node::new(old.name(node), old.parent(node), old.rest(node))),
    );
    nodes
        .iter_mut()
        .for_each(|node| node.rest.translation *= 100.0);
    nodes[0].rest.scale = Vec3::splat(0.01);
    let in_centimetres =
        Model::new(&Skeleton::new(nodes).unwrap(), Vec::new(), Vec::new()).unwrap();
    let placement = Transform::new(
        Vec3::new(1.0, 2.0, 3.0),
        Quat::from_rotation_y(1.0),
        Vec3::ONE,
    );
    let offset = Transform::from_translation(Vec3::Z * 0.1);
    let definition = CharacterDef::builder(in_centimetres).socket("grip", "rightHand", offset);
    let character = Character::new(&definition.build().unwrap(), placement);
    let hand = Pose::new(old).model_transform(old.find("hand.R").unwrap());
    assert_near!(character.socket("grip").unwrap(), placement * hand * offset);
    assert!(
        character
            .socket("grp")
            .unwrap_err()
            .to_string()
            .contains("grip")
    );
}

#[test]
fn far_from_the_origin_it_travels_and_swings_as_it_does_there() {
    let level = |ray: Ray| Some(GroundHit::new(ray.origin.with_y(0.0), Vec3::Y));
    let [near, far] = [0.0, 1e6].map(|start| {
        let mut character = spawned(playing("WalkTravel").feet());
        character.set_position(DVec3::Z * start);
        for _ in 0..120 {
            character.advance(DT);
            let mut placement = character.placement();
            placement.translation.y = 0.0;
            character.set_placement(placement);
            character.evaluate(level);
        }
        (
            character.position().z - start,
            ["braid 9", "foot.L", "foot.R"].map(|joint| at(&character, joint)),
        )
    });
    assert!(near.0 > 2.0 && (near.0 - far.0).abs() < 1e-6);
    (0..3).for_each(|joint| assert_near!(near.1[joint], far.1[joint], 1e-3));
}

#[test]
fn after_a_short_teleport_it_is_posed_as_one_that_starts_there() {
    let mut character = spawned(playing("RunTravel").feet().look_at(1.0));
    let mut fresh = character.clone();
    for _ in 0..40 {
        character.update(DT, hills::cast);
        fresh.advance(DT);
    }
    let there = character.placement()
        * Transform::new(Vec3::X * 0.2, Quat::from_rotation_y(0.5), Vec3::ONE);
    for own in [&mut character, &mut fresh] {
        own.look_at(Vec3::new(4.0, 1.0, 9.0));
        own.teleport(there);
        own.evaluate(hills::cast);
    }
    assert_eq!(locals(character.pose()), locals(fresh.pose()));
}

#[test]
fn a_server_has_no_pose_and_goes_where_a_client_does() {
    let mut client = spawned(playing("WalkTravel").feet());
    let before = allocated_bytes();
    let mut server = Character::new(client.definition(), Transform::IDENTITY);
    (0..100).for_each(|_| _ = server.advance(DT));
    assert!(
        allocated_bytes() - before < 1000,
        "{}",
        allocated_bytes() - before
    );
    (0..100).for_each(|_| client.update(DT, hills::cast));
    assert_eq!(server.position(), client.position());
    assert!(saved(&server).len() < 80);
}

#[test]
fn edits_come_before_the_feet_and_before_the_springs() {
    let step = |ray: Ray| Some(GroundHit::new(ray.origin.with_y(-0.2), Vec3::Y));
    let mut character = spawned(playing("Idle").feet());
    let skeleton = character.pose().skeleton().clone();
    let [hips, head] = ["hips", "head"].map(|name| skeleton.find(name).unwrap());
    let mut seen = Vec::new();
    character.evaluate_with(step, |point, pose| {
        seen.push((point, (10.0 * pose.model_position(hips).y).round()));
        if point == EditPoint::AfterIk {
            pose.set_local(
                head,
                Transform::from_translation(Vec3::X) * pose.local(head),
            );
        }
    });
    assert_eq!(
        seen,
        [(EditPoint::AfterSampling, 10.0), (EditPoint::AfterIk, 8.0)]
    );
    assert!(at(&character, "braid 9").x > 0.8);
}

#[test]
fn restoring_gives_the_pose_at_once_and_bad_bytes_change_nothing() {
    let mut character = spawned(playing("RunTravel").feet().look_at(1.0));
    character.look_at(Vec3::new(4.0, 1.0, 9.0));
    (0..20).for_each(|_| character.update(DT, hills::cast));
    let (bytes, pose) = (saved(&character), locals(character.pose()));
    (0..20).for_each(|_| character.update(DT, hills::cast));
    let later = saved(&character);

    // Each byte in turn is changed under a right checksum. What is taken must be fit to play on.
    for place in 0..bytes.len() - 4 {
        let mut forged = bytes[..bytes.len() - 4].to_vec();
        forged[place] ^= 1 << (place % 8);
        forged.extend(crc32fast::hash(&forged).to_le_bytes());
        let mut other = character.clone();
        match other.restore(&forged) {
            Ok(()) => other.update(DT, hills::cast),
            Err(_) => assert!(saved(&other) == later, "byte {place}"),
        }
    }
    let error = spawned(playing("RunTravel")).restore(&bytes).unwrap_err();
    assert!(error.to_string().contains("set-up"), "{error}");

    for mut own in [
        Character::new(character.definition(), Transform::IDENTITY),
        character,
    ] {
        own.restore(&bytes).unwrap();
        assert!(locals(own.pose()) == pose && saved(&own) == bytes);
        (0..20).for_each(|_| own.update(DT, hills::cast));
        assert!(saved(&own) == later);
    }
}

#[test]
fn a_reloaded_definition_goes_on_unseen_and_another_outfit_does_not_panic() {
    let mut character = spawned(playing("RunTravel").feet());
    (0..20).for_each(|_| character.update(DT, hills::cast));
    let mut reloaded = character.clone();
    reloaded
        .redefine(&playing("RunTravel").feet().build().unwrap(), 0.0)
        .unwrap();
    for own in [&mut character, &mut reloaded] {
        own.update(DT, hills::cast);
    }
    assert_near!(at(&reloaded, "braid 9"), at(&character, "braid 9"));

    let bald = CharacterDef::builder(MANNEQUIN.clone()).build().unwrap();
    reloaded.redefine(&bald, 0.2).unwrap();
    reloaded.update(DT, hills::cast);
    assert!(reloaded.pose().skeleton().find("braid 9").is_err());
    assert!(reloaded.position().z > 1.0);
}

#[test]
fn a_steady_frame_with_a_rollback_allocates_nothing() {
    let mut character = spawned(
        CharacterDef::builder(Doll::current().load())
            .feet()
            .look_at(1.0)
            .socket("hat", "head", Transform::IDENTITY),
    );
    let mut bytes = Vec::with_capacity(1 << 16);
    assert_steady(100, |frame| {
        character
            .set_expression("happy", 0.01 * frame as f32)
            .unwrap();
        character.look_at(Vec3::new(0.1 * frame as f32, 1.0, 2.0));
        character.update(DT, hills::cast);
        assert!(character.socket("hat").unwrap().is_finite());
        bytes.clear();
        character.save(&mut bytes);
        character.restore(&bytes).unwrap();
    });
}

#[test]
fn a_spine_and_a_face_that_hang_from_the_root_go_with_the_body() {
    let old = MANNEQUIN.skeleton();
    let rest = Pose::new(old);
    let [spine, head] = ["spine", "head"].map(|name| old.find(name).unwrap());
    let on_root =
        |name: &str, place: Vec3| Node::new(name, Some(0), Transform::from_translation(place));
    let mut nodes = Vec::from_iter((0..old.node_count()).map(|node| {
        let mut new = Node::new(old.name(node), old.parent(node), old.rest(node));
        new.morph_weights = rest.morph_weights(node).to_vec();
        new
    }));
    let nose = rest.model_position(head) + Vec3::new(0.0, 0.06, 0.08);
    nodes[spine] = on_root("spine", rest.model_position(spine));
    nodes.push(on_root("nose", nose));
    let skeleton = Skeleton::new(nodes).unwrap();
    let skin = &MANNEQUIN.skins()[0];
    let joints = (0..skin.joints().len()).map(|joint| (skin.joints()[joint], skin.offset(joint)));
    let skin = Skin::new(
        &skeleton,
        joints.chain([(old.node_count(), glam::Affine3A::from_translation(-nose))]),
    )
    .unwrap();
    let last = skin.joints().len() as u32 - 1;
    let model = Model::new(&skeleton, vec![skin], MANNEQUIN.parts().to_vec())
        .unwrap()
        .with_edited_meshes(|_, data| {
            for (position, set) in data.positions.iter().zip(&mut data.influences[0]) {
                if position.distance(nose) < 0.05 {
                    set.joints = [last; 4];
                }
            }
        });
    let mut character = spawned(CharacterDef::builder(model.unwrap()).feet().look_at(1.2));
    character.look_at(Vec3::new(5.0, 1.4, 2.0));
    character.evaluate(|ray| Some(GroundHit::new(ray.origin.with_y(-0.2), Vec3::Y)));
    assert_near!(
        at(&character, "spine"),
        rest.model_position(spine) - Vec3::Y * 0.2,
        1e-3
    );
    let on_head = character
        .pose()
        .model_transform(head)
        .transform_point3(nose - rest.model_position(head));
    assert!(on_head.x > 0.05);
    assert_near!(at(&character, "nose"), on_head);
}

#[test]
fn each_window_lands_on_its_own_target_in_the_world_through_a_push_and_a_rollback() {
    let vault = animator::Motion::clip("WalkTravel")
        .once()
        .window(0.1..0.4, "reach")
        .window(0.3..0.9, "land");
    let definition = CharacterDef::builder(MANNEQUIN.clone()).graph(|graph| {
        graph
            .layer(Layer::new("body", vault))
            .root_motion(RootMotionSource::new("root"))
            .build()
    });
    let definition = definition.build().unwrap();
    let place = |x: f32, z: f32, turn: f32| {
        Transform::new(Vec3::new(x, 0.0, z), Quat::from_rotation_y(turn), Vec3::ONE)
    };
    let targets = [
        ("reach", place(5.4, 0.5, 0.6)),
        ("land", place(6.0, 1.5, -0.3)),
    ];
    let mut character = Character::new(&definition, place(5.0, 0.0, 0.2));
    for (window, target) in targets {
        character.set_warp_target(window, target).unwrap();
    }
    assert!(
        character
            .set_warp_target("lnad", None)
            .unwrap_err()
            .to_string()
            .contains("land")
    );
    character.advance(0.2);
    character.set_position(character.position() + DVec3::X * 0.1);
    let mut other = Character::new(&definition, Transform::IDENTITY);
    other.restore(&saved(&character)).unwrap();
    for ((_, target), seconds) in targets.into_iter().zip([0.2, 0.5]) {
        for own in [&mut character, &mut other] {
            own.advance(seconds);
            assert_near!(glam::Affine3A::from(own.placement()), target.into(), 1e-3);
        }
    }

    // The animator alone keeps both goals too, until one is taken back.
    let mut character = Character::new(&definition, Transform::IDENTITY);
    for (window, target) in targets {
        assert!(
            character
                .animator_mut()
                .warp(definition.graph().event_id(window).unwrap(), target)
        );
    }
    character.restore(&saved(&character)).unwrap();
    character.set_warp_target("land", None).unwrap();
    character.advance(0.4);
    assert_near!(
        character.placement().translation,
        targets[0].1.translation,
        1e-3
    );
    character.advance(0.5);
    assert!(
        character
            .placement()
            .translation
            .distance(targets[1].1.translation)
            > 0.3
    );
}

/// As in a far tier, or after a hitch.
#[test]
fn held_feet_keep_up_with_a_walk_and_a_run_through_long_frames() {
    let file =
        documents::GraphFile::from_json(include_str!("../../assets/mannequin.graph.json")).unwrap();
    let definition = CharacterDef::builder(import::mannequin())
        .file(&file)
        .feet()
        .build()
        .unwrap();
    let floor = |ray: Ray| Some(GroundHit::new(ray.origin.with_y(0.0), Vec3::Y));
    for (speed, dt) in [1.25, 2.2, 3.0]
        .into_iter()
        .flat_map(|speed| [0.05, 0.1, 0.25, 0.5].map(|dt| (speed, dt)))
    {
        let mut character = Character::new(&definition, Transform::IDENTITY);
        character.animator_mut().set_float("speed", speed).unwrap();
        character.animator_mut().set_bool("moving", true).unwrap();
        character.advance(3.0);
        let mut plain = character.pose().clone();
        let foot = plain.skeleton().find("foot.L").unwrap();
        let mut furthest = 0.0_f32;
        for _ in 0..60 {
            character.update(dt, floor);
            character.animator().evaluate(&mut plain);
            furthest = furthest.max(
                plain
                    .model_position(foot)
                    .distance(character.pose().model_position(foot)),
            );
        }
        assert!(furthest < 0.25, "{furthest} m at {speed} m/s and {dt} s");
    }
}
