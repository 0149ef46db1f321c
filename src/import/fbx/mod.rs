//! Reads FBX through ufbx, which gives metres, y up, and plain parents and children.

mod context;
mod frames;
mod maps;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod packing;
mod parse;
mod properties;
mod read;
mod skins;
mod takes;
mod textures;
mod visibility;

pub(super) use read::read;
