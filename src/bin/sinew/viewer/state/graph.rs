//! Building the graph as it is edited, following its file, and showing it in place of a clip.

use anyhow::Context;
use sinew::documents::GraphFile;
use sinew::import::printable;
use sinew::{Animator, CharacterDef};

use super::{Base, State};
use crate::sources::{GraphText, is_blank};
use crate::viewer::graph::{GraphPlayer, LoadedGraph, editing};
use crate::viewer::saving::OpenFile;

impl State {
    /// Changes the graph or the rig's set-up. What plays carries on.
    pub fn set_graph(&mut self, graph: GraphFile) {
        if graph != self.work.graph {
            self.work.graph = graph;
            self.notice.take_if(|notice| !notice.is_error);
            self.build_graph();
            self.files.wake();
        }
    }

    /// For when the clips or the character have changed.
    pub(super) fn rebuild_graph(&mut self) {
        self.tried_graph = None;
        self.build_graph();
    }

    /// If it does not build, the last graph that did plays on.
    pub(super) fn build_graph(&mut self) {
        let played = editing::without_positions(&self.work.graph);
        if self.tried_graph.as_ref() == Some(&played) {
            return;
        }
        let built = (!is_blank(&played)).then(|| self.document.definition(&played));
        (self.tried_graph, self.graph_fault) = (Some(played), None);
        match built {
            Some(Ok(definition)) => {
                self.avatar = definition.avatar();
                let loaded = LoadedGraph::new(definition);
                if (self.graph.as_mut()).is_none_or(|player| player.switch_to(&loaded).is_err()) {
                    self.graph = Some(GraphPlayer::new(loaded));
                }
            }
            Some(Err(fault)) => self.graph_fault = Some(fault),
            None if self.graph.take().is_some() => {
                self.avatar = self.document.character.import.avatar();
                if self.shows_graph() {
                    self.play_clip(self.document.character.default_clip_index());
                }
            }
            None => {}
        }
    }

    /// Of the last graph that built.
    pub fn definition(&self) -> Option<&CharacterDef> {
        Some(&self.graph.as_ref()?.latest.definition)
    }

    /// A graph file that was read, or a new version of the open one. It asks before it replaces unsaved work.
    pub(super) fn offer_graph(&mut self, text: GraphText) {
        let open = self
            .file
            .as_ref()
            .filter(|file| file.text.path == text.path);
        let is_at_stake = match open {
            Some(file) if file.text.bytes == text.bytes => return self.take_includes(text),
            Some(file) if file.is_document() => self.contents() != self.saved.contents,
            _ => self.work.graph != self.saved.contents.graph,
        };
        if is_at_stake {
            self.conflict = Some(text);
        } else {
            self.take_graph(text);
        }
    }

    /// Only what the file includes can have changed.
    fn take_includes(&mut self, text: GraphText) {
        let had_error = self.file.as_ref().is_some_and(|file| file.error.is_some())
            || self.notice.as_ref().is_some_and(|notice| notice.is_error);
        let is_foreign = self.file.as_ref().is_some_and(|file| file.is_foreign);
        let included = text.graph.included.clone();
        self.file = Some(OpenFile::new(text, is_foreign, self.files.context()));
        if had_error || included != self.saved.contents.graph.included {
            self.history
                .rewrite(|work| work.graph.included = included.clone());
            (self.work.graph.included, self.saved.contents.graph.included) =
                (included.clone(), included);
            self.build_graph();
            self.tell_of_graph();
        }
    }

    /// A file that does not build stays open, so that it can be mended here or in an editor.
    pub fn take_graph(&mut self, text: GraphText) {
        let open = self
            .file
            .as_ref()
            .filter(|file| file.text.path == text.path);
        if open.is_some_and(|file| !file.is_foreign) && text.sources.is_some() {
            return self.take_document(text);
        }
        let (is_new, is_foreign) = (open.is_none(), text.sources.is_some());
        self.saved.contents.graph = text.graph.clone();
        self.graph.take_if(|_| is_new);
        self.work.graph = text.graph.clone();
        self.rebuild_graph();
        self.file = Some(OpenFile::new(text, is_foreign, self.files.context()));
        if is_new {
            self.wants_graph_tab = true;
            self.show_graph();
            self.look_for_draft();
        }
        if !is_new || self.graph_fault.is_some() {
            self.tell_of_graph();
        }
    }

    pub(super) fn tell_of_graph(&mut self) {
        match &self.graph_fault {
            Some(fault) => self.notify(&format!("The graph does not build: {fault}"), true),
            None if self.player().is_some_and(|player| !player.is_live()) => self.notify(
                "Reloaded the graph. The recording shows the old one until you change something",
                false,
            ),
            None => self.notify("Reloaded the graph", false),
        }
    }

    /// Opens the Graph tab, if the character has come with more than a rig's set-up.
    pub fn show_any_graph(&mut self) {
        if !editing::layers(&self.work.graph).is_empty() {
            self.wants_graph_tab = true;
            self.show_graph();
        }
    }

    pub fn show_graph(&mut self) {
        if self.graph.is_some() {
            self.crowd = None;
            self.play_clip(None);
        }
    }

    pub(super) fn poll_file(&mut self) {
        let Some(file) = self.file.as_mut().filter(|file| file.watch.take_change()) else {
            return;
        };
        match GraphText::read(&file.text.path).context("not reloaded") {
            Ok(text) => self.offer_graph(text),
            Err(error) => {
                file.error = Some(printable(format!("{error:#}")));
                self.report(&error);
            }
        }
    }

    /// The graph's player, if that is what moves the character.
    pub fn player(&self) -> Option<&GraphPlayer> {
        self.graph.as_ref().filter(|_| self.shows_graph())
    }

    fn shows_graph(&self) -> bool {
        self.clip.is_none() && self.driver().is_none()
    }

    pub fn player_mut(&mut self) -> Option<&mut GraphPlayer> {
        let is_shown = self.shows_graph();
        self.graph.as_mut().filter(|_| is_shown)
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
