use std::ops::Mul;

use glam::{Affine2, Mat2, Vec2};

/// An affine transform of the plane: `x' = a·x + c·y + tx` and `y' = b·x + d·y + ty`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transform2D(Affine2);

impl Transform2D {
    /// Changes nothing.
    pub const IDENTITY: Self = Self(Affine2::IDENTITY);

    /// Scales, turns by `rotation` radians from +x towards +y, then moves to `translation`.
    pub fn new(translation: Vec2, rotation: f32, scale: Vec2) -> Self {
        Self(Affine2::from_scale_angle_translation(
            scale,
            rotation,
            translation,
        ))
    }

    /// From `[a, b, c, d, tx, ty]`.
    pub fn from_array(numbers: [f32; 6]) -> Self {
        Self(Affine2::from_cols_array(&numbers))
    }

    /// As `[a, b, c, d, tx, ty]`.
    pub fn to_array(self) -> [f32; 6] {
        self.0.to_cols_array()
    }

    /// What [`new`](Self::new) takes, with a rotation within a quarter turn. Shear is lost.
    pub(crate) fn parts(self) -> (Vec2, f32, Vec2) {
        let [x_axis, y_axis] = [0, 1].map(|column| self.0.matrix2.col(column));
        let along = if x_axis == Vec2::ZERO {
            -y_axis.perp()
        } else {
            x_axis
        };
        let along = (if along.x < 0.0 { -along } else { along }).normalize_or(Vec2::X);
        let scale = Vec2::new(x_axis.dot(along), y_axis.dot(along.perp()));
        (self.0.translation, libm::atan2f(along.y, along.x), scale)
    }

    /// Mirrors in the line through the origin that is perpendicular to `normal`, of any length.
    /// A zero normal mirrors nothing.
    pub fn reflection(normal: Vec2) -> Self {
        let normal = normal.normalize_or_zero();
        let reflect = |axis: Vec2| axis - 2.0 * axis.dot(normal) * normal;
        Self(Affine2::from_mat2(Mat2::from_cols(
            reflect(Vec2::X),
            reflect(Vec2::Y),
        )))
    }

    /// Leans the y axis towards +x by `angles.x` radians, and the x axis towards +y by `angles.y`.
    pub fn skew(angles: Vec2) -> Self {
        Self::from_array([
            1.0,
            libm::tanf(angles.y),
            libm::tanf(angles.x),
            1.0,
            0.0,
            0.0,
        ])
    }

    /// Applies the transform.
    pub fn transform_point(self, point: Vec2) -> Vec2 {
        self.0.transform_point2(point)
    }

    /// Undoes [`transform_point`](Self::transform_point), unless the transform is singular.
    pub fn inverse_transform_point(self, point: Vec2) -> Option<Vec2> {
        Some(
            self.inverse()?
                .0
                .transform_vector2(point - self.0.translation),
        )
    }

    /// The transform that undoes this one, unless it flattens the plane to within rounding.
    pub fn inverse(self) -> Option<Self> {
        let [a, b, c, d, ..] = self.to_array();
        let rounding = f32::EPSILON * ((a * d).abs() + (b * c).abs());
        (self.0.matrix2.determinant().abs() > rounding)
            .then(|| self.0.inverse())
            .filter(Affine2::is_finite)
            .map(Self)
    }
}

impl Mul for Transform2D {
    type Output = Self;

    /// `first`, then `self`.
    fn mul(self, first: Self) -> Self {
        Self(self.0 * first.0)
    }
}

impl From<Affine2> for Transform2D {
    fn from(affine: Affine2) -> Self {
        Self(affine)
    }
}

impl From<Transform2D> for Affine2 {
    fn from(transform: Transform2D) -> Self {
        transform.0
    }
}
