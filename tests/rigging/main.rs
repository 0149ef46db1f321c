//! IK, planes and springs, on rigs built from a seed. `--nocapture` shows the measured figures.

#[path = "../support/mod.rs"]
mod support;

mod aim;
mod allocation;
mod chain;
mod constraints;
mod feet;
mod limits;
mod plane;
mod rig;
mod springs;
mod transform_2d;
mod two_bone;
