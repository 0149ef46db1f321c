//! The window: events in, and frames out.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use egui::ViewportId;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::window::Window;

use super::job::Status;
use super::panels::{self, Panels};
use super::picture::Picture;
use super::screen::Screen;
use super::state::State;
use crate::stage::painter::Painter;
use crate::stage::scene::GpuSkinning;

/// How long a window that cannot be drawn to waits before it is tried again.
const RETRY_AFTER: Duration = Duration::from_millis(250);

pub struct View {
    /// When egui wants a frame that no event will bring, as for a tooltip.
    pub next_repaint: Option<Instant>,
    /// Made for the first character.
    stage: Option<Picture>,
    skinning: GpuSkinning,
    painter: Painter,
    input: egui_winit::State,
    title: String,
    last_frame: Instant,
    screen: Screen,
}

impl View {
    pub fn new(screen: Screen, context: &egui::Context, skinning: GpuSkinning) -> Self {
        let largest_texture = screen.gpu.device.limits().max_texture_dimension_2d as usize;
        let scale = screen.window.scale_factor() as f32;
        let mut painter = Painter::new(&screen.gpu, screen.format());
        if context.cumulative_pass_nr() > 0 {
            painter.take_over(context);
        }
        panels::theme::apply(context);
        screen.window.request_redraw();
        Self {
            next_repaint: None,
            stage: None,
            input: egui_winit::State::new(
                context.clone(),
                ViewportId::ROOT,
                &screen.window,
                Some(scale),
                None,
                Some(largest_texture),
            ),
            title: String::new(),
            last_frame: Instant::now(),
            skinning,
            painter,
            screen,
        }
    }

    pub fn has_lost_its_device(&self) -> bool {
        self.screen.gpu.is_lost()
    }

    /// Whether the window shows nothing new, so that the user can be asked nothing.
    pub fn is_failing(&self) -> bool {
        self.screen.is_failing
    }

    pub fn into_window(self) -> Arc<Window> {
        self.screen.window
    }

    pub fn redraw(&self) {
        self.screen.window.request_redraw();
    }

    pub fn take_input(&mut self, event: &WindowEvent) {
        if self
            .input
            .on_window_event(&self.screen.window, event)
            .repaint
        {
            self.redraw();
        }
    }

    /// Shows how far the first file has loaded. Gives whether the user wants to quit.
    pub fn draw_loading(&mut self, status: &Status) -> bool {
        let Some(frame) = self.next_frame() else {
            return false;
        };
        let output = self.run(|ui| panels::loading(ui, status));
        let context = self.input.egui_ctx();
        self.painter.paint(
            context,
            output,
            &frame.texture.create_view(&Default::default()),
        );
        self.screen.present(frame);
        context.input(|input| input.key_pressed(egui::Key::Escape))
    }

    pub fn draw(&mut self, state: &mut State, panels: &mut Panels) -> Result<()> {
        let Some(frame) = self.next_frame() else {
            return Ok(());
        };
        let mut stage = match self.stage.take() {
            Some(stage) => stage,
            None => {
                let stage =
                    Picture::new(&self.screen.gpu, &mut self.painter, state, self.skinning)?;
                panels.picture = stage.picture;
                state.files.chooser.set_parent(&self.screen.window);
                self.last_frame = Instant::now();
                stage
            }
        };
        let started = Instant::now();
        // Before the input, so that the time spent paused is not played when the input resumes.
        let played = state
            .advance((started - std::mem::replace(&mut self.last_frame, started)).as_secs_f32());
        let output = self.run(|ui| panels.show(ui, state));
        if self.title != state.title() {
            self.title = state.title();
            self.screen.window.set_title(&self.title);
        }
        if let Err(error) = stage.draw(&mut self.painter, state, output.pixels_per_point, played) {
            state.report(&error);
        }
        self.stage = Some(stage);
        self.painter.paint(
            self.input.egui_ctx(),
            output,
            &frame.texture.create_view(&Default::default()),
        );
        state.frame_times.note_work(started.elapsed().as_secs_f32());
        self.screen.present(frame);
        #[cfg(target_family = "wasm")]
        super::page::tell_of_frame(state);
        Ok(())
    }

    fn next_frame(&mut self) -> Option<sinew::wgpu::SurfaceTexture> {
        let frame = self.screen.next_frame();
        if self.screen.is_failing {
            self.next_repaint = Some(Instant::now() + RETRY_AFTER);
        }
        frame
    }

    fn run(&mut self, widgets: impl FnMut(&mut egui::Ui)) -> egui::FullOutput {
        let window = &self.screen.window;
        let context = self.input.egui_ctx().clone();
        let started = Instant::now();
        let mut output = context.run_ui(self.input.take_egui_input(window), widgets);
        #[cfg(target_family = "wasm")]
        super::page::copy_text(&output.platform_output);
        self.input
            .handle_platform_output(window, std::mem::take(&mut output.platform_output));
        let root = output.viewport_output.get(&ViewportId::ROOT);
        self.next_repaint = root.and_then(|root| started.checked_add(root.repaint_delay));
        output
    }
}
