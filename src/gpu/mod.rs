//! Skinning and drawing with wgpu.
//!
//! A [`Renderer`] draws lit characters into the caller's pass. It is built on a [`Skinner`], which
//! serves the caller's own shaders just as well. The caller owns the device, the queue, the pass
//! and the submit. Everything works within wgpu's default limits, with no optional feature.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/rendering.md"))]

mod buffer;
mod camera;
mod conversions;
mod crowd;
mod renderer;
mod skinner;
mod view;

pub use camera::Camera;
pub use crowd::{Crowd, CrowdOptions, GpuCrowd, Playback};
pub use renderer::{Attachments, PassFormat, Renderer, Studio};
pub use skinner::{Draw, GpuModel, GpuModelId, Instance, Skinner};

/// Why the device cannot take something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The data is larger than one of the device's buffers may be.
    #[error("{what} needs a buffer of {bytes} bytes, and the device's limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What did not fit.
        what: String,
        /// Its size.
        bytes: u64,
        /// The most that the device allows.
        limit: u64,
    },
    /// A [`GpuCrowd`]'s skeleton has more branches within branches than its shader has room for.
    #[error("the skeleton has branches within branches more than {limit} deep")]
    #[non_exhaustive]
    TooManyBranches {
        /// The most that it may have.
        limit: u32,
    },
}
