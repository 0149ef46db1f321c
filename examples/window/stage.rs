//! A renderer with its attachments.

use sinew::Bounds;
use sinew::glam::Vec3;
use sinew::gpu::{Attachments, Camera, GpuModel, PassFormat, Renderer};
use sinew::mesh::MeshData;

use super::shapes::rigid_model;
use super::{BACKGROUND, Frame, Gpu, Result};

pub struct Stage {
    pub renderer: Renderer,
    /// How far from the focus shadows fall.
    pub shadow_reach: f32,
    attachments: Attachments,
}

impl Stage {
    pub fn new(gpu: &Gpu) -> Self {
        let pass_format = PassFormat::new(gpu.format);
        Self {
            renderer: Renderer::new(&gpu.device, &gpu.queue, pass_format),
            shadow_reach: 1.6,
            attachments: Attachments::new(&gpu.device, pass_format),
        }
    }

    pub fn scenery(&mut self, meshes: impl IntoIterator<Item = MeshData>) -> Result<GpuModel> {
        let model = rigid_model(meshes)?;
        // Scenery catches its own shadows.
        self.renderer.studio_mut().ground = None;
        Ok(self.renderer.upload(&model)?)
    }

    /// Draws what `add` adds, seen from `focus + offset`, with shadows around `focus`.
    pub fn draw(
        &mut self,
        frame: Frame<'_>,
        focus: Vec3,
        offset: Vec3,
        add: impl FnOnce(&mut Renderer) -> Result,
    ) -> Result {
        self.renderer.studio_mut().shadow_bounds = Some(Bounds {
            min: focus - self.shadow_reach,
            max: focus + self.shadow_reach,
        });
        self.renderer
            .begin(&Camera::looking_at(focus + offset, focus, frame.aspect));
        add(&mut self.renderer)?;
        self.renderer.prepare(frame.encoder)?;
        self.renderer.render(&mut self.attachments.begin_pass(
            frame.encoder,
            frame.output,
            BACKGROUND,
        ));
        Ok(())
    }
}
