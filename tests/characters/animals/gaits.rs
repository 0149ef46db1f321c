use sinew::glam::Vec3;
use sinew::locomotion::{Role, propose_gaits};
use sinew::retarget::Creature;
use sinew::*;

use super::beast::*;
use crate::assert_near;
use crate::course::{FLAT, Ground, cast};
use crate::locomotion::{DT, saved, spawned};
use crate::support::counting::assert_steady;

fn steered(beast: &Beast) -> Character {
    spawned(
        CharacterDef::builder(beast.model.clone())
            .gaits(["Gallop", "Idle", "Walk"])
            .look_at(1.0),
    )
}

/// Each velocity is in heights a second, and lasts 2.5 s. Gives, in heights: how fast paws slide on the ground, how deep they sink,
/// and the largest change of the back's velocity in a frame.
fn drive(beast: &Beast, animal: &mut Character, ground: Ground, stick: &[[f32; 2]]) -> [f32; 3] {
    let (height, mut frames) = (beast.build.height, Vec::new());
    for &[x, z] in stick {
        animal.steer(Vec3::new(x, 0.0, z) * height, None);
        for _ in 0..150 {
            animal.update(DT, cast(ground));
            assert!(
                beast.tear(animal.pose()) < 0.02,
                "it tears by {}",
                beast.tear(animal.pose())
            );
            let to_world = |point: Vec3| animal.placement().transform_point(point);
            let soles = Vec::from_iter(
                beast
                    .soles(animal.pose())
                    .iter()
                    .map(|sole| sole.map(to_world)),
            );
            frames.push((
                soles,
                to_world(animal.pose().model_position(beast.spine[0])),
            ));
        }
    }
    let above = |point: Vec3| (point.y - ground(point)) / height;
    let (mut drag, mut depth, mut jolt) = (0.0, 0.0_f32, 0.0_f32);
    for [(_, first), (before, second), (now, third)] in frames.array_windows() {
        for (before, now) in before.iter().zip(now) {
            let down = before
                .iter()
                .zip(now)
                .filter(|(a, b)| above(**a).max(above(**b)) < 0.004);
            drag += down
                .map(|(a, b)| a.distance(*b))
                .reduce(f32::min)
                .unwrap_or(0.0)
                / (height * DT * (frames.len() * beast.legs.len()) as f32);
            depth = now
                .iter()
                .fold(depth, |depth, &corner| depth.max(-above(corner)));
        }
        jolt = jolt.max((first - 2.0 * second + third).length() / height);
    }
    println!("{height}: drag {drag:.3}, depth {depth:.3}, jolt {jolt:.4}");
    [drag, depth, jolt]
}

#[test]
fn gaits_are_measured_and_proposed() {
    for beast in ALL.map(Beast::new) {
        let creature = Creature::detect(&beast.model).unwrap();
        assert_eq!(propose_gaits(&creature, beast.model.clips()).len(), 3);
        for (name, speed) in [("Walk", 0.9), ("Gallop", 3.6)] {
            let Role::Gait(velocity) =
                Role::of(&creature, beast.model.clip(name).unwrap()).unwrap()
            else {
                panic!("{name} is no gait")
            };
            assert_near!(velocity / (speed * beast.build.height), Vec3::Z, 0.04);
        }
    }
    let error = CharacterDef::builder(Beast::new(PIG).model)
        .gaits(["Walk"])
        .build()
        .unwrap_err();
    assert!(error.to_string().contains("add an idle"), "{error}");
}

#[test]
fn it_starts_turns_changes_gait_and_stops_with_its_paws_planted() {
    let hill: Ground = |at| 0.3 * at.z + 0.15 * at.x;
    for (beast, ground) in ALL
        .into_iter()
        .flat_map(|own| [FLAT, hill].map(|ground| (Beast::new(own), ground)))
    {
        let mut animal = steered(&beast);
        let [drag, depth, jolt] = drive(
            &beast,
            &mut animal,
            ground,
            &[
                [0.0, 0.5],
                [1.0, 0.0],
                [3.5, 0.0],
                [0.0, -2.2],
                [0.0, 1.2],
                [0.0, 0.0],
            ],
        );
        assert!(drag < 0.05 && depth < 0.04 && jolt < 0.015);
        assert!(animal.feet().all(|foot| foot.is_planted));
    }
}

