//! Full-body IK.
//!
//! The trunk is bent first, by as little as brings each goal within its limb's reach and leaves each leg able to stand. Then each limb
//! is folded to its goal in closed form. Every step is continuous in the goals and nothing is remembered, so nothing pops.

mod forces;
mod goal;
mod layout;
mod limbs;
mod plan;
mod posed;
mod solver;
mod trunk;

pub use goal::Goal;
pub use solver::FullBody;
pub(crate) use solver::Manner;
