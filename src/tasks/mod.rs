//! An animator's pose as a list of plain data.
//!
//! Whatever decides, such as a state machine, has done so by the time that a list is made. A task holds only numbers, and
//! indices into tables that the graph has. So a list can be kept from frame to frame, and run here or in a compute pass.

mod operand;
mod passes;
mod region;
mod runner;
mod task;

pub(crate) use operand::Operand;
pub(crate) use passes::Passes;
pub(crate) use region::Region;
pub(crate) use runner::{INSTANT, Offsets, Runner, Tables};
pub(crate) use task::{RegionId, Register, Space, Task};
