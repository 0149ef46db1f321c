//! One animation's channels and samplers, in the forms that glTF allows.

use std::collections::HashMap;

use gltf::json::animation::{self as schema, Sampler, Target};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use serde_json::{Value, json};

use super::document::{Output, index};
use super::nodes::{VISIBILITY, split_matrix};
use super::paths::{member, whole};
use crate::asset::original::UnplayedKeys;
use crate::clip::{Channel, Clip, Interpolation, Property, resampling_times, sampled_channels};
use crate::pose::Pose;
use crate::skeleton::Skeleton;

pub(super) const POINTER: &str = "KHR_animation_pointer";
/// For morph weights whose curves cannot share one sampler as they are.
const KEYS_PER_SECOND: f32 = 60.0;

pub(super) struct Channels<'a> {
    document: &'a mut Output,
    samplers: Vec<Value>,
    channels: Vec<Value>,
    /// The accessor of each list of times, by their bits.
    inputs: HashMap<Vec<u32>, Index<Accessor>>,
    /// For each of the original's samplers that is kept, its new index.
    kept_samplers: HashMap<usize, usize>,
}

impl<'a> Channels<'a> {
    pub fn new(document: &'a mut Output) -> Self {
        Self {
            document,
            samplers: Vec::new(),
            channels: Vec::new(),
            inputs: HashMap::new(),
            kept_samplers: HashMap::new(),
        }
    }

    /// Replaces those of `animation`.
    pub fn finish(self, animation: &mut Value) {
        animation["samplers"] = self.samplers.into();
        animation["channels"] = self.channels.into();
    }

    /// A channel of the original's `animation`, with the keys that it has.
    pub fn keep(&mut self, animation: &Value, channel: &Value) {
        let old = whole(&channel["sampler"]).filter(|&old| animation["samplers"][old].is_object());
        let Some(old) = old else { return };
        let sampler = *self.kept_samplers.entry(old).or_insert_with(|| {
            self.samplers.push(animation["samplers"][old].clone());
            self.samplers.len() - 1
        });
        self.add_like(channel, sampler);
    }

    /// A channel of the original that Sinew does not play, with new keys in the form of its `old` ones.
    pub fn add_unplayed(&mut self, channel: &Value, old: &UnplayedKeys, keys: &Channel) {
        let sampler = self.add_sampler(keys, old.width, old.are_flags);
        self.add_like(channel, sampler);
    }

    /// A channel of morph weights must be [`interleaved`].
    pub fn add(&mut self, channel: &Channel, skeleton: &Skeleton) {
        let is_visibility = channel.property == Property::Visibility;
        let sampler = self.add_sampler(channel, channel.property.width(), is_visibility);
        let node = channel.node;
        if channel.property.is_transform() {
            split_matrix(self.document.node(node), skeleton.rest(node));
        }
        let path = match channel.property {
            Property::Translation => schema::Property::Translation,
            Property::Rotation => schema::Property::Rotation,
            Property::Scale => schema::Property::Scale,
            Property::MorphWeight(_) => schema::Property::MorphTargetWeights,
            Property::Visibility => return self.add_visibility(node, sampler),
        };
        self.channels.push(json!(schema::Channel {
            sampler: index(sampler),
            target: Target {
                node: index(node),
                path: Valid(path),
                extensions: None,
                extras: None,
            },
            extensions: None,
            extras: None,
        }));
    }

    /// Gives the last channel and its sampler the extras of the one in the original's `animation` that they replace.
    pub fn inherit_extras(&mut self, animation: &Value, channel: &Value) {
        let sampler = whole(&channel["sampler"]).map(|old| &animation["samplers"][old]);
        let heirs = [self.channels.last_mut(), self.samplers.last_mut()];
        for (old, new) in [Some(channel), sampler].into_iter().zip(heirs) {
            if let Some((extras, new)) = old.and_then(|old| old.get("extras")).zip(new) {
                new["extras"] = extras.clone();
            }
        }
    }

    /// The `gltf` crate has no type for a pointer.
    fn add_visibility(&mut self, node: usize, sampler: usize) {
        let mut target = json!({"path": "pointer"});
        let pointer = format!("/nodes/{node}/extensions/{VISIBILITY}/visible");
        self.document
            .extend(&mut target, POINTER, json!({"pointer": pointer}));
        // What a pointer names must be in the file.
        let at_rest = member(self.document.node_extension(node, VISIBILITY), "visible");
        *at_rest = json!(*at_rest != json!(false));
        self.channels
            .push(json!({"sampler": sampler, "target": target}));
    }

