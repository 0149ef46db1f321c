//! The envelope and the fields of saved state. `docs/netcode.md` has the layout.

mod fields;
mod fingerprint;
mod format;
mod reader;
mod writer;

pub(crate) use fields::{Fields, Plain};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use format::RecordFormat;
pub(crate) use reader::{BOTH_PASSES, Reader, read};
pub(crate) use writer::{Writer, write};
