//! Swapping left and right in clips and poses.

mod morphs;
mod partners;
mod plane;
mod reflection;
mod reflector;
mod symmetry;

pub(crate) use reflector::Reflector;
pub use symmetry::Mirror;
