//! The animator, on a rig whose poses say what was played.

#[path = "../support/mod.rs"]
mod support;

mod actions;
mod blending;
mod building;
mod continuity;
mod events;
#[cfg(feature = "gltf")]
mod figure;
#[cfg(feature = "gltf")]
mod golden;
#[cfg(feature = "gltf")]
mod layers;
mod machines;
mod playback;
mod rig;
mod root_motion;
mod sockets;
mod timing;
#[cfg(feature = "gltf")]
mod travel;
mod warnings;
