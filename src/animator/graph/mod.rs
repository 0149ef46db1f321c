//! A graph as animators run it. Nothing here changes once it is built.

pub(super) mod blend_space;
pub(super) mod choice;
pub(super) mod clip_node;
pub(super) mod clock;
pub(super) mod compiled;
mod easing;
pub(super) mod event_groups;
mod event_value;
pub(super) mod name;
pub(super) mod parameter;
mod repeat;
pub(super) mod signal;
pub(super) mod state;
pub(super) mod transition;

pub use easing::Easing;
pub use event_value::EventValue;
pub use name::EventId;
pub use repeat::Repeat;
pub use signal::CurveId;
