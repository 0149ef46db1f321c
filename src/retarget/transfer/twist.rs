//! Sharing a limb's twist out along it, so that the skin does not pinch at one joint.
//!
//! Along a forearm or shin, joints take a growing share of the hand's or foot's twist. Along an
//! upper arm or thigh, they take a growing share of the bone's own.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::anatomy::bones::LIMBS;
use crate::anatomy::figure::Link;
use crate::anatomy::geometry::{Segment, twist_angle};
use crate::anatomy::posture::Posture;
use crate::anatomy::rig::Rig;

/// Past this angle the shares fade, since at half a turn the twist changes sides.
const FULL_UP_TO: f32 = 2.4;

#[derive(Debug)]
pub(super) struct Twists(Vec<TwistingBone>);

#[derive(Debug)]
struct TwistingBone {
    /// The twist is this link's turn on its carrier.
    measured: Link,
    bone: usize,
    /// Of unit length, in the stance.
    axis: Vec3,
    /// Each joint, and how much of the twist it gets on top of the bone's turn.
    shares: Vec<(usize, f32)>,
}

impl Twists {
    pub fn new(rig: &Rig) -> Self {
        let link_of = |node: usize| rig.bones.iter().copied().find(|link| link.node == node);
        let mut twisting = Vec::new();
        for [upper, lower, end] in LIMBS.map(|limb| rig.figure.limb(limb)) {
            for (bone, next, measured) in [(upper, lower, upper), (lower, end, end)] {
                let line = Segment::new(rig.stance.at(bone), rig.stance.at(next));
                let along = |node: usize| line.along(rig.stance.at(node)).clamp(0.0, 1.0);
                let joints = rig.followers.iter().filter(|link| link.carrier == bone);
                let mut shares: Vec<(usize, f32)> =
                    joints.map(|link| (link.node, along(link.node))).collect();
                if bone == upper {
                    shares = of_upper_bone(rig, [upper, lower], shares);
                }
                twisting.extend(link_of(measured).map(|measured| TwistingBone {
                    measured,
                    bone,
                    axis: line.vector().normalize_or_zero(),
                    shares,
                }));
            }
        }
        Self(twisting)
    }

    /// Turns and places every follower.
    pub fn follow(&self, rig: &Rig, posture: &mut Posture) {
        for link in &rig.followers {
            posture.turns[link.node] = posture.turns[link.carrier];
        }
        posture.place(&rig.stance, &rig.followers);
        let before = posture.turns.clone();
        for twisting in &self.0 {
            let turn =
                before[twisting.measured.carrier].conjugate() * before[twisting.measured.node];
            let angle = twist_angle(turn, twisting.axis);
            let angle = angle * ((PI - angle.abs()) / (PI - FULL_UP_TO)).clamp(0.0, 1.0);
            for &(joint, share) in &twisting.shares {
                posture.turns[joint] =
                    before[twisting.bone] * Quat::from_axis_angle(twisting.axis, share * angle);
            }
        }
    }
}

/// The bone has all of the twist already, so its joints give some back. Where they are in line
/// with it, the last carries the skin at the elbow or knee, and the bone itself is the first.
fn of_upper_bone(
    rig: &Rig,
    [upper, lower]: [usize; 2],
    joints: Vec<(usize, f32)>,
) -> Vec<(usize, f32)> {
    let (in_line, beside): (Vec<_>, Vec<_>) = joints
        .into_iter()
        .partition(|&(joint, _)| rig.skeleton().is_above(joint, lower));
    let pieces = (in_line.len() + 1) as f32;
    let in_line = [upper]
        .into_iter()
        .chain(in_line.iter().map(|&(joint, _)| joint));
    let in_line = in_line
        .enumerate()
        .map(|(place, joint)| (joint, (place + 1) as f32 / pieces));
    in_line
        .chain(beside)
        .map(|(joint, share)| (joint, share - 1.0))
        .collect()
}
