//! The viewer's widgets, and their layout.

mod clips;
mod curves;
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
}

/// What the widgets remember between frames.
#[derive(Default)]
pub struct Panels {
    picture: egui::TextureId,
    tab: Tab,
    clips: clips::ClipList,
    joints: joints::JointTree,
    curves: curves::Curves,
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
            state.files.load(file.path().to_owned(), Purpose::Dropped);
        }
        state.poll_files();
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
        }
        Panel::right("inspector")
            .frame(frame)
            .resizable(false)
            .exact_size(316.0)
            .show(ui, |ui| self.inspector(ui, state));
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
        ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            theme::choice(
                ui,
                &mut self.tab,
                &[
                    (Tab::Clips, "Clips"),
                    (Tab::Joints, "Joints"),
                    (Tab::Skin, "Skin"),
                    (Tab::Mix, "Mix"),
                    (Tab::Motion, "Motion"),
                    (Tab::Problems, &problems),
                ],
            );
        });
        ui.separator();
        ui.push_id(self.tab as u8, |ui| {
            let page = match self.tab {
                Tab::Clips => return self.clips.show(ui, state),
                Tab::Joints => return self.joints.show(ui, state),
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
