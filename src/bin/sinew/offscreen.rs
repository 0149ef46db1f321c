//! Drawing a character into an image.

use anyhow::{Context, Result};
use image::RgbaImage;
use sinew::gpu::{Attachments, Camera, GpuModel, Renderer, Studio, Target};
use sinew::{Model, Pose, wgpu};

use crate::device::Gpu;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

pub struct Offscreen {
    gpu: Gpu,
    renderer: Renderer,
    attachments: Attachments,
    canvas: wgpu::TextureView,
    model: GpuModel,
}

impl Offscreen {
    pub fn new(gpu: Gpu, model: &Model, size: [u32; 2]) -> Result<Self> {
        let target = Target::new(FORMAT);
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, target);
        Ok(Self {
            canvas: gpu.canvas(size, FORMAT)?,
            model: renderer.upload(model)?,
            attachments: Attachments::new(&gpu.device, target),
            renderer,
            gpu,
        })
    }

    pub fn draw(&mut self, pose: &Pose, camera: &Camera, studio: Studio) -> Result<RgbaImage> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        *self.renderer.studio_mut() = studio;
        self.renderer.begin(camera);
        self.renderer.add(&self.model, pose);
        self.renderer.prepare(&mut encoder)?;
        self.renderer.render(&mut self.attachments.begin_pass(
            &mut encoder,
            &self.canvas,
            wgpu::Color::TRANSPARENT,
        ));
        self.gpu.queue.submit([encoder.finish()]);
        let size = self.canvas.texture().size();
        RgbaImage::from_raw(size.width, size.height, self.gpu.read(&self.canvas)?)
            .context("the picture came back short")
    }
}
