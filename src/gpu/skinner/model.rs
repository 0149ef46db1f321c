//! What a skinner keeps of each uploaded model.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use super::geometry::Geometry;
use super::records::{InstanceRecord, PartRecord};
use crate::gpu::{GpuError, buffer};
use crate::math::Matrix3x4;
use crate::mesh::MeshData;
use crate::model::{Model, UsedJoints};
use crate::pose::{ModelPose, Pose};

/// A model that has been uploaded. Its GPU memory is freed at the start of the frame after the
/// last clone is dropped.
#[derive(Clone, Debug)]
pub struct GpuModel(pub(super) Arc<Handle>);

/// Tells one upload of a model from every other: a key for the game's own materials and pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GpuModelId(pub(super) u64);

impl GpuModelId {
    pub(super) fn unique() -> Self {
        static UPLOADS: AtomicU64 = AtomicU64::new(0);
        Self(UPLOADS.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Debug)]
pub(in crate::gpu) struct Handle {
    pub id: GpuModelId,
    pub slot: usize,
    pub model: Model,
}

impl GpuModel {
    /// The model that was uploaded.
    pub fn model(&self) -> &Model {
        &self.0.model
    }

    /// The id that the model's [draws](super::Draw::model_id) have.
    pub fn id(&self) -> GpuModelId {
        self.0.id
    }

    pub(in crate::gpu) fn slot(&self) -> usize {
        self.0.slot
    }
}

#[derive(Debug)]
pub(in crate::gpu) struct Uploaded {
    pub handle: Weak<Handle>,
    /// Tells it from the models that had its slot before.
    pub id: GpuModelId,
    pub rest_pose: Pose,
    pub model: Model,
    pub joints: UsedJoints,
    pub model_pose: ModelPose,
    /// None for a part with nothing to draw.
    pub parts: Vec<Option<UploadedPart>>,
}

#[derive(Debug)]
pub(in crate::gpu) struct UploadedPart {
    /// The full mesh, and if a set of characters has needed them, the coarser ones.
    pub levels: Vec<PartLevel>,
    pub uniform: wgpu::Buffer,
    /// The place in the palette of each joint that the mesh uses, and the first of those places.
    pub places: Vec<u32>,
    pub first_place: u32,
    /// The place of the joint that decides whether the part is mirrored.
    pub leading_place: usize,
}

#[derive(Debug)]
pub(in crate::gpu) struct PartLevel {
    pub geometry: Geometry,
    pub bind_group: Option<wgpu::BindGroup>,
    /// This frame's opaque instances: upright, then mirrored.
    pub instances: [Vec<InstanceRecord>; 2],
}

impl From<Geometry> for PartLevel {
    fn from(geometry: Geometry) -> Self {
        Self {
            geometry,
            bind_group: None,
            instances: Default::default(),
        }
    }
}

impl UploadedPart {
    /// Of the full mesh.
    pub fn geometry(&self) -> &Geometry {
        &self.levels[0].geometry
    }
}

impl Uploaded {
    pub fn levels_mut(&mut self) -> impl Iterator<Item = &mut PartLevel> {
        self.parts
            .iter_mut()
            .flatten()
            .flat_map(|part| &mut part.levels)
    }

    pub fn new(device: &wgpu::Device, handle: &GpuModel) -> Result<Self, GpuError> {
        let model = handle.model();
        let joints = UsedJoints::new(model);
        let palette_bytes = size_of::<Matrix3x4>() * joints.skin.joints().len();
        let limit = buffer::size_limit(device, wgpu::BufferUsages::STORAGE);
        buffer::check_size("the model's palette", palette_bytes as u64, limit)?;

        // Parts share a mesh's buffers if their joints lie alike in the palette.
        let mut shared: HashMap<(*const MeshData, Vec<u32>), Geometry> = HashMap::new();
        let mut parts = Vec::with_capacity(model.parts().len());
        for (index, part) in model.parts().iter().enumerate() {
            if part.mesh.data().positions.is_empty() {
                parts.push(None);
                continue;
            }
            if part.mesh.data().morph_targets.len() >= InstanceRecord::SAME_MORPHS.into() {
                return Err(GpuError::Unsupported {
                    what: format!("part {index}"),
                    reason: "it has over 65,534 morph targets".to_owned(),
                });
            }
            let run = joints.places(model, index);
            let places = Vec::from_iter(part.mesh.joints().filter_map(|joint| run[joint]));
            let first_place = places.iter().copied().min().unwrap_or(0);
            let relative = places.iter().map(|place| place - first_place).collect();
            let geometry = match shared.entry((part.mesh.data(), relative)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let geometry = Geometry::new(device, &part.mesh, &new.key().1, index)?;
                    new.insert(geometry)
                }
            }
            .clone();
            let record = PartRecord {
                palette: first_place,
                ..PartRecord::default()
            };
            parts.push(Some(UploadedPart {
                levels: vec![geometry.into()],
                uniform: buffer::filled(
                    device,
                    "sinew part",
                    wgpu::BufferUsages::UNIFORM,
                    &[record],
                ),
                leading_place: run[part.mesh.leading_joint()].unwrap_or(0) as usize,
                places,
                first_place,
            }));
        }
        Ok(Self {
            handle: Arc::downgrade(&handle.0),
            id: handle.id(),
            rest_pose: Pose::new(model.skeleton()),
            model: model.clone(),
            joints,
            model_pose: ModelPose::new(&Pose::new(model.skeleton())),
            parts,
        })
    }
}
