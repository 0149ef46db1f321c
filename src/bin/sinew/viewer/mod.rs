//! `sinew [FILE]`: the character in a window.
//!
//! [`state::State`] and the [`panels`] that edit it know nothing of the GPU. A [`view::View`] runs
//! them in a window, and a [`picture::Picture`] draws what they ask for.

mod annotations;
mod application;
mod arguments;
mod arrival;
mod chooser;
mod comparison;
mod display;
mod document;
mod drafts;
mod driving;
mod files;
mod graph;
mod job;
mod lighting;
mod mapping;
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
mod revision;
mod rig;
mod rig_sketch;
mod rigging;
mod saving;
mod screen;
mod state;
#[cfg(test)]
mod tests;
mod view;
mod watch;
mod work;

use anyhow::Result;
use application::Application;
pub use arguments::Arguments;
use document::Document;
use job::Job;
use sinew::import::printable;
use winit::event_loop::EventLoop;

use crate::host;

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
