//! One solver for feet, and its two public faces.
//!
//! Each frame it reads the feet from the pose, decides where each stands or is heading (`hold`), finds the ground there (`footing`
//! and `foothold`), lowers the pelvis so that the legs reach, and bends them: `stages` has that order. All that it remembers is in model space, and is
//! shifted as the character moves.

mod flexing;
mod foot;
mod foothold;
mod footing;
mod goal;
mod ground;
mod hold;
mod leg;
mod lock;
mod options;
mod pelvis;
mod placement;
mod plan;
mod probe;
mod solver;
mod stages;
mod version_1;

pub use ground::GroundHit;
pub(crate) use ground::{BatchCaster, Cast, Caster, Ground, Sounding};
pub use lock::FootLock;
pub use options::{FootLockOptions, FootOptions};
pub use placement::FootPlacement;
pub(crate) use plan::{FootPlan, Plan, Swing};
pub(crate) use solver::{FootSolver, Frame};
