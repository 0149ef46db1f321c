//! All that is known of one creature.

use glam::{Affine3A, Vec3};

use super::axis;
use super::chains::{Chains, LONGEST_CHAIN, MOST_LEGS, NOT_A_CREATURE};
use super::legs::{self, Leg, Midplane, knee_of};
use super::tree::Tree;
use crate::anatomy::figure::Link;
use crate::anatomy::geometry::roll;
use crate::anatomy::poses;
use crate::anatomy::stance::{Stance, StanceSource};
use crate::anatomy::survey::Survey;
use crate::error::{Error, require};
use crate::model::Model;
use crate::pose::Pose;
use crate::skeleton::Skeleton;

const NAME_THE_LEGS: &str = r#"name each leg's joints under "legs" in a bone map"#;

#[derive(Debug)]
pub(crate) struct Build {
    pub model: Model,
    pub stance: Stance,
    /// The joint that carries all others, and the one above it that carries root motion.
    pub top: usize,
    pub root: Option<usize>,
    pub spine: Vec<usize>,
    pub neck: Vec<usize>,
    pub tail: Vec<usize>,
    /// From the rear to the front, and the left before the right.
    pub legs: Vec<Leg>,
    /// The joints of the tail, the spine and the neck, each with its rising *station*: -1 at the tip of the tail, 0 at the hind
    /// legs, 1 at the forelegs and 2 at the head.
    pub axis: Vec<(usize, f32)>,
    /// The body's joints but the top, each after its carrier.
    pub links: Vec<Link>,
    /// By node, what it moves with.
    pub carriers: Vec<Option<usize>>,
    /// The legs' mean, from their tops along their bones and down to the floor.
    pub leg_length: f32,
    pub floor: f32,
}

impl Build {
    pub fn new(model: &Model, given: &Chains, stance: Option<&Pose>) -> Result<Self, Error> {
        let (survey, skeleton) = (Survey::new(model), model.skeleton());
        given.check(skeleton)?;
        let pose = stance.map_or_else(|| poses::rest(skeleton), poses::in_model_space);
        let paws = Vec::from_iter(
            given
                .legs
                .iter()
                .flatten()
                .filter_map(|leg| leg.last_chunk().copied()),
        );
        let tree = Tree::new(&survey, &pose, &paws)?;
        let plane = Midplane::of(&tree);
        let mut legs = legs_of(&tree, plane, given)?;
        let forward = axis::forward(&tree, plane, &legs, given);
        let [spine, neck, tail] = axis::find(&tree, plane, forward, &legs, given);
        for (name, chain) in [("spine", &spine), ("neck", &neck), ("tail", &tail)] {
            let stray = chain.iter().find(|node| !tree.joints.contains(node));
            require!(
                stray.is_none()
                    && chain.len() <= LONGEST_CHAIN
                    && (name != "spine" || !chain.is_empty()),
                NOT_A_CREATURE,
                r#"its {name} was not found among the joints that carry its skin; name it under "{name}" in a bone map"#
            );
        }
        let facing = roll(Vec3::Y, Vec3::Z, forward);
        let upright = |point: Vec3| facing.conjugate() * point;
        for leg in &mut legs {
            let paw = tree.at(leg.paw());
            leg.side = usize::from(upright(plane.normal * plane.aside(paw)).x < 0.0);
        }
        for leg in &mut legs {
            (leg.knee, leg.hinge) = knee_of(&tree, &leg.joints, facing * Vec3::X);
            leg.hinge = upright(leg.hinge);
        }
        // Those of a pair are level with each other, give or take.
        let rank = |leg: &Leg| {
            upright(tree.at(leg.joints[0])).z - 0.02 * tree.height() * (1 - leg.side) as f32
        };
        legs.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let length = |leg: &Leg| {
            let bones = leg
                .joints
                .array_windows()
                .map(|&[a, b]| tree.at(a).distance(tree.at(b)));
            bones.sum::<f32>() + tree.at(leg.paw()).y - tree.floor
        };
        let leg_length = legs.iter().map(length).sum::<f32>() / legs.len() as f32;
        require!(
            leg_length.is_normal() && leg_length > 0.0,
            NOT_A_CREATURE,
            "its legs have no length"
        );

        let ends = [&legs[0], &legs[legs.len() - 1]].map(|leg| upright(tree.at(leg.joints[0])).z);
        let along = |node: usize| {
            (upright(tree.middle(node)).z - ends[0]) / (ends[1] - ends[0]).max(0.3 * leg_length)
        };
        let mut stations = Vec::from_iter(
            shares_along(&tree, &tail)
                .map(|(node, share)| (node, -share))
                .rev(),
        );
        stations.extend(spine.iter().scan(0.0, |least: &mut f32, &node| {
            *least = along(node).clamp(*least, 1.0);
            Some((node, *least))
        }));
        stations.extend(shares_along(&tree, &neck).map(|(node, share)| {
            (
                node,
                if neck.last() == Some(&node) {
                    2.0
                } else {
                    1.0 + share
                },
            )
        }));

        let is_on_floor = |&node: &usize| {
            survey.is_joint[node] && (tree.at(node).y - tree.floor).abs() < 0.2 * leg_length
        };
        let carries_all = |&node: &usize| {
            tree.joints
                .iter()
                .all(|&joint| skeleton.is_above(node, joint))
        };
        let link = |&node: &usize| Link {
            node,
            carrier: tree.carriers[node].unwrap_or(tree.top),
        };
        Ok(Self {
            root: skeleton
                .ancestors(tree.top)
                .filter(is_on_floor)
                .find(carries_all),
            links: tree.joints[1..].iter().map(link).collect(),
            stance: Stance {
                source: StanceSource::Found,
                pose: pose
                    .iter()
                    .map(|&node| Affine3A::from_quat(facing.conjugate()) * node)
                    .collect(),
                facing,
            },
            model: model.clone(),
            axis: stations,
            top: tree.top,
            floor: tree.floor,
            carriers: tree.carriers,
            spine,
            neck,
            tail,
            legs,
            leg_length,
        })
    }

