//! Builds clips from channels and samplers.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec4;
use gltf::json::accessor::Type;

use super::accessor::Accessor;
use super::cues::with_cues;
use super::document::Document;
use super::extensions::POINTER;
use super::json::{Json, Table};
use super::nodes::{Nodes, ROTATION_SLACK};
use crate::clip::{Channel, Clip, Interpolation, Property};
use crate::import::error::{Result, quoted};
use crate::import::fault::{self, Fault};
use crate::import::problem::Subject;

/// What about a node one of the file's channels animates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ChannelTarget {
    Transform(Property),
    AllWeights,
    OneWeight(usize),
    Visibility,
}

/// A channel's node and aim, unless it animates something that Sinew does not.
pub(super) fn channel_target(
    document: &Document,
    channel: Json,
) -> Result<Option<(usize, ChannelTarget)>> {
    let target = channel.get("target");
    let path = target.get("path");
    let aim = |path: &str| match path {
        "translation" => Some(ChannelTarget::Transform(Property::Translation)),
        "rotation" => Some(ChannelTarget::Transform(Property::Rotation)),
        "scale" => Some(ChannelTarget::Transform(Property::Scale)),
        "weights" => Some(ChannelTarget::AllWeights),
        "extensions/KHR_node_visibility/visible" => Some(ChannelTarget::Visibility),
        _ => path
            .strip_prefix("weights/")?
            .parse()
            .ok()
            .map(ChannelTarget::OneWeight),
    };
    match path
        .text()
        .ok_or_else(|| path.expected("a property's name"))?
    {
        "pointer" => {
            let pointer = target.extension(POINTER).get("pointer");
            let parts = pointer.text().and_then(|text| {
                let (node, path) = text
                    .get(..64)
                    .unwrap_or(text)
                    .strip_prefix("/nodes/")?
                    .split_once('/')?;
                Some((node.parse().ok()?, aim(path)?))
            });
            let checked = parts.map(|(node, aim)| Ok((document.nodes.check(node)?, aim)));
            checked
                .transpose()
                .map_err(|error: crate::import::ImportError| error.at(pointer))
        }
        path => {
            let node = target.get("node").present();
            let node = node.map(|node| document.nodes.index(node)).transpose()?;
            Ok(node.zip(aim(path)))
        }
    }
}

/// Every animation of the file, under its own index.
pub(super) fn read_clips(document: &Document, nodes: &Nodes) -> Result<Vec<Clip>> {
    let mut reader = ClipReader {
        document,
        nodes,
        timelines: HashMap::new(),
        last_key_times: HashMap::new(),
    };
    (0..document.animations.len())
        .map(|clip| reader.clip(clip))
        .collect()
}

struct ClipReader<'d, 'a, 'f> {
    document: &'d Document<'a, 'f>,
    nodes: &'d Nodes,
    /// By accessor, since most channels share their times.
    timelines: HashMap<usize, Timeline>,
    /// By accessor, for the channels that are not played.
    last_key_times: HashMap<usize, Option<f32>>,
}

#[derive(Clone)]
struct Timeline {
    times: Arc<[f32]>,
    /// The file's index of each key, if they had to be sorted.
    order: Option<Arc<[usize]>>,
}

/// One channel of the file.
#[derive(Clone, Copy)]
struct Source<'a> {
    json: Json<'a>,
    sampler: Json<'a>,
    clip: usize,
    node: usize,
    aim: ChannelTarget,
}

