use std::f64::consts::PI;

use glam::{DAffine3, DQuat, DVec3, Quat, Vec3};

use super::kernels::geometry;
use super::kernels::geometry::{angle, arc, inverse};
use super::limit::{JointLimit, Limit};
use super::limited_chain::{CLOSE_ENOUGH, LimitedChain};
use super::space::{self, relative};
use crate::error::Error;
use crate::pose::{Pose, unit_weight};
use crate::skeleton::{NodeRef, Skeleton};

/// An uneven scale within the chain changes its bones' lengths as they turn, so it is solved again.
const MOST_ROUNDS: usize = 8;
/// The steps that a chain with limits takes for each of the options' iterations.
const STEPS_PER_ITERATION: u32 = 4;

/// Bends a tail, a spine or a tentacle of any length so that its end meets a target.
///
/// It iterates by FABRIK (Aristidou and Lasenby, 2011), then closes what gap is left by bending one joint at a time.
#[derive(Clone, Debug)]
pub struct Chain {
    skeleton: Skeleton,
    joints: Vec<usize>,
    /// Relative to the first joint, in the space of its parent.
    points: Vec<DVec3>,
    lengths: Vec<f64>,
    rotations: Vec<Quat>,
    limited: Option<LimitedChain>,
}

/// How a [`Chain`] meets its target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChainOptions {
    /// The most passes along the chain. More spread the bend more evenly. The default is 16.
    pub iterations: u32,
    /// How much of the change is kept. The default is 1.
    pub weight: f32,
}

impl Default for ChainOptions {
    fn default() -> Self {
        Self {
            iterations: 16,
            weight: 1.0,
        }
    }
}

impl Chain {
    /// Takes joints from the top down; the last is the end. Nodes between them are carried along.
    ///
    /// # Errors
    /// If there are fewer than two, or one does not exist or is not below the one before.
    pub fn new(
        skeleton: &Skeleton,
        joints: impl IntoIterator<Item = impl Into<NodeRef>>,
    ) -> Result<Self, Error> {
        let joints = space::line(skeleton, joints, 2)?;
        Ok(Self {
            skeleton: skeleton.clone(),
            points: vec![DVec3::ZERO; joints.len()],
            lengths: vec![0.0; joints.len() - 1],
            rotations: vec![Quat::IDENTITY; joints.len() - 1],
            joints,
            limited: None,
        })
    }

    /// Keeps a joint within a limit, in place of any that it had.
    ///
    /// # Errors
    /// If the joint is not one that the chain turns, the axis is zero, or an angle is out of range.
    pub fn with_limit(
        mut self,
        joint: impl Into<NodeRef>,
        limit: JointLimit,
    ) -> Result<Self, Error> {
        let joint = joint.into().resolve(&self.skeleton, "joint")?;
        let turning = &self.joints[..self.lengths.len()];
        let index = turning
            .iter()
            .position(|&own| own == joint)
            .ok_or_else(|| {
                Error::invalid(
                    "joint",
                    format_args!("the chain does not turn node {joint}"),
                )
            })?;
        let limit = Limit::new(&self.skeleton, joint, self.joints[index + 1], limit)?;
        self.limited
            .get_or_insert_with(|| LimitedChain::new(turning))
            .set_limit(index, limit);
        Ok(self)
    }

    /// Puts the end on `target`, or as near as it goes, and returns the distance that is left.
    /// Nothing is remembered between calls; the solver changes only its working space.
    pub fn solve(&mut self, pose: &mut Pose, target: Vec3, options: ChainOptions) -> f32 {
        self.skeleton.check_fits(pose.skeleton());
        let root = self.joints[0];
        let end = self.lengths.len();
        let weight = unit_weight(options.weight);
        if let Some(goal) = space::seen_from_parent(pose, root, target).filter(|_| weight > 0.0) {
            let origin = pose.local(root).translation.as_dvec3();
            let goal = goal - origin;
            for (rotation, &joint) in self.rotations.iter_mut().zip(&self.joints) {
                *rotation = pose.local(joint).rotation;
            }
            for round in 0..MOST_ROUNDS {
                let planned = if round == 0 { goal } else { self.points[end] };
                let length = self.read(pose);
                if self.points[end].distance(planned) <= CLOSE_ENOUGH * length {
                    break;
                }
                self.reach(goal, length, options.iterations);
                self.write(pose);
            }
            if let Some(limited) = &mut self.limited {
                let length = self.lengths.iter().sum();
                let steps = options.iterations.saturating_mul(STEPS_PER_ITERATION);
                limited.solve(
                    pose,
                    &self.rotations,
                    self.joints[end],
                    origin + goal,
                    length,
                    steps,
                );
            }
            for (&before, &joint) in self.rotations.iter().zip(&self.joints) {
                space::weaken(pose, joint, before, weight);
            }
        }
        space::distance(pose, self.joints[end], target)
    }

