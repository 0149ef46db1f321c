//! The built-in renderer.

mod attachments;
mod environment;
mod materials;
mod mipmaps;
mod pipelines;
mod studio;
mod textures;
mod uniforms;
mod variant;

pub use attachments::{Attachments, PassFormat};
use bytemuck::Zeroable;
pub use environment::Environment;
use glam::{Affine3A, Vec3};
use materials::{Materials, TEXTURES, TOON_TEXTURES};
use pipelines::{
    GroupLayouts, MATERIAL_GROUP, Pipelines, SHADOW_GROUP, SKINNING_GROUP, STUDIO_GROUP,
};
pub use studio::Studio;
use studio::{SHADOW_SIZE, ShadowMap, StudioUniform};
use textures::TextureCache;
use variant::Variant;

use super::view::View;
use super::{
    Camera, Crowd, Draw, GpuCrowd, GpuError, GpuModel, Instance, Skinner, buffer, support,
};
use crate::character::{CharacterDef, Characters};
use crate::mesh::Material;
use crate::model::Model;
use crate::pose::Pose;

/// Draws characters with glTF's metallic-roughness materials or with MToon, in studio lighting.
///
/// A frame is [`begin`](Self::begin), [`add_characters`](Self::add_characters) for a set or [`add`](Self::add) for each character,
/// [`prepare`](Self::prepare), and then [`render`](Self::render) in the caller's pass. Submit one
/// frame before preparing the next: they share their buffers.
#[derive(Debug)]
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    skinner: Skinner,
    pipelines: Pipelines,
    textures: TextureCache,
    /// For each of the skinner's slots.
    materials: Vec<Materials>,
    /// For each of the frame's appearances.
    changed_materials: Vec<wgpu::BindGroup>,
    shadow_map: ShadowMap,
    uniform: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    empty_group: wgpu::BindGroup,
    studio: Studio,
    camera: Camera,
    shadowed: bool,
    compute_skinning: bool,
}

