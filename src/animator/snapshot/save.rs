//! Writing a playback.

use super::format::{FORMAT, MOST_ACTIONS, MOST_WINDOWS};
use super::inertia::{write_displacement, write_inertia, write_profile};
use crate::animator::graph::parameter::{Parameter, Trigger, Value};
use crate::animator::graph::{Easing, Repeat};
use crate::animator::state::fade_stack::{CAPACITY, FadeStack};
use crate::animator::state::playback::LayerExtras;
use crate::animator::state::playhead::{Flags, NOTHING, Playhead};
use crate::animator::state::record::EventKind;
use crate::animator::state::slot::Cell;
use crate::animator::state::view::View;
use crate::snapshot::{self, Fingerprint, Writer};

pub(in crate::animator) fn save(view: View<'_>, bytes: &mut Vec<u8>) {
    let View { graph, playback } = view;
    snapshot::write(&FORMAT, graph.fingerprint, bytes, |writer| {
        writer.f32(playback.speed, 1.0);
        for (parameter, &value) in graph.parameters.iter().zip(&playback.parameters) {
            write_value(writer, parameter, value);
        }
        for layer in 0..graph.layers.len() {
            LayerWriter::new(view, layer).write(writer);
        }
        for layer in 0..=graph.whole_pose() {
            writer.optional(view.inertia(layer), |writer, inertia| {
                write_inertia(writer, &graph.skeleton, inertia);
            });
        }
        for layer in 0..graph.layers.len() {
            for window in playback.extras(layer).iter().flat_map(|own| &own.passed) {
                writer.flag(true);
                writer.word(window.0 as u32);
                writer.word((window.0 >> 32) as u32);
            }
            writer.flag(false);
        }
        writer.optional(
            Some(playback.seed()).filter(|&seed| seed != 0),
            Writer::whole,
        );
        for ending in playback.leftovers().iter().flat_map(|own| &own.endings) {
            writer.flag(true);
            writer.text(&ending.layer);
            writer.whole(ending.layer_id.key);
            writer.text(&ending.state);
            let window =
                (ending.kind == EventKind::WindowClosed).then_some(ending.name.text.as_str());
            writer.optional(window, Writer::text);
        }
        writer.flag(false);
    });
}

fn write_value(writer: &mut Writer<'_>, parameter: &Parameter, value: Value) {
    match value {
        Value::Float { now, target } => {
            writer.f32(target, parameter.initial.number() as f32);
            if parameter.half_life > 0.0 {
                writer.f64(now, target.into());
            }
        }
        Value::Int(number) => {
            if writer.flag(value != parameter.initial) {
                writer.word(number.cast_unsigned());
            }
        }
        Value::Bool(flag) => {
            writer.flag(flag);
        }
        Value::Trigger(Trigger::Set { seconds_left }) => {
            writer.flag(true);
            writer.f32(seconds_left, parameter.lifetime);
        }
        Value::Trigger(_) => {
            writer.flag(false);
        }
    }
}

struct LayerWriter<'a> {
    view: View<'a>,
    layer: usize,
    /// The actions that are written, as states, in order of their numbers.
    actions: [u32; MOST_ACTIONS],
    action_count: usize,
}

impl<'a> LayerWriter<'a> {
    fn new(view: View<'a>, layer: usize) -> Self {
        let mut own = Self {
            view,
            layer,
            actions: [NOTHING; _],
            action_count: 0,
        };
        if let Some(LayerExtras { slot, windows, .. }) = view.playback.extras(layer) {
            let playing = slot.stack.all().iter().map(|playhead| playhead.state);
            let has_windows = (windows.bits != 0).then_some(windows.state);
            for state in playing.chain(slot.reported).chain(has_windows) {
                if view.cell(state).is_some() && own.number_of(state).is_none() {
                    own.actions[own.action_count] = state;
                    own.action_count += 1;
                }
            }
        }
        own
    }

    fn number_of(&self, action: u32) -> Option<usize> {
        self.actions[..self.action_count]
            .iter()
            .position(|&other| other == action)
    }

