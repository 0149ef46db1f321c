//! Clips that the mannequin lacks. Each moves only the right hand, as a hurried artist's might.

use std::f32::consts::TAU;

use sinew::glam::{Quat, Vec3};
use sinew::retarget::Humanoid;
use sinew::rigging::{FullBody, Goal};
use sinew::{Channel, Clip, Error, Model, Pose, Transform};

/// From `hand.R` to the middle of a sword's grip, with the blade along +z.
pub const GRIP: Transform = Transform::new(
    Vec3::new(-0.038, -0.078, 0.0),
    Quat::from_xyzw(0.2517, -0.1763, -0.3447, 0.887),
    Vec3::ONE,
);

/// The mannequin's own, and `Guard`, `Chop`, `Lean` and `Shake`.
pub fn with_clips(model: Model) -> Result<Model, Error> {
    let (skeleton, solver) = (model.skeleton(), FullBody::new(&Humanoid::detect(&model)?));
    let (hand, root) = (skeleton.find("hand.R")?, skeleton.find("root")?);
    let (idle, slash) = (model.clip("Idle")?, model.clip("Slash")?);
    let at = |clip: &Clip, time: f32| {
        let mut pose = Pose::new(skeleton);
        clip.sample(time, &mut pose);
        pose
    };
    let with_hand = |mut pose: Pose, position: Vec3, rotation: Quat, weight: f32| {
        let goal = Goal::new(hand, position)
            .with_offset(GRIP.to_affine())
            .with_rotation(rotation)
            .with_weight(weight);
        solver.solve(&mut pose, &[goal]);
        pose
    };
    // From -1 for a blade that is down to 1 for one over the head.
    let sword = |pose: Pose, raised: f32| {
        let position = Vec3::new(-0.06, 1.17, 0.0)
            + Quat::from_rotation_x(-0.25 - 0.75 * raised) * Vec3::Z * (0.36 + 0.14 * raised.abs());
        with_hand(
            pose,
            position + Vec3::Y * (0.15 * raised.max(0.0)),
            Quat::from_rotation_x(-0.9 - raised),
            1.0,
        )
    };
    let clips = [
        baked("Guard", idle.duration(), |time| sword(at(idle, time), 0.0))?,
        baked("Chop", 1.6, |time| {
            sword(
                at(idle, 0.0),
                rise(time, 0.0, 0.55) - 1.7 * rise(time, 0.6, 0.85) + 0.7 * rise(time, 1.0, 1.6),
            )
        })?,
        baked("Lean", 3.0, |time| {
            // It takes the two steps of a slash, and stands between them.
            let mut pose = at(
                slash,
                0.57 * (time / 0.8).min(1.0) + 0.43 * ((time - 2.2) / 0.8).max(0.0),
            );
            for node in skeleton.subtree(skeleton.find("spine").unwrap_or(root)) {
                pose.set_local(node, at(idle, 0.0).local(node));
            }
            let rotation = Quat::from_rotation_y(1.4)
                * Quat::from_rotation_x(0.2)
                * Quat::from_rotation_z(-0.2);
            with_hand(
                pose,
                Vec3::new(-0.2, 1.15, 1.15),
                rotation,
                rise(time, 0.1, 0.9) - rise(time, 2.0, 2.7),
            )
        })?,
        baked("Shake", 3.0, |time| {
            let pump =
                0.035 * (rise(time, 0.9, 1.1) - rise(time, 1.9, 2.1)) * (2.5 * TAU * time).sin();
            let rotation = Quat::from_rotation_y(0.25) * Quat::from_rotation_x(-1.0);
            with_hand(
                at(idle, 0.0),
                Vec3::new(-0.05, 1.08 + pump, 0.42),
                rotation,
                rise(time, 0.1, 0.8) - rise(time, 2.2, 2.9),
            )
        })?,
    ];
    model.clone().with_clips(clips)
}

/// Smoothly from 0 to 1 between two times.
fn rise(time: f32, start: f32, end: f32) -> f32 {
    let share = ((time - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn baked(name: &str, seconds: f32, pose_at: impl Fn(f32) -> Pose) -> Result<Clip, Error> {
    let times = (0..=(seconds * 30.0).round() as u16).map(|key| f32::from(key) / 30.0);
    let poses = Vec::from_iter(times.map(|time| (time, pose_at(time))));
    let skeleton = poses[0].1.skeleton();
    let channels = skeleton.depth_first().flat_map(|node| {
        let keys = || {
            poses
                .iter()
                .map(move |(time, pose)| (*time, pose.local(node)))
        };
        [
            Channel::translations(node, keys().map(|(time, own)| (time, own.translation))),
            Channel::rotations(node, keys().map(|(time, own)| (time, own.rotation))),
        ]
    });
    Clip::new(name, skeleton, channels)
}
