//! What a game writes to describe a graph. Nothing here is checked.

pub(super) mod description;
pub(super) mod motion;
mod root_source;
pub(super) mod transition;

pub use description::Layer;
pub use motion::{Machine, Motion};
pub use root_source::RootMotionSource;
pub use transition::Transition;
