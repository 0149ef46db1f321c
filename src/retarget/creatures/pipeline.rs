//! Taking a clip through the steps.

use glam::Vec3;

use super::pairing::Pairing;
use super::skin::Skin;
use super::{carriage, paws};
use crate::anatomy::Creature;
use crate::anatomy::creature::Build;
use crate::anatomy::offsets::Offsets;
use crate::anatomy::posture::Posture;
use crate::clip::{Channel, Clip};
use crate::pose::ModelPose;
use crate::retarget::keys::Keys;
use crate::retarget::transfer::{DOWN, LEAST_TRAVEL, SOLE, Step, corrections};

#[derive(Debug)]
pub(in crate::retarget) struct CreatureTransfer {
    pairing: Pairing,
    /// The source's, and the target's.
    skins: [Skin; 2],
    offsets: Offsets,
    /// By the source's node.
    is_read: Vec<bool>,
}

impl CreatureTransfer {
    /// `namesakes` has the target's node for each of the source's.
    pub fn new(source: &Creature, target: &Creature, namesakes: &[Option<usize>]) -> Self {
        let (pairing, skeleton) = (
            Pairing::new(&source.build, &target.build, namesakes),
            source.skeleton(),
        );
        let mut is_read = vec![false; skeleton.node_count()];
        let legs = source
            .build
            .legs
            .iter()
            .flat_map(|leg| leg.joints.iter().copied());
        for node in pairing.sources().chain(legs) {
            skeleton
                .ancestors(node)
                .chain([node])
                .for_each(|own| is_read[own] = true);
        }
        Self {
            skins: [source, target].map(|own| Skin::new(&own.build)),
            offsets: target.offsets.clone(),
            pairing,
            is_read,
        }
    }

    /// Whether the target gets what a channel of the source does.
    pub fn carries(&self, channel: &Channel) -> bool {
        channel.property.is_transform() && self.is_read.get(channel.node) == Some(&true)
    }

    /// The target's nodes that get keys from its posture.
    pub fn posed(&self) -> impl Iterator<Item = usize> {
        joints(&self.pairing.target)
    }

    /// The target's channels for a clip of the source.
    pub fn channels(&self, clip: &Clip) -> Vec<Channel> {
        let Pairing {
            source,
            target,
            scale,
            ..
        } = &self.pairing;
        let mut read = clip.channels();
        read.retain(|channel| self.carries(channel));
        let times = clip.shared_times(&read);
        let source_at = |time: f32| {
            Posture::of(
                &source.stance,
                &ModelPose::new(&clip.pose_at(time)),
                joints(source),
            )
        };
        let [first, last] = [0.0, clip.duration()].map(source_at);
        let travel = last.positions[source.top] - first.positions[source.top];
        let is_back = |node: usize| {
            (last.positions[node] - first.positions[node]).distance(travel)
                < 0.03 * source.leg_length
        };
        let corrections = self.corrections(
            &times,
            &source_at,
            source.links.iter().all(|link| is_back(link.node)),
        );
        let root_way = |from: &Posture| {
            source.root.map_or(Vec3::ZERO, |root| {
                from.positions[root] - source.stance.at(root)
            })
        };
        let follows_body = travel.with_y(0.0).length() > LEAST_TRAVEL * source.leg_length
            && root_way(&first).distance(root_way(&last)) < 0.01 * source.leg_length;

        let mut keys = Keys::new(target.skeleton(), &target.stance, self.posed(), &times);
        let mut rolls = vec![0.0; target.legs.len()];
        for (frame, &time) in times.iter().enumerate() {
            let seconds = (frame.checked_sub(1)).map_or(f32::INFINITY, |last| time - times[last]);
            let from = source_at(time);
            let (mut to, touches) = self.aimed(&from);
            let mut goals = Vec::new();
            let mut sunk = 0.0_f32;
            for ((leg, corrections), touch) in target.legs.iter().zip(&corrections).zip(touches) {
                to.positions[leg.paw()] += corrections[frame];
                goals.push(to.positions[leg.paw()]);
                sunk = sunk.max(touch * paws::shortfall(target, leg, &to));
            }
            to.positions[target.top].y -=
                sunk.min(self.skins[1].lowest(&self.skins[1].trunk, &to).y.max(0.0));
            to.place(&target.stance, &target.links);
            for ((leg, goal), roll) in target.legs.iter().zip(goals).zip(&mut rolls) {
                paws::reach(target, leg, goal, (roll, seconds), &mut to);
            }
            to.place(&target.stance, &target.links);
            carriage::lift_ends(target, &self.skins[1], &mut to);
            if let Some(root) = target.root {
                let body = (from.positions[source.top] - source.stance.at(source.top)).with_y(0.0);
                to.positions[root] = target.stance.at(root)
                    + if follows_body { body } else { root_way(&from) } * *scale;
                to.turns[root] = source.root.map_or(to.turns[root], |own| from.turns[own]);
            }
            keys.push(&to);
        }
        keys.finish(target.leg_length)
    }

    /// With its paws where they belong, apart from their legs, and how much each touches the floor.
    fn aimed(&self, from: &Posture) -> (Posture, Vec<f32>) {
        let (pairing, target) = (&self.pairing, &self.pairing.target);
        let mut to = carriage::turns(pairing, from);
        to.offset(&self.offsets, target.top, &target.links);
        carriage::carry(pairing, &self.skins, from, &mut to);
        let touches = (0..target.legs.len())
            .map(|leg| paws::aim(pairing, &self.skins, leg, from, &mut to))
            .collect();
        (to, touches)
    }

    /// For each leg and frame, what keeps a planted paw moving as the source's does.
    fn corrections(
        &self,
        times: &[f32],
        source_at: &dyn Fn(f32) -> Posture,
        loops: bool,
    ) -> Vec<Vec<Vec3>> {
        let (
            Pairing {
                source,
                target,
                scale,
                legs,
                ..
            },
            [own, other],
        ) = (&self.pairing, &self.skins);
        let (mut steps, mut before) = (vec![Vec::new(); legs.len()], None);
        for &time in times {
            let from = source_at(time);
            let (to, _) = self.aimed(&from);
            let (from_before, to_before) = before
                .as_ref()
                .map_or((&from, &to), |(from, to)| (from, to));
            for (leg, (steps, &paw)) in steps.iter_mut().zip(legs).enumerate() {
                steps.push(Step {
                    is_down: own.lowest(&own.paws[paw], &from).y < DOWN * source.leg_length,
                    slip: other.footstep(leg, [to_before, &to], SOLE * target.leg_length)
                        - own.footstep(paw, [from_before, &from], SOLE * source.leg_length)
                            * *scale,
                    time,
                });
            }
            before = Some((from, to));
        }
        steps
            .iter()
            .map(|steps| corrections(steps, loops, target.leg_length))
            .collect()
    }
}

fn joints(build: &Build) -> impl Iterator<Item = usize> {
    build
        .links
        .iter()
        .map(|link| link.node)
        .chain([build.top])
        .chain(build.root)
}
