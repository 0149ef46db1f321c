//! The joints that carry skin but are no bones: twist joints, copies, and strays in control rigs.
//!
//! In the program that made the rig, constraints moved them. Here each follows the bone that it
//! lies on, or else the one that is nearest, unless it hangs from a bone anyway.

use glam::Vec3;

use super::bones::{self, ARMS, HEAD, LEGS, SHOULDER, SIDES};
use super::figure::{Figure, Link};
use super::geometry::{Segment, greatest};
use super::stance::Stance;
use super::survey::Survey;

/// How far off a bone's line a joint on it may be, in lengths of the bone.
const ON_THE_LINE: f32 = 0.12;

pub(crate) struct Followers {
    /// Each with a bone as its carrier.
    pub links: Vec<Link>,
    /// For each node whose skin is the body's own, and no hair or cloth, the bone that it is part of.
    pub bones: Vec<Option<usize>>,
    /// Those that follow a bone though they are far from any.
    pub remote: Vec<usize>,
}

struct Bone {
    node: usize,
    line: Segment,
    is_limb: bool,
}

pub(crate) fn find(survey: &Survey<'_>, figure: &Figure, stance: &Stance) -> Followers {
    let skeleton = survey.skeleton;
    let leg = figure.leg_length(&stance.pose);
    let all = bones_of(figure, stance, leg);
    let mut followers = Followers {
        links: Vec::new(),
        bones: vec![None; skeleton.node_count()],
        remote: Vec::new(),
    };
    // For each node, the bone that moves it, and the bone that it or an ancestor stands in for.
    let mut movers: Vec<Option<&Bone>> = vec![None; skeleton.node_count()];
    let mut twins = movers.clone();
    for bone in &all {
        movers[bone.node] = Some(bone);
        followers.bones[bone.node] = Some(bone.node);
    }
    for node in skeleton.depth_first() {
        if movers[node].is_some() || skeleton.is_within(figure.hips(), node) {
            continue;
        }
        let place = stance.at(node);
        let parent = skeleton.parent(node);
        let twin = all
            .iter()
            .find(|bone| bone.line.start.distance(place) < 0.005 * leg);
        let inherited_twin = parent.and_then(|parent| twins[parent]);
        twins[node] = twin.or(inherited_twin);
        movers[node] = parent.and_then(|parent| movers[parent]);
        let flesh = survey.flesh[node];
        if flesh.weight == 0.0 {
            let limb_end = ik_target_of(survey, figure, node).filter(|&end| {
                movers[node].is_none() && stance.at(end).distance(place) < 0.25 * leg
            });
            followers
                .links
                .extend(limb_end.map(|carrier| Link { node, carrier }));
            continue;
        }
        let centre = stance.pose[node].transform_point3(flesh.centre);
        let nearness = |bone: &Bone| -bone.line.distance(centre) - bone.line.distance(place);
        let lies_on = |bone: &&Bone| {
            let length = bone.line.length();
            bone.is_limb
                && flesh.is_skinned
                && bone.line.distance(place) < ON_THE_LINE * length
                && bone.line.distance(centre) < 0.5 * length
                && bone.line.along(centre) > -0.05
        };
        let stray = || {
            // The face is a long way from the skull's joint, and near to the neck's.
            let lead = |bone: &Bone| {
                if Some(bone.node) == figure.nodes[HEAD] {
                    0.1 * leg
                } else {
                    0.0
                }
            };
            inherited_twin.or(greatest(&all, |bone| nearness(bone) + lead(bone)))
        };
        let limb = greatest(all.iter().filter(lies_on), nearness);
        let carrier = limb.or_else(|| movers[node].is_none().then(stray).flatten());
        if let Some(bone) = carrier {
            movers[node] = carrier;
            followers.links.push(Link {
                node,
                carrier: bone.node,
            });
            if inherited_twin.is_none()
                && bone.line.distance(centre) > 0.5 * leg.max(figure.trunk(&stance.pose).length())
            {
                followers.remote.push(node);
            }
        }
        let is_in_body = |bone: &&Bone| limb.is_some() || bone.line.distance(place) < 0.05 * leg;
        followers.bones[node] = movers[node].filter(is_in_body).map(|bone| bone.node);
    }
    followers
}

/// The hand or foot that a joint such as Unreal's `ik_hand_l` marks for a game's IK. `ik_hand_gun` goes with the right hand.
fn ik_target_of(survey: &Survey<'_>, figure: &Figure, node: usize) -> Option<usize> {
    let meaning = &survey.hints[node];
    let (limbs, side) = match Vec::from_iter(meaning.words.iter().map(String::as_str))[..] {
        _ if survey.bears_flesh[node] && survey.has_flesh => return None,
        ["ik", "hand"] => (ARMS, meaning.side?),
        ["ik", "hand", "gun"] => (ARMS, 1),
        ["ik", "foot"] => (LEGS, meaning.side?),
        _ => return None,
    };
    Some(figure.required(limbs[side][2]))
}

/// Each bone from its joint to the next, or as far as one that ends a chain is likely to go.
fn bones_of(figure: &Figure, stance: &Stance, leg: f32) -> Vec<Bone> {
    let links = figure.links();
    let trunk = [&[figure.hips()][..], &figure.spine, &figure.neck].concat();
    let of_trunk = trunk.iter().enumerate().map(|(place, &node)| {
        let start = stance.at(node);
        let end = trunk
            .get(place + 1)
            .map_or(start + Vec3::Y * 0.25 * leg, |&next| stance.at(next));
        Bone {
            node,
            line: Segment::new(start, end),
            is_limb: false,
        }
    });
    let is =
        |node: usize, bones: [usize; 2]| bones.iter().any(|&bone| figure.nodes[bone] == Some(node));
    let of_limbs =
        links
            .iter()
            .filter(|link| !trunk.contains(&link.node))
            .map(|&Link { node, carrier }| {
                let start = stance.at(node);
                let next: Vec<Vec3> = links
                    .iter()
                    .filter(|link| link.carrier == node)
                    .map(|link| stance.at(link.node))
                    .collect();
                let onwards = start - stance.at(carrier);
                let end = if !next.is_empty() {
                    next.iter().sum::<Vec3>() / next.len() as f32
                } else if is(node, LEGS.map(|leg| leg[2])) {
                    start + Vec3::Z * 0.15 * leg
                } else if is(node, ARMS.map(|arm| arm[2])) {
                    start + 0.4 * onwards
                } else {
                    start + 0.8 * onwards
                };
                let is_limb = !is(node, SIDES.map(|side| bones::sided(side, SHOULDER)));
                Bone {
                    node,
                    line: Segment::new(start, end),
                    is_limb,
                }
            });
    of_trunk.chain(of_limbs).collect()
}
