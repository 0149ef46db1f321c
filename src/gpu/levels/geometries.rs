//! Uploading a part's coarser levels.

use glam::Affine3A;

use super::simplification::simplified;
use super::stand_in::stand_in;
use super::thresholds::{ERRORS, FIRST_STAND_IN, LEVELS};
use crate::gpu::skinner::geometry::Geometry;
use crate::gpu::skinner::model::UploadedPart;
use crate::mesh::Mesh;

/// One for each level, of which the first is the full mesh. `leading` is the part's leading matrix at rest, and `size` the model's.
pub(in crate::gpu) fn coarser_geometries(
    device: &wgpu::Device,
    mesh: &Mesh,
    full: &UploadedPart,
    leading: Affine3A,
    size: f32,
) -> [Geometry; LEVELS] {
    let mesh_unit = libm::cbrtf(leading.matrix3.determinant().abs());
    let mut finer = full.geometry().clone();
    std::array::from_fn(|level| {
        let reduced = cfg!(feature = "meshopt")
            .then(|| reduced(device, mesh, full, level, ERRORS[level] * size / mesh_unit));
        if let Some(coarser) = reduced
            .flatten()
            .filter(|own| own.index_count < finer.index_count)
        {
            finer = coarser;
        }
        finer.clone()
    })
}

/// None if a finer level must serve.
fn reduced(
    device: &wgpu::Device,
    mesh: &Mesh,
    full: &UploadedPart,
    level: usize,
    error: f32,
) -> Option<Geometry> {
    if level < FIRST_STAND_IN {
        return Some(
            full.geometry()
                .with_indices(device, &simplified(mesh.data(), error)?),
        );
    }
    let own = stand_in(mesh.data(), error)?;
    if own.indices.is_empty() {
        return Some(full.geometry().with_indices(device, &[]));
    }
    let places = Vec::from_iter(full.places.iter().map(|place| place - full.first_place));
    Geometry::of_edited(device, mesh, &own, &places, 0).ok()
}
