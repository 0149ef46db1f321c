//! Finding fingers: the chains that leave a hand, told apart by name or by where they start.

use std::collections::BTreeMap;

use glam::Vec3;

use super::search::Search;
use crate::anatomy::bones::{ARMS, FINGERS, INDEX, LITTLE, MIDDLE, RING, THUMB};
use crate::anatomy::figure::Figure;
use crate::anatomy::geometry::{degrees_between, greatest};
use crate::anatomy::name_hints::BodyPart;

/// More chains than this on a hand are not told apart by shape.
const MOST_CHAINS: usize = 8;

type Chain = Vec<usize>;

/// Each finger's joints from the knuckle outwards; only the thumb's start in the palm.
pub(super) fn find(search: &Search<'_>, figure: &Figure, side: usize) -> [Chain; FINGERS] {
    let [_, elbow, hand] = figure.limb(ARMS[side]);
    let mut fingers: [Chain; FINGERS] = Default::default();
    let mut unnamed = Vec::new();
    let continues = |first: &Chain, next: &Chain| {
        let parent = |joint: &usize| search.survey.skeleton.parent(*joint);
        next.len() == 1
            && first.last().is_some_and(|last| {
                parent(last) == parent(&next[0])
                    && search.survey.hints[*last].part == search.survey.hints[next[0]].part
                    && !search.survey.skeleton.is_within(*last, hand)
            })
    };
    let mut all = chains(search, elbow, hand);
    all.sort_by(|a, b| {
        search
            .distance(hand, a[0])
            .total_cmp(&search.distance(hand, b[0]))
    });
    for chain in all {
        let named = chain
            .iter()
            .find_map(|&joint| match search.survey.hints[joint].part {
                Some(BodyPart::Finger(finger)) => Some(finger),
                _ => None,
            });
        match named {
            // In a flat tree, each joint is a chain of its own.
            Some(finger) if continues(&fingers[finger], &chain) => fingers[finger].extend(chain),
            Some(finger) if chain.len() > fingers[finger].len() => fingers[finger] = chain,
            None if chain.len() >= 2 => unnamed.push(chain),
            _ => {}
        }
    }
    // One short chain without skin is more likely a socket for props.
    let is_socket = matches!(&unnamed[..], [chain] if chain.len() < 3) && !search.survey.has_flesh;
    if !is_socket && unnamed.len() <= MOST_CHAINS && fingers[INDEX..].iter().all(Vec::is_empty) {
        let forward = figure.across(search.pose, ARMS).cross(Vec3::Y);
        tell_apart(search, hand, forward, unnamed, &mut fingers);
    }
    for finger in &mut fingers[INDEX..] {
        finger.drain(..palm_joints(search, hand, finger));
    }
    for finger in &mut fingers {
        finger.retain(|&joint| !search.survey.hints[joint].is_tip);
    }
    fingers
}

/// The joints below the hand, and fingers near it that hang elsewhere, cut into chains at palms.
fn chains(search: &Search<'_>, elbow: usize, hand: usize) -> Vec<Chain> {
    let survey = search.survey;
    let skeleton = search.survey.skeleton;
    let is_prop = |node: usize| {
        let flesh = survey.flesh[node];
        flesh.weight > 0.0 && !flesh.is_skinned && survey.flesh[hand].is_skinned
    };
    let belongs = |&node: &usize| {
        let meaning = &survey.hints[node];
        let is_near = matches!(meaning.part, Some(BodyPart::Finger(_)))
            && meaning.side == survey.hints[hand].side
            && search.distance(node, hand) < 1.5 * search.distance(elbow, hand)
            && !skeleton.is_within(hand, node);
        (skeleton.is_above(hand, node) || is_near) && !meaning.is_control && !is_prop(node)
    };
    // The longest chain from each joint down.
    let mut lengths: BTreeMap<usize, usize> = BTreeMap::new();
    let joints: Vec<usize> = survey.candidates().filter(belongs).collect();
    for &joint in joints.iter().rev() {
        let below = skeleton
            .children(joint)
            .filter_map(|child| lengths.get(&child));
        lengths.insert(joint, 1 + below.max().unwrap_or(&0));
    }
    let children = |joint: usize| {
        skeleton
            .children(joint)
            .filter(|child| lengths.contains_key(child))
    };
    let is_top = |&joint: &usize| {
        skeleton
            .parent(joint)
            .is_none_or(|parent| !lengths.contains_key(&parent))
    };
    let mut tops: Vec<usize> = joints.iter().copied().filter(is_top).rev().collect();
    let mut chains = Vec::new();
    while let Some(top) = tops.pop() {
        let next = |&joint: &usize| greatest(children(joint), |child| lengths[&child] as f32);
        let chain: Chain = std::iter::successors(Some(top), next).take(6).collect();
        let forks =
            |&&joint: &&usize| children(joint).filter(|child| lengths[child] >= 2).count() >= 2;
        match chain.iter().take(2).find(forks) {
            Some(&palm) => tops.extend(children(palm)),
            None => chains.push(chain),
        }
    }
    chains
}

