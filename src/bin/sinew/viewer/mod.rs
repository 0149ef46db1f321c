//! `sinew [FILE]`: the character in a window.
//!
//! [`state::State`] and the [`panels`] that edit it know nothing of the GPU. A [`view::View`] runs
//! them in a window, and a [`stage::Stage`] draws what they ask for.

mod annotations;
mod document;
mod files;
mod graph;
mod mixing;
mod motion;
mod orbit;
mod panels;
mod playhead;
mod posing;
mod screen;
mod stage;
mod state;
#[cfg(test)]
mod tests;
mod view;
mod watch;

use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use anyhow::{Result, ensure};
use document::Document;
use sinew::import::printable;
use state::State;
use view::View;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::crowd::Formation;
use crate::input::Input;
use crate::scene::{Drawing, GpuSkinning};
use crate::{output, render};

const CONTROLS: &str = "drag: orbit   right-drag: pan   wheel: zoom   F: frame   \
Space: pause   N, P: next, previous clip   H: all keys   Esc: quit";

#[derive(clap::Args)]
#[group(id = "viewer")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The clip to start with, by name or index
    #[arg(long)]
    clip: Option<String>,
    /// Play a graph file, and reload it whenever it is saved
    #[arg(long, value_name = "JSON", conflicts_with_all = ["clip", "crowd"])]
    graph: Option<PathBuf>,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { input, drawing, .. } = arguments;
    let read_at = SystemTime::now();
    let character = input.load()?;
    let clip = arguments
        .clip
        .as_deref()
        .map(|wanted| character.clip_index(wanted))
        .transpose()?;
    let Ok(event_loop) = EventLoop::new() else {
        ensure!(
            arguments.graph.is_none(),
            "there is no display to play the graph on; `sinew check FILE --graph JSON` needs none"
        );
        let path = output::unused_name(&input.stem(), "gif");
        let look = render::Look {
            drawing: *drawing,
            ..Default::default()
        };
        render::write_gif(&character, clip, &look, render::GIF_SIZE, &path)?;
        let path = printable(std::path::absolute(path)?.to_string_lossy());
        return output::print(format_args!(
            "There is no display, so the animation is in {path}"
        ));
    };
    let crowd = drawing
        .crowd
        .map(|count| Formation::new(&character.model, count, clip))
        .transpose()?;
    output::print(CONTROLS)?;

    let (context, proxy) = (egui::Context::default(), event_loop.create_proxy());
    // Other threads wake the window through this. Later repaints are left to `about_to_wait`.
    context.set_request_repaint_callback(move |request| {
        if request.delay.is_zero() {
            let _ = proxy.send_event(());
        }
    });
    let mut state = State::new(Document::new(input.clone(), character, read_at), &context);
    if clip.is_some() {
        state.play_clip(clip);
    }
    state.show_crowd(crowd);
    if let Some(path) = &arguments.graph {
        state.open_graph(path.clone())?;
    }
    for warning in state
        .player()
        .iter()
        .flat_map(|player| &player.shown.warnings)
    {
        output::report("warning", warning);
    }
    let mut application = Application {
        context,
        state,
        skinning: drawing.skinning,
        view: None,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut application)?;
    application.outcome
}

struct Application {
    context: egui::Context,
    state: State,
    skinning: GpuSkinning,
    view: Option<View>,
    outcome: Result<()>,
}

impl Application {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.view.is_none() {
            let opened = View::open(event_loop, &self.context, &self.state, self.skinning)
                .map(|view| self.view = Some(view));
            self.stop_on_error(event_loop, opened);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.view.iter().for_each(View::redraw);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(view) = &mut self.view else { return };
        let handled = view.handle(&mut self.state, &event);
        self.stop_on_error(event_loop, handled);
        if self.state.quitting {
            event_loop.exit();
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
