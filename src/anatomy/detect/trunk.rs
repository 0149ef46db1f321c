//! Finding the hips, spine, neck and head between limbs that are known.

use super::search::Search;
use crate::anatomy::bones::{ARMS, CHEST, HEAD, HIPS, LEGS, LIMBS};
use crate::anatomy::figure::Figure;
use crate::anatomy::geometry::{Segment, greatest};
use crate::anatomy::name_hints::BodyPart;

/// How far the hips may be from between the thighs, in trunk lengths.
const NEAR_THE_THIGHS: f32 = 0.45;
/// No head is further along a neck than this many joints.
const LONGEST_NECK: usize = 16;

struct Trunk<'a> {
    search: &'a Search<'a>,
    thighs: [usize; 2],
    arms: [usize; 2],
    /// From between the thighs to between the arms.
    axis: Segment,
    /// The joints near the axis that are no part of a limb.
    central: Vec<usize>,
}

/// Fills in the trunk of a figure that has its limbs.
pub(super) fn find(search: &Search<'_>, figure: &mut Figure) {
    let trunk = Trunk::new(search, figure);
    let skeleton = search.survey.skeleton;
    let chest = search.given.or(CHEST, trunk.chest());
    let hips = search.given.nodes[HIPS].or_else(|| trunk.hips(chest));
    figure.nodes[HIPS] = hips;
    let Some(hips) = hips else { return };
    let chest = chest.filter(|&chest| !skeleton.is_within(hips, chest));
    let top = chest.unwrap_or(hips);
    let head = search.given.or(HEAD, trunk.head(top));
    figure.nodes[CHEST] = chest;
    figure.nodes[HEAD] = head;
    figure.spine = chest.map_or_else(Vec::new, |chest| trunk.joints_after(hips, chest));
    figure.neck = head.map_or_else(Vec::new, |head| trunk.joints_after(top, head));
    let own_joint = skeleton.common_ancestor(&trunk.thighs);
    figure.pelvis = own_joint
        .filter(|&joint| skeleton.is_within(joint, hips) || search.survey.is_deformer(joint))
        .filter(|&joint| trunk.is_near_the_thighs(joint) && !skeleton.is_within(top, joint))
        .unwrap_or(hips);
}

impl<'a> Trunk<'a> {
    fn new(search: &'a Search<'a>, figure: &Figure) -> Self {
        let survey = search.survey;
        let pose = search.pose;
        let axis = Segment::new(figure.between(pose, LEGS), figure.between(pose, ARMS));
        let shoulders = figure.across(pose, ARMS);
        // In widths of the shoulders. Without a skin, the pose may be from a clip.
        let most_aside = if survey.has_flesh { 0.05 } else { 0.15 };
        let is_central = |&node: &usize| {
            let off_axis = (search.at(node) - axis.start).reject_from(axis.vector());
            let of_limb = |limb: &[usize; 3]| {
                let joints = figure.limb(*limb);
                joints
                    .iter()
                    .any(|&joint| survey.skeleton.is_within(node, joint))
            };
            survey.hints[node].side.is_none()
                && !search.given.nodes[HEAD + 1..].contains(&Some(node))
                && off_axis.dot(shoulders).abs() < most_aside * shoulders.length_squared()
                && off_axis.length() < 0.5 * axis.length()
                && !LIMBS.iter().any(of_limb)
        };
        Self {
            search,
            thighs: LEGS.map(|leg| figure.required(leg[0])),
            arms: ARMS.map(|arm| figure.required(arm[0])),
            axis,
            central: survey.candidates().filter(is_central).collect(),
        }
    }

    /// 0 at the thighs, and 1 at the arms.
    fn height(&self, node: usize) -> f32 {
        self.axis.along(self.search.at(node))
    }

    fn distance_from_thighs(&self, node: usize) -> f32 {
        self.search.at(node).distance(self.axis.start) / self.axis.length()
    }

    fn is_near_the_thighs(&self, node: usize) -> bool {
        self.search.survey.is_joint[node] && self.distance_from_thighs(node) < NEAR_THE_THIGHS
    }

    fn deformers(&self) -> impl Iterator<Item = usize> + Clone {
        let central = self.central.iter().copied();
        central.filter(|&node| self.search.survey.is_deformer(node))
    }

    fn and_ancestors(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        [node]
            .into_iter()
            .chain(self.search.survey.skeleton.ancestors(node))
    }

    /// Where the arms fork, unless that is in a control rig and other joints carry the skin.
    fn chest(&self) -> Option<usize> {
        let survey = self.search.survey;
        let skeleton = self.search.survey.skeleton;
        let fork = skeleton
            .common_ancestor(&self.arms)
            .filter(|&fork| self.height(fork) > 0.1);
        let carries_skin = fork.is_some_and(|fork| {
            let mut in_trunk = self
                .and_ancestors(fork)
                .take_while(|&node| self.height(node) > 0.1);
            in_trunk.any(|node| survey.is_deformer(node) && (survey.has_flesh || node == fork))
        });
        if !carries_skin {
            let in_trunk = self
                .deformers()
                .filter(|&node| (0.2..1.02).contains(&self.height(node)));
            let in_trunk = in_trunk.filter(|&node| !survey.hints[node].is(BodyPart::Neck));
            if let Some(highest) = greatest(in_trunk, |node| self.height(node)) {
                return Some(highest);
            }
        }
        // Collarbones may hang from the neck.
        let fork = fork?;
        let is_neck = match survey.hints[fork].part {
            Some(part) => part == BodyPart::Neck,
            None => self.height(fork) > 1.06,
        };
        let below = skeleton
            .parent(fork)
            .filter(|&parent| is_neck && self.height(parent) > 0.1);
        below.or(Some(fork))
    }

