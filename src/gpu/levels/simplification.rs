//! Fewer triangles over a mesh's own vertices.

use crate::mesh::MeshData;

/// A tetrahedron's. With fewer, a part would vanish from some sides.
#[cfg(feature = "meshopt")]
const FEWEST_TRIANGLES: usize = 4;

/// meshoptimizer's error is a mean over a surface. At the whole bound, thin limbs vanish.
#[cfg(feature = "meshopt")]
const MEAN_SHARE: f32 = 0.8;
/// A step this far across the texture counts as the whole error, since it may lead to another colour.
#[cfg(feature = "meshopt")]
const TEXTURE_STEP: f32 = 0.1;

/// Indices within `error`, in the mesh's own units, and in the order that suits a vertex cache.
#[cfg(feature = "meshopt")]
pub(super) fn simplified(mesh: &MeshData, error: f32) -> Option<Vec<u32>> {
    use meshopt::SimplifyOptions as Options;

    if mesh.topology != crate::mesh::Topology::Triangles
        || !error.is_normal()
        || mesh.indices.is_empty()
    {
        return None;
    }
    #[cfg(all(target_family = "wasm", target_os = "unknown"))]
    super::scratch::use_rusts_heap();
    let positions =
        meshopt::VertexDataAdapter::new(bytemuck::cast_slice(&mesh.positions), 12, 0).ok()?;
    // Regular triangles bend better, and seams in normals do not show from afar.
    let options = Options::ErrorAbsolute | Options::Permissive | Options::Regularize;
    let uvs = match &mesh.material.base_color_texture {
        Some(texture) => &mesh.uvs[usize::from(texture.uv_set != 0)][..],
        None => &[],
    };
    let weight = error / TEXTURE_STEP / meshopt::simplify_scale(&positions);
    let weights = if uvs.is_empty() {
        &[][..]
    } else {
        &[weight; 2]
    };
    let locks = vec![false; mesh.positions.len()];
    let aiming_at = |triangles: usize| {
        meshopt::simplify_with_attributes_and_locks(
            &mesh.indices,
            &positions,
            bytemuck::cast_slice(uvs),
            weights,
            size_of_val(weights),
            &locks,
            3 * triangles,
            MEAN_SHARE * error,
            options,
            None,
        )
    };
    // It may pass its aim in one step.
    let aims = [1, 2, 4].into_iter().map(|times| times * FEWEST_TRIANGLES);
    let indices = aims
        .map(aiming_at)
        .find(|indices| indices.len() >= 3 * FEWEST_TRIANGLES)?;
    Some(meshopt::optimize_vertex_cache(
        &indices,
        mesh.positions.len(),
    ))
}

#[cfg(not(feature = "meshopt"))]
pub(super) fn simplified(_: &MeshData, _: f32) -> Option<Vec<u32>> {
    None
}
