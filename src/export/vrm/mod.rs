//! What makes a `.glb` file a VRM 1.0 avatar.

pub(super) mod avatar;
mod meta;
pub(super) mod springs;
