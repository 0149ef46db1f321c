//! The clips that can be dragged into a diagram.

use egui::{Align2, Button, FontId, Sense, Ui, vec2};
use sinew::import::printable;

use super::selection::DraggedClip;
use crate::viewer::panels::theme;

/// Gives the one that was clicked.
pub fn show(ui: &mut Ui, search: &mut String, clips: &[String]) -> Option<String> {
    let matches = theme::search(ui, search, "Find a clip to drag in");
    let mut clicked = None;
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            ui.horizontal_wrapped(|ui| {
                for clip in clips.iter().filter(|clip| matches(clip)) {
                    let label = printable(clip);
                    let button = ui.add(Button::new(&label).sense(Sense::CLICK | Sense::DRAG));
                    let button = theme::named(button, &format!("Clip {label}"));
                    button.dnd_set_drag_payload(DraggedClip(clip.clone()));
                    clicked = button.clicked().then(|| clip.clone()).or(clicked.take());
                }
            });
        });
    if let Some((clip, at)) =
        egui::DragAndDrop::payload::<DraggedClip>(ui.ctx()).zip(ui.ctx().pointer_latest_pos())
    {
        let painter = ui
            .ctx()
            .layer_painter(egui::LayerId::new(egui::Order::Tooltip, ui.scope_id()));
        painter.text(
            at - vec2(0.0, 6.0),
            Align2::CENTER_BOTTOM,
            printable(&clip.0),
            FontId::proportional(13.0),
            theme::KEY,
        );
    }
    clicked
}
