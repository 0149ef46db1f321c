//! Where the target's paws go, and bending its legs to get there.

use glam::{FloatExt, Quat, Vec3};

use super::carriage::least_that;
use super::pairing::Pairing;
use super::skin::Skin;
use crate::anatomy::creature::{Build, Leg};
use crate::anatomy::geometry::swing;
use crate::anatomy::posture::Posture;
use crate::math::easing::smoothstep;
use crate::rigging::kernels::fold::{Line, softened};

/// In leg lengths, the height at which a paw half keeps to the floor.
const TOUCHES: f32 = 0.15;
/// The share of its length that a leg is stretched to with ease, unless it stands straighter.
const STRAIGHT: f32 = 0.96;
/// In leg lengths, the most that a body sinks for a leg to reach.
const DEEPEST: f32 = 0.12;
/// The share of its length below which a leg has too little room.
const CRAMPED: f32 = 0.55;
/// In radians, the most that a leg is rolled to keep its knee out of the floor.
const WIDEST_SPLAY: f32 = 1.4;
/// In radians a second, the fastest that that changes.
const SPLAYING: f32 = 3.0;

/// Puts a paw as far from its place under the body as the source's is, to scale, and as high if that is near the floor. The leg
/// does not follow yet. Gives how much the paw touches.
pub(super) fn aim(
    pairing: &Pairing,
    skins: &[Skin; 2],
    index: usize,
    from: &Posture,
    to: &mut Posture,
) -> f32 {
    let Pairing {
        source,
        target,
        scale,
        ..
    } = pairing;
    let (own, leg) = (&source.legs[pairing.legs[index]], &target.legs[index]);
    let under = |build: &Build, leg: &Leg, posture: &Posture| {
        let way = build.stance.at(leg.paw()) - build.stance.at(leg.joints[0]);
        posture.positions[leg.joints[0]] + posture.turns[build.seat_of(leg.joints[0])] * way
    };
    let was = to.positions[leg.paw()];
    let mut shift = under(target, leg, to)
        + (from.positions[own.paw()] - under(source, own, from)) * *scale
        - was;
    let height = skins[0].lowest(&skins[0].paws[pairing.legs[index]], from).y;
    let (touch, floor) = (
        pairing.touch(height, TOUCHES),
        -skins[1].lowest(&skins[1].paws[index], to).y,
    );
    shift.y = shift
        .y
        .lerp(floor + height.max(0.0) * scale, touch)
        .max(floor);
    skins[1].paws[index]
        .chunk_by(|a, b| a.0 == b.0)
        .for_each(|own| to.positions[own[0].0] += shift);
    touch
}

/// How far the body must sink for a leg to reach its paw.
pub(super) fn shortfall(build: &Build, leg: &Leg, to: &Posture) -> f32 {
    let (way, [easy, _]) = (
        to.positions[leg.joints[0]] - to.positions[leg.paw()],
        lengths(build, leg),
    );
    let upright = (easy * easy - way.with_y(0.0).length_squared())
        .max(0.25 * easy * easy)
        .sqrt();
    (way.y - upright).clamp(0.0, DEEPEST * build.leg_length)
}

/// Turns a leg's bones so that it ends at `goal`, or as near as it goes. Its positions are laid out, and are left to be again.
/// `roll` is how far the leg was splayed, so many `seconds` before.
pub(super) fn reach(
    build: &Build,
    leg: &Leg,
    goal: Vec3,
    (roll, seconds): (&mut f32, f32),
    to: &mut Posture,
) {
    let ((knee, hinge), bones) = ((leg.knee, leg.hinge), leg.joints.len() - 1);
    let points = std::array::from_fn(|joint| to.positions[leg.joints[joint.min(bones)]]);
    let (mut line, [easy, full]) = (
        Line {
            points,
            bones,
            knee,
        },
        lengths(build, leg),
    );
    let left = to.turns[build.seat_of(leg.joints[0])] * Vec3::X;
    let outward = if leg.side == 0 { left } else { -left };
    // Under a body that lies there is no room to fold a leg, so the paw goes out beside it.
    let room = |length: f32| 1.0 - smoothstep(0.2 * easy, CRAMPED * easy, length);
    let cramp = room(goal.distance(points[0])) * room(points[0].y - build.floor);
    let goal = goal + outward.with_y(0.0) * (0.7 * CRAMPED * easy * cramp);
    let way = goal - points[0];
    let turns = line.fold(
        softened(way.length(), easy, full),
        to.turns[leg.joints[knee - 1]] * hinge,
        [0.0, 2.8],
    );
    let whole: Quat = swing(line.way(), way);
    let knees =
        (line.points[1..bones].iter()).map(|&point| points[0] + whole * (point - line.points[0]));
    let change = splay(build, knees, [points[0], goal], outward) - *roll;
    *roll += change.clamp(-SPLAYING * seconds, SPLAYING * seconds);
    let whole = Quat::from_scaled_axis(way.normalize_or_zero() * *roll) * whole;
    let mut change = vec![None; to.turns.len()];
    (0..bones).for_each(|bone| change[leg.joints[bone]] = Some(whole * turns[bone]));
    for link in build.links.iter().filter(|link| link.node != leg.paw()) {
        change[link.node] = change[link.node].or(change[link.carrier]);
        change[link.node]
            .into_iter()
            .for_each(|turn| to.turn(link.node, turn));
    }
}

/// The roll about the line between a leg's ends that takes its knees out of the floor, outwards or upwards.
fn splay(
    build: &Build,
    knees: impl Iterator<Item = Vec3> + Clone,
    [top, paw]: [Vec3; 2],
    outward: Vec3,
) -> f32 {
    let floor = build.floor.min(top.y).min(paw.y);
    let lowest = knees.clone().min_by(|a, b| a.y.total_cmp(&b.y));
    let Some((knee, axis)) = lowest.zip((paw - top).try_normalize()) else {
        return 0.0;
    };
    let sign = axis.cross(knee - top).dot(outward + 1.5 * Vec3::Y).signum();
    let floor = floor + (0.05 * build.leg_length).min(top.y.min(paw.y) - floor);
    let clears = |angle: f32| {
        (knees.clone()).all(|knee| (top + (knee - top).rotate_axis(axis, sign * angle)).y >= floor)
    };
    sign * least_that(WIDEST_SPLAY, clears)
}

/// With ease, and at all.
fn lengths(build: &Build, leg: &Leg) -> [f32; 2] {
    let at = |joint: usize| build.stance.at(joint);
    let full = leg
        .joints
        .array_windows()
        .map(|&[a, b]| at(a).distance(at(b)))
        .sum::<f32>();
    [
        (STRAIGHT * full).max(at(leg.joints[0]).distance(at(leg.paw()))),
        full,
    ]
}
