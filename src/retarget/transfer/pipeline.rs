//! Taking a clip through the steps.

use std::sync::Arc;

use super::arms::{Arms, Moment};
use super::contact::{self, Plant};
use super::extras::Extras;
use super::hands;
use super::pair::Pair;
use super::planting::{self, Step};
use super::travel::{Waypoint, travels_on_hips};
use super::turns::Turns;
use super::twist::Twists;
use crate::anatomy::bones::{LEGS, SIDES};
use crate::anatomy::offsets::Offsets;
use crate::anatomy::posture::Posture;
use crate::anatomy::rig::Rig;
use crate::clip::{Channel, Clip, Property};
use crate::pose::{ModelPose, Pose};
use crate::retarget::keys::Keys;

/// How fast contact may raise or lower the body, in leg lengths a second. When a foot lets go, the
/// knees straighten at this pace, and the body does not jump.
const FASTEST_RISE: f32 = 1.0;

#[derive(Debug)]
pub(in crate::retarget) struct Transfer {
    pub pair: Pair,
    turns: Turns,
    /// If the target has skin to keep them out of.
    arms: Option<Arms>,
    twists: Twists,
    extras: Extras,
    /// By the source's node.
    is_read: Vec<bool>,
    pub joins_hands: bool,
}

impl Transfer {
    /// `namesakes` has the target's node for each of the source's.
    pub fn new(
        source: &Arc<Rig>,
        target: &Arc<Rig>,
        offsets: &Offsets,
        namesakes: &[Option<usize>],
    ) -> Self {
        let pair = Pair {
            source: source.clone(),
            target: target.clone(),
            scale: target.leg_length / source.leg_length,
            keeps_limbs: false,
            offsets: offsets.clone(),
        };
        let turns = Turns::new(&pair);
        let skeleton = source.skeleton();
        let mut is_read = vec![false; skeleton.node_count()];
        for node in turns
            .sources()
            .flat_map(|node| skeleton.ancestors(node).chain([node]))
        {
            is_read[node] = true;
        }
        Self {
            twists: Twists::new(target),
            arms: Arms::new(&pair),
            extras: Extras::new(&pair, namesakes, &is_read),
            pair,
            turns,
            is_read,
            joins_hands: false,
        }
    }

    /// Whether the target gets what a channel of the source does.
    pub fn carries(&self, channel: &Channel) -> bool {
        let is_shared_out = || {
            self.pair
                .source
                .followers
                .iter()
                .any(|link| link.node == channel.node)
        };
        match channel.property {
            Property::Translation | Property::Rotation => {
                self.reads(channel) || self.extras.takes(channel) || is_shared_out()
            }
            _ => self.extras.takes(channel),
        }
    }

    fn reads(&self, channel: &Channel) -> bool {
        channel.property.is_transform() && self.is_read.get(channel.node) == Some(&true)
    }

    /// The target's channels for a clip of the source.
    pub fn channels(&self, clip: &Clip) -> Vec<Channel> {
        let mut channels = self.body_channels(clip);
        channels.extend(
            clip.channels()
                .iter()
                .filter_map(|channel| self.extras.converted(&self.pair, channel)),
        );
        channels
    }

