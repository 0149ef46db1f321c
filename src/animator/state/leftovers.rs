//! Events that outlast the graph that they come from, and so own their names.

use super::record::EventKind;
use crate::animator::graph::EventValue;
use crate::animator::graph::name::Name;
use crate::animator::handles::{Handle, StateId};

#[derive(Clone, Default)]
pub(in crate::animator) struct Leftovers {
    /// They show until the next step, before the playback's own.
    pub shown: Vec<Leftover>,
    /// What the next step tells of the layers that a new graph lacks. Only these are saved.
    pub endings: Vec<Leftover>,
}

/// The fields of an [`Event`](crate::animator::Event).
#[derive(Clone)]
pub(in crate::animator) struct Leftover {
    pub kind: EventKind,
    pub name: Name,
    pub value: Option<EventValue>,
    pub layer: String,
    pub layer_id: Handle,
    pub state: String,
    pub state_id: Option<StateId>,
    pub weight: f32,
    pub time: f32,
}

impl Leftover {
    /// Of a window of a state or an action, or without one of the action itself.
    pub fn ending(layer: &str, layer_key: u64, state: &str, window: Option<&str>) -> Self {
        Self {
            kind: window.map_or(EventKind::ActionInterrupted, |_| EventKind::WindowClosed),
            name: Name::new(window.unwrap_or(state)),
            value: None,
            layer: layer.to_owned(),
            layer_id: Handle::new(&[layer_key], 0),
            state: state.to_owned(),
            state_id: None,
            weight: 0.0,
            time: 0.0,
        }
    }
}
