use glam::{Mat4, Vec3};

use crate::math::Frustum;

/// Where a [set of characters](crate::Characters) is seen from. A `&gpu::Camera` converts into one, and so does a bare point,
/// which sees all round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    pub(crate) position: Vec3,
    /// Relative to the position.
    pub(crate) frustum: Option<Frustum>,
}

impl Viewer {
    /// For a camera of your own. `clip_from_relative` is its projection times its view, without the view's translation.
    pub fn new(position: Vec3, clip_from_relative: Mat4) -> Self {
        Self {
            position,
            frustum: Some(Frustum::of(clip_from_relative)),
        }
    }
}

impl From<Vec3> for Viewer {
    fn from(position: Vec3) -> Self {
        Self {
            position,
            frustum: None,
        }
    }
}
