//! Skeletal animation for wgpu games.
//!
//! A [`Model`] holds a character's [`Skeleton`], [`Mesh`]es, [`Skin`]s and [`Clip`]s. It comes from
//! a glTF file (`import`, with the `gltf` feature) or is built in code. An [`Animator`] or a single
//! clip writes a [`Pose`], which [`rigging`] may edit. A skin turns that into a palette of
//! matrices, and `gpu` (with the `gpu` feature) or [`Mesh::skin`] moves the vertices by it.
//!
//! ```
//! use sinew::glam::{Affine3A, Quat, Vec3};
//! use sinew::{Channel, Clip, ModelPose, Node, Pose, Skeleton, Skin, Transform};
//!
//! let skeleton = Skeleton::new([
//!     Node::new("shoulder", None, Transform::IDENTITY),
//!     Node::new("hand", Some(0), Transform::from_translation(Vec3::X)),
//! ])?;
//! let keys = [(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_z(2.0))];
//! let raise = Clip::new("raise", &skeleton, [Channel::rotations(0, keys)])?;
//! let skin = Skin::new(&skeleton, [(1, Affine3A::from_translation(-Vec3::X))])?;
//!
//! let mut pose = Pose::new(&skeleton);
//! raise.sample(0.5, &mut pose);
//! let palette = skin.palette(&ModelPose::new(&pose));
//!
//! let moved = Affine3A::from(palette[0]).transform_point3(Vec3::X);
//! assert!(moved.abs_diff_eq(Vec3::X.rotate_z(1.0), 1e-5));
//! # Ok::<(), sinew::Error>(())
//! ```
//!
//! The manual is in the package's `docs` folder.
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
