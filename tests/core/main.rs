//! The CPU core, through its public API.

#[path = "../support/mod.rs"]
mod support;

mod allocation;
mod building;
mod clips;
mod compression;
mod detail;
mod fast_paths;
mod skinning;
mod transforms;
mod visibility;
