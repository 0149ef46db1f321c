//! A plan, as solving reads it.

use glam::Vec3;

use super::plan::Plan;
use crate::error::Error;
use crate::pose::Pose;
use crate::rigging::ancestry::Ancestry;
use crate::rigging::range::Range;
use crate::rigging::space::orientation;

#[derive(Debug)]
pub(super) struct Layout {
    pub plan: Plan,
    pub ancestry: Ancestry,
    /// For each of the plan's joints.
    pub parts: Vec<Part>,
    /// For each of its limbs: the knee's axis in the orientation of the bone above, and the least and the most that it bends.
    pub hinges: Vec<(Vec3, [f32; 2])>,
    /// By node, the joint that it moves with.
    pub owners: Vec<Option<usize>>,
    pub seams: Vec<Seam>,
}

/// A joint, with all that moves rigidly with it.
#[derive(Debug)]
pub(super) struct Part {
    /// In the ancestry.
    pub place: usize,
    pub parent: Option<usize>,
    /// Between the orientations of its parent, or else of itself as it is posed, and of itself.
    pub range: Option<Range>,
}

/// A node that moves with another part than its parent does, and so is written.
#[derive(Debug)]
pub(super) struct Seam {
    pub node: usize,
    pub part: usize,
    pub part_of_parent: Option<usize>,
    /// Whether it moves on its parent, and does not only turn.
    pub is_loose: bool,
}

impl Layout {
    /// A part, and those that carry it.
    #[inline]
    pub fn ancestors(&self, part: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(part), |&part| self.parts[part].parent)
    }

    pub fn new(plan: Plan) -> Result<Self, Error> {
        let (skeleton, owners, rest) = (&plan.skeleton, plan.owners(), Pose::new(&plan.skeleton));
        let at_rest = |joint: usize| orientation(&rest, Some(plan.joints[joint].node), None);
        let parent_of = |joint: usize| {
            owners[plan.carriers[plan.joints[joint].node]?].filter(|&own| own < joint)
        };
        let seams = Vec::from_iter(skeleton.depth_first().filter_map(|node| {
            let part_of_parent = skeleton.parent(node).and_then(|parent| owners[parent]);
            let part = owners[node].filter(|&part| Some(part) != part_of_parent)?;
            let is_pelvis = part == 0 && plan.trunk_count() > 0;
            let is_loose =
                is_pelvis || node != plan.joints[part].node || part_of_parent != parent_of(part);
            Some(Seam {
                node,
                part,
                part_of_parent,
                is_loose,
            })
        }));
        let ancestry = Ancestry::new(skeleton, seams.iter().map(|seam| seam.node));
        let part = |index: usize| {
            let (joint, parent) = (&plan.joints[index], parent_of(index));
            // An end has no bone of its own, and points as the one above it does.
            let ends =
                match (index + 1..plan.joints.len()).find(|&next| parent_of(next) == Some(index)) {
                    Some(next) => [index, next],
                    None => [parent.unwrap_or(index), index],
                };
            let [from, to] = ends.map(|own| rest.model_position(plan.joints[own].node));
            let range = joint
                .limit
                .map(|limit| limit.range(to - from))
                .transpose()?;
            Ok(Part {
                range: range
                    .map(|range| range.within(at_rest(parent.unwrap_or(index)), at_rest(index))),
                place: ancestry.place(joint.node),
                parent,
            })
        };
        let parts = (0..plan.joints.len())
            .map(part)
            .collect::<Result<_, Error>>()?;
        let hinges = plan.limbs.iter().map(|&limb| {
            let limit = plan.joints[limb.first + limb.knee]
                .limit
                .and_then(|limit| limit.as_hinge());
            let (axis, angles) =
                limit.ok_or_else(|| Error::invalid("limit", "a knee or an elbow takes a hinge"))?;
            let [least, most] = angles.map(|angle| angle + plan.rest_bend(limb, axis));
            let (axis, bends) = if least + most < 0.0 {
                (-axis, [-most, -least])
            } else {
                (axis, [least, most])
            };
            Ok((
                at_rest(limb.first + limb.knee - 1).conjugate() * axis,
                bends,
            ))
        });
        Ok(Self {
            hinges: hinges.collect::<Result<_, Error>>()?,
            plan,
            ancestry,
            parts,
            owners,
            seams,
        })
    }
}
