//! What a skinner keeps of each uploaded model.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use super::geometry::{Geometry, PartLayout};
use super::records::InstanceRecord;
use crate::gpu::{GpuError, buffer};
use crate::math::Matrix3x4;
use crate::mesh::MeshData;
use crate::model::Model;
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
    pub model_pose: ModelPose,
    /// None for a part with nothing to draw.
    pub parts: Vec<Option<UploadedPart>>,
}

#[derive(Debug)]
pub(in crate::gpu) struct UploadedPart {
    pub geometry: Geometry,
    pub uniform: wgpu::Buffer,
    pub bind_group: Option<wgpu::BindGroup>,
    /// The palette entry that decides whether the part is mirrored.
    pub leading_joint: usize,
    /// This frame's opaque instances: upright, then mirrored.
    pub instances: [Vec<InstanceRecord>; 2],
}

impl Uploaded {
    pub fn new(device: &wgpu::Device, handle: &GpuModel) -> Result<Self, GpuError> {
        let model = handle.model();
        let palette_bytes = size_of::<Matrix3x4>() * model.whole_skin().joints().len();
        let limit = buffer::size_limit(device, wgpu::BufferUsages::STORAGE);
        buffer::check_size("the model's palette", palette_bytes as u64, limit)?;

        let mut shared: HashMap<*const MeshData, (Geometry, usize)> = HashMap::new();
        let mut parts = Vec::with_capacity(model.parts().len());
        for (index, part) in model.parts().iter().enumerate() {
            let mesh = part.mesh.data();
            if mesh.positions.is_empty() {
                parts.push(None);
                continue;
            }
            let key = std::ptr::from_ref(mesh);
            let (geometry, leading_joint) = match shared.get(&key) {
                Some(known) => known.clone(),
                None => (Geometry::new(device, mesh, index)?, leading_joint(mesh)),
            };
            shared.insert(key, (geometry.clone(), leading_joint));
            let mut layout: PartLayout = geometry.layout;
            layout.palette = model.palette_range(index).start as u32;
            let uniform =
                buffer::filled(device, "sinew part", wgpu::BufferUsages::UNIFORM, &[layout]);
            parts.push(Some(UploadedPart {
                geometry,
                uniform,
                bind_group: None,
                leading_joint,
                instances: Default::default(),
            }));
        }
        Ok(Self {
            handle: Arc::downgrade(&handle.0),
            id: handle.id(),
            rest_pose: Pose::new(model.skeleton()),
            model: model.clone(),
            model_pose: ModelPose::new(&Pose::new(model.skeleton())),
            parts,
        })
    }
}

/// The joint that is the heaviest influence on the most vertices.
fn leading_joint(mesh: &MeshData) -> usize {
    let mut votes: HashMap<u32, usize> = HashMap::new();
    for influences in mesh.influences.first().into_iter().flatten() {
        *votes.entry(influences.joints[0]).or_default() += 1;
    }
    votes
        .into_iter()
        .max_by_key(|&(joint, count)| (count, joint))
        .map_or(0, |(joint, _)| joint as usize)
}