    /// The joint that holds the legs and the chest, or else the lowest of the spine.
    fn hips(&self, chest: Option<usize>) -> Option<usize> {
        let survey = self.search.survey;
        let skeleton = self.search.survey.skeleton;
        let upper_body = chest.map_or(self.arms, |chest| [chest; 2]);
        let fork = skeleton.common_ancestor(&[self.thighs, upper_body].concat());
        if let Some(fork) = fork.filter(|&fork| self.is_near_the_thighs(fork)) {
            // Legs may hang from the spine's first joint.
            let near = self
                .and_ancestors(fork)
                .take_while(|&node| self.is_near_the_thighs(node));
            let named = near
                .clone()
                .find(|&node| survey.hints[node].is(BodyPart::Hips));
            let nearer = near.clone().nth(1).filter(|&parent| {
                survey.is_deformer(parent)
                    && self.distance_from_thighs(parent) + 0.1 < self.distance_from_thighs(fork)
            });
            return named.or(nearer).or(Some(fork));
        }
        let is_low = |&node: &usize| self.is_near_the_thighs(node) && survey.is_deformer(node);
        let of_spine = chest
            .into_iter()
            .flat_map(|chest| self.and_ancestors(chest));
        let nearest = || {
            greatest(self.deformers().filter(is_low), |node| {
                -self.distance_from_thighs(node)
            })
        };
        of_spine.filter(is_low).last().or_else(nearest).or(fork)
    }

    fn head(&self, chest: usize) -> Option<usize> {
        let survey = self.search.survey;
        let skeleton = self.search.survey.skeleton;
        let named = survey.candidates().filter(|&node| {
            let meaning = &survey.hints[node];
            meaning.is(BodyPart::Head)
                && meaning.side.is_none()
                && !meaning.is_tip
                && !skeleton.is_within(chest, node)
        });
        let merit = |node: usize| {
            f32::from(survey.is_deformer(node)) + f32::from(skeleton.is_within(node, chest))
        };
        greatest(named, merit).or_else(|| self.head_by_shape(chest))
    }

    /// Up the neck, the last joint that has much of the skin and is more than a tip.
    fn head_by_shape(&self, chest: usize) -> Option<usize> {
        let search = self.search;
        let survey = self.search.survey;
        let mut chain = self.neck_chain(chest);
        let size = |node: usize| {
            let bounds = survey.flesh[node].bounds;
            if bounds.is_empty() {
                0.0
            } else {
                bounds.transformed(search.pose[node]).size().length()
            }
        };
        chain.retain(|&node| !survey.hints[node].is_tip);
        if let [_, .., before, last] = chain[..] {
            let below = survey.skeleton.parent(before).unwrap_or(before);
            let is_long = search.distance(before, last) > 1.5 * search.distance(below, before);
            // A neck has far less skin than a head. Boxes of one size tell nothing.
            let share = size(before) / size(last);
            let is_tip = if (0.98..1.02).contains(&share) || !survey.has_flesh {
                is_long
            } else {
                share > 0.75
            };
            if is_tip && survey.child_joints(last).next().is_none() && survey.motion[last] == 0.0 {
                chain.pop();
            }
        }
        let largest = chain.iter().map(|&node| size(node)).fold(0.0, f32::max);
        chain.retain(|&node| size(node) >= 0.5 * largest);
        chain.last().copied()
    }

    /// The joints that rise from the chest, as far as one that forks into a face or hair.
    fn neck_chain(&self, chest: usize) -> Vec<usize> {
        let survey = self.search.survey;
        let skeleton = self.search.survey.skeleton;
        let holds_one_arm = |node: usize| {
            skeleton.is_within(self.arms[0], node) != skeleton.is_within(self.arms[1], node)
        };
        let across =
            (self.search.at(self.arms[0]) - self.search.at(self.arms[1])).normalize_or_zero();
        let rising = |from: usize| {
            let children = survey.child_joints(from).filter(|&child| {
                let bone = self.search.at(child) - self.search.at(from);
                self.height(child) >= self.height(from)
                    && bone.dot(across).abs() <= 0.4 * bone.length()
                    && self.central.contains(&child)
                    && !holds_one_arm(child)
            });
            let top = |child: usize| {
                skeleton
                    .subtree(child)
                    .map(|node| self.height(node))
                    .fold(0.0, f32::max)
            };
            greatest(children.take(LONGEST_NECK), top)
        };
        let loose = || {
            let above = self
                .deformers()
                .filter(|&node| self.height(node) > 1.0 && !holds_one_arm(node));
            greatest(above.filter(|&node| node != chest), |node| {
                -self.height(node)
            })
        };
        let next = |&node: &usize| {
            let is_skull =
                survey.child_joints(node).count() >= 3 && !skeleton.is_within(self.arms[0], node);
            rising(node).filter(|_| !is_skull)
        };
        let chain = std::iter::successors(rising(chest).or_else(loose), next);
        chain
            .take(LONGEST_NECK)
            .filter(|&node| self.height(node) > 0.9)
            .collect()
    }

    /// The joints after `start` as far as `end`: down the tree, or else by their heights.
    fn joints_after(&self, start: usize, end: usize) -> Vec<usize> {
        let skeleton = self.search.survey.skeleton;
        if skeleton.is_within(end, start) {
            return skeleton.path_below(start, end);
        }
        let span = self.height(start) + 0.02..self.height(end) - 0.02;
        let mut between: Vec<usize> = self
            .deformers()
            .filter(|&node| span.contains(&self.height(node)))
            .collect();
        if between.iter().any(|&node| skeleton.is_within(end, node)) {
            between.retain(|&node| skeleton.is_within(end, node));
        }
        between.sort_by(|&a, &b| self.height(a).total_cmp(&self.height(b)));
        between.push(end);
        between
    }
}
