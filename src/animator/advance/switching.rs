//! Moving a playback to another graph, by name.

use super::actions::free_cell;
use super::starting::{begin, enter, hand_over};
use crate::animator::compile::{Built, compile_action};
use crate::animator::event::Event;
use crate::animator::graph::Repeat;
use crate::animator::graph::clock::Clock;
use crate::animator::graph::compiled::CompiledGraph;
use crate::animator::graph::parameter::{Parameter, Trigger, Value};
use crate::animator::graph::state::State;
use crate::animator::graph::transition::{Blend, Start};
use crate::animator::state::fade_stack::FadeStack;
use crate::animator::state::history::{Cause, History};
use crate::animator::state::inertia::Inertia;
use crate::animator::state::leftovers::{Leftover, Leftovers};
use crate::animator::state::playback::{LayerExtras, OpenWindows, Playback, Warp};
use crate::animator::state::playhead::{Flags, NO_LEADER, NOTHING, Playhead};
use crate::animator::state::slot::{CELLS, Cell, CompiledAction, Provenance, index_of_cell};
use crate::animator::state::view::View;

/// Between graphs of one shape this works in place, and allocates only for room that is missing.
pub(in crate::animator) fn switch_graph(
    old: &CompiledGraph,
    new: &Built,
    playback: &mut Playback,
    seconds: f32,
) {
    hand_over(old, playback, old.whole_pose(), Blend::new(seconds, true));
    if old.shape == new.compiled.shape {
        switch_in_place(old, new, playback);
    } else {
        *playback = rearranged(View::new(old, playback), new, Inertia::clone);
    }
}

/// To a graph of another skeleton, for each of whose nodes `namesakes` has the old one.
pub(in crate::animator) fn switch_skeleton(
    old: &CompiledGraph,
    new: &Built,
    namesakes: &[Option<usize>],
    playback: &mut Playback,
    seconds: f32,
) {
    // Without time for a change of pose, what inertia there is goes on: this is no cut.
    let blend = Blend::new(seconds, true);
    if blend.seconds > 0.0 {
        hand_over(old, playback, old.whole_pose(), blend);
    }
    let skeletons = [&old.skeleton, &new.compiled.skeleton];
    *playback = rearranged(View::new(old, playback), new, |inertia| {
        inertia.carried_over(skeletons, namesakes)
    });
}

fn switch_in_place(old: &CompiledGraph, new: &Built, playback: &mut Playback) {
    let graph = &new.compiled;
    for (value, parameter) in playback.parameters.iter_mut().zip(&graph.parameters) {
        *value = carried_value(*value, parameter);
    }
    for layer in 0..graph.layers.len() {
        let carrier = LayerCarrier {
            old: View::new(old, playback),
            old_layer: layer,
            new,
            layer,
            parameters: &playback.parameters,
        };
        carrier.carry().put_into(graph, playback, layer);
    }
    if old.rules != graph.rules {
        playback.histories_mut().fill(History::default());
    }
    playback.make_room_for(graph);
}

fn rearranged(old: View<'_>, new: &Built, carry: impl Fn(&Inertia) -> Inertia) -> Playback {
    let graph = &new.compiled;
    let mut playback = begin(graph);
    playback.speed = old.playback.speed;
    playback.set_seed(old.playback.seed());
    playback.set_drive(old.playback.drive().copied());
    playback.set_leftovers(leftovers(old, graph));
    if playback.speed < 0.0 {
        playback
            .layers
            .iter_mut()
            .for_each(|stack| stack.current_mut().turn_round());
    }
    if !old.playback.histories().is_empty() {
        playback.keep_history(graph);
    }
    for (value, parameter) in playback.parameters.iter_mut().zip(&graph.parameters) {
        let is_same = |other: &Parameter| {
            other.name == parameter.name && other.initial.kind() == parameter.initial.kind()
        };
        if let Some(index) = old.graph.parameters.iter().position(is_same) {
            *value = carried_value(old.playback.parameters[index], parameter);
        }
    }
    for (layer, own) in graph.layers.iter().enumerate() {
        let Some(old_layer) = old
            .graph
            .layers
            .iter()
            .position(|other| other.name == own.name)
        else {
            continue;
        };
        let parameters = &playback.parameters;
        let carrier = LayerCarrier {
            old,
            old_layer,
            new,
            layer,
            parameters,
        };
        carrier.carry().put_into(graph, &mut playback, layer);
        playback.copy_inertia(
            graph,
            layer,
            old.playback.inertia(old_layer).map(&carry).as_ref(),
        );
    }
    let inertia = old.playback.inertia(old.graph.whole_pose());
    playback.copy_inertia(graph, graph.whole_pose(), inertia.map(carry).as_ref());
    playback
}

