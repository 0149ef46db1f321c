//! Takes, sampled at their frames into clips that start at 0.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ufbx::{AnimCurve, ElementType};

use super::context::{Context, allocator, failure, node_index, place, switch, transform};
use super::frames::{Frames, Moments, changes};
use super::nodes::Nodes;
use super::{morphs, visibility};
use crate::clip::{Channel, Clip, Property};
use crate::import::error::{ImportError, Result};
use crate::import::fault;
use crate::import::limits::{Allowance, allowance};
use crate::skeleton::plain;

const ROTATION: &str = "Lcl Rotation";
const MORPH_WEIGHT: &str = "DeformPercent";
/// Beside those that start with `Lcl`, the properties that place a node.
const PLACING: [&str; 6] = [
    "PreRotation",
    "PostRotation",
    "RotationOffset",
    "RotationPivot",
    "ScalingOffset",
    "ScalingPivot",
];

/// A take that animates nothing, as some exporters always add, is left out beside one that does.
pub(super) fn read_clips(context: &mut Context<'_>, nodes: &Nodes<'_>) -> Result<Vec<Clip>> {
    let count = allowance!(context.limits, channels);
    let mut clips = Vec::new();
    for take in &context.scene.anim_stacks {
        let place = place("take", &take.element);
        clips.push(read_clip(context, nodes, take, &count).map_err(|error| error.at(&place))?);
    }
    let any_moves = clips.iter().any(|&(_, is_empty)| !is_empty);
    Ok(clips
        .into_iter()
        .filter(|&(_, is_empty)| !(is_empty && any_moves))
        .map(|(clip, _)| clip)
        .collect())
}

/// With whether it animates nothing.
fn read_clip(
    context: &mut Context<'_>,
    nodes: &Nodes<'_>,
    take: &ufbx::AnimStack,
    count: &Allowance,
) -> Result<(Clip, bool)> {
    let scene = context.scene;
    // Sampling goes through every object, however few the take animates.
    context
        .decoded_bytes
        .spend(16 * scene.elements.len() as u64)?;
    let layers = heard_layers(take);
    let options = ufbx::AnimOpts {
        layer_ids: layers
            .iter()
            .map(|layer| layer.element.typed_id)
            .collect::<Vec<_>>()
            .into(),
        result_allocator: allocator(context.limits),
        ..Default::default()
    };
    let anim =
        ufbx::create_anim(scene, options).map_err(|error| failure(&error, context.limits))?;
    let curves = Curves::of(&layers, &context.decoded_bytes)?;
    let changing = Vec::from_iter(curves.0.values().flatten().copied());
    let frames = Frames::new(take, scene.settings.frames_per_second, &changing);
    report(context, take, &frames, &curves);
    let mut sampler = Sampler {
        scene,
        nodes,
        anim: &anim,
        weight_curves: layers
            .iter()
            .flat_map(|layer| curves.get(&layer.element, "Weight"))
            .flatten()
            .copied()
            .collect(),
        curves: &curves,
        frames: &frames,
        bytes: &context.decoded_bytes,
        count,
        channels: Vec::new(),
    };
    sampler.transforms()?;
    sampler.visibility()?;
    sampler.morphs()?;
    let is_empty = sampler.channels.is_empty();
    let clip = Clip::new(&take.element.name, &nodes.skeleton, sampler.channels).and_then(|clip| {
        clip.with_duration(frames.seconds())?
            .with_frame_rate(frames.per_second as f32)
    });
    Ok((clip.map_err(ImportError::from)?, is_empty))
}

/// Those that are not muted. If any is solo, only those and the base layer.
fn heard_layers(take: &ufbx::AnimStack) -> Vec<&ufbx::AnimLayer> {
    let is = |layer: &ufbx::AnimLayer, name| switch(&layer.element, name) == Some(true);
    let has_solo = take.layers.iter().any(|layer| is(layer, "Solo"));
    let layers = take.layers.iter().enumerate();
    layers
        .filter(|&(place, layer)| {
            !is(layer, "Mute") && (!has_solo || place == 0 || is(layer, "Solo"))
        })
        .map(|(_, layer)| &**layer)
        .collect()
}

fn report(context: &mut Context<'_>, take: &ufbx::AnimStack, frames: &Frames, curves: &Curves<'_>) {
    let scene = context.scene;
    if frames.has_moved {
        let message = "its range holds none of its keys, so it runs from its first key to its last";
        context
            .problems
            .add(&fault::TAKE_SPAN, place("take", &take.element), message);
    }
    let changing = curves.0.iter().filter(|(_, curves)| !curves.is_empty());
    let mut elements = changing.map(|(&(element, _), _)| &scene.elements[element as usize]);
    if let Some(element) = elements
        .find(|element| matches!(element.type_, ElementType::Material | ElementType::Texture))
    {
        let message = format_args!(
            "it animates the {}, and materials are not animated",
            place("look", element)
        );
        context.problems.add(
            &fault::IGNORED_CHANNEL,
            place("take", &take.element),
            message,
        );
    }
}

