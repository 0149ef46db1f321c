//! Writes glTF 2.0, as one `.glb` or `.vrm` file. `docs/converting.md` says what is kept.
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
mod constraints;
mod document;
mod file;
mod materials;
mod meshes;
mod mtoon;
mod nodes;
mod vrm;

pub use file::{Glb, to_glb, to_vrm};
