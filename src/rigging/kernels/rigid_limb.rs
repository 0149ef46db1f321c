//! Two-bone IK for limbs that no uneven scale distorts, from their bones in model space, one to a lane.
//!
//! It gives the turns that [`two_bone`](super::two_bone) does.

use super::two_bone::NEARLY_STRAIGHT;
use crate::simd::*;

pub(in crate::rigging) struct Turns<S: Simd> {
    /// Of the middle joint, and then of the root.
    pub bend: WideQuat<S>,
    pub swing: WideQuat<S>,
    /// Not where the limb is nearly straight or folded, or the target lies behind it.
    pub are_found: Flags<S>,
}

/// They take the end along `to_target` as far as it reaches.
#[inline(always)]
pub(in crate::rigging) fn turns<S: Simd>(
    upper: WideVec3<S>,
    lower: WideVec3<S>,
    to_target: WideVec3<S>,
) -> Turns<S> {
    let normal = upper.cross(lower);
    let [upper_squared, lower_squared] = [upper.length_squared(), lower.length_squared()];
    let per_lengths = (upper_squared * lower_squared).inverse_root();
    let sine = normal.length();
    // Half the cosines of the bend as it is, and as the law of cosines wants it.
    let now = upper.dot(lower) * per_lengths * 0.5;
    let wanted =
        ((to_target.length_squared() - upper_squared - lower_squared) * per_lengths * 0.25)
            .at_least(-0.5)
            .at_most(0.5);
    let [sin_now, cos_now] = [(-now + 0.5).sqrt(), (now + 0.5).sqrt()];
    let [sin_wanted, cos_wanted] = [(-wanted + 0.5).sqrt(), (wanted + 0.5).sqrt()];
    let bend = WideQuat::new(
        normal * (sin_wanted.msub(cos_now, cos_wanted * sin_now) / sine),
        cos_wanted.madd(cos_now, sin_wanted * sin_now),
    );
    let to_end = upper + bend.rotate(lower);
    let spans = (to_end.length_squared() * to_target.length_squared()).sqrt();
    let halfway = spans + to_end.dot(to_target);
    let scale = ((spans + spans) * halfway).inverse_root();
    Turns {
        bend,
        swing: WideQuat::new(to_end.cross(to_target) * scale, halfway * scale),
        are_found: (sine * per_lengths).simd_gt(NEARLY_STRAIGHT as f32)
            & halfway.simd_gt(spans * 0.1),
    }
}
