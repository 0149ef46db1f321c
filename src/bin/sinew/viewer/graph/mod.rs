//! A graph file in the viewer: editing it, laying out its machines, playing it and recording what it does.

mod board;
pub mod editing;
mod layout;
mod loaded_graph;
pub mod motions;
mod picking;
mod player;

pub use board::{ANY, Board, Root, Scope, first_part};
pub use layout::arranged;
pub use loaded_graph::LoadedGraph;
pub use picking::Picking;
pub use player::{GraphPlayer, LogEntry, RECORDED_SECONDS};
