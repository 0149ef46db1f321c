//! See-through characters beside or behind the one that is shown.

use std::sync::Arc;

use anyhow::Result;
use sinew::glam::{Affine3A, Vec3, Vec4};
use sinew::gpu::{Camera, GpuModel, Instance, Skinner};
use sinew::{Model, Pose};

use crate::stage::device::Gpu;

#[derive(Clone)]
pub struct Ghost {
    /// Uploaded once for as long as the same allocation is drawn.
    pub model: Arc<Model>,
    pub pose: Pose,
    pub placement: Affine3A,
    /// Linear, with its opacity.
    pub tint: Vec4,
    /// The nodes whose meshes are left out.
    pub hidden: Vec<usize>,
}

impl Ghost {
    pub fn position(&self, node: usize) -> Vec3 {
        (self.placement * self.pose.model_transform(node))
            .translation
            .into()
    }
}

/// Ghosts cast no shadows and use no materials, so they have a skinner of their own.
pub struct GhostSkinner {
    pub skinner: Skinner,
    uploaded: Vec<(Arc<Model>, GpuModel)>,
}

impl GhostSkinner {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            skinner: Skinner::try_new(&gpu.device, &gpu.queue)?,
            uploaded: Vec::new(),
        })
    }

    pub fn prepare(&mut self, ghosts: &[Ghost], camera: &Camera) -> Result<()> {
        self.uploaded
            .retain(|(model, _)| ghosts.iter().any(|ghost| Arc::ptr_eq(&ghost.model, model)));
        for ghost in ghosts {
            if self.slot_of(ghost).is_none() {
                self.uploaded
                    .push((ghost.model.clone(), self.skinner.upload(&ghost.model)?));
            }
        }
        self.skinner.begin(camera);
        for ghost in ghosts {
            let tint =
                u32::from_le_bytes(ghost.tint.to_array().map(|channel| (255.0 * channel) as u8));
            let instance = Instance::new(&ghost.pose)
                .at(ghost.placement)
                .hiding(&ghost.hidden)
                .user_data(tint);
            if let Some(slot) = self.slot_of(ghost) {
                self.skinner.add(&self.uploaded[slot].1, instance);
            }
        }
        Ok(self.skinner.prepare()?)
    }

    fn slot_of(&self, ghost: &Ghost) -> Option<usize> {
        self.uploaded
            .iter()
            .position(|(model, _)| Arc::ptr_eq(model, &ghost.model))
    }
}
