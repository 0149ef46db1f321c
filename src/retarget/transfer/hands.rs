//! Bringing the target's hands together where the source's meet, as in a clap or a two-handed grip.

use glam::Vec3;

use super::pair::Pair;
use crate::anatomy::bones::{ARMS, SIDES};
use crate::anatomy::posture::Posture;
use crate::anatomy::surface::Region;

/// Distances between the hands' middles, in sums of their radii: up to the first they meet, and
/// from the second they are left alone.
const MEETING: f32 = 1.3;
const APART: f32 = 3.0;

pub(super) fn join(pair: &Pair, from: &Posture, to: &mut Posture) {
    let Pair { source, target, .. } = pair;
    let [(source_left, left_radius), (source_right, right_radius)] =
        SIDES.map(|side| source.surface.ball(Region::Hand(side), from));
    let apart = (source_left - source_right) / (left_radius + right_radius).max(f32::MIN_POSITIVE);
    let nearness = ((APART - apart.length()) / (APART - MEETING)).clamp(0.0, 1.0);
    if nearness == 0.0 {
        return;
    }
    let weight = nearness * nearness * (3.0 - 2.0 * nearness);
    let [(left, left_radius), (right, right_radius)] =
        SIDES.map(|side| target.surface.ball(Region::Hand(side), to));
    let closing = 0.5 * (apart * (left_radius + right_radius) - (left - right));
    let arms = ARMS.map(|arm| target.figure.limb(arm));
    let wrists = arms.map(|arm| to.positions[arm[2]]);
    let mut goals = [wrists[0] + closing, wrists[1] - closing];
    // Short arms on a broad chest meet nearer to it: both goals move until each arm can reach.
    for arm in [0, 1].repeat(8) {
        let [shoulder, elbow, wrist] = arms[arm].map(|joint| to.positions[joint]);
        let wanted = goals[arm] - shoulder;
        let length = shoulder.distance(elbow) + elbow.distance(wrist);
        let excess = wanted - wanted.clamp_length_max(length);
        goals = goals.map(|goal| goal - excess);
    }
    for side in SIDES {
        to.reach(
            arms[side],
            wrists[side].lerp(goals[side], weight),
            Vec3::NEG_Z,
        );
    }
    target.lay_out(to);
}
