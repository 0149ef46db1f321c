use super::weight::unit_weight;
use crate::error::Error;
use crate::simd::Quad;
use crate::skeleton::{NodeRef, Skeleton};

/// How much of a blend each node takes, from 0 to 1. A node's morph weights and visibility
/// take the same share.
///
/// ```
/// # use sinew::{Mask, Node, Skeleton, Transform};
/// # let skeleton = Skeleton::new([
/// #     Node::new("spine", None, Transform::IDENTITY),
/// #     Node::new("neck", Some(0), Transform::IDENTITY),
/// # ])?;
/// let upper_body = Mask::none(&skeleton).with_subtree("spine", 1.0)?.with_subtree("neck", 0.5)?;
/// assert_eq!(upper_body.weight(skeleton.find("neck")?), 0.5);
/// # Ok::<(), sinew::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mask {
    pub(crate) skeleton: Skeleton,
    /// Laid out like a pose's translations, each weight four times, so kernels load it as it is.
    pub(super) nodes: Vec<Quad>,
    /// For each of a pose's slots.
    pub(crate) slots: Vec<f32>,
    /// A bit for each node, which is clear if it has no weight.
    pub(crate) in_use: Vec<u64>,
    pub(crate) morphs: Vec<f32>,
}

impl Mask {
    /// Weight 0 on every node.
    pub fn none(skeleton: &Skeleton) -> Self {
        Self::filled(skeleton, 0.0)
    }

    /// Weight 1 on every node.
    pub fn all(skeleton: &Skeleton) -> Self {
        Self::filled(skeleton, 1.0)
    }

    fn filled(skeleton: &Skeleton, weight: f32) -> Self {
        let rest = skeleton.rest_locals();
        Self {
            skeleton: skeleton.clone(),
            nodes: vec![[weight; 4]; rest.stride()],
            slots: vec![weight; rest.quads().len()],
            in_use: vec![
                if weight > 0.0 { u64::MAX } else { 0 };
                skeleton.node_count().div_ceil(64)
            ],
            morphs: vec![weight; rest.weights.len()],
        }
    }

    /// Sets the weight of a node and of everything below it.
    ///
    /// # Errors
    /// If there is no such node.
    pub fn with_subtree(mut self, top: impl Into<NodeRef>, weight: f32) -> Result<Self, Error> {
        let skeleton = self.skeleton.clone();
        for node in skeleton.subtree(top.into().resolve(&skeleton, "top")?) {
            self.set_weight(node, weight);
        }
        Ok(self)
    }

    /// A node's weight.
    pub fn weight(&self, node: usize) -> f32 {
        self.skeleton.check_node(node);
        self.nodes[node][0]
    }

    /// Sets one node's weight, held between 0 and 1; NaN counts as 0.
    pub fn set_weight(&mut self, node: usize, weight: f32) {
        let weight = unit_weight(weight);
        self.morphs[self.skeleton.morph_range(node)].fill(weight);
        self.nodes[node] = [weight; 4];
        (0..3).for_each(|part| self.slots[part * self.nodes.len() + node] = weight);
        let word = &mut self.in_use[node / 64];
        let place = node % 64;
        *word = *word & !(1 << place) | u64::from(weight > 0.0) << place;
    }
}
