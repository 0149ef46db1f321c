//! `sinew [FILE]`: the character in a window.

mod orbit;
mod screen;
mod view;

use anyhow::Result;
use view::View;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use crate::character::Character;
use crate::input::Input;
use crate::scene::Drawing;
use crate::{output, render};

#[derive(clap::Args)]
#[group(id = "viewer")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The clip to start with, by name or index
    #[arg(long)]
    clip: Option<String>,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let character = arguments.input.load()?;
    let clip = arguments
        .clip
        .as_deref()
        .map(|wanted| character.clip_index(wanted))
        .transpose()?;
    let name = arguments.input.stem();
    let Ok(event_loop) = EventLoop::new() else {
        let path = output::unused_name(&name, "gif");
        render::write_gif(&character, clip, arguments.drawing, render::GIF_SIZE, &path)?;
        let path = output::printable(&std::path::absolute(path)?.to_string_lossy());
        return output::print(format_args!(
            "There is no display, so the animation is in {path}"
        ));
    };
    output::print(view::CONTROLS)?;
    let mut application = Application {
        character,
        name,
        clip,
        drawing: arguments.drawing,
        view: None,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut application)?;
    application.outcome
}

struct Application {
    character: Character,
    name: String,
    clip: Option<usize>,
    drawing: Drawing,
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
            let opened = View::open(
                event_loop,
                &self.character,
                &self.name,
                self.clip,
                self.drawing,
            )
            .map(|view| self.view = Some(view));
            self.stop_on_error(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let handled = self
            .view
            .as_mut()
            .map_or(Ok(()), |view| view.handle(event_loop, event));
        self.stop_on_error(event_loop, handled);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the display is still open.
        self.view = None;
    }
}
