//! The viewport's picture, drawn on the GPU from the viewer's state.

use std::sync::Arc;

use anyhow::{Context, Result};
use sinew::glam::Affine3A;
use sinew::gpu::Instance;
use sinew::{Bounds, Model, wgpu};

use super::annotations;
use super::state::State;
use crate::stage::crowd::{Formation, with_baked_clips};
use crate::stage::device::{Gpu, Readback};
use crate::stage::framing;
use crate::stage::painter::Painter;
use crate::stage::scene::{GpuSkinning, IMAGE_FORMAT, Scene};

pub struct Picture {
    /// What the panels show as the viewport.
    pub picture: egui::TextureId,
    canvas: wgpu::TextureView,
    scene: Scene,
    model_revision: u64,
    /// False if that revision did not fit on the device.
    has_model: bool,
    formation: Option<Formation>,
    scenery: Vec<Arc<Model>>,
    /// A picture to save, with its size.
    screenshot: Option<(Readback, [u32; 2])>,
}

impl Picture {
    pub fn new(
        gpu: &Gpu,
        painter: &mut Painter,
        state: &State,
        skinning: GpuSkinning,
    ) -> Result<Self> {
        let canvas = gpu.canvas([1, 1], IMAGE_FORMAT)?;
        Ok(Self {
            picture: painter.renderer.register_native_texture(
                &gpu.device,
                &as_stored(&canvas),
                wgpu::FilterMode::Nearest,
            ),
            canvas,
            scene: Scene::new(gpu.clone(), IMAGE_FORMAT, &drawn_model(state)?, skinning)?,
            model_revision: state.model_revision,
            has_model: true,
            formation: None,
            scenery: Vec::new(),
            screenshot: None,
        })
    }

    /// A crowd is first played on by `seconds`.
    pub fn draw(
        &mut self,
        painter: &mut Painter,
        state: &mut State,
        pixels_per_point: f32,
        seconds: f32,
    ) -> Result<()> {
        self.upload_changes(state)?;
        if !self.has_model {
            return Ok(());
        }
        let gpu = self.scene.gpu.clone();
        let size = (state.viewport_size * pixels_per_point)
            .round()
            .to_array()
            .map(|side| (side as u32).max(1));
        if size
            != [
                self.canvas.texture().width(),
                self.canvas.texture().height(),
            ]
        {
            self.canvas = gpu.canvas(size, IMAGE_FORMAT)?;
            painter.renderer.update_egui_texture_from_wgpu_texture(
                &gpu.device,
                &as_stored(&self.canvas),
                wgpu::FilterMode::Nearest,
                self.picture,
            );
        }
        self.scene
            .crowd
            .iter_mut()
            .for_each(|crowd| crowd.advance(seconds));
        self.scene.overlay = Some(annotations::overlay(state, pixels_per_point));
        let camera = state.camera();
        let mut studio = framing::studio(&camera);
        studio.time = state.clock;
        state.lighting.apply(&mut studio);
        self.place_scenery(state)?;
        if let Some(driver) = state.driver() {
            let place = driver.character.placement().translation;
            studio.ground = None;
            studio.shadow_bounds = Some(Bounds {
                min: place - 1.2 * state.size,
                max: place + 1.2 * state.size,
            });
        }
        let character = Instance::new(&state.pose).hiding(&state.hidden);
        self.scene.draw(&self.canvas, character, &camera, studio)?;

        if std::mem::take(&mut state.wants_png) {
            self.screenshot = Some((gpu.start_reading(&self.canvas)?, size));
        }
        self.save_screenshot(state)
    }

    fn place_scenery(&mut self, state: &State) -> Result<()> {
        let ground = state.driver().map(|driver| {
            let placement = driver
                .track
                .placement(driver.character.placement().translation);
            (driver.track.scenery.clone(), placement.to_affine())
        });
        let (models, places): (Vec<_>, Vec<Affine3A>) =
            ground.into_iter().chain(state.shown_props()).unzip();
        if !models
            .iter()
            .map(Arc::as_ptr)
            .eq(self.scenery.iter().map(Arc::as_ptr))
        {
            (self.scenery, self.scene.scenery) = (models, Vec::new());
            for model in &self.scenery {
                let uploaded = self.scene.renderer.upload(model)?;
                self.scene.scenery.push((uploaded, Affine3A::IDENTITY));
            }
        }
        (self.scene.scenery.iter_mut().zip(places)).for_each(|(own, place)| own.1 = place);
        Ok(())
    }

    fn save_screenshot(&mut self, state: &mut State) -> Result<()> {
        let Some((readback, [width, height])) = self.screenshot.take() else {
            return Ok(());
        };
        if let Some(pixels) = readback.poll()? {
            let image = image::RgbaImage::from_raw(width, height, pixels);
            state.save_png(image.context("the picture came back short")?);
        } else {
            self.screenshot = Some((readback, [width, height]));
            state.files.wake();
        }
        Ok(())
    }

    /// Each change is tried once, so an error is reported once.
    fn upload_changes(&mut self, state: &mut State) -> Result<()> {
        if self.model_revision != state.model_revision {
            self.model_revision = state.model_revision;
            self.has_model = false;
            self.formation = None;
            self.scene.show_model(&drawn_model(state)?)?;
            self.has_model = true;
        }
        if self.has_model && self.formation != state.crowd {
            self.formation = state.crowd.clone();
            match &self.formation {
                Some(formation) => self
                    .scene
                    .show_crowd(formation)
                    .inspect_err(|_| state.show_crowd(None))?,
                None => self.scene.crowd = None,
            }
        }
        Ok(())
    }
}

fn drawn_model(state: &State) -> Result<Model> {
    match state.crowd {
        Some(_) => with_baked_clips(&state.model, &state.avatar),
        None => Ok(state.model.clone()),
    }
}

/// egui wants a texture's sRGB values, not decoded ones.
fn as_stored(canvas: &wgpu::TextureView) -> wgpu::TextureView {
    canvas.texture().create_view(&wgpu::TextureViewDescriptor {
        format: Some(IMAGE_FORMAT.remove_srgb_suffix()),
        ..Default::default()
    })
}
