//! Many characters of one model, in a fixed number of draw calls.

mod counts;
mod cpu;
mod gpu;
mod levels;
mod options;
mod per_addition;

pub use counts::CrowdCounts;
pub use cpu::Crowd;
pub use gpu::{GpuCrowd, Playback};
pub use options::CrowdOptions;
