//! Meshes and palettes on the GPU, for any shader to skin.

mod frame;
mod geometry;
mod instance;
mod model;

use std::ops::Range;
use std::sync::Arc;

use frame::{DrawKey, Frame};
use glam::Vec3;
pub use instance::Instance;
pub use model::GpuModel;
use model::{Handle, Uploaded, UploadedPart};

use super::GpuError;
use super::buffer::{self, FrameBuffer, STORAGE, UNIFORM};
use crate::math::Bounds;
use crate::model::{Model, Part};

/// Uploads meshes once and palettes every frame, for shaders that include [`wgsl`](Self::wgsl).
///
/// A frame is [`begin`](Self::begin), [`add`](Self::add) for each character,
/// [`prepare`](Self::prepare), and then [`draws`](Self::draws) in any number of passes. Submit one
/// frame before preparing the next: they share their buffers.
#[derive(Debug)]
pub struct Skinner {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    models: Vec<Option<Uploaded>>,
    frame: Frame,
    palettes: FrameBuffer,
    characters: FrameBuffer,
    instances: FrameBuffer,
    morphs: FrameBuffer,
    buffers_replaced: bool,
}

impl Skinner {
    /// A skinner without models.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let stages = wgpu::ShaderStages::VERTEX | wgpu::ShaderStages::COMPUTE;
        Self {
            device: device.clone(),
            queue: queue.clone(),
            layout: buffer::layout(
                device,
                "sinew skinning",
                stages,
                [UNIFORM].into_iter().chain([STORAGE; 5]),
            ),
            models: Vec::new(),
            frame: Frame::default(),
            palettes: FrameBuffer::new(device, "the frame's palettes"),
            characters: FrameBuffer::new(device, "the frame's characters"),
            instances: FrameBuffer::new(device, "the frame's instances"),
            morphs: FrameBuffer::new(device, "the frame's morph weights"),
            buffers_replaced: false,
        }
    }

    /// The WGSL to join to a shader that has [`layout`](Self::layout) as its group `group`.
    ///
    /// It defines `sinew_vertex(vertex_index, instance_index) -> SinewVertex`, and needs no vertex
    /// buffer.
    pub fn wgsl(group: u32) -> String {
        format!(
            "const SINEW_GROUP = {group}u;\n{}",
            include_str!("../../../shaders/skinning.wgsl")
        )
    }

    /// The layout of the bind group that [`Draw::record`] sets.
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// Uploads a model's meshes.
    ///
    /// # Errors
    /// If a mesh or the palette is past the device's limits.
    pub fn upload(&mut self, model: &Model) -> Result<GpuModel, GpuError> {
        let slot = self
            .models
            .iter()
            .position(Option::is_none)
            .unwrap_or(self.models.len());
        let handle = GpuModel(Arc::new(Handle {
            slot,
            model: model.clone(),
        }));
        let uploaded = Uploaded::new(&self.device, &handle)?;
        self.models
            .resize_with(self.models.len().max(slot + 1), || None);
        self.models[slot] = Some(uploaded);
        Ok(handle)
    }

    /// Starts a frame without characters. Shaders get positions relative to `origin`, and blended
    /// parts are sorted by their distance from it, so pass the camera's position.
    pub fn begin(&mut self, origin: Vec3) {
        self.frame.clear(origin);
        for slot in &mut self.models {
            slot.take_if(|uploaded| uploaded.handle.strong_count() == 0);
            for part in slot
                .iter_mut()
                .flat_map(|uploaded| &mut uploaded.parts)
                .flatten()
            {
                part.instances.iter_mut().for_each(Vec::clear);
            }
        }
    }

    /// Adds a character to the frame, and computes its palette.
    ///
    /// # Panics
    /// If `model` was uploaded to another skinner, or the pose is for another skeleton.
    pub fn add<'a>(&mut self, model: &GpuModel, instance: impl Into<Instance<'a>>) {
        let uploaded = (self.models.get_mut(model.slot()).and_then(Option::as_mut))
            .filter(|uploaded| uploaded.handle.as_ptr() == Arc::as_ptr(&model.0))
            .expect("the model was uploaded to another skinner or renderer");
        self.frame.add(model.slot(), uploaded, instance.into());
    }

    /// Uploads the frame.
    ///
    /// # Errors
    /// If the frame's palettes are past the device's limits. Nothing is drawn then.
    pub fn prepare(&mut self) -> Result<(), GpuError> {
        self.frame.list_draws(&self.models);
        self.write_frame()
            .inspect_err(|_| self.frame.draws.clear())?;
        let rebind = std::mem::take(&mut self.buffers_replaced);
        let shared = [
            &self.palettes,
            &self.characters,
            &self.instances,
            &self.morphs,
        ]
        .map(|frame| &frame.buffer);
        for part in self
            .models
            .iter_mut()
            .flatten()
            .flat_map(|uploaded| &mut uploaded.parts)
            .flatten()
        {
            if rebind || part.bind_group.is_none() {
                let buffers = [&part.uniform, &part.geometry.words]
                    .into_iter()
                    .chain(shared);
                part.bind_group = Some(buffer::bind(
                    &self.device,
                    &self.layout,
                    buffers.map(wgpu::Buffer::as_entire_binding),
                ));
            }
        }
        Ok(())
    }

    fn write_frame(&mut self) -> Result<(), GpuError> {
        let Self {
            device,
            queue,
            frame,
            buffers_replaced: replaced,
            ..
        } = self;
        self.palettes
            .write(device, queue, &frame.palettes, replaced)?;
        self.characters
            .write(device, queue, &frame.characters, replaced)?;
        self.instances
            .write(device, queue, &frame.instances, replaced)?;
        self.morphs.write(device, queue, &frame.morphs, replaced)
    }

    /// The prepared frame's draw calls: one for each opaque part, however many characters have it,
    /// and then the blended parts from far to near.
    pub fn draws(&self) -> impl Iterator<Item = Draw<'_>> {
        self.frame.draws.iter().filter_map(|(key, instances)| {
            let model = self.models[key.slot].as_ref()?;
            let uploaded = model.parts[key.part].as_ref()?;
            Some(Draw {
                key: *key,
                model: &model.model,
                uploaded,
                instances: instances.clone(),
            })
        })
    }

    /// A box around the frame's characters, relative to its origin.
    pub fn bounds(&self) -> Bounds {
        self.frame.bounds
    }

    pub(super) fn holds(&self, slot: usize) -> bool {
        self.models[slot].is_some()
    }
}

