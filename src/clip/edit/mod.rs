//! Edits, each of which gives a new clip. `docs/converting.md` describes them.

mod cutting;
mod looping;
mod smoothing;
mod timing;
mod travel;

#[cfg(feature = "export")]
pub(crate) use timing::sampled_channels;