/// The events that have not been read, and the ends of what is open on the layers that `new` lacks.
fn leftovers(old: View<'_>, new: &CompiledGraph) -> Leftovers {
    let mut leftovers = old.playback.leftovers().cloned().unwrap_or_default();
    let unread = old.playback.events.iter();
    leftovers
        .shown
        .extend(unread.map(|&record| Event::new(old, record).to_leftover()));
    for (index, layer) in old.graph.layers.iter().enumerate() {
        let is_gone = new.layers.iter().all(|other| other.name != layer.name);
        let Some(extras) = old.playback.extras(index).filter(|_| is_gone) else {
            continue;
        };
        let ending = |state: u32, window: Option<usize>| {
            let state = old.state(state);
            let window = window.map(|bit| state.windows()[bit].text.as_str());
            Leftover::ending(
                &layer.name,
                old.graph.keys.layers[index],
                &state.name.text,
                window,
            )
        };
        let OpenWindows { state, bits } = extras.windows;
        let open = (0..u32::BITS as usize).filter(|bit| bits >> bit & 1 == 1);
        leftovers
            .endings
            .extend(open.map(|bit| ending(state, Some(bit))));
        leftovers
            .endings
            .extend(extras.slot.reported.map(|action| ending(action, None)));
    }
    leftovers
}

fn carried_value(value: Value, parameter: &Parameter) -> Value {
    match value {
        Value::Float { target, .. } if parameter.half_life == 0.0 => Value::float(target),
        Value::Trigger(Trigger::Set { seconds_left }) => Value::Trigger(Trigger::Set {
            seconds_left: seconds_left.min(parameter.lifetime),
        }),
        _ => value,
    }
}

/// A setting that the game has changed stays, and one that it has not follows the graph.
fn carried_setting<T: PartialEq>(now: T, old_default: T, new_default: T) -> T {
    if now == old_default { new_default } else { now }
}

fn departed(state: &State) -> Cell {
    Cell::departed(&state.name.text, state.windows().to_vec())
}

/// One layer's playback, in the new graph's terms.
struct Carried {
    /// If its state is gone, this has only the weight, and the state to start in instead.
    states: FadeStack,
    is_state_gone: bool,
    extras: Option<LayerExtras>,
    /// What has windows that are open, and that the new graph lacks.
    closing: Option<(Cell, u32)>,
}

impl Carried {
    fn put_into(self, graph: &CompiledGraph, playback: &mut Playback, layer: usize) {
        playback.layers[layer] = self.states;
        playback.set_extras(graph, layer, self.extras.as_ref());
        if let Some((departed, bits)) = self.closing {
            let cell = free_cell(graph, playback, layer);
            let extras = playback.extras_mut(graph, layer);
            extras.slot.cells[cell] = Some(departed);
            extras.windows = OpenWindows {
                state: index_of_cell(graph, layer, cell),
                bits,
            };
        }
        if self.is_state_gone {
            let state = self.states.current().state;
            enter(
                graph,
                playback,
                layer,
                state,
                Start::Beginning,
                Blend::CUT,
                Cause::NewGraph,
            );
        }
    }
}

struct LayerCarrier<'a> {
    old: View<'a>,
    old_layer: usize,
    new: &'a Built,
    layer: usize,
    /// The new graph's.
    parameters: &'a [Value],
}

