//! The event loop: a window that shows the first file's progress, and then the viewer.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use anyhow::Result;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::arguments::Arguments;
use super::display::Display;
use super::document::Document;
use super::job::Job;
use super::panels::Panels;
use super::saving::Leaving;
use super::state::State;
use super::view::View;
use crate::host;
use crate::host::output;

/// A file that loads or fails this soon needs no window for its progress.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct Application {
    arguments: Arguments,
    context: egui::Context,
    loading: Job<Document>,
    /// None until that has ended.
    state: Option<State>,
    panels: Panels,
    display: Display,
    outcome: Result<()>,
}

impl Application {
    pub fn run(
        event_loop: EventLoop<()>,
        arguments: Arguments,
        context: egui::Context,
        loading: Job<Document>,
    ) -> Result<()> {
        let mut application = Self {
            display: Display::new(
                &context,
                arguments.drawing.skinning,
                event_loop.create_proxy(),
            ),
            arguments,
            context,
            loading,
            state: None,
            panels: Panels::default(),
            outcome: Ok(()),
        };
        application.finish_loading(PATIENCE)?;
        application.run_in(event_loop)
    }

    #[cfg(not(target_family = "wasm"))]
    fn run_in(mut self, event_loop: EventLoop<()>) -> Result<()> {
        event_loop.run_app(&mut self)?;
        std::mem::replace(&mut self.outcome, Ok(()))
    }

    /// Returns at once, and leaves the browser to run it.
    #[cfg(target_family = "wasm")]
    fn run_in(self, event_loop: EventLoop<()>) -> Result<()> {
        winit::platform::web::EventLoopExtWebSys::spawn_app(event_loop, self);
        Ok(())
    }

    fn finish_loading(&mut self, patience: Duration) -> Result<()> {
        if self.state.is_none()
            && let Some(document) = self.loading.finish(patience)
        {
            self.state = Some(self.arguments.first_state(document?, &self.context)?);
        }
        Ok(())
    }

    /// Gives whether to quit.
    fn handle(&mut self, event: &WindowEvent) -> Result<bool> {
        self.finish_loading(Duration::ZERO)?;
        let Some(view) = &mut self.display.view else {
            return Ok(false);
        };
        match (event, &mut self.state) {
            (WindowEvent::Destroyed, _) | (WindowEvent::CloseRequested, None) => return Ok(true),
            // The question is waiting and cannot be shown. Ending prints what makes the edits again.
            (WindowEvent::CloseRequested, Some(state))
                if view.is_failing() && state.leaving.is_some() =>
            {
                return Ok(true);
            }
            (WindowEvent::CloseRequested, Some(state)) => state.leave(Leaving::Quit),
            (WindowEvent::RedrawRequested, None) => {
                return Ok(view.draw_loading(&self.loading.status()));
            }
            (WindowEvent::RedrawRequested, Some(state)) => view.draw(state, &mut self.panels)?,
            _ => view.take_input(event),
        }
        Ok(self.state.as_ref().is_some_and(|state| state.quitting))
    }

    /// A device that goes in the middle of a frame makes that frame fail, or makes wgpu or egui panic.
    fn handle_despite_loss(&mut self, event: &WindowEvent) -> Result<bool> {
        self.display.update()?;
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.handle(event)));
        if !matches!(outcome, Ok(Ok(_)))
            && self
                .display
                .view
                .as_ref()
                .is_some_and(View::has_lost_its_device)
        {
            return self.display.update().map(|()| false);
        }
        outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))
    }

    fn stop_if(&mut self, event_loop: &ActiveEventLoop, wants_to_quit: Result<bool>) {
        if !matches!(wants_to_quit, Ok(false)) {
            self.outcome = wants_to_quit.map(drop);
            event_loop.exit();
        }
    }
}

impl Drop for Application {
    /// However the viewer ends, its edits can be made again.
    fn drop(&mut self) {
        if let Some(line) = self.state.as_ref().and_then(State::line_for_unsaved_edits) {
            output::report(
                "warning",
                format_args!("the work was not exported. This makes it again:\n{line}"),
            );
        }
    }
}

impl ApplicationHandler for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let opened = self.display.open(event_loop);
        self.stop_if(event_loop, opened.map(|()| false));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        let updated = self.display.update();
        self.stop_if(event_loop, updated.map(|()| false));
        self.display.view.iter().for_each(View::redraw);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        // A window that was destroyed may still have a frame due.
        if !event_loop.exiting() {
            let wants_to_quit = self.handle_despite_loss(&event);
            self.stop_if(event_loop, wants_to_quit);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(view) = &mut self.display.view else {
            return;
        };
        if view
            .next_repaint
            .take_if(|due| *due <= Instant::now())
            .is_some()
        {
            view.redraw();
        }
        event_loop.set_control_flow(
            view.next_repaint
                .map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
        );
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the display is still open.
        self.display.view = None;
        // Nothing waits for a page's outcome.
        if let (true, Err(error)) = (host::IS_PAGE, &self.outcome) {
            output::report("error", format_args!("{error:#}"));
        }
    }
}
