//! What `sinew check` finds.

use egui::Ui;
use sinew::import::{Severity, Subject};

use super::theme;
use crate::viewer::state::State;

pub fn show(ui: &mut Ui, state: &mut State) {
    if state.document.problems.is_empty() {
        ui.weak("No problems were found.");
    }
    let mut chosen = None;
    for problem in &state.document.problems {
        ui.horizontal(|ui| {
            let color = if problem.severity() == Severity::Violation {
                theme::ERROR
            } else {
                theme::KEY
            };
            ui.colored_label(color, problem.severity().to_string());
            ui.weak(problem.kind());
        });
        if problem.subject() == Subject::File {
            ui.label(problem.to_string());
        } else if ui
            .add(egui::Button::new(problem.to_string()).wrap())
            .on_hover_text("Select and frame it")
            .clicked()
        {
            chosen = Some(problem.subject());
        }
        ui.weak(problem.remedy());
        ui.separator();
    }
    if let Some(subject) = chosen {
        state.reveal(subject);
    }
}
