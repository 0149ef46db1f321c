//! Many characters of one model, in a fixed number of draw calls.

mod counts;
mod cpu;
mod gpu;
mod levels;
mod options;
mod per_addition;
#[cfg(all(feature = "meshopt", target_family = "wasm", target_os = "unknown"))]
mod scratch;
mod simplifying;
mod stand_in;

pub use counts::CrowdCounts;
pub use cpu::Crowd;
pub use gpu::{GpuCrowd, Playback};
pub use options::CrowdOptions;
