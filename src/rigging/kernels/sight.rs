//! Turning one joint so that a line of sight that it carries passes through a target, one to a lane.
//!
//! What is *inner* is in the space of the joint's parent.

use std::f32::consts::PI;

use crate::simd::*;

pub(in crate::rigging) struct Sight<S: Simd> {
    /// From the inner space to model space.
    pub parent: WideAffine<S>,
    pub inner_joint: WideVec3<S>,
    pub inner_eye: WideVec3<S>,
    pub inner_forward: WideVec3<S>,
}

/// How far the line of sight may leave the direction that it had before any joint turned.
pub(in crate::rigging) struct Restraint<S: Simd> {
    /// Of unit length.
    pub home: WideVec3<S>,
    /// From 0 to pi.
    pub limit: f32,
    pub weight: Floats<S>,
}

impl<S: Simd> Sight<S> {
    /// The inner turn. It is not finite if a scale of zero has flattened that space.
    #[inline(always)]
    pub fn turn_to(&self, target: WideVec3<S>, restraint: &Restraint<S>) -> WideQuat<S> {
        let (inward, forward) = (
            self.parent.matrix3.inverse(),
            self.inner_forward.normalize_or_zero(),
        );
        let inner_target = inward.transform(target - self.parent.translation);
        let turn = sight_through(
            self.inner_eye - self.inner_joint,
            forward,
            inner_target - self.inner_joint,
        );
        let inner_wanted = turn.rotate(forward);
        let wanted = self.parent.matrix3.transform(inner_wanted);
        let is_held = restraint.holds_back(wanted);
        if !is_held.any_true() {
            return turn;
        }
        let allowed = inward.transform(restraint.allow(wanted.normalize_or_zero()));
        WideQuat::select(
            is_held,
            WideQuat::from_arc(inner_wanted, allowed.normalize_or_zero()) * turn,
            turn,
        )
    }
}

/// The turn about the origin that puts `target` on the line from `eye` along the unit vector `forward`.
#[inline(always)]
fn sight_through<S: Simd>(
    eye: WideVec3<S>,
    forward: WideVec3<S>,
    target: WideVec3<S>,
) -> WideQuat<S> {
    let aside = eye.reject_from_normalized(forward);
    // A target nearer than the eye counts as being as far as the eye.
    let square = target.length_squared().at_least(eye.length_squared());
    let ahead = (square - aside.length_squared()).at_least(0.0).sqrt();
    WideQuat::from_arc(
        forward.scaled_sum(ahead, aside) * square.inverse_root(),
        target.normalize_or_zero(),
    )
}

impl<S: Simd> Restraint<S> {
    #[inline(always)]
    fn holds_back(&self, wanted: WideVec3<S>) -> Flags<S> {
        let least_cosine = if self.limit < PI {
            libm::cosf(self.limit) + 1e-6
        } else {
            -2.0
        };
        self.weight.simd_lt(1.0)
            | self
                .home
                .dot(wanted)
                .simd_lt(wanted.length() * least_cosine)
    }

    /// The direction that is as far from home towards `wanted` as is allowed.
    #[inline(always)]
    fn allow(&self, wanted: WideVec3<S>) -> WideVec3<S> {
        let whole = WideQuat::from_arc(self.home, wanted);
        let full = whole.angle();
        let mut angle = full.at_most(self.limit) * self.weight;
        if self.limit < PI {
            angle *= ((-full + PI) * (2.0 / (PI - self.limit))).at_most(1.0);
        }
        whole.with_angle(angle).rotate(self.home)
    }
}
