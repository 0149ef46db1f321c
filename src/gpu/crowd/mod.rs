//! Many characters of one model, in a fixed number of draw calls.

mod cpu;
mod gpu;
mod levels;
mod options;
mod per_addition;

pub use cpu::Crowd;
pub use gpu::{GpuCrowd, Playback};
pub use options::CrowdOptions;
