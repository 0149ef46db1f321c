//! The glTF importer, on files that the tests build.

mod animation;
mod codecs;
#[cfg(feature = "program")]
mod command;
mod diagnosis;
mod forms;
mod geometry;
mod limits;
mod materials;
mod mutation;
mod nodes;
mod refusals;
mod springs;
mod support;
mod uris;
mod visibility;
