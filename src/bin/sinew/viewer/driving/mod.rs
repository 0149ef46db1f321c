//! Driving the character with the keyboard, over ground of several kinds.

mod driver;
mod footfalls;
mod recording;
mod tab;
mod track;
mod usage;

pub use driver::{Driver, Stick};
pub use footfalls::Footfall;
pub use recording::RECORDED_SECONDS;
pub use tab::Driving;
pub use track::Ground;
