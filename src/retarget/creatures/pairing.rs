//! Which of the source's joints each of the target's turns with.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::anatomy::creature::{Build, Leg};
use crate::anatomy::figure::Link;
use crate::anatomy::geometry::greatest;
use crate::anatomy::posture::Posture;
use crate::math::easing::smoothstep;

/// The share that is made of a pitch that goes too far.
const EXCESS: f32 = 0.3;

#[derive(Debug)]
pub(super) struct Pairing {
    pub source: Arc<Build>,
    pub target: Arc<Build>,
    /// The target's leg length over the source's.
    pub scale: f32,
    /// For each of the target's legs, the source's.
    pub legs: Vec<usize>,
    /// By the target's node. One that has none turns with its carrier.
    turns: Vec<Option<Turn>>,
    bearings: Vec<Option<Bearing>>,
}

/// How a bone of a neck or a tail is carried, against the end of the trunk that it is seated on.
#[derive(Clone, Copy, Debug)]
struct Bearing {
    seat: usize,
    /// As they stand: the way that the source's points, and how far about x the target's is from that.
    way: Vec3,
    gap: f32,
}

impl Bearing {
    /// A neck that the source lowers from upright must not be lowered as far from level. So of a pitch that takes the bone past
    /// both its own stance and where the source has it, only a share is made.
    fn eased(self, turn: Quat, seat: Quat) -> Quat {
        let now = (seat.conjugate() * turn * self.way).with_x(0.0);
        let change = pitch_between(self.way, now);
        let like_source = change - self.gap;
        let excess = change - change.clamp(like_source.min(0.0), like_source.max(0.0));
        let certainty = now.length_squared() * (1.0 - smoothstep(2.4, 3.1, change.abs()));
        Quat::from_axis_angle(seat * Vec3::X, (EXCESS - 1.0) * excess * certainty) * turn
    }
}

/// About x.
fn pitch_between(from: Vec3, to: Vec3) -> f32 {
    libm::atan2f(from.cross(to).x, from.with_x(0.0).dot(to))
}

/// For each bone of a chain but the head, its joint and the way that it points.
fn ways<'a>(build: &'a Build, chain: &'a [usize]) -> impl Iterator<Item = (usize, Vec3)> {
    let way = |&[own, next]: &[usize; 2]| {
        (build.stance.at(next) - build.stance.at(own)).normalize_or_zero()
    };
    let tip = chain
        .last_chunk()
        .filter(|_| chain == build.tail)
        .map(|own| (own[1], way(own)));
    chain
        .array_windows()
        .map(move |own| (own[0], way(own)))
        .chain(tip)
}

/// Two of the source's joints, with the share of the second.
#[derive(Clone, Copy, Debug)]
struct Blend([usize; 2], f32);

impl Blend {
    fn of(self, from: &Posture) -> Quat {
        let Self([first, second], share) = self;
        from.turns[first].lerp(from.turns[second], share)
    }
}

#[derive(Clone, Copy, Debug)]
enum Turn {
    Between(Blend),
    /// On its own carrier, as a joint does on its.
    Like(usize),
}

impl Pairing {
    /// `namesakes` has the target's node for each of the source's.
    pub fn new(source: &Arc<Build>, target: &Arc<Build>, namesakes: &[Option<usize>]) -> Self {
        let mut turns = vec![None; target.carriers.len()];
        // Ears, jaws and wings are no chain, and go by their names.
        let (own, others) = (chained(source), chained(target));
        for link in source.links.iter().filter(|link| !own[link.node]) {
            if let Some(node) = namesakes[link.node].filter(|&node| !others[node]) {
                turns[node] = Some(Turn::Like(link.node));
            }
        }
        turns[target.top] = Some(Turn::Between(at_station(source, 0.5)));
        for &(node, station) in &target.axis {
            turns[node] = Some(Turn::Between(at_station(source, station)));
        }
        let legs = Vec::from_iter(target.legs.iter().map(|leg| {
            let unlikeness = |own: &Leg| {
                (rank(source, own) - rank(target, leg)).abs()
                    + 4.0 * f32::from(own.side != leg.side)
            };
            greatest(0..source.legs.len(), |index| {
                -unlikeness(&source.legs[index])
            })
            .unwrap_or(0)
        }));
        for (leg, &index) in target.legs.iter().zip(&legs) {
            let (own, alike) = (&source.legs[index], |node: usize| {
                Some(Turn::Between(Blend([node; 2], 0.0)))
            });
            if let Some((from, to)) = own.girdle.zip(leg.girdle) {
                turns[to] = Some(Turn::Like(from));
            }
            // Bones pair from the top down, if the legs zigzag the same way. Otherwise only the reach for the paw bends them.
            if first_bend(source, own).dot(first_bend(target, leg)) > 0.0 {
                leg.joints
                    .iter()
                    .zip(&own.joints)
                    .for_each(|(&to, &from)| turns[to] = alike(from));
            }
            turns[leg.paw()] = alike(own.paw());
            if let Some((from, to)) = toe(source, own).zip(toe(target, leg)) {
                turns[to] = Some(Turn::Like(from));
            }
        }
        let mut bearings = vec![None; turns.len()];
        for (from, to) in [(&source.neck, &target.neck), (&source.tail, &target.tail)] {
            let (others, own) = (
                Vec::from_iter(ways(source, from)),
                Vec::from_iter(ways(target, to)),
            );
            for (index, &(node, way)) in own.iter().enumerate() {
                let other = others.get((2 * index + 1) * others.len() / (2 * own.len()));
                bearings[node] = other.map(|&(_, other)| Bearing {
                    seat: target.seat_of(to[0]),
                    way: other,
                    gap: pitch_between(other, way),
                });
            }
        }
        Self {
            bearings,
            scale: target.leg_length / source.leg_length,
            source: source.clone(),
            target: target.clone(),
            legs,
            turns,
        }
    }

