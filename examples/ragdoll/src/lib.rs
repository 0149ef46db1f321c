//! The mannequin is hit, staggers back with a limp arm, falls down stairs and gets up.

mod getting_up;
mod physics;
pub mod stairs;
mod stunt;

pub use stunt::{Phase, STEP, Stunt};
