//! Everything that the viewer shows, apart from the GPU and the widgets. `data` has it, and each other file some of its methods.

mod camera;
mod comparing;
mod data;
mod documents;
mod driving;
mod editing;
mod graph;
mod opening;
mod pictures;
mod playing;
mod retargeting;
mod rigging;
mod saving;
mod selection;

pub use data::{Base, State, TravelMode, Vertex};
