//! What VRM adds to a glTF file.

pub(super) mod humanoid;
pub(super) mod springs;
