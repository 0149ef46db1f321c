//! From a long take to a game's clips: where it stands, walks and runs, its best loops, and making those straight.

mod cuts;
mod path;
mod straightening;

pub use cuts::{Cuts, Loop, Pace, Stretch, propose_cuts};
pub use straightening::straightened;
