//! The examples and the commands of the released README and manual, as they stood there.
#![allow(unused, reason = "an example shows how to get a value, and stops")]

mod animation;
mod avatars;
mod checking;
mod commands;
mod converting;
mod cooked;
mod detail;
mod files;
mod first_character;
mod gltf;
mod graph_files;
mod netcode;
mod outfits;
mod platforms;
mod ragdolls;
mod readme;
mod rendering;
mod retargeting;
mod rigging;
