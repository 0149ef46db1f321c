//! The window: events in, and frames out.

use std::time::Instant;

use anyhow::Result;
use egui::ViewportId;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::job::Status;
use super::panels::{self, Panels};
use super::screen::Screen;
use super::stage::Stage;
use super::state::State;
use crate::painter::Painter;
use crate::scene::GpuSkinning;

pub struct View {
    /// When egui wants a frame that no event will bring, as for a tooltip.
    pub next_repaint: Option<Instant>,
    /// Made for the first character.
    workspace: Option<(Stage, Panels)>,
    skinning: GpuSkinning,
    painter: Painter,
    input: egui_winit::State,
    title: String,
    last_frame: Instant,
    screen: Screen,
}

impl View {
    pub fn open(
        event_loop: &ActiveEventLoop,
        context: &egui::Context,
        skinning: GpuSkinning,
    ) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Sinew")
            .with_inner_size(LogicalSize::new(1280, 720));
        let screen = Screen::new(event_loop.create_window(attributes)?)?;
        let largest_texture = screen.gpu.device.limits().max_texture_dimension_2d as usize;
        let scale = screen.window.scale_factor() as f32;
        let painter = Painter::new(&screen.gpu, screen.format());
        panels::theme::apply(context);
        screen.window.request_redraw();
        Ok(Self {
            next_repaint: None,
            workspace: None,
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
        })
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
    pub fn draw_loading(&mut self, status: &Status) -> Result<bool> {
        let Some(frame) = self.screen.next_frame()? else {
            return Ok(false);
        };
        let output = self.run(|ui| panels::loading(ui, status));
        let context = self.input.egui_ctx();
        self.painter.paint(
            context,
            output,
            &frame.texture.create_view(&Default::default()),
        );
        self.screen.present(frame);
        Ok(context.input(|input| input.key_pressed(egui::Key::Escape)))
    }

    pub fn draw(&mut self, state: &mut State) -> Result<()> {
        let Some(frame) = self.screen.next_frame()? else {
            return Ok(());
        };
        let (mut stage, mut panels) = match self.workspace.take() {
            Some(workspace) => workspace,
            None => {
                let stage = Stage::new(&self.screen.gpu, &mut self.painter, state, self.skinning)?;
                let panels = Panels::new(stage.picture);
                self.last_frame = Instant::now();
                (stage, panels)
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
        self.workspace = Some((stage, panels));
        self.painter.paint(
            self.input.egui_ctx(),
            output,
            &frame.texture.create_view(&Default::default()),
        );
        state.frame_times.note_work(started.elapsed().as_secs_f32());
        self.screen.present(frame);
        Ok(())
    }

    fn run(&mut self, widgets: impl FnMut(&mut egui::Ui)) -> egui::FullOutput {
        let (window, context, started) = (
            &self.screen.window,
            self.input.egui_ctx().clone(),
            Instant::now(),
        );
        let mut output = context.run_ui(self.input.take_egui_input(window), widgets);
        self.input
            .handle_platform_output(window, std::mem::take(&mut output.platform_output));
        let root = output.viewport_output.get(&ViewportId::ROOT);
        self.next_repaint = root.and_then(|root| started.checked_add(root.repaint_delay));
        output
    }
}
