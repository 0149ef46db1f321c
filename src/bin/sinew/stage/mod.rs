//! Showing a character, for the viewer and the commands alike.

pub mod crowd;
pub mod device;
pub mod frames;
pub mod framing;
pub mod overlay;
pub mod painter;
pub mod readback;
pub mod scene;
pub mod terrain;
pub mod travel;
