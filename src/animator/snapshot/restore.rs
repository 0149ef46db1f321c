//! Reading a playback, and checking all that advancing and evaluating it rely on.

use std::sync::Arc;

use super::format::{FORMAT, MOST_ACTIONS, MOST_WINDOWS};
use super::inertia::{read_displacement, read_inertia, read_profile};
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::name::{EventId, Name};
use crate::animator::graph::parameter::{Parameter, Trigger, Value};
use crate::animator::graph::transition::Blend;
use crate::animator::graph::{Easing, Repeat};
use crate::animator::state::fade_stack::{CAPACITY, FadeStack};
use crate::animator::state::history::History;
use crate::animator::state::leftovers::{Leftover, Leftovers};
use crate::animator::state::playback::{LayerExtras, OpenWindows, Playback, Warp};
use crate::animator::state::playhead::{Flags, NO_LEADER, NOTHING, Playhead};
use crate::animator::state::slot::{Cell, CompiledAction, index_of_cell};
use crate::error::Error;
use crate::snapshot::{self, Fingerprint, Reader};

/// `actions` are all that the bytes may name.
pub(in crate::animator) fn restore<'a>(
    graph: &CompiledGraph,
    actions: impl Iterator<Item = &'a Arc<CompiledAction>> + Clone,
    playback: &mut Playback,
    bytes: &[u8],
    passes: &[bool],
) -> Result<(), Error> {
    let find_action = |fingerprint: u32| {
        let mut actions = actions.clone();
        actions
            .find(|action| Fingerprint::shortened(action.state.fingerprint) == fingerprint)
            .cloned()
    };
    let fingerprint = graph.fingerprint;
    snapshot::read(&FORMAT, fingerprint, bytes, passes, |reader, keeps| {
        let speed = read_speed(reader, 1.0)?;
        for (index, parameter) in graph.parameters.iter().enumerate() {
            let value = read_value(reader, parameter)?;
            if keeps {
                playback.parameters[index] = value;
            }
        }
        for layer in 0..graph.layers.len() {
            let mut own = LayerReader {
                graph,
                layer,
                extras: LayerExtras::new(&graph.layers[layer]),
                action_count: 0,
            };
            let states = own.read_states(reader)?;
            let has_extras = own.read_extras(reader, &find_action)?;
            if keeps {
                playback.layers[layer] = states;
                playback.set_extras(graph, layer, has_extras.then_some(&own.extras));
            }
            own.read_warps(reader, |warp| {
                if keeps {
                    playback.extras_mut(graph, layer).warps.push(warp);
                }
            })?;
        }
        for layer in 0..=graph.whole_pose() {
            if reader.flag()? {
                let place = keeps.then(|| playback.inertia_mut(graph, layer));
                read_inertia(reader, &graph.skeleton, place)?;
            } else if keeps {
                playback.stop_inertia(layer);
            }
        }
        for layer in 0..graph.layers.len() {
            while reader.version >= 2 && reader.flag()? {
                let window = EventId(reader.whole()?);
                if keeps {
                    playback.extras_mut(graph, layer).passed.push(window);
                }
            }
        }
        let seed = if reader.version >= 2 {
            reader.optional(Reader::whole)?
        } else {
            None
        };
        let mut leftovers = Leftovers::default();
        while reader.version >= 2 && reader.flag()? {
            let (layer, key, state) = (reader.text()?, reader.whole()?, reader.text()?);
            let window = reader.optional(Reader::text)?;
            leftovers
                .endings
                .push(Leftover::ending(layer, key, state, window));
        }
        if keeps {
            playback.set_leftovers(leftovers);
            playback.set_seed(seed.unwrap_or(0));
            playback.speed = speed;
            playback.events.clear();
            playback.histories_mut().fill(History::default());
        }
        Ok(())
    })
}

/// A negative zero would count as backwards.
fn read_speed(reader: &mut Reader<'_>, usual: f32) -> Result<f32, Error> {
    let speed = reader.f32(usual)?;
    reader.check(speed != 0.0 || speed.is_sign_positive(), "a speed")?;
    Ok(speed)
}

fn read_value(reader: &mut Reader<'_>, parameter: &Parameter) -> Result<Value, Error> {
    Ok(match parameter.initial {
        Value::Float { target, .. } => {
            let target = reader.f32(target)?;
            let is_damped = parameter.half_life > 0.0;
            let now = if is_damped {
                reader.f64(target.into())?
            } else {
                target.into()
            };
            Value::Float { now, target }
        }
        Value::Int(initial) => Value::Int(
            reader
                .optional(Reader::word)?
                .map_or(initial, u32::cast_signed),
        ),
        Value::Bool(_) => Value::Bool(reader.flag()?),
        Value::Trigger(_) => {
            let set = reader.optional(|reader| {
                let seconds_left = reader.f32(parameter.lifetime)?;
                reader.check(
                    (0.0..=parameter.lifetime).contains(&seconds_left),
                    "a trigger's time",
                )?;
                Ok(Trigger::Set { seconds_left })
            })?;
            Value::Trigger(set.unwrap_or(Trigger::Clear))
        }
    })
}

