//! What a game writes to describe a graph. Nothing here is checked.

mod action_options;
pub(super) mod description;
pub(super) mod layer;
pub(super) mod motion;
mod root_source;
pub(super) mod transition;

pub use action_options::ActionOptions;
pub use layer::Layer;
pub use motion::{Machine, Motion};
pub use root_source::RootMotionSource;
pub use transition::Transition;
