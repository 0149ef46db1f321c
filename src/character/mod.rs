//! A character that owns its frame: one call updates, teleports, saves or restores all of it.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/characters.md"))]
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/reaching.md"))]

mod builder;
mod controls;
mod definition;
mod edit_point;
mod feet;
mod frame;
mod hash;
mod instance;
mod limbs;
mod live_pose;
mod look;
mod meeting;
mod paired_action;
mod palettes;
mod parts;
mod placement;
mod prefetch;
mod reaching;
mod redefinition;
mod rehearsal;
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
pub use paired_action::PairedAction;
#[cfg(feature = "gpu")]
pub(crate) use parts::PartLook;
pub use reaching::LimbTarget;
pub use set::Characters;
pub use slot::CharacterId;
