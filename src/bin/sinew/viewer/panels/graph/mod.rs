//! The Graph tab: a diagram to edit, forms for what is selected there, the game's controls, and a recording.

mod activity;
mod arrows;
mod blend_form;
mod canvas;
mod controls;
mod editor;
mod event_log;
mod inspector;
mod layer_form;
mod motion_form;
mod names;
mod parameter_form;
mod recording;
mod selection;
mod shelf;
mod space;
mod transition_form;

pub use controls::pace;
pub use editor::Editor;
pub use layer_form::node_words;
pub use names::Names;
pub use recording::recording;
