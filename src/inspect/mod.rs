//! Finding the mistakes that artists make in a character's skin, stance and motion.
//!
#![doc = include_str!("../../docs/checking.md")]

mod body;
mod checks;
mod curves;
mod feet;
mod finding;
mod glitches;
mod islands;
mod loops;
mod mending;
mod patches;
mod shading;
mod sides;
mod stance;
mod weights;
mod winding;

pub use checks::{findings, foot_slides, visible_foot_slide};
pub use finding::{Finding, PartVertex};
#[cfg(feature = "gltf")]
pub(crate) use {
    body::showing_nodes,
    finding::{FACING, KINDS},
};
