//! Skeletal animation for wgpu games.
#![warn(missing_docs)]
#![deny(unsafe_code)]

pub mod animator;
mod clip;
mod error;
#[cfg(feature = "gpu")]
pub mod gpu;
#[cfg(feature = "gltf")]
pub mod import;
mod locals;
mod math;
mod mesh;
mod model;
mod names;
mod pose;
pub mod retarget;
pub mod rigging;
mod simd;
mod skeleton;
mod skin;

pub use animator::Animator;
pub use clip::{Channel, Clip, Interpolation, Property};
pub use error::Error;
pub use glam;
pub use math::{Bounds, Matrix3x4, Transform, Transform2D};
pub use mesh::{
    AlphaMode, Blending, Filter, Image, Influences, Material, Mesh, MeshData, MorphDelta,
    MorphTarget, SkinnedVertices, Texture, Topology, Wrap,
};
pub use model::{Model, Part, RayHit};
pub use pose::{Mask, ModelPose, Pose};
pub use simd::InstructionSet;
pub use skeleton::{Node, Skeleton};
pub use skin::{Batch, Skin};
#[cfg(feature = "gpu")]
pub use wgpu;

/// The manual's examples, run as tests.
#[cfg(all(doctest, feature = "program"))]
mod manual {
    #[doc = include_str!("../docs/animation.md")]
    struct Animation;
    #[doc = include_str!("../docs/retargeting.md")]
    struct Retargeting;
    #[doc = include_str!("../docs/rendering.md")]
    struct Rendering;
    #[doc = include_str!("../docs/rigging.md")]
    struct Rigging;
}
