//! The viewer's widgets, and their layout.

mod browser;
mod clips;
mod compare;
mod cues;
mod curves;
mod dialogs;
mod drive;
mod edit;
mod face;
mod graph;
mod joints;
mod keys;
mod labels;
mod matching;
mod menu;
mod mix;
mod motion;
mod problems;
mod retarget;
mod skin;
mod strip;
pub mod theme;
mod timeline;
mod viewport;

use egui::{CentralPanel, Frame, Panel, Ui};

use super::job::Status;
use super::state::State;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Clips,
    Edit,
    Joints,
    Skin,
    Face,
    Problems,
    Graph,
    Mix,
    Motion,
    Drive,
    Compare,
    Retarget,
}

/// The tabs that wait in a menu.
const MORE: [(Tab, &str); 6] = [
    (Tab::Face, "Face"),
    (Tab::Mix, "Mix"),
    (Tab::Motion, "Motion"),
    (Tab::Drive, "Drive"),
    (Tab::Compare, "Compare"),
    (Tab::Retarget, "Retarget"),
];

/// The whole window, until there is a character to show.
pub fn loading(ui: &mut Ui, status: &Status) {
    CentralPanel::default().show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.add_space(0.45 * ui.available_height());
            menu::progress(ui, status, 320.0);
        });
    });
}

/// What the widgets remember between frames.
#[derive(Default)]
pub struct Panels {
    /// It is shown as the viewport.
    pub picture: egui::TextureId,
    tab: Tab,
    clips: clips::ClipList,
    joints: joints::JointTree,
    skin: skin::Skin,
    retarget: retarget::BoneTable,
    browser: browser::Browser,
    lane: cues::Lane,
    curves: curves::Curves,
    graph: graph::Controls,
    viewport: viewport::Viewport,
    help: bool,
    /// Whether a text field or a menu had the keys last frame. Esc has already left it by now.
    keys_taken: bool,
}

impl Panels {
    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        #[cfg(not(target_family = "wasm"))]
        state.take_files(
            ui.input_mut(|input| {
                input
                    .raw
                    .dropped_files
                    .drain(..)
                    .map(|file| file.path().to_owned())
                    .collect()
            }),
            super::purpose::Purpose::Dropped,
        );
        state.poll_files();
        if std::mem::take(&mut state.wants_graph_tab) {
            self.tab = Tab::Graph;
        } else if (self.tab == Tab::Graph && state.graph.is_none())
            || (self.tab == Tab::Face && !face::applies(state))
        {
            self.tab = Tab::Clips;
        }
        // Before the keys, so that the Esc that opens a dialog does not also close it.
        let in_dialog = dialogs::show(ui, state) | self.browser.show(ui, state);
        if !self.keys_taken && !in_dialog {
            keys::obey(ui, state, &mut self.help);
        }
        let frame = Frame::new().fill(theme::PANEL).inner_margin(8);
        Panel::top("menu")
            .frame(frame.inner_margin(egui::vec2(8.0, 4.0)))
            .show(ui, |ui| menu::show(ui, state, &mut self.help));
        if state.clip.is_some() {
            Panel::bottom("timeline").frame(frame).show(ui, |ui| {
                timeline::show(ui, state, &mut self.curves, |ui, state| {
                    self.lane.show(ui, state, self.tab == Tab::Edit)
                })
            });
        } else if state.driver().is_some() {
            Panel::bottom("drive")
                .frame(frame)
                .show(ui, |ui| drive::recording(ui, state));
        } else if state.player().is_some() {
            Panel::bottom("recording")
                .frame(frame)
                .show(ui, |ui| graph::recording(ui, state));
        }
        Panel::right("inspector")
            .frame(frame)
            .resizable(false)
            .exact_size(if state.graph.is_some() { 388.0 } else { 340.0 })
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
        if !ui.ctx().text_edit_focused()
            && !state.wants_cue_name
            && !ui.input(|input| input.pointer.any_down())
        {
            state.commit_work();
        }
        if state.is_moving() {
            ui.ctx().request_repaint();
        }
    }

    fn tabs(&mut self, ui: &mut Ui, state: &mut State) {
        let problems = match state.document.problems.len() + state.document.findings.len() {
            0 => "Problems".to_owned(),
            count => format!("Problems {count}"),
        };
        let mut tabs = vec![
            (Tab::Clips, "Clips"),
            (Tab::Edit, "Edit"),
            (Tab::Joints, "Joints"),
            (Tab::Skin, "Skin"),
            (Tab::Problems, &problems),
        ];
        tabs.extend(state.graph.is_some().then_some((Tab::Graph, "Graph")));
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            ui.spacing_mut().item_spacing.x = 2.0;
            if theme::choice(ui, &mut self.tab, &tabs)
                && self.tab == Tab::Graph
                && state.clip.is_some()
            {
                state.show_graph();
            }
            let open = MORE.iter().find(|(tab, _)| *tab == self.tab);
            let more = ui.selectable_label(
                open.is_some(),
                format!("{}    ", open.map_or("More", |(_, label)| label)),
            );
            let more = theme::named(more, "More");
            theme::triangle(
                ui,
                &more,
                more.rect.right_center() - egui::vec2(9.0, 0.0),
                true,
            );
            egui::Popup::menu(&more).show(|ui| {
                for (tab, label) in MORE
                    .into_iter()
                    .filter(|&(tab, _)| tab != Tab::Face || face::applies(state))
                {
                    ui.selectable_value(&mut self.tab, tab, label);
                }
            });
        });
        if self.tab != Tab::Edit || state.cue.is_none() {
            state.cue = None;
            state.wants_cue_name = false;
        }
        state.show_mapping(self.tab == Tab::Retarget);
        state.show_driving(self.tab == Tab::Drive, ui.ctx());
    }

    fn inspector(&mut self, ui: &mut Ui, state: &mut State) {
        self.tabs(ui, state);
        ui.separator();
        ui.push_id(self.tab as u8, |ui| {
            let page: &mut dyn FnMut(&mut Ui, &mut State) = match self.tab {
                Tab::Clips => return self.clips.show(ui, state),
                Tab::Joints => return self.joints.show(ui, state),
                Tab::Graph => return self.graph.show(ui, state),
                Tab::Retarget => return self.retarget.show(ui, state),
                Tab::Skin => &mut |ui, state| self.skin.show(ui, state),
                Tab::Face => &mut face::show,
                Tab::Edit => &mut edit::show,
                Tab::Mix => &mut mix::show,
                Tab::Motion => &mut motion::show,
                Tab::Drive => &mut drive::show,
                Tab::Compare => &mut compare::show,
                Tab::Problems => &mut problems::show,
            };
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| page(ui, state));
        });
    }
}
