//! What a chain's bones share, in world space: the shapes that confine them, and their centre.

use glam::{DAffine3, DVec3};

use super::chain::CheckedChain;
use super::collider::{CheckedCollider, Shape};
use super::saving::{read_frame, read_point, write_frame};
use crate::error::Error;
use crate::rigging::PlaneConstraint;
use crate::rigging::kernels::geometry;
use crate::snapshot::{Reader, Writer};

/// Pushing a tail out of one collider can push it into another.
const COLLISION_PASSES: usize = 3;

/// A value at the last frame and at this one, for the steps between them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moving {
    pub before: DVec3,
    pub now: DVec3,
}

impl Moving {
    pub fn advance(&mut self, now: DVec3) {
        *self = Self {
            before: self.now,
            now,
        };
    }

    pub fn at(self, progress: f64) -> DVec3 {
        self.before.lerp(self.now, progress)
    }

    /// For a vector that turns, which a straight line would shorten.
    pub fn turned_at(self, progress: f64) -> DVec3 {
        let length = self.before.length() * (1.0 - progress) + self.now.length() * progress;
        self.at(progress)
            .try_normalize()
            .map_or(self.now, |unit| unit * length)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Strand {
    /// Each with a capsule's ends, or with a plane's point and one along its normal.
    colliders: Vec<(CheckedCollider, [Moving; 2])>,
    center: Option<(usize, DAffine3)>,
    pub plane: Option<PlaneConstraint>,
    plane_point: Moving,
    pub plane_normal: Moving,
    /// The part of this frame's movement that the chain does not feel.
    pub carry: DAffine3,
    /// World units in a model unit.
    pub scale: f64,
}

impl Strand {
    pub fn new(chain: &CheckedChain) -> Self {
        let unplaced = |&collider| (collider, Default::default());
        Self {
            colliders: chain.colliders.iter().map(unplaced).collect(),
            center: chain.center.map(|node| (node, DAffine3::IDENTITY)),
            plane: chain.plane,
            plane_point: Moving::default(),
            plane_normal: Moving::default(),
            carry: DAffine3::IDENTITY,
            scale: 1.0,
        }
    }

    /// Writes what the next frame reads.
    pub fn save(&self, writer: &mut Writer<'_>) {
        let ends = self.colliders.iter().flat_map(|(_, ends)| ends);
        for point in ends.chain([&self.plane_point, &self.plane_normal]) {
            writer.vector(point.now, DVec3::ZERO);
        }
        if let Some((_, frame)) = self.center {
            write_frame(writer, frame);
        }
    }

    pub fn restore(&mut self, reader: &mut Reader<'_>, keeps: bool) -> Result<(), Error> {
        let ends = self.colliders.iter_mut().flat_map(|(_, ends)| ends);
        for point in ends.chain([&mut self.plane_point, &mut self.plane_normal]) {
            read_point(reader, keeps, &mut point.now)?;
        }
        if let Some((_, own)) = &mut self.center {
            let frame = read_frame(reader)?;
            if keeps {
                *own = frame;
            }
        }
        Ok(())
    }

    /// Takes in a new frame. `unfelt` is the carry for a chain without a centre.
    pub fn advance(&mut self, frames: &[DAffine3], placement: DAffine3, unfelt: DAffine3) {
        self.scale = libm::cbrt(placement.matrix3.determinant().abs());
        self.carry = unfelt;
        if let Some((node, before)) = &mut self.center {
            self.carry = movement(std::mem::replace(before, frames[*node]), frames[*node]);
        }
        for (collider, ends) in &mut self.colliders {
            let frame = frames[collider.node];
            let points = match collider.shape {
                Shape::Capsule { ends, .. } => {
                    ends.map(|end| frame.transform_point3(end.as_dvec3()))
                }
                Shape::Plane { point, normal } => {
                    let point = frame.transform_point3(point.as_dvec3());
                    let normal = frame.matrix3.inverse().transpose() * normal.as_dvec3();
                    [point, point + normal.normalize_or_zero()]
                }
            };
            for (end, point) in ends.iter_mut().zip(points) {
                end.now = self.carry.transform_point3(end.now);
                end.advance(point);
            }
        }
        if let Some(plane) = self.plane {
            let normal = placement.matrix3.inverse().transpose() * plane.normal;
            self.plane_point.now = self.carry.transform_point3(self.plane_point.now);
            self.plane_normal.now = self.carry.matrix3 * self.plane_normal.now;
            self.plane_point
                .advance(placement.transform_point3(plane.point));
            self.plane_normal.advance(normal.normalize());
        }
    }

    /// The nearest that a bone from `head` comes to `wanted`, while it keeps its length, stays in
    /// the plane and keeps its tail `radius` clear of the colliders.
    pub fn confine(
        &self,
        head: DVec3,
        wanted: DVec3,
        length: f64,
        radius: f32,
        progress: f64,
    ) -> DVec3 {
        // Without a plane, the tail is on a sphere about the head; with one, on a circle.
        let mut normal = DVec3::ZERO;
        let mut hub = DVec3::ZERO;
        let mut spoke = length;
        if self.plane.is_some() {
            normal = self.plane_normal.turned_at(progress).normalize_or_zero();
            let depth = (self.plane_point.at(progress) - head)
                .dot(normal)
                .max(-length)
                .min(length);
            hub = normal * depth;
            spoke = (length * length - depth * depth).sqrt();
        }
        let flat = |vector: DVec3| vector - normal * vector.dot(normal);
        let mut direction = flat(wanted)
            .try_normalize()
            .unwrap_or_else(|| normal.normalize_or(DVec3::Y).any_orthonormal_vector());
        for _ in 0..COLLISION_PASSES {
            let before = direction;
            for (collider, ends) in &self.colliders {
                let tail = hub + direction * spoke;
                let ends = ends.map(|end| end.at(progress) - head);
                match collider.shape {
                    Shape::Capsule {
                        radius: own,
                        keeps_in,
                        ..
                    } => {
                        let core = nearest_on_segment(ends, tail);
                        let margin = if keeps_in { -radius } else { radius };
                        let clearance = (f64::from(own) + f64::from(margin)).max(0.0) * self.scale;
                        if (tail.distance_squared(core) < clearance * clearance) != keeps_in {
                            let away = core - hub;
                            let off_plane = away.dot(normal);
                            let clearance_squared = clearance * clearance - off_plane * off_plane;
                            direction = onto_ball(direction, spoke, flat(away), clearance_squared);
                        }
                    }
                    Shape::Plane { .. } => {
                        let out = (ends[1] - ends[0]).normalize_or_zero();
                        let least = (ends[0] - hub).dot(out) + f64::from(radius) * self.scale;
                        if (tail - hub).dot(out) < least {
                            direction = onto_cone(
                                direction,
                                flat(out),
                                least / (spoke * flat(out).length()),
                            );
                        }
                    }
                }
            }
            if direction == before {
                break;
            }
        }
        hub + flat(direction).normalize_or_zero() * spoke
    }
}

/// The transform that takes what was at `before` to `now`.
pub(super) fn movement(before: DAffine3, now: DAffine3) -> DAffine3 {
    geometry::inverse(before).map_or(DAffine3::IDENTITY, |back| now * back)
}

fn nearest_on_segment([start, end]: [DVec3; 2], point: DVec3) -> DVec3 {
    let along =
        (point - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
    start.lerp(end, along.clamp(0.0, 1.0))
}

/// Turns a spoke of `length` until its end lies on the ball about `center`. Pushing the end there and
/// then restoring the length would leave it on the wrong side.
fn onto_ball(direction: DVec3, length: f64, center: DVec3, radius_squared: f64) -> DVec3 {
    let cosine = (length * length + center.length_squared() - radius_squared)
        / (2.0 * length * center.length());
    onto_cone(direction, center, cosine)
}

/// The nearest direction whose angle with `axis` has this cosine, or the nearest to it that there is.
fn onto_cone(direction: DVec3, axis: DVec3, cosine: f64) -> DVec3 {
    let Some(toward) = axis.try_normalize().filter(|_| cosine.is_finite()) else {
        return direction;
    };
    let cosine = cosine.clamp(-1.0, 1.0);
    let aside = direction.reject_from_normalized(toward).try_normalize();
    toward * cosine
        + aside.unwrap_or_else(|| toward.any_orthonormal_vector()) * (1.0 - cosine * cosine).sqrt()
}
