//! What both kinds of crowd share: a model's levels of detail, and binding them.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec4};

use super::options::CrowdOptions;
use super::simplifying::simplified;
use super::stand_in::stand_in;
use crate::gpu::skinner::call::{DrawCall, DrawKey, Instances};
use crate::gpu::skinner::frame::{mirrors, present};
use crate::gpu::skinner::geometry::Geometry;
use crate::gpu::skinner::model::UploadedPart;
use crate::gpu::skinner::records::PartRecord;
use crate::gpu::{GpuModel, Skinner, buffer};
use crate::math::{Bounds, Matrix3x4};
use crate::mesh::{AlphaMode, Mesh};
use crate::model::Model;
use crate::pose::{ModelPose, Pose};
use crate::skin::Skin;

pub(super) const LEVELS: usize = 6;
/// How far each level may stray from the full mesh, as a share of the model's size at rest.
const ERRORS: [f32; LEVELS] = [0.0, 0.002, 0.008, 0.03, 0.11, 0.16];
/// From this level on, parts are drawn by their stand-ins.
const FIRST_STAND_IN: usize = 4;
/// The levels that cast shadows.
pub(super) const SHADOW_LEVELS: usize = 3;
/// How many poses of each clip the bounds are found from, and the room left for those between.
const POSES_PER_CLIP: u8 = 24;
const BOUNDS_MARGIN: f32 = 1.1;

#[derive(Debug)]
pub(super) struct Levels {
    pub model: GpuModel,
    /// The joints that have a place in the palette.
    pub skin: Skin,
    /// The diagonal of the box around the model at rest.
    pub size: f32,
    /// The middle and radius of the sphere that holds a character.
    pub sphere: Vec4,
    pub thresholds: Thresholds,
    pub far_interval: u32,
    pub has_motion_vectors: bool,
    /// A crowd keeps every morph weight of the nodes that it draws.
    pub weights: Vec<KeptWeight>,
    pub parts: Vec<CrowdPart>,
}

/// The [spans](crate::gpu::view::View::span_at) from which a character is drawn at each level after the
/// first, and from which it is far. `Frame` in `shaders/crowd/frame.wgsl` has the same.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Thresholds {
    levels: [f32; LEVELS - 1],
    pub far: f32,
}

impl Thresholds {
    #[inline]
    pub fn level(&self, span: f32) -> usize {
        self.levels.iter().filter(|&&least| span >= least).count()
    }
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
    key: DrawKey,
    first_place: u32,
    /// Its run of [`Levels::weights`].
    weights: Range<usize>,
    geometries: [Geometry; LEVELS],
}

impl Levels {
    pub fn new(skinner: &Skinner, handle: &GpuModel, options: &CrowdOptions) -> Self {
        let model = handle.model();
        let rest = Pose::new(handle.model().skeleton());
        let skin = skinner.uploaded(handle).joints.skin.clone();
        let palette = skin.palette(&ModelPose::new(&rest));
        let size = pose_bounds(model, &rest).size().length();
        let simplifies = cfg!(feature = "meshopt") && options.detail_error > 0.0;
        let mut weights = Vec::new();
        let mut parts = Vec::new();
        let mut first_weight_of_node = HashMap::new();
        for (index, uploaded) in present(&skinner.uploaded(handle).parts) {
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
            let mesh_unit = libm::cbrtf(leading.matrix3.determinant().abs());
            let mut finer = uploaded.geometry.clone();
            let geometries = std::array::from_fn(|level| {
                let error = ERRORS[level] * size / mesh_unit;
                let reduced = simplifies.then(|| {
                    reduced(
                        &skinner.device,
                        &model.parts()[index].mesh,
                        uploaded,
                        level,
                        error,
                    )
                });
                if let Some(coarser) = reduced
                    .flatten()
                    .filter(|own| own.index_count < finer.index_count)
                {
                    finer = coarser;
                }
                finer.clone()
            });
            parts.push(CrowdPart {
                node,
                blended: mesh.material.alpha_mode == AlphaMode::Blend,
                key: DrawKey {
                    change: None,
                    slot: handle.slot(),
                    part: index,
                    mirrored: mirrors(leading),
                },
                first_place: uploaded.first_place,
                weights: first_weight..first_weight + mesh.morph_targets.len(),
                geometries,
            });
        }
        let bounds = options.bounds.unwrap_or_else(|| motion_bounds(model));
        let span_for = |length: f32, share: f32| {
            if share > 0.0 {
                length / share
            } else {
                f32::MAX
            }
        };
        let detail_error = if simplifies {
            options.detail_error
        } else {
            0.0
        };
        let thresholds = Thresholds {
            levels: std::array::from_fn(|level| span_for(ERRORS[level + 1] * size, detail_error)),
            far: span_for(size, options.far_size),
        };
        let sphere = if bounds.is_empty() {
            Vec4::ZERO
        } else {
            bounds
                .center()
                .extend(0.5 * BOUNDS_MARGIN * bounds.size().length())
        };
        Self {
            model: handle.clone(),
            skin,
            size,
            sphere,
            thresholds,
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
        skinner: &Skinner,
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
            &skinner.device,
            "sinew crowd part",
            wgpu::BufferUsages::UNIFORM,
            &[record],
        );
        let Geometry {
            words,
            indices,
            index_count,
        } = part.geometries[level].clone();
        let resources = [&uniform, &words, palettes, records].map(wgpu::Buffer::as_entire_binding);
        DrawCall {
            key: part.key,
            bind_group: buffer::bind(&skinner.device, skinner.layout(), resources),
            indices,
            index_count,
            instances: Instances::Counted(0..0),
            casts_shadow: level < SHADOW_LEVELS,
        }
    }
}

/// None if a finer level must serve.
fn reduced(
    device: &wgpu::Device,
    mesh: &Mesh,
    full: &UploadedPart,
    level: usize,
    error: f32,
) -> Option<Geometry> {
    if level < FIRST_STAND_IN {
        return Some(
            full.geometry
                .with_indices(device, &simplified(mesh.data(), error)?),
        );
    }
    let own = stand_in(mesh.data(), error)?;
    if own.indices.is_empty() {
        return Some(full.geometry.with_indices(device, &[]));
    }
    let places = Vec::from_iter(full.places.iter().map(|place| place - full.first_place));
    Geometry::of_edited(device, mesh, &own, &places, 0).ok()
}

fn pose_bounds(model: &Model, pose: &Pose) -> Bounds {
    let palette = model.whole_skin().palette(&ModelPose::new(pose));
    let parts = model.parts().iter().enumerate();
    let each = parts.map(|(index, part)| {
        part.mesh.linear_bounds(
            &palette[model.palette_range(index)],
            pose.morph_weights(part.node),
        )
    });
    each.fold(Bounds::EMPTY, Bounds::union)
}

fn motion_bounds(model: &Model) -> Bounds {
    let mut pose = Pose::new(model.skeleton());
    let mut bounds = pose_bounds(model, &pose);
    for (clip, step) in model
        .clips()
        .iter()
        .flat_map(|clip| (0..=POSES_PER_CLIP).map(move |step| (clip, step)))
    {
        clip.sample(
            clip.duration() * f32::from(step) / f32::from(POSES_PER_CLIP),
            &mut pose,
        );
        bounds = bounds.union(pose_bounds(model, &pose));
    }
    bounds
}
