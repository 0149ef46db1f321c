//! How the target carries its trunk, its neck and its tail above the floor.

use glam::{Quat, Vec3};

use super::pairing::{Pairing, rank};
use super::skin::Skin;
use crate::anatomy::creature::Build;
use crate::anatomy::posture::Posture;

/// In leg lengths, the heights at which paws bear half of their end, and at which a trunk half lies.
const BEARS: f32 = 0.3;
const LIES: f32 = 0.1;
/// In radians.
const MOST_PITCH: f32 = 0.4;
const MOST_LIFT: f32 = 0.5;

/// Places a posture that has only its turns. Each end is as high as the source's, to scale, and a trunk that lies on the floor does so.
pub(super) fn carry(pairing: &Pairing, skins: &[Skin; 2], from: &Posture, to: &mut Posture) {
    let Pairing {
        source,
        target,
        scale,
        ..
    } = pairing;
    let standing = [source, target].map(|own| Posture::standing(&own.stance));
    let [own, stood, wanted] = [
        ends(source, from),
        ends(source, &standing[0]),
        ends(target, &standing[1]),
    ];
    let wanted = [0, 1].map(|end| wanted[end] + (own[end] - stood[end]) * *scale);
    let bears = [0, 1].map(|end| {
        let paws = (0..source.legs.len()).filter(|&leg| is_at(source, leg, end));
        let lifts = paws.map(|leg| skins[0].lowest(&skins[0].paws[leg], from).y);
        pairing.touch(
            lifts.fold(f32::MAX, f32::min).min(1e3 * source.leg_length),
            BEARS,
        )
    });
    to.place(&target.stance, &target.links);
    let [rear, front] = ends(target, to);
    let (way, rise) = (front - rear, wanted[1].y - wanted[0].y);
    // A body of another length must pitch otherwise for both ends to stand.
    if let Some(axis) = way.cross(Vec3::Y).try_normalize() {
        let [now, then] =
            [way.y, rise].map(|rise| libm::asinf((rise / way.length()).clamp(-0.95, 0.95)));
        let pitch = Quat::from_axis_angle(
            axis,
            (then - now).clamp(-MOST_PITCH, MOST_PITCH) * bears[0] * bears[1],
        );
        (0..to.turns.len()).for_each(|node| to.turn(node, pitch));
        to.place(&target.stance, &target.links);
    }
    let (now, says) = (ends(target, to), bears.map(|own| own + 0.01));
    to.shift((wanted[0] - now[0]).lerp(wanted[1] - now[1], says[1] / (says[0] + says[1])));

    let heights =
        [(&skins[0], from), (&skins[1], &*to)].map(|(skin, own)| skin.lowest(&skin.trunk, own).y);
    let gap = heights[0].max(0.0) * scale - heights[1];
    let lies = pairing.touch(heights[0], LIES)
        * (1.0 - pairing.touch(skins[0].lowest(&skins[0].trunk, &standing[0]).y, LIES));
    to.shift(Vec3::Y * (gap * lies).max(-heights[1]));
    for (chain, points) in [
        (&target.neck, &skins[1].neck),
        (&target.tail, &skins[1].tail),
    ] {
        lift(target, chain, |own| skins[1].lowest(points, own), to);
    }
}

/// The middles of the tops of the hind legs, and of the forelegs.
fn ends(build: &Build, posture: &Posture) -> [Vec3; 2] {
    let mean = |end: usize| {
        let tops = (0..build.legs.len()).filter(|&leg| is_at(build, leg, end));
        let (sum, count) = tops.fold((Vec3::ZERO, 0.0), |(sum, count), leg| {
            (
                sum + posture.positions[build.legs[leg].joints[0]],
                count + 1.0,
            )
        });
        sum / count
    };
    [0, 1].map(mean)
}

/// Two legs are at both ends.
fn is_at(build: &Build, leg: usize, end: usize) -> bool {
    let is_front = |leg| rank(build, leg) > 0.5;
    !build.legs.iter().any(is_front) || usize::from(is_front(&build.legs[leg])) == end
}

/// Raises a neck or a tail about its base until it is out of the floor.
fn lift(build: &Build, chain: &[usize], lowest: impl Fn(&Posture) -> Vec3, to: &mut Posture) {
    let Some(&base) = chain.first() else { return };
    for _ in 0..3 {
        let lowest = lowest(to);
        let (lever, depth) = ((lowest - to.positions[base]).with_y(0.0), -lowest.y);
        if depth <= 0.0 {
            return;
        }
        // A point that is right under the base cannot be raised so.
        let angle = depth * lever.length()
            / (lever.length_squared() + 0.02 * build.leg_length * build.leg_length);
        let turn = Quat::from_axis_angle(
            lever.cross(Vec3::Y).normalize_or_zero(),
            angle.min(MOST_LIFT),
        );
        let mut is_lifted = vec![false; to.turns.len()];
        chain.iter().for_each(|&node| is_lifted[node] = true);
        for link in &build.links {
            is_lifted[link.node] |= is_lifted[link.carrier];
            if is_lifted[link.node] {
                to.turn(link.node, turn);
            }
        }
        to.place(&build.stance, &build.links);
    }
}
