//! What a skeleton knows of an avatar's face.

use super::Skeleton;
use super::controls::{CARRIER, Controls};

impl Skeleton {
    #[inline]
    pub(crate) fn controls(&self) -> Option<Controls> {
        self.0.controls
    }

    pub(crate) fn is_control(&self, node: usize) -> bool {
        self.controls()
            .is_some_and(|controls| controls.nodes().contains(&node))
    }

    /// Whether a node's channels only repeat what the controls' channels say.
    pub(crate) fn repeats_controls(&self, node: usize) -> bool {
        self.controls().is_some_and(|controls| {
            node == controls.shown
                || self
                    .parent(node)
                    .is_some_and(|parent| self.name(parent) == CARRIER)
        })
    }

    /// In the order of their weights.
    pub(crate) fn expression_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        let node = self.controls().map(|controls| controls.expressions);
        let weights = node.map_or(0..0, |node| self.morph_range(node));
        self.0.morph_names[weights]
            .iter()
            .map(|name| name.get().map_or("", |name| name))
    }
}
