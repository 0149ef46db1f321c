//! A character's frame as a list of plain data, between the animator and the pose.
//!
//! Whatever decides, such as a state machine or a tier of detail, has done so by the time that a list is made. A task
//! holds only numbers, and indices into tables that the graph or the character has. So a list can be run for one
//! character, beside others in the lanes of a register, or in a compute pass.

mod operand;
mod region;
mod runner;
mod task;

pub(crate) use operand::Operand;
pub(crate) use region::Region;
pub(crate) use runner::{INSTANT, Offsets, Runner, Tables};
pub use task::EditPoint;
pub(crate) use task::{PoseTask, RegionId, Register, Space, Task};
