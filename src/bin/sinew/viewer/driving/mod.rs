//! Driving the character with the keyboard, over ground of several kinds.

mod driver;
mod footfalls;
mod track;

pub use driver::{Driver, Stick};
pub use footfalls::Footfall;
pub use track::Ground;
