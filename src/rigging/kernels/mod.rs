//! The solvers' mathematics, as functions of plain values.
//!
//! A kernel never sees a pose or a skeleton. Its solver reads the few transforms that it needs, and applies the corrections that
//! it gives back. Those that every character of a crowd needs take a character in each lane of a register.
//! Each name says its space, where that is not model space.

pub(crate) mod fold;
pub(crate) mod geometry;
pub(super) mod rigid_limb;
pub(super) mod sight;
pub(super) mod two_bone;
