//! Graph files, which are read into a builder. `docs/graph-files.md` describes the format.

mod keys;
mod layer;
mod motion;
mod reading;
mod transition;
mod whole;
