use glam::{Mat4, Vec3, Vec4};

/// The planes around what a camera sees. A sphere is out of view if it is more than its radius behind one. All zeros cull nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frustum(pub [Vec4; 6]);

impl Frustum {
    /// For depths from 0 to 1, either way round.
    pub fn of(clip_from_space: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_space.row(row));
        // Gribb and Hartmann: the planes are sums and differences of the matrix's rows.
        Self([w + x, w - x, w + y, w - y, z, w - z].map(|plane| {
            // An infinite projection has no far plane.
            Some(plane / plane.truncate().length())
                .filter(|unit| unit.is_finite())
                .unwrap_or_default()
        }))
    }

    #[inline]
    pub fn sees(&self, center: Vec3, radius: f32) -> bool {
        !self
            .0
            .iter()
            .any(|plane| plane.dot(center.extend(1.0)) < -radius)
    }
}