    fn write(&self, writer: &mut Writer<'_>) {
        let layer = &self.view.graph.layers[self.layer];
        let states = &self.view.playback.layers[self.layer];
        writer.f32(states.weight, layer.weight);
        writer.f64(states.played, 0.0);
        if self.view.graph.counts_seconds {
            writer.f64(self.view.playback.seconds_in_state(self.layer), 0.0);
        }
        writer.flag(states.announced);
        self.write_stack(writer, states, |writer, state| {
            self.write_state(writer, state)
        });

        let extras = self.view.playback.extras(self.layer);
        writer.f32(self.view.layer_speed(self.layer), layer.speed);
        let slot = extras.map(|extras| &extras.slot);
        writer.optional(
            slot.filter(|slot| !slot.is_idle() || self.action_count > 0),
            |writer, slot| {
                writer.index(self.action_count, MOST_ACTIONS + 1);
                for cell in self
                    .actions
                    .iter()
                    .filter_map(|&action| self.view.cell(action))
                {
                    write_cell(writer, cell);
                }
                self.write_stack(writer, &slot.stack, |writer, action| {
                    self.write_action(writer, action)
                });
                self.write_action(writer, slot.active.unwrap_or(NOTHING));
                self.write_action(writer, slot.reported.unwrap_or(NOTHING));
            },
        );

        let is_written =
            |state: u32| !self.view.is_action(state) || self.number_of(state).is_some();
        let windows = extras.map(|extras| extras.windows);
        writer.optional(windows.filter(|open| open.bits != 0), |writer, open| {
            self.write_windows(writer, open.state, open.bits);
        });
        let warps = extras.into_iter().flat_map(|extras| &extras.warps);
        for warp in warps.filter(|warp| is_written(warp.state)) {
            writer.flag(true);
            self.write_windows(writer, warp.state, warp.window_bit);
            write_displacement(writer, warp.goal);
        }
        writer.flag(false);
    }

    fn write_stack(
        &self,
        writer: &mut Writer<'_>,
        stack: &FadeStack,
        write_subject: impl Fn(&mut Writer<'_>, u32),
    ) {
        for (index, playhead) in stack.all().iter().enumerate() {
            write_subject(writer, playhead.state);
            write_playhead(writer, playhead);
            if index + 1 < CAPACITY {
                writer.flag(index + 1 < stack.all().len());
            }
        }
    }

    fn write_state(&self, writer: &mut Writer<'_>, state: u32) {
        let states = &self.view.graph.layers[self.layer].states;
        writer.index((state - states.start) as usize, states.len());
    }

    fn write_action(&self, writer: &mut Writer<'_>, action: u32) {
        writer.optional(self.number_of(action), |writer, number| {
            writer.index(number, self.action_count);
        });
    }

    fn write_windows(&self, writer: &mut Writer<'_>, state: u32, bits: u32) {
        self.write_action(writer, state);
        if !self.view.is_action(state) {
            self.write_state(writer, state);
        }
        for bit in 0..self.view.state(state).window_count {
            writer.flag(bits >> bit & 1 == 1);
        }
    }
}

fn write_cell(writer: &mut Writer<'_>, cell: &Cell) {
    let state = &cell.action.state;
    if writer.flag(cell.has_departed()) {
        writer.text(&state.name.text);
        writer.index(state.window_count, MOST_WINDOWS + 1);
        state
            .windows()
            .iter()
            .for_each(|window| writer.text(&window.text));
    } else {
        writer.word(Fingerprint::shortened(state.fingerprint));
        writer.f32(cell.speed, 1.0);
        writer.f32(cell.blend_out, 0.0);
    }
}

fn write_playhead(writer: &mut Writer<'_>, playhead: &Playhead) {
    if playhead.state != NOTHING {
        if writer.flag(playhead.repeat() != Repeat::Loop) {
            writer.flag(playhead.repeat() == Repeat::PingPong);
        }
        writer.f64(playhead.phase, 0.0);
        writer.flag(playhead.is(Flags::FRESH));
        writer.flag(playhead.is(Flags::HELD));
        writer.flag(playhead.is(Flags::IN_STEP));
        writer.optional(playhead.leader(), |writer, leader| {
            writer.word(leader.into())
        });
    }
    writer.f32(playhead.fade_left, 0.0);
    if playhead.fade_left > 0.0 {
        writer.f32(playhead.fade_seconds, playhead.fade_left);
        writer.flag(playhead.is(Flags::INTERRUPTIBLE));
        writer.optional(
            Some(playhead.easing()).filter(|&easing| easing != Easing::InOut),
            |writer, easing| writer.index(easing as usize, Easing::ALL.len()),
        );
        write_profile(writer, playhead.profile);
    }
}
