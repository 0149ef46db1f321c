//! Reads BVH motion capture: a tree of joints, and then a line of numbers for each frame.

mod hierarchy;
mod motion;
mod read;
mod up;
mod words;

pub(super) use read::{Settings, read};
pub use up::UpAxis;
