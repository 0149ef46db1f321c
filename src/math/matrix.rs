use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec4};

/// An affine matrix as three rows of four numbers: one entry of a palette, ready to upload.
///
/// In WGSL it is a `mat3x4f`, and `vec4f(point, 1.0) * matrix` applies it. Convert it to an
/// [`Affine3A`] to compute with it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Matrix3x4 {
    pub(crate) rows: [[f32; 4]; 3],
}

impl Matrix3x4 {
    /// Changes nothing.
    pub const IDENTITY: Self = Self {
        rows: [
            [1.0, 0.0, 0.0, 0.0],
            [0.0, 1.0, 0.0, 0.0],
            [0.0, 0.0, 1.0, 0.0],
        ],
    };
}

impl Default for Matrix3x4 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Affine3A> for Matrix3x4 {
    #[inline]
    fn from(affine: Affine3A) -> Self {
        let rows = Mat4::from(affine).transpose();
        Self {
            rows: [rows.x_axis.into(), rows.y_axis.into(), rows.z_axis.into()],
        }
    }
}

impl From<Matrix3x4> for Affine3A {
    #[inline]
    fn from(matrix: Matrix3x4) -> Self {
        let [x, y, z] = matrix.rows;
        Self::from_mat4(Mat4::from_cols(x.into(), y.into(), z.into(), Vec4::W).transpose())
    }
}
