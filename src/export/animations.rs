//! Clips. One that the original file has keeps all of its animation there that no edit has touched.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Value, json};

use super::channels::{Channels, POINTER, hold_to_the_end, interleaved};
use super::document::{Output, name};
use super::edits::are_same;
use super::meshes::Holders;
use super::paths::{items, push, remove, remove_within};
use super::portability::has_pointers;
use crate::asset::Asset;
use crate::asset::original::{Original, OriginalChannel, UnplayedKeys};
use crate::avatar::Avatar;
use crate::clip::{Channel, Clip, Property, rate_of_keys};
use crate::error::Error;
use crate::math::Transform;
use crate::model::Model;
use crate::skeleton::{Node, Skeleton};

/// A clip's channels, by node and by what one channel of glTF animates: all of a node's morph weights go together.
type Groups = BTreeMap<(usize, Property), Vec<Channel>>;

/// The animation of the document that a clip was read from.
#[derive(Clone, Copy)]
struct Source<'a> {
    json: &'a Value,
    channels: &'a [OriginalChannel],
    /// As it was read.
    clip: &'a Clip,
}

struct Writer<'a> {
    model: &'a Model,
    avatar: Avatar,
    holders: &'a Holders,
    /// The importer's helpers that carry a node's GPU instances, which follow its morph weights.
    instances: HashSet<usize>,
    document: &'a mut Output,
}

/// Replaces the document's animations. Gives each one's index in the asset's original file, if it was read from that.
pub(super) fn write(
    asset: &Asset,
    carried: Option<&Original>,
    holders: &Holders,
    document: &mut Output,
) -> Result<Vec<Option<usize>>, Error> {
    let model = &asset.model;
    let read = asset.original.iter().flat_map(|own| own.model.clips());
    let index_of: HashMap<usize, usize> = read
        .enumerate()
        .filter_map(|(index, clip)| Some((clip.lineage()?.id, index)))
        .collect();
    let instances = carried.iter().flat_map(|original| {
        let nodes = original.model.parts().iter().map(|part| part.node);
        nodes.filter(|&node| node >= original.node_count)
    });
    let had_pointers = has_pointers(&document.root);
    let old = document.root["animations"].take();
    let mut writer = Writer {
        model,
        avatar: asset.avatar(),
        holders,
        instances: instances.collect(),
        document,
    };
    let mut sources = Vec::new();
    for clip in model.clips() {
        let index = clip
            .lineage()
            .and_then(|own| index_of.get(&own.id).copied());
        let source = carried.zip(index).map(|(original, index)| Source {
            json: &old[index],
            channels: &original.animations[index],
            clip: &original.model.clips()[index],
        });
        if let Some(animation) = writer.animation(clip, source)? {
            push(&mut writer.document.root["animations"], animation);
            sources.push(index);
        }
    }
    if sources.is_empty() {
        remove(&mut document.root, "animations");
    }
    if had_pointers && !has_pointers(&document.root) {
        document.retire(POINTER);
    }
    Ok(sources)
}

