//! Playback: cross-fades, layers, blend spaces, state machines, events and root motion.
//!
//! A [`Graph`] is built once and shared. Each character has an [`Animator`], which
//! [advances](Animator::advance) without a pose and [evaluates](Animator::evaluate) one on demand.

mod advance;
mod evaluate;
mod events;
mod graph;
mod inertia;
mod playback;
mod root_motion;
mod state;
mod step;
mod voices;

pub use events::{Event, EventKind};
pub use graph::{Graph, GraphBuilder, Layer, Machine, Motion, Repeat, Transition};
pub use playback::Animator;
pub use root_motion::{RootMotion, RootMotionSource};
