//! From a graph file's entries to the builder. `docs/graph-files.md` describes the format.

mod graph;
mod layer;
mod motion;
mod reading;
mod settings;
mod transition;
