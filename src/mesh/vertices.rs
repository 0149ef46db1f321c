use glam::{Vec3, Vec4};

/// A mesh's vertices after morphing and skinning, in model space. Reuse one to avoid allocating.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SkinnedVertices {
    /// One for each vertex.
    pub positions: Vec<Vec3>,
    /// Of unit length; empty if the mesh has none.
    pub normals: Vec<Vec3>,
    /// Of unit length, with the bitangent's side in w; empty if the mesh has none.
    pub tangents: Vec<Vec4>,
}
