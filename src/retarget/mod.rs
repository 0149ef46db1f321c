//! Playing one character's clips on another, and mirroring them.
//!
#![cfg_attr(all(feature = "gltf", feature = "json"), doc = include_str!("../../docs/retargeting.md"))]

mod cleaning;
mod creatures;
mod keys;
mod locking;
mod mirror;
mod offsets;
mod retargeter;
mod same_rig;
mod transfer;
mod units;

pub use mirror::Mirror;
pub(crate) use mirror::Reflector;
pub use retargeter::Retargeter;

pub use crate::anatomy::{Anatomy, Creature, Doubt, Humanoid};
