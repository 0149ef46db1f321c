//! Reads FBX through ufbx, which gives metres, y up, and plain parents and children.

mod context;
mod frames;
mod maps;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod packing;
mod parser;
mod properties;
mod reader;
mod skins;
mod takes;
mod textures;
mod visibility;

pub(super) use reader::read;
