//! Pairing morph targets with their mirror images.

use std::collections::HashMap;

use crate::anatomy::name_hints::NameHints;
use crate::skeleton::Skeleton;

/// A morph target swaps with the one of the opposite name, or with its like on the partner's mesh.
pub(super) fn opposite_morphs(skeleton: &Skeleton, partners: &[Option<usize>]) -> Vec<usize> {
    let mut opposites = Vec::new();
    for (node, partner) in partners.iter().enumerate() {
        let holder = partner.unwrap_or(node);
        let key = |node: usize, index: usize| {
            let meaning = NameHints::of(skeleton.morph_name(node, index));
            (meaning.side, meaning.sideless)
        };
        let named = |holder: usize| -> HashMap<_, usize> {
            let weights = skeleton.morph_range(holder).enumerate();
            weights
                .map(|(index, weight)| (key(holder, index), weight))
                .collect()
        };
        let (partners, own) = (named(holder), named(node));
        for (index, weight) in skeleton.morph_range(node).enumerate() {
            let (side, name) = key(node, index);
            let wanted = (side.map(|side| 1 - side), name);
            let opposite = partners
                .get(&wanted)
                .filter(|_| holder != node)
                .or_else(|| own.get(&wanted).filter(|_| side.is_some()));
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
