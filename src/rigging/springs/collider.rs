//! The shapes that confine spring bones.

use glam::{Affine3A, Vec3};

use crate::error::{Error, require};
use crate::skeleton::{NodeRef, Skeleton};

/// A shape that a node carries, and that keeps spring bones out. Its points are in the node's
/// space, and its radius is in model units.
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    node: NodeRef,
    shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    /// A sphere if its ends are one point.
    Capsule {
        ends: [Vec3; 2],
        radius: f32,
        keeps_in: bool,
    },
    Plane {
        point: Vec3,
        normal: Vec3,
    },
}

impl Shape {
    /// The radius stays, being in model units.
    pub fn transformed(self, transform: Affine3A) -> Self {
        match self {
            Self::Capsule {
                ends,
                radius,
                keeps_in,
            } => Self::Capsule {
                ends: ends.map(|end| transform.transform_point3(end)),
                radius,
                keeps_in,
            },
            Self::Plane { point, normal } => Self::Plane {
                point: transform.transform_point3(point),
                normal: transform.matrix3.inverse().transpose() * normal,
            },
        }
    }
}

/// A [`Collider`] that has been checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CheckedCollider {
    pub node: usize,
    pub shape: Shape,
}

impl Collider {
    /// All within `radius` of a point.
    pub fn sphere(node: impl Into<NodeRef>, center: Vec3, radius: f32) -> Self {
        Self::capsule(node, [center; 2], radius)
    }

    /// All within `radius` of the line between two points.
    pub fn capsule(node: impl Into<NodeRef>, ends: [Vec3; 2], radius: f32) -> Self {
        Self::new(
            node,
            Shape::Capsule {
                ends,
                radius,
                keeps_in: false,
            },
        )
    }

    /// All behind the plane through `point`, whose normal has any length but zero: a floor, or a back.
    pub fn plane(node: impl Into<NodeRef>, point: Vec3, normal: Vec3) -> Self {
        Self::new(node, Shape::Plane { point, normal })
    }

    /// Swaps the inside and the outside, so that a sphere or a capsule keeps spring bones in.
    #[must_use]
    pub fn inside_out(mut self) -> Self {
        match &mut self.shape {
            Shape::Capsule { keeps_in, .. } => *keeps_in = !*keeps_in,
            Shape::Plane { normal, .. } => *normal = -*normal,
        }
        self
    }

    pub(crate) fn new(node: impl Into<NodeRef>, shape: Shape) -> Self {
        Self {
            node: node.into(),
            shape,
        }
    }

    pub(crate) fn check(
        &self,
        skeleton: &Skeleton,
        place: impl ToString,
    ) -> Result<CheckedCollider, Error> {
        let is_sound = match self.shape {
            Shape::Capsule { ends, radius, .. } => {
                (0.0..f32::INFINITY).contains(&radius) && ends.iter().all(|end| end.is_finite())
            }
            Shape::Plane { point, normal } => point.is_finite() && normal.try_normalize().is_some(),
        };
        require!(
            is_sound,
            place,
            "the radius is negative, the normal is zero, or a number is not finite"
        );
        Ok(CheckedCollider {
            node: self.node.resolve(skeleton, place)?,
            shape: self.shape,
        })
    }
}
