//! Two-bone IK for a limb that no uneven scale distorts, from its bones in model space.
//!
//! It gives the turns that [`two_bone`](super::two_bone) does, in `f32` and in a third of the time.

use glam::{Quat, Vec3A, Vec4};

use super::two_bone::NEARLY_STRAIGHT;

/// The turn of the middle joint, and then that of the root, which take the end along `to_target` as far as it reaches. There are none
/// if the limb is nearly straight or folded, or the target lies behind it.
#[inline(always)]
pub(in crate::rigging) fn turns(upper: Vec3A, lower: Vec3A, to_target: Vec3A) -> Option<[Quat; 2]> {
    let normal = upper.cross(lower);
    let [upper_squared, lower_squared] = [upper, lower].map(Vec3A::length_squared);
    let lengths = (upper_squared * lower_squared).sqrt();
    let sine = normal.length();
    // The cosines of the bend as it is, and as the law of cosines wants it.
    let now = upper.dot(lower) / lengths;
    let wanted = (0.5 * (to_target.length_squared() - upper_squared - lower_squared) / lengths)
        .clamp(-1.0, 1.0);
    let halves = Vec4::new(-now, now, -wanted, wanted) * 0.5 + 0.5;
    let [sin_now, cos_now, sin_wanted, cos_wanted] = halves.to_array().map(f32::sqrt);
    let bend = Quat::from_vec4(
        (normal * ((sin_wanted * cos_now - cos_wanted * sin_now) / sine))
            .extend(cos_wanted * cos_now + sin_wanted * sin_now),
    );
    let to_end = upper + bend * lower;
    let spans = (to_end.length_squared() * to_target.length_squared()).sqrt();
    let halfway = spans + to_end.dot(to_target);
    (sine > NEARLY_STRAIGHT as f32 * lengths && halfway > 0.1 * spans).then(|| {
        [
            bend,
            Quat::from_vec4(
                to_end.cross(to_target).extend(halfway) * (2.0 * spans * halfway).sqrt().recip(),
            ),
        ]
    })
}
