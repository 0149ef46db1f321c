//! Skeletal animation for wgpu games.
//!
//! A [`Model`] holds a character's [`Skeleton`], [`Mesh`]es, [`Skin`]s and [`Clip`]s. It comes from
//! a glTF file, or is built in code. An [`Animator`] or a single clip writes a [`Pose`], which
//! [`rigging`] may edit. A skin turns that into a palette of matrices, which moves the vertices, on
//! the GPU or with [`Mesh::skin`].
//!
//! ```
//! # #[cfg(feature = "gltf")] {
//! use sinew::{Animator, Graph, Pose};
//!
//! let model = sinew::import::mannequin().into_model(); // or `import::load("knight.glb")?`
//! let hand = model.skeleton().find("hand.R")?;
//! let mut pose = Pose::new(model.skeleton());
//! let mut animator = Animator::new(&Graph::from_clips(&model));
//! animator.play("Wave")?;
//!
//! // Each frame:
//! animator.advance(1.0);
//! animator.evaluate(&mut pose);
//! assert!(pose.model_position(hand).y > 1.5);
//! # }
//! # Ok::<(), sinew::Error>(())
//! ```
//!
//! | To | See | Cargo feature |
//! |---|---|---|
//! | Load a character | `import` | `gltf`, and `fbx`, `draco`, `meshopt` or `ktx2` for those |
//! | Run all of a character, or many | [`character`] | `parallel` for threads |
//! | Ship a character without an importer | [`cooked`] | `images` for its textures |
//! | Write glTF | `export` | `export` |
//! | Fade, blend and layer clips | [`animator`] | |
//! | Read or write graph files and bone maps | `Graph::load`, `documents` | `json` |
//! | Send or roll back playback | [`Animator::save`] | `deterministic` for the same bits on every machine |
//! | Plant feet, aim, swing hair | [`rigging`] | |
//! | Move a VRM avatar's face and eyes | [`avatar`] | |
//! | Dress a character from several files | [`Asset::wearing`] | |
//! | Hand a character to a physics engine | [`ragdoll`] | |
//! | Play another rig's clips, or mirror clips | [`retarget`] | `json` for bone maps |
//! | Draw, with Sinew's shaders or yours | `gpu` | `gpu` |
//! | Pose far characters less often | [`detail`] | |
//! | Pose many characters | [`Batch`] | `parallel` for threads |
//! | Build or read vertices and materials | [`mesh`] | |
//!
//! # Conventions
//!
//! - Space is glTF's: right-handed, with y up, and characters face +z. Angles are in radians and
//!   times in seconds.
//! - A *node* is a place in the skeleton's tree, and a *joint* is a node that a skin or a solver uses.
//! - A node's *local* transform is relative to its parent, and its *model* transform to the
//!   character's origin. A *placement* leads from model space to the world.
//! - Graphs, masks, solvers and props are built from nodes' names or indices, as a [`NodeRef`], and
//!   give an [`Error`] for a wrong one. Raw data and whatever runs in every frame take the index from
//!   [`Skeleton::find`]. In a frame, a caller's bug panics.
//! - Structs with public fields may gain more, so start from `default()` or `new` and then set them.
//! - The versions of [`glam`] and `wgpu` that Sinew uses are part of its API, and are re-exported.
#![warn(missing_docs)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]
#![deny(unsafe_code)]

mod anatomy;
pub mod animator;
mod asset;
pub mod avatar;
pub mod character;
mod clip;
pub mod cooked;
pub mod detail;
#[cfg(feature = "json")]
pub mod documents;
mod error;
#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "gpu")]
pub mod gpu;
#[cfg(feature = "gltf")]
pub mod import;
pub mod inspect;
pub mod locomotion;
mod math;
pub mod mesh;
mod model;
mod pose;
pub mod ragdoll;
pub mod retarget;
pub mod rigging;
mod simd;
mod skeleton;
mod skin;
mod snapshot;
mod tasks;
#[cfg(feature = "parallel")]
mod threads;

pub use animator::{Animator, Graph};
pub use asset::{Asset, UserProperty, UserValue};
pub use character::{Character, CharacterDef, Characters};
pub use clip::{Channel, Clip, Curve, Interpolation, Property};
pub use error::Error;
pub use glam;
pub use math::{Bounds, Matrix3x4, Ray, Transform, Transform2D};
pub use mesh::Mesh;
pub use model::{Model, MorphId, Part, RayHit};
pub use pose::{Mask, ModelPose, Pose};
pub use simd::InstructionSet;
pub use skeleton::{Node, NodeRef, Skeleton};
pub use skin::{Batch, Skin};
#[cfg(feature = "gpu")]
pub use wgpu;

/// The README's examples, run as tests. Most of the manual's pages are their modules' documentation.
#[cfg(all(doctest, feature = "gltf", feature = "gpu"))]
#[doc = include_str!("../README.md")]
#[cfg_attr(feature = "json", doc = include_str!("../docs/first-character.md"))]
struct Readme;

#[cfg(all(doctest, feature = "gltf", feature = "export"))]
#[doc = include_str!("../docs/converting.md")]
#[doc = include_str!("../docs/authoring.md")]
#[doc = include_str!("../docs/outfits.md")]
#[doc = include_str!("../docs/platforms.md")]
struct ConvertingAndOutfits;

#[cfg(all(doctest, feature = "gltf", feature = "json"))]
#[doc = include_str!("../docs/graph-files.md")]
#[doc = include_str!("../docs/netcode.md")]
struct GraphFilesAndNetcode;
