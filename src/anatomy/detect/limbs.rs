//! Choosing the pair of legs, and then the pair of arms.

use super::limb_score::{Kind, Legs, TELLING_NAME};
use super::search::Search;
use crate::anatomy::geometry::{greatest, mismatch};
use crate::anatomy::name_hints::BodyPart;

/// How far up the tree the next hinge may be, past twist joints.
const MOST_STEPS: usize = 6;
/// These keep the search linear in the number of joints.
const MOST_LOOSE_JOINTS: usize = 24;
const MOST_FINALISTS: usize = 64;
/// A limb found by its shape is in doubt if another choice scores within this of it.
const CLEAR_LEAD: f32 = 0.25;
/// In degrees: a joint that turns less than this in every clip is not animated.
const STILL: f32 = 1.0;

#[derive(Clone, Copy)]
pub(super) struct Limb {
    pub joints: [usize; 3],
    pub score: f32,
    /// Another choice that fits nearly as well.
    pub rival: Option<[usize; 3]>,
}

/// In no order of sides.
pub(super) type Pair = [Limb; 2];

pub(super) fn find_legs(search: &Search<'_>, size: f32) -> Option<Pair> {
    let stands = |[thigh, knee, ankle]: [usize; 3]| {
        let first = search.distance(thigh, knee);
        let second = search.distance(knee, ankle);
        search.at(thigh).y - search.at(ankle).y > 0.6 * (first + second)
            && mismatch(first, second) < 0.9
    };
    find_pair(search, Kind::Leg, size, stands)
}

pub(super) fn find_arms(search: &Search<'_>, legs: &Pair, size: f32) -> Option<Pair> {
    let thighs = legs.map(|leg| leg.joints[0]);
    let [thigh, knee, ankle] = legs[0].joints;
    let [first, second] = thighs.map(|thigh| search.at(thigh));
    let legs = Legs {
        thighs,
        pelvis: first.midpoint(second),
        across: (first - second).normalize_or_zero(),
        length: search.distance(thigh, knee) + search.distance(knee, ankle),
    };
    let hangs_high = |[upper, elbow, hand]: [usize; 3]| {
        let trunk = search.at(upper) - legs.pelvis;
        let length = search.distance(upper, elbow) + search.distance(elbow, hand);
        trunk.y > 0.6 * trunk.length() && length > 0.3 * legs.length.max(trunk.length())
    };
    let arms = find_pair(search, Kind::Arm(legs), size, hangs_high)?;
    Some(arms.map(|arm| Limb {
        joints: past_a_still_wrist(search, arm.joints),
        ..arm
    }))
}

/// A limb that no name speaks for must be `plausible`.
fn find_pair(
    search: &Search<'_>,
    kind: Kind,
    size: f32,
    plausible: impl Fn([usize; 3]) -> bool,
) -> Option<Pair> {
    let is_named = |joints: [usize; 3]| kind.name_score(search, joints) >= 2.0 * TELLING_NAME;
    let scored = |joints: [usize; 3]| {
        Some(Limb {
            joints,
            score: kind.score(search, joints, size)?,
            rival: None,
        })
    };
    let mut chains = candidates(search, kind);
    chains.retain(|&joints| plausible(joints) || is_named(joints));
    let mut limbs = Vec::from_iter(chains.into_iter().filter_map(scored));
    limbs.sort_by(|a, b| b.score.total_cmp(&a.score));
    // One limb has many variants, which must not crowd its opposite out.
    let mut variants = vec![0_u8; search.pose.len()];
    limbs.retain(|limb| {
        let count = &mut variants[limb.joints[1]];
        *count = count.saturating_add(1);
        *count <= 3
    });
    limbs.truncate(MOST_FINALISTS);

    let pairs = limbs.iter().enumerate().flat_map(|(place, &first)| {
        limbs[place + 1..]
            .iter()
            .map(move |&second| [first, second])
    });
    let scored = pairs.filter_map(|pair| Some((pair, pair_score(search, pair)?)));
    let (pair, best) = greatest(scored.clone(), |(_, score)| score)?;
    let close = Vec::from_iter(scored.filter(|&(_, score)| score > best - 2.0 * CLEAR_LEAD));
    Some(pair.map(|limb| {
        let distance = |other: Limb| search.distance(limb.joints[0], other.joints[0]);
        let counterparts = close
            .iter()
            .filter_map(|&(others, _)| greatest(others, |other| -distance(other)));
        let mut others = counterparts.map(|other| other.joints);
        let rival = others.find(|&other| !coincide(search, other, limb.joints));
        Limb {
            rival: rival.filter(|_| !is_named(limb.joints)),
            ..limb
        }
    }))
}

fn coincide(search: &Search<'_>, a: [usize; 3], b: [usize; 3]) -> bool {
    let near = 0.05 * search.distance(a[0], a[2]);
    a.iter().zip(b).all(|(&a, b)| search.distance(a, b) <= near)
}

/// Whether two limbs can be a left and a right one.
fn are_apart(search: &Search<'_>, [a, b]: Pair) -> bool {
    let skeleton = search.survey.skeleton;
    let hints = &search.survey.hints;
    let near = 0.02 * search.distance(a.joints[0], a.joints[1]);
    let [side, other_side] = [a, b].map(|limb| hints[limb.joints[1]].side);
    (0..3).all(|place| search.distance(a.joints[place], b.joints[place]) > near)
        && a.joints
            .iter()
            .all(|&joint| !skeleton.is_within(joint, b.joints[0]))
        && b.joints
            .iter()
            .all(|&joint| !skeleton.is_within(joint, a.joints[0]))
        && (side.is_none() || side != other_side)
}

