//! Sorting a crowd's parts into those that can share their lists of instances.

use std::collections::BTreeSet;

use super::source::Source;
use crate::gpu::crowd::levels::Levels;
use crate::gpu::levels::LEVELS;
use crate::pose::Pose;

/// A node that is hidden at rest, or that a clip hides or shows.
#[derive(Clone, Copy, Debug)]
pub(in crate::gpu::crowd) struct VisibilityNode {
    pub node: usize,
    /// The index of the nearest switch above it.
    pub above: Option<usize>,
}

/// Parts that are drawn for the same characters, in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::gpu::crowd) struct Group {
    pub blended: bool,
    /// The index of the nearest switch at or above its parts.
    pub switch: Option<usize>,
    /// The index in the model of its only part, where each has a look of its own.
    pub part: Option<usize>,
}

#[derive(Debug)]
pub(in crate::gpu::crowd) struct Groups {
    pub switches: Vec<VisibilityNode>,
    /// The opaque ones first.
    pub all: Vec<Group>,
    /// For each of the crowd's parts, its group's index.
    of_part: Vec<usize>,
}

impl Groups {
    pub fn new(levels: &Levels, source: &Source<'_>) -> Self {
        let skeleton = source.skeleton;
        let rest = Pose::new(skeleton);
        let keyed = BTreeSet::from_iter(source.clips.iter().flat_map(|clip| clip.switched_nodes()));
        let mut switches = Vec::new();
        let mut nearest = vec![None; skeleton.node_count()];
        for node in skeleton.depth_first() {
            let above = skeleton.parent(node).and_then(|parent| nearest[parent]);
            nearest[node] = above;
            if rest.is_hidden(node) || keyed.contains(&node) {
                nearest[node] = Some(switches.len());
                switches.push(VisibilityNode { node, above });
            }
        }
        let wanted = levels.parts.iter().map(|part| Group {
            blended: part.blended,
            switch: nearest[part.node],
            part: source.has_looks.then_some(part.key.part),
        });
        let all: Vec<Group> = wanted
            .clone()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        Self {
            switches,
            of_part: wanted
                .map(|group| all.partition_point(|other| *other < group))
                .collect(),
            all,
        }
    }

    /// There is one list for each group and level of detail.
    pub fn list_count(&self) -> usize {
        LEVELS * self.all.len()
    }

    /// The list that one of [`Levels::draws`] takes its instances from.
    pub fn list_of(&self, (level, part): (usize, usize)) -> usize {
        LEVELS * self.of_part[part] + level
    }

    pub fn blended_count(&self) -> usize {
        self.all.iter().filter(|group| group.blended).count()
    }
}