    pub fn skeleton(&self) -> &Skeleton {
        self.model.skeleton()
    }

    /// The first joint of the axis that carries a node, or else the top.
    pub fn seat_of(&self, node: usize) -> usize {
        let mut above = std::iter::successors(self.carriers[node], |&own| self.carriers[own]);
        above
            .find(|&own| self.axis.iter().any(|other| other.0 == own))
            .unwrap_or(self.top)
    }
}

fn legs_of(tree: &Tree<'_>, plane: Midplane, given: &Chains) -> Result<Vec<Leg>, Error> {
    let Some(named) = &given.legs else {
        let legs = legs::find(tree, plane);
        let left = legs
            .iter()
            .filter(|leg| plane.aside(tree.at(leg.paw())) > 0.0)
            .count();
        require!(
            !legs.is_empty(),
            NOT_A_CREATURE,
            "no line of two bones and a paw reaches the floor as it rests; {NAME_THE_LEGS}"
        );
        require!(
            2 * left == legs.len() && legs.len() <= MOST_LEGS,
            NOT_A_CREATURE,
            "{left} legs were found on one side, and {} on the other; {NAME_THE_LEGS}",
            legs.len() - left
        );
        return Ok(legs);
    };
    let leg = |(index, joints): (usize, &Vec<usize>)| {
        require!(
            joints.iter().all(|joint| tree.joints[1..].contains(joint)),
            format!("legs[{index}]"),
            "it is not of the body that carries most of the skin"
        );
        let is_own = |&node: &usize| !plane.holds(tree.at(node)) && tree.carried[node].len() == 1;
        Ok(Leg {
            girdle: tree.carriers[joints[0]].filter(is_own),
            joints: joints.clone(),
            ..Leg::default()
        })
    };
    named.iter().enumerate().map(leg).collect()
}

/// Each joint of a chain, with the share of its length at which the joint's bone has its middle.
fn shares_along(tree: &Tree<'_>, chain: &[usize]) -> impl DoubleEndedIterator<Item = (usize, f32)> {
    let length = |index: usize| match chain.get(index + 1) {
        Some(&next) => tree.at(chain[index]).distance(tree.at(next)),
        None => 2.0 * tree.at(chain[index]).distance(tree.middle(chain[index])),
    };
    let (total, mut before) = (
        (0..chain.len())
            .map(length)
            .sum::<f32>()
            .max(f32::MIN_POSITIVE),
        0.0,
    );
    let shares = Vec::from_iter((0..chain.len()).map(|index| {
        before += length(index);
        (chain[index], (before - 0.5 * length(index)) / total)
    }));
    shares.into_iter()
}
