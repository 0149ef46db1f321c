//! Meshes and palettes on the GPU, for any shader to skin.

mod compute;
pub(super) mod draw;
pub(super) mod frame;
pub(super) mod geometry;
mod instance;
pub(super) mod model;
pub(super) mod records;

use std::sync::Arc;

use compute::Compute;
pub use draw::Draw;
use draw::{DrawCall, Instances};
use frame::Frame;
use glam::Vec3;
pub use instance::Instance;
pub use model::{GpuModel, GpuModelId};
use model::{Handle, Uploaded};

use super::buffer::{self, FrameBuffer, STORAGE, UNIFORM};
use super::view::View;
use super::{Camera, GpuError};
use crate::math::Bounds;
use crate::mesh::AlphaMode;
use crate::model::{Model, Part};

/// Uploads meshes once and palettes every frame, for shaders that include [`wgsl`](Self::wgsl) or
/// that draw what [`compute_vertices`](Self::compute_vertices) writes.
///
/// A frame is [`begin`](Self::begin), [`add`](Self::add) for each character,
/// [`prepare`](Self::prepare), and then [`draws`](Self::draws) in any number of passes. Submit one
/// frame before preparing the next: they share their buffers.
#[derive(Debug)]
pub struct Skinner {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    models: Vec<Option<Uploaded>>,
    frame: Frame,
    /// The palettes, characters, instances and morphs, in the order of their bindings.
    buffers: [FrameBuffer; 4],
    buffers_replaced: bool,
    calls: Vec<DrawCall>,
    crowd_calls: Vec<DrawCall>,
    compute: Option<Compute>,
    bytes_uploaded: u64,
}

