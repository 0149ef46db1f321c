//! The event loop: a window that shows the first file's progress, and then the viewer.

use std::time::{Duration, Instant};

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::Arguments;
use super::document::Document;
use super::job::Job;
use super::state::{Leaving, State};
use super::view::View;
use crate::output;

/// A file that loads or fails this soon needs no window for its progress.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct Application<'a> {
    arguments: &'a Arguments,
    context: egui::Context,
    loading: Job<Document>,
    /// None until that has ended.
    state: Option<State>,
    view: Option<View>,
    outcome: Result<()>,
}

impl<'a> Application<'a> {
    pub fn run(
        event_loop: EventLoop<()>,
        arguments: &'a Arguments,
        context: egui::Context,
        loading: Job<Document>,
    ) -> Result<()> {
        let mut application = Self {
            arguments,
            context,
            loading,
            state: None,
            view: None,
            outcome: Ok(()),
        };
        application.finish_loading(PATIENCE)?;
        event_loop.run_app(&mut application)?;
        std::mem::replace(&mut application.outcome, Ok(()))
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
        let Some(view) = &mut self.view else {
            return Ok(false);
        };
        match (event, &mut self.state) {
            (WindowEvent::Destroyed, _) | (WindowEvent::CloseRequested, None) => return Ok(true),
            (WindowEvent::CloseRequested, Some(state)) => state.leave(Leaving::Quit),
            (WindowEvent::RedrawRequested, None) => {
                return view.draw_loading(&self.loading.status());
            }
            (WindowEvent::RedrawRequested, Some(state)) => view.draw(state)?,
            _ => view.take_input(event),
        }
        Ok(self.state.as_ref().is_some_and(|state| state.quitting))
    }

    fn stop_if(&mut self, event_loop: &ActiveEventLoop, wants_to_quit: Result<bool>) {
        if !matches!(wants_to_quit, Ok(false)) {
            self.outcome = wants_to_quit.map(drop);
            event_loop.exit();
        }
    }
}

impl Drop for Application<'_> {
    /// However the viewer ends, its edits can be made again.
    fn drop(&mut self) {
        if let Some(line) = self.state.as_ref().and_then(State::line_for_unsaved_edits) {
            output::report(
                "warning",
                format_args!("the edits were not exported. This makes them again:\n{line}"),
            );
        }
    }
}

impl ApplicationHandler for Application<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.view.is_none() {
            let opened = View::open(event_loop, &self.context, self.arguments.drawing.skinning);
            let opened = opened.map(|view| self.view = Some(view));
            self.stop_if(event_loop, opened.map(|()| false));
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.view.iter().for_each(View::redraw);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        // A window that was destroyed may still have a frame due.
        if !event_loop.exiting() {
            let wants_to_quit = self.handle(&event);
            self.stop_if(event_loop, wants_to_quit);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(view) = &mut self.view else { return };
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
        self.view = None;
    }
}
