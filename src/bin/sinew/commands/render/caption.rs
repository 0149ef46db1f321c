//! Strips of text for pictures.

use anyhow::{Context, Result};
use egui::{Align2, Color32, FontId, Rect, pos2, vec2};
use image::RgbaImage;
use sinew::wgpu;

use crate::host;
use crate::stage::device::Gpu;
use crate::stage::painter::Painter;

pub struct Captioner {
    gpu: Gpu,
    context: egui::Context,
    painter: Painter,
    canvas: wgpu::TextureView,
    size: [u32; 2],
}

impl Captioner {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let format = wgpu::TextureFormat::Rgba8Unorm;
        Ok(Self {
            context: host::egui_context(),
            painter: Painter::new(gpu, format),
            canvas: gpu.canvas(size, format)?,
            gpu: gpu.clone(),
            size,
        })
    }

    /// `title` on the left, and each of the `notes` that it leaves room for, centred on its x.
    pub fn write(&mut self, title: &str, notes: &[(f32, String)]) -> Result<RgbaImage> {
        let [width, height] = self.size;
        let strip = Rect::from_min_size(pos2(0.0, 0.0), vec2(width as f32, height as f32));
        let input = egui::RawInput {
            screen_rect: Some(strip),
            ..Default::default()
        };
        let output = self.context.run_ui(input, |ui| {
            let painter = ui.painter();
            let font = FontId::proportional((0.6 * strip.height()).round());
            painter.rect_filled(strip.expand(2.0), 0.0, Color32::from_gray(28));
            let middle = strip.center().y;
            let mut taken = painter.text(
                pos2(6.0, middle),
                Align2::LEFT_CENTER,
                title,
                font.clone(),
                Color32::WHITE,
            );
            for (x, note) in notes {
                if *x > taken.right() + 25.0 {
                    taken = painter.text(
                        pos2(*x, middle),
                        Align2::CENTER_CENTER,
                        note,
                        font.clone(),
                        Color32::GRAY,
                    );
                }
            }
        });
        self.painter.paint(&self.context, output, &self.canvas);
        RgbaImage::from_raw(width, height, self.gpu.read(&self.canvas)?)
            .context("the caption came back short")
    }
}
