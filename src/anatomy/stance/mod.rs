//! How a character stands: the pose that every turn is measured from.
//!
//! Its trunk is upright and its feet are flat on the floor. Its limbs may point anywhere.

mod choice;
mod derivation;
mod upright;

pub(crate) use choice::{Stance, StanceSource};
pub(crate) use upright::standing_fault;