/// For each object and property that a take keys, the curves that change.
struct Curves<'a>(BTreeMap<(u32, &'a str), Vec<&'a AnimCurve>>);

impl<'a> Curves<'a> {
    fn of(layers: &[&'a ufbx::AnimLayer], bytes: &Allowance) -> Result<Self> {
        let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for property in layers.iter().flat_map(|layer| layer.anim_props.iter()) {
            let curves = property
                .anim_value
                .curves
                .iter()
                .flatten()
                .map(|curve| &**curve);
            // Any number of properties and takes can share one long curve.
            bytes.spend(
                curves
                    .clone()
                    .map(|curve| 1 + curve.keyframes.len() as u64)
                    .sum(),
            )?;
            let key = (property.element.element_id, &*property.prop_name);
            all.entry(key)
                .or_default()
                .extend(curves.filter(|curve| changes(curve)));
        }
        Ok(Self(all))
    }

    fn get(&self, element: &ufbx::Element, name: &'a str) -> Option<&[&'a AnimCurve]> {
        self.0.get(&(element.element_id, name)).map(Vec::as_slice)
    }

    /// None unless the take keys something that places the node.
    fn placing(&self, node: &ufbx::Node) -> Option<Vec<&'a AnimCurve>> {
        let id = node.element.element_id;
        let own = self
            .0
            .range((id, "")..)
            .take_while(|((element, _), _)| *element == id);
        let mut own = own
            .filter(|((_, name), _)| name.starts_with("Lcl ") || PLACING.contains(name))
            .peekable();
        own.peek()?;
        Some(own.flat_map(|(_, curves)| curves).copied().collect())
    }
}

struct Sampler<'a> {
    scene: &'a ufbx::Scene,
    nodes: &'a Nodes<'a>,
    anim: &'a ufbx::Anim,
    curves: &'a Curves<'a>,
    /// Of the layers, which bear on everything.
    weight_curves: Vec<&'a AnimCurve>,
    frames: &'a Frames,
    bytes: &'a Allowance,
    count: &'a Allowance,
    channels: Vec<Channel>,
}

impl<'a> Sampler<'a> {
    fn moments(&self, curves: &[&AnimCurve], turns: &[&AnimCurve]) -> Result<Moments> {
        self.frames
            .moments(&[curves, &self.weight_curves].concat(), turns, self.bytes)
    }

    fn add(
        &mut self,
        node: usize,
        property: Property,
        times: &Arc<[f32]>,
        mut values: Vec<f32>,
    ) -> Result<()> {
        let width = property.width();
        let is_constant = values[width..] == values[..values.len() - width];
        values.truncate(if is_constant { width } else { values.len() });
        self.count.spend(1)?;
        self.bytes.spend(4 * values.len() as u64)?;
        let times = if is_constant {
            [0.0].into()
        } else {
            times.clone()
        };
        self.channels
            .push(Channel::new(node, property, times, values));
        Ok(())
    }

    /// A node that does not inherit scale has a helper for its own, and that also spreads its children.
    fn transforms(&mut self) -> Result<()> {
        let mut copies: HashMap<usize, Vec<usize>> = HashMap::new();
        for (node, copy) in self.nodes.carried.copies() {
            copies.entry(node).or_default().push(copy);
        }
        let mut placing: Vec<Option<Vec<&AnimCurve>>> = Vec::new();
        for own in self.scene.nodes.iter() {
            let parent = own.parent.as_deref();
            let scaled = if own.is_scale_helper {
                parent.and_then(|parent| parent.inherit_scale_node.as_deref())
            } else {
                parent
            };
            let helper = scaled.and_then(|scaled| scaled.scale_helper.as_deref());
            let of_helper = helper.and_then(|helper| {
                let earlier = placing.get(helper.element.typed_id as usize).cloned();
                earlier.unwrap_or_else(|| self.curves.placing(helper))
            });
            let curves = [self.curves.placing(own), of_helper]
                .into_iter()
                .flatten()
                .reduce(|a, b| [a, b].concat());
            placing.push(curves.clone().filter(|_| own.is_scale_helper));
            let Some((node, curves)) = node_index(own).zip(curves) else {
                continue;
            };
            self.bytes.spend(8 * curves.len() as u64)?;
            let moments = self.moments(
                &curves,
                self.curves.get(&own.element, ROTATION).unwrap_or_default(),
            )?;
            let at = |&time: &f64| transform(ufbx::evaluate_transform(self.anim, own, time));
            let locals = Vec::from_iter(moments.in_file.iter().map(at));
            let values = [
                (
                    Property::Translation,
                    Vec::from_iter(locals.iter().flat_map(|local| local.translation.to_array())),
                ),
                (
                    Property::Rotation,
                    Vec::from_iter(locals.iter().flat_map(|local| local.rotation.to_array())),
                ),
                (
                    Property::Scale,
                    Vec::from_iter(locals.iter().flat_map(|local| local.scale.to_array())),
                ),
            ];
            for (property, values) in values {
                for &copy in copies.get(&node).into_iter().flatten() {
                    self.add(copy, property, &moments.times, values.clone())?;
                }
                self.add(node, property, &moments.times, values)?;
            }
        }
        Ok(())
    }

