//! Moving a playback through time.
//!
//! A step is cut into *pieces* at each moment when something changes: an exit time, a cue, the end
//! of a fade, the edge of a window. So the outcome does not depend on the frame rate.

pub(super) mod actions;
pub(super) mod choices;
mod events;
mod marks;
mod pieces;
mod playheads;
pub(super) mod starting;
mod steadiness;
mod sweep;
pub(super) mod switching;
mod transitions;
mod warp;

pub(super) use pieces::advance;
pub(super) use warp::until_edges;
