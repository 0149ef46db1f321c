//! Taking a clip through the steps.

use std::sync::Arc;

use super::contact::{self, Plant};
use super::hands;
use super::keys::Keys;
use super::pair::Pair;
use super::planting::{self, Step};
use super::times::key_times;
use super::travel::{Waypoint, travels_on_hips};
use super::turns::Turns;
use super::twist::Twists;
use crate::clip::{Channel, Clip, Property};
use crate::pose::{ModelPose, Pose};
use crate::retarget::bones::{LEGS, SIDES};
use crate::retarget::posture::Posture;
use crate::retarget::rig::Rig;

#[derive(Debug)]
pub(in crate::retarget) struct Transfer {
    pair: Pair,
    turns: Turns,
    twists: Twists,
    /// By the source's node.
    is_read: Vec<bool>,
    pub joins_hands: bool,
}

impl Transfer {
    pub fn new(source: &Arc<Rig>, target: &Arc<Rig>) -> Self {
        let pair = Pair {
            source: source.clone(),
            target: target.clone(),
            scale: target.leg_length / source.leg_length,
        };
        let (turns, skeleton) = (Turns::new(&pair), source.skeleton());
        let mut is_read = vec![false; skeleton.node_count()];
        for node in turns
            .sources()
            .flat_map(|node| skeleton.ancestors(node).chain([node]))
        {
            is_read[node] = true;
        }
        Self {
            twists: Twists::new(target),
            pair,
            turns,
            is_read,
            joins_hands: false,
        }
    }

    /// Whether a channel of the source has an effect.
    pub fn reads(&self, channel: &Channel) -> bool {
        let moves = matches!(
            channel.property,
            Property::Translation | Property::Rotation | Property::Scale
        );
        moves && self.is_read.get(channel.node) == Some(&true)
    }

    /// The target's channels for a clip of the source.
    pub fn channels(&self, clip: &Clip) -> Vec<Channel> {
        let pair = &self.pair;
        let mut read = clip.channels();
        read.retain(|channel| self.reads(channel));
        let times = key_times(&read);
        let mut pose = Pose::new(clip.skeleton());
        let mut postures = |time: f32| {
            clip.sample(time, &mut pose);
            let from = pair.source.posture(&ModelPose::new(&pose));
            let to = self.turns.copy(pair, &from);
            (from, to)
        };

        // A first pass shows where the feet go if nothing holds them.
        let (mut path, mut ankles, mut steps) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
        let mut before: Option<(Posture, Posture)> = None;
        for &time in &*times {
            let (from, mut to) = postures(time);
            contact::settle(pair, &from, &mut to, None);
            path.push(Waypoint::new(pair, &from));
            ankles.push(LEGS.map(|leg| to.positions[pair.target.figure.required(leg[2])]));
            let (from_before, to_before) = before
                .as_ref()
                .map_or((&from, &to), |(from, to)| (from, to));
            for side in SIDES {
                steps[side].push(Step::new(
                    pair,
                    side,
                    time,
                    [from_before, &from],
                    [to_before, &to],
                ));
            }
            before = Some((from, to));
        }
        let loops = self.are_alike(&postures(0.0).0, &postures(clip.duration()).0);
        let corrections =
            steps.map(|steps| planting::corrections(&steps, loops, pair.target.leg_length));
        let follows_hips = travels_on_hips(pair, &path);

        let mut keys = Keys::new(&pair.target, &times);
        for (frame, &time) in times.iter().enumerate() {
            let (from, mut to) = postures(time);
            let plants = SIDES.map(|side| Plant {
                ankle: ankles[frame][side],
                correction: corrections[side][frame],
            });
            contact::settle(pair, &from, &mut to, Some(plants));
            if self.joins_hands {
                hands::join(pair, &from, &mut to);
            }
            self.twists.follow(&pair.target, &mut to);
            path[frame].place_root(pair, follows_hips, &mut to);
            keys.push(&to);
        }
        keys.finish()
    }

    /// Whether the source has nearly the same shape in two postures, wherever they are.
    fn are_alike(&self, a: &Posture, b: &Posture) -> bool {
        let source = &self.pair.source;
        let shape = |posture: &Posture, node: usize| {
            posture.turns[source.figure.pelvis].conjugate()
                * (posture.positions[node] - source.pelvis(posture))
        };
        source
            .body()
            .all(|node| shape(a, node).distance(shape(b, node)) < 0.03 * source.leg_length)
    }
}
