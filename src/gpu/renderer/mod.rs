//! The built-in renderer.

mod materials;
mod mipmaps;
mod pipelines;
mod studio;
mod target;
mod textures;

use bytemuck::Zeroable;
use glam::Vec3;
use pipelines::{MATERIAL_GROUP, Pipelines, SHADOW_GROUP, SKINNING_GROUP, STUDIO_GROUP, Variant};
pub use studio::Studio;
use studio::{ShadowMap, StudioUniform};
pub use target::{Attachments, Target};

use super::{Camera, Draw, GpuError, GpuModel, Instance, Skinner, buffer};
use crate::model::Model;

/// Draws characters with glTF's metallic-roughness materials, in studio lighting.
///
/// A frame is [`begin`](Self::begin), [`add`](Self::add) for each character,
/// [`prepare`](Self::prepare), and then [`render`](Self::render) in the caller's pass. Submit one
/// frame before preparing the next: they share their buffers.
#[derive(Debug)]
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    target: Target,
    skinner: Skinner,
    pipelines: Pipelines,
    material_layout: wgpu::BindGroupLayout,
    /// Each part's material, for each of the skinner's slots.
    materials: Vec<Vec<wgpu::BindGroup>>,
    shadow_map: ShadowMap,
    uniform: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    studio: Studio,
    camera: Camera,
    shadowed: bool,
}

impl Renderer {
    /// A renderer for passes that match `target`.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: Target) -> Self {
        let skinner = Skinner::new(device, queue);
        let (material_layout, shadow_map) = (materials::layout(device), ShadowMap::new(device));
        let layout = buffer::layout(
            device,
            "sinew studio",
            wgpu::ShaderStages::VERTEX_FRAGMENT,
            [buffer::UNIFORM],
        );
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniform = buffer::filled(device, "sinew studio", usage, &[StudioUniform::zeroed()]);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            target,
            pipelines: Pipelines::new(
                device,
                target,
                [
                    &layout,
                    skinner.layout(),
                    &material_layout,
                    &shadow_map.layout,
                ],
            ),
            skinner,
            material_layout,
            materials: Vec::new(),
            shadow_map,
            bind_group: buffer::bind(device, &layout, [uniform.as_entire_binding()]),
            uniform,
            studio: Studio::default(),
            camera: Camera::looking_at(Vec3::Z, Vec3::ZERO, 1.0),
            shadowed: false,
        }
    }

    /// The lighting, to change before [`prepare`](Self::prepare).
    pub fn studio_mut(&mut self) -> &mut Studio {
        &mut self.studio
    }

    /// The skinner underneath, to draw the same characters again with another shader.
    pub fn skinner(&self) -> &Skinner {
        &self.skinner
    }

    /// Uploads a model's meshes and materials, and compiles any pipeline that they need. An image
    /// past the device's limit is reduced to fit.
    ///
    /// # Errors
    /// If a mesh or the palette is past the device's limits.
    pub fn upload(&mut self, model: &Model) -> Result<GpuModel, GpuError> {
        let uploaded = self.skinner.upload(model)?;
        for part in model.parts() {
            self.pipelines.compile(Variant::of(part.mesh.data()));
        }
        self.materials
            .resize(self.materials.len().max(uploaded.slot() + 1), Vec::new());
        self.materials[uploaded.slot()] =
            materials::upload(&self.device, &self.queue, &self.material_layout, model);
        Ok(uploaded)
    }

    /// Starts a frame without characters.
    pub fn begin(&mut self, camera: &Camera) {
        self.camera = *camera;
        self.skinner.begin(camera.position);
        for (slot, materials) in self.materials.iter_mut().enumerate() {
            if !self.skinner.holds(slot) {
                materials.clear();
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

    /// Uploads the frame, and records its shadow pass.
    ///
    /// # Errors
    /// If the frame's palettes are past the device's limits. No character is drawn then.
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), GpuError> {
        self.shadowed = false;
        self.skinner.prepare()?;
        let uniform = StudioUniform::new(
            &self.studio,
            &self.camera,
            self.skinner.bounds(),
            self.target.color_format,
        );
        self.queue
            .write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
        self.shadowed = uniform.has_shadows();
        if self.shadowed {
            let mut pass = self.shadow_map.begin_pass(encoder);
            pass.set_bind_group(STUDIO_GROUP, &self.bind_group, &[]);
            for draw in self.skinner.draws() {
                if let Some(pipeline) = self.pipelines.shadow(Variant::of(draw.part().mesh.data()))
                {
                    self.record(&mut pass, pipeline, &draw);
                }
            }
        }
        Ok(())
    }

    /// Draws the prepared frame. This changes the pass's pipeline, index buffer and bind groups.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(STUDIO_GROUP, &self.bind_group, &[]);
        pass.set_bind_group(SHADOW_GROUP, &self.shadow_map.bind_group, &[]);
        let quad = |pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline| {
            pass.set_pipeline(pipeline);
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
            self.record(
                pass,
                self.pipelines
                    .surface(Variant::of(draw.part().mesh.data()), draw.front_face()),
                &draw,
            );
        }
    }

    fn record(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        draw: &Draw<'_>,
    ) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            MATERIAL_GROUP,
            &self.materials[draw.slot()][draw.part_index()],
            &[],
        );
        draw.record(pass, SKINNING_GROUP);
    }
}
