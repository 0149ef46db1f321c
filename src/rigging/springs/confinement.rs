//! Keeping a bone's tail at its length, in its plane and clear of the colliders, for a character in each lane.

use glam::Vec3;

use super::collider::Shape;
use super::layout::{Layout, Strand};
use crate::simd::*;

/// Pushing a tail out of one collider can push it into another.
const COLLISION_PASSES: usize = 3;
/// A tail that was pushed onto a surface is this share off it by rounding, and is not pushed again.
const TOUCHING: f32 = 2e-5;

/// A shape at one moment.
#[derive(Clone, Copy)]
pub(super) struct Placed<S: Simd> {
    pub start: WideVec3<S>,
    /// To a capsule's other end, or a plane's unit normal.
    pub axis: WideVec3<S>,
    per_square: Floats<S>,
}

impl<S: Simd> Placed<S> {
    /// From a capsule's ends, or a plane's point and normal.
    #[inline(always)]
    pub fn new(shape: &Shape, [start, other]: [WideVec3<S>; 2]) -> Self {
        let axis = match shape {
            Shape::Capsule { .. } => other - start,
            Shape::Plane { .. } => other.normalize_or_zero(),
        };
        Self {
            start,
            axis,
            per_square: axis.length_squared().at_least(LEAST_SQUARE).reciprocal(),
        }
    }
}

/// What confines all bones at one moment.
pub(super) struct Confinement<'a, S: Simd> {
    pub layout: &'a Layout,
    pub shapes: &'a [Placed<S>],
    /// World units in a model unit.
    pub scale: Floats<S>,
}

/// Where a tail can be: on a sphere about the head, or with a plane on a circle.
struct Orbit<S: Simd> {
    normal: Option<WideVec3<S>>,
    hub: WideVec3<S>,
    spoke: Floats<S>,
}

impl<S: Simd> Orbit<S> {
    #[inline(always)]
    fn flat(&self, vector: WideVec3<S>) -> WideVec3<S> {
        match self.normal {
            Some(normal) => vector.reject_from_normalized(normal),
            None => vector,
        }
    }
}

impl<S: Simd> Confinement<'_, S> {
    /// The nearest that a bone of this `length` from `head` comes to `wanted`, with its tail `radius` clear of the colliders.
    #[inline(always)]
    pub fn confine(
        &self,
        strand: &Strand,
        head: WideVec3<S>,
        wanted: WideVec3<S>,
        length: Floats<S>,
        radius: f32,
    ) -> WideVec3<S> {
        let simd = length.token();
        let mut orbit = Orbit {
            normal: None,
            hub: head,
            spoke: length,
        };
        if let Some((plane, _)) = strand.plane {
            let Placed { start, axis, .. } = self.shapes[plane];
            let depth = (start - head).dot(axis).at_least(-length).at_most(length);
            orbit = Orbit {
                normal: Some(axis),
                hub: axis.scaled_sum(depth, head),
                spoke: ((length - depth) * (length + depth)).sqrt(),
            };
        }
        let flat = orbit.flat(wanted);
        let mut direction = flat.normalize_or_zero();
        let is_lost = flat
            .length_squared()
            .simd_le((wanted.length_squared() * 1e-10).at_least(LEAST_SQUARE));
        if is_lost.any_true() {
            let any = orbit
                .normal
                .unwrap_or(WideVec3::splat(simd, Vec3::Y))
                .any_orthonormal();
            direction = WideVec3::select(is_lost, any, direction);
        }
        // A lane that one pass leaves alone is left alone by the next, so it does not matter how many the others need.
        for _ in 0..COLLISION_PASSES {
            let mut any_hit = false;
            for &shape in &strand.colliders {
                any_hit |= self.push_out(shape, &orbit, radius, &mut direction);
            }
            if !any_hit {
                break;
            }
        }
        match orbit.normal {
            Some(_) => orbit
                .flat(direction)
                .normalize_or_zero()
                .scaled_sum(orbit.spoke, orbit.hub - head),
            None => direction * length,
        }
    }

    /// Gives whether any lane's tail was on the wrong side.
    #[inline(always)]
    fn push_out(
        &self,
        shape: usize,
        orbit: &Orbit<S>,
        radius: f32,
        direction: &mut WideVec3<S>,
    ) -> bool {
        let Placed {
            start,
            axis,
            per_square,
        } = self.shapes[shape];
        let (start, tail, spoke) = (start - orbit.hub, *direction * orbit.spoke, orbit.spoke);
        let (hits, toward, along) = match self.layout.shapes[shape].shape {
            Shape::Capsule {
                ends,
                radius: own,
                keeps_in,
            } => {
                let core = if ends[0] == ends[1] {
                    start
                } else {
                    axis.scaled_sum(
                        ((tail - start).dot(axis) * per_square)
                            .at_least(0.0)
                            .at_most(1.0),
                        start,
                    )
                };
                let clearance =
                    self.scale * (own + if keeps_in { -radius } else { radius }).max(0.0);
                let (square, distance) = (clearance * clearance, (tail - core).length_squared());
                let hits = if keeps_in {
                    distance.simd_gt(square * (1.0 + TOUCHING))
                } else {
                    distance.simd_lt(square * (1.0 - TOUCHING))
                };
                if !hits.any_true() {
                    return false;
                }
                // The spoke turns until its end lies on the ball about the core, by the law of cosines. Pushing the end there
                // and then restoring the length would leave it on the wrong side.
                (
                    hits,
                    orbit.flat(core),
                    (spoke.madd(spoke, core.length_squared()) - square) * 0.5,
                )
            }
            Shape::Plane { .. } => {
                let least = self.scale.madd(radius, start.dot(axis));
                let hits = tail.dot(axis).simd_lt(spoke.madd(-TOUCHING, least));
                if !hits.any_true() {
                    return false;
                }
                (hits, orbit.flat(axis), least)
            }
        };
        let per_length = toward.length_squared().inverse_root();
        let cosine = along * per_length / spoke;
        let turns = hits
            & toward.length_squared().simd_gt(LEAST_SQUARE)
            & cosine.abs().simd_lt(f32::INFINITY);
        *direction = WideVec3::select(
            turns,
            onto_cone(*direction, toward * per_length, cosine),
            *direction,
        );
        true
    }
}

/// The nearest direction whose angle with a unit `axis` has this cosine, or the nearest to it that there is.
#[inline(always)]
fn onto_cone<S: Simd>(direction: WideVec3<S>, axis: WideVec3<S>, cosine: Floats<S>) -> WideVec3<S> {
    let cosine = cosine.at_least(-1.0).at_most(1.0);
    let mut aside = direction.reject_from_normalized(axis);
    let is_on_axis = aside.length_squared().simd_lt(1e-8);
    if is_on_axis.any_true() {
        aside = WideVec3::select(is_on_axis, axis.any_orthonormal(), aside);
    }
    axis.scaled_sum(
        cosine,
        aside.normalize_or_zero() * (cosine.one_minus() * (cosine + 1.0)).sqrt(),
    )
}
