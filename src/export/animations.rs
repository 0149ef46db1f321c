//! Clips.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Value, json};

use super::document::{Document, named};
use super::meshes::Holders;
use super::nodes::VISIBILITY;
use crate::avatar::Avatar;
use crate::clip::{Channel, Clip, Interpolation, Property, resampling_times, sampled_channels};
use crate::error::Error;
use crate::model::Model;
use crate::pose::Pose;

/// Of the clip's `extras.sinew`.
const EXTRAS_VERSION: u32 = 1;
/// For morph weights whose curves cannot share one sampler as they are.
const KEYS_PER_SECOND: f32 = 60.0;

pub(super) fn write(
    model: &Model,
    clip: &Clip,
    avatar: &Avatar,
    holders: &Holders,
    document: &mut Document,
) -> Result<(), Error> {
    let skeleton = model.skeleton();
    if skeleton.node_count() == 0 {
        document.warn(format_args!(
            "clip {:?} has no node to animate, and is left out",
            clip.name()
        ));
        return Ok(());
    }
    let mut clip = if clip.is_additive() {
        document.warn(format_args!(
            "clip {:?} is additive, and is written as it plays on its reference",
            clip.name()
        ));
        clip.on_its_reference(skeleton)?
    } else {
        clip.rebased(skeleton)?
    };
    if clip.channels().iter().any(|channel| channel.times[0] < 0.0) {
        clip = clip.trimmed(0.0..clip.duration())?;
    }
    clip = avatar.baked(&clip)?;
    if model
        .skeleton()
        .controls()
        .is_some_and(|controls| changes_a_material(model, &clip, controls.shown))
    {
        document.warn(format_args!(
            "what the expressions of clip {:?} do to materials is left out; a .sinew file keeps it",
            clip.name()
        ));
    }
    let mut writer = Writer {
        document,
        samplers: Vec::new(),
        channels: Vec::new(),
        inputs: HashMap::new(),
    };
    let mut weights: BTreeMap<usize, Vec<Channel>> = BTreeMap::new();
    let mut channels = clip.channels();
    let lacks_a_mesh = |channel: &mut Channel| {
        matches!(channel.property, Property::MorphWeight(_)) && !holders.contains_key(&channel.node)
    };
    let left_out = Vec::from_iter(channels.extract_if(.., lacks_a_mesh));
    let is_baked = |channel: &Channel| avatar.has_face() && skeleton.is_control(channel.node);
    if !left_out.iter().all(is_baked) {
        writer.document.warn(
            "morph and expression animation without its mesh is left out; a .sinew file keeps it",
        );
    }
    hold_to_the_end(&clip, &mut channels);
    for channel in channels {
        match channel.property {
            Property::MorphWeight(_) => weights.entry(channel.node).or_default().push(channel),
            _ => writer.add(&channel),
        }
    }
    for (node, own) in weights {
        let together = interleaved(&clip, node, &own);
        holders[&node].iter().for_each(|&node| {
            writer.add(&Channel {
                node,
                ..together.clone()
            })
        });
    }
    let mut json = named(clip.name());
    json["samplers"] = writer.samplers.into();
    json["channels"] = writer.channels.into();
    if let Some(extras) = extras(&clip) {
        json["extras"]["sinew"] = extras;
    }
    document.add("animations", json);
    Ok(())
}

/// `shown` is the node whose weights a baked clip keys for the expressions that it shows.
fn changes_a_material(model: &Model, clip: &Clip, shown: usize) -> bool {
    let materials = model.distinct_materials().items;
    let bound: HashSet<&str> = materials
        .iter()
        .flat_map(|material| &material.binds)
        .map(|bind| &*bind.expression)
        .collect();
    clip.channels()
        .iter()
        .any(|channel| match channel.property {
            Property::MorphWeight(index) => {
                channel.node == shown && bound.contains(model.skeleton().morph_name(shown, index))
            }
            _ => false,
        })
}

/// In glTF a clip lasts until its last key, and must have one.
fn hold_to_the_end(clip: &Clip, channels: &mut Vec<Channel>) {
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
fn interleaved(clip: &Clip, node: usize, own: &[Channel]) -> Channel {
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

fn extras(clip: &Clip) -> Option<Value> {
    let mut json = json!({"version": EXTRAS_VERSION});
    if let Some(loops) = clip.is_looping() {
        json["loop"] = json!(loops);
    }
    if clip.events().len() > 0 {
        json["events"] = clip
            .events()
            .map(|(time, name)| json!({"name": name, "time": time}))
            .collect();
    }
    if clip.windows().len() > 0 {
        json["windows"] = clip
            .windows()
            .map(
                |(seconds, name)| json!({"name": name, "start": seconds.start, "end": seconds.end}),
            )
            .collect();
    }
    Some(json).filter(|json| json.as_object().is_some_and(|keys| keys.len() > 1))
}

struct Writer<'a> {
    document: &'a mut Document,
    samplers: Vec<Value>,
    channels: Vec<Value>,
    /// The accessor of each list of times, by their bits.
    inputs: HashMap<Vec<u32>, usize>,
}

impl Writer<'_> {
    fn add(&mut self, channel: &Channel) {
        let document = &mut *self.document;
        let input = *self
            .inputs
            .entry(bytemuck::cast_slice(&channel.times).to_vec())
            .or_insert_with(|| {
                let times = strictly_rising(&channel.times);
                let accessor = document.accessor(&times, 1, None);
                document.bound(accessor, &times, 1);
                accessor
            });
        let mut target = json!({"node": channel.node});
        target["path"] = json!(match channel.property {
            Property::Translation => "translation",
            Property::Rotation => "rotation",
            Property::Scale => "scale",
            Property::MorphWeight(_) => "weights",
            Property::Visibility => "pointer",
        });
        let output = if channel.property == Property::Visibility {
            target = json!({"path": "pointer"});
            let pointer = format!("/nodes/{}/extensions/{VISIBILITY}/visible", channel.node);
            document.extend(
                &mut target,
                "KHR_animation_pointer",
                json!({"pointer": pointer}),
            );
            document.extensions.insert(VISIBILITY);
            let at_rest =
                &mut document.item("nodes", channel.node)["extensions"][VISIBILITY]["visible"];
            *at_rest = json!(*at_rest != json!(false));
            document.accessor(
                &Vec::from_iter(
                    channel
                        .values
                        .iter()
                        .map(|&visible| u8::from(visible >= 0.5)),
                ),
                1,
                None,
            )
        } else {
            document.accessor(&channel.values, channel.property.width(), None)
        };
        let interpolation = match channel.interpolation {
            Interpolation::Step => "STEP",
            Interpolation::Linear => "LINEAR",
            Interpolation::CubicSpline => "CUBICSPLINE",
        };
        self.channels
            .push(json!({"sampler": self.samplers.len(), "target": target}));
        self.samplers
            .push(json!({"input": input, "output": output, "interpolation": interpolation}));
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
