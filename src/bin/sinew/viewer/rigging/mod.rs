//! Setting a rig up by hand: what is selected, and what is proposed.

mod proposal;
mod selection;

pub use proposal::{colliders_for, spring_at, tidy};
pub use selection::{RigPart, Rigging, joints_of, resolve};
