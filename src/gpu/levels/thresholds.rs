//! Which level is drawn at which size.

use bytemuck::{Pod, Zeroable};

pub(in crate::gpu) const LEVELS: usize = 6;
/// How far each level may stray from the full mesh, as a share of the model's size at rest.
pub(super) const ERRORS: [f32; LEVELS] = [0.0, 0.002, 0.008, 0.03, 0.11, 0.16];
/// From this level on, parts are drawn by their stand-ins.
pub(super) const FIRST_STAND_IN: usize = 4;
/// The levels that cast shadows.
pub(in crate::gpu) const SHADOW_LEVELS: usize = 3;
/// How far a level may stray by default, as a share of the picture's height: about two pixels of 1080.
pub(in crate::gpu) const DETAIL_ERROR: f32 = 0.002;

/// The [spans](crate::gpu::view::View::span_at) from which a character is drawn at each level after the
/// first, and from which it is far. `Frame` in `shaders/crowd/frame.wgsl` has the same.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::gpu) struct Thresholds {
    levels: [f32; LEVELS - 1],
    pub far: f32,
}

impl Thresholds {
    /// For a model of this size. The two shares are as in [`CrowdOptions`](crate::gpu::CrowdOptions).
    pub fn new(size: f32, detail_error: f32, far_size: f32) -> Self {
        let span_for = |length: f32, share: f32| {
            if share > 0.0 {
                length / share
            } else {
                f32::MAX
            }
        };
        let detail_error = if cfg!(feature = "meshopt") {
            detail_error
        } else {
            0.0
        };
        Self {
            levels: std::array::from_fn(|level| span_for(ERRORS[level + 1] * size, detail_error)),
            far: span_for(size, far_size),
        }
    }

    #[inline]
    pub fn level(&self, span: f32) -> usize {
        self.levels.iter().filter(|&&least| span >= least).count()
    }
}
