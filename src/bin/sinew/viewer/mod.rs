//! `sinew [FILE]`: the character in a window.
//!
//! [`state::State`] and the [`panels`] that edit it know nothing of the GPU. A [`view::View`] runs
//! them in a window, and a [`picture::Picture`] draws what they ask for.

mod annotations;
mod application;
mod arrival;
mod chooser;
mod comparison;
mod display;
mod document;
mod driving;
mod files;
mod graph;
mod job;
mod mixing;
mod motion;
mod orbit;
#[cfg(target_family = "wasm")]
mod page;
mod panels;
mod picture;
mod playhead;
mod posing;
mod purpose;
mod rig;
mod screen;
mod state;
#[cfg(test)]
mod tests;
mod view;
mod watch;
mod work;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use application::Application;
use document::Document;
use job::Job;
use sinew::import::printable;
use state::State;
use winit::event_loop::EventLoop;

use crate::commands::render;
use crate::host;
use crate::host::output;
use crate::host::progress::Progress;
use crate::inputs::input::Input;
use crate::inputs::subject::Subject;
use crate::stage::crowd::Formation;
use crate::stage::scene::Drawing;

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

pub fn run(arguments: Arguments) -> Result<()> {
    let Ok(event_loop) = EventLoop::new() else {
        return arguments.write_gif();
    };
    let context = host::egui_context();
    let proxy = event_loop.create_proxy();
    // Other threads wake the window through this. Later repaints are left to `about_to_wait`.
    context.set_request_repaint_callback(move |request| {
        if request.delay.is_zero() {
            let _ = proxy.send_event(());
        }
    });
    let input = arguments.input.clone();
    let label = printable(format!("Loading {}", arguments.input.stem()));
    let loading = Job::start(label, &context, |progress| Document::open(input, progress));
    Application::run(event_loop, arguments, context, loading)
}

impl Arguments {
    fn clip(&self, character: &Subject) -> Result<Option<usize>> {
        self.clip
            .as_deref()
            .map(|wanted| character.clip_index(wanted))
            .transpose()
    }

    /// What stands in for the window where there is no display.
    fn write_gif(&self) -> Result<()> {
        let character = self.input.load()?;
        let take = render::Take {
            clip: self.clip(&character)?,
            look: render::Look {
                drawing: self.drawing,
                ..Default::default()
            },
            size: render::GIF_SIZE,
            ..Default::default()
        };
        ensure!(
            self.graph.is_none(),
            "there is no display to play the graph on; `sinew check FILE --graph JSON` needs none"
        );
        let path = host::unused_name(&self.input.stem(), "gif")?;
        output::report("note", "there is no display, so a GIF is being rendered");
        render::write_gif(&character, &take, &path, &Progress::in_terminal())?;
        let path = printable(path.to_string_lossy());
        output::print(format_args!(
            "There is no display, so the animation is in {path}"
        ))
    }

    /// The viewer as the command line asks for it.
    fn first_state(&self, document: Document, context: &egui::Context) -> Result<State> {
        if let Some(retarget_error) = document
            .rigs
            .iter()
            .find_map(|rig| rig.retarget_error.as_ref())
        {
            bail!("{retarget_error}");
        }
        let character = &document.character;
        for warning in &character.warnings {
            output::report("warning", printable(warning));
        }
        let clip = self.clip(character)?;
        let crowd = self
            .drawing
            .crowd
            .map(|count| Formation::new(&character.model, count, clip))
            .transpose()?;
        output::print(CONTROLS)?;

        let mut state = State::new(document, context);
        if clip.is_some() {
            state.play_clip(clip);
        }
        state.show_crowd(crowd);
        if self.graph.is_some() {
            state.open_graph(self.graph.clone())?;
        } else if clip.is_none() && state.crowd.is_none() {
            state.take_graph(None);
        }
        for warning in state
            .player()
            .iter()
            .flat_map(|player| &player.shown.warnings)
        {
            output::report("warning", warning);
        }
        Ok(state)
    }
}
