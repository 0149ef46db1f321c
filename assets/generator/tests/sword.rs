//! A sword in the grip that the README gives strikes its target, and nothing else.

use super::clearance::pierced;
use super::{clip, palette};
use crate::clips::{self, Clip};
use crate::pose::Pose;
use crate::skeleton::{self, FOREARM, HAND, HIPS, JOINTS, Side};
use glam::{Affine3A, Quat, Vec3, vec3};

/// In the right hand's space. The blade lies along +Z, and its leading edge faces -Y.
const GRIP: (Vec3, Quat) = (
    vec3(-0.038, -0.078, 0.0),
    Quat::from_xyzw(0.2517, -0.1763, -0.3447, 0.8870),
);
/// From the grip to the point.
const LENGTH: f32 = 0.85;

fn sword(pose: &Pose) -> Affine3A {
    let hand = Side::Right.joint(HAND);
    let grip =
        Affine3A::from_rotation_translation(GRIP.1.normalize(), skeleton::rest(hand) + GRIP.0);
    palette(pose)[hand] * grip
}

fn along_blade(pose: &Pose, share: f32) -> Vec3 {
    sword(pose).transform_point3(Vec3::Z * LENGTH * share)
}

#[test]
fn slash_cuts_edge_first_through_a_chest_straight_ahead() {
    let keys = clip("Slash").keys;
    let [before, hit, after] = [13, 14, 15].map(|frame| along_blade(&keys[frame], 0.7));
    let target = keys[14].root + vec3(0.0, 1.35, 1.15);
    assert!(hit.distance(target) < 0.12, "{hit}");
    let edge = sword(&keys[14]).transform_vector3(Vec3::NEG_Y);
    assert!(edge.dot((after - before).normalize()) > 0.95, "{edge}");
}

#[test]
fn thrust_drives_the_point_into_a_chest_straight_ahead() {
    let keys = clip("Thrust").keys;
    for key in &keys[14..=19] {
        let point = along_blade(key, 1.0);
        assert!(
            point.x.abs() < 0.1 && (point.y - 1.35).abs() < 0.1,
            "{point}"
        );
    }
    let path = along_blade(&keys[15], 1.0) - along_blade(&keys[12], 1.0);
    let blade = sword(&keys[14]).transform_vector3(Vec3::Z);
    assert!(blade.dot(path.normalize()) > 0.95, "{blade}");
}

#[test]
fn blade_stays_clear_of_its_bearer_and_the_ground() {
    let sword_arm = [FOREARM, HAND].map(|joint| Side::Right.joint(joint));
    let parts: Vec<_> = (HIPS..JOINTS).filter(|j| !sword_arm.contains(j)).collect();
    let mut found = Vec::new();
    // These two are made for empty hands.
    let armed = |clip: &Clip| !["Jump", "Wave"].contains(&clip.name);
    for Clip { name, keys } in clips::all().into_iter().filter(armed) {
        for (frame, key) in keys.iter().enumerate() {
            let blade: Vec<_> = (-4..=40)
                .map(|i| along_blade(key, i as f32 / 40.0))
                .collect();
            assert!(blade.iter().all(|p| p.y > 0.0), "{name} {frame}");
            found.extend(pierced(&blade, &parts, &palette(key)).map(|part| (name, frame, part)));
        }
    }
    assert!(found.is_empty(), "{found:?}");
}
