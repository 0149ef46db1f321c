//! No limb passes through the body, in a clip or in a blend of two directions of walking.

use super::{SKIN, clip, palette, skinned};
use crate::body;
use crate::clips::{self, Clip};
use crate::pose::Pose;
use crate::skeleton::{self, FOOT, FOREARM, HAND, HEAD, HIPS, JOINTS, SHIN, Side, THIGH, TOE};
use crate::skin::Vertex;
use glam::{Affine3A, Vec3};
use std::sync::LazyLock;

/// Limbs may brush each other by this much.
const GIVE: f32 = 0.005;

/// For each joint, the corners of a box round the skin that mostly follows it.
static BOXES: LazyLock<[(Vec3, Vec3); JOINTS]> = LazyLock::new(|| {
    let mut boxes = [(Vec3::MAX, Vec3::MIN); JOINTS];
    for vertex in &SKIN.vertices {
        let (min, max) = &mut boxes[owner(vertex)];
        (*min, *max) = (min.min(vertex.position), max.max(vertex.position));
    }
    boxes
});

fn owner(vertex: &Vertex) -> usize {
    let heaviest = (0..4).max_by(|&a, &b| vertex.weights[a].total_cmp(&vertex.weights[b]));
    vertex.joints[heaviest.unwrap()] as usize
}

/// The name of the first of `parts` that one of `points` is inside.
pub fn pierced(points: &[Vec3], parts: &[usize], palette: &[Affine3A; JOINTS]) -> Option<String> {
    let part = parts.iter().find(|&&joint| {
        let (to_rest, (min, max)) = (palette[joint].inverse(), BOXES[joint]);
        let mut points = points.iter().map(|&p| to_rest.transform_point3(p));
        points.any(|p| p.clamp(min, max) == p && body::distance(p) < -GIVE)
    });
    part.map(|&joint| skeleton::name(joint))
}

/// The limbs that are inside something.
fn collisions(pose: &Pose) -> Vec<String> {
    let palette = palette(pose);
    let leg = |side: Side| [THIGH, SHIN, FOOT, TOE].map(|joint| side.joint(joint));
    let forearm = |side: Side| [FOREARM, HAND].map(|joint| side.joint(joint));
    let mut found = Vec::new();
    for (side, other) in [(Side::Left, Side::Right), (Side::Right, Side::Left)] {
        let in_reach = (HIPS..=HEAD)
            .chain(leg(side))
            .chain(leg(other))
            .chain(forearm(other));
        for (limb, parts) in [
            (&forearm(side)[..], in_reach.collect()),
            (&leg(side), leg(other).to_vec()),
        ] {
            // The thighs meet above this height.
            let is_free = |v: &Vertex| limb[0] != side.joint(THIGH) || v.position.y < 0.7;
            let skin = SKIN
                .vertices
                .iter()
                .filter(|v| limb.contains(&owner(v)) && is_free(v));
            let points: Vec<_> = skin.map(|v| skinned(v, &palette)).collect();
            if let Some(part) = pierced(&points, &parts, &palette) {
                found.push(format!("{} in {part}", skeleton::name(limb[0])));
            }
        }
    }
    found
}

fn assert_clear(poses: impl Iterator<Item = (String, Pose)>) {
    let found = poses.map(|(label, pose)| (label, collisions(&pose)));
    let found: Vec<_> = found.filter(|(_, limbs)| !limbs.is_empty()).collect();
    assert!(found.is_empty(), "{found:?}");
}

fn mix(a: &Pose, b: &Pose, share: f32) -> Pose {
    Pose {
        hips: a.hips.lerp(b.hips, share),
        rotations: std::array::from_fn(|joint| a.rotations[joint].slerp(b.rotations[joint], share)),
        ..a.clone()
    }
}

fn at_phase(clip: &Clip, phase: f32) -> Pose {
    let frame = phase * (clip.keys.len() - 1) as f32;
    mix(
        &clip.keys[frame as usize],
        &clip.keys[frame as usize + 1],
        frame.fract(),
    )
}

#[test]
fn limbs_stay_out_of_the_body() {
    assert_clear(clips::all().into_iter().flat_map(|Clip { name, keys }| {
        let label = move |(frame, key)| (format!("{name} {frame}"), key);
        keys.into_iter().enumerate().map(label)
    }));
}

#[test]
fn limbs_stay_out_of_the_body_on_the_diagonals() {
    let mut poses = Vec::new();
    for along in ["WalkTravel", "WalkBack"].map(clip) {
        for across in ["StrafeLeft", "StrafeRight"].map(clip) {
            for share in [0.25, 0.5, 0.75] {
                poses.extend((0..24).map(|i| i as f32 / 24.0).map(|phase| {
                    let label = format!("{} and {share} of {} at {phase}", along.name, across.name);
                    (
                        label,
                        mix(&at_phase(&along, phase), &at_phase(&across, phase), share),
                    )
                }));
            }
        }
    }
    assert_clear(poses.into_iter());
}
