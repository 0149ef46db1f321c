//! Finding which end of a creature is its head, and the joints from there to the tip of its tail.

use glam::Vec3;

use super::chains::Chains;
use super::legs::{Leg, Midplane};
use super::tree::Tree;
use crate::anatomy::geometry::greatest;
use crate::anatomy::name_hints::BodyPart;

/// The level direction that it faces.
pub(super) fn forward(tree: &Tree<'_>, plane: Midplane, legs: &[Leg], given: &Chains) -> Vec3 {
    let along = plane.normal.cross(Vec3::Y).abs();
    let [rear, front] = extent(tree, legs, along);
    let ahead = |node: usize| tree.middle(node).dot(along) - rear.midpoint(front);
    let says = |node: usize| {
        let hints = &tree.survey.hints[node];
        f32::from(hints.is(BodyPart::Head) || hints.is(BodyPart::Neck))
            - f32::from(hints.words.iter().any(|word| word == "tail"))
    };
    let end = |chain: &Option<Vec<usize>>| {
        chain
            .as_ref()
            .and_then(|own| own.last())
            .map_or(0.0, |&node| ahead(node))
    };
    // A head is bulkier than a tail, and is carried higher.
    let by_skin = |node: usize| {
        let is_beyond = ahead(node).abs() > 0.5 * (front - rear);
        f32::from(is_beyond) * tree.bulk(node) * (tree.middle(node).y - tree.floor)
    };
    let vote = |weight: &dyn Fn(usize) -> f32| {
        tree.joints
            .iter()
            .map(|&node| weight(node) * ahead(node).signum())
            .sum()
    };
    let votes = [
        end(&given.neck) - end(&given.tail),
        vote(&says),
        vote(&by_skin),
    ];
    along
        * votes
            .into_iter()
            .find(|&vote: &f32| vote != 0.0)
            .map_or(1.0, f32::signum)
}

/// How far along a direction the tops of the legs begin and end.
fn extent(tree: &Tree<'_>, legs: &[Leg], along: Vec3) -> [f32; 2] {
    let places = || legs.iter().map(|leg| tree.at(leg.joints[0]).dot(along));
    [
        places().fold(f32::MAX, f32::min),
        places().fold(f32::MIN, f32::max),
    ]
}

/// The spine, the neck and the tail. The spine has a joint.
pub(super) fn find(
    tree: &Tree<'_>,
    plane: Midplane,
    forward: Vec3,
    legs: &[Leg],
    given: &Chains,
) -> [Vec<usize>; 3] {
    let [rear, front] = extent(tree, legs, forward);
    let mut carries_leg = vec![false; tree.pose.len()];
    (legs.iter().flat_map(|leg| tree.upwards(leg.paw()))).for_each(|node| carries_leg[node] = true);
    let is_central = |&node: &usize| plane.holds(tree.at(node)) && plane.holds(tree.middle(node));
    let central = || tree.joints.iter().copied().filter(is_central);
    let ahead = |node: usize| tree.middle(node).dot(forward);

    let given_end = |chain: &Option<Vec<usize>>| chain.as_ref()?.last().copied();
    let named = || central().find(|&node| tree.survey.hints[node].is(BodyPart::Head));
    let by_shape = || {
        let nose = greatest(central(), |node| ahead(node) + tree.middle(node).y)?;
        let halfway = front.midpoint(ahead(nose));
        let line = tree
            .upwards(nose)
            .take_while(|&node| node == nose || (!carries_leg[node] && ahead(node) > halfway));
        greatest(line, |node| tree.weights[node])
    };
    let head = given_end(&given.neck)
        .or_else(named)
        .or_else(by_shape)
        .unwrap_or(tree.top);
    let tip = given_end(&given.tail)
        .or_else(|| greatest(central(), |node| -ahead(node)))
        .unwrap_or(tree.top);

    let mut spine = tree.path(tip, head);
    let is_beyond = |node: usize, limit: f32, sign: f32| {
        !carries_leg[node] && (ahead(node) - limit) * sign > 0.0
    };
    let neck_length = spine
        .iter()
        .rev()
        .take_while(|&&node| is_beyond(node, front, 1.0) || (node == head && !carries_leg[node]))
        .count();
    let neck = spine.split_off((spine.len() - neck_length).max(1));
    let tail_length = spine
        .iter()
        .take_while(|&&node| is_beyond(node, rear, -1.0))
        .count();
    let tail = Vec::from_iter(spine.drain(..tail_length.min(spine.len() - 1)).rev());

    let named = Vec::from_iter(
        [&given.spine, &given.neck, &given.tail]
            .into_iter()
            .flatten()
            .flatten(),
    );
    let or = |given: &Option<Vec<usize>>, mut found: Vec<usize>| {
        found.retain(|node| {
            !named.contains(&node) && legs.iter().all(|leg| !leg.joints.contains(node))
        });
        given.clone().unwrap_or(found)
    };
    [
        or(&given.spine, spine),
        or(&given.neck, neck),
        or(&given.tail, tail),
    ]
}
