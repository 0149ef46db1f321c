use sinew::animator::{Layer, Machine, RootMotionSource};
use sinew::glam::{Quat, Vec3};
use sinew::retarget::Retargeter;
use sinew::rigging::{FootLock, FootLockOptions, FootPlacement, GroundHit, TwoBone};
use sinew::*;

use crate::support::counting::assert_steady;
use crate::tailor::{MANNEQUIN, reexported};

const ANKLES: [&str; 2] = ["foot.L", "foot.R"];

fn legs(skeleton: &Skeleton) -> [TwoBone; 2] {
    ANKLES.map(|foot| TwoBone::ending_at(skeleton, foot).unwrap())
}

struct Walk {
    /// The farthest that the stillest point of a sole moved along the ground while it was planted.
    slide: f32,
    /// The share of the frames in which a foot was.
    planted: f32,
    /// The fastest that the lock moved an ankle from where the clip had it.
    fastest: f32,
    /// And the farthest.
    farthest: f32,
    /// The most that it lowered the hips.
    deepest: f32,
}

/// The game turns the character by `turning` radians a second, and moves it at `pace` times the clip's speed.
fn walk(
    model: &Model,
    clip: &str,
    fps: f32,
    weight: f32,
    turning: fn(f32) -> f32,
    pace: fn(f32) -> f32,
) -> Walk {
    let skeleton = model.skeleton();
    let graph = Graph::builder(model)
        .layer(Layer::new("body", Machine::new().state(clip, clip)))
        .root_motion(RootMotionSource::new("root"))
        .build()
        .unwrap();
    let (mut animator, mut pose, mut placement) = (
        Animator::new(&graph),
        Pose::new(skeleton),
        Transform::IDENTITY,
    );
    let (mut lock, mut ground) = (
        FootLock::new(skeleton, "hips", legs(skeleton)).unwrap(),
        FootPlacement::new(skeleton, "hips", legs(skeleton)).unwrap(),
    );
    let (soles, feet) = (
        crate::course::soles(model),
        ANKLES.map(|name| skeleton.find(name).unwrap()),
    );
    let mut walk = Walk {
        slide: 0.0,
        planted: 0.0,
        fastest: 0.0,
        farthest: 0.0,
        deepest: 0.0,
    };
    let (mut before, mut slid, mut offsets) = (
        soles.each_ref().map(|sole| vec![Vec3::ZERO; sole.len()]),
        [None::<Vec3>; 2],
        [Vec3::ZERO; 2],
    );
    let hips = skeleton.find("hips").unwrap();
    let frames = (12.0 * fps) as usize;
    assert_steady(frames, |frame| {
        let (time, dt) = (frame as f32 / fps, 1.0 / fps);
        let travel = animator.advance(dt).translation;
        placement.translation += placement.rotation * travel * pace(time);
        placement.rotation *= Quat::from_rotation_y(turning(time) * dt);
        animator.evaluate(&mut pose);
        let ankles = feet.map(|foot| pose.model_position(foot));
        let height = pose.model_position(hips).y;
        lock.solve(
            &mut pose,
            placement,
            dt,
            FootLockOptions::default().with_weight(weight),
        );
        walk.deepest = walk.deepest.max(height - pose.model_position(hips).y);
        ground.solve(&mut pose, placement, dt, Default::default(), |ray: Ray| {
            Some(GroundHit::new(ray.origin.with_y(0.0), Vec3::Y))
        });
        for (leg, sole) in soles.iter().enumerate() {
            let moves = sole
                .iter()
                .zip(&mut before[leg])
                .map(|(&(node, point), before)| {
                    let now = placement
                        .transform_point(pose.model_transform(node).transform_point3(point));
                    (now - std::mem::replace(before, now)).with_y(0.0)
                });
            let least = moves
                .min_by(|a, b| a.length().total_cmp(&b.length()))
                .unwrap();
            slid[leg] = lock
                .is_planted(leg)
                .then(|| slid[leg].map_or(Vec3::ZERO, |sum| sum + least));
            let offset = pose.model_position(feet[leg]) - ankles[leg];
            walk.fastest = walk
                .fastest
                .max(std::mem::replace(&mut offsets[leg], offset).distance(offset) * fps);
            walk.farthest = walk.farthest.max(offset.length());
            walk.slide = walk.slide.max(slid[leg].map_or(0.0, Vec3::length));
        }
        walk.planted += f32::from(lock.is_planted(0) || lock.is_planted(1)) / frames as f32;
    });
    walk
}

