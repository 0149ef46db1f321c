//! Finding a humanoid's bones: the limbs first, then their sides, the trunk, and the extremities.

mod company;
mod detection;
mod extremities;
mod fingers;
mod given;
mod limb_score;
mod limbs;
mod search;
mod sides;
mod trunk;

pub(crate) use company::one_character;
pub(crate) use detection::{Detected, NOT_HUMANOID, detect};
pub(crate) use given::Given;
