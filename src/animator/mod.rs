//! Playback: cross-fades, layers, blend trees, state machines, actions, events and root motion.
//!
//! A [`Graph`] is built once and shared. Each character has an [`Animator`], which
//! [advances](Animator::advance) without a pose and [evaluates](Animator::evaluate) one on demand.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/animation.md"))]

mod action;
mod advance;
#[expect(clippy::module_inception, reason = "the type has a file of its name")]
mod animator;
mod builder;
mod compile;
mod describe;
mod driving;
mod evaluate;
mod event;
#[cfg(feature = "json")]
mod file;
mod foresight;
mod graph;
mod handles;
mod layer;
#[cfg(feature = "gpu")]
mod listing;
mod root_motion;
mod snapshot;
mod state;
pub mod trace;

pub use action::Action;
pub use animator::Animator;
pub use builder::{Graph, GraphBuilder};
pub use describe::{ActionOptions, Layer, Machine, Motion, RootMotionSource, Transition};
pub use event::Event;
pub use graph::{CurveId, Easing, EventId, EventValue, Repeat};
pub use handles::{LayerId, ParameterId, ParameterValue, StateId};
pub use layer::{LayerMut, LayerRef};
pub use root_motion::RootMotion;
pub use state::EventKind;
