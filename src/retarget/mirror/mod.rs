//! Swapping left and right in clips and poses.

mod partners;
mod reflection;
mod whole;

pub use whole::Mirror;
