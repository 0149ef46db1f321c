//! Opening a graph file, and showing it in place of a clip.

use std::path::PathBuf;

use anyhow::Result;
use sinew::Animator;

use super::{Base, State};
use crate::viewer::graph::{GraphPlayer, OpenGraph};

impl State {
    /// A file that does not build stays open, so that saving it again is all that mending it takes. One that is open
    /// already carries on. `None` stands for the graph that the character's file holds.
    pub fn open_graph(&mut self, path: Option<PathBuf>) -> Result<()> {
        let is_open = self.graph.as_ref().is_some_and(|graph| graph.path == path);
        if !is_open {
            self.graph = Some(OpenGraph::new(path, self.files.context().clone()));
        }
        self.wants_graph_tab = true;
        self.reload_graph()?;
        if is_open {
            self.notify("Reloaded the graph", false);
        }
        if !is_open || self.clip.is_some() {
            self.show_graph();
        }
        Ok(())
    }

    /// Opens this file, or else any graph that a character without one holds.
    pub fn take_graph(&mut self, path: Option<PathBuf>) {
        let has_own = self.graph.is_none() && self.document.character.held_graph().is_some();
        if (path.is_some() || has_own)
            && let Err(error) = self.open_graph(path)
        {
            self.report(&error);
        }
    }

    pub fn show_graph(&mut self) {
        if self.graph.is_some() {
            self.crowd = None;
            self.play_clip(None);
        }
    }

    pub(super) fn reload_graph(&mut self) -> Result<()> {
        let character = &self.document.character;
        self.graph
            .as_mut()
            .map_or(Ok(()), |file| file.reload(character))
    }

    /// For a new model, which the graph that has been playing may not fit.
    pub(super) fn rebuild_graph(&mut self) {
        if let Err(error) = self.reload_graph() {
            self.report(&error);
            self.graph.iter_mut().for_each(|file| file.player = None);
        }
    }

    pub(super) fn poll_graph(&mut self) {
        if self
            .graph
            .as_ref()
            .is_some_and(|file| file.watch.take_change())
        {
            match self.reload_graph() {
                Ok(()) if self.player().is_some_and(|player| !player.is_live()) => {
                    self.notify("Reloaded the graph. The recording shows the old one until you change something", false);
                }
                Ok(()) => self.notify("Reloaded the graph", false),
                Err(error) => self.report(&error.context("not reloaded")),
            }
        }
    }

    /// The graph's player, if that is what moves the character.
    pub fn player(&self) -> Option<&GraphPlayer> {
        self.graph
            .as_ref()?
            .player
            .as_ref()
            .filter(|_| self.shows_graph())
    }

    fn shows_graph(&self) -> bool {
        self.clip.is_none() && self.driver().is_none()
    }

    pub fn player_mut(&mut self) -> Option<&mut GraphPlayer> {
        let is_shown = self.shows_graph();
        self.graph.as_mut()?.player.as_mut().filter(|_| is_shown)
    }

    /// Calls the graph's animator, as a game would.
    pub fn steer(&mut self, call: impl FnOnce(&mut Animator) -> Result<(), sinew::Error>) {
        self.base = Base::Animated;
        if let Some(Err(error)) = self.player_mut().map(|player| player.steer(call)) {
            self.report(&error.into());
        }
    }

    /// Pauses at a moment of the graph's recording.
    pub fn scrub_graph(&mut self, time: f64) {
        self.playhead.playing = false;
        if let Some(player) = self.player_mut() {
            player.scrub(time);
        }
    }
}
