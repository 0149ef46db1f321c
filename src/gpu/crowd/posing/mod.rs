//! The compute passes that cull, pose and list characters, for a `GpuCrowd` and for a set's tier on the GPU alike.

mod chunk;
mod chunks;
mod groups;
mod passes;
mod skeleton;
mod source;
mod tables;

pub(super) use chunks::Chunks;
pub(super) use passes::Passes;
pub(super) use source::Source;
