//! The parts of a definition's hash that come from its files.

use std::collections::HashMap;

use crate::animator::Graph;
use crate::asset::Asset;
use crate::clip::{Clip, Property};
use crate::cooked::rig_bytes;
use crate::snapshot::Fingerprint;

pub(super) fn add_asset(hash: &mut Fingerprint, asset: &Asset) {
    hash.bytes(&rig_bytes(asset));
    for chain in asset.springs.chains() {
        hash.flag(chain.plane.is_some());
        chain.plane.iter().for_each(|plane| plane.add_to(hash));
    }
}

pub(super) fn add_graph(hash: &mut Fingerprint, graph: &Graph) {
    hash.whole(graph.fingerprint());
    // Many states may play one long clip.
    let mut known = HashMap::new();
    for clip in graph.clips().chain(graph.takes()) {
        hash.whole(
            *known
                .entry(clip.keys_address())
                .or_insert_with(|| of_keys(clip)),
        );
    }
}

fn of_keys(clip: &Clip) -> u64 {
    let mut hash = Fingerprint::new();
    for channel in clip.channels() {
        let property = match channel.property {
            Property::Translation => 0,
            Property::Rotation => 1,
            Property::Scale => 2,
            Property::Visibility => 3,
            Property::MorphWeight(target) => 4 + target,
        };
        hash.index(channel.node)
            .index(property)
            .index(channel.interpolation as usize);
        hash.numbers(&channel.times).numbers(&channel.values);
    }
    // What has no keys shows this, which for an additive clip depends on its reference.
    let rest = clip.skeleton().rest_locals();
    hash.numbers(rest.quads().as_flattened())
        .numbers(&rest.weights)
        .finish()
}
