//! What both kinds of crowd share: a model's levels of detail, and binding them.

use std::ops::Range;

use glam::{Affine3A, Vec4};

use super::CrowdOptions;
use crate::gpu::skinner::draw::{DrawCall, Instances};
use crate::gpu::skinner::frame::{DrawKey, mirrors, present};
use crate::gpu::skinner::geometry::Geometry;
use crate::gpu::{GpuModel, Skinner, buffer};
use crate::math::{Bounds, Matrix3x4};
use crate::mesh::MeshData;
use crate::model::Model;
use crate::pose::{ModelPose, Pose};

pub(super) const LEVELS: usize = 4;
/// How far each level may stray from the full mesh, as a share of the model's size at rest.
const ERRORS: [f32; LEVELS] = [0.0, 0.002, 0.008, 0.03];
/// The levels that cast shadows.
const SHADOW_LEVELS: usize = 3;
/// How many poses of each clip the bounds are found from, and the room left for those between.
const POSES_PER_CLIP: u8 = 24;
const BOUNDS_MARGIN: f32 = 1.1;

#[derive(Debug)]
pub(super) struct Levels {
    pub model: GpuModel,
    /// The middle and radius of the sphere that holds a character.
    pub sphere: Vec4,
    /// Each level's error, over the share of the picture that it may cover.
    pub errors: Vec4,
    /// A crowd keeps every morph weight that a drawn part uses: its place in a pose, and its target.
    pub weights: Vec<(usize, u32)>,
    parts: Vec<CrowdPart>,
}

#[derive(Debug)]
struct CrowdPart {
    key: DrawKey,
    geometry: Geometry,
    palette: u32,
    /// Its run of [`Levels::weights`].
    weights: Range<usize>,
    indices: [(wgpu::Buffer, u32); LEVELS],
}

impl Levels {
    pub fn new(skinner: &Skinner, handle: &GpuModel, options: &CrowdOptions) -> Self {
        let (model, rest) = (handle.model(), Pose::new(handle.model().skeleton()));
        let palette = model.whole_skin().palette(&ModelPose::new(&rest));
        let size = pose_bounds(model, &rest).size().length();
        let simplifies = cfg!(feature = "meshopt") && options.detail_error > 0.0;
        let (mut weights, mut parts) = (Vec::new(), Vec::new());
        for (index, uploaded) in present(&skinner.uploaded(handle).parts) {
            let (node, mesh) = (model.parts()[index].node, model.parts()[index].mesh.data());
            if options.hidden.contains(&node) {
                continue;
            }
            let first_weight = weights.len();
            weights.extend(
                model
                    .skeleton()
                    .morph_range(node)
                    .zip(0..mesh.morph_targets.len() as u32),
            );
            let leading =
                Affine3A::from(palette[model.palette_range(index)][uploaded.leading_joint]);
            let mesh_unit = leading.matrix3.determinant().abs().cbrt();
            let indices = ERRORS.map(|error| {
                match simplified(mesh, error * size / mesh_unit).filter(|_| simplifies) {
                    Some(indices) => (
                        buffer::filled(
                            &skinner.device,
                            "sinew level of detail",
                            wgpu::BufferUsages::INDEX,
                            &indices,
                        ),
                        indices.len() as u32,
                    ),
                    None => (
                        uploaded.geometry.indices.clone(),
                        uploaded.geometry.index_count,
                    ),
                }
            });
            parts.push(CrowdPart {
                key: DrawKey {
                    slot: handle.slot(),
                    part: index,
                    mirrored: mirrors(leading),
                },
                geometry: uploaded.geometry.clone(),
                palette: model.palette_range(index).start as u32,
                weights: first_weight..weights.len(),
                indices,
            });
        }
        let bounds = options.bounds.unwrap_or_else(|| motion_bounds(model));
        let errors = if simplifies {
            Vec4::from(ERRORS) * size / options.detail_error
        } else {
            Vec4::MAX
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
            sphere,
            errors,
            weights,
            parts,
        }
    }

    pub fn palette_length(&self) -> usize {
        self.model.model().whole_skin().joints().len()
    }

    pub fn palette_bytes(&self) -> u64 {
        (self.palette_length() * size_of::<Matrix3x4>()) as u64
    }

    /// A call for each part, level by level, with no instances yet. `buffers` are the palettes,
    /// characters, instances and morphs; each level's instances start `capacity` after the last's.
    pub fn bind(
        &self,
        skinner: &Skinner,
        buffers: [&wgpu::Buffer; 4],
        capacity: usize,
    ) -> Vec<DrawCall> {
        let call = |level: usize, part: &CrowdPart| {
            let mut layout = part.geometry.layout;
            (layout.palette, layout.first_instance) = (part.palette, (level * capacity) as u32);
            layout.morphs = [part.weights.start as u32, part.weights.len() as u32];
            let uniform = buffer::filled(
                &skinner.device,
                "sinew crowd part",
                wgpu::BufferUsages::UNIFORM,
                &[layout],
            );
            let resources = [&uniform, &part.geometry.words]
                .into_iter()
                .chain(buffers)
                .map(wgpu::Buffer::as_entire_binding);
            let (indices, index_count) = part.indices[level].clone();
            DrawCall {
                key: part.key,
                bind_group: buffer::bind(&skinner.device, skinner.layout(), resources),
                indices,
                index_count,
                instances: Instances::Counted(0..0),
                casts_shadow: level < SHADOW_LEVELS,
            }
        };
        (0..LEVELS)
            .flat_map(|level| self.parts.iter().map(move |part| call(level, part)))
            .collect()
    }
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

/// Fewer triangles over the same vertices, within `error` in the mesh's own units.
#[cfg(feature = "meshopt")]
fn simplified(mesh: &MeshData, error: f32) -> Option<Vec<u32>> {
    use meshopt::SimplifyOptions as Options;

    if mesh.topology != crate::mesh::Topology::Triangles
        || !error.is_normal()
        || mesh.indices.is_empty()
    {
        return None;
    }
    let positions =
        meshopt::VertexDataAdapter::new(bytemuck::cast_slice(&mesh.positions), 12, 0).ok()?;
    // Regular triangles bend better, and seams in normals or textures do not show from afar.
    let options = Options::ErrorAbsolute | Options::Permissive | Options::Regularize;
    Some(meshopt::simplify(
        &mesh.indices,
        &positions,
        0,
        error,
        options,
        None,
    ))
}

#[cfg(not(feature = "meshopt"))]
fn simplified(_: &MeshData, _: f32) -> Option<Vec<u32>> {
    None
}