    fn number(&self, element: &ufbx::Element, name: &str, time: f64) -> f64 {
        ufbx::evaluate_prop(self.anim, element, name, time)
            .value_vec4
            .x
    }

    fn visibility(&mut self) -> Result<()> {
        for (node, masters) in &self.nodes.visibility.switches {
            let keyed =
                |master: &ufbx::Node| self.curves.get(&master.element, visibility::PROPERTY);
            let curves = Vec::from_iter(masters.iter().filter_map(|master| keyed(master)));
            if curves.is_empty() {
                continue;
            }
            let moments = self.moments(&curves.concat(), &[])?;
            let shows = |master: &ufbx::Node, time: f64| match keyed(master) {
                Some(_) => self.number(&master.element, visibility::PROPERTY, time) >= 0.5,
                None => master.visible,
            };
            let shown = moments
                .in_file
                .iter()
                .map(|&time| masters.iter().all(|master| shows(master, time)));
            let mut keys = Vec::from_iter(moments.times.iter().copied().zip(shown));
            keys.dedup_by_key(|&mut (_, shows)| shows);
            self.count.spend(1)?;
            self.channels.push(Channel::visibility(*node, keys));
        }
        Ok(())
    }

    /// An animated user property drives the morphs of its name that have no curve of their own.
    fn morphs(&mut self) -> Result<()> {
        let mut drivers: HashMap<String, (&ufbx::Node, &str)> = HashMap::new();
        for (own, names) in &self.nodes.curves {
            for (index, &name) in names.iter().enumerate() {
                let Some((node, curves)) = node_index(own).zip(self.curves.get(&own.element, name))
                else {
                    continue;
                };
                let moments = self.moments(curves, &[])?;
                let values = moments
                    .in_file
                    .iter()
                    .map(|&time| self.number(&own.element, name, time) as f32);
                self.add(
                    node,
                    Property::MorphWeight(index),
                    &moments.times,
                    values.collect(),
                )?;
                drivers.entry(plain(name)).or_insert((own, name));
            }
        }
        for own in self.scene.nodes.iter() {
            let Some((node, mesh)) = self.nodes.visibility.holder(own).zip(own.mesh.as_deref())
            else {
                continue;
            };
            let mut first_target = 0;
            for channel in morphs::channels(mesh) {
                let name = morphs::name(mesh, channel);
                let of_driver = drivers
                    .get(&plain(name))
                    .map(|&(own, name)| (&own.element, name, 1.0));
                let sources = [
                    (&channel.element, MORPH_WEIGHT, 0.01),
                    (&own.element, name, 1.0),
                ]
                .into_iter()
                .chain(of_driver);
                let keyed = Vec::from_iter(
                    sources
                        .filter_map(|source| Some((source, self.curves.get(source.0, source.1)?))),
                );
                let changing = keyed.iter().find(|(_, curves)| !curves.is_empty());
                if let Some(&((element, name, unit), curves)) = changing.or(keyed.first()) {
                    let moments = self.moments(curves, &[])?;
                    let weights = moments
                        .in_file
                        .iter()
                        .map(|&time| unit * self.number(element, name, time));
                    let keys = through_shapes(
                        channel,
                        moments.times.iter().copied().zip(weights).collect(),
                    );
                    let times = keys.iter().map(|&(time, _)| time).collect();
                    for shape in 0..channel.keyframes.len() {
                        let weights = keys
                            .iter()
                            .map(|&(_, weight)| morphs::shape_weight(channel, shape, weight));
                        self.add(
                            node,
                            Property::MorphWeight(first_target + shape),
                            &times,
                            weights.collect(),
                        )?;
                    }
                }
                first_target += channel.keyframes.len();
            }
        }
        Ok(())
    }
}

/// A channel's times and weights, with a key wherever it passes from one pair of its shapes to another.
fn through_shapes(channel: &ufbx::BlendChannel, mut keys: Vec<(f32, f64)>) -> Vec<(f32, f64)> {
    const MOST_SHAPES: usize = 32;
    let mut stops = Vec::from_iter(
        channel
            .keyframes
            .iter()
            .take(MOST_SHAPES)
            .map(|shape| shape.target_weight)
            .chain([0.0]),
    );
    stops.sort_by(f64::total_cmp);
    let inner = stops.get(1..stops.len() - 1).unwrap_or_default();
    let crossings = Vec::from_iter(inner.iter().flat_map(|&stop| {
        keys.windows(2).filter_map(move |pair| {
            let [(start, from), (end, to)] = [pair[0], pair[1]];
            let time = start + (end - start) * ((stop - from) / (to - from)) as f32;
            (start < time && time < end).then_some((time, stop))
        })
    }));
    keys.extend(crossings);
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    keys
}
