//! How much three joints are like an arm or a leg.
//!
//! A score is a sum of evidence, in which a telling name is worth 2. So names decide where they
//! are clear, and shape where they are foreign, ambiguous or missing.

use glam::Vec3;

use super::search::Search;
use crate::anatomy::bones::{ARMS, LEGS};
use crate::anatomy::geometry::{Segment, degrees_between, mismatch};
use crate::anatomy::name_hints::BodyPart;

pub(super) const TELLING_NAME: f32 = 2.0;
/// For a limb whose three joints all have their well-known names, and hang from one another. No shape outweighs it.
const FULL_SET: f32 = 8.0;
const GIVEN_JOINT: f32 = 8.0;
const CONTROL_NAME: f32 = -1.5;
/// For a joint that does not hang from the one before it, or that moves no vertex.
const LOOSE_JOINT: f32 = -1.0;
const FINGERED_END: f32 = 1.0;

/// What is looked for. Arms are judged by the legs, which are found first.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Leg,
    Arm(Legs),
}

#[derive(Clone, Copy)]
pub(super) struct Legs {
    pub thighs: [usize; 2],
    pub pelvis: Vec3,
    /// Of unit length, from one thigh to the other.
    pub across: Vec3,
    pub length: f32,
}

impl Kind {
    pub fn bones(self) -> [[usize; 3]; 2] {
        match self {
            Self::Leg => LEGS,
            Self::Arm(_) => ARMS,
        }
    }

    /// What a node's name says for its being the upper, lower and end joint.
    pub fn name_scores(self, search: &Search<'_>, node: usize) -> [f32; 3] {
        use BodyPart::*;
        let meaning = &search.survey.hints[node];
        let parent = search.survey.skeleton.parent(node);
        let repeats_parent =
            parent.is_some_and(|parent| meaning.repeats(&search.survey.hints[parent]));
        let shares = match (self, part_in_context(search, node)) {
            (_, None) => [0.0; 3],
            _ if meaning.is_twist => [-1.0; 3],
            _ if repeats_parent || meaning.is_tip => [0.0; 3],
            (Self::Arm(_), Some(UpperArm)) | (Self::Leg, Some(UpperLeg)) => [1.0, -1.0, -1.0],
            (Self::Arm(_), Some(LowerArm)) | (Self::Leg, Some(LowerLeg)) => [-1.0, 1.0, -1.0],
            (Self::Arm(_), Some(Wrist | Hand)) | (Self::Leg, Some(Ankle)) => [-1.0, -1.0, 1.0],
            (Self::Arm(_), Some(Arm)) => [0.6, 0.0, 0.0],
            (Self::Arm(_), Some(Shoulder)) => [0.25, -1.0, -1.0],
            (Self::Arm(_), Some(Palm)) => [-1.0, -1.0, 0.25],
            (Self::Leg, Some(Foot)) => [-1.0, -1.0, 0.75],
            (Self::Leg, Some(Leg)) => [0.5, 0.5, 0.0],
            (Self::Leg, Some(Hips)) if meaning.side.is_some() => [0.25, -1.0, -1.0],
            _ => [-1.0; 3],
        };
        shares.map(|share| share * TELLING_NAME)
    }

    /// What names and the caller say for a limb.
    pub fn name_score(self, search: &Search<'_>, joints: [usize; 3]) -> f32 {
        let of_joint = |place: usize| {
            let node = joints[place];
            let given = self.bones().map(|limb| search.given.nodes[limb[place]]);
            if given.contains(&Some(node)) {
                GIVEN_JOINT
            } else if search.survey.hints[node].is_control {
                self.name_scores(search, node)[place] + CONTROL_NAME
            } else {
                self.name_scores(search, node)[place]
            }
        };
        (0..3).map(of_joint).sum()
    }

    /// `size` is any length of the rig, the same for all the scores that are compared.
    pub fn score(self, search: &Search<'_>, joints: [usize; 3], size: f32) -> Option<f32> {
        let [upper, lower, end] = joints;
        let first = search.distance(upper, lower);
        let second = search.distance(lower, end);
        let length = first + second;
        if first.min(second) <= 0.05 * length {
            return None;
        }
        let imbalance = mismatch(first, 1.05 * second);
        let shape = 1.5 * libm::logf(length / size) - (4.0 * imbalance * imbalance).min(3.0)
            + bone_score(search, upper, lower)
            + bone_score(search, lower, end)
            + if search.survey.is_candidate(end) {
                0.0
            } else {
                LOOSE_JOINT
            };
        let place = match self {
            Self::Leg => leg_place(search, joints, length),
            Self::Arm(legs) => arm_place(search, legs, joints, [first, length])?,
        };
        let skeleton = search.survey.skeleton;
        let is_telling = |place: usize| {
            let node = joints[place];
            search.given.has(node)
                || (self.name_scores(search, node)[place] > 0.7 * TELLING_NAME
                    && !search.survey.hints[node].is_control)
        };
        let is_full_set = (0..3).all(is_telling)
            && skeleton.is_above(upper, lower)
            && skeleton.is_above(lower, end);
        let names = self.name_score(search, joints) + FULL_SET * f32::from(is_full_set);
        Some(shape + place + names).filter(|score| score.is_finite())
    }
}

