//! Playing a graph file: reading it, reloading it, recording what it does and laying out its machines.

mod layout;
mod loaded;
mod player;

use std::path::PathBuf;

use anyhow::{Context, Result};
pub use layout::{Diagram, Role};
pub use loaded::LoadedGraph;
pub use player::{GraphPlayer, LogEntry, RECORDED_SECONDS};
use sinew::import::printable;
use web_time::SystemTime;

use super::watch::Watch;
use crate::host;
use crate::inputs::subject::Subject;

/// The graph file that is open.
pub struct OpenGraph {
    /// None for the one that the character's file holds.
    pub path: Option<PathBuf>,
    /// It and those that it includes, as far as they are known.
    pub files: Vec<PathBuf>,
    /// None while the file has never built for the character as it is now.
    pub player: Option<GraphPlayer>,
    /// Why the file, as last saved, does not build.
    pub error: Option<String>,
    pub watch: Watch,
    context: egui::Context,
}

impl OpenGraph {
    /// Starts to watch the file, without reading it.
    pub fn new(path: Option<PathBuf>, context: egui::Context) -> Self {
        let files = Vec::from_iter(path.clone());
        Self {
            watch: Watch::new(files.clone(), SystemTime::now(), context.clone()),
            path,
            files,
            player: None,
            error: None,
            context,
        }
    }

    /// Carries the playback over. If the file does not build, the last graph that did plays on.
    pub fn reload(&mut self, character: &Subject) -> Result<()> {
        let read_at = SystemTime::now();
        let file = match &self.path {
            Some(path) => host::load_graph(path),
            None => character
                .held_graph()
                .context("the character's file no longer holds a graph")?,
        };
        if let Ok(file) = &file
            && file.files != self.files
        {
            self.files.clone_from(&file.files);
            self.watch = Watch::new(self.files.clone(), read_at, self.context.clone());
        }
        let definition = file.and_then(|file| character.definition(&file));
        self.error = definition.as_ref().err().map(printable);
        let name = self
            .path
            .as_ref()
            .map_or("the file's own graph".to_owned(), |path| {
                path.display().to_string()
            });
        let loaded = LoadedGraph::new(definition.context(name)?);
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
