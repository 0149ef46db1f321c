//! Playing one character's clips on another, and mirroring them.
//!
#![cfg_attr(all(feature = "gltf", feature = "json"), doc = include_str!("../../docs/retargeting.md"))]

mod anatomy;
#[cfg(feature = "json")]
mod bone_map;
mod bones;
mod cleaning;
mod detect;
mod doubt;
mod figure;
mod followers;
mod geometry;
mod humanoid;
mod judge;
mod locking;
mod meaning;
mod mirror;
mod poses;
mod posture;
mod retargeter;
mod rig;
mod same_rig;
mod stance;
mod surface;
mod survey;
mod transfer;
mod units;

pub(crate) use anatomy::Anatomy;
pub use doubt::Doubt;
pub use humanoid::Humanoid;
pub(crate) use humanoid::limb_ending_at;
#[cfg(feature = "gltf")]
pub(crate) use meaning::is_control;
pub(crate) use meaning::{is_twist_joint, opposite_name, side_of, words_of};
pub use mirror::Mirror;
pub use retargeter::Retargeter;