    /// Takes the points from the pose, and returns the chain's length.
    fn read(&mut self, pose: &Pose) -> f64 {
        let mut frame = space::affine(pose.local(self.joints[0]));
        frame.translation = DVec3::ZERO;
        for (bone, pair) in self.joints.windows(2).enumerate() {
            frame *= relative(pose, Some(pair[1]), Some(pair[0]));
            self.points[bone + 1] = frame.translation;
            self.lengths[bone] = frame.translation.distance(self.points[bone]);
        }
        self.lengths.iter().sum()
    }

    fn write(&self, pose: &mut Pose) {
        let mut above = self.skeleton.parent(self.joints[0]);
        let mut parent = DAffine3::IDENTITY;
        for (bone, pair) in self.joints.windows(2).enumerate() {
            let own_parent = self.skeleton.parent(pair[0]);
            parent *= relative(pose, own_parent, above);
            above = own_parent;
            let Some(into_parent) = inverse(parent) else {
                return;
            };
            let pivot = pose.local(pair[0]).translation.as_dvec3();
            let from = relative(pose, Some(pair[1]), above).translation - pivot;
            let to = into_parent.matrix3 * (self.points[bone + 1] - self.points[bone]);
            if self.lengths[bone] > 0.0 {
                space::turn(pose, pair[0], arc(from, to));
            }
        }
    }

    fn reach(&mut self, goal: DVec3, length: f64, iterations: u32) {
        let end = self.lengths.len();
        if goal.length() >= length {
            for bone in 0..end {
                self.points[bone + 1] =
                    self.points[bone] + goal.normalize_or_zero() * self.lengths[bone];
            }
            return;
        }
        self.bow_if_in_line(goal, length);
        for _ in 0..iterations {
            self.points[end] = goal;
            for bone in (1..end).rev() {
                self.pull(bone, bone + 1);
            }
            self.restore_lengths();
            if self.points[end].distance(goal) <= CLOSE_ENOUGH * length {
                break;
            }
        }
        self.close_gap(goal);
    }

    /// FABRIK never leaves a line that holds the whole chain and its target.
    fn bow_if_in_line(&mut self, goal: DVec3, length: f64) {
        let Some(line) = self.points.iter().find_map(|point| point.try_normalize()) else {
            return;
        };
        let is_on_line = |point: &DVec3| point.cross(line).length() < 1e-4 * length;
        if self.points.iter().all(is_on_line) && is_on_line(&goal) {
            let side = line.any_orthonormal_vector() * 0.5 * (length - goal.length());
            for (index, point) in self.points.iter_mut().enumerate() {
                *point += side * libm::sin(PI * index as f64 / self.lengths.len() as f64);
            }
            self.restore_lengths();
        }
    }

    fn restore_lengths(&mut self) {
        (0..self.lengths.len()).for_each(|bone| self.pull(bone + 1, bone));
    }

    /// Puts a point at its bone's length from its neighbour.
    fn pull(&mut self, point: usize, neighbour: usize) {
        let direction = (self.points[point] - self.points[neighbour]).normalize_or(DVec3::Y);
        self.points[point] =
            self.points[neighbour] + direction * self.lengths[point.min(neighbour)];
    }

    /// FABRIK slows to a crawl near full reach. Each joint in turn takes a share of the gap, as the
    /// middle of a two-bone limb; a second sweep gives each all that is left.
    fn close_gap(&mut self, goal: DVec3) {
        let end = self.lengths.len();
        self.bend_each(goal.length(), |joint| 1.0 / (end - joint) as f64);
        self.bend_each(goal.length(), |_| 1.0);
        let turn = arc(self.points[end], goal);
        self.points
            .iter_mut()
            .for_each(|point| *point = turn * *point);
    }

    /// The bends so far are kept as one turn and applied to each point as it is reached, so this is linear.
    fn bend_each(&mut self, wanted_span: f64, share_of: impl Fn(usize) -> f64) {
        let end = self.lengths.len();
        let mut turn = DQuat::IDENTITY;
        let mut unmoved = DVec3::ZERO;
        let unmoved_end = self.points[end];
        for joint in 1..=end {
            let bone = self.points[joint] - std::mem::replace(&mut unmoved, self.points[joint]);
            self.points[joint] = self.points[joint - 1] + turn * bone;
            let upper = self.points[joint];
            let lower = turn * (unmoved_end - unmoved);
            let Some(hinge) = upper.cross(lower).try_normalize() else {
                continue;
            };
            let span = (upper + lower).length();
            let span = span + (wanted_span - span) * share_of(joint);
            let bend = libm::acos(geometry::cosine_of_bend(
                upper.length(),
                lower.length(),
                span,
            ));
            turn = (DQuat::from_axis_angle(hinge, bend - angle(upper, lower)) * turn).normalize();
        }
    }
}
