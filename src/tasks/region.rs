//! A mask, with what tasks need to know of it.

use crate::pose::Mask;

#[derive(Debug)]
pub(crate) struct Region {
    pub mask: Mask,
    /// The mask with full weight wherever it has any.
    pub reach: Mask,
    /// Those with weight and their ancestors, parents first.
    pub nodes: Vec<usize>,
}

impl Region {
    pub fn new(mask: Mask) -> Self {
        let skeleton = &mask.skeleton;
        let mut reach = mask.clone();
        let mut needed = vec![false; skeleton.node_count()];
        for node in skeleton.depth_first().rev() {
            reach.set_weight(node, mask.weight(node).ceil());
            needed[node] |= mask.weight(node) > 0.0;
            if let Some(parent) = skeleton.parent(node) {
                needed[parent] |= needed[node];
            }
        }
        Self {
            nodes: skeleton
                .depth_first()
                .filter(|&node| needed[node])
                .collect(),
            reach,
            mask,
        }
    }
}
