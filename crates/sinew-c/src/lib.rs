//! Sinew's C API. `include/sinew.h` is made from these sources, so their comments are written for C, and its
//! functions come in the order of these modules.
#![warn(missing_docs)]

#[cfg(not(panic = "unwind"))]
compile_error!("a panic must unwind, so that it can be returned as an error");

mod arguments;
mod handles;
mod names;

pub mod status;

pub mod math;

pub mod definition;

pub mod model;

pub mod material;

pub mod set;

pub mod ground;

pub mod events;

pub mod playback;

pub mod movement;

pub mod goals;

pub mod pose;

pub mod skinning;

pub mod saving;
