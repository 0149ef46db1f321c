//! Ragdolls, for any physics engine.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/ragdolls.md"))]

mod body;
mod capsule;
mod creature_plan;
mod instance;
mod plan;
mod proposal;

pub use body::{Body, BodyJoint, BodyTarget, Landing};
pub use instance::{Ragdoll, RagdollOptions};
