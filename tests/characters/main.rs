//! Whole characters: VRM avatars, outfits and ragdolls. `--nocapture` shows the measured figures.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "it serves the importer's tests too")]
#[path = "../import/support/builder.rs"]
mod builder;

mod animation;
mod doll;
mod expressions;
mod faults;
mod files;
mod foot_lock;
mod gaze;
mod outfits;
mod ragdolls;
mod tailor;