impl ClipReader<'_, '_, '_> {
    fn clip(&mut self, clip: usize) -> Result<Clip> {
        let document = self.document;
        let animation = document.animations.at(clip);
        let samplers = Table::new(animation.get("samplers"), "sampler")?;
        let mut channels = Vec::with_capacity(samplers.len());
        let mut aimed_at = HashSet::with_capacity(samplers.len());
        // A channel that is not played still counts towards the clip's length.
        let mut end: f32 = 0.0;
        for json in animation.get("channels").items()? {
            let Some((node, aim)) = channel_target(document, json)? else {
                self.warn_ignored(clip, json.get("target"));
                end = end.max(self.last_key_time(&samplers, json).unwrap_or(0.0));
                continue;
            };
            let source = Source {
                json,
                sampler: samplers.follow(json.get("sampler"))?,
                clip,
                node,
                aim,
            };
            if !aimed_at.insert((node, aim)) {
                let message = "an earlier channel has the same target; the later one counts";
                self.warn(source, 0.0, &fault::BAD_CHANNEL, message);
            }
            let start = channels.len();
            self.read_channel(source, &mut channels)?;
            if channels.len() == start {
                end = end.max(self.last_key_time(&samplers, json).unwrap_or(0.0));
            }
            if matches!(aim, ChannelTarget::AllWeights | ChannelTarget::OneWeight(_)) {
                self.copy_to_instances(node, start, &mut channels);
            }
        }
        let clip = Clip::new(animation.name(), &self.nodes.skeleton, channels)?.extended_to(end);
        Ok(with_cues(document, animation, clip.with_new_lineage()))
    }

    /// None if the channel's times cannot be read, which is no reason to refuse a file that does
    /// not need them.
    fn last_key_time(&mut self, samplers: &Table, channel: Json) -> Option<f32> {
        let input = samplers.follow(channel.get("sampler")).ok()?.get("input");
        let read = || {
            let times = Accessor::follow(self.document, input, &[Type::Scalar]).ok()?;
            times.floats().ok()?.into_iter().reduce(f32::max)
        };
        *self
            .last_key_times
            .entry(input.integer().ok()?)
            .or_insert_with(read)
    }

    fn read_channel(&mut self, source: Source, channels: &mut Vec<Channel>) -> Result<()> {
        let Source {
            sampler, node, aim, ..
        } = source;
        let Timeline { times, order } = self.timeline(source)?;
        let targets = self.nodes.skeleton.morph_range(node).len();
        let shape = match aim {
            _ if times.is_empty() => {
                self.warn(source, 0.0, &fault::BAD_CHANNEL, "the channel has no keys");
                return Ok(());
            }
            ChannelTarget::Transform(Property::Rotation) => Type::Vec4,
            ChannelTarget::Transform(_) => Type::Vec3,
            ChannelTarget::Visibility => Type::Scalar,
            ChannelTarget::AllWeights if targets > 0 => Type::Scalar,
            ChannelTarget::OneWeight(target) if target < targets => Type::Scalar,
            _ => {
                let message = "the channel animates morph weights that its node lacks";
                self.warn(source, 0.0, &fault::MORPH_COUNT, message);
                return Ok(());
            }
        };
        let interpolation = read_interpolation(sampler)?;
        let reference = sampler.get("output");
        let output = Accessor::follow(self.document, reference, &[shape])?;
        let needed = times.len() * interpolation.values_per_key();
        let tracks = match aim {
            ChannelTarget::AllWeights if output.count.is_multiple_of(needed) => {
                (output.count / needed).max(1)
            }
            ChannelTarget::AllWeights => targets,
            _ => 1,
        };
        if Some(output.count) != needed.checked_mul(tracks) {
            let what = format!("values that the sampler's {} keys need", times.len());
            return Err(output.wrong_count(reference, needed.saturating_mul(tracks), &what));
        }
        let mut values = output.floats()?;
        if let Some(order) = order {
            let size = values.len() / times.len();
            let keys = order.iter().flat_map(|key| &values[key * size..][..size]);
            values = keys.copied().collect();
        }
        let channel = |property, values| {
            Channel::new(node, property, times.clone(), values).with_interpolation(interpolation)
        };
        match aim {
            ChannelTarget::Transform(property) => {
                let channel = channel(property, values);
                self.check_rotations(source, &channel);
                channels.push(channel);
            }
            ChannelTarget::Visibility => {
                if interpolation != Interpolation::Step {
                    let message = "visibility keys must be steps, and play as steps";
                    self.warn(source, 0.0, &fault::BAD_CHANNEL, message);
                }
                let per_key = interpolation.values_per_key();
                let visible = values.iter().skip(per_key / 2).step_by(per_key);
                let keys = times
                    .iter()
                    .zip(visible)
                    .map(|(&time, &value)| (time, value != 0.0));
                channels.push(Channel::visibility(node, keys));
            }
            ChannelTarget::OneWeight(target) => {
                channels.push(channel(Property::MorphWeight(target), values))
            }
            ChannelTarget::AllWeights => {
                if tracks != targets {
                    let message = format!("{tracks} weights a key for {targets} morph targets");
                    self.warn(source, 0.0, &fault::MORPH_COUNT, &message);
                }
                channels.extend((0..tracks.min(targets)).map(|target| {
                    let own = values[target..].iter().step_by(tracks);
                    channel(Property::MorphWeight(target), own.copied().collect())
                }));
            }
        }
        Ok(())
    }

    /// Gives a node's GPU instances its morph channels, which begin at `start`.
    fn copy_to_instances(&self, node: usize, start: usize, channels: &mut Vec<Channel>) {
        let own = start..channels.len();
        for instance in self.nodes.instances.get(&node).cloned().unwrap_or_default() {
            let copies = channels.len()..;
            channels.extend_from_within(own.clone());
            channels[copies]
                .iter_mut()
                .for_each(|copy| copy.node = instance);
        }
    }

    fn timeline(&mut self, source: Source) -> Result<Timeline> {
        let input = source.sampler.get("input");
        let accessor = input.integer()?;
        if let Some(timeline) = self.timelines.get(&accessor) {
            return Ok(timeline.clone());
        }
        let mut times = Accessor::follow(self.document, input, &[Type::Scalar])?.floats()?;
        if let Some((time, fault)) = fault_in(&times) {
            let Source { clip, node, .. } = source;
            let subject = Subject::Key { clip, node, time };
            let message = format_args!("at {time} s, {fault}");
            self.document
                .warn_about(subject, 1, &fault::KEY_TIMES, input, message);
        }
        let order = (!times.is_sorted()).then(|| {
            let mut order: Vec<usize> = (0..times.len()).collect();
            order.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
            times = order.iter().map(|&key| times[key]).collect();
            order.into()
        });
        let times = times.into();
        let timeline = Timeline { times, order };
        self.timelines.insert(accessor, timeline.clone());
        Ok(timeline)
    }

    fn check_rotations(&self, source: Source, channel: &Channel) {
        if channel.property != Property::Rotation {
            return;
        }
        let step = channel.interpolation.values_per_key();
        let mut keys = channel
            .values
            .as_chunks()
            .0
            .iter()
            .skip(step / 2)
            .step_by(step);
        let is_off = |&key| (Vec4::from_array(key).length() - 1.0).abs() > ROTATION_SLACK;
        if let Some(key) = keys.position(is_off) {
            let message = "a rotation key is not of unit length; it is normalised";
            self.warn(source, channel.times[key], &fault::ROTATION_LENGTH, message);
        }
    }

    fn warn(&self, source: Source, time: f32, fault: &'static Fault, message: &str) {
        let Source {
            clip, node, json, ..
        } = source;
        let subject = Subject::Key { clip, node, time };
        self.document.warn_about(subject, 1, fault, json, message);
    }

    fn warn_ignored(&self, clip: usize, target: Json) {
        let message = match target.extension(POINTER).get("pointer").text() {
            Some(pointer) => format!("the animation pointer {} is", quoted(pointer)),
            None => "a channel without a node, or with an unknown path, is".to_owned(),
        };
        let message = format_args!(
            "{message} not played: Sinew animates only node transforms, visibility and morph weights"
        );
        self.document.warn_about(
            Subject::Clip(clip),
            1,
            &fault::IGNORED_CHANNEL,
            target,
            message,
        );
    }
}

pub(super) fn read_interpolation(sampler: Json) -> Result<Interpolation> {
    use gltf::json::animation::Interpolation::{CubicSpline, Linear, Step};
    Ok(match sampler.get("interpolation").constant_or(Linear)? {
        Linear => Interpolation::Linear,
        Step => Interpolation::Step,
        CubicSpline => Interpolation::CubicSpline,
    })
}

/// The worst fault among key times, and when it is.
fn fault_in(times: &[f32]) -> Option<(f32, &'static str)> {
    let first = |holds: fn(&f32, &f32) -> bool| {
        let pair = times.windows(2).find(|pair| holds(&pair[0], &pair[1]));
        pair.map(|pair| pair[1])
    };
    let falling = first(f32::gt).zip(Some("the key times go backwards; the keys are sorted"));
    let doubled = first(f32::eq).zip(Some("two keys have the same time; they play as a step"));
    let negative = times.first().copied().filter(|&time| time < 0.0);
    let negative = negative.zip(Some("a key time is negative; the clip still starts at 0"));
    falling.or(doubled).or(negative)
}
