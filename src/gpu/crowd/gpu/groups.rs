//! Sorting a crowd's parts into those that can share their lists of instances.

use std::collections::BTreeSet;

use crate::clip::{Clip, Property};
use crate::gpu::crowd::levels::Levels;
use crate::gpu::levels::LEVELS;
use crate::pose::Pose;

/// A node that is hidden at rest, or that a clip hides or shows.
#[derive(Clone, Copy, Debug)]
pub(super) struct VisibilityNode {
    pub node: usize,
    /// The index of the nearest switch above it.
    pub above: Option<usize>,
}

/// Parts that are drawn for the same characters, in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Group {
    pub blended: bool,
    /// The index of the nearest switch at or above its parts.
    pub switch: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Groups {
    pub switches: Vec<VisibilityNode>,
    /// The opaque ones first.
    pub all: Vec<Group>,
    /// For each of the crowd's parts, its group's index.
    of_part: Vec<usize>,
}

impl Groups {
    pub fn new(levels: &Levels) -> Self {
        let model = levels.model.model();
        let skeleton = model.skeleton();
        let rest = Pose::new(skeleton);
        let channels = model.clips().iter().flat_map(Clip::channels);
        let keyed: BTreeSet<usize> = channels
            .filter(|channel| channel.property == Property::Visibility)
            .map(|channel| channel.node)
            .collect();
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
