//! From a playback to a pose, and to the root motion that goes with it. Nothing here moves time.

pub(super) mod inertia;
mod operand;
mod plan;
pub(super) mod run;
pub(super) mod travel;
