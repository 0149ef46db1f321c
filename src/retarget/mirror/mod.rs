//! Swapping left and right in clips and poses.

mod morphs;
mod partners;
mod plane;
mod reflection;
mod symmetry;

pub use symmetry::Mirror;
