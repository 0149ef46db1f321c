//! Turning each of the target's bones as the source's turn.

use glam::{Quat, Vec3};

use super::pair::Pair;
use crate::anatomy::bones::{
    self, ARMS, FINGERS, HIPS, INDEX, LEGS, LIMBS, LITTLE, MIDDLE, RING, SIDES,
};
use crate::anatomy::figure::Link;
use crate::anatomy::geometry::{roll, swing};
use crate::anatomy::posture::Posture;
use crate::anatomy::rig::Rig;

/// Where each of the target's bones takes its turn from, by node. One that has none turns with its
/// carrier.
#[derive(Debug)]
pub(super) struct Turns(Vec<Option<Turn>>);

#[derive(Clone, Copy, Debug)]
struct Turn {
    /// The source joints whose turns are mixed, and the share of the second.
    sources: [usize; 2],
    mix: f32,
    /// The target joint's turn when the source is in its stance, as from an A pose to a T pose.
    alignment: Quat,
    aim: Option<Aim>,
}

/// Points a limb's bone exactly as the source's.
#[derive(Clone, Copy, Debug)]
struct Aim {
    source_end: usize,
    /// The target's bone in its stance.
    bone: Vec3,
}

impl Turn {
    fn of(source: usize, alignment: Quat) -> Self {
        Self {
            sources: [source; 2],
            mix: 0.0,
            alignment,
            aim: None,
        }
    }

    fn in_posture(self, from: &Posture) -> Quat {
        let [first, second] = self.sources.map(|node| from.turns[node]);
        let turn = first.lerp(second, self.mix) * self.alignment;
        self.aim.map_or(turn, |aim| {
            let wanted = from.positions[aim.source_end] - from.positions[self.sources[0]];
            swing(turn * aim.bone, wanted) * turn
        })
    }
}

impl Turns {
    pub fn new(Pair { source, target, .. }: &Pair) -> Self {
        let mut turns = vec![None; target.skeleton().node_count()];
        for (bone, alignment) in alignments(source, target).into_iter().enumerate() {
            if let Some((from, to)) =
                source.figure.nodes[stand_in(source, bone)].zip(target.figure.nodes[bone])
            {
                turns[to] = Some(Turn::of(from, alignment));
            }
        }
        for pair in LIMBS.iter().flat_map(|limb| limb.windows(2)) {
            let [start, end] = [pair[0], pair[1]].map(|bone| target.figure.required(bone));
            let aim = Aim {
                source_end: source.figure.required(pair[1]),
                bone: target.stance.at(end) - target.stance.at(start),
            };
            turns[start] = turns[start].map(|turn| Turn {
                aim: Some(aim),
                ..turn
            });
        }
        for side in SIDES {
            let collarbone = bones::sided(side, bones::SHOULDER);
            if let Some((from, to)) =
                source.figure.nodes[collarbone].zip(target.figure.nodes[collarbone])
            {
                // A stub of a collarbone turns far to move the arm a little.
                let ratio =
                    collarbone_share(source, side, from) / collarbone_share(target, side, to);
                turns[to] = Some(Turn {
                    sources: [source.figure.chest(), from],
                    mix: (2.0 * ratio).min(1.0),
                    ..Turn::of(from, Quat::IDENTITY)
                });
            }
        }
        turns[target.figure.hips()] = Some(Turn::of(source.figure.pelvis, Quat::IDENTITY));
        // Spines and necks of any length share the turn out between their joints.
        let spine = [&[source.figure.pelvis][..], &source.figure.spine].concat();
        let neck = [&[source.figure.chest()][..], &source.figure.neck].concat();
        for (from, to) in [(spine, &target.figure.spine), (neck, &target.figure.neck)] {
            for (place, &node) in to.iter().enumerate() {
                let along = ((place + 1) * (from.len() - 1)) as f32 / to.len() as f32;
                turns[node] = Some(Turn {
                    sources: [from[along.floor() as usize], from[along.ceil() as usize]],
                    mix: along.fract(),
                    alignment: Quat::IDENTITY,
                    aim: None,
                });
            }
        }
        Self(turns)
    }

