//! Writes glTF 2.0, as one `.glb` or `.vrm` file. An asset from such a file is written as that file with its edits, and
//! any other is built anew. `docs/converting.md` says what is kept.
//!
//! ```
//! # #[cfg(feature = "gltf")] {
//! let asset = sinew::import::mannequin().asset().clone();
//! let written = sinew::export::to_glb(&asset)?;
//! assert!(written.warnings.is_empty() && written.bytes.starts_with(b"glTF"));
//! # }
//! # Ok::<(), sinew::Error>(())
//! ```

mod animations;
mod channels;
mod constraints;
mod document;
mod edits;
mod file;
mod materials;
mod meshes;
mod mtoon;
mod nodes;
mod original;
mod paths;
mod portability;
mod pruning;
mod textures;
mod vrm;

pub use file::{Glb, to_glb, to_vrm};