impl Skinner {
    /// The vertices that [`compute_vertices`](Self::compute_vertices) writes, placed relative to the frame's origin. By
    /// location: position, normal, tangent, the two sets of texture coordinates, colour, and last
    /// frame's position. A pipeline may leave any of them out.
    pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: 84,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x2, 4 => Float32x2, 5 => Float32x4, 6 => Float32x3],
    };

    /// A skinner without models.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let stages = wgpu::ShaderStages::VERTEX | wgpu::ShaderStages::COMPUTE;
        let labels = [
            "the frame's palettes",
            "the frame's characters",
            "the frame's instances",
            "the frame's morph weights",
        ];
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
            buffers: labels.map(|label| FrameBuffer::new(device, label)),
            buffers_replaced: false,
            calls: Vec::new(),
            crowd_calls: Vec::new(),
            compute: None,
            bytes_uploaded: 0,
        }
    }

    /// The WGSL to join to a shader that has [`layout`](Self::layout) as its group `group`.
    ///
    /// It defines `sinew_vertex(vertex_index, instance_index) -> SinewVertex`, and needs no vertex
    /// buffer. The [module](crate::gpu#the-wgsl-module) lists the rest.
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

    /// Uploads a model's meshes. Its textures are left to the caller.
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
            id: GpuModelId::unique(),
            slot,
            model: model.clone(),
        }));
        let uploaded = Uploaded::new(&self.device, &handle)?;
        self.models
            .resize_with(self.models.len().max(slot + 1), || None);
        self.models[slot] = Some(uploaded);
        Ok(handle)
    }

    /// Starts a frame without characters. Its origin, which shaders get positions relative to, is
    /// the camera's position, and what the camera cannot see is not drawn.
    pub fn begin(&mut self, camera: &Camera) {
        self.begin_view(View::of(camera, Vec3::ZERO));
    }

    /// As [`begin`](Self::begin), but draws everything in full detail: for frames that several
    /// cameras or lights look at. Blended parts are sorted by their distance from `origin`.
    pub fn begin_unculled(&mut self, origin: Vec3) {
        self.begin_view(View {
            origin,
            ..View::default()
        });
    }

    pub(super) fn begin_view(&mut self, view: View) {
        self.frame.clear(view);
        self.calls.clear();
        self.crowd_calls.clear();
        self.bytes_uploaded = 0;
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
        self.uploaded(model);
        if let Some(uploaded) = &mut self.models[model.slot()] {
            self.frame.add(model.slot(), uploaded, instance.into());
        }
    }

    /// Uploads the frame.
    ///
    /// # Errors
    /// If the frame's palettes are past the device's limits. Only crowds are drawn then.
    pub fn prepare(&mut self) -> Result<(), GpuError> {
        self.calls.clear();
        self.compute
            .iter_mut()
            .for_each(|compute| compute.runs_of_call.clear());
        self.frame.list_draws(&self.models);
        let Frame {
            palettes,
            characters,
            instances,
            morphs,
            draws,
            ..
        } = &self.frame;
        let lists: [&[u8]; 4] = [
            bytemuck::cast_slice(palettes),
            bytemuck::cast_slice(characters),
            bytemuck::cast_slice(instances),
            bytemuck::cast_slice(morphs),
        ];
        for (buffer, bytes) in self.buffers.iter_mut().zip(lists) {
            buffer.write(&self.device, &self.queue, bytes, &mut self.buffers_replaced)?;
            self.bytes_uploaded += bytes.len() as u64;
        }
        if std::mem::take(&mut self.buffers_replaced) {
            let parts = self
                .models
                .iter_mut()
                .flatten()
                .flat_map(|uploaded| &mut uploaded.parts);
            parts.flatten().for_each(|part| part.bind_group = None);
        }
        for (key, instances) in draws {
            let Some(part) = self.models[key.slot]
                .as_mut()
                .and_then(|uploaded| uploaded.parts[key.part].as_mut())
            else {
                continue;
            };
            let buffers = [&part.uniform, &part.geometry.words]
                .into_iter()
                .chain(self.buffers.iter().map(|frame| &frame.buffer));
            let bind = || {
                buffer::bind(
                    &self.device,
                    &self.layout,
                    buffers.map(wgpu::Buffer::as_entire_binding),
                )
            };
            self.calls.push(DrawCall {
                key: *key,
                bind_group: part.bind_group.get_or_insert_with(bind).clone(),
                indices: part.geometry.indices.clone(),
                index_count: part.geometry.index_count,
                instances: Instances::Counted(instances.clone()),
                casts_shadow: true,
            });
        }
        Ok(())
    }

    /// Skins the prepared frame's characters, but not its crowds, in a compute pass. Any number of
    /// passes can then draw them as static meshes, with [`Draw::record_skinned`]. The first call
    /// compiles a pipeline.
    ///
    /// # Errors
    /// If one skinned mesh is larger than a buffer may be.
    pub fn compute_vertices(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), GpuError> {
        let compute = self
            .compute
            .get_or_insert_with(|| Compute::new(&self.device, &self.layout));
        let vertex_count = |call: &DrawCall| {
            part_of(&self.models, call).map_or(1, |part| part.mesh.data().positions.len())
        };
        compute.skin(&self.queue, encoder, &self.calls, vertex_count)
    }

    /// The prepared frame's draw calls: one for each opaque part, however many characters have it,
    /// and another where some are mirrored; and then the blended parts from far to near. A crowd has one for each level of detail.
    /// Before [`prepare`](Self::prepare), the characters that were added have none.
    pub fn draws<'a>(&'a self) -> impl Iterator<Item = Draw<'a>> {
        let draw = |(index, call): (usize, &'a DrawCall)| {
            let skinned = self.compute.as_ref().filter(|_| index < self.calls.len());
            let skinned = skinned.and_then(|compute| Some((compute, compute.runs(index)?)));
            Some(Draw {
                model: self.models[call.key.slot].as_ref()?.id,
                call,
                part: part_of(&self.models, call)?,
                skinned,
            })
        };
        let all = self
            .calls
            .iter()
            .chain(&self.crowd_calls)
            .enumerate()
            .filter_map(draw);
        let is_blended = |draw: &Draw<'_>| draw.material().alpha_mode == AlphaMode::Blend;
        all.clone()
            .filter(move |draw| !is_blended(draw))
            .chain(all.filter(is_blended))
    }

    /// A box around the frame's characters, relative to its origin. Crowds do not count.
    pub fn bounds(&self) -> Bounds {
        self.frame.bounds
    }

    /// How many bytes the frame has sent to the GPU so far.
    pub fn bytes_uploaded(&self) -> u64 {
        self.bytes_uploaded
    }

    pub(super) fn view(&self) -> &View {
        &self.frame.view
    }

    pub(super) fn add_crowd_calls(
        &mut self,
        calls: impl Iterator<Item = DrawCall>,
        bytes_uploaded: u64,
    ) {
        self.crowd_calls.extend(calls);
        self.bytes_uploaded += bytes_uploaded;
    }

    #[track_caller]
    pub(super) fn uploaded(&self, model: &GpuModel) -> &Uploaded {
        (self.models.get(model.slot()).and_then(Option::as_ref))
            .filter(|uploaded| uploaded.handle.as_ptr() == Arc::as_ptr(&model.0))
            .expect("the model was uploaded to another skinner or renderer")
    }

    pub(super) fn holds(&self, slot: usize) -> bool {
        self.models[slot].is_some()
    }
}

fn part_of<'a>(models: &'a [Option<Uploaded>], call: &DrawCall) -> Option<&'a Part> {
    Some(&models[call.key.slot].as_ref()?.model.parts()[call.key.part])
}
