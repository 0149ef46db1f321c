//! Motion matching.

mod cuts;
mod databases;
mod graphs;
mod motion;

use std::sync::{Arc, LazyLock};

use sinew::animator::{EventKind, Layer, Machine, Motion};
use sinew::glam::{Quat, Vec3};
use sinew::locomotion::Database;
use sinew::retarget::{Humanoid, Retargeter};
use sinew::*;

use crate::course::*;
use crate::locomotion::{ALL, DT, Stick, assert_believable, drive, saved, spawned, walker};
use crate::tailor::MANNEQUIN;

static HUMANOID: LazyLock<Humanoid> = LazyLock::new(|| Humanoid::detect(&MANNEQUIN).unwrap());
/// How far a capture's soles are above its floor.
const HOVER: f32 = 0.04;

/// As a studio gives it: a T pose first, far from the origin, facing any way, over the floor, and with no root.
fn capture(name: &str, stick: &[Stick]) -> Clip {
    let mut actor = spawned(walker(&ALL));
    let studio = Transform::new(
        Vec3::new(3.0, HOVER, -2.0),
        Quat::from_rotation_y(2.0),
        Vec3::ONE,
    );
    let (skeleton, mut poses) = (MANNEQUIN.skeleton(), vec![t_pose()]);
    let hips = skeleton.find("hips").unwrap();
    drive(&mut actor, FLAT, stick, |actor| {
        let mut pose = actor.pose().clone();
        let world = (studio * actor.placement()).to_affine() * pose.model_transform(hips);
        pose.set_model_transform(hips, world);
        poses.push(pose);
    });
    clip_of(name, &poses)
}

fn clip_of(name: &str, poses: &[Pose]) -> Clip {
    let times: Arc<[f32]> = (0..poses.len()).map(|key| key as f32 * DT).collect();
    let channels = (0..poses[0].skeleton().node_count()).flat_map(|node| {
        let locals = || poses.iter().map(move |pose| pose.local(node));
        let moves = Vec::from_iter(locals().flat_map(|own| own.translation.to_array()));
        let turns = Vec::from_iter(locals().flat_map(|own| own.rotation.to_array()));
        [(Property::Translation, moves), (Property::Rotation, turns)]
            .map(|(property, values)| Channel::new(node, property, times.clone(), values))
    });
    Clip::new(name, poses[0].skeleton(), channels).unwrap()
}

fn t_pose() -> Pose {
    let mut pose = Pose::new(MANNEQUIN.skeleton());
    for (side, way) in [("left", Vec3::X), ("right", Vec3::NEG_X)] {
        let [arm, hand] =
            ["UpperArm", "Hand"].map(|bone| HUMANOID.node(&format!("{side}{bone}")).unwrap());
        let now = (pose.model_position(hand) - pose.model_position(arm)).normalize();
        pose.set_model_rotation(
            arm,
            Quat::from_rotation_arc(now, way) * pose.model_rotation(arm),
        );
    }
    pose
}

/// It only ever turns left, so turns to the right need its mirror image.
static TAKES: LazyLock<[Clip; 2]> = LazyLock::new(|| {
    let walking = [
        (3.0, [0.0, 0.0], None),
        (3.0, [0.0, 1.3], None),
        (2.5, [1.3, 0.0], None),
        (2.0, [0.0, 0.0], None),
        (2.0, [0.0, 0.0], Some(Vec3::NEG_Z)),
        (2.5, [0.0, -1.0], None),
        (3.0, [0.2, 1.3], None),
        (2.0, [0.0, 0.0], None),
    ];
    let running = [
        (1.0, [0.0, 0.0], None),
        (3.0, [0.0, 3.3], None),
        (2.5, [3.0, 0.0], None),
        (3.0, [-3.0, -0.3], None),
        (2.0, [0.0, 0.0], None),
    ];
    [capture("walking", &walking), capture("running", &running)]
});

fn asset_of(model: &Model, takes: &[Clip]) -> Asset {
    let model = model
        .clone()
        .without_clips()
        .with_clips(takes.to_vec())
        .unwrap();
    let humanoid = Humanoid::detect(&model).unwrap();
    let database = Database::builder(&humanoid).takes(takes).build().unwrap();
    Asset::new(model).with_database(database)
}

static CAPTURED: LazyLock<Asset> = LazyLock::new(|| asset_of(&MANNEQUIN, &*TAKES));
/// All of the mannequin's own clips, with its jump, its wave and its attacks.
static OWN: LazyLock<Asset> = LazyLock::new(|| asset_of(&MANNEQUIN, MANNEQUIN.clips()));

fn matched(asset: &Asset) -> Character {
    spawned(CharacterDef::builder(asset.clone()))
}

fn playing(character: &Character) -> &str {
    let take = character.match_trace().unwrap().playing.take;
    character
        .definition()
        .database()
        .unwrap()
        .takes()
        .nth(take)
        .unwrap()
        .name
}

const TOUR: [Stick; 7] = [
    (1.0, [0.0, 0.0], None),
    (2.5, [0.0, 1.3], None),
    (2.0, [-1.2, 0.0], None),
    (2.5, [2.8, 0.5], None),
    (2.0, [0.0, 0.0], None),
    (2.0, [0.0, 0.0], Some(Vec3::NEG_Z)),
    (2.0, [0.0, -0.5], None),
];
