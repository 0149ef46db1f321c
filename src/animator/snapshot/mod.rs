//! A playback as bytes. `docs/netcode.md` has the layout.
//!
//! Only what the future depends on is written, and actions are numbered as they come. So two
//! playbacks that will go on alike give the same bytes, whatever their pasts.

mod format;
mod inertia;
mod restore;
mod save;

pub(super) use restore::restore;
pub(super) use save::save;
