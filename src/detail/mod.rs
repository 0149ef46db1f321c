//! Level of detail for animation: far characters are posed less often, and move smoothly all the same.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/detail.md"))]

mod clock;
mod extent;
mod pacer;
mod reach;
mod tier;
mod viewer;

pub(crate) use clock::Clock;
pub(crate) use extent::Extent;
pub(crate) use pacer::Beat;
pub use pacer::{PacedPose, Pacer, Turn};
pub use tier::Tier;
pub use viewer::Viewer;
