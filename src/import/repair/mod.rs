//! What the meshes and nodes of any format need mended or worked out.

pub(super) mod shear;
pub(super) mod tangents;
pub(super) mod weights;