struct LayerReader<'a> {
    graph: &'a CompiledGraph,
    layer: usize,
    /// Action number `n` goes into cell `n`.
    extras: LayerExtras,
    action_count: usize,
}

impl LayerReader<'_> {
    fn read_states(&mut self, reader: &mut Reader<'_>) -> Result<FadeStack, Error> {
        let weight = reader.f32(self.graph.layers[self.layer].weight)?;
        reader.check((0.0..=1.0).contains(&weight), "a layer's weight")?;
        let played = reader.f64(0.0)?;
        let seconds = if self.graph.counts_seconds {
            reader.f64(0.0)?
        } else {
            0.0
        };
        reader.check(played >= 0.0 && seconds >= 0.0, "the time in a state")?;
        let announced = reader.flag()?;
        let mut stack = read_stack(reader, |reader| self.read_state(reader))?;
        stack.weight = weight;
        stack.played = played;
        self.extras.seconds = seconds;
        stack.announced = announced;
        Ok(stack)
    }

    /// Says whether any differ from those that the layer starts with.
    fn read_extras(
        &mut self,
        reader: &mut Reader<'_>,
        find_action: &impl Fn(u32) -> Option<Arc<CompiledAction>>,
    ) -> Result<bool, Error> {
        let usual_speed = self.extras.speed;
        self.extras.speed = read_speed(reader, usual_speed)?;
        let slot = reader.optional(|reader| self.read_slot(reader, find_action))?;
        let windows = reader.optional(|reader| self.read_windows(reader))?;
        self.extras.windows = windows.unwrap_or_default();
        Ok(self.extras.speed != usual_speed
            || self.extras.seconds != 0.0
            || slot.is_some()
            || windows.is_some())
    }

    /// Version 1 has at most one.
    fn read_warps(&self, reader: &mut Reader<'_>, mut keep: impl FnMut(Warp)) -> Result<(), Error> {
        let mut last_bit = 0;
        while (reader.version >= 2 || last_bit == 0) && reader.flag()? {
            let OpenWindows { state, bits } = self.read_windows(reader)?;
            reader.check(bits.is_power_of_two() && bits > last_bit, "a warp's window")?;
            last_bit = bits;
            keep(Warp {
                state,
                window_bit: bits,
                goal: read_displacement(reader)?,
            });
        }
        Ok(())
    }

    fn read_slot(
        &mut self,
        reader: &mut Reader<'_>,
        find_action: &impl Fn(u32) -> Option<Arc<CompiledAction>>,
    ) -> Result<(), Error> {
        self.action_count = reader.index(MOST_ACTIONS + 1, "the number of actions")?;
        for cell in 0..self.action_count {
            self.extras.slot.cells[cell] = Some(self.read_cell(reader, find_action)?);
        }
        let stack = read_stack(reader, |reader| {
            Ok(self.read_action(reader)?.unwrap_or(NOTHING))
        })?;
        let active = self.read_action(reader)?;
        let reported = self.read_action(reader)?;
        let playheads_of = |action: u32| {
            stack
                .all()
                .iter()
                .filter(|playhead| playhead.state == action)
                .count()
        };
        for cell in 0..self.action_count {
            let action = index_of_cell(self.graph, self.layer, cell);
            let most = usize::from(!self.has_departed(action));
            let least = if reported == Some(action) { 0 } else { most };
            reader.check(
                (least..=most).contains(&playheads_of(action)),
                "an action's number",
            )?;
        }
        self.extras.slot.stack = stack;
        self.extras.slot.active = active;
        self.extras.slot.reported = reported;
        Ok(())
    }

    fn read_cell(
        &self,
        reader: &mut Reader<'_>,
        find_action: &impl Fn(u32) -> Option<Arc<CompiledAction>>,
    ) -> Result<Cell, Error> {
        if reader.flag()? {
            let name = reader.text()?;
            let count = reader.index(MOST_WINDOWS + 1, "the number of windows")?;
            let windows = (0..count).map(|_| reader.text().map(Name::new));
            return Ok(Cell::departed(name, windows.collect::<Result<_, _>>()?));
        }
        let layer = &self.graph.layers[self.layer];
        let action = find_action(reader.word()?).ok_or_else(|| {
            reader.fault(&format!(
                "layer {:?} plays an action that the graph does not declare, and that was not given",
                layer.name
            ))
        })?;
        reader.check(action.state.content == layer.content, "an action's layer")?;
        let speed = read_speed(reader, 1.0)?;
        let blend_out = reader.f32(0.0)?;
        reader.check(blend_out >= 0.0, "an action's blend out")?;
        Ok(Cell {
            action,
            speed,
            blend_out,
        })
    }

    fn has_departed(&self, action: u32) -> bool {
        let cell = action - index_of_cell(self.graph, self.layer, 0);
        self.extras.slot.cells[cell as usize]
            .as_ref()
            .is_some_and(Cell::has_departed)
    }

    fn read_state(&self, reader: &mut Reader<'_>) -> Result<u32, Error> {
        let states = &self.graph.layers[self.layer].states;
        Ok(states.start + reader.index(states.len(), "a state's number")? as u32)
    }

    fn read_action_number(&self, reader: &mut Reader<'_>) -> Result<Option<usize>, Error> {
        reader.optional(|reader| reader.index(self.action_count, "an action's number"))
    }

    fn read_action(&self, reader: &mut Reader<'_>) -> Result<Option<u32>, Error> {
        Ok(self
            .read_action_number(reader)?
            .map(|cell| index_of_cell(self.graph, self.layer, cell)))
    }

    fn read_windows(&self, reader: &mut Reader<'_>) -> Result<OpenWindows, Error> {
        let (state, count) = match self.read_action_number(reader)? {
            Some(cell) => {
                let action = self.extras.slot.cells[cell]
                    .as_ref()
                    .map(|cell| &cell.action);
                let count = action.map_or(0, |action| action.state.window_count);
                (index_of_cell(self.graph, self.layer, cell), count)
            }
            None => {
                let state = self.read_state(reader)?;
                (state, self.graph.states[state as usize].window_count)
            }
        };
        let mut bits = 0;
        for bit in 0..count {
            bits |= u32::from(reader.flag()?) << bit;
        }
        reader.check(bits != 0, "a set of windows")?;
        Ok(OpenWindows { state, bits })
    }
}

