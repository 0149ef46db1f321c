//! What makes a `.glb` file a VRM avatar.

mod avatar;
mod meta;
mod plan;
mod springs;

pub(super) use plan::Plan;
