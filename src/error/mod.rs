//! Errors that name their place, and the name that was probably meant.

mod kinds;
mod likeness;
mod origin;

pub use kinds::Error;
pub(crate) use kinds::{find_name, require};
pub(crate) use origin::Origin;
