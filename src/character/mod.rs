//! A character that owns its frame: one call updates, teleports, saves or restores all of it.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/characters.md"))]

mod builder;
mod controls;
mod definition;
mod feet;
mod hash;
mod instance;
mod look;
mod placement;
mod set;
mod socket;
mod solvers;
mod warp_targets;

pub use builder::CharacterBuilder;
pub use definition::CharacterDef;
#[cfg(feature = "gpu")]
pub(crate) use definition::Definition;
pub use instance::Character;
pub use set::{CharacterId, Characters};
pub use solvers::EditPoint;
