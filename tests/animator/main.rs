//! The animator, on a rig whose poses say what was played.

#[path = "../support/mod.rs"]
mod support;

mod blending;
mod building;
mod continuity;
mod events;
#[cfg(feature = "gltf")]
mod golden;
mod machines;
mod playback;
mod rig;
mod root_motion;
mod sockets;
