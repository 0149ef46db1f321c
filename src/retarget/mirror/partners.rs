//! Pairing each node with its mirror image, from the roots down.

use std::collections::HashMap;

use glam::Vec3;

use crate::retarget::geometry::greatest;
use crate::retarget::meaning::Meaning;
use crate::skeleton::Skeleton;

/// More siblings than this, whose names pair none of them, are not paired by their places.
const MOST_BY_PLACE: usize = 256;

/// A way to find a node's partner, given the pairs so far.
type Way<'a> = dyn Fn(usize, &[Option<usize>]) -> Option<usize> + 'a;

pub(super) struct Pairing<'a> {
    pub skeleton: &'a Skeleton,
    pub meanings: &'a [Meaning],
    /// From each node's parent to it, in a symmetrical pose.
    pub offsets: Vec<Vec3>,
    /// The normal of the plane of symmetry.
    pub left: Vec3,
    /// Pairs that are known, each way round.
    pub known: HashMap<usize, usize>,
}

impl Pairing<'_> {
    /// A central node is its own partner. A sided one without an opposite has none, and nor has
    /// anything below it.
    pub fn partners(&self) -> Vec<Option<usize>> {
        let skeleton = self.skeleton;
        let mut partners = vec![None; skeleton.node_count()];
        let roots: Vec<usize> = skeleton
            .depth_first()
            .filter(|&node| skeleton.parent(node).is_none())
            .collect();
        self.pair_siblings(&roots, &roots, &mut partners);
        for node in skeleton.depth_first() {
            if let Some(partner) = partners[node].filter(|&partner| partner >= node) {
                let [own, others] =
                    [node, partner].map(|node| Vec::from_iter(skeleton.children(node)));
                self.pair_siblings(&own, &others, &mut partners);
            }
        }
        partners
    }

    fn pair_siblings(&self, own: &[usize], others: &[usize], partners: &mut [Option<usize>]) {
        let key = |node: usize, side: Option<usize>| (side, self.meanings[node].sideless.as_str());
        let named: HashMap<_, usize> = others
            .iter()
            .rev()
            .map(|&node| (key(node, self.meanings[node].side), node))
            .collect();
        let is_central = own == others;
        let known = |node: usize, _: &[Option<usize>]| {
            let is_among_others = |other: &usize| {
                others.first().is_some_and(|&first| {
                    self.skeleton.parent(first) == self.skeleton.parent(*other)
                })
            };
            self.known.get(&node).copied().filter(is_among_others)
        };
        let by_name = |node: usize, _: &[Option<usize>]| {
            let side = self.meanings[node].side.map(|side| 1 - side);
            named
                .get(&key(node, side))
                .copied()
                .filter(|_| side.is_some() || !is_central)
        };
        let by_place = |node: usize, partners: &[Option<usize>]| {
            let image = self.offsets[node].reflect(self.left);
            let distance = |other: usize| self.offsets[other].distance(image);
            let is_alike = |&other: &usize| {
                let [a, b] = [node, other].map(|node| &self.meanings[node]);
                let are_opposite =
                    a.side.zip(b.side).is_some_and(|(a, b)| a != b) && a.words == b.words;
                let are_apart = self.offsets[node].distance(self.offsets[other])
                    > 0.1 * image.length()
                    || !is_central;
                let fit = a.side.is_none()
                    && b.side.is_none()
                    && are_apart
                    && distance(other) <= 0.05 * image.length();
                partners[other].is_none() && other != node && (are_opposite || fit)
            };
            let alike = others.iter().copied().take(MOST_BY_PLACE).filter(is_alike);
            greatest(alike, |other| -distance(other))
        };
        let itself = |node: usize, _: &[Option<usize>]| {
            (is_central && self.meanings[node].side.is_none()).then_some(node)
        };
        let ways: [&Way<'_>; 4] = [&known, &by_name, &by_place, &itself];
        for way in ways {
            for &node in own {
                let free = partners[node]
                    .is_none()
                    .then(|| way(node, partners))
                    .flatten();
                if let Some(other) = free.filter(|&other| partners[other].is_none()) {
                    partners[node] = Some(other);
                    partners[other] = Some(node);
                }
            }
        }
    }
}
