//! An animal's gaits.
//!
//! A walk, a trot and a gallop put their feet down in different orders, so they are not blended by speed as a person's are. One
//! plays at a time, and the feet are held where they land. An animal goes where it faces, and bends into its turns.

mod gaits;
mod spine;
mod steering;
mod stride;
mod travel;

pub(crate) use gaits::AnimalGaits;
pub(super) use steering::steer;
pub(super) use stride::Stride;
