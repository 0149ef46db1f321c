//! Level of detail for animation: far characters are posed less often, and move smoothly all the same.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/detail.md"))]

mod clock;
mod pacer;
mod reach;
mod tier;

pub(crate) use clock::Clock;
pub use pacer::{PacedPose, Pacer, Turn};
pub use tier::Tier;
