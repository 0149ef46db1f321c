//! Helper joints that follow other joints, as `VRMC_node_constraint` defines them.

use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3};

use super::kernels::geometry;
use super::kernels::geometry::{arc, inverse};
use super::space::{self, relative};
use crate::error::{Error, require};
use crate::pose::{Pose, unit_weight};
use crate::skeleton::{NodeRef, Skeleton};

/// The most nodes that all aim constraints together may pass through, since that is what a frame costs.
const MOST_STEPS: usize = 200_000;

/// The extension's names for the axes of a roll.
#[cfg(any(feature = "gltf", feature = "export"))]
pub(crate) const ROLL_AXES: [(&str, Vec3); 3] = [("X", Vec3::X), ("Y", Vec3::Y), ("Z", Vec3::Z)];
#[cfg(any(feature = "gltf", feature = "export"))]
pub(crate) const AIM_AXES: [(&str, Vec3); 6] = [
    ("PositiveX", Vec3::X),
    ("NegativeX", Vec3::NEG_X),
    ("PositiveY", Vec3::Y),
    ("NegativeY", Vec3::NEG_Y),
    ("PositiveZ", Vec3::Z),
    ("NegativeZ", Vec3::NEG_Z),
];

/// Turns one node as another moves. An axis is in the node's own space, and of any length but zero.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Constraint {
    node: NodeRef,
    source: NodeRef,
    rule: Rule,
    weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    Roll(Vec3),
    Aim(Vec3),
    Rotation,
}

impl Constraint {
    /// Copies the part of the source's turn from rest that is about `axis`: for a twist joint.
    pub fn roll(node: impl Into<NodeRef>, source: impl Into<NodeRef>, axis: Vec3) -> Self {
        Self::new(node, source, Rule::Roll(axis))
    }

    /// Points `axis` at the source, by the shortest turn from rest: for a sleeve or a piston.
    pub fn aim(node: impl Into<NodeRef>, source: impl Into<NodeRef>, axis: Vec3) -> Self {
        Self::new(node, source, Rule::Aim(axis))
    }

    /// Copies the source's turn from rest, from its own axes to the node's.
    pub fn rotation(node: impl Into<NodeRef>, source: impl Into<NodeRef>) -> Self {
        Self::new(node, source, Rule::Rotation)
    }

    /// Sets how far from its rest rotation the node goes, from 0 to 1. The default is 1.
    pub fn with_weight(self, weight: f32) -> Self {
        let weight = unit_weight(weight);
        Self { weight, ..self }
    }

    pub(crate) fn new(node: impl Into<NodeRef>, source: impl Into<NodeRef>, rule: Rule) -> Self {
        Self {
            node: node.into(),
            source: source.into(),
            rule,
            weight: 1.0,
        }
    }
}

/// A [`Constraint`] that has been checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CheckedConstraint {
    pub node: usize,
    pub source: usize,
    pub rule: Rule,
    pub weight: f32,
    /// For an aim, the lowest node that has both the node's parent and the source within it.
    pub top: Option<usize>,
}

impl CheckedConstraint {
    pub fn constraint(&self) -> Constraint {
        Constraint::new(self.node, self.source, self.rule).with_weight(self.weight)
    }
}

/// A rig's constraints, each solved after those that it depends on. Clones share their data.
#[derive(Clone, Debug)]
pub struct Constraints {
    skeleton: Skeleton,
    ordered: Arc<[CheckedConstraint]>,
}

impl Constraints {
    /// Takes any number of constraints, in any order.
    ///
    /// # Errors
    /// If a node does not exist or has two constraints, an axis is zero, constraints depend on each other
    /// in a circle, or the aims are together more than 200,000 nodes from their sources.
    pub fn new(
        skeleton: &Skeleton,
        constraints: impl IntoIterator<Item = Constraint>,
    ) -> Result<Self, Error> {
        let (sound, circular) = Self::without_circles(skeleton, constraints)?;
        match circular.first() {
            Some(&node) => Err(Error::invalid(
                format_args!("the constraint on {:?}", skeleton.name(node)),
                "it depends on a circle of constraints",
            )),
            None => Ok(sound),
        }
    }