/// How many of a finger's first joints lie in the palm.
fn palm_joints(search: &Search<'_>, hand: usize, chain: &[usize]) -> usize {
    let in_palm = |place: usize| {
        let left = chain.len() - place;
        let from_wrist = |place: usize| search.distance(hand, chain[place]);
        search.survey.hints[chain[place]].is(BodyPart::Palm)
            || (left >= 2
                && from_wrist(place) < if left >= 4 { 0.55 } else { 0.25 } * from_wrist(place + 1))
    };
    (0..chain.len()).take_while(|&place| in_palm(place)).count()
}

/// The thumb is the shortest chain, if it starts nearer the wrist or points another way. The
/// rest follow in order from it, or from the front.
fn tell_apart(
    search: &Search<'_>,
    hand: usize,
    forward: Vec3,
    mut chains: Vec<Chain>,
    fingers: &mut [Chain; FINGERS],
) {
    let knuckle =
        |chain: &Chain| search.at(chain[palm_joints(search, hand, chain).min(chain.len() - 1)]);
    let from_wrist = |point: Vec3| point.distance(search.at(hand));
    if fingers[THUMB].is_empty() && chains.len() >= 2 {
        let tip = |chain: &Chain| from_wrist(search.at(chain[chain.len() - 1]));
        let shortness = |place: usize| -tip(&chains[place]) - from_wrist(knuckle(&chains[place]));
        let thumb = greatest(0..chains.len(), shortness).unwrap_or_default();
        let furthest = chains
            .iter()
            .map(|chain| from_wrist(knuckle(chain)))
            .fold(0.0, f32::max);
        let way = |chain: &Chain| search.at(chain[1]) - search.at(chain[0]);
        let others = chains.iter().map(way).sum::<Vec3>() - way(&chains[thumb]);
        let is_apart = from_wrist(search.at(chains[thumb][0])) < 0.75 * furthest
            || degrees_between(way(&chains[thumb]), others) > 35.0;
        if chains.len() >= FINGERS || is_apart {
            fingers[THUMB] = chains.remove(thumb);
        }
    }
    let middle = chains.iter().map(knuckle).sum::<Vec3>() / chains.len().max(1) as f32;
    let along = (middle - search.at(hand)).normalize_or_zero();
    let thumb_side = fingers[THUMB]
        .get(1)
        .map_or(forward, |&joint| search.at(joint) - middle);
    let towards_thumb =
        |chain: &Chain| knuckle(chain).dot(thumb_side.reject_from_normalized(along));
    chains.sort_by(|a, b| towards_thumb(b).total_cmp(&towards_thumb(a)));
    let order: &[usize] = if chains.len() == 1 {
        &[MIDDLE]
    } else {
        &[INDEX, MIDDLE, RING, LITTLE]
    };
    for (&finger, chain) in order.iter().zip(chains) {
        fingers[finger] = chain;
    }
}
