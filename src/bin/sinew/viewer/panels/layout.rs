//! The window's panels and tabs.

use egui::{CentralPanel, Frame, Panel, Ui};

use super::{
    browser, clips, compare, cues, curves, dialogs, drive, edit, face, graph, joints, keys, loops,
    materials, menu, mix, motion, problems, retarget, rig, skin, theme, timeline, viewport,
};
use crate::viewer::graph::Picking;
use crate::viewer::job::Status;
use crate::viewer::rigging::RigPart;
use crate::viewer::state::State;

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
    Rig,
    Loops,
    Materials,
}

/// The tabs that wait in a menu.
const MORE: [(Tab, &str); 10] = [
    (Tab::Joints, "Joints"),
    (Tab::Skin, "Skin"),
    (Tab::Materials, "Materials"),
    (Tab::Loops, "Loops"),
    (Tab::Face, "Face"),
    (Tab::Mix, "Mix"),
    (Tab::Motion, "Motion"),
    (Tab::Drive, "Drive"),
    (Tab::Compare, "Compare"),
    (Tab::Retarget, "Retarget"),
];

/// In points: the width of the tabs, and the least that is left for the picture as the window opens or narrows.
const TABS: f32 = 356.0;
const NARROWEST_PICTURE: f32 = 240.0;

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
    graph: graph::Editor,
    loops: loops::Loops,
    viewport: viewport::Viewport,
    folds: menu::Folds,
    /// How many side panels last had room.
    room: Option<u8>,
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
            crate::viewer::purpose::Purpose::Dropped,
        );
        state.poll_files();
        if std::mem::take(&mut state.wants_graph_tab) {
            self.tab = Tab::Graph;
        } else if self.tab == Tab::Face && !face::applies(state) {
            self.tab = Tab::Clips;
        }
        // Before the keys, so that the Esc that opens a dialog does not also close it.
        let in_dialog = dialogs::show(ui, state) | self.browser.show(ui, state);
        if !self.keys_taken && !in_dialog {
            keys::obey(ui, state, &mut self.folds.help);
        }
        let has_diagram = self.tab == Tab::Graph && graph::Editor::has_diagram(state);
        self.fold_to_fit(ui.available_width());
        let frame = Frame::new().fill(theme::PANEL).inner_margin(8);
        Panel::top("menu")
            .frame(frame.inner_margin(egui::vec2(8.0, 4.0)))
            .show(ui, |ui| menu::show(ui, state, &mut self.folds, has_diagram));
        if state.clip.is_some() {
            Panel::bottom("timeline").frame(frame).show(ui, |ui| {
                timeline::show(
                    ui,
                    state,
                    &mut self.curves,
                    self.loops.cuts(state),
                    |ui, state, ruler| self.lane.show(ui, state, ruler, self.tab == Tab::Edit),
                )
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
        if self.folds.tabs {
            Panel::right("inspector")
                .frame(frame)
                .resizable(false)
                .exact_size(TABS.min(ui.available_width()))
                .show(ui, |ui| self.inspector(ui, state));
        }
        self.follow_tab(ui, state);
        if has_diagram && self.folds.diagram {
            Panel::left("diagram")
                .frame(frame)
                .resizable(true)
                .default_size(520.0)
                .max_size((ui.available_width() - 0.5 * NARROWEST_PICTURE).max(0.0))
                .show(ui, |ui| self.graph.diagram(ui, state));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            self.viewport
                .show(ui, state, self.picture, self.tab == Tab::Skin)
        });
        keys::help(ui, &mut self.folds.help);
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
        let tabs = [
            (Tab::Clips, "Clips"),
            (Tab::Edit, "Edit"),
            (Tab::Graph, "Graph"),
            (Tab::Rig, "Rig"),
            (Tab::Problems, &problems),
        ];
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            ui.spacing_mut().item_spacing.x = 2.0;
            if theme::choice(ui, &mut self.tab, &tabs)
                && self.tab == Tab::Graph
                && state.clip.is_some()
            {
                state.show_any_graph();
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
    }

    /// Only as the width changes, so that the user can still unfold one.
    fn fold_to_fit(&mut self, width: f32) {
        let room = ((width - NARROWEST_PICTURE) / TABS).min(2.0) as u8;
        if self.room.replace(room) != Some(room) {
            (self.folds.tabs, self.folds.diagram) = (room > 0, room > 1);
        }
    }

    /// Ends what belongs to a tab that is not open.
    fn follow_tab(&mut self, ui: &Ui, state: &mut State) {
        state.rigging.is_shown = self.tab == Tab::Rig;
        let owner = if state.picking == Picking::Spring {
            Tab::Rig
        } else {
            Tab::Graph
        };
        if self.tab != owner {
            state.picking = Picking::Nothing;
        }
        state.texture_slot.take_if(|_| self.tab != Tab::Materials);
        let selected = state
            .rigging
            .selected
            .as_ref()
            .filter(|_| self.tab == Tab::Rig);
        if let Some(player) = &mut state.graph {
            player
                .goal
                .take_if(|(limb, _)| selected != Some(&RigPart::Limb(limb.clone())));
        }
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
        let mut next = None;
        ui.push_id(self.tab as u8, |ui| {
            let page: &mut dyn FnMut(&mut Ui, &mut State) = match self.tab {
                Tab::Clips => return self.clips.show(ui, state),
                Tab::Joints => return self.joints.show(ui, state),
                Tab::Retarget => return self.retarget.show(ui, state),
                Tab::Skin => &mut |ui, state| self.skin.show(ui, state),
                Tab::Face => &mut face::show,
                Tab::Graph => &mut |ui, state| self.graph.page(ui, state),
                Tab::Loops => &mut |ui, state| self.loops.show(ui, state),
                Tab::Rig => &mut rig::show,
                Tab::Materials => &mut materials::show,
                Tab::Edit => &mut |ui, state| next = edit::show(ui, state).then_some(Tab::Loops),
                Tab::Mix => &mut mix::show,
                Tab::Motion => &mut motion::show,
                Tab::Drive => &mut drive::show,
                Tab::Compare => &mut compare::show,
                Tab::Problems => {
                    &mut |ui, state| next = problems::show(ui, state).then_some(Tab::Materials)
                }
            };
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| page(ui, state));
        });
        self.tab = next.unwrap_or(self.tab);
    }
}
