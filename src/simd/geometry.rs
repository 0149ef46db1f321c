//! glam's types with one value in each lane, for solvers that take a character in each.

use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::{Simd, prelude::*};
use glam::{Affine3A, Quat, Vec3};

use super::algebra::affine_rows;
use super::functions::*;
use super::lanes::{Floats, Wide, splat};
use super::multiply_add::MultiplyAdd;

#[derive(Clone, Copy)]
pub(crate) struct WideVec3<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub z: Floats<S>,
}

#[derive(Clone, Copy)]
pub(crate) struct WideQuat<S: Simd> {
    pub xyz: WideVec3<S>,
    pub w: Floats<S>,
}

/// By columns.
#[derive(Clone, Copy)]
pub(crate) struct WideMat3<S: Simd>(pub [WideVec3<S>; 3]);

#[derive(Clone, Copy)]
pub(crate) struct WideAffine<S: Simd> {
    pub matrix3: WideMat3<S>,
    pub translation: WideVec3<S>,
}

#[derive(Clone, Copy)]
pub(crate) struct WideTransform<S: Simd> {
    pub translation: WideVec3<S>,
    pub rotation: WideQuat<S>,
    pub scale: WideVec3<S>,
}

impl<S: Simd> WideVec3<S> {
    #[inline(always)]
    pub fn new(x: Floats<S>, y: Floats<S>, z: Floats<S>) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self::new(
            splat(simd, vector.x),
            splat(simd, vector.y),
            splat(simd, vector.z),
        )
    }

    #[inline(always)]
    pub fn from_quads([x, y, z, _]: Wide<S>) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn to_quads(self) -> Wide<S> {
        [self.x, self.y, self.z, splat(self.x.token(), 0.0)]
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.lane(lane), self.y.lane(lane), self.z.lane(lane))
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, vector: Vec3) {
        self.x.set_lane(lane, vector.x);
        self.y.set_lane(lane, vector.y);
        self.z.set_lane(lane, vector.z);
    }

    #[inline(always)]
    pub fn select(lanes: Flags<S>, yes: Self, no: Self) -> Self {
        Self::new(
            lanes.select(yes.x, no.x),
            lanes.select(yes.y, no.y),
            lanes.select(yes.z, no.z),
        )
    }

    #[inline(always)]
    pub fn with_y(self, y: Floats<S>) -> Self {
        Self { y, ..self }
    }

    /// `self * factor + addend`
    #[inline(always)]
    pub fn scaled_sum(self, factor: Floats<S>, addend: Self) -> Self {
        Self::new(
            self.x.madd(factor, addend.x),
            self.y.madd(factor, addend.y),
            self.z.madd(factor, addend.z),
        )
    }

    #[inline(always)]
    pub fn lerp(self, end: Self, share: Floats<S>) -> Self {
        (end - self).scaled_sum(share, self)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x.madd(other.x, self.y.madd(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y.msub(other.z, self.z * other.y),
            self.z.msub(other.x, self.x * other.z),
            self.x.msub(other.y, self.y * other.x),
        )
    }

    /// The y axis crossed with it: what points left, if it points forwards.
    #[inline(always)]
    pub fn leftward(self) -> Self {
        Self::new(self.z, splat(self.x.token(), 0.0), -self.x)
    }

    #[inline(always)]
    pub fn length_squared(self) -> Floats<S> {
        self.dot(self)
    }

    /// Without its y.
    #[inline(always)]
    pub fn level_length_squared(self) -> Floats<S> {
        self.x.madd(self.x, self.z * self.z)
    }

    #[inline(always)]
    pub fn length(self) -> Floats<S> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn normalize_or_zero(self) -> Self {
        self * self.dot(self).inverse_root()
    }

    #[inline(always)]
    pub fn reject_from_normalized(self, unit: Self) -> Self {
        unit.scaled_sum(-self.dot(unit), self)
    }

    /// A unit vector across this one, which is of unit length too.
    #[inline(always)]
    pub fn any_orthonormal(self) -> Self {
        let zero = splat(self.x.token(), 0.0);
        let is_along_x = self.x.abs().simd_gt(self.z.abs());
        Self::select(
            is_along_x,
            Self::new(-self.y, self.x, zero),
            Self::new(zero, -self.z, self.y),
        )
        .normalize_or_zero()
    }

    #[inline(always)]
    pub fn is_finite(self) -> Flags<S> {
        (self.x.abs() + self.y.abs() + self.z.abs()).simd_lt(f32::INFINITY)
    }
}

