//! Checks on the finished skin and clips.

use crate::clips::{self, Clip, FLIGHT, RATE};
use crate::gait::{RUN, WALK};
use crate::pose::{HEEL, Pose};
use crate::skeleton::{self, FOOT, HIPS, JOINTS, ROOT, Side, TOE};
use crate::skin::{self, Skin};
use glam::{Affine3A, Vec3};
use std::collections::HashSet;
use std::sync::LazyLock;

static SKIN: LazyLock<Skin> = LazyLock::new(skin::build);

fn clip(name: &str) -> Clip {
    clips::all().into_iter().find(|c| c.name == name).unwrap()
}

/// For each joint, the transform from the rest pose to `pose`.
fn palette(pose: &Pose) -> [Affine3A; JOINTS] {
    let mut world = [Affine3A::IDENTITY; JOINTS];
    for joint in 0..JOINTS {
        let translation = match joint {
            ROOT => pose.root,
            HIPS => pose.hips,
            _ => skeleton::offset(joint),
        };
        let parent = skeleton::parent(joint).map_or(Affine3A::IDENTITY, |p| world[p]);
        world[joint] =
            parent * Affine3A::from_rotation_translation(pose.rotations[joint], translation);
    }
    std::array::from_fn(|joint| world[joint] * Affine3A::from_translation(-skeleton::rest(joint)))
}

fn lowest_point(pose: &Pose) -> f32 {
    let palette = palette(pose);
    let heights = SKIN.vertices.iter().map(|v| {
        let height = |i: usize| palette[v.joints[i] as usize].transform_point3(v.position).y;
        (0..4).map(|i| v.weights[i] * height(i)).sum()
    });
    heights.fold(f32::MAX, f32::min)
}

/// From each key to the next, the heel or the ball of the foot stays on one spot of the ground.
fn assert_planted(name: &str, keys: &[Pose], side: Side) {
    let heel = (FOOT, skeleton::rest(FOOT).with_y(0.0) + HEEL);
    let ball = (TOE, skeleton::rest(TOE).with_y(0.0));
    for (frame, pair) in keys.windows(2).enumerate() {
        let still = |(joint, point): (usize, Vec3)| {
            let place = |pose| palette(pose)[side.joint(joint)].transform_point3(side.point(point));
            let (from, to) = (place(&pair[0]), place(&pair[1]));
            from.distance(to) < 1e-4 && from.y.abs() < 1e-4
        };
        assert!(
            still(heel) || still(ball),
            "{name} slides {frame} keys into a stance"
        );
    }
}

fn assert_same_pose(name: &str, a: &Pose, b: &Pose) {
    assert!(a.hips.abs_diff_eq(b.hips, 1e-5), "{name}: hips");
    assert_eq!(a.breath, b.breath, "{name}: breath");
    for joint in 0..JOINTS {
        let same = a.rotations[joint].abs_diff_eq(b.rotations[joint], 1e-4);
        assert!(same, "{name}: {}", skeleton::name(joint));
    }
}

#[test]
fn loops_close() {
    for Clip { name, keys } in clips::all() {
        assert_same_pose(name, &keys[0], keys.last().unwrap());
    }
}

#[test]
fn jump_and_wave_start_at_the_idle_stance() {
    for name in ["Jump", "Wave"] {
        assert_same_pose(name, &clip(name).keys[0], &clip("Idle").keys[0]);
    }
}

#[test]
fn planted_feet_do_not_slide() {
    for (name, gait) in [("WalkTravel", WALK), ("RunTravel", RUN)] {
        let first = clip(name).keys;
        let second = first[1..].iter().map(|key| Pose {
            root: key.root + Vec3::Z * gait.stride(),
            ..key.clone()
        });
        let keys: Vec<_> = first.iter().cloned().chain(second).collect();
        for (side, contact) in [(Side::Left, 0), (Side::Right, gait.frames / 2)] {
            assert_planted(name, &keys[contact..=contact + gait.stance_frames], side);
        }
    }
    let [off, on] = [FLIGHT.0, FLIGHT.1].map(|time| (time * RATE).round() as usize);
    for side in Side::BOTH {
        assert_planted("Idle", &clip("Idle").keys, side);
        assert_planted("Wave", &clip("Wave").keys, side);
        assert_planted("Jump", &clip("Jump").keys[..=off], side);
        assert_planted("Jump", &clip("Jump").keys[on..], side);
    }
}

#[test]
fn nothing_sinks_and_only_run_and_jump_leave_the_ground() {
    for Clip { name, keys } in clips::all() {
        let heights: Vec<_> = keys.iter().map(lowest_point).collect();
        assert!(heights.iter().all(|&y| y > -0.003), "{name}: {heights:?}");
        let flies = heights.iter().any(|&y| y > 0.03);
        assert_eq!(flies, name.starts_with("Run") || name == "Jump", "{name}");
    }
}

#[test]
fn weights_sum_to_one() {
    for vertex in &SKIN.vertices {
        assert_eq!(vertex.weights.iter().sum::<f32>(), 1.0);
        assert!(vertex.weights.iter().all(|&weight| weight >= 0.0));
    }
}

#[test]
fn skin_is_one_closed_surface() {
    let mut edges = HashSet::new();
    for &([a, b, c], _) in &SKIN.triangles {
        for edge in [(a, b), (b, c), (c, a)] {
            assert!(edges.insert(edge), "two triangles run along {edge:?}");
        }
    }
    assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
    // A sphere's Euler characteristic: no stray islands, and no fused fingers.
    let characteristic = SKIN.vertices.len() + SKIN.triangles.len() - edges.len() / 2;
    assert_eq!(characteristic, 2);
}

#[test]
fn file_is_small_enough_for_crowds() {
    let corners = SKIN
        .triangles
        .iter()
        .flat_map(|&(t, material)| t.map(|v| (v, material)));
    assert!(corners.collect::<HashSet<_>>().len() <= 6_200);
    assert!(crate::glb::encode(&SKIN, &clips::all()).len() < 1_000_000);
}
