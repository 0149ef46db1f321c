//! Keeping a bone's tail at its length, in its plane and clear of the colliders, for a character in each lane.

use glam::Vec3;

use super::collider::Shape;
use super::layout::{Bone, Layout, Rung};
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

    /// Where a line comes nearest to a capsule's core: the share of the line's `way`, and the core's point from its `start`.
    #[inline(always)]
    fn nearest_to(&self, start: WideVec3<S>, way: WideVec3<S>) -> (Floats<S>, WideVec3<S>) {
        let (own, square, across) = (
            self.start - start,
            way.length_squared().at_least(LEAST_SQUARE),
            way.dot(self.axis),
        );
        let (on_way, on_axis) = (own.dot(way), own.dot(self.axis));
        // For lines that are about parallel, any start will do.
        let skew = (square - across * across * self.per_square).at_least(square * 1e-3);
        let share = ((on_way - across * on_axis * self.per_square) / skew)
            .at_least(0.0)
            .at_most(1.0);
        let core = self.axis.scaled_sum(
            (share.madd(across, -on_axis) * self.per_square)
                .at_least(0.0)
                .at_most(1.0),
            own,
        );
        ((core.dot(way) / square).at_least(0.0).at_most(1.0), core)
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
    /// The nearest that a bone of this `length` from `head` comes to `wanted`, clear of the colliders.
    #[inline(always)]
    pub fn confine(
        &self,
        bone: &Bone,
        head: WideVec3<S>,
        wanted: WideVec3<S>,
        length: Floats<S>,
    ) -> WideVec3<S> {
        let (simd, strand) = (length.token(), &self.layout.strands[bone.strand]);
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
            for (&shape, &clearance) in strand.colliders.iter().zip(&bone.clearances) {
                any_hit |= self.push_out(shape, &orbit, bone.options.radius, &mut direction);
                any_hit |=
                    clearance > 0.0 && self.push_aside(shape, &orbit, clearance, &mut direction);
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

    /// Turns a bone that cuts a capsule between its ends, until it grazes that. Gives whether any lane's did.
    #[inline(always)]
    fn push_aside(
        &self,
        shape: usize,
        orbit: &Orbit<S>,
        clearance: f32,
        direction: &mut WideVec3<S>,
    ) -> bool {
        let (clearance, tail) = (self.scale * clearance, *direction * orbit.spoke);
        let (share, core) = self.shapes[shape].nearest_to(orbit.hub, tail);
        let gap = (tail * share - core).length_squared();
        let hits = gap.simd_lt(clearance * clearance * (1.0 - TOUCHING))
            & share.simd_gt(0.0)
            & share.simd_lt(1.0);
        if !hits.any_true() {
            return false;
        }
        // A head that is inside can graze nothing, so it comes to be left alone.
        let (distance, toward) = (core.length(), orbit.flat(core));
        let clearance = clearance
            .at_most((distance - clearance).madd(3.0, distance))
            .at_least(0.0);
        let per_length = toward.length_squared().inverse_root();
        let cosine = ((distance - clearance) * (distance + clearance))
            .at_least(0.0)
            .sqrt()
            * per_length;
        let turns = hits & (direction.dot(toward) * per_length).simd_gt(cosine);
        *direction = WideVec3::select(
            turns,
            onto_cone(*direction, toward * per_length, cosine),
            *direction,
        );
        turns.any_true()
    }

    /// Draws two tails together until they are at most `longest` apart, and pushes the line between them out of the capsules.
    #[inline(always)]
    pub fn tie(&self, rung: &Rung, longest: Floats<S>, tails: &mut [WideVec3<S>; 2]) {
        let way = tails[1] - tails[0];
        let pull = way.normalize_or_zero() * ((way.length() - longest).at_least(0.0) * 0.5);
        *tails = [tails[0] + pull, tails[1] - pull];
        for &(shape, clearance) in &rung.clearances {
            let way = tails[1] - tails[0];
            let (share, core) = self.shapes[shape].nearest_to(tails[0], way);
            let (out, rest) = (way * share - core, share.one_minus());
            let depth = (self.scale * clearance - out.length()).at_least(0.0);
            let push = out.normalize_or_zero() * (depth / share.madd(share, rest * rest));
            *tails = [
                push.scaled_sum(rest, tails[0]),
                push.scaled_sum(share, tails[1]),
            ];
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