    /// The source's joints that have an effect.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.turns.iter().flatten().flat_map(|&turn| match turn {
            Turn::Between(Blend(nodes, _)) => nodes,
            Turn::Like(node) => [node; 2],
        })
    }

    /// The target's turns, with this share of the spine's bend. Its positions are left to be worked out.
    pub fn copy(&self, from: &Posture, bend: f32) -> Posture {
        let trunk = [0.25, 0.75].map(|station| at_station(&self.source, station).of(from));
        let trunk = trunk[0].lerp(trunk[1], 0.5);
        let (mut to, top) = (Posture::new(self.turns.len()), self.target.top);
        for &Link { node, carrier } in [Link {
            node: top,
            carrier: top,
        }]
        .iter()
        .chain(&self.target.links)
        {
            to.turns[node] = match self.turns[node] {
                Some(Turn::Between(own)) if self.target.spine.contains(&node) => {
                    trunk.lerp(own.of(from), bend)
                }
                Some(Turn::Between(own)) => own.of(from),
                Some(Turn::Like(own)) => {
                    let above = self.source.carriers[own]
                        .map_or(Quat::IDENTITY, |carrier| from.turns[carrier]);
                    (to.turns[carrier] * above.conjugate() * from.turns[own]).normalize()
                }
                None => to.turns[carrier],
            };
            if let Some(bearing) = self.bearings[node] {
                to.turns[node] = bearing.eased(to.turns[node], to.turns[bearing.seat]);
            }
        }
        to
    }

    /// How much something at this height in the source touches the floor, from 1 down to 0. It is a half at `half` leg lengths.
    pub fn touch(&self, height: f32, half: f32) -> f32 {
        let ratio = height.max(0.0) / (half * self.source.leg_length);
        1.0 / (1.0 + (ratio * ratio) * (ratio * ratio))
    }
}

/// From 0 for a hind leg to 1 for a foreleg.
pub(super) fn rank(build: &Build, leg: &Leg) -> f32 {
    let own = Vec::from_iter(build.legs.iter().filter(|other| other.side == leg.side));
    own.iter()
        .position(|other| other.paw() == leg.paw())
        .unwrap_or(0) as f32
        / (own.len() - 1).max(1) as f32
}

fn at_station(source: &Build, station: f32) -> Blend {
    let next = source.axis.partition_point(|own| own.1 < station);
    let [before, after] =
        [next.saturating_sub(1), next.min(source.axis.len() - 1)].map(|index| source.axis[index]);
    let share = (station - before.1) / (after.1 - before.1).max(f32::MIN_POSITIVE);
    Blend([before.0, after.0], share.clamp(0.0, 1.0))
}

/// By node.
fn chained(build: &Build) -> Vec<bool> {
    let mut all = vec![false; build.carriers.len()];
    let legs = build
        .legs
        .iter()
        .flat_map(|leg| leg.joints.iter().copied().chain(leg.girdle));
    build
        .axis
        .iter()
        .map(|own| own.0)
        .chain(legs)
        .for_each(|node| all[node] = true);
    all
}

fn first_bend(build: &Build, leg: &Leg) -> Vec3 {
    let [top, middle, end] = [0, 1, 2].map(|joint| build.stance.at(leg.joints[joint]));
    (middle - top).cross(end - middle)
}

/// What a paw carries, if that is one joint.
fn toe(build: &Build, leg: &Leg) -> Option<usize> {
    let mut carried = build.links.iter().filter(|link| link.carrier == leg.paw());
    carried
        .next()
        .filter(|_| carried.next().is_none())
        .map(|link| link.node)
}