impl Renderer {
    /// A renderer for passes that match `pass_format`. If the device cannot run it,
    /// [`upload`](Self::upload) and [`prepare`](Self::prepare) give the error that
    /// [`try_new`](Self::try_new) gives at once.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, pass_format: PassFormat) -> Self {
        let needs = wgpu::Limits {
            max_bind_groups: SHADOW_GROUP + 1,
            max_sampled_textures_per_shader_stage: TEXTURES as u32 + 1,
            max_samplers_per_shader_stage: TEXTURES as u32 + 1,
            max_uniform_buffers_per_shader_stage: 2,
            max_inter_stage_shader_variables: 6,
            max_vertex_attributes: Skinner::VERTEX_LAYOUT.attributes.len() as u32,
            max_texture_dimension_2d: SHADOW_SIZE,
            ..device.limits()
        };
        let PassFormat {
            color_format,
            depth_format,
            sample_count,
            ..
        } = pass_format;
        let what = format!(
            "drawing to {color_format:?} and {depth_format:?} with a sample count of {sample_count}"
        );
        let (mut renderer, accepted) =
            support::attempt(device, &what, || Self::create(device, queue, pass_format));
        let skinner = &mut renderer.skinner;
        skinner.support = (skinner.support.clone())
            .and(support::check_limits(device, "the renderer", &needs))
            .and(accepted);
        renderer
    }

    /// As [`new`](Self::new), for a device or a format that may not serve.
    ///
    /// # Errors
    /// If one of the device's limits is too low, or it cannot blend or multisample as
    /// `pass_format` asks: `Rgba32Float` takes optional features for both.
    pub fn try_new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        pass_format: PassFormat,
    ) -> Result<Self, GpuError> {
        let renderer = Self::new(device, queue, pass_format);
        renderer.skinner.support.clone()?;
        Ok(renderer)
    }

    fn create(device: &wgpu::Device, queue: &wgpu::Queue, pass_format: PassFormat) -> Self {
        let skinner = Skinner::new(device, queue);
        let shadow_map = ShadowMap::new(device);
        let layout = buffer::layout(
            device,
            "sinew studio",
            wgpu::ShaderStages::VERTEX_FRAGMENT,
            [buffer::UNIFORM],
        );
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniform = buffer::filled(device, "sinew studio", usage, &[StudioUniform::zeroed()]);
        let empty = buffer::layout(device, "sinew empty", wgpu::ShaderStages::NONE, []);
        Self {
            empty_group: buffer::bind(device, &empty, []),
            device: device.clone(),
            queue: queue.clone(),
            pipelines: Pipelines::new(
                device,
                pass_format,
                GroupLayouts {
                    studio: layout.clone(),
                    skinning: skinner.layout().clone(),
                    shadow: shadow_map.layout.clone(),
                    empty,
                },
            ),
            skinner,
            textures: TextureCache::default(),
            materials: Vec::new(),
            changed_materials: Vec::new(),
            shadow_map,
            bind_group: buffer::bind(device, &layout, [uniform.as_entire_binding()]),
            uniform,
            studio: Studio::default(),
            camera: Camera::looking_at(Vec3::Z, Vec3::ZERO, 1.0),
            shadowed: false,
            compute_skinning: false,
        }
    }

    /// The lighting, to change before [`begin`](Self::begin).
    pub fn studio_mut(&mut self) -> &mut Studio {
        &mut self.studio
    }

    /// Whether characters are skinned once in a compute pass, and not in each pass's vertex shader.
    /// Crowds always use the vertex shader. Turning this on compiles pipelines.
    pub fn set_compute_skinning(&mut self, on: bool) {
        if on && !self.compute_skinning {
            self.pipelines.compile_static();
        }
        self.compute_skinning = on;
    }

    /// The skinner underneath, to draw the same characters again with another shader.
    pub fn skinner(&self) -> &Skinner {
        &self.skinner
    }

    /// Uploads a model's meshes and materials, and compiles any pipeline that they need. An image
    /// that another uploaded model has too is shared, and one past the device's limit is reduced to fit.
    ///
    /// # Errors
    /// If a mesh or the palette is past the device's limits, or as for [`try_new`](Self::try_new).
    pub fn upload(&mut self, model: &Model) -> Result<GpuModel, GpuError> {
        if model
            .parts()
            .iter()
            .any(|part| part.mesh.data().material.mtoon.is_some())
        {
            let textures = (TEXTURES + TOON_TEXTURES + 1) as u32;
            let needs = wgpu::Limits {
                max_sampled_textures_per_shader_stage: textures,
                max_samplers_per_shader_stage: textures,
                max_uniform_buffers_per_shader_stage: 4,
                ..self.device.limits()
            };
            support::check_limits(&self.device, "MToon", &needs)?;
        }
        let uploaded = self.skinner.upload(model)?;
        for part in model.parts() {
            for is_static in [false, self.compute_skinning] {
                self.pipelines
                    .compile(Variant::of(part.mesh.data(), is_static));
            }
        }
        self.materials.resize_with(
            self.materials.len().max(uploaded.slot() + 1),
            Materials::default,
        );
        let layout_for = |material: &Material| {
            self.pipelines
                .material_layout(material.mtoon.is_some())
                .clone()
        };
        self.materials[uploaded.slot()] = Materials::upload(
            &self.device,
            &self.queue,
            &mut self.textures,
            layout_for,
            model,
        );
        Ok(uploaded)
    }

    /// The memory that the uploaded models' images take on the GPU, with their mipmaps.
    pub fn texture_bytes(&self) -> u64 {
        self.textures.bytes()
    }

    /// Starts a frame without characters. Those that neither show nor cast a shadow into view are culled.
    pub fn begin(&mut self, camera: &Camera) {
        self.camera = *camera;
        let shadow =
            -self.studio.light_direction.normalize_or_zero() * f32::from(self.studio.shadows);
        self.skinner.begin_view(View::of(camera, shadow));
        for (slot, materials) in self.materials.iter_mut().enumerate() {
            if !self.skinner.holds(slot) {
                *materials = Materials::default();
            }
        }
    }

    /// Adds a character to the frame, and computes its palette.
    ///
    /// # Panics
    /// If `model` was uploaded to another renderer, or the pose is for another skeleton.
    pub fn add<'a>(&mut self, model: &GpuModel, instance: impl Into<Instance<'a>>) {
        self.skinner.add(model, instance);
    }

    /// As [`Skinner::add_characters`].
    pub fn add_characters(&mut self, characters: &Characters) -> Result<(), GpuError> {
        while let Err(unknown) = self.skinner.add_known_characters(characters) {
            unknown
                .into_iter()
                .try_for_each(|definition| self.upload_definition(definition).map(drop))?;
        }
        Ok(())
    }

    /// As [`Skinner::upload_definition`], with the model's materials.
    pub fn upload_definition(&mut self, definition: &CharacterDef) -> Result<GpuModel, GpuError> {
        let model = match self.skinner.model_of(definition) {
            Some(model) => model,
            None => self.upload(definition.model())?,
        };
        Ok(self.skinner.adopt(definition, model))
    }

    /// As [`Skinner::add_crowd`].
    pub fn add_crowd<C: Sync>(
        &mut self,
        crowd: &mut Crowd,
        characters: &[C],
        placement: impl Fn(&C) -> Affine3A,
        animate: impl Fn(&C, &mut Pose) + Sync,
    ) -> Result<(), GpuError> {
        self.skinner
            .add_crowd(crowd, characters, placement, animate)
    }

    /// As [`Skinner::add_gpu_crowd`].
    pub fn add_gpu_crowd(&mut self, crowd: &mut GpuCrowd, encoder: &mut wgpu::CommandEncoder) {
        self.skinner.add_gpu_crowd(crowd, encoder);
    }

    /// Uploads the frame, and records its posing, skinning and shadow passes.
    ///
    /// # Errors
    /// If the frame's palettes are past the device's limits. Only crowds are drawn then.
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), GpuError> {
        self.shadowed = false;
        self.skinner.record_set_passes(encoder);
        let prepared = self.skinner.prepare();
        // Crowds are drawn even after an error, and need this frame's camera.
        let casters = self.skinner.shadow_casters(&self.camera);
        let uniform = StudioUniform::new(&self.studio, &self.camera, casters);
        self.queue
            .write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
        prepared?;
        self.bind_changed_materials();
        if self.compute_skinning {
            self.skinner.compute_vertices(encoder)?;
        }
        self.shadowed = uniform.has_shadows();
        if self.shadowed {
            let mut pass = self.shadow_map.begin_pass(encoder);
            pass.set_bind_group(STUDIO_GROUP, &self.bind_group, &[]);
            for draw in self.skinner.draws().filter(|draw| draw.call().casts_shadow) {
                if let Some(pipeline) = self.pipelines.shadow(variant(&draw)) {
                    self.record(&mut pass, pipeline, &draw);
                }
            }
        }
        Ok(())
    }

    /// Draws the prepared frame. This changes the pass's pipeline, index buffer and bind groups.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        if self.skinner.support.is_err() {
            return;
        }
        pass.set_bind_group(STUDIO_GROUP, &self.bind_group, &[]);
        pass.set_bind_group(SHADOW_GROUP, &self.shadow_map.bind_group, &[]);
        let quad = |pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline| {
            pass.set_pipeline(pipeline);
            for group in [SKINNING_GROUP, MATERIAL_GROUP] {
                pass.set_bind_group(group, &self.empty_group, &[]);
            }
            pass.draw(0..4, 0..1);
        };
        if self.studio.backdrop.is_some() {
            quad(pass, &self.pipelines.backdrop);
        }
        // The ground goes first, so that it shades what lies behind and never a character.
        if self.shadowed && self.studio.ground.is_some() {
            quad(pass, &self.pipelines.ground);
        }
        for draw in self.skinner.draws() {
            let variant = variant(&draw);
            let front_face = draw.front_face();
            self.record(pass, self.pipelines.surface(variant, front_face), &draw);
            if let Some(outline) = self.pipelines.outline(variant, front_face) {
                self.record(pass, outline, &draw);
            }
        }
    }

    fn bind_changed_materials(&mut self) {
        self.changed_materials.clear();
        if !self.skinner.changes().is_empty() {
            self.materials.iter_mut().for_each(Materials::begin_frame);
        }
        for change in self.skinner.changes() {
            let bound = self.materials[change.slot].changed(
                &self.device,
                &self.queue,
                change.part,
                &change.appearance,
            );
            self.changed_materials.push(bound.clone());
        }
    }

    fn record(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        draw: &Draw<'_>,
    ) {
        pass.set_pipeline(pipeline);
        let key = draw.call().key;
        let material = key.change.map_or_else(
            || self.materials[key.slot].of(key.part),
            |change| &self.changed_materials[change as usize],
        );
        pass.set_bind_group(MATERIAL_GROUP, material, &[]);
        if draw.is_skinned() {
            pass.set_bind_group(SKINNING_GROUP, &self.empty_group, &[]);
            draw.record_skinned(pass, 0)
        } else {
            draw.record(pass, SKINNING_GROUP)
        }
    }
}

fn variant(draw: &Draw<'_>) -> Variant {
    Variant::of(draw.part().mesh.data(), draw.is_skinned())
}
