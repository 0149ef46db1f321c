//! Solving a chain whose joints have limits.
//!
//! FABRIK moves points, and so knows nothing of a hinge's axis or a joint's roll. This turns the joints
//! themselves, by least squares that are damped by the miss (Sugihara, 2011). A step is linear in the joints.

use glam::{DAffine3, DMat3, DQuat, DVec3, Quat};

use super::limit::{Freedom, Limit};
use super::space::{self, relative};
use crate::pose::Pose;

/// A miss that counts as none, as a share of the chain's length.
pub(super) const CLOSE_ENOUGH: f64 = 1e-5;
/// Another start must end this share of the length nearer, so that the chain does not flicker between two.
const CLEARLY_NEARER: f64 = 2e-3;
/// Where a descent from the pose gets stuck, the hinges start again this far through their ranges.
const OTHER_STARTS: [f64; 3] = [0.5, 0.15, 0.85];

#[derive(Clone, Debug)]
pub(super) struct LimitedChain(Vec<Joint>);

#[derive(Clone, Debug, Default)]
struct Joint {
    node: usize,
    limit: Option<Limit>,
    pivot: DVec3,
    scale: DVec3,
    /// From the space of the next joint's parent to this joint's; for the last, from the end's.
    onward: DAffine3,
    rotation: DQuat,
    best: DQuat,
    /// Where the solver without limits has it.
    unlimited: DQuat,
    /// From the space of its parent to that of the first joint's parent.
    outward: DMat3,
    /// The end, from the pivot and in the parent's space.
    lever: DVec3,
    /// The axes that it turns about in this step.
    axes: [DVec3; 3],
}

impl Joint {
    fn to_parent(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.pivot)
            * self.onward
    }

    /// How the end moves as the joint turns about an axis.
    fn motion(&self, axis: DVec3) -> DVec3 {
        self.outward * axis.cross(self.lever)
    }

    fn set_rotation(&mut self, rotation: DQuat) {
        self.rotation = self
            .limit
            .map_or_else(|| rotation.normalize(), |limit| limit.clamp(rotation));
    }
}

impl LimitedChain {
    /// Takes the joints that turn.
    pub fn new(nodes: &[usize]) -> Self {
        Self(
            nodes
                .iter()
                .map(|&node| Joint {
                    node,
                    ..Joint::default()
                })
                .collect(),
        )
    }

    pub fn set_limit(&mut self, index: usize, limit: Limit) {
        self.0[index].limit = Some(limit);
    }

    /// `pose` has the solution without limits, and `posed` the rotations before it. `goal` is in the space
    /// of the first joint's parent.
    pub fn solve(
        &mut self,
        pose: &mut Pose,
        posed: &[Quat],
        end: usize,
        goal: DVec3,
        length: f64,
        steps: u32,
    ) {
        let mut below = Some(end);
        for (joint, rotation) in self.0.iter_mut().zip(posed).rev() {
            let local = pose.local(joint.node);
            joint.pivot = local.translation.as_dvec3();
            joint.scale = local.scale.as_dvec3();
            joint.unlimited = local.rotation.as_dquat();
            joint.onward = relative(pose, below, Some(joint.node));
            joint.set_rotation(rotation.as_dquat());
            below = pose.skeleton().parent(joint.node);
        }
        // A straight limb cannot tell which way shortens it, so hinges start bent in step with the miss.
        let bent = (goal.distance(self.compose()) / length).min(1.0);
        for joint in self.0.iter_mut().filter(|_| bent > CLOSE_ENOUGH) {
            if let Some(middle) = joint.limit.and_then(|limit| limit.part_way(0.5)) {
                joint.set_rotation(joint.rotation.lerp(middle, bent));
            }
        }
        let mut least_miss = self.descend(goal, length, steps);
        self.keep();
        for share in OTHER_STARTS {
            if least_miss <= CLEARLY_NEARER * length {
                break;
            }
            for joint in &mut self.0 {
                joint.set_rotation(
                    joint
                        .limit
                        .and_then(|limit| limit.part_way(share))
                        .unwrap_or(joint.unlimited),
                );
            }
            let miss = self.descend(goal, length, steps);
            if miss < least_miss - CLEARLY_NEARER * length || miss <= CLOSE_ENOUGH * length {
                least_miss = miss;
                self.keep();
            }
        }
        for joint in &self.0 {
            space::set_rotation(pose, joint.node, joint.best.as_quat());
        }
    }

    fn keep(&mut self) {
        self.0
            .iter_mut()
            .for_each(|joint| joint.best = joint.rotation);
    }

    /// Gives the miss that is left.
    fn descend(&mut self, goal: DVec3, length: f64, steps: u32) -> f64 {
        let mut miss = goal - self.compose();
        for _ in 0..steps {
            if miss.length() <= CLOSE_ENOUGH * length {
                break;
            }
            let damping =
                miss.length() * (0.5 * miss.length() + 0.02 * length) + 1e-7 * length * length;
            // A joint that is pulled against its bound is left out, so that the others take up its share.
            let first_guess = self.pull(miss, DVec3::ZERO, damping);
            let pull = self.pull(miss, first_guess, damping);
            for joint in &mut self.0 {
                let turn: DVec3 = joint
                    .axes
                    .iter()
                    .map(|&axis| axis * joint.motion(axis).dot(pull))
                    .sum();
                joint.set_rotation(DQuat::from_scaled_axis(turn) * joint.rotation);
            }
            miss = goal - self.compose();
        }
        miss.length()
    }

    /// Solves (J Jᵀ + damping) pull = miss, over the axes that `guess` does not press against a bound.
    fn pull(&mut self, miss: DVec3, guess: DVec3, damping: f64) -> DVec3 {
        let mut mobility = DMat3::from_diagonal(DVec3::splat(damping));
        for joint in &mut self.0 {
            let freedoms = joint
                .limit
                .map_or(DVec3::AXES.map(Freedom::unbounded), |limit| {
                    limit.freedoms(joint.rotation)
                });
            joint.axes = freedoms.map(|freedom| {
                let motion = joint.motion(freedom.axis);
                let wish = motion.dot(guess);
                if (freedom.is_at_most && wish > 0.0) || (freedom.is_at_least && wish < 0.0) {
                    return DVec3::ZERO;
                }
                mobility +=
                    DMat3::from_cols(motion * motion.x, motion * motion.y, motion * motion.z);
                freedom.axis
            });
        }
        Some(mobility.inverse() * miss)
            .filter(|pull| pull.is_finite())
            .unwrap_or_default()
    }

    /// Finds each joint's space and lever, and gives the end.
    fn compose(&mut self) -> DVec3 {
        let mut outward = DMat3::IDENTITY;
        for joint in &mut self.0 {
            joint.outward = outward;
            outward *= joint.to_parent().matrix3;
        }
        let mut end = DVec3::ZERO;
        for joint in self.0.iter_mut().rev() {
            end = joint.to_parent().transform_point3(end);
            joint.lever = end - joint.pivot;
        }
        end
    }
}
