//! Fitting a capsule to the skin that a body carries.

use glam::Vec3;

/// The share of the points at each end of an axis that is passed over: a buckle, a horn or a thumb.
const OUTLIERS: f32 = 0.03;
/// Fewer points say too little about a shape.
const FEWEST_POINTS: usize = 8;

/// The ends and the radius. A `limb`'s capsule lies along x, and any other along the longest side.
pub(super) fn fit(points: &[Vec3], is_limb: bool) -> Option<([Vec3; 2], f32)> {
    if points.len() < FEWEST_POINTS {
        return None;
    }
    let skipped = (OUTLIERS * points.len() as f32) as usize;
    let mut low = Vec3::ZERO;
    let mut high = Vec3::ZERO;
    for axis in 0..3 {
        let mut along = Vec::from_iter(points.iter().map(|point| point[axis]));
        low[axis] = *along.select_nth_unstable_by(skipped, f32::total_cmp).1;
        high[axis] = *along
            .select_nth_unstable_by(points.len() - 1 - skipped, f32::total_cmp)
            .1;
    }
    let middle = low.midpoint(high);
    let half = 0.5 * (high - low);
    let axis = if is_limb { 0 } else { half.max_position() };
    let radius = half[(axis + 1) % 3].midpoint(half[(axis + 2) % 3]);
    // A limb's round ends reach into its joints, where they fill the gap as it bends.
    let cap = if is_limb { 0.5 * radius } else { radius };
    let reach = Vec3::AXES[axis] * (half[axis] - cap).max(0.0);
    (radius.is_normal() && middle.is_finite() && reach.is_finite())
        .then_some(([middle - reach, middle + reach], radius))
}
