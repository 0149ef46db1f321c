//! Names that compare without reading their text.

use crate::snapshot::Fingerprint;

/// The name of an event, a window, a state or an action, from
/// [`Graph::event_id`](crate::Graph::event_id) or [`Action::event_id`](crate::animator::Action::event_id).
/// One name has one id, whichever graph or action it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventId(pub(in crate::animator) u64);

impl EventId {
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    pub(in crate::animator) fn of(name: &str) -> Self {
        Self(Fingerprint::new().text(name).finish())
    }
}

#[derive(Clone, Debug)]
pub(in crate::animator) struct Name {
    pub text: String,
    pub id: EventId,
}

impl Name {
    pub fn new(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            id: EventId::of(text),
        }
    }
}
