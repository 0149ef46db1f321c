//! A graph as animators run it. Nothing here changes once it is built.

pub(super) mod blend_space;
pub(super) mod clip_node;
pub(super) mod clock;
pub(super) mod compiled;
pub(super) mod event_groups;
pub(super) mod name;
pub(super) mod parameter;
mod repeat;
pub(super) mod state;
pub(super) mod transition;

pub use name::EventId;
pub use repeat::Repeat;
