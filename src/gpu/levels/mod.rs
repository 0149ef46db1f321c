//! A mesh's levels of detail, which sets of characters and crowds are drawn in.

mod geometries;
#[cfg(all(feature = "meshopt", target_family = "wasm", target_os = "unknown"))]
mod scratch;
mod simplification;
mod stand_in;
mod thresholds;

pub(super) use geometries::coarser_geometries;
pub(super) use thresholds::{DETAIL_ERROR, LEVELS, SHADOW_LEVELS, Thresholds};