fn read_stack(
    reader: &mut Reader<'_>,
    read_subject: impl Fn(&mut Reader<'_>) -> Result<u32, Error>,
) -> Result<FadeStack, Error> {
    let first = read_subject(reader)?;
    let mut stack = FadeStack::new(read_playhead(reader, first)?, 1.0);
    while stack.all().len() < CAPACITY && reader.flag()? {
        let subject = read_subject(reader)?;
        let playhead = read_playhead(reader, subject)?;
        // A fade that is over has dropped all below it, and the last place is for one that waits.
        let must_wait = stack.all().len() + 1 == CAPACITY;
        let waits = playhead.fade_left == playhead.fade_seconds;
        reader.check(
            playhead.fade_left > 0.0 && (waits || !must_wait),
            "a fade's time",
        )?;
        stack.push(playhead);
    }
    Ok(stack)
}

fn read_playhead(reader: &mut Reader<'_>, state: u32) -> Result<Playhead, Error> {
    let mut playhead = Playhead::new(state, Repeat::Loop, Blend::CUT);
    if state != NOTHING {
        let (repeat, last_phase) = match reader.optional(Reader::flag)? {
            None => (Repeat::Loop, 1.0),
            Some(false) => (Repeat::Once, 1.0),
            Some(true) => (Repeat::PingPong, 2.0),
        };
        playhead.set_repeat(repeat);
        playhead.phase = reader.f64(0.0)?;
        reader.check((0.0..=last_phase).contains(&playhead.phase), "a phase")?;
        playhead.flags.set(Flags::FRESH, reader.flag()?);
        playhead.flags.set(Flags::HELD, reader.flag()?);
        if reader.version >= 2 {
            playhead.flags.set(Flags::IN_STEP, reader.flag()?);
            let leader = reader.optional(|reader| {
                let clip = reader.word()?;
                reader.check(clip < NO_LEADER.into(), "a clip's number")?;
                Ok(clip as u16)
            })?;
            playhead.leader = leader.unwrap_or(NO_LEADER);
        }
    }
    playhead.fade_left = reader.f32(0.0)?;
    if playhead.fade_left > 0.0 {
        playhead.fade_seconds = reader.f32(playhead.fade_left)?;
        playhead.flags.set(Flags::INTERRUPTIBLE, reader.flag()?);
        if reader.version >= 2 {
            let easing =
                reader.optional(|reader| reader.index(Easing::ALL.len(), "a fade's easing"))?;
            playhead.set_easing(Easing::ALL[easing.unwrap_or(0)]);
            playhead.profile = read_profile(reader)?;
        }
        reader.check(playhead.fade_seconds.is_normal(), "a fade's length")?;
    }
    reader.check(
        (0.0..=playhead.fade_seconds).contains(&playhead.fade_left),
        "a fade's time",
    )?;
    Ok(playhead)
}
