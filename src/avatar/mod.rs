//! VRM avatars: expressions, gaze, constraints and springs, in one call a frame.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/avatars.md"))]

mod baking;
pub(crate) mod description;
mod expression;
mod eyes;
mod face;
mod instance;

pub use expression::Expression;
pub use instance::Avatar;
