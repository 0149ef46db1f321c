//! Takes, baked into clips that start at 0.

use std::collections::HashMap;

use super::context::{Context, allocator, failure, node_index, place, rotation, vector};
use super::morphs;
use crate::clip::{Channel, Clip, Property};
use crate::import::error::{ImportError, Result};
use crate::import::limits::allowance;
use crate::skeleton::Skeleton;

/// The least and the most keys a second that a curve is baked to.
const RATES: [f64; 2] = [30.0, 120.0];

/// In FBX a hidden node's children still show, and in Sinew they do not.
pub(super) fn can_hide(node: &ufbx::Node) -> bool {
    node.mesh.is_some() && node.children.is_empty()
}

/// A take that animates nothing, as some exporters always add, is left out beside one that does.
pub(super) fn read_clips(context: &mut Context<'_>, skeleton: &Skeleton) -> Result<Vec<Clip>> {
    let scene = context.scene;
    let limits = context.limits;
    let mut clips = Vec::new();
    let count = allowance!(limits, channels);
    let rate = scene.settings.frames_per_second;
    for take in &scene.anim_stacks {
        let place = place("take", &take.element);
        // Baking goes through every element, however few the take animates.
        context
            .decoded_bytes
            .spend(16 * scene.elements.len() as u64)
            .map_err(|error| error.at(&place))?;
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(limits),
            result_allocator: allocator(limits),
            resample_rate: if rate.is_nan() {
                RATES[0]
            } else {
                rate.clamp(RATES[0], RATES[1])
            },
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options)
            .map_err(|error| failure(&error, limits).at(&place))?;
        let mut channels = Vec::new();
        for_each_channel(scene, &baked, |channel| {
            count.spend(1)?;
            context
                .decoded_bytes
                .spend(4 * (channel.times.len() + channel.values.len()) as u64)?;
            channels.push(channel);
            Ok(())
        })
        .map_err(|error| error.at(&place))?;
        let is_empty = channels.is_empty();
        let clip = cut_to_length(
            &take.element.name,
            skeleton,
            channels,
            baked.playback_duration as f32,
        );
        clips.push((
            clip.map_err(|error| ImportError::from(error).within(&place))?,
            is_empty,
        ));
    }
    let any_moves = clips.iter().any(|&(_, is_empty)| !is_empty);
    Ok(clips
        .into_iter()
        .filter(|&(_, is_empty)| !(is_empty && any_moves))
        .map(|(clip, _)| clip)
        .collect())
}

/// Curves may run on beyond their take, whose own length counts if it has one.
fn cut_to_length(
    name: &str,
    skeleton: &Skeleton,
    channels: Vec<Channel>,
    length: f32,
) -> Result<Clip, crate::Error> {
    let starts_early = channels.iter().any(|channel| channel.times[0] < 0.0);
    let clip = Clip::new(name, skeleton, channels)?;
    let clip = if length > 0.0 {
        clip.with_duration(length)?
    } else {
        clip
    };
    if starts_early {
        clip.trimmed(0.0..clip.duration())
    } else {
        Ok(clip)
    }
}

fn for_each_channel(
    scene: &ufbx::Scene,
    baked: &ufbx::BakedAnim,
    mut add: impl FnMut(Channel) -> Result<()>,
) -> Result<()> {
    // ufbx's own option for this misplaces the children of joints whose scale is animated.
    let start = if baked.playback_duration > 0.0 {
        baked.playback_time_begin
    } else {
        baked.key_time_min
    };
    let since_start = |time: f64| (time - start) as f32;
    let mut add = |channel: Channel| {
        if channel.times.is_empty() {
            Ok(())
        } else {
            add(channel)
        }
    };
    for own in baked.nodes.iter() {
        let Some(node) = node_index(&scene.nodes[own.typed_id as usize]) else {
            continue;
        };
        let vectors = |keys: &[ufbx::BakedVec3]| {
            Vec::from_iter(
                keys.iter()
                    .map(|key| (since_start(key.time), vector(key.value))),
            )
        };
        add(Channel::translations(node, vectors(&own.translation_keys)))?;
        add(Channel::rotations(
            node,
            own.rotation_keys
                .iter()
                .map(|key| (since_start(key.time), rotation(key.value))),
        ))?;
        add(Channel::scales(node, vectors(&own.scale_keys)))?;
    }
    let properties = baked.elements.iter().flat_map(|element| {
        element
            .props
            .iter()
            .map(|own| ((element.element_id, &*own.name), &*own.keys))
    });
    let curves: HashMap<(u32, &str), &[ufbx::BakedVec3]> = properties.collect();
    for own in scene.nodes.iter().filter(|_| !curves.is_empty()) {
        let Some((node, mesh)) = node_index(own).zip(own.mesh.as_deref()) else {
            continue;
        };
        if let Some(keys) = curves
            .get(&(own.element.element_id, "Visibility"))
            .filter(|_| can_hide(own))
        {
            add(Channel::visibility(
                node,
                keys.iter()
                    .map(|key| (since_start(key.time), key.value.x >= 0.5)),
            ))?;
        }
        let shapes = morphs::channels(mesh)
            .flat_map(|channel| (0..channel.keyframes.len()).map(move |shape| (channel, shape)));
        for (target, (channel, shape)) in shapes.enumerate() {
            if let Some(keys) = curves.get(&(channel.element.element_id, "DeformPercent")) {
                let keys = through_shapes(channel, keys);
                let weights = keys
                    .iter()
                    .map(|&(_, weight)| morphs::shape_weight(channel, shape, weight));
                let times = Vec::from_iter(keys.iter().map(|&(time, _)| since_start(time)));
                add(Channel::new(
                    node,
                    Property::MorphWeight(target),
                    times,
                    weights.collect(),
                ))?;
            }
        }
    }
    Ok(())
}

/// A channel's times and weights, with a key wherever it passes one of its shapes.
fn through_shapes(channel: &ufbx::BlendChannel, keys: &[ufbx::BakedVec3]) -> Vec<(f64, f64)> {
    const MOST_SHAPES: usize = 32;
    let mut all = Vec::from_iter(keys.iter().map(|key| (key.time, key.value.x / 100.0)));
    let between = channel
        .keyframes
        .iter()
        .take((channel.keyframes.len() - 1).min(MOST_SHAPES));
    let crossings = Vec::from_iter(between.flat_map(|shape| {
        all.windows(2).filter_map(|pair| {
            let (start, from) = pair[0];
            let (end, to) = pair[1];
            let share = (shape.target_weight - from) / (to - from);
            (0.0 < share && share < 1.0)
                .then_some((start + (end - start) * share, shape.target_weight))
        })
    }));
    all.extend(crossings);
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
}
