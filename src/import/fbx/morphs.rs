//! Blend shapes. A channel may pass through shapes on its way to the last, and each is a morph target.

use std::cmp::Ordering;
use std::collections::HashMap;

use glam::Vec3;

use super::context::{Context, vector};
use crate::import::error::Result;
use crate::mesh::{MorphDelta, MorphTarget};

pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    let deformers = mesh.blend_deformers.iter();
    deformers
        .flat_map(|deformer| deformer.channels.iter())
        .map(|channel| &**channel)
}

/// The numbers that are gone through for each part of a mesh.
pub(super) fn weight(mesh: &ufbx::Mesh) -> u64 {
    let shapes = channels(mesh).flat_map(|channel| channel.keyframes.iter());
    shapes.map(|key| 16 + key.shape.num_offsets as u64).sum()
}

pub(super) fn rest_weights(mesh: &ufbx::Mesh) -> impl Iterator<Item = f32> {
    channels(mesh).flat_map(|channel| {
        (0..channel.keyframes.len()).map(|shape| shape_weight(channel, shape, channel.weight))
    })
}

/// 1 where the channel is at the shape's own weight, and falling to 0 at its neighbours', of which the mesh itself is one,
/// at 0. Beyond the first and the last, the nearest two go on in a straight line.
pub(super) fn shape_weight(channel: &ufbx::BlendChannel, shape: usize, weight: f64) -> f32 {
    let keys = &channel.keyframes;
    // The stops are the shapes, with the mesh among them.
    let mesh = keys.partition_point(|key| key.target_weight < 0.0);
    let stop = |place: usize| match place.cmp(&mesh) {
        Ordering::Less => keys[place].target_weight,
        Ordering::Equal => 0.0,
        Ordering::Greater => keys[place - 1].target_weight,
    };
    let below = keys.partition_point(|key| key.target_weight < weight) + usize::from(0.0 < weight);
    let next = below.clamp(1, keys.len());
    let share = ((weight - stop(next - 1)) / (stop(next) - stop(next - 1))) as f32;
    let own = shape + usize::from(shape >= mesh);
    match share.is_finite() {
        true if own == next => share,
        true if own + 1 == next => 1.0 - share,
        _ => 0.0,
    }
}

/// The name of the morph target that a channel ends in.
pub(super) fn name<'a>(mesh: &ufbx::Mesh, channel: &'a ufbx::BlendChannel) -> &'a str {
    without_deformer(mesh, &channel.element.name)
}

/// `points` has each vertex's control point.
pub(super) fn targets(
    context: &Context<'_>,
    mesh: &ufbx::Mesh,
    points: &[u32],
    has_normals: bool,
) -> Result<Vec<MorphTarget>> {
    let mut vertices: HashMap<u32, Vec<u32>> = HashMap::new();
    for (vertex, &point) in points
        .iter()
        .enumerate()
        .filter(|_| !mesh.blend_deformers.is_empty())
    {
        vertices.entry(point).or_default().push(vertex as u32);
    }
    let mut targets = Vec::new();
    for channel in channels(mesh) {
        for (place, key) in channel.keyframes.iter().enumerate() {
            let shape = &key.shape;
            let mut deltas = Vec::new();
            for (offset, point) in shape.offset_vertices.iter().enumerate() {
                let own = vertices.get(point).map_or(&[][..], Vec::as_slice);
                context
                    .decoded_bytes
                    .spend((own.len() * size_of::<MorphDelta>()) as u64)?;
                let strength = shape
                    .offset_weights
                    .get(offset)
                    .map_or(1.0, |&weight| weight as f32);
                let part = |all: &[ufbx::Vec3]| {
                    all.get(offset)
                        .map_or(Vec3::ZERO, |&delta| vector(delta) * strength)
                };
                let normal = if has_normals {
                    part(&shape.normal_offsets)
                } else {
                    Vec3::ZERO
                };
                deltas.extend(own.iter().map(|&vertex| MorphDelta {
                    normal,
                    ..MorphDelta::new(vertex, part(&shape.position_offsets))
                }));
            }
            deltas.sort_by_key(|delta| delta.vertex);
            deltas.dedup_by_key(|delta| delta.vertex);
            let is_last = place + 1 == channel.keyframes.len();
            let name = if is_last {
                name(mesh, channel)
            } else {
                &shape.element.name
            };
            targets.push(MorphTarget::new(name, deltas));
        }
    }
    Ok(targets)
}

/// Maya names a channel `blendShape1.smile`.
fn without_deformer<'a>(mesh: &ufbx::Mesh, name: &'a str) -> &'a str {
    let mut deformers = mesh.blend_deformers.iter().take(16);
    deformers
        .find_map(|deformer| {
            name.strip_prefix(&*deformer.element.name)?
                .strip_prefix('.')
        })
        .unwrap_or(name)
}
