//! Playing a graph file: reading it, reloading it, recording what it does and laying out its machines.

mod layout;
mod loaded;
mod player;

use std::path::PathBuf;

use anyhow::{Context, Result};
pub use layout::{Diagram, Role};
pub use loaded::LoadedGraph;
pub use player::{GraphPlayer, LogEntry, RECORDED_SECONDS};
use sinew::Model;
use sinew::import::printable;
use web_time::SystemTime;

use super::watch::Watch;

/// The graph file that is open.
pub struct GraphFile {
    pub path: PathBuf,
    /// None while the file has never built for the character as it is now.
    pub player: Option<GraphPlayer>,
    /// Why the file, as last saved, does not build.
    pub error: Option<String>,
    pub watch: Watch,
}

impl GraphFile {
    /// Starts to watch the file, without reading it.
    pub fn new(path: PathBuf, context: egui::Context) -> Self {
        Self {
            watch: Watch::new(vec![path.clone()], SystemTime::now(), context),
            path,
            player: None,
            error: None,
        }
    }

    /// Carries the playback over. If the file does not build, the last graph that did plays on.
    pub fn reload(&mut self, model: &Model) -> Result<()> {
        let loaded = LoadedGraph::read(model, &self.path);
        self.error = loaded
            .as_ref()
            .err()
            .map(|error| printable(error.to_string()));
        let loaded = loaded.with_context(|| self.path.display().to_string())?;
        if self
            .player
            .as_mut()
            .is_none_or(|player| player.switch_to(&loaded).is_err())
        {
            self.player = Some(GraphPlayer::new(loaded));
        }
        Ok(())
    }
}
