//! Measurements of a clip: its keys, its travel, its loop's seam and how its feet slide.

use sinew::glam::Vec3;
use sinew::{Channel, Clip, ModelPose, Pose};

use super::document::Document;
use crate::input::posed;

/// A joint that ends further than this share of the character's size from its start has travelled.
const LEAST_TRAVEL: f32 = 0.02;

#[derive(Default)]
pub struct Motion {
    pub channels: Vec<Channel>,
    /// The times of all keys, sorted.
    pub keys: Vec<f32>,
    pub travel: Option<Travel>,
    /// The joint whose rotation differs most between the clip's ends, and by how many radians.
    pub seam_turn: Option<(usize, f32)>,
    /// The joint whose position differs most, apart from the travel, and by how much.
    pub seam_gap: Option<(usize, f32)>,
    /// Each foot that touches the ground, and the furthest that it slides in one contact.
    pub slides: Vec<(usize, f32)>,
}

/// How the topmost joint that travels moves over the ground.
#[derive(Clone, Copy)]
pub struct Travel {
    pub root: usize,
    pub start: Vec3,
    pub per_lap: Vec3,
}

impl Motion {
    pub fn measure(document: &Document, clip: &Clip, size: f32) -> Self {
        let [first, last] =
            [0.0, clip.duration()].map(|time| posed(&document.character.model, Some(clip), time));
        let ends = [&first, &last].map(ModelPose::new);
        let at = |end: usize, node| Vec3::from(ends[end].transform(node).translation);
        let joints = || document.joints.iter().copied();
        let travel = joints()
            .map(|root| Travel {
                root,
                start: at(0, root),
                per_lap: (at(1, root) - at(0, root)).with_y(0.0),
            })
            .find(|travel| travel.per_lap.length() > LEAST_TRAVEL * size)
            // A swinging limb is not the whole character on the move.
            .filter(|travel| {
                2 * clip.skeleton().subtree(travel.root).count() > document.joints.len()
            });
        let per_lap = travel.map_or(Vec3::ZERO, |travel| travel.per_lap);
        let worst = |measure: &dyn Fn(usize) -> f32| {
            joints()
                .map(|node| (node, measure(node)))
                .max_by(|a, b| a.1.total_cmp(&b.1))
        };
        let channels = clip.channels();
        Self {
            keys: key_times(channels.iter()),
            channels,
            travel,
            seam_turn: worst(&|node| {
                // An arc cosine would show rounding as a tenth of a degree.
                let turn = first.local(node).rotation.inverse() * last.local(node).rotation;
                2.0 * turn.xyz().length().atan2(turn.w.abs())
            }),
            seam_gap: worst(&|node| (at(1, node) - per_lap).distance(at(0, node))),
            slides: document
                .feet
                .iter()
                .filter_map(|&foot| Some((foot, slide(clip, foot, travel.is_some())?)))
                .collect(),
        }
    }

    /// The times of a node's keys, or of all without a node.
    pub fn keys_of(&self, node: Option<usize>) -> Vec<f32> {
        node.map_or_else(
            || self.keys.clone(),
            |node| key_times(self.channels.iter().filter(|channel| channel.node == node)),
        )
    }
}

fn key_times<'a>(channels: impl Iterator<Item = &'a Channel>) -> Vec<f32> {
    let mut times: Vec<f32> = channels
        .flat_map(|channel| channel.times.iter().copied())
        .collect();
    times.sort_unstable_by(f32::total_cmp);
    times.dedup();
    times
}

/// How a node moves horizontally in each of some even steps from `start` to `end`.
fn steps_over_ground(clip: &Clip, node: usize, [start, end]: [f32; 2]) -> Vec<Vec3> {
    const STEPS: u8 = 24;
    let mut pose = Pose::new(clip.skeleton());
    let at = |step| {
        clip.sample(
            start + (end - start) * f32::from(step) / f32::from(STEPS),
            &mut pose,
        );
        Vec3::from(pose.model_transform(node).translation).with_y(0.0)
    };
    let path: Vec<Vec3> = (0..=STEPS).map(at).collect();
    path.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// A foot rolls from heel to toe, so at each moment the stiller of the ankle and the toe counts.
/// Under a clip that is in place, the ground is taken to run at their median velocity.
fn slide(clip: &Clip, foot: usize, travels: bool) -> Option<f32> {
    let toe = clip.skeleton().children(foot).next().unwrap_or(foot);
    let of_contact = |contact: std::ops::Range<f32>| {
        let span = [contact.start, contact.end.min(clip.duration())];
        let [ankle, toe] = [foot, toe].map(|node| steps_over_ground(clip, node, span));
        let median = |axis: usize| {
            let mut steps: Vec<f32> = ankle.iter().chain(&toe).map(|step| step[axis]).collect();
            steps.sort_unstable_by(f32::total_cmp);
            steps[steps.len() / 2]
        };
        let ground = if travels {
            Vec3::ZERO
        } else {
            Vec3::from([0, 1, 2].map(median))
        };
        ankle
            .iter()
            .zip(&toe)
            .map(|(ankle, toe)| ankle.distance(ground).min(toe.distance(ground)))
            .sum()
    };
    clip.foot_contacts(foot)
        .into_iter()
        .map(of_contact)
        .reduce(f32::max)
}
