//! Playback: cross-fades, layers, blend spaces, state machines, events and root motion.
//!
//! A [`Graph`] is built once and shared. Each character has an [`Animator`], which
//! [advances](Animator::advance) without a pose and [evaluates](Animator::evaluate) one on demand.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/animation.md"))]

// First, so that the documentation of `Animator` starts with `new`.
mod playback;

mod advance;
mod evaluate;
mod events;
mod graph;
mod inertia;
mod layer_playback;
mod root_motion;
mod state;
mod step;
mod voices;

pub use events::{Event, EventKind};
pub use graph::{Graph, GraphBuilder, Layer, Machine, Motion, Repeat, Transition};
pub use layer_playback::{LayerMut, LayerRef};
pub use playback::Animator;
pub use root_motion::{RootMotion, RootMotionSource};
