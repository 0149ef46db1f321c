//! Skinning and drawing with wgpu.
//!
//! A [`Renderer`] draws lit characters into the caller's pass. It is built on a [`Skinner`], which
//! serves the caller's own shaders just as well. The caller owns the device, the queue, the pass
//! and the submit. Everything works within wgpu's downlevel limits, with no optional feature.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/rendering.md"))]

mod buffer;
mod camera;
mod conversions;
mod crowd;
mod error;
mod extent;
mod levels;
mod renderer;
mod skinner;
mod support;
mod view;

pub use camera::Camera;
pub use crowd::{Crowd, CrowdCounts, CrowdOptions, GpuCrowd, Playback};
pub use error::GpuError;
pub use renderer::{Attachments, Environment, PassFormat, Renderer, Studio};
pub use skinner::{Draw, GpuModel, GpuModelId, Instance, Skinner};
