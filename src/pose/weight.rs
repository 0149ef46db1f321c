/// Holds a weight between 0 and 1; NaN counts as 0.
#[inline]
pub(crate) fn unit_weight(weight: f32) -> f32 {
    if weight > 0.0 { weight.min(1.0) } else { 0.0 }
}
