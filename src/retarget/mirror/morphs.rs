//! Pairing morph targets with their mirror images.

use std::collections::HashMap;

use crate::retarget::meaning::Meaning;
use crate::skeleton::Skeleton;

/// A morph target swaps with the one of the opposite name, or with its like on the partner's mesh.
pub(super) fn opposite_morphs(skeleton: &Skeleton, partners: &[Option<usize>]) -> Vec<usize> {
    let mut opposites = Vec::new();
    for (node, partner) in partners.iter().enumerate() {
        let holder = partner.unwrap_or(node);
        let key = |node: usize, index: usize| {
            let meaning = Meaning::of(skeleton.morph_name(node, index));
            (meaning.side, meaning.sideless)
        };
        let named = skeleton
            .morph_range(holder)
            .enumerate()
            .map(|(index, weight)| (key(holder, index), weight));
        let named: HashMap<_, usize> = named.collect();
        for (index, weight) in skeleton.morph_range(node).enumerate() {
            let (side, name) = key(node, index);
            let opposite = named
                .get(&(side.map(|side| 1 - side), name))
                .filter(|_| side.is_some() || holder != node);
            opposites.push(opposite.copied().unwrap_or(weight));
        }
    }
    // A name that repeats could otherwise send two weights to one place.
    let mutual = |(weight, &other): (usize, &usize)| {
        if opposites[other] == weight {
            other
        } else {
            weight
        }
    };
    opposites.iter().enumerate().map(mutual).collect()
}
