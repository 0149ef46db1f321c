//! The files that a command works on, and the options that shape them.

pub mod added_clips;
pub mod clip_choice;
pub mod compression;
pub mod corrections;
pub mod course;
pub mod face;
pub mod input;
pub mod matching;
pub mod repairs;
pub mod subject;
