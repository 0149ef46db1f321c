//! Many characters of one model, in a fixed number of draw calls.

pub(super) mod animators;
mod counts;
mod cpu;
mod gpu;
mod levels;
mod options;
mod per_addition;
mod posing;
mod upload;

pub use counts::CrowdCounts;
pub use cpu::Crowd;
pub use gpu::{GpuCrowd, Playback};
pub use options::CrowdOptions;
