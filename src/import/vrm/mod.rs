//! What VRM adds to a glTF file. A fault costs the thing that it is in, and gives a warning.

pub(super) mod animation;
pub(super) mod avatar;
pub(super) mod constraints;
pub(super) mod controls;
pub(super) mod expressions;
pub(super) mod humanoid;
pub(super) mod legacy_materials;
pub(super) mod mtoon;
pub(super) mod springs;
mod values;
