//! A graph's windows, and the log of its events.

use std::collections::BTreeSet;

use egui::{Color32, RichText, Ui};
use sinew::animator::trace::{Outline, Trace};
use sinew::animator::{EventKind, EventValue};
use sinew::import::printable;

use crate::viewer::graph::LogEntry;
use crate::viewer::panels::theme;
use crate::viewer::state::State;

const MOST_LINES: usize = 40;

/// Every window of the graph, with the open ones lit.
pub fn windows(ui: &mut Ui, outline: &Outline, trace: &Trace) {
    let states = outline
        .layers
        .iter()
        .flat_map(|layer| &layer.states)
        .chain(&outline.actions);
    let names: BTreeSet<&String> = states.flat_map(|state| &state.windows).collect();
    if names.is_empty() {
        return;
    }
    ui.add_space(8.0);
    ui.horizontal_wrapped(|ui| {
        ui.strong("Windows");
        for name in names {
            let text = RichText::new(printable(name));
            if trace
                .layers
                .iter()
                .any(|layer| layer.open_windows.contains(name))
            {
                ui.label(text.color(Color32::BLACK).background_color(theme::KEY));
            } else {
                ui.weak(text);
            }
        }
    });
}

/// What has led to the moment that is shown, newest first. A click on a line goes to it.
pub fn log(ui: &mut Ui, state: &mut State) {
    let Some(player) = state.player() else { return };
    theme::section(ui, "Events");
    if player.past().next().is_none() {
        ui.weak("None yet.");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut chosen = None;
    for entry in player.past().take(MOST_LINES) {
        let line = printable(format!("{:.2}  {}", entry.exact_time, words(&entry.what)));
        if theme::row(ui, false, &line, &printable(&entry.layer))
            .on_hover_text(&line)
            .clicked()
        {
            chosen = Some(entry.time);
        }
    }
    if let Some(time) = chosen {
        state.scrub_graph(time);
    }
}

pub fn words(happening: &LogEntry) -> String {
    match happening {
        LogEntry::Reload => "the graph was changed".to_owned(),
        LogEntry::Change(change) => match &change.from {
            Some(from) => format!("{from} to {}: {}", change.to, change.reason),
            None => format!("to {}: {}", change.to, change.reason),
        },
        LogEntry::Event {
            kind,
            name,
            value,
            weight,
        } => match kind {
            EventKind::Finished => format!("{name} finished"),
            EventKind::StateChanged => format!("to {name}"),
            EventKind::WindowOpened => format!("window {name} opened"),
            EventKind::WindowClosed => format!("window {name} closed"),
            EventKind::ActionStarted => format!("{name} started"),
            EventKind::ActionCompleted => format!("{name} completed"),
            EventKind::ActionInterrupted => format!("{name} was interrupted"),
            _ => match value {
                Some(EventValue::Number(number)) => format!("{name} {number}, weight {weight:.2}"),
                Some(EventValue::Text(text)) => format!("{name} {text:?}, weight {weight:.2}"),
                _ => format!("{name}, weight {weight:.2}"),
            },
        },
    }
}
