//! A character, or a crowd of it, drawn into a window or an image.

use anyhow::{Context, Result};
use image::RgbaImage;
use sinew::glam::{Affine3A, Vec2};
use sinew::gpu::{Attachments, Camera, GpuCrowd, GpuModel, Instance, PassFormat, Renderer, Studio};
use sinew::{Model, wgpu};

use super::crowd::Formation;
use super::device::Gpu;
use super::overlay::{GhostSkinner, Overlay, OverlayRenderer};

pub const IMAGE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// The arguments of every command that draws.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct Drawing {
    /// Where the vertices are skinned
    #[arg(long, value_enum, default_value_t)]
    pub skinning: GpuSkinning,
    /// Show this many copies of the character, posed on the GPU
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=Formation::MOST))]
    pub crowd: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum GpuSkinning {
    /// In each pass's vertex shader
    #[default]
    Vertex,
    /// Once, in a compute pass
    Compute,
}

pub struct Scene {
    pub gpu: Gpu,
    pub renderer: Renderer,
    attachments: Attachments,
    pub model: GpuModel,
    /// Drawn in place of the one character.
    pub crowd: Option<GpuCrowd>,
    /// The ground that the character is on and the props that it holds, each with where it is.
    pub scenery: Vec<(GpuModel, Affine3A)>,
    /// Drawn over the one character.
    pub overlay: Option<Overlay>,
    overlay_renderer: OverlayRenderer,
    /// Only while there are ghosts.
    ghosts: Option<GhostSkinner>,
}

impl Scene {
    pub fn new(
        gpu: Gpu,
        format: wgpu::TextureFormat,
        model: &Model,
        skinning: GpuSkinning,
    ) -> Result<Self> {
        let pass_format = PassFormat::new(format);
        let mut renderer = Renderer::try_new(&gpu.device, &gpu.queue, pass_format)?;
        renderer.set_compute_skinning(skinning == GpuSkinning::Compute);
        Ok(Self {
            model: renderer.upload(model)?,
            attachments: Attachments::new(&gpu.device, pass_format),
            crowd: None,
            scenery: Vec::new(),
            overlay: None,
            ghosts: None,
            overlay_renderer: OverlayRenderer::new(&gpu.device, renderer.skinner(), pass_format),
            renderer,
            gpu,
        })
    }

    /// Replaces the model, and drops the crowd. After an error, nothing has changed.
    pub fn show_model(&mut self, model: &Model) -> Result<()> {
        self.model = self.renderer.upload(model)?;
        self.crowd = None;
        self.overlay_renderer.forget_meshes();
        Ok(())
    }

    pub fn show_crowd(&mut self, formation: &Formation) -> Result<()> {
        match &mut self.crowd {
            // Making a crowd simplifies its meshes, which is too slow to do as a slider moves.
            Some(crowd) => {
                (0..crowd.len())
                    .rev()
                    .for_each(|member| crowd.swap_remove(member));
                for (placement, playback) in formation.members() {
                    crowd.push(placement, playback);
                }
            }
            None => self.crowd = Some(formation.on_gpu(self.renderer.skinner(), &self.model)?),
        }
        Ok(())
    }

    /// Draws into `output`, and submits.
    pub fn draw(
        &mut self,
        output: &wgpu::TextureView,
        character: Instance<'_>,
        camera: &Camera,
        studio: Studio,
    ) -> Result<()> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        *self.renderer.studio_mut() = studio;
        self.renderer.begin(camera);
        match &mut self.crowd {
            Some(crowd) => self.renderer.add_gpu_crowd(crowd, &mut encoder),
            None => self.renderer.add(&self.model, character),
        }
        for (model, placement) in &self.scenery {
            self.renderer.add(model, Instance::at_rest().at(*placement));
        }
        self.renderer.prepare(&mut encoder)?;
        self.prepare_ghosts(camera)?;
        let mut pass = self
            .attachments
            .begin_pass(&mut encoder, output, wgpu::Color::TRANSPARENT);
        self.renderer.render(&mut pass);
        if let Some(ghosts) = &self.ghosts {
            self.overlay_renderer
                .render_ghosts(&mut pass, &ghosts.skinner, camera);
        }
        if let (Some(overlay), None) = (&self.overlay, &self.crowd) {
            let pixels = Vec2::new(
                output.texture().width() as f32,
                output.texture().height() as f32,
            );
            self.overlay_renderer.render(
                &mut pass,
                self.renderer.skinner(),
                self.model.model(),
                camera,
                pixels,
                overlay,
            );
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn prepare_ghosts(&mut self, camera: &Camera) -> Result<()> {
        let kept = self.ghosts.take();
        if let Some(overlay) = self
            .overlay
            .as_ref()
            .filter(|overlay| !overlay.ghosts.is_empty() && self.crowd.is_none())
        {
            let skinner = kept.map_or_else(|| GhostSkinner::new(&self.gpu), Ok)?;
            self.ghosts
                .insert(skinner)
                .prepare(&overlay.ghosts, camera)?;
        }
        Ok(())
    }

    /// Draws an image, if the scene was made for [`IMAGE_FORMAT`].
    pub fn photograph(
        &mut self,
        size: [u32; 2],
        character: Instance<'_>,
        camera: &Camera,
        studio: Studio,
    ) -> Result<RgbaImage> {
        let canvas = self.gpu.canvas(size, IMAGE_FORMAT)?;
        self.draw(&canvas, character, camera, studio)?;
        RgbaImage::from_raw(size[0], size[1], self.gpu.read(&canvas)?)
            .context("the picture came back short")
    }
}
