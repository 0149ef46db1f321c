//! Checks on the finished skin and clips.

mod clearance;
mod sword;

use crate::action::Action;
use crate::attack::{SLASH, THRUST};
use crate::clips::{self, Clip, FLIGHT, RATE};
use crate::defence::DODGE;
use crate::gait::{RUN, WALK};
use crate::pose::{HEEL, Pose, turn};
use crate::skeleton::{self, FOOT, HIPS, JOINTS, ROOT, SHIN, Side, THIGH, TOE};
use crate::skin::{self, Skin, Vertex};
use crate::strafe::{BACK, LEFT, Stride};
use crate::turning::{LEAD, TRAIL};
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

fn skinned(vertex: &Vertex, palette: &[Affine3A; JOINTS]) -> Vec3 {
    let place = |i: usize| palette[vertex.joints[i] as usize].transform_point3(vertex.position);
    (0..4).map(|i| vertex.weights[i] * place(i)).sum()
}

fn lowest_point(pose: &Pose) -> f32 {
    let palette = palette(pose);
    let heights = SKIN.vertices.iter().map(|v| skinned(v, &palette).y);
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

/// Compares the poses relative to their roots.
fn assert_same_pose(name: &str, a: &Pose, b: &Pose) {
    assert!(a.hips.abs_diff_eq(b.hips, 1e-5), "{name}: hips");
    assert_eq!(a.breath, b.breath, "{name}: breath");
    for joint in HIPS..JOINTS {
        let same = a.rotations[joint].abs_diff_eq(b.rotations[joint], 1e-4);
        assert!(same, "{name}: {}", skeleton::name(joint));
    }
}

/// The clips that loop while they travel, with the frames that each foot stays down for.
fn travelling_loops() -> [(&'static str, usize); 5] {
    let stance = |stride: Stride| stride.steps[0].1.swing.0 as usize;
    [
        ("WalkTravel", WALK.stance_frames),
        ("RunTravel", RUN.stance_frames),
        ("StrafeLeft", stance(LEFT)),
        ("StrafeRight", stance(LEFT)),
        ("WalkBack", stance(BACK)),
    ]
}

#[test]
fn clips_keep_their_indices() {
    let names: Vec<_> = clips::all().iter().map(|clip| clip.name).collect();
    let expected = "Idle Walk Run Jump Wave WalkTravel RunTravel StrafeLeft StrafeRight WalkBack \
                    TurnLeft TurnRight Slash Thrust Dodge Hit";
    assert_eq!(names.join(" "), expected);
}

#[test]
fn loops_close() {
    for Clip { name, keys } in clips::all() {
        assert_same_pose(name, &keys[0], keys.last().unwrap());
    }
}

#[test]
fn single_moves_start_at_the_idle_stance() {
    for name in [
        "Jump",
        "Wave",
        "TurnLeft",
        "TurnRight",
        "Slash",
        "Thrust",
        "Dodge",
        "Hit",
    ] {
        assert_same_pose(name, &clip(name).keys[0], &clip("Idle").keys[0]);
    }
}

#[test]
fn roots_go_from_the_origin_to_their_marks() {
    for (name, travel, heading) in [
        ("StrafeLeft", Vec3::X * 22.0 / RATE, 0.0),
        ("StrafeRight", Vec3::X * -22.0 / RATE, 0.0),
        ("WalkBack", Vec3::NEG_Z, 0.0),
        ("TurnLeft", Vec3::ZERO, 90.0),
        ("TurnRight", Vec3::ZERO, -90.0),
        ("Slash", Vec3::Z * 0.6, 0.0),
        ("Thrust", Vec3::Z * 0.9, 0.0),
        ("Dodge", Vec3::Z * -1.5, 0.0),
        ("Hit", Vec3::ZERO, 0.0),
    ] {
        let keys = clip(name).keys;
        let (first, last) = (&keys[0], keys.last().unwrap());
        assert_eq!(palette(first)[ROOT], Affine3A::IDENTITY, "{name}");
        let mark = Affine3A::from_rotation_translation(turn(0.0, heading, 0.0), travel);
        assert!(palette(last)[ROOT].abs_diff_eq(mark, 1e-6), "{name}");
    }
}

#[test]
fn feet_do_not_slide_in_loops() {
    for (name, stance) in travelling_loops() {
        let first = clip(name).keys;
        let frames = first.len() - 1;
        let second = first[1..].iter().map(|key| Pose {
            root: key.root + first[frames].root,
            ..key.clone()
        });
        let keys: Vec<_> = first.iter().cloned().chain(second).collect();
        for (side, contact) in [(Side::Left, 0), (Side::Right, frames / 2)] {
            assert_planted(name, &keys[contact..=contact + stance], side);
        }
    }
}

#[test]
fn feet_do_not_slide_in_single_moves() {
    let swings = |action: Action| action.steps.unwrap().map(|step| step.swing);
    for (name, swings) in [
        ("Jump", [(FLIGHT.0 * RATE, FLIGHT.1 * RATE); 2]),
        ("TurnLeft", [LEAD.swing, TRAIL.swing]),
        ("TurnRight", [TRAIL.swing, LEAD.swing]),
        ("Slash", swings(SLASH)),
        ("Thrust", swings(THRUST)),
        ("Dodge", swings(DODGE)),
    ] {
        let keys = clip(name).keys;
        for (side, (lift, land)) in Side::BOTH.into_iter().zip(swings) {
            assert_planted(name, &keys[..=lift.round() as usize], side);
            assert_planted(name, &keys[land.round() as usize..], side);
        }
    }
    for name in ["Idle", "Wave", "Hit"] {
        for side in Side::BOTH {
            assert_planted(name, &clip(name).keys, side);
        }
    }
}

#[test]
fn nothing_sinks_and_only_runs_and_jumps_leave_the_ground() {
    for Clip { name, keys } in clips::all() {
        let heights: Vec<_> = keys.iter().map(lowest_point).collect();
        assert!(heights.iter().all(|&y| y > -0.003), "{name}: {heights:?}");
        let flies = heights.iter().any(|&y| y > 0.03);
        let should_fly = ["Run", "RunTravel", "Jump", "Dodge"].contains(&name);
        assert_eq!(flies, should_fly, "{name}");
    }
}

/// A knee pops when its leg runs out of reach and snaps straight.
#[test]
fn knees_never_lock() {
    for Clip { name, keys } in clips::all() {
        for (frame, key) in keys.iter().enumerate() {
            let palette = palette(key);
            for side in Side::BOTH {
                let [hip, knee, ankle] = [THIGH, SHIN, FOOT]
                    .map(|joint| side.joint(joint))
                    .map(|joint| palette[joint].transform_point3(skeleton::rest(joint)));
                let bend = (knee - hip).angle_between(ankle - knee).to_degrees();
                assert!(bend > 4.0, "{name} at frame {frame}: {bend} degrees");
            }
        }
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
    assert!(crate::glb::encode(&SKIN, &clips::all()).len() < 800_000);
}