    fn body_channels(&self, clip: &Clip) -> Vec<Channel> {
        let pair = &self.pair;
        let mut read = clip.channels();
        read.retain(|channel| self.reads(channel));
        let times = clip.shared_times(&read);
        let loops = pair.source.has_same_shape(
            &self.source_at(clip, 0.0),
            &self.source_at(clip, clip.duration()),
        );
        let (path, plants, moments) = self.first_pass(clip, &times, loops);
        let shifts = Arms::shifts(pair, &moments, &times, loops);
        let follows_hips = travels_on_hips(pair, &path);
        let second_pass = |most_rises: &[f32]| {
            let mut keys = Keys::new(
                pair.target.skeleton(),
                &pair.target.stance,
                self.posed(),
                &times,
            );
            let mut rises = Vec::new();
            for (frame, &time) in times.iter().enumerate() {
                let from = self.source_at(clip, time);
                let mut to = self.turns.copy(pair, &from);
                rises.push(contact::settle(
                    pair,
                    &from,
                    &mut to,
                    Some(plants[frame]).filter(|_| !pair.keeps_limbs),
                    most_rises[frame],
                ));
                if let Some(shifts) = shifts.get(frame) {
                    self.arms
                        .iter()
                        .for_each(|arms| arms.clear(pair, &moments[frame], shifts, &mut to));
                }
                if self.joins_hands {
                    hands::join(pair, &from, &mut to);
                }
                self.twists.follow(&pair.target, &mut to);
                path[frame].place_root(pair, follows_hips, &mut to);
                keys.push(&to);
            }
            (keys, rises)
        };
        let (keys, rises) = second_pass(&vec![f32::INFINITY; times.len()]);
        let eased = eased(&rises, &times, loops, FASTEST_RISE * pair.target.leg_length);
        if eased == rises || pair.keeps_limbs {
            keys
        } else {
            second_pass(&eased).0
        }
        .finish(pair.target.leg_length)
    }

    /// The target's nodes that get keys from its posture.
    fn posed(&self) -> impl Iterator<Item = usize> {
        let rig = &self.pair.target;
        let linked = rig.bones.iter().chain(&rig.followers).map(|link| link.node);
        linked.chain([rig.figure.hips()]).chain(rig.root)
    }

    fn source_at(&self, clip: &Clip, time: f32) -> Posture {
        let mut pose = Pose::new(clip.skeleton());
        clip.sample(time, &mut pose);
        self.pair.source.posture(&ModelPose::new(&pose))
    }

    /// A first pass shows how the source travels, how the feet slip if nothing holds them, and where the arms are in the body.
    fn first_pass(
        &self,
        clip: &Clip,
        times: &[f32],
        loops: bool,
    ) -> (Vec<Waypoint>, Vec<[Plant; 2]>, Vec<[Moment; 2]>) {
        let pair = &self.pair;
        let (mut path, mut moments) = (Vec::new(), Vec::new());
        let mut ankles = Vec::new();
        let mut steps = [Vec::new(), Vec::new()];
        let mut before: Option<(Posture, Posture)> = None;
        for &time in times {
            let from = self.source_at(clip, time);
            let mut to = self.turns.copy(pair, &from);
            contact::settle(pair, &from, &mut to, None, f32::INFINITY);
            path.push(Waypoint::new(pair, &from));
            moments.extend(
                (self.arms.as_ref().filter(|_| !pair.keeps_limbs))
                    .map(|arms| arms.study(pair, &from, &to)),
            );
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
        let corrections =
            steps.map(|steps| planting::corrections(&steps, loops, pair.target.leg_length));
        let plants = ankles.iter().enumerate().map(|(frame, ankles)| {
            SIDES.map(|side| Plant {
                ankle: ankles[side],
                correction: corrections[side][frame],
            })
        });
        (path, plants.collect(), moments)
    }
}

/// The highest values, none above its own, that change by at most `speed` a second. Keys that are
/// a step apart are left so.
fn eased(values: &[f32], times: &[f32], loops: bool, speed: f32) -> Vec<f32> {
    let mut eased = values.to_vec();
    let last = values.len() - 1;
    for _ in 0..=usize::from(loops) {
        let pairs = (0..last).map(|key| [key, key + 1]);
        for [from, to] in pairs.clone().chain(pairs.rev().map(|[a, b]| [b, a])) {
            let seconds = (times[to] - times[from]).abs();
            if seconds > 1e-4 {
                eased[to] = eased[to].min(eased[from] + speed * seconds);
            }
        }
        if loops && (eased[0] < values[0] || eased[last] < values[last]) {
            eased[0] = eased[0].min(eased[last]);
            eased[last] = eased[0];
        }
    }
    eased
}