fn pair_score(search: &Search<'_>, pair: Pair) -> Option<f32> {
    let [a, b] = pair.map(|limb| limb.joints);
    let length = |limb: [usize; 3], place: usize| search.distance(limb[place], limb[place + 1]);
    let unlike = mismatch(length(a, 0), length(b, 0)) + mismatch(length(a, 1), length(b, 1));
    let uneven = (search.at(a[0]).y - search.at(b[0]).y).abs() / length(a, 0);
    let stem = |node: usize| &search.survey.hints[node].sideless;
    let namesakes = (0..3)
        .filter(|&place| stem(a[place]) == stem(b[place]))
        .count() as f32;
    are_apart(search, pair)
        .then(|| pair[0].score + pair[1].score + 0.5 * namesakes - 5.0 * unlike - 2.0 * uneven)
}

/// Chains in the tree, and limbs whose parts hang elsewhere, as rigs made for IK have them.
fn candidates(search: &Search<'_>, kind: Kind) -> Vec<[usize; 3]> {
    let survey = search.survey;
    let skeleton = search.survey.skeleton;
    let named = [0, 1, 2].map(|place| {
        let given = kind
            .bones()
            .into_iter()
            .filter_map(|limb| search.given.nodes[limb[place]]);
        let told = survey
            .candidates()
            .filter(|&node| kind.name_scores(search, node)[place] > 1.0);
        given
            .chain(told)
            .take(MOST_LOOSE_JOINTS)
            .collect::<Vec<_>>()
    });
    let loose_feet = match kind {
        Kind::Leg => loose_feet(search),
        Kind::Arm(_) => Vec::new(),
    };
    let above = |node: usize, place: usize| {
        let ancestors = skeleton.ancestors(node).take(MOST_STEPS);
        let mut above: Vec<usize> = ancestors.filter(|&above| survey.is_joint[above]).collect();
        if named[place + 1].contains(&node) {
            let side = survey.hints[node].side;
            above.extend(
                named[place]
                    .iter()
                    .filter(|&&other| survey.hints[other].side == side || search.given.has(other)),
            );
        }
        if place == 1 && loose_feet.contains(&node) {
            above.extend(joints_over(search, node));
        }
        above.sort_unstable();
        above.dedup();
        above.retain(|&above| !skeleton.is_within(above, node));
        above
    };
    let is_end = |&node: &usize| {
        let hangs_from_one = skeleton
            .parent(node)
            .is_some_and(|parent| survey.is_candidate(parent));
        survey.is_candidate(node)
            || (survey.is_joint[node] && hangs_from_one)
            || named[2].contains(&node)
    };
    let mut limbs = Vec::new();
    for end in skeleton.depth_first().filter(is_end) {
        for lower in above(end, 1) {
            limbs.extend(above(lower, 0).into_iter().map(|upper| [upper, lower, end]));
        }
    }
    limbs
}

/// Joints near the floor that hang from nothing higher.
fn loose_feet(search: &Search<'_>) -> Vec<usize> {
    let floor = search.extent.min.y;
    let height = search.extent.size().y;
    let is_loose = |&node: &usize| {
        let parent = search.survey.skeleton.parent(node);
        search.survey.is_deformer(node)
            && search.at(node).y < floor + 0.2 * height
            && parent.is_none_or(|parent| search.at(parent).y < search.at(node).y + 0.01 * height)
    };
    let loose = search.survey.candidates().filter(is_loose);
    loose.take(MOST_LOOSE_JOINTS).collect()
}

/// The joints that are most nearly straight above a foot.
fn joints_over(search: &Search<'_>, foot: usize) -> Vec<usize> {
    let offset = |node: usize| search.at(node) - search.at(foot);
    let cost = |node: usize| offset(node).with_y(0.0).length() + 0.3 * offset(node).y;
    let mut over: Vec<usize> = search.survey.candidates().collect();
    over.retain(|&node| offset(node).y > offset(node).with_y(0.0).length());
    over.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
    over.truncate(MOST_STEPS);
    over
}

/// Some rigs have a wrist that only places the hand, whose own joint does the turning.
fn past_a_still_wrist(search: &Search<'_>, [upper, elbow, wrist]: [usize; 3]) -> [usize; 3] {
    let survey = search.survey;
    let children: Vec<usize> = survey.child_joints(wrist).collect();
    let &[hand] = &children[..] else {
        return [upper, elbow, wrist];
    };
    let gap = search.distance(wrist, hand) / search.distance(elbow, wrist);
    let is_named = survey.hints[hand].is(BodyPart::Hand);
    let is_finger = survey.hints[hand].part.is_some() && !is_named;
    let wrist_motion = survey.motion[wrist];
    let hand_motion = survey.motion[hand];
    let hand_leads =
        hand_motion > STILL && (wrist_motion <= STILL || (is_named && hand_motion > wrist_motion));
    let is_beside = is_named && gap < 0.2 && (hand_motion > STILL || wrist_motion <= STILL);
    let ends_further = (hand_leads || is_beside) && !is_finger && gap < 0.5;
    [upper, elbow, if ends_further { hand } else { wrist }]
}
