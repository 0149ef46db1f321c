//! Whole characters: VRM avatars, outfits and ragdolls. `--nocapture` shows the measured figures.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "it serves the importer's tests too")]
#[path = "../import/support/builder.rs"]
mod builder;

#[path = "../../examples/town/town.rs"]
mod town;
/// What the town takes from the examples' window.
#[allow(dead_code, reason = "it serves the examples too")]
#[path = "../../examples/window"]
mod window {
    pub mod braid;
    pub mod hills;
    pub mod shapes;

    pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
}

mod animals;
mod animation;
mod cast;
mod course;
mod definitions;
mod doll;
mod expressions;
mod faults;
mod files;
mod foot_lock;
mod frames;
mod gait_blends;
mod gaze;
mod graph_files;
mod locomotion;
mod matching;
mod outfits;
mod ragdolls;
mod reaching;
mod records;
mod sets;
mod tailor;
