//! The viewer's widgets, and their layout.

mod clips;
mod curves;
mod graph;
mod joints;
mod keys;
mod menu;
mod mix;
mod motion;
mod problems;
mod skin;
pub mod theme;
mod timeline;
mod viewport;

use egui::{CentralPanel, Frame, Panel, Ui};

use super::files::Purpose;
use super::state::State;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Clips,
    Joints,
    Skin,
    Mix,
    Motion,
    Problems,
    Graph,
}

/// What the widgets remember between frames.
#[derive(Default)]
pub struct Panels {
    picture: egui::TextureId,
    tab: Tab,
    clips: clips::ClipList,
    joints: joints::JointTree,
    curves: curves::Curves,
    graph: graph::Controls,
    viewport: viewport::Viewport,
    help: bool,
    /// Whether a text field or a menu had the keys last frame. Esc has already left it by now.
    keys_taken: bool,
}

impl Panels {
    /// `picture` is shown as the viewport.
    pub fn new(picture: egui::TextureId) -> Self {
        Self {
            picture,
            ..Default::default()
        }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        for file in ui.input_mut(|input| std::mem::take(&mut input.raw.dropped_files)) {
            state.take_file(file.path().to_owned(), Purpose::Dropped);
        }
        state.poll_files();
        if std::mem::take(&mut state.wants_graph_tab) {
            self.tab = Tab::Graph;
        } else if self.tab == Tab::Graph && state.graph.is_none() {
            self.tab = Tab::Clips;
        }
        if !self.keys_taken {
            keys::obey(ui, state, &mut self.help);
        }
        let frame = Frame::new().fill(theme::PANEL).inner_margin(8);
        Panel::top("menu")
            .frame(frame.inner_margin(egui::vec2(8.0, 4.0)))
            .show(ui, |ui| menu::show(ui, state, &mut self.help));
        if state.clip.is_some() {
            Panel::bottom("timeline")
                .frame(frame)
                .show(ui, |ui| timeline::show(ui, state, &mut self.curves));
        } else if state.player().is_some() {
            Panel::bottom("recording")
                .frame(frame)
                .show(ui, |ui| graph::recording(ui, state));
        }
        Panel::right("inspector")
            .frame(frame)
            .resizable(false)
            .exact_size(if state.graph.is_some() { 364.0 } else { 316.0 })
            .show(ui, |ui| self.inspector(ui, state));
        if self.tab == Tab::Graph && state.player().is_some() {
            Panel::left("diagrams")
                .frame(frame)
                .resizable(true)
                .default_size(440.0)
                .show(ui, |ui| graph::diagrams(ui, state));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            self.viewport
                .show(ui, state, self.picture, self.tab == Tab::Skin)
        });
        keys::help(ui, &mut self.help);
        self.keys_taken = ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx());
        if state.is_moving() {
            ui.ctx().request_repaint();
        }
    }

    fn inspector(&mut self, ui: &mut Ui, state: &mut State) {
        let problems = match state.document.problems.len() {
            0 => "Problems".to_owned(),
            count => format!("Problems {count}"),
        };
        let mut tabs = vec![
            (Tab::Clips, "Clips"),
            (Tab::Joints, "Joints"),
            (Tab::Skin, "Skin"),
            (Tab::Mix, "Mix"),
            (Tab::Motion, "Motion"),
            (Tab::Problems, &problems),
        ];
        tabs.extend(state.graph.is_some().then_some((Tab::Graph, "Graph")));
        ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            if theme::choice(ui, &mut self.tab, &tabs)
                && self.tab == Tab::Graph
                && state.clip.is_some()
            {
                state.show_graph();
            }
        });
        ui.separator();
        ui.push_id(self.tab as u8, |ui| {
            let page = match self.tab {
                Tab::Clips => return self.clips.show(ui, state),
                Tab::Joints => return self.joints.show(ui, state),
                Tab::Graph => return self.graph.show(ui, state),
                Tab::Skin => skin::show,
                Tab::Mix => mix::show,
                Tab::Motion => motion::show,
                Tab::Problems => problems::show,
            };
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| page(ui, state));
        });
    }
}