impl<S: Simd> Add for WideVec3<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<S: Simd> Sub for WideVec3<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<S: Simd> Neg for WideVec3<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<S: Simd> Mul<Floats<S>> for WideVec3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Floats<S>) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<S: Simd> WideQuat<S> {
    #[inline(always)]
    pub fn new(xyz: WideVec3<S>, w: Floats<S>) -> Self {
        Self { xyz, w }
    }

    #[inline(always)]
    pub fn identity(simd: S) -> Self {
        Self::new(WideVec3::splat(simd, Vec3::ZERO), splat(simd, 1.0))
    }

    #[inline(always)]
    pub fn from_quads(quads: Wide<S>) -> Self {
        Self::new(WideVec3::from_quads(quads), quads[3])
    }

    #[inline(always)]
    pub fn to_quads(self) -> Wide<S> {
        [self.xyz.x, self.xyz.y, self.xyz.z, self.w]
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Quat {
        Quat::from_vec4(self.xyz.lane(lane).extend(self.w.lane(lane)))
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, rotation: Quat) {
        self.xyz.set_lane(lane, rotation.xyz());
        self.w.set_lane(lane, rotation.w);
    }

    #[inline(always)]
    pub fn select(lanes: Flags<S>, yes: Self, no: Self) -> Self {
        Self::new(
            WideVec3::select(lanes, yes.xyz, no.xyz),
            lanes.select(yes.w, no.w),
        )
    }

    /// The axis is of unit length, and the angle within half a turn.
    #[inline(always)]
    pub fn from_axis_angle(axis: WideVec3<S>, angle: Floats<S>) -> Self {
        let (sine, cosine) = (angle * 0.5).sine_and_cosine();
        Self::new(axis * sine, cosine)
    }

    /// A turn about y, within half a turn.
    #[inline(always)]
    pub fn from_yaw(angle: Floats<S>) -> Self {
        let (sine, cosine) = (angle * 0.5).sine_and_cosine();
        Self::new(
            WideVec3::splat(angle.token(), Vec3::ZERO).with_y(sine),
            cosine,
        )
    }

    /// The shortest turn between unit vectors; none if either is zero.
    #[inline(always)]
    pub fn from_arc(from: WideVec3<S>, to: WideVec3<S>) -> Self {
        // Unlike 1 plus the cosine, this keeps its digits near half a turn.
        let halfway = from + to;
        let mut turn = Self::new(from.cross(halfway), halfway.length_squared() * 0.5);
        let are_opposed = turn.w.simd_lt(1e-11);
        if are_opposed.any_true() {
            turn.xyz = WideVec3::select(are_opposed, from.any_orthonormal(), turn.xyz);
        }
        turn.w = turn.w.at_least(1e-12);
        turn.normalize()
    }

    /// From 0 to pi, for a turn whose w is not negative.
    #[inline(always)]
    pub fn angle(self) -> Floats<S> {
        self.xyz.length().arctangent(self.w) * 2.0
    }

    /// About the same axis.
    #[inline(always)]
    pub fn with_angle(self, angle: Floats<S>) -> Self {
        Self::from_axis_angle(self.xyz.normalize_or_zero(), angle)
    }

    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self::new(-self.xyz, self.w)
    }

    #[inline(always)]
    pub fn normalize(self) -> Self {
        let scale = self
            .w
            .madd(self.w, self.xyz.length_squared())
            .inverse_root();
        Self::new(self.xyz * scale, self.w * scale)
    }

    #[inline(always)]
    pub fn rotate(self, vector: WideVec3<S>) -> WideVec3<S> {
        let half = self.xyz.cross(vector);
        let across = half + half;
        across.scaled_sum(self.w, vector) + self.xyz.cross(across)
    }

