//! Turns, axes and distances that the rest of retargeting is written in.

use glam::{Affine3A, Quat, Vec3};

use crate::math::Transform;

/// The shortest turn from one direction to another; none if either has no length.
pub(crate) fn swing(from: Vec3, to: Vec3) -> Quat {
    let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) else {
        return Quat::IDENTITY;
    };
    // glam's own arc snaps small turns to nothing, which would show as jitter.
    let halfway = from.cross(to).extend(1.0 + from.dot(to));
    if halfway.w > 1e-4 {
        Quat::from_vec4(halfway.normalize())
    } else {
        Quat::from_rotation_arc(from, to)
    }
}

/// The turn about a unit axis that brings one direction nearest to another.
pub(crate) fn roll(axis: Vec3, from: Vec3, to: Vec3) -> Quat {
    let [from, to] = [from, to].map(|direction| direction.reject_from_normalized(axis));
    Quat::from_axis_angle(axis, libm::atan2f(axis.dot(from.cross(to)), from.dot(to)))
}

/// The part of a turn that is about a unit axis, from -π to π.
pub(crate) fn twist_angle(turn: Quat, axis: Vec3) -> f32 {
    2.0 * libm::atan2f(turn.xyz().dot(axis) * turn.w.signum(), turn.w.abs())
}

/// In degrees, and 0 if either has no length.
pub(crate) fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b)).to_degrees()
}

pub(crate) fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// The nearest axis if that is within so many degrees, and otherwise the direction itself.
pub(crate) fn snapped(direction: Vec3, degrees: f32) -> Vec3 {
    let axis = nearest_axis(direction);
    if degrees_between(direction, axis) <= degrees {
        axis
    } else {
        direction.normalize()
    }
}

pub(crate) fn position_of(transform: Affine3A) -> Vec3 {
    transform.translation.into()
}

pub(crate) fn rotation_of(transform: Affine3A) -> Quat {
    Transform::from_affine(transform).rotation
}

/// By how much two lengths differ, whichever is the longer: the logarithm of their ratio.
pub(crate) fn mismatch(a: f32, b: f32) -> f32 {
    libm::logf(a / b).abs()
}

/// The item with the greatest measure; of equals, the first.
pub(crate) fn greatest<T: Copy>(
    items: impl IntoIterator<Item = T>,
    measure: impl Fn(T) -> f32,
) -> Option<T> {
    let measured = items.into_iter().map(|item| (item, measure(item)));
    let best = measured.reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map(|(item, _)| item)
}

/// A bone as a straight line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub start: Vec3,
    pub end: Vec3,
}

impl Segment {
    pub fn new(start: Vec3, end: Vec3) -> Self {
        Self { start, end }
    }

    pub fn vector(self) -> Vec3 {
        self.end - self.start
    }

    pub fn length(self) -> f32 {
        self.vector().length()
    }

    /// How far along the line a point is: 0 at the start, and 1 at the end.
    pub fn along(self, point: Vec3) -> f32 {
        let squared = self.vector().length_squared();
        (point - self.start).dot(self.vector()) / squared.max(f32::MIN_POSITIVE)
    }

    pub fn distance(self, point: Vec3) -> f32 {
        point.distance(self.start.lerp(self.end, self.along(point).clamp(0.0, 1.0)))
    }
}