impl Writer<'_> {
    fn animation(&mut self, clip: &Clip, source: Option<Source>) -> Result<Option<Value>, Error> {
        let skeleton = self.model.skeleton();
        let clip = if clip.is_additive() {
            self.document.warn(format_args!(
                "clip {:?} is additive, and is written as it plays on its reference",
                clip.name()
            ));
            clip.on_its_reference(skeleton)?
        } else {
            clip.rebased(skeleton)?
        };
        let mut json = source.map_or(json!({}), |source| source.json.clone());
        if source.is_none_or(|source| source.clip.name() != clip.name()) {
            match name(clip.name()) {
                Some(name) => json["name"] = json!(name),
                None => _ = remove(&mut json, "name"),
            }
        }
        let cues = cues_json(&clip);
        if cues != source.and_then(|source| cues_json(source.clip)) {
            set_cues(&mut json, cues);
        }
        if source.is_some_and(|source| has_same_keys(&clip, source.clip)) {
            return Ok(Some(json));
        }
        if skeleton.node_count() == 0 {
            self.document.warn(format_args!(
                "clip {:?} has no node to animate, and is left out",
                clip.name()
            ));
            return Ok(None);
        }
        self.write_keys(clip, source, &mut json)?;
        Ok(Some(json))
    }

    fn write_keys(
        &mut self,
        mut clip: Clip,
        source: Option<Source>,
        json: &mut Value,
    ) -> Result<(), Error> {
        if clip.channels().iter().any(|channel| channel.times[0] < 0.0) {
            clip = clip.trimmed(0.0..clip.duration())?;
        }
        let clip = self.baked(&clip)?;
        let mut channels = self.channels_of(&clip);
        if !source.is_some_and(|source| source.unplayed_last_through(&clip)) {
            hold_to_the_end(&clip, &mut channels);
        }
        let mut groups = grouped(channels);

        let mut written = Channels::new(self.document);
        let is_whole = match source {
            Some(source) => source.carry_channels(&clip, &mut groups, &mut written),
            None => true,
        };
        let replaced = source.map(Source::played).unwrap_or_default();
        for ((node, property), own) in groups {
            let mut add = |channel: &Channel| {
                written.add(channel, clip.skeleton());
                if let Some((source, old)) = source.zip(replaced.get(&(channel.node, property))) {
                    written.inherit_extras(source.json, old);
                }
            };
            if property != Property::MorphWeight(0) {
                add(&own[0]);
                continue;
            }
            let together = interleaved(&clip, node, &own);
            for &node in &self.holders[&node] {
                add(&Channel {
                    node,
                    ..together.clone()
                });
            }
        }
        written.finish(json);
        if !is_whole {
            self.document.warn(format_args!(
                "clip {:?} has channels that Sinew does not play and cannot retime, which are left out",
                clip.name()
            ));
        }
        Ok(())
    }

    fn baked(&mut self, clip: &Clip) -> Result<Clip, Error> {
        let clip = self.avatar.baked(clip)?;
        let controls = self.model.skeleton().controls();
        if controls.is_some_and(|controls| changes_a_material(self.model, &clip, controls.shown)) {
            self.document.warn(format_args!(
                "what the expressions of clip {:?} do to materials is left out; a .sinew file keeps it",
                clip.name()
            ));
        }
        Ok(clip)
    }

    /// Those that glTF can hold and needs.
    fn channels_of(&mut self, clip: &Clip) -> Vec<Channel> {
        let skeleton = self.model.skeleton();
        let mut channels = clip.channels();
        let lacks_a_mesh = |channel: &mut Channel| {
            matches!(channel.property, Property::MorphWeight(_))
                && !self.holders.contains_key(&channel.node)
        };
        let left_out = Vec::from_iter(channels.extract_if(.., lacks_a_mesh));
        let is_held_elsewhere = |channel: &Channel| {
            self.instances.contains(&channel.node)
                || (self.avatar.has_face() && skeleton.is_control(channel.node))
        };
        if !left_out.iter().all(is_held_elsewhere) {
            self.document.warn(
                "morph and expression animation without its mesh is left out; a .sinew file keeps it",
            );
        }
        // Visibility takes an extension that many programs refuse, so keys that only repeat the rest pose go.
        let at_rest = &skeleton.rest_locals().visibility;
        channels.retain(|channel| {
            let changes = |&value: &f32| (value < 0.5) != at_rest.is_hidden(channel.node);
            channel.property != Property::Visibility || channel.values.iter().any(changes)
        });
        channels
    }
}

