//! Keying what an avatar does to a clip, for whatever plays clips alone.

use super::instance::Avatar;
use crate::clip::{Channel, Clip, Property, resampling_times};
use crate::error::{Error, require};
use crate::pose::Pose;

const KEYS_PER_SECOND: f32 = 60.0;
/// Of all new channels together.
const MOST_KEYS: usize = 1 << 25;

impl Avatar {
    /// The clip with keys for all that [`apply`](Self::apply) changes: for a crowd, or another
    /// engine. It plays the same with or without an avatar.
    ///
    /// # Errors
    /// If the clip is for another skeleton or is additive, or would gain over 33 million keys.
    pub fn baked(&self, clip: &Clip) -> Result<Clip, Error> {
        let place = || format!("clip {:?}", clip.name());
        require!(
            clip.skeleton().fits(self.skeleton()),
            place(),
            "it is for another skeleton"
        );
        require!(
            !clip.is_additive(),
            place(),
            "it is additive; bake the clip that it was made from"
        );
        if self.face.is_none() && self.constraints().nodes().len() == 0 {
            return Ok(clip.clone());
        }
        let mut channels = clip.channels();
        let times = resampling_times(channels.iter(), KEYS_PER_SECOND);
        let empty = |(node, property)| {
            (
                Channel::new(node, property, times.clone(), Vec::new()),
                false,
            )
        };
        let mut outputs: Vec<(Channel, bool)> = self.outputs().into_iter().map(empty).collect();
        require!(
            outputs.len().saturating_mul(times.len()) <= MOST_KEYS,
            place(),
            "baking it would take over {MOST_KEYS} keys"
        );
        let [mut sampled, mut applied] = [(); 2].map(|()| Pose::new(clip.skeleton()));
        for &time in &*times {
            clip.sample(time, &mut sampled);
            applied.copy_from(&sampled);
            self.apply(&mut applied);
            for (channel, is_changed) in &mut outputs {
                let [before, after] = [&sampled, &applied].map(|pose| match channel.property {
                    Property::MorphWeight(index) => [pose.morph_weights(channel.node)[index]; 4],
                    _ => pose.local(channel.node).rotation.to_array(),
                });
                *is_changed |= before != after;
                channel.values.extend(&after[..channel.property.width()]);
            }
        }
        let unchanged = channels.len();
        channels.extend(
            outputs
                .into_iter()
                .filter_map(|(channel, is_changed)| is_changed.then_some(channel)),
        );
        if channels.len() == unchanged {
            return Ok(clip.clone());
        }
        clip.with_channels(clip.skeleton(), channels)
    }

    /// All that `apply` may write.
    fn outputs(&self) -> Vec<(usize, Property)> {
        let skeleton = self.skeleton();
        let eyes = self
            .face
            .iter()
            .flat_map(|face| &face.eyes)
            .flat_map(|eyes| eyes.nodes());
        let turned = self
            .constraints()
            .nodes()
            .chain(eyes)
            .map(|node| (node, Property::Rotation));
        let slots = self.face.iter().flat_map(|face| {
            face.bound_slots()
                .chain(skeleton.morph_range(face.controls.shown))
        });
        let weights = slots
            .map(|slot| skeleton.morph_owner(slot))
            .map(|(node, index)| (node, Property::MorphWeight(index)));
        turned.chain(weights).collect()
    }
}
