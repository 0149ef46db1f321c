//! Vectors, transforms and matrices as C has them.

use bytemuck::{Pod, Zeroable};
use sinew::glam::{Affine3A, DVec3, Quat, Vec3, Vec4};
use sinew::{Matrix3x4, Transform};

use crate::arguments::check_finite;
use crate::status::{Failure, Result};

/// Texture coordinates.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewVec2 {
    pub x: f32,
    pub y: f32,
}

/// A point, a direction, or linear red, green and blue.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A quaternion, a tangent with its bitangent's side in w, or a linear colour with alpha.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewVec4 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A point that is exact at any distance from the origin.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewPosition {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A scale, then a rotation, then a translation. Start from `sinew_identity()`, since one of zeros is refused.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewTransform {
    pub translation: SinewVec3,
    /// A quaternion.
    pub rotation: SinewVec4,
    pub scale: SinewVec3,
}

/// An affine matrix. It is a `mat3x4` in GLSL and a `row_major float3x4` in HLSL.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SinewMatrix {
    /// The last of each row is the translation.
    pub rows: [[f32; 4]; 3],
}

/// The transform that changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_identity() -> SinewTransform {
    Transform::IDENTITY.into()
}

impl SinewVec3 {
    #[inline]
    pub(crate) fn checked(&self, name: &str) -> Result<Vec3> {
        let vector = Vec3::from(*self);
        check_finite(vector.is_finite(), name).map(|()| vector)
    }
}

/// Of a vector that may be null.
#[inline]
pub(crate) fn optional(vector: Option<&SinewVec3>, name: &str) -> Result<Option<Vec3>> {
    vector.map(|vector| vector.checked(name)).transpose()
}

impl SinewVec4 {
    pub(crate) fn rotation(&self, name: &str) -> Result<Quat> {
        let rotation = Quat::from_array(bytemuck::cast(*self));
        check_finite(rotation.is_finite(), name)?;
        if !rotation.length().is_normal() {
            return Err(Failure::argument(format_args!(
                "`{name}` has a quaternion of zeros; start from sinew_identity()"
            )));
        }
        Ok(if rotation.is_normalized() {
            rotation
        } else {
            rotation.normalize()
        })
    }
}

impl SinewPosition {
    pub(crate) fn checked(&self, name: &str) -> Result<DVec3> {
        let position: DVec3 = bytemuck::cast(*self);
        check_finite(position.as_vec3().is_finite(), name).map(|()| position)
    }
}

impl SinewTransform {
    pub(crate) fn checked(&self, name: &str) -> Result<Transform> {
        let (rotation, scale) = (self.rotation.rotation(name)?, self.scale.checked(name)?);
        if scale == Vec3::ZERO {
            return Err(Failure::argument(format_args!(
                "`{name}` has a scale of zeros; start from sinew_identity()"
            )));
        }
        Ok(Transform::new(
            self.translation.checked(name)?,
            rotation,
            scale,
        ))
    }
}

impl From<SinewVec3> for Vec3 {
    #[inline]
    fn from(vector: SinewVec3) -> Self {
        bytemuck::cast(vector)
    }
}

impl From<Vec3> for SinewVec3 {
    #[inline]
    fn from(vector: Vec3) -> Self {
        bytemuck::cast(vector)
    }
}

impl From<Vec4> for SinewVec4 {
    #[inline]
    fn from(vector: Vec4) -> Self {
        bytemuck::cast(vector)
    }
}

impl From<Transform> for SinewTransform {
    #[inline]
    fn from(transform: Transform) -> Self {
        Self {
            translation: transform.translation.into(),
            rotation: Vec4::from(transform.rotation).into(),
            scale: transform.scale.into(),
        }
    }
}

impl From<Affine3A> for SinewMatrix {
    #[inline]
    fn from(affine: Affine3A) -> Self {
        bytemuck::cast(Matrix3x4::from(affine))
    }
}
