//! The viewer's widgets, and their layout.

mod browser;
mod clips;
mod compare;
mod cues;
mod curves;
mod dialogs;
mod drive;
mod edit;
mod face;
mod fields;
mod gizmo;
mod graph;
mod joints;
mod keys;
mod labels;
mod layout;
mod loops;
mod matching;
mod materials;
mod menu;
mod mix;
mod motion;
mod problems;
mod retarget;
mod rig;
mod ruler;
mod skin;
mod strip;
pub mod theme;
mod timeline;
mod viewport;

pub use layout::{Panels, loading};
