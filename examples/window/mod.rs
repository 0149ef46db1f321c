//! The winit loop that the examples share.
#![allow(dead_code, reason = "each example uses its own share")]

pub mod braid;
pub mod hills;
pub mod own_renderer;
pub mod shapes;
pub mod stage;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use sinew::glam::Vec2;
use sinew::wgpu;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
pub use winit::keyboard::KeyCode;
use winit::keyboard::PhysicalKey;
use winit::window::{Window, WindowId};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const BACKGROUND: wgpu::Color = wgpu::Color {
    r: 0.16,
    g: 0.18,
    b: 0.22,
    a: 1.0,
};

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub format: wgpu::TextureFormat,
}

/// What an example gets each frame. The loop submits `encoder` and presents `output`.
pub struct Frame<'a> {
    pub dt: f32,
    pub aspect: f32,
    pub input: &'a Input,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub output: &'a wgpu::TextureView,
}

#[derive(Default)]
pub struct Input {
    pub held: HashSet<KeyCode>,
    /// The keys that went down since the last frame.
    pub pressed: HashSet<KeyCode>,
    /// From -1 to 1 across the window, with y up.
    pub pointer: Vec2,
}

impl Input {
    /// -1, 0 or 1, from the keys held for each direction.
    pub fn axis(&self, negative: [KeyCode; 2], positive: [KeyCode; 2]) -> f32 {
        let held = |keys: [KeyCode; 2]| f32::from(keys.iter().any(|key| self.held.contains(key)));
        held(positive) - held(negative)
    }
}

/// Opens a window, calls `start` once, and calls what it returns every frame until Esc is pressed.
pub fn run<F: FnMut(Frame<'_>) -> Result>(
    title: &str,
    start: impl FnOnce(&Gpu) -> Result<F>,
) -> Result {
    let mut application = Application {
        title,
        start: Some(start),
        running: None,
        outcome: Ok(()),
    };
    EventLoop::new()?.run_app(&mut application)?;
    application.outcome
}

struct Application<'a, S, F> {
    title: &'a str,
    start: Option<S>,
    running: Option<Running<F>>,
    outcome: Result,
}

struct Running<F> {
    draw: F,
    input: Input,
    last_frame: Instant,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    window: Arc<Window>,
}

impl<S: FnOnce(&Gpu) -> Result<F>, F: FnMut(Frame<'_>) -> Result> ApplicationHandler
    for Application<'_, S, F>
{
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(start) = self.start.take() {
            self.outcome = Running::open(event_loop, self.title, start)
                .map(|running| self.running = Some(running));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else {
            return;
        };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested => self.outcome = running.frame(),
            WindowEvent::CursorMoved { position, .. } => {
                let size = Vec2::new(running.config.width as f32, running.config.height as f32);
                let share = Vec2::new(position.x as f32, position.y as f32) / size;
                running.input.pointer =
                    (share.clamp(Vec2::ZERO, Vec2::ONE) - 0.5) * Vec2::new(2.0, -2.0);
            }
            WindowEvent::KeyboardInput { event, .. } => match event.physical_key {
                PhysicalKey::Code(KeyCode::Escape) => event_loop.exit(),
                PhysicalKey::Code(key) if !event.state.is_pressed() => {
                    _ = running.input.held.remove(&key)
                }
                PhysicalKey::Code(key) if running.input.held.insert(key) => {
                    _ = running.input.pressed.insert(key)
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match &self.running {
            Some(running) if self.outcome.is_ok() => running.window.request_redraw(),
            _ => event_loop.exit(),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.running = None;
    }
}

impl<F: FnMut(Frame<'_>) -> Result> Running<F> {
    fn open(
        event_loop: &ActiveEventLoop,
        title: &str,
        start: impl FnOnce(&Gpu) -> Result<F>,
    ) -> Result<Self> {
        let window =
            Arc::new(event_loop.create_window(Window::default_attributes().with_title(title))?);
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or("cannot draw to the window")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        surface.configure(&device, &config);
        let gpu = Gpu {
            device,
            queue,
            format: config.format,
        };
        Ok(Self {
            draw: start(&gpu)?,
            input: Input::default(),
            last_frame: Instant::now(),
            surface,
            config,
            gpu,
            window,
        })
    }

    fn frame(&mut self) -> Result {
        let size = self.window.inner_size();
        let width = size.width.max(1);
        let height = size.height.max(1);
        let fits = (width, height) == (self.config.width, self.config.height);
        let Some(wgpu::CurrentSurfaceTexture::Success(texture)) =
            fits.then(|| self.surface.get_current_texture())
        else {
            self.config.width = width;
            self.config.height = height;
            self.surface.configure(&self.gpu.device, &self.config);
            return Ok(());
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        (self.draw)(Frame {
            dt: std::mem::replace(&mut self.last_frame, Instant::now())
                .elapsed()
                .as_secs_f32(),
            aspect: width as f32 / height as f32,
            input: &self.input,
            encoder: &mut encoder,
            output: &texture.texture.create_view(&Default::default()),
        })?;
        self.input.pressed.clear();
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(texture);
        Ok(())
    }
}