impl<'a> Source<'a> {
    /// Its channels that Sinew plays, by what they animate.
    fn played(self) -> HashMap<(usize, Property), &'a Value> {
        let all = items(&self.json["channels"]).iter().zip(self.channels);
        all.filter_map(|(json, channel)| match *channel {
            OriginalChannel::Played(node, property) => Some(((node, property), json)),
            OriginalChannel::Unplayed(_) => None,
        })
        .collect()
    }

    /// Whether a channel that Sinew does not play gives `clip` its length, so that no other need do so.
    fn unplayed_last_through(self, clip: &Clip) -> bool {
        let lasts =
            |keys: Channel| keys.times[keys.times.len() - 1] >= clip.duration() * (1.0 - 1e-6);
        self.channels.iter().any(|channel| {
            matches!(channel, OriginalChannel::Unplayed(Some(keys)) if self.retimed(keys, clip).is_some_and(lasts))
        })
    }

    /// Writes those of its channels that `clip` has unchanged, which are taken from `groups`, and those that Sinew does
    /// not play. Gives whether it could write all of the latter.
    fn carry_channels(self, clip: &Clip, groups: &mut Groups, written: &mut Channels) -> bool {
        let old = grouped(self.clip.channels());
        let is_retimed =
            clip.lineage() != self.clip.lineage() || clip.duration() < self.clip.duration();
        let mut kept = HashSet::new();
        let mut is_whole = true;
        for (json, channel) in items(&self.json["channels"]).iter().zip(self.channels) {
            match channel {
                &OriginalChannel::Played(node, property) => {
                    let [old, new] = [&old, groups].map(|all| all.get(&(node, property)));
                    let is_kept = kept.contains(&(node, property))
                        || old
                            .zip(new)
                            .is_some_and(|(old, new)| are_same_keys(old, new));
                    if is_kept && !is_retimed {
                        written.keep(self.json, json);
                        kept.insert((node, property));
                    }
                }
                OriginalChannel::Unplayed(_) if !is_retimed => written.keep(self.json, json),
                OriginalChannel::Unplayed(keys) => {
                    let retimed = |keys| Some((keys, self.retimed(keys, clip)?));
                    match keys.as_ref().and_then(retimed) {
                        Some((old, new)) => {
                            written.add_unplayed(json, old, &new);
                            written.inherit_extras(self.json, json);
                        }
                        None => is_whole = false,
                    }
                }
            }
        }
        groups.retain(|target, _| !kept.contains(target));
        is_whole
    }

    /// The keys, trimmed and sped up as `clip` was. They are cut as morph weights are, which suits any numbers.
    fn retimed(self, keys: &UnplayedKeys, clip: &Clip) -> Option<Channel> {
        let rows = keys.times.len() * keys.interpolation.values_per_key();
        let width = keys
            .values
            .len()
            .checked_div(rows)
            .filter(|&width| width > 0)?;
        let holder = Node {
            morph_weights: vec![0.0; width],
            ..Node::new("", None, Transform::IDENTITY)
        };
        let column = |column: usize| {
            let values = keys.values[column..].iter().copied().step_by(width);
            let property = Property::MorphWeight(column);
            Channel::new(0, property, keys.times.clone(), values.collect())
                .with_interpolation(keys.interpolation)
        };
        let whole = Clip::new("", &Skeleton::new([holder]).ok()?, (0..width).map(column)).ok()?;

        let span = &clip.lineage()?.span;
        let speed = self.clip.duration() / (span.end - span.start);
        let [start, end] = [0.0, clip.duration()].map(|time| (time - span.start) * speed);
        let part = whole.extended_to(end).trimmed(start.max(0.0)..end).ok()?;
        let part = part.at_speed(speed).ok()?;
        let mut channel = interleaved(&part, 0, &part.channels());
        // Rounding must not make the animation longer than its clip.
        channel.times = channel
            .times
            .iter()
            .map(|time| time.min(clip.duration()))
            .collect();
        Some(channel)
    }
}

fn grouped(channels: Vec<Channel>) -> Groups {
    let mut groups = Groups::new();
    for channel in channels {
        let property = match channel.property {
            Property::MorphWeight(_) => Property::MorphWeight(0),
            other => other,
        };
        groups
            .entry((channel.node, property))
            .or_default()
            .push(channel);
    }
    groups
}

fn has_same_keys(clip: &Clip, read: &Clip) -> bool {
    clip.duration() == read.duration()
        && clip.lineage() == read.lineage()
        && are_same_keys(&clip.channels(), &read.channels())
}

fn are_same_keys(a: &[Channel], b: &[Channel]) -> bool {
    let is_same = |(a, b): (&Channel, &Channel)| {
        (a.node, a.property, a.interpolation) == (b.node, b.property, b.interpolation)
            && a.times == b.times
            && are_same(&a.values, &b.values)
    };
    a.len() == b.len() && a.iter().zip(b).all(is_same)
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

/// The animation's other custom properties stay. If they are no object, they go under the key `value`.
fn set_cues(animation: &mut Value, cues: Option<Value>) {
    let Some(cues) = cues else {
        remove_within(animation, "extras", "sinew");
        return;
    };
    let extras = &mut animation["extras"];
    if !extras.is_object() && !extras.is_null() {
        *extras = json!({"value": extras.take()});
    }
    extras["sinew"] = cues;
}

/// In the lowest version that holds them. The frame rate is left out where the keys tell it.
fn cues_json(clip: &Clip) -> Option<Value> {
    let mut json = json!({"version": 1});
    let mut moving = clip.channels();
    moving.retain(|channel| channel.times.len() > 1);
    moving.dedup_by(|a, b| a.times == b.times);
    let times = moving
        .iter()
        .flat_map(|channel| channel.times.iter().copied());
    if let Some(rate) = clip
        .frame_rate()
        .filter(|&rate| Some(rate) != rate_of_keys(times.collect()))
    {
        json = json!({"version": 2, "fps": rate});
    }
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
    if clip.curves().len() > 0 {
        let key = |(time, value): &(f32, f32)| json!({"time": time, "value": value});
        json["version"] = json!(2);
        json["curves"] = clip
            .curves()
            .map(|(name, curve)| json!({"name": name, "keys": Value::from_iter(curve.keys().iter().map(key))}))
            .collect();
    }
    Some(json).filter(|json| json.as_object().is_some_and(|keys| keys.len() > 1))
}
