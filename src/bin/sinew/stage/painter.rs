//! Drawing egui's output with wgpu.

use sinew::wgpu;

use super::device::Gpu;

pub struct Painter {
    gpu: Gpu,
    pub renderer: egui_wgpu::Renderer,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            renderer: egui_wgpu::Renderer::new(&gpu.device, format, Default::default()),
            gpu: gpu.clone(),
        }
    }

    /// Takes over from another painter, to which `context` has sent its glyphs.
    pub fn take_over(&mut self, context: &egui::Context) {
        let glyphs = context.fonts(|fonts| fonts.image());
        let whole =
            egui::epaint::ImageDelta::full(glyphs, egui::epaint::TextureAtlas::texture_options());
        self.renderer.update_texture(
            &self.gpu.device,
            &self.gpu.queue,
            egui::TextureId::default(),
            &whole,
        );
    }

    /// Clears `target`, draws a frame of `context` into it, and submits.
    pub fn paint(
        &mut self,
        context: &egui::Context,
        mut output: egui::FullOutput,
        target: &wgpu::TextureView,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, changes) in output.textures_delta.set.drain() {
            for change in &changes {
                self.renderer.update_texture(device, queue, id, change);
            }
        }
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.texture().width(), target.texture().height()],
            pixels_per_point: output.pixels_per_point,
        };
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self
            .renderer
            .update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        self.renderer
            .render(&mut pass.forget_lifetime(), &shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
    }
}
