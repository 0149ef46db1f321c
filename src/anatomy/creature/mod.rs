//! The spine, neck, tail and legs of any animal.

mod axis;
mod build;
mod chains;
mod description;
mod legs;
mod tree;

pub(crate) use build::Build;
pub(crate) use chains::Chains;
pub use description::Creature;
pub(crate) use legs::Leg;
