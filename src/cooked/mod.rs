//! Sinew's own file format, `.sinew`, for shipping: it loads quickly, and needs no importer.
//!
#![doc = include_str!("../../docs/cooked.md")]

mod avatar;
mod bytes;
mod clips;
mod database;
mod file;
mod looks;
mod meshes;
mod properties;
mod rig;
mod springs;
mod toon;

#[cfg(feature = "gltf")]
pub(crate) use file::{Fault, TAG};
pub use file::{Reader, load, to_bytes};
pub(crate) use rig::rig_bytes;
