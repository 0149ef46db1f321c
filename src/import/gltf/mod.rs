//! Reads glTF 2.0. Nodes, skins and clips keep the file's indices, and vertices its order.

mod accessor;
mod animation;
mod codec;
mod container;
mod cues;
pub(super) mod document;
pub(super) mod extensions;
mod geometry;
pub(super) mod json;
pub(super) mod look;
mod nodes;
mod original;
mod reader;
mod scene;
mod skins;
mod survey;
mod uri;

pub(super) use reader::{ask_for_files, read};
