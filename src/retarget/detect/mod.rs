//! Finding a humanoid's bones: the limbs first, then their sides, the trunk, and the extremities.

mod company;
mod extremities;
mod fingers;
mod given;
mod limb_score;
mod limbs;
mod search;
mod sides;
mod trunk;
mod whole;

pub(super) use company::one_character;
pub(super) use given::Given;
pub(super) use whole::{Detected, NOT_HUMANOID, detect};