    /// The source's joints that have an effect.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flatten().flat_map(|turn| turn.sources)
    }

    /// The target's posture, with its pelvis moved from the stance as the source's is, to scale.
    pub fn copy(
        &self,
        Pair {
            source,
            target,
            scale,
            offsets,
            ..
        }: &Pair,
        from: &Posture,
    ) -> Posture {
        let mut to = Posture::new(self.0.len());
        let hips = target.figure.hips();
        for &Link { node, carrier } in [Link {
            node: hips,
            carrier: hips,
        }]
        .iter()
        .chain(&target.bones)
        {
            to.turns[node] = self.0[node].map_or(to.turns[carrier], |turn| turn.in_posture(from));
        }
        to.offset(offsets, hips, &target.bones);
        target.lay_out(&mut to);
        let pelvis =
            target.standing_pelvis() + (source.pelvis(from) - source.standing_pelvis()) * *scale;
        to.shift(pelvis - target.pelvis(&to));
        to
    }
}

/// A collarbone's length, in widths of the shoulders.
fn collarbone_share(rig: &Rig, side: usize, collarbone: usize) -> f32 {
    let arm = rig.stance.at(rig.figure.required(ARMS[side][0]));
    arm.distance(rig.stance.at(collarbone)) / rig.figure.across(&rig.stance.pose, ARMS).length()
}

/// The bone that a bone takes its turn from. Fingers that the source lacks curl with their nearest.
fn stand_in(source: &Rig, bone: usize) -> usize {
    let has =
        |side: usize, finger: usize| source.figure.nodes[bones::finger(side, finger)[0]].is_some();
    for side in SIDES {
        for finger in INDEX..FINGERS {
            if let Some(joint) = bones::finger(side, finger)
                .iter()
                .position(|&own| own == bone)
            {
                let present = (INDEX..FINGERS).filter(|&other| has(side, other));
                let nearest = present.min_by_key(|other| other.abs_diff(finger));
                return nearest.map_or(bone, |nearest| bones::finger(side, nearest)[joint]);
            }
        }
    }
    bone
}

/// For each bone, the turn that brings the target's stance to the source's. The trunk and feet are
/// taken to stand alike in both.
fn alignments(source: &Rig, target: &Rig) -> [Quat; bones::COUNT] {
    let direction = |rig: &Rig, [from, to]: [usize; 2]| {
        Some(rig.stance.at(rig.figure.nodes[to]?) - rig.stance.at(rig.figure.nodes[from]?))
    };
    let aligned = |inherited: Quat, ends: [usize; 2]| {
        let directions = direction(target, ends).zip(direction(source, ends));
        directions.map_or(inherited, |(own, wanted)| {
            swing(inherited * own, wanted) * inherited
        })
    };
    let mut alignments = [Quat::IDENTITY; bones::COUNT];
    for [upper, lower, end] in [ARMS, LEGS].concat() {
        alignments[upper] = aligned(alignments[HIPS], [upper, lower]);
        alignments[lower] = aligned(alignments[upper], [lower, end]);
    }
    for (side, [_, forearm, hand]) in ARMS.into_iter().enumerate() {
        let knuckle = |finger: usize| bones::finger(side, finger)[0];
        alignments[hand] = aligned(alignments[forearm], [hand, knuckle(MIDDLE)]);
        // Palms may face different ways, which the line of the knuckles shows.
        let lines = [LITTLE, RING].into_iter().find_map(|last| {
            let ends = [knuckle(last), knuckle(INDEX)];
            direction(target, ends).zip(direction(source, ends))
        });
        let along = direction(source, [hand, knuckle(MIDDLE)]).and_then(Vec3::try_normalize);
        if let Some(((own, wanted), along)) = lines.zip(along) {
            alignments[hand] = roll(along, alignments[hand] * own, wanted) * alignments[hand];
        }
        for finger in 0..FINGERS {
            let [first, second, third] = bones::finger(side, finger);
            alignments[first] = aligned(alignments[hand], [first, second]);
            alignments[second] = aligned(alignments[first], [second, third]);
            alignments[third] = alignments[second];
        }
    }
    alignments
}
