//! Finding humanoid bones by the shape of a rig that stands upright, whatever its names.

use glam::Vec3;

use super::bones::{self, ARMS, HEAD, LEGS, LIMBS, Nodes, SHOULDER, TOES};
use crate::skeleton::Skeleton;

/// The bones of the figure that `joints` form at `positions`, if they form one.
pub(super) fn find(skeleton: &Skeleton, joints: &[usize], positions: &[Vec3]) -> Option<Nodes> {
    let extent: crate::math::Bounds = joints.iter().map(|&joint| positions[joint]).collect();
    let across = if extent.size().x >= extent.size().z {
        Vec3::X
    } else {
        Vec3::NEG_Z
    };
    let furthest = |direction: Vec3, allowed: &dyn Fn(usize) -> bool| {
        let allowed = joints.iter().copied().filter(|&joint| allowed(joint));
        allowed.max_by(|&a, &b| {
            positions[a]
                .dot(direction)
                .total_cmp(&positions[b].dot(direction))
        })
    };
    let is_on = |side: f32, joint: usize| {
        (positions[joint] - extent.center()).dot(across) * side > 0.02 * extent.size().y
    };

    let feet = [
        furthest(Vec3::NEG_Y, &|joint| is_on(1.0, joint))?,
        furthest(Vec3::NEG_Y, &|joint| is_on(-1.0, joint))?,
    ];
    let pelvis = skeleton.common_ancestor(&feet)?;
    let legs = feet.map(|foot| skeleton.path_below(pelvis, foot));
    let outside = |limbs: &[Vec<usize>; 2], joint: usize| {
        limbs
            .iter()
            .flat_map(|limb| limb.first())
            .all(|&top| !skeleton.is_within(joint, top))
    };
    let hands = [
        furthest(across, &|joint| outside(&legs, joint))?,
        furthest(-across, &|joint| outside(&legs, joint))?,
    ];
    let chest = skeleton.common_ancestor(&hands)?;
    let arms = hands.map(|hand| skeleton.path_below(chest, hand));
    let is_upright = (positions[chest] - positions[pelvis]).normalize_or_zero().y > 0.7;

    // Toes point forwards, and without toes a glTF character faces +z.
    let ankle = legs[0][longest_pair(&legs[0], positions).filter(|_| is_upright)? + 2];
    let toes_ahead = (positions[feet[0]] - positions[ankle]).dot(across.cross(Vec3::Y));
    let mut nodes: Nodes = [None; bones::COUNT];
    for (index, side) in if toes_ahead >= 0.0 { [0, 1] } else { [1, 0] }
        .into_iter()
        .enumerate()
    {
        let (arm, leg) = (&arms[index], &legs[index]);
        let (upper_arm, thigh) = (longest_pair(arm, positions)?, longest_pair(leg, positions)?);
        for place in 0..3 {
            (nodes[ARMS[side][place]], nodes[LEGS[side][place]]) =
                (Some(arm[upper_arm + place]), Some(leg[thigh + place]));
        }
        nodes[bones::sided(side, SHOULDER)] = upper_arm.checked_sub(1).map(|place| arm[place]);
        nodes[bones::sided(side, TOES)] = leg.get(thigh + 3).copied();
    }
    let top = furthest(Vec3::Y, &|joint| {
        joint != chest && skeleton.is_within(joint, chest) && outside(&arms, joint)
    });
    nodes[HEAD] = top.and_then(|top| {
        skeleton
            .path_below(chest, top)
            .into_iter()
            .take(2)
            .next_back()
    });
    LIMBS
        .as_flattened()
        .iter()
        .all(|&bone| nodes[bone].is_some())
        .then_some(nodes)
}

/// Where in a chain the two longest bones in a row start: the upper and lower limb.
fn longest_pair(chain: &[usize], positions: &[Vec3]) -> Option<usize> {
    let length = |place: usize| positions[chain[place]].distance(positions[chain[place + 1]]);
    let size = |&place: &usize| length(place) * length(place + 1);
    (0..chain.len().checked_sub(2)?).max_by(|a, b| size(a).total_cmp(&size(b)))
}
