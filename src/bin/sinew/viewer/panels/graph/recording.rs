//! The timeline of a graph's last seconds.

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, Ui, pos2, vec2};
use sinew::import::printable;

use crate::viewer::graph::{LogEntry, RECORDED_SECONDS};
use crate::viewer::panels::{theme, timeline};
use crate::viewer::state::State;

pub fn recording(ui: &mut Ui, state: &mut State) {
    ui.horizontal(|ui| {
        timeline::play_and_step(ui, state);
        let Some(player) = state.player() else { return };
        let is_live = player.is_live();
        ui.monospace(format!("{:7.2} s", player.time));
        ui.separator();
        timeline::speed(ui, &mut state.playhead.speed);
        ui.separator();
        if ui.button("Restart").clicked() {
            state.avatar.springs_mut().reset();
            state
                .player_mut()
                .into_iter()
                .for_each(|player| player.restart());
        }
        if !is_live {
            if ui.button("Back to now").clicked() {
                state.scrub_graph(f64::INFINITY);
                state.playhead.playing = true;
            }
            ui.weak("This is the recording. A change made here drops the rest of it.");
        }
    });
    scrubber(ui, state);
}

/// The base layer's states as bands, over a tick for each event.
fn scrubber(ui: &mut Ui, state: &mut State) {
    let Some(player) = state.player() else { return };
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 34.0), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::slider(true, player.time, "Recording"));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 3.0, theme::WELL);
    let track = rect.x_range().shrink(6.0);
    let [first, last] = player.recorded();
    let x = |time: f64| egui::lerp(track, ((time - first) / RECORDED_SECONDS) as f32);

    let states = player.base_states();
    for (index, &(start, name)) in states.iter().enumerate() {
        let end = states.get(index + 1).map_or(last, |next| next.0);
        let band = Rect::from_x_y_ranges(
            x(start)..=x(end) - 1.0,
            rect.top() + 3.0..=rect.top() + 20.0,
        );
        painter.rect_filled(band, 2.0, theme::LIVE);
        let at = pos2(band.left() + 4.0, band.center().y);
        painter.with_clip_rect(band).text(
            at,
            Align2::LEFT_CENTER,
            printable(name),
            FontId::proportional(11.0),
            Color32::WHITE,
        );
    }
    for entry in player.log() {
        let color = match entry.what {
            LogEntry::Change(_) => theme::ACCENT,
            LogEntry::Event { .. } => theme::FAINT,
            LogEntry::Reload => theme::COMPONENTS[1],
        };
        painter.vline(
            x(entry.exact_time),
            rect.bottom() - 11.0..=rect.bottom() - 3.0,
            Stroke::new(1.0, color),
        );
    }
    painter.vline(x(player.time), rect.y_range(), Stroke::new(2.0, theme::KEY));

    if let Some(pointer) = response
        .interact_pointer_pos()
        .filter(|_| track.span() > 0.0)
    {
        let share = egui::remap_clamp(pointer.x, track, 0.0..=1.0);
        state.scrub_graph(first + f64::from(share) * RECORDED_SECONDS);
    }
}
