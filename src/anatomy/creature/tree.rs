//! Which joint carries which in a body, wherever the file hangs them.

use glam::{Affine3A, Vec3};

use super::chains::NOT_A_CREATURE;
use crate::anatomy::geometry::{greatest, position_of};
use crate::anatomy::survey::{Survey, visit_vertices};
use crate::error::{Error, require};

/// With fewer joints that move vertices, the skin tells nothing.
const FEWEST_DEFORMERS: usize = 5;
const MOST_LOOSE_PARTS: usize = 256;

pub(super) struct Tree<'a> {
    pub survey: &'a Survey<'a>,
    pub pose: &'a [Affine3A],
    /// The joint that carries all others.
    pub top: usize,
    /// The body's joints, each after its carrier.
    pub joints: Vec<usize>,
    /// These are by node. What is not of the body has its parent as its carrier.
    pub carriers: Vec<Option<usize>>,
    pub carried: Vec<Vec<usize>>,
    /// How much skin a joint moves itself.
    pub weights: Vec<f32>,
    /// The height of its lowest vertex, or of itself.
    pub lowest: Vec<f32>,
    pub floor: f32,
}

impl<'a> Tree<'a> {
    /// `paws` are known to be carried so: each is the joint above, and the paw.
    pub fn new(
        survey: &'a Survey<'a>,
        pose: &'a [Affine3A],
        paws: &[[usize; 2]],
    ) -> Result<Self, Error> {
        let (skeleton, count) = (survey.skeleton, pose.len());
        let has_skin =
            survey.flesh.iter().filter(|own| own.weight > 0.0).count() >= FEWEST_DEFORMERS;
        let weight = |node: usize| {
            if has_skin {
                survey.flesh[node].weight
            } else {
                f32::from(survey.is_joint[node] && !survey.hints[node].is_control)
            }
        };
        let weights = Vec::from_iter((0..count).map(weight));
        let mut masses = weights.clone();
        for node in skeleton.depth_first().rev() {
            (skeleton.parent(node).into_iter()).for_each(|parent| masses[parent] += masses[node]);
        }
        let mut lowest = Vec::from_iter(pose.iter().map(|own| own.translation.y));
        visit_vertices(survey.model, &survey.is_joint, |vertex| {
            let heaviest = &vertex.influences[0];
            let height = pose[heaviest.node].transform_point3(heaviest.position).y;
            if vertex.is_skinned || !survey.flesh[heaviest.node].is_skinned {
                lowest[heaviest.node] = lowest[heaviest.node].min(height);
            }
        });
        let floor = (0..count)
            .filter(|&node| weights[node] > 0.0)
            .map(|node| lowest[node])
            .reduce(f32::min);
        let floor = floor.ok_or_else(|| Error::invalid(NOT_A_CREATURE, "it has no joints"))?;

        let heaviest = masses.iter().copied().fold(0.0, f32::max);
        let core = skeleton
            .depth_first()
            .rfind(|&node| masses[node] > 0.55 * heaviest)
            .unwrap_or(0);
        let height = |node: usize| pose[node].translation.y - floor;
        let is_flesh = |&node: &usize| weights[node] > 0.0 && height(node) > 0.25 * height(core);
        let top = skeleton
            .ancestors(core)
            .filter(is_flesh)
            .last()
            .unwrap_or(core);
        let mut tree = Self {
            carriers: (0..count).map(|node| skeleton.parent(node)).collect(),
            carried: vec![Vec::new(); count],
            joints: Vec::new(),
            survey,
            pose,
            top,
            weights,
            lowest,
            floor,
        };
        let is_body = |node: usize| masses[node] > 0.0 || paws.as_flattened().contains(&node);
        tree.take_in(top, &is_body);

        let mut is_below_flesh = vec![false; count];
        let mut loose = Vec::new();
        for node in skeleton
            .depth_first()
            .filter(|&node| !skeleton.is_within(node, top) && !skeleton.is_above(node, top))
        {
            let is_below = skeleton
                .parent(node)
                .is_some_and(|parent| is_below_flesh[parent]);
            let is_flesh = tree.weights[node] > 0.0 || paws.iter().any(|own| own[1] == node);
            loose.extend((is_flesh && !is_below).then_some(node));
            is_below_flesh[node] = is_below || is_flesh;
        }
        require!(
            loose.len() <= MOST_LOOSE_PARTS,
            NOT_A_CREATURE,
            "over {MOST_LOOSE_PARTS} of its joints hang outside its body"
        );
        loose.sort_by(|&a, &b| masses[b].total_cmp(&masses[a]));
        for node in loose {
            let known = paws
                .iter()
                .find(|own| own[1] == node && tree.joints.contains(&own[0]));
            let carrier = known.map_or_else(|| tree.nearest(tree.at(node)), |own| own[0]);
            tree.carriers[node] = Some(carrier);
            tree.carried[carrier].push(node);
            tree.take_in(node, &is_body);
        }
        Ok(tree)
    }