#[test]
fn it_goes_where_it_faces_at_the_speed_that_is_asked_and_backs_when_told_to() {
    let beast = Beast::new(WOLF);
    let mut animal = steered(&beast);
    let (wanted, mut footfalls) = (Vec3::new(-1.2, 0.0, -1.2), 0);
    animal.steer(wanted, None);
    let predicted = animal.predict(4.0);
    for _ in 0..240 {
        animal.update(DT, cast(FLAT));
        assert!(
            (animal.placement().rotation * Vec3::X)
                .dot(animal.velocity())
                .abs()
                < 1e-3
        );
        footfalls += animal
            .animator()
            .events()
            .filter(|event| event.name == "leftFoot")
            .count();
    }
    assert_near!(animal.velocity(), wanted, 0.01);
    assert_near!(animal.placement().translation, predicted.translation, 0.05);
    assert!((8..20).contains(&footfalls), "{footfalls}");

    animal.steer(wanted * -0.2, wanted);
    (0..180).for_each(|_| animal.update(DT, cast(FLAT)));
    assert_near!(animal.velocity(), wanted * -0.2, 0.01);
    assert_near!(
        animal.placement().rotation * Vec3::Z,
        wanted.normalize(),
        0.01
    );
}

#[test]
fn its_body_lies_along_a_slope_and_bends_into_a_turn() {
    let beast = Beast::new(HORSE);
    let between = |animal: &Character, from: usize, to: usize| {
        (animal.pose().model_position(to) - animal.pose().model_position(from)).normalize()
    };
    let slopes: [(Ground, [f32; 2]); 2] = [
        (|at| 0.4 * at.z, [0.3, 0.0]),
        (|at| 0.4 * at.x, [0.0, 0.12]),
    ];
    for (ground, least) in slopes {
        let mut animal = spawned(CharacterDef::builder(beast.model.clone()).feet());
        (0..60).for_each(|_| animal.update(DT, cast(ground)));
        let rises = [
            between(&animal, beast.legs[0][0], beast.legs[2][0]).y,
            between(&animal, beast.legs[1][0], beast.legs[0][0]).y,
        ];
        assert!(
            (0..2).all(|axis| (least[axis] - 0.01..least[axis] + 0.15).contains(&rises[axis])),
            "{rises:?}"
        );
        assert!(
            beast
                .soles(animal.pose())
                .as_flattened()
                .iter()
                .all(|&corner| (corner.y - ground(corner)).abs() < 0.005)
        );
    }
    let mut animal = steered(&beast);
    animal.steer(Vec3::X, None);
    (0..30).for_each(|_| animal.update(DT, cast(FLAT)));
    let [rear, front] =
        [0, 2].map(|joint| between(&animal, beast.spine[joint], beast.spine[joint + 1]).x);
    assert!(
        rear < -0.05
            && front > rear + 0.15
            && between(&animal, beast.neck[0], beast.neck[1]).x > 0.1,
        "{rear} {front}"
    );
}

#[test]
fn it_is_saved_and_allocates_nothing() {
    let beast = Beast::new(PIG);
    let (mut animal, mut other) = (steered(&beast), steered(&beast));
    animal.look_at(Vec3::new(3.0, 0.0, 3.0));
    let frame = |animal: &mut Character, frame: usize| {
        animal.steer(
            Vec3::Z.rotate_y(frame as f32 * 0.02) * (frame as f32 * 0.01),
            None,
        );
        animal.update(DT, cast(|at| 0.2 * at.x));
    };
    assert_steady(100, |index| frame(&mut animal, index));
    other.restore(&saved(&animal)).unwrap();
    (100..200).for_each(|index| {
        [&mut animal, &mut other]
            .into_iter()
            .for_each(|own| frame(own, index))
    });
    assert_eq!(saved(&animal), saved(&other));
}

#[test]
fn an_elbow_that_rests_straight_bends_the_way_that_its_clips_do() {
    let beast = Beast::new(WOLF);
    let (skeleton, [top, elbow, paw]) = (
        beast.model.skeleton(),
        beast.legs[2][..].try_into().unwrap(),
    );
    let (rest, mut nodes) = (Pose::new(skeleton), crate::tailor::nodes(skeleton));
    let straight = rest
        .model_position(elbow)
        .with_z(rest.model_position(top).z + 0.002);
    nodes[elbow].rest.translation = rest
        .model_transform(top)
        .inverse()
        .transform_point3(straight);
    nodes[paw].rest.translation = rest
        .model_transform(elbow)
        .inverse()
        .transform_vector3(rest.model_position(paw) - straight);
    let skeleton = Skeleton::new(nodes).unwrap();
    let clips = beast
        .model
        .clips()
        .iter()
        .map(|clip| Clip::new(clip.name(), &skeleton, clip.channels()).unwrap());
    let model = Model::new(&skeleton, Vec::new(), Vec::new())
        .unwrap()
        .with_clips(clips)
        .unwrap();
    let (mut pose, leg) = (
        Pose::new(&skeleton),
        rigging::TwoBone::of_creature(&Creature::detect(&model).unwrap())
            .find(|leg| leg.joints()[2] == paw)
            .unwrap(),
    );
    leg.solve(
        &mut pose,
        rest.model_position(paw) + Vec3::Y * 0.15,
        Default::default(),
    );
    assert!(pose.model_position(elbow).z < straight.z - 0.1);
}
