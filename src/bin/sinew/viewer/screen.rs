//! A window's surface, through resizing, minimising and loss.

use std::pin::pin;
use std::sync::Arc;
use std::task::{self, Poll, Waker};

use anyhow::{Context, Result, bail};
use sinew::wgpu::{self, CurrentSurfaceTexture};
use winit::window::Window;

use crate::host::output;
use crate::stage::device::Gpu;

pub struct Screen {
    instance: wgpu::Instance,
    /// None between losing a surface and making the next.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    /// Whether the last attempt to get a frame failed.
    pub is_failing: bool,
    pub gpu: Gpu,
    pub window: Arc<Window>,
}

impl Screen {
    pub async fn new(window: Arc<Window>) -> Result<Self> {
        let instance = Gpu::instance();
        // Without a driver there is no surface either, and the missing driver is the thing to report.
        let surface = instance.create_surface(window.clone());
        let gpu = Gpu::new(&instance, surface.as_ref().ok()).await?;
        let surface = surface?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .context("the graphics adapter cannot draw to this window")?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        // egui blends in gamma space.
        config.format = formats
            .into_iter()
            .find(|format| {
                matches!(
                    format,
                    wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm
                )
            })
            .unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self {
            instance,
            surface: Some(surface),
            config,
            configured: false,
            is_failing: false,
            gpu,
            window,
        })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// The texture for the next frame, or none while the window cannot be seen or [is failing](Self::is_failing). That
    /// passes, as when a display comes back, so the next call starts with a new surface.
    pub fn next_frame(&mut self) -> Option<wgpu::SurfaceTexture> {
        let outcome = self.acquire();
        let was_failing = std::mem::replace(&mut self.is_failing, outcome.is_err());
        outcome.unwrap_or_else(|error| {
            if !was_failing {
                let message = format_args!("the window cannot be drawn to for now: {error}");
                output::report("warning", message);
            }
            (self.surface, self.configured) = (None, false);
            None
        })
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true) {
            return Ok(None);
        }
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(self.instance.create_surface(self.window.clone())?),
        };
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let size = (size.width.min(limit), size.height.min(limit));
        if !self.configured || size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            let device = &self.gpu.device;
            attempt(device, || surface.configure(device, &self.config))?;
        }
        let outcome = attempt(&self.gpu.device, || surface.get_current_texture())?;
        self.configured = matches!(outcome, CurrentSurfaceTexture::Success(_));
        match outcome {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                return Ok(Some(frame));
            }
            CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Lost => self.surface = None,
            _ => {}
        }
        self.window.request_redraw();
        Ok(None)
    }

    pub fn present(&self, frame: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
    }
}

/// wgpu reports a surface's failure as a validation error. A browser's come too late to be seen here.
fn attempt<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T> {
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let outcome = work();
    match pin!(scope.pop()).poll(&mut task::Context::from_waker(Waker::noop())) {
        Poll::Ready(Some(error)) => bail!("{}", error.to_string().trim_end()),
        _ => Ok(outcome),
    }
}
