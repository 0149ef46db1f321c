//! From a playback to the tasks that make its pose, and to its curves and root motion. Nothing here moves time.

pub(super) mod curves;
pub(super) mod inertia;
pub(super) mod plan;
pub(super) mod runner;
pub(super) mod samples;
pub(super) mod travel;
