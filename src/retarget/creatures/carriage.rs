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
const MOST_LIFT: f32 = 2.0;
/// The least share of the source's bend that a spine takes.
const STIFFEST: f32 = 0.3;

/// The target's turns. A back that sags is as long when it arches, and one that is arched already would fold, so the trunk bends
/// only until it is as much shorter as the source's.
pub(super) fn turns(pairing: &Pairing, from: &Posture) -> Posture {
    let Pairing { source, target, .. } = pairing;
    let span = |build: &Build, posture: &Posture| {
        let [now, standing] =
            [posture, &Posture::standing(&build.stance)].map(|own| ends(build, own));
        now[0].distance(now[1]) / standing[0].distance(standing[1])
    };
    let shortest = 0.97 * span(source, from).min(1.0);
    let eased = least_that(1.0 - STIFFEST, |eased| {
        let mut to = pairing.copy(from, 1.0 - eased);
        to.place(&target.stance, &target.links);
        let span = span(target, &to);
        span >= shortest || span.is_nan()
    });
    pairing.copy(from, 1.0 - eased)
}

/// The least amount from 0 that `suffices`, or else `most`.
pub(super) fn least_that(most: f32, suffices: impl Fn(f32) -> bool) -> f32 {
    const STEPS: u8 = 8;
    let step = most / f32::from(STEPS);
    let mut amounts = (0..=STEPS).map(|index| step * f32::from(index));
    match amounts.find(|&amount| suffices(amount)) {
        Some(first) if first > 0.0 => (1..8).fold(first, |enough, halving| {
            let less = enough - step / f32::from(1_u8 << halving);
            if suffices(less) { less } else { enough }
        }),
        found => found.unwrap_or(most),
    }
}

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
}

/// Raises the neck and the tail out of the floor.
pub(super) fn lift_ends(build: &Build, skin: &Skin, to: &mut Posture) {
    for (chain, points, way) in [
        (&build.neck, &skin.neck, 1.0),
        (&build.tail, &skin.tail, -1.0),
    ] {
        lift(build, chain, way, |own| skin.lowest(points, own), to);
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

/// Turns a neck or a tail about its base, away from the body, which is forwards for a `way` of 1.
fn lift(
    build: &Build,
    chain: &[usize],
    way: f32,
    lowest: impl Fn(&Posture) -> Vec3,
    to: &mut Posture,
) {
    let deepest = lowest(to);
    let Some(&base) = chain.first().filter(|_| deepest.y < 0.0) else {
        return;
    };
    let seat = to.turns[build.seat_of(base)];
    // The first is the body's front while it rears, and the second while it lies on its side.
    let front = (seat * Vec3::X).cross(Vec3::Y) + seat * Vec3::Z;
    let outward = deepest - to.positions[base] + front * (way * build.leg_length);
    let Some(axis) = outward.cross(Vec3::Y).try_normalize() else {
        return;
    };
    let mut is_lifted = vec![false; to.turns.len()];
    chain.iter().for_each(|&node| is_lifted[node] = true);
    for link in &build.links {
        is_lifted[link.node] |= is_lifted[link.carrier];
    }
    let lifted = |angle: f32| {
        let (mut own, turn) = (to.clone(), Quat::from_axis_angle(axis, angle));
        for link in build.links.iter().filter(|link| is_lifted[link.node]) {
            own.turn(link.node, turn);
        }
        own.place(&build.stance, &build.links);
        own
    };
    // Its base may be in the floor too, which no turn mends.
    let heights = (0..=8_u8).map(|step| lowest(&lifted(MOST_LIFT * f32::from(step) / 8.0)).y);
    let floor = (heights.fold(f32::MIN, f32::max) - 0.03 * build.leg_length).min(0.0);
    *to = lifted(least_that(MOST_LIFT, |angle| {
        lowest(&lifted(angle)).y >= floor
    }));
}
