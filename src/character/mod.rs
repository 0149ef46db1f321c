//! A character that owns its frame: one call updates, teleports, saves or restores all of it.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/characters.md"))]

mod builder;
mod controls;
mod definition;
mod edit_point;
mod feet;
mod frame;
mod hash;
mod instance;
mod limb;
mod live_pose;
mod look;
mod palettes;
mod parts;
mod placement;
mod prefetch;
#[cfg(feature = "json")]
mod rig_file;
mod roster;
mod saving;
mod set;
mod set_up;
mod slot;
mod socket;
mod solvers;
mod steering;
mod travel;
mod warp_targets;

pub use builder::CharacterBuilder;
pub use definition::CharacterDef;
#[cfg(feature = "gpu")]
pub(crate) use definition::Definition;
pub use edit_point::EditPoint;
pub use feet::Foot;
pub use instance::Character;
#[cfg(feature = "gpu")]
pub(crate) use parts::PartLook;
pub use set::Characters;
pub use slot::CharacterId;
