//! One module for each of the program's commands.

pub mod bench;
pub mod check;
pub mod convert;
pub mod drive;
pub mod info;
pub mod pose;
pub mod render;
