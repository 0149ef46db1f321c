//! Reads FBX through ufbx, which gives metres, y up, and plain parents and children.

mod context;
mod materials;
mod meshes;
mod morphs;
mod parse;
mod read;
mod takes;
mod textures;

pub(super) use read::read;