impl LayerCarrier<'_> {
    fn carry(&self) -> Carried {
        let old_states = &self.old.playback.layers[self.old_layer];
        let weight = carried_setting(
            old_states.weight,
            self.old.graph.layers[self.old_layer].weight,
            self.new.compiled.layers[self.layer].weight,
        );
        let states = self.states(old_states, weight);
        let mut carried = Carried {
            is_state_gone: states.is_none(),
            states: states.unwrap_or_else(|| {
                let state = self.nearest_state(old_states.current().state);
                FadeStack::new(Playhead::new(state, Repeat::Loop, Blend::CUT), weight)
            }),
            extras: None,
            closing: None,
        };
        if let Some(old) = self.old.playback.extras(self.old_layer) {
            let mut extras = self.speed_and_slot(old);
            let OpenWindows { state, bits } = old.windows;
            match self.windows(state, bits, &extras) {
                Some(windows) => extras.windows = windows,
                None if bits != 0 => {
                    carried.closing = Some((departed(self.old.state(state)), bits))
                }
                None => {}
            }
            let warps = old.warps.iter().filter_map(|&warp| {
                let OpenWindows { state, bits } =
                    self.windows(warp.state, warp.window_bit, &extras)?;
                Some(Warp {
                    state,
                    window_bit: bits,
                    ..warp
                })
            });
            extras.warps = warps.collect();
            extras.warps.sort_by_key(|warp| warp.window_bit);
            carried.extras = Some(extras);
        }
        carried
    }

    /// None if the current state is gone. Others that are gone stop fading out.
    fn states(&self, old: &FadeStack, weight: f32) -> Option<FadeStack> {
        self.same_state(old.current().state)?;
        let mut playheads = old.all().iter().filter_map(|playhead| {
            let index = self.same_state(playhead.state)?;
            Some(self.playhead(playhead, index, &self.new.compiled.states[index as usize]))
        });
        let mut stack = FadeStack::new(playheads.next()?, weight);
        playheads.for_each(|playhead| stack.push(playhead));
        stack.played = old.played;
        stack.announced = old.announced;
        Some(stack)
    }

    fn same_state(&self, old_state: u32) -> Option<u32> {
        let graph = &self.new.compiled;
        if graph.shape == self.old.graph.shape {
            return Some(old_state);
        }
        let old = self.old.state(old_state);
        let mut states = graph.layers[self.layer].states.clone();
        let first =
            states.find(|&state| graph.states[state as usize].name.text == old.name.text)?;
        let count = graph.states[first as usize]
            .choice
            .as_ref()
            .map_or(1, |choice| choice.count());
        Some(first + u32::from(old.variant.min(count - 1)))
    }

    /// For a state that is gone: the start of the innermost machine of its name, or around it, that is left.
    fn nearest_state(&self, old_state: u32) -> u32 {
        let old = self.old.graph;
        let new = &self.new.compiled;
        let layer = &new.layers[self.layer];
        let own = &old.scopes[old.scope_of_state[old_state as usize] as usize];
        std::iter::successors(Some(own), |inner| Some(&old.scopes[inner.parent? as usize]))
            .find_map(|old| {
                new.scopes[layer.scopes.clone()]
                    .iter()
                    .find(|new| new.path == old.path)
            })
            .map_or(layer.states.start, |scope| scope.states.start)
    }

    /// It keeps its share of the length, but marked loops stay in step, since other clips' footfalls
    /// may come at other phases.
    fn playhead(&self, old: &Playhead, index: u32, state: &State) -> Playhead {
        let old_state = self.old.state(old.state);
        let repeat = carried_setting(old.repeat(), old_state.repeat, state.repeat);
        let mut playhead = Playhead {
            state: index,
            ..*old
        };
        playhead.set_repeat(repeat);
        if repeat != old.repeat() {
            playhead.phase = old.shown(old.phase);
            playhead.flags.remove(Flags::HELD);
        }
        if state.fingerprint != old_state.fingerprint {
            playhead.leader = NO_LEADER;
        }
        let are_marked = !old_state.markers.is_empty() && !state.markers.is_empty();
        if repeat == Repeat::Loop && are_marked && state.fingerprint != old_state.fingerprint {
            let from = Clock::new(old_state.weights(&self.old.playback.parameters));
            let to = Clock::new(state.weights(self.parameters));
            playhead.phase = to.phase_in_step_with(&from, playhead.phase);
        }
        playhead
    }

    fn speed_and_slot(&self, old: &LayerExtras) -> LayerExtras {
        let layer = &self.new.compiled.layers[self.layer];
        let mut extras = LayerExtras::new(layer);
        extras.speed = carried_setting(
            old.speed,
            self.old.graph.layers[self.old_layer].speed,
            layer.speed,
        );
        extras.seconds = if self.new.compiled.counts_seconds {
            old.seconds
        } else {
            0.0
        };
        extras.slot.cells =
            std::array::from_fn(|cell| Some(self.cell(old.slot.cells[cell].as_ref()?)));
        extras.slot.stack = old.slot.stack;
        for (index, playhead) in old.slot.stack.all().iter().enumerate() {
            extras.slot.stack.all_mut()[index] = match self.same_action(playhead.state, &extras) {
                Some((index, state)) => self.playhead(playhead, index, state),
                None => Playhead {
                    state: NOTHING,
                    flags: playhead.flags - Flags::ONCE - Flags::PING_PONG,
                    phase: 0.0,
                    ..*playhead
                },
            };
        }
        if extras.slot.is_idle() {
            // An idle slot's fade would never run out.
            extras.slot.stack.current_mut().fade_left = 0.0;
        }
        let active = old
            .slot
            .active
            .and_then(|state| self.same_action(state, &extras));
        extras.slot.active = active.map(|(index, _)| index);
        extras.slot.reported = old
            .slot
            .reported
            .map(|state| self.new_index(self.cell_of(state)));
        extras
    }

    fn cell(&self, old: &Cell) -> Cell {
        let CompiledAction {
            state, provenance, ..
        } = &*old.action;
        let action = match provenance {
            Provenance::Declared(_) => {
                let mut declared = self.new.actions.iter();
                declared
                    .find(|action| action.state.name.text == state.name.text)
                    .cloned()
            }
            Provenance::Made(motion)
                if self.new.compiled.shape != self.old.graph.shape
                    || !self.new.compiled.skeleton.fits(&self.old.graph.skeleton) =>
            {
                compile_action(
                    &self.new.description,
                    &state.name.text,
                    motion,
                    provenance.clone(),
                )
                .ok()
            }
            _ => return old.clone(),
        };
        let content = self.new.compiled.layers[self.layer].content;
        match action.filter(|action| action.state.content == content) {
            Some(action) => Cell {
                action: action.variant(state.variant).clone(),
                ..*old
            },
            None => departed(state),
        }
    }

    fn cell_of(&self, old_action: u32) -> usize {
        (old_action as usize - self.old.graph.states.len()) % CELLS
    }

    fn new_index(&self, cell: usize) -> u32 {
        index_of_cell(&self.new.compiled, self.layer, cell)
    }

    /// `extras` has the new cells.
    fn same_action<'e>(
        &self,
        old_action: u32,
        extras: &'e LayerExtras,
    ) -> Option<(u32, &'e State)> {
        self.old.cell(old_action)?;
        let cell = self.cell_of(old_action);
        let own = extras.slot.cells[cell]
            .as_ref()
            .filter(|own| !own.has_departed())?;
        Some((self.new_index(cell), &own.action.state))
    }

    /// The same windows of the same state or action, if the new graph has them all.
    fn windows(&self, old_state: u32, old_bits: u32, extras: &LayerExtras) -> Option<OpenWindows> {
        if old_bits == 0 {
            return None;
        }
        let (index, state) = if self.old.is_action(old_state) {
            self.same_action(old_state, extras)?
        } else {
            let index = self.same_state(old_state)?;
            (index, &self.new.compiled.states[index as usize])
        };
        let mut bits = 0;
        for (bit, name) in self.old.state(old_state).windows().iter().enumerate() {
            if old_bits >> bit & 1 == 1 {
                bits |= Some(state.window_bit(name.id)).filter(|&bit| bit != 0)?;
            }
        }
        Some(OpenWindows { state: index, bits })
    }
}
