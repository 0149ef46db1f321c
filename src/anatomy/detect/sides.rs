//! Telling left from right.

use glam::Vec3;

use super::limbs::Pair;
use super::search::Search;
use crate::anatomy::bones::{ARMS, LEGS};

/// The least that feet must point ahead to be believed, in leg lengths.
const CLEAR_FOOT: f32 = 0.04;

pub(super) struct Sides {
    /// The left limb is first.
    pub legs: Pair,
    pub arms: Pair,
}

/// The caller's word counts most, then the feet of a skinned character, then names. Each vote is
/// positive if the first limb is the left one.
pub(super) fn sort(search: &Search<'_>, legs: Pair, arms: Pair) -> Sides {
    let across = |pair: &Pair| search.at(pair[0].joints[0]) - search.at(pair[1].joints[0]);
    let arms_agree = across(&arms).dot(across(&legs)).signum();
    let left_of = |forward: Vec3| {
        across(&legs)
            .normalize_or_zero()
            .dot(Vec3::Y.cross(forward))
    };
    let mut feet = Vec3::ZERO;
    let mut knees = Vec3::ZERO;
    for leg in legs {
        let [thigh, knee, ankle] = leg.joints.map(|joint| search.at(joint));
        let length = thigh.distance(knee) + knee.distance(ankle);
        feet += 0.5 * search.foot_direction(leg.joints[2]) / length;
        knees += 0.5 * (knee - thigh.midpoint(ankle)) / length;
    }
    let by_feet = Some(left_of(feet)).filter(|vote| vote.abs() > CLEAR_FOOT);
    let by_knees = Some(left_of(knees)).filter(|vote| vote.abs() > CLEAR_FOOT / 4.0);
    let trusted_feet = by_feet.filter(|_| search.survey.has_flesh);
    let given_arms = by_caller(search, &arms, ARMS);

    let legs_vote = by_caller(search, &legs, LEGS)
        .or(given_arms.map(|vote| vote * arms_agree))
        .or(trusted_feet)
        .or(by_names(search, &legs))
        .or(by_names(search, &arms).map(|vote| vote * arms_agree))
        .or(by_feet)
        .or(by_knees)
        .unwrap_or(left_of(Vec3::new(0.1, 0.0, 1.0)));
    // A pose from a clip may twist the shoulders against the hips; a bind pose does not.
    let named_arms = by_names(search, &arms).filter(|_| !search.survey.has_flesh);
    let arms_vote = given_arms.or(named_arms).unwrap_or(legs_vote * arms_agree);
    let ordered = |[first, second]: Pair, vote: f32| {
        if vote >= 0.0 {
            [first, second]
        } else {
            [second, first]
        }
    };
    Sides {
        legs: ordered(legs, legs_vote),
        arms: ordered(arms, arms_vote),
    }
}

fn by_caller(search: &Search<'_>, pair: &Pair, bones: [[usize; 3]; 2]) -> Option<f32> {
    vote(pair, |node| {
        let has = |limb: &[usize; 3]| {
            limb.iter()
                .any(|&bone| search.given.nodes[bone] == Some(node))
        };
        bones.iter().position(has)
    })
}

fn by_names(search: &Search<'_>, pair: &Pair) -> Option<f32> {
    vote(pair, |node| search.survey.hints[node].side)
}

fn vote(pair: &Pair, side_of: impl Fn(usize) -> Option<usize>) -> Option<f32> {
    let mut votes = 0.0;
    for (place, limb) in pair.iter().enumerate() {
        for side in limb.joints.into_iter().filter_map(&side_of) {
            votes += if side == place { 1.0 } else { -1.0 };
        }
    }
    (votes != 0.0).then_some(votes)
}
