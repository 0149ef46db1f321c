//! Carrying a clip over to a skeleton with more nodes.

use std::sync::Arc;

use super::stored::ChannelTarget;
use super::{Channel, Clip, Keys, Property};
use crate::error::Error;
use crate::skeleton::{Morph, Skeleton};

impl Clip {
    /// The same keys, still compressed, on a skeleton that has [grown](Skeleton::grown_to) from
    /// `before`. Each of `followers` is a morph target of the clip's, and a new one that moves with it.
    pub(crate) fn on_grown(
        &self,
        before: &Skeleton,
        grown: &Skeleton,
        followers: &[(Morph, Morph)],
    ) -> Result<Self, Error> {
        let skeleton = if self.skeleton().is_same(before) {
            grown.clone()
        } else {
            self.resting_as_own(grown, followers)
        };
        let mut keys = self.stored_keys();
        if !followers.is_empty() {
            let channels = self.channels();
            let channel_target = |morph: Morph| -> ChannelTarget {
                (morph.node, Property::MorphWeight(morph.index))
            };
            let copy = |&(leader, follower): &(Morph, Morph)| {
                let found = channels.binary_search_by_key(&channel_target(leader), |channel| {
                    (channel.node, channel.property)
                });
                let (node, property) = channel_target(follower);
                Some(Channel {
                    node,
                    property,
                    ..channels[found.ok()?].clone()
                })
            };
            let copies = Self::new("", &skeleton, followers.iter().filter_map(copy))?.stored_keys();
            keys.resting.extend(copies.resting);
            keys.constants.extend(copies.constants);
            keys.tracks.extend(copies.tracks);
        }
        let keys = Keys::from_stored(&skeleton, keys)
            .map_err(|fault| Error::invalid(format_args!("clip {:?}", self.name()), fault))?;
        Ok(Self {
            keys: Arc::new(keys),
            ..self.clone()
        })
    }

    /// What a clip does not key comes from its own skeleton, whose rest is a difference if it is additive.
    fn resting_as_own(&self, grown: &Skeleton, followers: &[(Morph, Morph)]) -> Skeleton {
        let own = self.skeleton().rest_locals();
        let mut rest = grown.rest_locals().clone();
        if self.is_additive() {
            rest.subtract(grown.rest_locals());
        }
        for node in 0..self.skeleton().node_count() {
            rest.set(node, own.get(node));
            rest.visibility
                .set_hiddenness(node, own.visibility.hiddenness(node));
            let weights = grown.morph_range(node);
            rest.weights[weights.clone()].copy_from_slice(&own.weights[weights]);
        }
        for &(leader, follower) in followers {
            let [from, to] =
                [leader, follower].map(|morph| grown.morph_range(morph.node).start + morph.index);
            rest.weights[to] = rest.weights[from];
        }
        grown.with_rest(rest)
    }
}
