//! The timeline of a graph's last seconds.

use egui::Ui;

use crate::viewer::graph::{LogEntry, RECORDED_SECONDS};
use crate::viewer::panels::strip::Strip;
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
    let ticks = player.log().map(|entry| {
        let color = match entry.what {
            LogEntry::Change(_) => theme::ACCENT,
            LogEntry::Event { .. } => theme::FAINT,
            LogEntry::Reload => theme::COMPONENTS[1],
        };
        (entry.exact_time, color)
    });
    let [first, last] = player.recorded();
    let strip = Strip {
        present: player.time,
        seconds: RECORDED_SECONDS,
        bands: player.base_states(),
        ticks: ticks.collect(),
        first,
        last,
    };
    if let Some(time) = strip.show(ui) {
        state.scrub_graph(time);
    }
}
