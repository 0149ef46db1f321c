//! What one character's playback is at one instant: plain data, and ways to read it.

pub(super) mod fade_stack;
pub(super) mod history;
pub(super) mod inertia;
pub(super) mod leftovers;
pub(super) mod parameters;
pub(super) mod playback;
pub(super) mod playhead;
pub(super) mod playing;
pub(super) mod record;
pub(super) mod slot;
pub(super) mod steady;
pub(super) mod view;

pub use record::EventKind;
