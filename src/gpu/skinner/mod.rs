//! Meshes and palettes on the GPU, for any shader to skin.

pub(super) mod call;
mod cast;
mod compute;
mod draw;
pub(super) mod frame;
pub(super) mod geometry;
mod instance;
pub(super) mod model;
pub(super) mod records;
mod sets;
pub(super) mod wgsl;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use call::{DrawCall, Handles, Instances};
use compute::Compute;
pub use draw::Draw;
use frame::Frame;
use glam::Vec3;
pub use instance::Instance;
pub use model::{GpuModel, GpuModelId};
use model::{Handle, Uploaded};
use sets::Sets;
use wgsl::Deformation;

use super::buffer::{self, FrameBuffer, STORAGE, UNIFORM};
use super::extent::CrowdExtent;
use super::levels::SHADOW_LEVELS;
use super::view::View;
use super::{Camera, CrowdCounts, GpuError, support};
use crate::character::{CharacterDef, Characters};
use crate::math::Bounds;
use crate::mesh::SkinningMethod;
use crate::model::{Model, Part};

/// The mesh, the palettes and the records.
const STORAGE_BUFFERS: usize = 3;

/// Uploads meshes once and palettes every frame, for shaders that include [`wgsl`](Self::wgsl) or
/// that draw what [`compute_vertices`](Self::compute_vertices) writes.
///
/// A frame is [`begin`](Self::begin), [`add_characters`](Self::add_characters) for a set or [`add`](Self::add) for each character,
/// [`prepare`](Self::prepare), and then [`draws`](Self::draws) in any number of passes. Submit one
/// frame before preparing the next: they share their buffers.
#[derive(Debug)]
pub struct Skinner {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// After an error here, nothing that was made on the device may be used.
    pub(super) support: Result<(), GpuError>,
    layout: wgpu::BindGroupLayout,
    models: Vec<Option<Uploaded>>,
    /// A bit for each layer that an uploaded material has been in.
    layers: u64,
    frame: Frame,
    sets: Sets,
    /// Around the sets' characters that the frame's own bounds leave out.
    set_bounds: Bounds,
    /// Tells this frame from every other, of any skinner.
    pub(super) frame_id: u64,
    palettes: FrameBuffer,
    records: FrameBuffer,
    buffers_replaced: bool,
    calls: Vec<DrawCall>,
    crowd_calls: Vec<DrawCall>,
    /// Relative to the view's origin.
    crowd_extents: Vec<CrowdExtent>,
    compute: Option<Compute>,
    bytes_uploaded: u64,
}

