//! Carrying a clip from one creature to another, by chains.
//!
//! Each joint turns from its own stance as the source does at the same place along its chain, so the target keeps its build.
//! `pairing` says which joint that is, `carriage` sets the trunk's height and pitch, and `paws` says where the legs end.

mod carriage;
mod pairing;
mod paws;
mod pipeline;
mod skin;

pub(super) use pipeline::CreatureTransfer;
