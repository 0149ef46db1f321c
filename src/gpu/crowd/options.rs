use crate::gpu::levels::DETAIL_ERROR;
use crate::math::Bounds;

/// How a crowd is culled and simplified.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrowdOptions {
    /// The box that a character stays in, for culling. By default it is found from the model's
    /// clips; give one if poses come from elsewhere.
    pub bounds: Option<Bounds>,
    /// How far a simplified mesh may stray from the full one, as a share of the picture's height.
    /// At 0, and without the `meshopt` feature, the full mesh is always drawn.
    pub detail_error: f32,
    /// The nodes whose meshes are never drawn. Each character's pose may hide others.
    pub hidden: Vec<usize>,
    /// A [`Crowd`](crate::gpu::Crowd) poses a character further from the camera than this only every
    /// [`far_interval`](Self::far_interval) frames, a share of them in each frame. That needs their
    /// [ids](crate::gpu::Crowd::identify), as its motion vectors do.
    pub far_distance: f32,
    /// Both kinds of crowd do the same for a character whose diagonal at rest covers less than this
    /// share of the picture's height. At 0.02, which is about 20 pixels, nobody sees it.
    pub far_size: f32,
    /// For [`far_size`](Self::far_size) and [`far_distance`](Self::far_distance). The default is 4.
    pub far_interval: u8,
    /// Whether `sinew_previous_position` follows each character's placement and joints, and not only
    /// the camera. It doubles the palettes' memory.
    pub motion_vectors: bool,
}

impl Default for CrowdOptions {
    /// Simplified by up to about two pixels of 1080, and all posed in every frame.
    fn default() -> Self {
        Self {
            bounds: None,
            detail_error: DETAIL_ERROR,
            hidden: Vec::new(),
            far_distance: f32::INFINITY,
            far_size: 0.0,
            far_interval: 4,
            motion_vectors: false,
        }
    }
}