    /// Also gives the nodes whose constraints are left out, since they lie on a circle or depend on one.
    pub(crate) fn without_circles(
        skeleton: &Skeleton,
        constraints: impl IntoIterator<Item = Constraint>,
    ) -> Result<(Self, Vec<usize>), Error> {
        let mut by_node: Vec<Option<CheckedConstraint>> = vec![None; skeleton.node_count()];
        let mut steps = 0;
        for (
            index,
            Constraint {
                node,
                source,
                rule,
                weight,
            },
        ) in constraints.into_iter().enumerate()
        {
            let place = format!("constraints[{index}]");
            let node = node.resolve(skeleton, &place)?;
            let source = source.resolve(skeleton, &place)?;
            require!(
                by_node[node].is_none(),
                place,
                "node {node} has a constraint already"
            );
            if let Rule::Roll(axis) | Rule::Aim(axis) = rule {
                space::unit_direction(&place, axis)?;
            }
            let mut top = None;
            if let Rule::Aim(_) = rule {
                top = skeleton
                    .ancestors(node)
                    .find(|&top| skeleton.is_within(source, top));
                let way_up = |end: usize| {
                    skeleton
                        .ancestors(end)
                        .take_while(|&above| Some(above) != top && Some(end) != top)
                        .count()
                };
                steps += way_up(node) + way_up(source);
                require!(
                    steps <= MOST_STEPS,
                    place,
                    "the aims pass through over {MOST_STEPS} nodes"
                );
            }
            by_node[node] = Some(CheckedConstraint {
                node,
                source,
                rule,
                weight,
                top,
            });
        }
        let ordered = take_in_order(skeleton, &mut by_node).into();
        let circular = by_node.iter().flatten().map(|bound| bound.node).collect();
        Ok((
            Self {
                skeleton: skeleton.clone(),
                ordered,
            },
            circular,
        ))
    }

    /// The nodes that are turned, in the order of solving.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = usize> {
        self.ordered.iter().map(|bound| bound.node)
    }

    /// Overwrites those nodes' rotations. Call it after IK, and before springs.
    pub fn solve(&self, pose: &mut Pose) {
        self.skeleton.check_fits(pose.skeleton());
        for bound in &*self.ordered {
            let rest = self.skeleton.rest(bound.node).rotation.as_dquat();
            let turn = DQuat::IDENTITY.slerp(self.turn(pose, bound, rest), bound.weight.into());
            space::set_rotation(pose, bound.node, (rest * turn).normalize().as_quat());
        }
    }

    pub(crate) fn all(&self) -> &[CheckedConstraint] {
        &self.ordered
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// About the node's own axes, from `rest`.
    fn turn(&self, pose: &Pose, bound: &CheckedConstraint, rest: DQuat) -> DQuat {
        let source = pose.local(bound.source).rotation.as_dquat();
        let source_rest = self.skeleton.rest(bound.source).rotation.as_dquat();
        match bound.rule {
            Rule::Rotation => source_rest.conjugate() * source,
            Rule::Roll(axis) => {
                let whole = rest.conjugate() * source * source_rest.conjugate() * rest;
                geometry::twist(whole, axis.as_dvec3().normalize())
            }
            Rule::Aim(axis) => {
                let above = relative(pose, self.skeleton.parent(bound.node), bound.top);
                let goal = relative(pose, Some(bound.source), bound.top).translation;
                let local = pose.local(bound.node);
                let way = inverse(above).map_or(DVec3::ZERO, |into_parent| {
                    into_parent.transform_point3(goal) - local.translation.as_dvec3()
                });
                arc(
                    (axis * local.scale.signum()).as_dvec3(),
                    rest.conjugate() * way,
                )
            }
        }
    }
}

/// Takes out all that can be ordered, by Kahn's algorithm. Each node is two vertices: its own rotation,
/// and its whole frame, which waits for that and for its parent's frame.
fn take_in_order(
    skeleton: &Skeleton,
    by_node: &mut [Option<CheckedConstraint>],
) -> Vec<CheckedConstraint> {
    let count = by_node.len();
    let frame = |node: usize| count + node;
    let mut waiting_for = vec![0_u8; 2 * count];
    let mut followers = vec![Vec::new(); 2 * count];
    let mut link = |first: Option<usize>, then: usize| {
        if let Some(first) = first {
            followers[first].push(then);
            waiting_for[then] += 1;
        }
    };
    for (node, bound) in by_node.iter().enumerate() {
        let above = skeleton.parent(node).map(frame);
        link(Some(node), frame(node));
        link(above, frame(node));
        match bound {
            Some(CheckedConstraint {
                rule: Rule::Aim(_),
                source,
                ..
            }) if *source != node => {
                link(above, node);
                link(skeleton.parent(*source).map(frame), node);
            }
            Some(bound) => link(Some(bound.source), node),
            None => {}
        }
    }
    let mut ready = Vec::from_iter((0..count).rev().filter(|&node| waiting_for[node] == 0));
    let mut ordered = Vec::new();
    while let Some(vertex) = ready.pop() {
        ordered.extend(by_node.get_mut(vertex).and_then(Option::take));
        for &follower in &followers[vertex] {
            waiting_for[follower] -= 1;
            if waiting_for[follower] == 0 {
                ready.push(follower);
            }
        }
    }
    ordered
}