/// One instanced draw call: a part of a model, for all the characters that show it.
#[derive(Debug)]
pub struct Draw<'a> {
    key: DrawKey,
    model: &'a Model,
    uploaded: &'a UploadedPart,
    instances: Range<u32>,
}

impl<'a> Draw<'a> {
    /// Whether this draws a part of `model`.
    pub fn is_of(&self, model: &GpuModel) -> bool {
        self.key.slot == model.slot()
    }

    /// The index of the part in its model.
    pub fn part_index(&self) -> usize {
        self.key.part
    }

    /// The part, whose mesh has the topology and the material.
    pub fn part(&self) -> &'a Part {
        &self.model.parts()[self.key.part]
    }

    /// Clockwise for characters that are mirrored, and anticlockwise for the rest.
    pub fn front_face(&self) -> wgpu::FrontFace {
        if self.key.mirrored {
            wgpu::FrontFace::Cw
        } else {
            wgpu::FrontFace::Ccw
        }
    }

    /// Binds the part as `group` and draws its indices with the pass's current pipeline.
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>, group: u32) {
        let count = self.part().mesh.data().indices.len() as u32;
        if count > 0 {
            pass.set_bind_group(group, &self.uploaded.bind_group, &[]);
            pass.set_index_buffer(
                self.uploaded.geometry.indices.slice(..),
                wgpu::IndexFormat::Uint32,
            );
            pass.draw_indexed(0..count, 0, self.instances.clone());
        }
    }

    /// As [`record`](Self::record), but draws `vertices` without indices: for shaders that make
    /// points or lines of their own from the mesh's vertices.
    pub fn record_unindexed(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        group: u32,
        vertices: Range<u32>,
    ) {
        pass.set_bind_group(group, &self.uploaded.bind_group, &[]);
        pass.draw(vertices, self.instances.clone());
    }

    pub(super) fn slot(&self) -> usize {
        self.key.slot
    }
}
