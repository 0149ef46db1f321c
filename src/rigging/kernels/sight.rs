//! Turning one joint so that a line of sight that it carries passes through a target.
//!
//! What is *inner* is in the space of the joint's parent.

use std::f64::consts::PI;

use glam::{DAffine3, DQuat, DVec3};

use super::geometry::{angle, arc, inverse};
use crate::pose::unit_weight;

pub(in crate::rigging) struct Sight {
    /// From the inner space to model space.
    pub parent: DAffine3,
    pub inner_joint: DVec3,
    pub inner_eye: DVec3,
    pub inner_forward: DVec3,
}

/// How far the line of sight may leave the direction that it had before any joint turned.
#[derive(Clone, Copy)]
pub(in crate::rigging) struct Restraint {
    pub home: DVec3,
    pub limit: f32,
    pub weight: f32,
}

impl Sight {
    /// The inner turn; none if a scale of zero has flattened that space.
    #[inline(always)]
    pub fn turn_to(&self, target: DVec3, restraint: Option<Restraint>) -> Option<DQuat> {
        let Self {
            parent,
            inner_joint,
            inner_eye,
            inner_forward,
        } = *self;
        let inward = inverse(parent)?;
        let turn = sight_through(
            inner_eye - inner_joint,
            inner_forward,
            inward.transform_point3(target) - inner_joint,
        );
        Some(restraint.map_or(turn, |restraint| {
            let allowed = restrained(parent.matrix3 * (turn * inner_forward), restraint);
            arc(turn * inner_forward, inward.matrix3 * allowed) * turn
        }))
    }
}

/// The turn about the origin that puts `target` on the line from `eye` along `forward`.
#[inline(always)]
fn sight_through(eye: DVec3, forward: DVec3, target: DVec3) -> DQuat {
    let per_square = forward.length_squared().max(f64::MIN_POSITIVE).recip();
    let aside = eye - forward * (eye.dot(forward) * per_square);
    // A target nearer than the eye counts as being as far as the eye.
    let ahead = target.length_squared().max(eye.length_squared()) - aside.length_squared();
    arc(
        aside + forward * (ahead.max(0.0) * per_square).sqrt(),
        target,
    )
}

/// The direction that is as far from `home` towards `wanted` as is allowed.
fn restrained(
    wanted: DVec3,
    Restraint {
        home,
        limit,
        weight,
    }: Restraint,
) -> DVec3 {
    let limit = f64::from(limit.max(0.0)).min(PI);
    let (axis, _) = arc(home, wanted).to_axis_angle();
    let full = angle(home, wanted);
    let fade = if full > limit {
        (2.0 * (PI - full) / (PI - limit)).min(1.0)
    } else {
        1.0
    };
    let turn = full.min(limit) * fade * f64::from(unit_weight(weight));
    DQuat::from_axis_angle(axis, turn) * home
}