/// A word that rigs use for two joints is settled by its neighbours: `Arm` above `ForeArm` is the upper arm, and makes
/// the `Shoulder` above it a collarbone.
fn part_in_context(search: &Search<'_>, node: usize) -> Option<BodyPart> {
    use BodyPart::*;
    let (skeleton, hints) = (search.survey.skeleton, &search.survey.hints);
    let is = |node: usize, part| hints[node].is(part) && !hints[node].is_twist;
    let child = |node: usize, part| {
        skeleton
            .children(node)
            .take(16)
            .find(|&child| is(child, part))
    };
    let is_upper_arm =
        |node: usize| is(node, UpperArm) || (is(node, Arm) && child(node, LowerArm).is_some());
    match hints[node].part? {
        Arm if is_upper_arm(node) => Some(UpperArm),
        Shoulder if skeleton.children(node).take(16).any(is_upper_arm) => Some(Collarbone),
        Leg if skeleton
            .parent(node)
            .is_some_and(|parent| is(parent, UpperLeg))
            && child(node, LowerLeg).is_none() =>
        {
            Some(LowerLeg)
        }
        part => Some(part),
    }
}

/// The joints that a bone passes over must be twist joints: on its line, and evenly spaced.
fn bone_score(search: &Search<'_>, start: usize, end: usize) -> f32 {
    let mut passed = search.survey.skeleton.path_below(start, end);
    if passed.pop().is_none() {
        // It is less likely still if the joint has a chain of its own.
        return LOOSE_JOINT * if search.branches[start] > 0 { 2.5 } else { 1.0 };
    }
    let bone = Segment::new(search.at(start), search.at(end));
    let cost = |(place, &node): (usize, &usize)| {
        let off_line = bone.distance(search.at(node)) / bone.length();
        let along = bone.along(search.at(node));
        let even = (place + 1) as f32 / (passed.len() + 1) as f32;
        let unevenness = if (0.02..0.98).contains(&along) {
            (along - even).abs()
        } else {
            0.0
        };
        let fork = if search.branches[node] >= 3 {
            FINGERED_END
        } else {
            0.0
        };
        let unnamed = if search.survey.is_named_as_twist(node) {
            0.0
        } else {
            // A hinge is modelled with a slight bend, and a twist joint with none.
            let bend = degrees_between(search.at(node) - bone.start, bone.end - search.at(node));
            0.15 + 2.0 * unevenness
                + (0.4 * bend).min(0.4) * f32::from((0.02..0.98).contains(&along))
        };
        10.0 * off_line + fork + unnamed
    };
    -passed.iter().enumerate().map(cost).sum::<f32>()
}

/// A leg goes down to the floor, ends in a level foot, and has a body above it and no more leg.
fn leg_place(search: &Search<'_>, [thigh, _, ankle]: [usize; 3], length: f32) -> f32 {
    let top = search.at(thigh).y;
    let bottom = search.at(ankle).y;
    let foot = search.foot_direction(ankle).length() / length;
    let parent = search.survey.skeleton.parent(thigh);
    let above = parent.map_or(Vec3::ZERO, |parent| search.at(parent) - search.at(thigh));
    4.0 * ((top - bottom) / length - 1.0)
        - 4.0 * ((above.y - 2.0 * above.with_y(0.0).length()) / length).clamp(0.0, 0.5)
        - 3.0 * ((bottom - search.extent.min.y) / length - 0.2).clamp(0.0, 2.0)
        - 4.0 * (0.4 - (search.extent.max.y - top) / length).max(0.0)
        + (5.0 * foot).min(0.5)
}

/// An arm starts beside the top of the trunk, below the head, and is about as long as the trunk.
fn arm_place(
    search: &Search<'_>,
    legs: Legs,
    [upper, _, hand]: [usize; 3],
    [upper_length, length]: [f32; 2],
) -> Option<f32> {
    let skeleton = search.survey.skeleton;
    let is_of_legs =
        |&thigh: &usize| skeleton.is_within(upper, thigh) || skeleton.is_within(thigh, upper);
    if legs.thighs.iter().any(is_of_legs) {
        return None;
    }
    let trunk = search.at(upper) - legs.pelvis;
    let aside = trunk.dot(legs.across);
    let width = aside.abs() / upper_length;
    let outwards = (search.at(hand) - search.at(upper)).dot(legs.across) * aside.signum() / length;
    let headroom = (search.extent.max.y - search.at(upper).y) / trunk.length();
    let overhang = search.reach[hand] / (length - upper_length);
    let misfit = mismatch(length, trunk.length());
    let fingers = if search.branches[hand] >= 3 {
        FINGERED_END
    } else {
        0.0
    };
    Some(
        fingers + 0.5 * outwards
            - 10.0 * (0.25 - width).max(0.0)
            - 2.0 * (width - 0.9).clamp(0.0, 0.5)
            - 4.0 * (0.3 - trunk.y / legs.length).max(0.0)
            - 6.0 * (0.15 - headroom).max(0.0)
            - (overhang - 1.0).clamp(0.0, 1.0)
            - 1.5 * misfit * misfit,
    )
}
