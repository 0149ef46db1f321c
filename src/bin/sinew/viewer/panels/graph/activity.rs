//! What plays in a machine, for its diagram to show.

use std::collections::HashMap;

use egui::{RichText, Ui};
use sinew::animator::trace::{LayerTrace, MotionTrace};
use sinew::import::printable;

use super::event_log::words;
use crate::viewer::graph::{ANY, GraphPlayer, LogEntry, Root, Scope, first_part};
use crate::viewer::state::State;

/// A transition stays lit this long, so that a cut can be seen too.
const GLOW_SECONDS: f64 = 1.5;

#[derive(Default)]
pub struct Activity {
    /// By state: its weight, and the share of its length that has played.
    pub states: HashMap<String, (f32, f32)>,
    pub current: Option<String>,
    /// By the states at its ends, how lit an arrow is, from 0 to 1.
    pub glows: HashMap<[String; 2], f32>,
    /// The clips that show, and the reason for the last change.
    lines: [String; 2],
}

/// The state of a machine that a name lies within.
fn state_in<'a>(scope: &Scope, name: &'a str) -> Option<&'a str> {
    name.strip_prefix(&scope.full_name("")).map(first_part)
}

impl Activity {
    pub fn of(state: &State, scope: &Scope) -> Self {
        let mut own = Self::default();
        let Some(player) = state.player() else {
            return own;
        };
        let trace = player.animator().trace();
        let Root::Layer(name) = &scope.root else {
            own.add(scope, trace.layers.iter().flat_map(|layer| &layer.actions));
            return own;
        };
        if let Some(layer) = trace.layers.iter().find(|layer| layer.name == *name) {
            own.add(scope, &layer.states);
            own.add_changes(player, scope, layer);
        }
        own
    }

    fn add<'a>(&mut self, scope: &Scope, motions: impl IntoIterator<Item = &'a MotionTrace>) {
        let mut clips = Vec::new();
        for motion in motions {
            self.current = state_in(scope, &motion.name).map(str::to_owned);
            if let Some(name) = self.current.clone() {
                let own = self.states.entry(name).or_default();
                *own = (
                    own.0 + motion.weight,
                    motion.time / motion.duration.max(1e-6),
                );
            }
            let shown = motion.clips.iter().filter(|_| motion.weight > 0.0);
            clips.extend(shown.map(|clip| {
                format!(
                    "{} {:.0}% at {:.2} s",
                    clip.name,
                    100.0 * motion.weight * clip.weight,
                    clip.time
                )
            }));
        }
        self.lines[0] = clips.join(",  ");
    }

    fn add_changes(&mut self, player: &GraphPlayer, scope: &Scope, layer: &LayerTrace) {
        let is_change = |what: &LogEntry| matches!(what, LogEntry::Change(_));
        let last = player
            .past()
            .find(|entry| entry.layer == layer.name && is_change(&entry.what));
        self.lines[1] = last.map(|entry| words(&entry.what)).unwrap_or_default();
        let outline = player
            .shown
            .outline
            .layers
            .iter()
            .find(|own| own.name == layer.name);
        let mut is_blending = layer.states.len() > 1 || layer.inertia_left > 0.0;
        // An earlier graph numbered its transitions in its own way.
        let entries = player
            .past()
            .take_while(|entry| !matches!(entry.what, LogEntry::Reload));
        for entry in entries.filter(|entry| entry.layer == layer.name) {
            let LogEntry::Change(change) = &entry.what else {
                continue;
            };
            let fading = (1.0 - (player.time - entry.time) / GLOW_SECONDS) as f32;
            let glow = if std::mem::take(&mut is_blending) {
                1.0
            } else {
                fading.max(0.0)
            };
            if let Some(taken) = outline
                .zip(change.transition)
                .and_then(|(own, index)| own.transitions.get(index))
                && let Some(to) = state_in(scope, &taken.to)
            {
                let from = taken
                    .from
                    .as_ref()
                    .and_then(|own| state_in(scope, own))
                    .unwrap_or(ANY);
                self.glows
                    .entry([from, to].map(str::to_owned))
                    .or_insert(glow);
            }
        }
    }

    /// Each line keeps its place while it is empty, so that the diagram stands still.
    pub fn summary(&self, ui: &mut Ui) {
        for line in &self.lines {
            ui.add(egui::Label::new(RichText::new(printable(line)).weak()).truncate());
        }
    }
}
