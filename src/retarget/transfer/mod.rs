//! Carrying a clip from one humanoid to another.
//!
//! Each frame passes through these steps, in upright space, so that joint axes and facing do not
//! matter:
//!
//! 1. `turns`: each bone turns from its stance as the source's does, and limbs point as the source's.
//! 2. `contact`: the body rises or sinks until what touches the floor in the source touches it.
//! 3. `planting`: from a first pass over the clip, feet get places where they do not slide.
//! 4. `arms`: they stay out of the body, and hands that rest on it in the source rest on it.
//! 5. `hands`: hands that meet in the source meet, if that is asked for.
//! 6. `twist`: twist joints and other followers take their shares.
//! 7. `travel`: the root takes the travel, and the posture becomes keys.
//!
//! `extras` then adds the keys of joints that are no bones, and scale.

mod arms;
mod contact;
mod extras;
mod hands;
mod pair;
mod pipeline;
mod planting;
mod travel;
mod turns;
mod twist;

pub(super) use pipeline::Transfer;
pub(super) use planting::{DOWN, SOLE, Step, corrections};
pub(super) use travel::LEAST_TRAVEL;