impl Skinner {
    /// The vertices that [`compute_vertices`](Self::compute_vertices) writes, placed relative to the frame's origin. By
    /// location: position, normal, tangent, the two sets of texture coordinates, colour, and last
    /// frame's position. A pipeline may leave any of them out.
    pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: compute::STRIDE,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x2, 4 => Float32x2, 5 => Float32x4, 6 => Float32x3],
    };

    /// A skinner without models. If the device cannot run it, [`upload`](Self::upload) and
    /// [`prepare`](Self::prepare) give the error that [`try_new`](Self::try_new) gives at once.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let needs = wgpu::Limits {
            max_storage_buffers_per_shader_stage: STORAGE_BUFFERS as u32,
            max_uniform_buffers_per_shader_stage: 1,
            ..device.limits()
        };
        let (skinner, accepted) =
            support::attempt(device, "skinning", || Self::create(device, queue));
        Self {
            support: support::check_limits(device, "skinning", &needs).and(accepted),
            ..skinner
        }
    }

    /// As [`new`](Self::new), for a device that may not serve.
    ///
    /// # Errors
    /// If its vertex stage cannot read three storage buffers, as under WebGL 2's limits.
    pub fn try_new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, GpuError> {
        let skinner = Self::new(device, queue);
        skinner.support.clone()?;
        Ok(skinner)
    }

    fn create(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let stages = wgpu::ShaderStages::VERTEX | wgpu::ShaderStages::COMPUTE;
        let bindings = [UNIFORM].into_iter().chain([STORAGE; STORAGE_BUFFERS]);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            support: Ok(()),
            layout: buffer::layout(device, "sinew skinning", stages, bindings),
            models: Vec::new(),
            layers: 0,
            frame: Frame::default(),
            sets: Sets::default(),
            set_bounds: Bounds::EMPTY,
            frame_id: new_frame_id(),
            palettes: FrameBuffer::new(device, "the frame's list of palettes"),
            records: FrameBuffer::new(device, "the frame's list of placements and morph weights"),
            buffers_replaced: false,
            calls: Vec::new(),
            crowd_calls: Vec::new(),
            crowd_extents: Vec::new(),
            compute: None,
            bytes_uploaded: 0,
        }
    }

    /// The WGSL to join to a shader that has [`layout`](Self::layout) as its group `group`.
    ///
    /// It defines `sinew_vertex(vertex_index, instance_index) -> SinewVertex`, and needs no vertex
    /// buffer. The [module](crate::gpu#the-wgsl-module) lists the rest.
    pub fn wgsl(group: u32) -> String {
        wgsl::fixed(group, Deformation::ANY)
    }

    /// As [`wgsl`](Self::wgsl), with the code of only one skinning method, which it applies to every
    /// mesh whatever the mesh's own. Without dual quaternions, a shader compiles in half the time
    /// and needs fewer registers.
    pub fn wgsl_for(group: u32, method: SkinningMethod) -> String {
        wgsl::fixed(group, Deformation::by(method))
    }

    /// The layout of the bind group that [`Draw::record`] sets.
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// Uploads a model's meshes. Its textures are left to the caller.
    ///
    /// # Errors
    /// If a mesh or the palette is past the device's limits, or as for [`try_new`](Self::try_new).
    pub fn upload(&mut self, model: &Model) -> Result<GpuModel, GpuError> {
        self.support.clone()?;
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
        for part in model.parts() {
            self.layers |= 1 << part.mesh.data().material.layer();
        }
        if let Some(compute) = &mut self.compute {
            compute.compile(model);
        }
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
        self.sets.begin();
        self.set_bounds = Bounds::EMPTY;
        self.frame_id = new_frame_id();
        self.calls.clear();
        self.crowd_calls.clear();
        self.crowd_extents.clear();
        self.bytes_uploaded = 0;
        for slot in &mut self.models {
            slot.take_if(|uploaded| uploaded.handle.strong_count() == 0);
            for level in slot.iter_mut().flat_map(Uploaded::levels_mut) {
                level.instances.iter_mut().for_each(Vec::clear);
            }
        }
    }

    /// Adds a set of characters, of any definitions. Those out of view cost no palette, and the others' are written on all threads
    /// with the `parallel` feature. With `meshopt`, small ones are drawn with simpler meshes. Each has motion vectors, if the frame's sets come in
    /// the same order each time. Those in a [tier on the GPU](crate::character#on-the-gpu) are posed there, and drawn as a crowd is.
    ///
    /// # Errors
    /// As for [`upload_definition`](Self::upload_definition), which this calls for each that is new.
    pub fn add_characters(&mut self, characters: &Characters) -> Result<(), GpuError> {
        while let Err(unknown) = self.add_known_characters(characters) {
            unknown
                .into_iter()
                .try_for_each(|definition| self.upload_definition(definition).map(drop))?;
        }
        Ok(())
    }

    /// Adds nothing if any definition has not been uploaded, and gives those.
    pub(super) fn add_known_characters<'a>(
        &mut self,
        characters: &'a Characters,
    ) -> Result<(), Vec<&'a CharacterDef>> {
        let handles = Handles {
            device: &self.device,
            queue: &self.queue,
            layout: &self.layout,
        };
        let written = self
            .sets
            .add(handles, characters, &mut self.frame, &mut self.models)?;
        self.set_bounds = self.set_bounds.union(written.extent.small.whole());
        self.crowd_extents.push(written.extent.shadowing);
        self.bytes_uploaded += written.bytes as u64;
        Ok(())
    }

    /// The model that a definition's characters are drawn with in a set. The first call uploads it, simplifies its meshes and prepares any tier on the GPU, so
    /// make that while the game loads. It is kept for as long as any definition with these meshes lives.
    ///
    /// # Errors
    /// As for [`upload`](Self::upload).
    pub fn upload_definition(&mut self, definition: &CharacterDef) -> Result<GpuModel, GpuError> {
        let model = match self.model_of(definition) {
            Some(model) => model,
            None => self.upload(definition.model())?,
        };
        Ok(self.adopt(definition, model))
    }

    /// The upload of its body, if any definition with that has had one.
    pub(super) fn model_of(&self, definition: &CharacterDef) -> Option<GpuModel> {
        self.sets.model_of(definition).cloned()
    }

    /// `model` is the upload of the definition's body, and is given back.
    pub(super) fn adopt(&mut self, definition: &CharacterDef, model: GpuModel) -> GpuModel {
        if let Some(uploaded) = &mut self.models[model.slot()] {
            self.sets.insert(&self.device, definition, &model, uploaded);
        }
        model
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

    /// Uploads the frame. If any set has characters on the GPU, this submits the passes that pose them.
    ///
    /// # Errors
    /// If the frame's palettes are past the device's limits. Only crowds are drawn then.
    pub fn prepare(&mut self) -> Result<(), GpuError> {
        self.support.clone()?;
        if self.sets.has_passes() {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.sets.record_passes(&mut encoder);
            self.queue.submit([encoder.finish()]);
        }
        self.calls.clear();
        self.compute
            .iter_mut()
            .for_each(|compute| compute.runs_of_call.clear());
        self.frame.list_draws(&self.models);
        let Frame {
            palettes,
            records,
            draws,
            ..
        } = &self.frame;
        let palettes: &[u8] = bytemuck::cast_slice(palettes);
        self.buffers_replaced |= self.palettes.reserve(&self.device, palettes.len() as u64)?;
        self.buffers_replaced |= self.records.reserve(&self.device, records.buffer_size())?;
        // A frame that has only crowds sends nothing here.
        if !draws.is_empty() {
            self.queue.write_buffer(&self.palettes.buffer, 0, palettes);
            self.bytes_uploaded +=
                palettes.len() as u64 + records.upload(&self.queue, &self.records.buffer);
        }
        if std::mem::take(&mut self.buffers_replaced) {
            let levels = self
                .models
                .iter_mut()
                .flatten()
                .flat_map(Uploaded::levels_mut);
            levels.for_each(|level| level.bind_group = None);
        }
        for (key, instances) in draws {
            let Some(part) = self.models[key.slot]
                .as_mut()
                .and_then(|uploaded| uploaded.parts[key.part].as_mut())
            else {
                continue;
            };
            let level = &mut part.levels[key.level];
            let buffers = [
                &part.uniform,
                &level.geometry.words,
                &self.palettes.buffer,
                &self.records.buffer,
            ];
            let bind = || {
                buffer::bind(
                    &self.device,
                    &self.layout,
                    buffers.map(wgpu::Buffer::as_entire_binding),
                )
            };
            self.calls.push(DrawCall {
                key: *key,
                bind_group: level.bind_group.get_or_insert_with(bind).clone(),
                indices: level.geometry.indices.clone(),
                index_count: level.geometry.index_count,
                vertex_count: level.geometry.vertex_count,
                instances: Instances::Counted(instances.clone()),
                casts_shadow: key.level < SHADOW_LEVELS,
            });
        }
        Ok(())
    }

    /// Skins the prepared frame's characters, but not its crowds or those that are posed on the GPU, in a compute pass. Any number of
    /// passes can then draw them as static meshes, with [`Draw::record_skinned`]. The first call
    /// compiles pipelines, and after it so may [`upload`](Self::upload).
    ///
    /// # Errors
    /// If one skinned mesh is larger than a buffer may be, or the device's compute limits are too low.
    pub fn compute_vertices(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), GpuError> {
        let compute = match &mut self.compute {
            Some(compute) => compute,
            none => {
                let compute = none.insert(Compute::new(&self.device, &self.layout)?);
                for uploaded in self.models.iter().flatten() {
                    compute.compile(&uploaded.model);
                }
                compute
            }
        };
        let mesh_of = |call: &DrawCall| {
            let part =
                part_of(&self.models, call).expect("a model stays until the next frame begins");
            part.mesh.data()
        };
        compute.skin(&self.queue, encoder, &self.calls, mesh_of)
    }

    /// The prepared frame's draw calls: one for each opaque part, however many characters have it,
    /// and another where some are mirrored; and then the blended parts, by
    /// their [render queue](crate::mesh::MToon::render_queue_offset) and from far to near. A set or a crowd has one for each level of detail.
    /// Before [`prepare`](Self::prepare), the characters that were added have none.
    pub fn draws<'a>(&'a self) -> impl Iterator<Item = Draw<'a>> {
        let draw = |(index, call): (Option<usize>, &'a DrawCall)| {
            let skinned = self
                .compute
                .as_ref()
                .and_then(|compute| Some((compute, compute.runs(index?)?)));
            Some(Draw {
                model: self.models[call.key.slot].as_ref()?.id,
                call,
                part: part_of(&self.models, call)?,
                appearance: call
                    .key
                    .change
                    .map(|change| &self.frame.changes[change as usize].appearance),
                skinned,
            })
        };
        let unskinned = |calls: &'a [DrawCall]| calls.iter().map(|call| (None, call));
        // A set's characters on the GPU are its furthest, so their blended parts come first.
        let all = unskinned(&self.sets.calls)
            .chain((0..).map(Some).zip(&self.calls))
            .chain(unskinned(&self.crowd_calls))
            .filter_map(draw);
        let layers = (0..u64::BITS).filter(|layer| self.layers >> layer & 1 == 1);
        layers.flat_map(move |layer| {
            all.clone()
                .filter(move |draw| draw.material().layer() == layer)
        })
    }

    /// A box around the frame's characters, relative to its origin. Crowds do not count.
    pub fn bounds(&self) -> Bounds {
        self.frame.bounds.union(self.set_bounds)
    }

    /// How many bytes the frame has sent to the GPU so far.
    pub fn bytes_uploaded(&self) -> u64 {
        self.bytes_uploaded
    }

    /// What the sets' characters on the GPU cost in this frame, which must have been submitted. It waits for the GPU, so it is for
    /// benchmarks and tools. None if the device cannot be waited for, as in a browser.
    pub fn read_set_counts(&self) -> Option<CrowdCounts> {
        self.sets.read_counts(self.handles())
    }

    /// In place of the submission that [`prepare`](Self::prepare) would make.
    pub(super) fn record_set_passes(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.sets.record_passes(encoder);
    }

    pub(super) fn handles(&self) -> Handles<'_> {
        Handles {
            device: &self.device,
            queue: &self.queue,
            layout: &self.layout,
        }
    }

    /// The large characters, and the nearest of each set and crowd.
    pub(super) fn shadow_casters(&self, camera: &Camera) -> Bounds {
        let crowds = self.crowd_extents.iter();
        crowds.fold(self.frame.bounds, |all, crowd| {
            all.union(crowd.near_part(camera, self.view()))
        })
    }

    pub(super) fn changes(&self) -> &[call::Change] {
        &self.frame.changes
    }

    pub(super) fn view(&self) -> &View {
        &self.frame.view
    }

    pub(super) fn add_crowd_calls(
        &mut self,
        calls: impl Iterator<Item = DrawCall>,
        extent: CrowdExtent,
        bytes_uploaded: u64,
    ) {
        self.crowd_calls.extend(calls);
        self.crowd_extents.push(extent);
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

fn new_frame_id() -> u64 {
    static FRAMES: AtomicU64 = AtomicU64::new(0);
    FRAMES.fetch_add(1, Ordering::Relaxed)
}
