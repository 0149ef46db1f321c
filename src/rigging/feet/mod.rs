//! One solver for feet, and its two public faces.
//!
//! Each frame it reads the feet from the pose, decides where each stands or is heading (`hold`), finds the ground there (`footing`
//! and `foothold`), lowers the pelvis so that the legs reach, and bends them. All that it remembers is in model space, and is
//! shifted as the character moves.

mod foot;
mod foothold;
mod footing;
mod ground;
mod hold;
mod leg;
mod lock;
mod options;
mod pelvis;
mod placement;
mod plan;
mod solver;
mod version_1;

pub(crate) use ground::Ground;
pub use ground::GroundHit;
pub use lock::FootLock;
pub use options::{FootLockOptions, FootOptions};
pub use placement::FootPlacement;
pub(crate) use plan::{FootPlan, Plan, Swing};
pub(crate) use solver::{FootSolver, Frame};