#[test]
fn a_planted_foot_stays_within_a_centimetre_through_turns_and_changes_of_speed() {
    let other = reexported(&MANNEQUIN, false);
    let retargeter = Retargeter::new(&MANNEQUIN, &other).unwrap();
    let other = other
        .with_clips(
            MANNEQUIN
                .clips()
                .iter()
                .map(|clip| retargeter.retarget(clip).unwrap()),
        )
        .unwrap();
    let weaving: fn(f32) -> f32 = |time| 2.0 * (1.3 * time).sin();
    let hurrying: fn(f32) -> f32 = |time| 1.0 + 0.35 * (0.9 * time).sin();
    for (model, fps) in [(&*MANNEQUIN, 60.0), (&*MANNEQUIN, 30.0), (&other, 144.0)] {
        for (clip, least_planted) in [
            ("WalkTravel", 0.9),
            ("RunTravel", 0.4),
            ("StrafeLeft", 0.8),
            ("WalkBack", 0.9),
            ("Idle", 0.99),
        ] {
            let [free, held] =
                [0.0, 1.0].map(|weight| walk(model, clip, fps, weight, weaving, hurrying));
            println!(
                "{clip} at {fps} Hz: {:.4} m, from {:.4}; planted {:.2}; {:.1} m/s; hips {:.3} m down",
                held.slide, free.slide, held.planted, held.fastest, held.deepest
            );
            assert!(
                held.slide < 0.01
                    && free.slide > 0.05
                    && held.planted > least_planted
                    && held.fastest < if clip == "RunTravel" { 9.0 } else { 4.0 }
                    && held.deepest < 0.09,
                "{clip} at {fps} Hz"
            );
        }
    }
}

#[test]
fn a_clip_that_does_not_slide_is_hardly_changed() {
    let walk = walk(&MANNEQUIN, "WalkTravel", 60.0, 1.0, |_| 0.0, |_| 1.0);
    assert!(walk.farthest < 0.06, "{}", walk.farthest);
}

#[test]
fn the_hold_is_saved_and_survives_teleports_and_numbers_that_are_not_finite() {
    let skeleton = MANNEQUIN.skeleton();
    let mut lock = FootLock::new(skeleton, "hips", legs(skeleton)).unwrap();
    let (mut other, mut bytes) = (lock.clone(), Vec::new());
    let solve = |lock: &mut FootLock, x: f32, dt: f32| {
        let mut pose = Pose::new(skeleton);
        lock.solve(
            &mut pose,
            Transform::from_translation(Vec3::X * x),
            dt,
            Default::default(),
        );
        pose.model_position(skeleton.find("foot.L").unwrap())
    };
    let rest = solve(&mut lock, 0.0, 0.1);
    solve(&mut lock, 0.05, 0.1);
    lock.save(&mut bytes);
    let version_2 = "tests/characters/stored/v2.footlock";
    // Only until it is released.
    if std::env::var_os("SINEW_RECORD").is_some() {
        std::fs::write(version_2, &bytes).unwrap();
    }
    let stored = std::fs::read(version_2).unwrap();
    for saved in [&include_bytes!("stored/v1.footlock")[..], &stored, &bytes] {
        other.restore(saved).unwrap();
        crate::assert_near!(solve(&mut other, 0.1, 0.1), rest - Vec3::X * 0.1, 1e-4);
    }
    assert!(other.restore(&bytes[1..]).is_err());
    for (x, dt) in [(50.0, 0.1), (f32::NAN, 0.1), (-50.0, f32::NAN)] {
        crate::assert_near!(solve(&mut lock, x, dt), rest, 1e-4);
    }
}

#[test]
fn a_foot_steps_rather_than_slides_at_a_pace_far_from_the_clips() {
    for clip in ["WalkTravel", "RunTravel", "Idle"] {
        let slide = walk(&MANNEQUIN, clip, 60.0, 1.0, |_| 7.0, |_| 0.2).slide;
        assert!(slide < 0.01, "{clip}: {slide}");
    }
}
