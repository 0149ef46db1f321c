//! Morphing and skinning on the CPU; `shaders/skinning.wgsl` computes the same.

use glam::{Affine3A, Mat3A, Vec3, Vec4};

use super::kernel::Groups;
use super::{Mesh, MeshData, SkinnedVertices, SkinningMethod, dual_quaternion};
use crate::math::Matrix3x4;
use crate::simd::vectorized;

impl Mesh {
    /// Morphs the vertices, then moves each by the weighted sum of its joints' matrices. A mesh
    /// without influences follows the palette's first matrix. Missing morph weights count as 0.
    ///
    /// It is fastest where neighbouring vertices share joints, as they do in exported meshes. The
    /// first call builds a table that the mesh keeps: 68 bytes for each joint of each 16 vertices.
    ///
    /// # Panics
    /// If `palette` lacks a joint that the mesh uses.
    pub fn skin(&self, palette: &[Matrix3x4], morph_weights: &[f32], out: &mut SkinnedVertices) {
        let data = self.data();
        assert!(
            palette.len() >= self.palette_length(),
            "the palette is too short for the mesh"
        );
        let group = || Groups::new(data, self.palette_length());
        let groups =
            (data.skinning == SkinningMethod::Linear).then(|| self.0.groups.get_or_init(group));
        let done = groups.map_or(0, Groups::vertex_count);
        let is_morphed = morph_weights.iter().any(|&weight| weight != 0.0);
        if is_morphed {
            self.morph(morph_weights, out);
        } else {
            copy_tail(&data.positions, done, &mut out.positions);
            copy_tail(&data.normals, done, &mut out.normals);
            copy_tail(&data.tangents, done, &mut out.tangents);
        }
        if let Some(groups) = groups {
            let source = (!is_morphed).then_some(data);
            vectorized!(simd => groups.skin(simd, source, palette, out));
        }
        for (vertex, position) in out.positions.iter_mut().enumerate().skip(done) {
            let matrix = blended_matrix(data, vertex, *position, palette);
            *position = matrix.transform_point3(*position);
            let Mat3A {
                x_axis: x,
                y_axis: y,
                z_axis: z,
            } = matrix.matrix3;
            // The cofactors are the inverse transpose times the determinant, and need no division.
            let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
            let side = if x.dot(cofactors.x_axis) < 0.0 {
                -1.0
            } else {
                1.0
            };
            if let Some(normal) = out.normals.get_mut(vertex) {
                *normal = (cofactors * *normal * side).normalize_or(Vec3::Y);
            }
            if let Some(tangent) = out.tangents.get_mut(vertex) {
                let along = (matrix.matrix3 * tangent.truncate()).normalize_or(Vec3::X);
                *tangent = along.extend(tangent.w * side);
            }
        }
    }

    pub(crate) fn morph(&self, weights: &[f32], out: &mut SkinnedVertices) {
        let data = self.data();
        out.positions.clone_from(&data.positions);
        out.normals.clone_from(&data.normals);
        out.tangents.clone_from(&data.tangents);
        for (target, &weight) in data
            .morph_targets
            .iter()
            .zip(weights)
            .filter(|&(_, &w)| w != 0.0)
        {
            for delta in &target.deltas {
                let vertex = delta.vertex as usize;
                out.positions[vertex] += delta.position * weight;
                if let Some(normal) = out.normals.get_mut(vertex) {
                    *normal += delta.normal * weight;
                }
                if let Some(tangent) = out.tangents.get_mut(vertex) {
                    *tangent += (delta.tangent * weight).extend(0.0);
                }
            }
        }
    }
}

/// Gives `out` the length of `source`, and its items from `first` on.
fn copy_tail<T: Copy + Default>(source: &[T], first: usize, out: &mut Vec<T>) {
    out.resize(first.min(source.len()), T::default());
    out.extend_from_slice(&source[out.len()..]);
}

fn blended_matrix(
    data: &MeshData,
    vertex: usize,
    position: Vec3,
    palette: &[Matrix3x4],
) -> Affine3A {
    if data.influences.is_empty() {
        return palette[0].into();
    }
    if data.skinning != SkinningMethod::Linear {
        let is_mayas = data.skinning == SkinningMethod::MayaDualQuaternion;
        let influences = data
            .influences
            .iter()
            .flat_map(|set| set[vertex].joints.into_iter().zip(set[vertex].weights));
        return dual_quaternion::blend(
            if is_mayas { Vec3::ZERO } else { position },
            influences.map(|(joint, weight)| (palette[joint as usize].into(), weight)),
        );
    }
    let mut rows = [Vec4::ZERO; 3];
    for set in &data.influences {
        for (joint, weight) in set[vertex].joints.into_iter().zip(set[vertex].weights) {
            for (sum, row) in rows.iter_mut().zip(palette[joint as usize].rows) {
                *sum += Vec4::from(row) * weight;
            }
        }
    }
    Matrix3x4 {
        rows: rows.map(Into::into),
    }
    .into()
}
