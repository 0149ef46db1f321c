//! Bending a limb of two bones so that its end meets a target.
//!
//! The middle joint is bent until the limb spans the distance, by the law of cosines, and the root then swings the whole limb
//! to the target. What is *inner* is in the space of the middle joint's parent, and the rest in that of the root's parent.

use glam::{DAffine3, DQuat, DVec3};

use super::geometry::{angle, arc, cosine_of_bend, inverse, turn_about};
use crate::pose::unit_weight;

/// Below this bend, in radians, a limb's shape does not say which way its joint works.
pub(in crate::rigging) const NEARLY_STRAIGHT: f64 = 0.1;

pub(in crate::rigging) struct Limb {
    /// From the inner space to the other.
    pub outward: DAffine3,
    /// Whether the middle joint hangs from anything but the root, such as a twist joint.
    pub has_nodes_between: bool,
    pub root: DVec3,
    pub inner_mid: DVec3,
    /// From the middle joint to the end.
    pub inner_lower: DVec3,
    /// Where the middle joint goes if the limb is straight.
    pub inner_bend: DVec3,
}

/// Each comes before the joint's own rotation.
pub(in crate::rigging) struct Turns {
    pub root: DQuat,
    /// None if a bone has no length.
    pub inner_mid: Option<DQuat>,
}

struct Bent {
    inner_turn: Option<DQuat>,
    root_to_end: DVec3,
    /// Where the middle joint sticks out, or zero.
    outside: DVec3,
}

impl Limb {
    #[inline(always)]
    pub fn reach(
        &self,
        root_to_target: DVec3,
        root_to_pole: Option<DVec3>,
        softness: f32,
    ) -> Turns {
        let Bent {
            inner_turn,
            root_to_end,
            outside,
        } = self.bent_to(root_to_target.length(), softness);
        let mut swing = arc(root_to_end, root_to_target);
        if let Some(pole) = root_to_pole
            && let Some(axis) = (swing * root_to_end).try_normalize()
        {
            swing = turn_about(axis, swing * outside, pole) * swing;
        }
        Turns {
            root: swing,
            inner_mid: inner_turn,
        }
    }

    #[inline(always)]
    fn bent_to(&self, distance: f64, softness: f32) -> Bent {
        let Self {
            outward,
            inner_mid,
            inner_lower,
            ..
        } = *self;
        let upper = outward.transform_point3(inner_mid) - self.root;
        let inner_upper = if self.has_nodes_between {
            inverse(outward).unwrap_or(DAffine3::ZERO).matrix3 * upper
        } else {
            inner_mid
        };
        let [inner_upper_length, upper_length, inner_lower_length] =
            [inner_upper.length(), upper.length(), inner_lower.length()];
        let along = inner_upper * inner_upper_length.recip();
        let lower_length = inner_lower_length * (upper_length / inner_upper_length);
        let have_length = upper_length.min(lower_length) > 1e-7 * upper_length.max(lower_length);
        if !(have_length && along.is_finite()) {
            return Bent {
                inner_turn: None,
                root_to_end: upper + outward.matrix3 * inner_lower,
                outside: DVec3::ZERO,
            };
        }
        let span = softened(distance, upper_length + lower_length, softness);
        let mut cosine = cosine_of_bend(upper_length, lower_length, span);
        let across = self.outside_of_bend(along, inner_lower * inner_lower_length.recip(), cosine);

        let inner_lower_at = |cosine: f64| {
            (along * cosine - across * (1.0 - cosine * cosine).sqrt()) * inner_lower_length
        };
        let end_at = |cosine: f64| upper + outward.matrix3 * inner_lower_at(cosine);
        let excess = |cosine: f64| end_at(cosine).length_squared() - span * span;
        // An uneven scale within the limb makes the lower bone's length depend on the bend.
        if excess(cosine).abs() > 2e-6 * span * span && excess(1.0) > 0.0 && excess(-1.0) < 0.0 {
            cosine = rising_zero(excess);
        }
        // The limb is straightened, and then bent about the normal of its plane.
        let [half_sine, half_cosine] = [(0.5 - 0.5 * cosine).sqrt(), (0.5 + 0.5 * cosine).sqrt()];
        let bend = DQuat::from_vec4((across.cross(along) * half_sine).extend(half_cosine));
        Bent {
            inner_turn: Some(bend * arc(inner_lower, along)),
            root_to_end: end_at(cosine),
            outside: outward.matrix3 * (along * half_sine + across * half_cosine),
        }
    }

    /// The unit vector across the upper bone to the side where the middle joint sticks out. The bones'
    /// directions are of unit length, and `cosine` is that of the bend to come.
    #[inline]
    fn outside_of_bend(&self, upper: DVec3, lower: DVec3, cosine: f64) -> DVec3 {
        let mut outside = -lower;
        // The stored direction counts only as far as a nearly straight limb is bent further.
        if upper.dot(lower) > 1.0 - 0.5 * NEARLY_STRAIGHT * NEARLY_STRAIGHT {
            let bent = angle(upper, lower);
            let further = (libm::acos(cosine) - bent) / NEARLY_STRAIGHT;
            outside +=
                self.inner_bend * (NEARLY_STRAIGHT - bent).max(0.0) * further.clamp(0.0, 1.0);
        }
        let across =
            |v: DVec3| Some(v.reject_from_normalized(upper)).filter(|v| v.length_squared() > 1e-12);
        across(outside)
            .or_else(|| across(self.inner_bend))
            .map_or_else(|| upper.any_orthonormal_vector(), DVec3::normalize)
    }
}

/// Follows `distance`, then over the last `softness` of `length` approaches it without a corner.
fn softened(distance: f64, length: f64, softness: f32) -> f64 {
    let zone = length * f64::from(unit_weight(softness));
    match distance - (length - zone) {
        into if into > 0.0 && zone > 0.0 => length - zone * libm::exp(-into / zone),
        _ => distance,
    }
}

/// Where a function that is below zero at -1, and above it at 1, crosses.
fn rising_zero(function: impl Fn(f64) -> f64) -> f64 {
    let mut guess = 0.0;
    let mut step = 0.5_f64;
    while step > 1e-12 {
        guess -= step.copysign(function(guess));
        step /= 2.0;
    }
    guess
}
