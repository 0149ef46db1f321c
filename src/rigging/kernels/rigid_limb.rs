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

/// In radians, the bends between which a limb's own plane comes to be trusted.
const TRUSTED: [f32; 2] = [0.2, 0.45];

/// A first turn of the middle joint about its `hinge`, with the lanes that need one.
///
/// The plane of a captured limb that is almost straight is mostly noise, so bending it further in that plane would swing the
/// joint out sideways. This makes about all of the change that the target asks for, and leaves the rest to [`turns`].
#[inline(always)]
pub(in crate::rigging) fn flexion<S: Simd>(
    upper: WideVec3<S>,
    lower: WideVec3<S>,
    to_target: WideVec3<S>,
    hinge: impl FnOnce() -> WideVec3<S>,
) -> Option<(WideQuat<S>, Flags<S>)> {
    let per_lengths = (upper.length_squared() * lower.length_squared()).inverse_root();
    // These are squares of chords, which stand in for the angles.
    let now = (upper.dot(lower) * per_lengths).one_minus() * 2.0;
    let is_straight = now.simd_lt(TRUSTED[1] * TRUSTED[1]);
    if !is_straight.any_true() {
        return None;
    }
    let hinge = hinge();
    let more = ((upper + lower).length_squared() - to_target.length_squared()) * per_lengths;
    let about_hinge = upper.cross(lower).dot(hinge) * per_lengths;
    let wanted = about_hinge.madd(about_hinge, more).at_least(0.0).sqrt();
    let trust = now.smoothstep(TRUSTED[0] * TRUSTED[0], TRUSTED[1] * TRUSTED[1]);
    let half = (wanted - about_hinge) * trust.one_minus() * 0.5;
    let turn = WideQuat::new(hinge * half, splat(half.token(), 1.0));
    Some((turn.normalize(), is_straight))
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
