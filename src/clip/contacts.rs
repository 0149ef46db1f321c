//! Finding when a foot is on the ground.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Clip;
use crate::pose::Pose;

const SAMPLES_PER_SECOND: f32 = 120.0;
const SAMPLE_COUNTS: Range<f32> = 32.0..4096.0;
/// A foot that rises less than this share of its leg's length is standing, not stepping.
const LEAST_LIFT: f32 = 0.02;
/// A foot is down while it is in this lowest share of its lift...
const DOWN_HEIGHT: f32 = 0.45;
/// ...and slips over the ground at less than this share of its fastest.
const DOWN_SLIP: f32 = 0.25;
/// Contacts and gaps shorter than this many seconds are noise.
const SHORTEST: f32 = 0.04;
/// A gap shorter than this share of the longest is the foot rolling or settling, not a step.
const SHORTEST_SWING: f32 = 0.3;

impl Clip {
    /// The spans of time in which a node, taken as a foot, is on the ground: low, and moving with
    /// the ground, which stands still in a travelling clip and runs backwards in one that is in place.
    ///
    /// The clip is taken to loop, so the last span may run past its end and into its start. A foot
    /// that never lifts has one span of the whole clip. Up is the model's y axis.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn foot_contacts(&self, foot: usize) -> Vec<Range<f32>> {
        let count = (self.duration * SAMPLES_PER_SECOND)
            .clamp(SAMPLE_COUNTS.start, SAMPLE_COUNTS.end) as usize;
        let time = |sample: usize| self.duration * (sample as f32 / count as f32);
        let mut pose = Pose::new(self.skeleton());
        let leg = leg_length(&pose, foot);
        let position = |sample: usize| {
            self.sample(time(sample), &mut pose);
            Vec3::from(pose.model_transform(foot).translation)
        };
        let down = samples_down(
            &(0..=count).map(position).collect::<Vec<_>>(),
            LEAST_LIFT * leg,
        );

        let twice_round = [&down[..], &down[..]].concat();
        let longest_swing = twice_round
            .split(|&down| down)
            .map(<[bool]>::len)
            .max()
            .unwrap_or(0);
        let shortest_swing = SHORTEST.max(SHORTEST_SWING * time(longest_swing));

        let mut contacts: Vec<Range<f32>> = Vec::new();
        for sample in (0..count).filter(|&sample| down[sample]) {
            match contacts.last_mut() {
                Some(last) if time(sample) - last.end < shortest_swing => {
                    last.end = time(sample + 1)
                }
                _ => contacts.push(time(sample)..time(sample + 1)),
            }
        }
        if let [first, .., last] = &mut contacts[..]
            && first.start + self.duration - last.end < shortest_swing
        {
            last.end = self.duration + first.end;
            contacts.remove(0);
        }
        contacts.retain(|contact| contact.end - contact.start >= SHORTEST.min(self.duration));
        contacts
    }
}

/// The length of the three bones above the foot.
fn leg_length(pose: &Pose, foot: usize) -> f32 {
    let joints = [foot]
        .into_iter()
        .chain(pose.skeleton().ancestors(foot))
        .take(4);
    let points: Vec<_> = joints
        .map(|joint| pose.model_transform(joint).translation)
        .collect();
    points
        .windows(2)
        .map(|ends| ends[0].distance(ends[1]))
        .sum()
}

/// Whether the foot is down between each position and the next.
fn samples_down(positions: &[Vec3], least_lift: f32) -> Vec<bool> {
    let mut steps: Vec<(f32, Vec2)> = positions
        .windows(2)
        .map(|pair| (pair[0].y, (pair[1] - pair[0]).xz()))
        .collect();
    let in_order = steps.clone();
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let lowest = steps[0].0;
    let lift = steps[steps.len() - 1].0 - steps[0].0;
    if lift <= least_lift {
        return vec![true; steps.len()];
    }
    // The ground moves as the foot typically does while it is lowest.
    let ground = Vec2::from([0, 1].map(|axis| {
        // A weighted median, in which lower moments count for more: the foot may still be slowing in the higher ones.
        let count = steps.len() / 6;
        let mut low = Vec::from_iter((0..count).map(|rank| (steps[rank].1[axis], count - rank)));
        low.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut passed = 0;
        let middle = low.iter().find(|&&(_, weight)| {
            passed += weight;
            4 * passed >= count * (count + 1)
        });
        middle.map_or(0.0, |&(step, _)| step)
    }));
    // A foot that steps on the spot hardly slips at all, so its rise sets a floor for the scale.
    let fastest = steps
        .iter()
        .map(|(_, step)| step.distance(ground))
        .fold(4.0 * lift / steps.len() as f32, f32::max);
    let is_down = |&(height, step): &(f32, Vec2)| {
        height <= lowest + DOWN_HEIGHT * lift && step.distance(ground) <= DOWN_SLIP * fastest
    };
    in_order.iter().map(is_down).collect()
}
