//! What all kinds of crowd share: a model's levels of detail, and binding them.

use std::collections::HashMap;
use std::ops::Range;

use glam::{Affine3A, Vec4};

use super::options::CrowdOptions;
use crate::detail::Extent;
use crate::gpu::levels::{LEVELS, SHADOW_LEVELS, Thresholds, coarser_geometries};
use crate::gpu::skinner::call::{DrawCall, DrawKey, Handles, Instances};
use crate::gpu::skinner::frame::{mirrors, present};
use crate::gpu::skinner::geometry::Geometry;
use crate::gpu::skinner::model::Uploaded;
use crate::gpu::skinner::records::PartRecord;
use crate::gpu::{GpuModel, buffer};
use crate::math::Matrix3x4;
use crate::mesh::AlphaMode;
use crate::pose::{ModelPose, Pose};
use crate::skin::Skin;

#[derive(Debug)]
pub(super) struct Levels {
    pub model: GpuModel,
    /// The joints that have a place in the palette.
    pub skin: Skin,
    /// The middle and radius of the sphere that holds a character.
    pub sphere: Vec4,
    pub thresholds: Thresholds,
    pub far_interval: u32,
    pub has_motion_vectors: bool,
    /// A crowd keeps every morph weight of the nodes that it draws.
    pub weights: Vec<KeptWeight>,
    pub parts: Vec<CrowdPart>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct KeptWeight {
    /// Its index among a pose's weights.
    pub slot: usize,
    /// Its morph target's index in the mesh.
    pub target: u32,
}

#[derive(Debug)]
pub(super) struct CrowdPart {
    pub node: usize,
    pub blended: bool,
    pub key: DrawKey,
    first_place: u32,
    /// Its run of [`Levels::weights`].
    weights: Range<usize>,
    geometries: [Geometry; LEVELS],
}

impl Levels {
    pub fn new(
        device: &wgpu::Device,
        handle: &GpuModel,
        uploaded: &Uploaded,
        options: &CrowdOptions,
    ) -> Self {
        let model = handle.model();
        let rest = Pose::new(handle.model().skeleton());
        let skin = uploaded.joints.skin.clone();
        let palette = skin.palette(&ModelPose::new(&rest));
        let mut extent = Extent::of(
            model,
            model.clips().iter().filter(|_| options.bounds.is_none()),
        );
        extent.bounds = options.bounds.unwrap_or(extent.bounds);
        let mut weights = Vec::new();
        let mut parts = Vec::new();
        let mut first_weight_of_node = HashMap::new();
        for (index, uploaded) in present(&uploaded.parts) {
            let node = model.parts()[index].node;
            let mesh = model.parts()[index].mesh.data();
            if options.hidden.contains(&node) {
                continue;
            }
            let first_weight = *first_weight_of_node.entry(node).or_insert_with(|| {
                let first = weights.len();
                let slots = model.skeleton().morph_range(node);
                weights.extend(
                    slots
                        .zip(0..)
                        .map(|(slot, target)| KeptWeight { slot, target }),
                );
                first
            });
            let leading = Affine3A::from(palette[uploaded.leading_place]);
            let geometries = match &uploaded.levels[..] {
                _ if options.detail_error <= 0.0 => {
                    std::array::from_fn(|_| uploaded.geometry().clone())
                }
                [_] => coarser_geometries(
                    device,
                    &model.parts()[index].mesh,
                    uploaded,
                    leading,
                    extent.size,
                ),
                levels => std::array::from_fn(|level| levels[level].geometry.clone()),
            };
            parts.push(CrowdPart {
                node,
                blended: mesh.material.alpha_mode == AlphaMode::Blend,
                key: DrawKey {
                    change: None,
                    level: 0,
                    slot: handle.slot(),
                    part: index,
                    mirrored: mirrors(leading),
                },
                first_place: uploaded.first_place,
                weights: first_weight..first_weight + mesh.morph_targets.len(),
                geometries,
            });
        }
        Self {
            model: handle.clone(),
            skin,
            sphere: extent.sphere(),
            thresholds: Thresholds::new(extent.size, options.detail_error, options.far_size),
            far_interval: options.far_interval.max(1).into(),
            has_motion_vectors: options.motion_vectors,
            weights,
            parts,
        }
    }

    pub fn palette_length(&self) -> usize {
        self.skin.joints().len()
    }

    pub fn palette_bytes(&self) -> u64 {
        (self.palette_length() * size_of::<Matrix3x4>()) as u64
    }

    /// The level and the part's index of each draw, in order: opaque parts from near to far, and then
    /// blended ones from far to near.
    pub fn draws(&self) -> impl Iterator<Item = (usize, usize)> {
        let parts_at = move |level: usize, blended: bool| {
            let parts =
                (0..self.parts.len()).filter(move |&part| self.parts[part].blended == blended);
            parts.map(move |part| (level, part))
        };
        let opaque = (0..LEVELS).flat_map(move |level| parts_at(level, false));
        opaque.chain(
            (0..LEVELS)
                .rev()
                .flat_map(move |level| parts_at(level, true)),
        )
    }

    /// The call of one of the [`draws`](Self::draws), with no instances yet.
    pub fn call(
        &self,
        Handles { device, layout, .. }: Handles<'_>,
        (level, part): (usize, usize),
        palettes: &wgpu::Buffer,
        records: &wgpu::Buffer,
        first_instance: usize,
    ) -> DrawCall {
        let part = &self.parts[part];
        let record = PartRecord {
            palette: part.first_place,
            first_instance: first_instance as u32,
            first_morph: part.weights.start as u32,
            morph_count: part.weights.len() as u32,
        };
        let uniform = buffer::filled(
            device,
            "sinew crowd part",
            wgpu::BufferUsages::UNIFORM,
            &[record],
        );
        let Geometry {
            words,
            indices,
            index_count,
            vertex_count,
        } = part.geometries[level].clone();
        let resources = [&uniform, &words, palettes, records].map(wgpu::Buffer::as_entire_binding);
        DrawCall {
            key: part.key,
            bind_group: buffer::bind(device, layout, resources),
            indices,
            index_count,
            vertex_count,
            instances: Instances::Counted(0..0),
            casts_shadow: level < SHADOW_LEVELS,
        }
    }
}
