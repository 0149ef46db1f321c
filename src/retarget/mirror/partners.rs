//! Pairing each node with its mirror image, from the roots down.

use std::collections::HashMap;

use glam::Vec3;

use crate::anatomy::geometry::greatest;
use crate::anatomy::name_hints::NameHints;
use crate::skeleton::Skeleton;

/// More siblings than this, whose names pair none of them, are not paired by their places.
const MOST_BY_PLACE: usize = 256;

/// A way to find a node's partner, given the pairs so far.
type Way<'a> = dyn Fn(usize, &[Option<usize>]) -> Option<usize> + 'a;

pub(super) struct Pairing<'a> {
    pub skeleton: &'a Skeleton,
    pub hints: &'a [NameHints],
    /// From each node's parent to it, in a symmetrical pose.
    pub offsets: Vec<Vec3>,
    /// The normal of the plane of symmetry.
    pub left: Vec3,
    /// A humanoid's bones and their opposites, wherever they hang.
    pub bones: HashMap<usize, usize>,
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
        for (&bone, &opposite) in &self.bones {
            partners[bone] = Some(opposite);
        }
        self.pair_ancestors(&mut partners);
        self.pair_siblings(&roots, &roots, &mut partners);
        for node in skeleton.depth_first() {
            if let Some(partner) = partners[node] {
                let [own, others] =
                    [node, partner].map(|node| Vec::from_iter(skeleton.children(node)));
                self.pair_siblings(&own, &others, &mut partners);
            }
        }
        partners
    }

    /// The joints above two opposite bones, if there are as many of each.
    fn pair_ancestors(&self, partners: &mut [Option<usize>]) {
        for bone in self.skeleton.depth_first() {
            let Some(&opposite) = self.bones.get(&bone) else {
                continue;
            };
            let [own, others] = [bone, opposite].map(|bone| {
                Vec::from_iter(
                    self.skeleton
                        .ancestors(bone)
                        .take_while(|&node| partners[node].is_none()),
                )
            });
            if own.len() == others.len() {
                for (node, other) in own.into_iter().zip(others) {
                    partners[node] = Some(other);
                    partners[other] = Some(node);
                }
            }
        }
    }

    fn pair_siblings(&self, own: &[usize], others: &[usize], partners: &mut [Option<usize>]) {
        let key = |node: usize, side: Option<usize>| (side, self.hints[node].sideless.as_str());
        let named: HashMap<_, usize> = others
            .iter()
            .rev()
            .map(|&node| (key(node, self.hints[node].side), node))
            .collect();
        let is_central = own == others;
        let by_name = |node: usize, _: &[Option<usize>]| {
            let side = self.hints[node].side.map(|side| 1 - side);
            named
                .get(&key(node, side))
                .copied()
                .filter(|_| side.is_some() || !is_central)
        };
        let by_place = |node: usize, partners: &[Option<usize>]| {
            let image = self.offsets[node].reflect(self.left);
            let distance = |other: usize| self.offsets[other].distance(image);
            let is_alike = |&other: &usize| {
                let [a, b] = [node, other].map(|node| &self.hints[node]);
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
            (is_central && self.hints[node].side.is_none()).then_some(node)
        };
        let ways: [&Way<'_>; 3] = [&by_name, &by_place, &itself];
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
