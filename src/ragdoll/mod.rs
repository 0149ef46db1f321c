//! Ragdolls, for any physics engine.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/ragdolls.md"))]

mod body;
mod capsule;
mod plan;
mod proposal;
mod whole;

pub use body::{Body, BodyJoint, BodyTarget, Landing};
pub use whole::{Ragdoll, RagdollOptions};
