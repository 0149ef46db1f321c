//! Events as an animator stores them.

/// The kinds of [`Event`](crate::animator::Event).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// Playback crossed a [`Motion::event`](crate::animator::Motion::event).
    Custom,
    /// A state that plays once reached its end.
    Finished,
    /// The layer entered a state.
    StateChanged,
    /// A [window](crate::animator::Motion::window) opened.
    WindowOpened,
    /// A window closed. One follows each opening, however its state or action is left.
    WindowClosed,
    /// An action started. It is followed by one of the next two.
    ActionStarted,
    /// An action played to its end, and has blended out.
    ActionCompleted,
    /// An action was cancelled, or replaced by another or by itself.
    ActionInterrupted,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::animator) struct Record {
    pub kind: EventKind,
    /// For an event or a window, its [label](crate::animator::graph::state::State::label).
    pub label: u16,
    /// As in a [`Playhead`](super::playhead::Playhead).
    pub state: u32,
    pub weight: f32,
    pub time: f32,
}
