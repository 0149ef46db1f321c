//! The Graph tab, with its diagrams and its recording.

mod controls;
mod diagram;
mod event_log;
mod recording;
mod space;

pub use controls::Controls;
pub use diagram::diagrams;
pub use recording::recording;
