//! Where the target's paws go, and bending its legs to get there.

use glam::{FloatExt, Quat, Vec3};

use super::pairing::Pairing;
use super::skin::Skin;
use crate::anatomy::creature::{Build, Leg};
use crate::anatomy::geometry::swing;
use crate::anatomy::posture::Posture;
use crate::rigging::kernels::fold::{Line, softened};

/// In leg lengths, the height at which a paw half keeps to the floor.
const TOUCHES: f32 = 0.15;
/// The share of its length that a leg is stretched to with ease, unless it stands straighter.
const STRAIGHT: f32 = 0.96;
/// In leg lengths, the most that a body sinks for a leg to reach.
const DEEPEST: f32 = 0.12;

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
pub(super) fn reach(build: &Build, leg: &Leg, goal: Vec3, to: &mut Posture) {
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
    let way = goal - points[0];
    let turns = line.fold(
        softened(way.length(), easy, full),
        to.turns[leg.joints[knee - 1]] * hinge,
        [0.0, 2.8],
    );
    let whole: Quat = swing(line.way(), way);
    let mut change = vec![None; to.turns.len()];
    (0..bones).for_each(|bone| change[leg.joints[bone]] = Some(whole * turns[bone]));
    for link in build.links.iter().filter(|link| link.node != leg.paw()) {
        change[link.node] = change[link.node].or(change[link.carrier]);
        change[link.node]
            .into_iter()
            .for_each(|turn| to.turn(link.node, turn));
    }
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