    /// The same turn, as it is seen from a space that has this orientation.
    #[inline(always)]
    pub fn seen_from(self, orientation: Self) -> Self {
        Self::new(orientation.conjugate().rotate(self.xyz), self.w)
    }
}

impl<S: Simd> Mul for WideQuat<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, right: Self) -> Self {
        let xyz = right.xyz.scaled_sum(
            self.w,
            self.xyz.scaled_sum(right.w, self.xyz.cross(right.xyz)),
        );
        Self::new(xyz, self.w.msub(right.w, self.xyz.dot(right.xyz)))
    }
}

impl<S: Simd> WideMat3<S> {
    #[inline(always)]
    pub fn transform(&self, vector: WideVec3<S>) -> WideVec3<S> {
        let [x, y, z] = self.0;
        x.scaled_sum(vector.x, y.scaled_sum(vector.y, z * vector.z))
    }

    #[inline(always)]
    pub fn transform_transposed(&self, vector: WideVec3<S>) -> WideVec3<S> {
        WideVec3::new(
            self.0[0].dot(vector),
            self.0[1].dot(vector),
            self.0[2].dot(vector),
        )
    }

    /// It is not finite where a scale of zero has flattened the space.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let [x, y, z] = self.0;
        let [a, b, c] = [y.cross(z), z.cross(x), x.cross(y)];
        let scale = z.dot(c).reciprocal();
        Self([
            WideVec3::new(a.x, b.x, c.x) * scale,
            WideVec3::new(a.y, b.y, c.y) * scale,
            WideVec3::new(a.z, b.z, c.z) * scale,
        ])
    }
}

impl<S: Simd> WideAffine<S> {
    #[inline(always)]
    pub fn identity(simd: S) -> Self {
        Self {
            matrix3: WideMat3([
                WideVec3::splat(simd, Vec3::X),
                WideVec3::splat(simd, Vec3::Y),
                WideVec3::splat(simd, Vec3::Z),
            ]),
            translation: WideVec3::splat(simd, Vec3::ZERO),
        }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, transform: Affine3A) {
        for (axis, own) in self.matrix3.0.iter_mut().enumerate() {
            own.set_lane(lane, transform.matrix3.col(axis).into());
        }
        self.translation
            .set_lane(lane, transform.translation.into());
    }

    #[inline(always)]
    pub fn transform_point(&self, point: WideVec3<S>) -> WideVec3<S> {
        let [x, y, z] = self.matrix3.0;
        x.scaled_sum(
            point.x,
            y.scaled_sum(point.y, z.scaled_sum(point.z, self.translation)),
        )
    }

    #[inline(always)]
    pub fn times(&self, right: &Self) -> Self {
        let (matrix, [x, y, z]) = (&self.matrix3, right.matrix3.0);
        Self {
            matrix3: WideMat3([
                matrix.transform(x),
                matrix.transform(y),
                matrix.transform(z),
            ]),
            translation: self.transform_point(right.translation),
        }
    }
}

impl<S: Simd> WideTransform<S> {
    #[inline(always)]
    pub fn to_affine(self) -> WideAffine<S> {
        let simd = self.scale.x.token();
        let [x, y, z] = affine_rows(
            simd,
            self.translation.to_quads(),
            self.rotation.to_quads(),
            self.scale.to_quads(),
        );
        WideAffine {
            matrix3: WideMat3([
                WideVec3::new(x[0], y[0], z[0]),
                WideVec3::new(x[1], y[1], z[1]),
                WideVec3::new(x[2], y[2], z[2]),
            ]),
            translation: self.translation,
        }
    }

    #[inline(always)]
    pub fn transform_vector(&self, vector: WideVec3<S>) -> WideVec3<S> {
        let scale = self.scale;
        self.rotation.rotate(WideVec3::new(
            vector.x * scale.x,
            vector.y * scale.y,
            vector.z * scale.z,
        ))
    }

    #[inline(always)]
    pub fn transform_point(&self, point: WideVec3<S>) -> WideVec3<S> {
        self.transform_vector(point) + self.translation
    }
}
