use super::graph::name::Name;
use super::graph::{EventId, EventValue};
use super::handles::{Handle, LayerId, StateId};
use super::state::leftovers::Leftover;
use super::state::record::{EventKind, Record};
use super::state::view::View;

/// Something that happened during the last [`Animator::advance`](crate::Animator::advance).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// What happened.
    pub kind: EventKind,
    /// The name of the event or the window, or else of the state or the action.
    pub name: &'a str,
    /// What it [carries](super::Motion::event_with), if anything.
    pub value: Option<&'a EventValue>,
    /// The layer that it happened in.
    pub layer: &'a str,
    /// How much of the layer's pose its source gave at that moment, times the layer's weight. An
    /// event that blended clips share has the weight of them all.
    pub weight: f32,
    /// How far into the step it happened, in the seconds that `advance` was given.
    pub time: f32,
    /// The name of the state or the action that sent it.
    pub state: &'a str,
    /// Stands for [`name`](Self::name).
    pub id: EventId,
    /// Stands for [`layer`](Self::layer).
    pub layer_id: LayerId,
    /// Stands for [`state`](Self::state), unless that is an action.
    pub state_id: Option<StateId>,
}

impl<'a> Event<'a> {
    pub(super) fn of_leftover(leftover: &'a Leftover) -> Self {
        Self {
            kind: leftover.kind,
            name: &leftover.name.text,
            value: leftover.value.as_ref(),
            layer: &leftover.layer,
            weight: leftover.weight,
            time: leftover.time,
            state: &leftover.state,
            id: leftover.name.id,
            layer_id: LayerId(leftover.layer_id),
            state_id: leftover.state_id,
        }
    }

    pub(super) fn to_leftover(self) -> Leftover {
        Leftover {
            kind: self.kind,
            name: Name::new(self.name),
            value: self.value.cloned(),
            layer: self.layer.to_owned(),
            layer_id: self.layer_id.0,
            state: self.state.to_owned(),
            state_id: self.state_id,
            weight: self.weight,
            time: self.time,
        }
    }

    pub(super) fn new(view: View<'a>, record: Record) -> Self {
        let Record {
            kind, weight, time, ..
        } = record;
        let state = view.state(record.state);
        let layer = view.layer_of(record.state);
        let (name, value) = match kind {
            EventKind::Custom | EventKind::WindowOpened | EventKind::WindowClosed => {
                state.label(record.label)
            }
            _ => (&state.name, None),
        };
        let scope = view.graph.scope_of_state.get(record.state as usize);
        Self {
            kind,
            name: &name.text,
            value,
            layer: &view.graph.layers[layer].name,
            weight,
            time,
            state: &state.name.text,
            id: name.id,
            layer_id: LayerId(Handle::new(&view.graph.keys.layers, layer)),
            state_id: scope.map(|&scope| StateId {
                scope: Handle::new(&view.graph.keys.scopes, scope as usize),
                layer: Handle::new(&view.graph.keys.layers, layer),
            }),
        }
    }
}
