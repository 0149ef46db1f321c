//! Looking inside a graph and an animator, for debuggers and tools.
//!
//! An [`Outline`] says what a graph has, and a [`Trace`] what an animator is doing with it. Both
//! allocate, so they are not for every character in every frame.

mod outline;
mod playing;
mod printing;
mod wording;

pub use outline::{LayerOutline, Outline, ParameterOutline, StateOutline, TransitionOutline};
pub use playing::{
    ChangeTrace, ClipTrace, LayerTrace, MotionTrace, ParameterTrace, PlaceTrace, Reading,
    SpaceTrace, Trace,
};
