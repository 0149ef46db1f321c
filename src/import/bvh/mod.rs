//! Reads BVH motion capture: a tree of joints, and then a line of numbers for each frame.

mod hierarchy;
mod motion;
mod reader;
mod up_axis;
mod words;

pub(super) use reader::{Settings, read};
pub use up_axis::UpAxis;