    fn add_like(&mut self, channel: &Value, sampler: usize) {
        let mut channel = channel.clone();
        channel["sampler"] = json!(sampler);
        self.channels.push(channel);
    }

    fn add_sampler(&mut self, keys: &Channel, width: usize, are_flags: bool) -> usize {
        let document = &mut *self.document;
        let input = *self
            .inputs
            .entry(bytemuck::cast_slice(&keys.times).to_vec())
            .or_insert_with(|| {
                let times = strictly_rising(&keys.times);
                let accessor = document.accessor(&times, 1, None);
                document.bound(accessor, &times, 1);
                accessor
            });
        let output = if are_flags {
            let flags = keys.values.iter().map(|&value| u8::from(value >= 0.5));
            document.accessor(&Vec::from_iter(flags), width, None)
        } else {
            document.accessor(&keys.values, width, None)
        };
        let interpolation = match keys.interpolation {
            Interpolation::Step => schema::Interpolation::Step,
            Interpolation::Linear => schema::Interpolation::Linear,
            Interpolation::CubicSpline => schema::Interpolation::CubicSpline,
        };
        self.samplers.push(json!(Sampler {
            input,
            output,
            interpolation: Valid(interpolation),
            extensions: None,
            extras: None,
        }));
        self.samplers.len() - 1
    }
}

/// In glTF a clip lasts until its last key, and must have one.
pub(super) fn hold_to_the_end(clip: &Clip, channels: &mut Vec<Channel>) {
    if channels.is_empty() {
        channels.push(Channel::translations(
            0,
            [(0.0, clip.skeleton().rest(0).translation)],
        ));
    }
    let end = |channel: &Channel| channel.times[channel.times.len() - 1];
    if channels
        .iter()
        .any(|channel| end(channel) >= clip.duration())
    {
        return;
    }
    let Some(channel) = channels
        .iter_mut()
        .min_by_key(|channel| channel.times.len())
    else {
        return;
    };
    let length = channel.values.len();
    let width = channel.property.width();
    if channel.interpolation == Interpolation::CubicSpline {
        channel.values[length - width..].fill(0.0);
        channel.values.extend_from_within(length - width..);
        channel
            .values
            .extend_from_within(length - 2 * width..length);
    } else {
        channel.values.extend_from_within(length - width..);
    }
    channel.times = channel
        .times
        .iter()
        .copied()
        .chain([clip.duration()])
        .collect();
}

/// All of a node's weights in one channel, key by key: exactly if those that move share their times.
pub(super) fn interleaved(clip: &Clip, node: usize, own: &[Channel]) -> Channel {
    let rest = Pose::new(clip.skeleton());
    let rest = rest.morph_weights(node);
    let mut moving = own.iter().filter(|channel| channel.times.len() > 1);
    let first = moving.next().unwrap_or(&own[0]);
    let resampled;
    let (own, first) = if moving
        .all(|channel| channel.times == first.times && channel.interpolation == first.interpolation)
    {
        (own, first)
    } else {
        resampled = sampled_channels(clip, own, &resampling_times(own.iter(), KEYS_PER_SECOND));
        (&resampled[..], &resampled[0])
    };
    let per_key = first.interpolation.values_per_key();
    let held = |value: f32, row: usize| {
        if row % per_key == per_key / 2 {
            value
        } else {
            0.0
        }
    };
    let rows = first.values.len();
    let mut values =
        Vec::from_iter((0..rows).flat_map(|row| rest.iter().map(move |&weight| held(weight, row))));
    for channel in own {
        let Property::MorphWeight(target) = channel.property else {
            continue;
        };
        for row in 0..rows {
            let value = if channel.times.len() == 1 {
                held(channel.values[0], row)
            } else {
                channel.values[row]
            };
            values[row * rest.len() + target] = value;
        }
    }
    Channel {
        values,
        ..first.clone()
    }
}

/// Of two keys at one time, which make a step, the first goes the least bit earlier.
fn strictly_rising(times: &[f32]) -> Vec<f32> {
    let mut times = times.to_vec();
    for key in (1..times.len()).rev() {
        times[key - 1] = times[key - 1].min(times[key].next_down()).max(0.0);
    }
    for key in 1..times.len() {
        times[key] = times[key].max(times[key - 1].next_up());
    }
    times
}