    fn take_in(&mut self, top: usize, is_body: &dyn Fn(usize) -> bool) {
        let skeleton = self.survey.skeleton;
        for node in skeleton
            .subtree(top)
            .filter(|&node| node == top || is_body(node))
        {
            self.joints.push(node);
            self.carried[node].extend(skeleton.children(node).filter(|&child| is_body(child)));
        }
    }

    /// The joint whose skin is nearest to a point.
    fn nearest(&self, point: Vec3) -> usize {
        let distance = |node: usize| {
            let (bounds, frame) = (self.survey.flesh[node].bounds, self.pose[node]);
            let own = frame
                .inverse()
                .transform_point3(point)
                .max(bounds.min)
                .min(bounds.max);
            let on_skin =
                Some(frame.transform_point3(own)).filter(|_| !bounds.is_empty() && own.is_finite());
            on_skin.unwrap_or(self.at(node)).distance(point)
                + 0.1 * self.middle(node).distance(point)
        };
        let flesh = self
            .joints
            .iter()
            .copied()
            .filter(|&node| self.weights[node] > 0.0);
        greatest(flesh, |node| -distance(node)).unwrap_or(self.top)
    }

    pub fn at(&self, node: usize) -> Vec3 {
        position_of(self.pose[node])
    }

    /// Of its skin, or else of its first bone.
    pub fn middle(&self, node: usize) -> Vec3 {
        let flesh = self.survey.flesh[node];
        if flesh.weight > 0.0 {
            return self.pose[node].transform_point3(flesh.centre);
        }
        self.at(node)
            .midpoint(self.at(*self.carried[node].first().unwrap_or(&node)))
    }

    /// The volume of the box around its skin, or without any skin its weight.
    pub fn bulk(&self, node: usize) -> f32 {
        let flesh = self.survey.flesh[node];
        if flesh.weight > 0.0 {
            return flesh.bounds.size().element_product()
                * self.pose[node].matrix3.determinant().abs();
        }
        self.weights[node] * 1e-6 * self.height()
    }

    /// Of the top, above the floor.
    pub fn height(&self) -> f32 {
        let near = self.carried[self.top].iter().chain([&self.top]);
        near.map(|&node| self.at(node).y).fold(f32::MIN, f32::max) - self.floor
    }

    /// A joint and all that carry it, up to the top.
    pub fn upwards(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&own| {
            self.carriers[own].filter(|_| own != self.top)
        })
    }

    /// The joints from one to another, by way of the lowest that carries both.
    pub fn path(&self, from: usize, to: usize) -> Vec<usize> {
        let [mut up, mut down] = [from, to].map(|node| Vec::from_iter(self.upwards(node)));
        let shared = up
            .iter()
            .rev()
            .zip(down.iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        up.truncate(up.len() + 1 - shared.max(1));
        down.truncate(down.len() - shared);
        up.extend(down.into_iter().rev());
        up
    }
}
