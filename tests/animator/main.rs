//! The animator, on a rig whose poses say what was played.

#[path = "../support/mod.rs"]
mod support;

mod actions;
mod blending;
mod building;
mod choices;
mod conditions;
mod continuity;
mod curves;
mod events;
#[cfg(feature = "gltf")]
mod figure;
#[cfg(feature = "gltf")]
mod golden;
mod handles;
#[cfg(feature = "gltf")]
mod humanoids;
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
