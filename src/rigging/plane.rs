use glam::{Affine2, Affine3A, DAffine3, DMat3, DQuat, DVec3, Quat, Vec2, Vec3};

use super::kernels::geometry;
use super::kernels::geometry::inverse;
use super::space::{self, parent_frame};
use crate::animator::RootMotion;
use crate::error::{Error, require};
use crate::math::Ray;
use crate::math::{Transform, Transform2D};
use crate::pose::Pose;
use crate::skeleton::unit_rotation;

/// How something that a [`PlaneConstraint`] holds may turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlaneRotation {
    /// In any way.
    #[default]
    Free,
    /// Only about the plane's normal.
    AboutNormal,
    /// Not at all, so that only sliding along the plane remains.
    Locked,
}

/// Holds a character, a joint or a [spring chain](super::SpringChain::with_plane) in a plane, and
/// gives the plane 2D coordinates.
///
/// The coordinates start at the plane's point. Seen from the side that the normal points to, x runs
/// right and level, and y runs up. For a level plane, x is the x axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaneConstraint {
    pub(super) point: DVec3,
    pub(super) normal: DVec3,
    pub(super) rotation: PlaneRotation,
    reference: DQuat,
}

impl PlaneConstraint {
    pub(crate) fn add_to(&self, fingerprint: &mut crate::snapshot::Fingerprint) {
        let numbers = [self.point, self.normal, self.reference.xyz()].map(|own| own.to_array());
        numbers
            .as_flattened()
            .iter()
            .for_each(|&number| _ = fingerprint.number(number));
        fingerprint.index(self.rotation as usize);
    }

    /// The plane through `point` with a normal of any length. Rotation is free.
    ///
    /// # Errors
    /// If the normal is zero, or a number is not finite.
    pub fn new(point: Vec3, normal: Vec3) -> Result<Self, Error> {
        require!(point.is_finite(), "point", "a number is not finite");
        Ok(Self {
            point: point.as_dvec3(),
            normal: space::unit_direction("normal", normal)?,
            rotation: PlaneRotation::Free,
            reference: DQuat::IDENTITY,
        })
    }

    /// Chooses how what is held may turn.
    #[must_use]
    pub fn with_rotation(self, rotation: PlaneRotation) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the orientation that counts as not turned, such as a side-scroller's facing along the
    /// plane. The default, and what stands in for one that is not finite, is the identity.
    #[must_use]
    pub fn with_reference(self, reference: Quat) -> Self {
        let reference = unit_rotation(reference.to_array()).as_dquat().normalize();
        Self { reference, ..self }
    }

    /// The nearest transform that the plane allows. One that is already held, to within rounding,
    /// comes back unchanged, so that repeating this neither drifts nor shakes.
    #[must_use]
    pub fn hold(&self, transform: Transform) -> Transform {
        let position = transform.translation.as_dvec3();
        let correction = self.correction(position, position.abs());
        Transform::new(
            (position + correction).as_vec3(),
            self.held_rotation(transform.rotation, self.reference, self.normal),
            transform.scale,
        )
    }

    /// Moves a character by its root motion, and holds it in this plane, which is in world space.
    pub fn apply_root_motion(&self, motion: RootMotion, placement: &mut Transform) {
        motion.apply(placement);
        *placement = self.hold(*placement);
    }

    /// Holds a joint in this plane, which is in model space. Its turning is counted from its
    /// model-space orientation at rest, after the [reference](Self::with_reference).
    ///
    /// # Panics
    /// If there is no such node.
    pub fn hold_joint(&self, pose: &mut Pose, node: usize) {
        let local = pose.local(node);
        let parent = parent_frame(pose, node);
        let Some(into_parent) = inverse(parent) else {
            return;
        };
        let offset = local.translation.as_dvec3();
        let sizes = parent.matrix3.abs() * offset.abs();
        let correction = self.correction(parent.transform_point3(offset), sizes);
        space::slide(pose, node, parent, correction);

        let skeleton = pose.skeleton();
        let rest_parent = skeleton
            .ancestors(node)
            .fold(DMat3::IDENTITY, |below, above| {
                space::affine(skeleton.rest(above)).matrix3 * below
            });
        let back = into_parent.matrix3 * DMat3::from_quat(self.reference) * rest_parent;
        let home = space::rotation_of(back) * skeleton.rest(node).rotation.as_dquat();
        let normal = (parent.matrix3.transpose() * self.normal).normalize();
        let rotation = self.held_rotation(local.rotation, home.normalize(), normal);
        space::set_rotation(pose, node, rotation);
    }

    /// The way from `position` to the plane; none if rounding numbers of `sizes` accounts for it.
    fn correction(&self, position: DVec3, sizes: DVec3) -> DVec3 {
        let height = (position - self.point).dot(self.normal);
        let rounding = sizes.dot(self.normal.abs()) * f64::from(f32::EPSILON / 2.0);
        if height.abs() > rounding {
            self.normal * -height
        } else {
            DVec3::ZERO
        }
    }

    fn held_rotation(&self, rotation: Quat, home: DQuat, normal: DVec3) -> Quat {
        let twist = match self.rotation {
            PlaneRotation::Free => return rotation,
            PlaneRotation::Locked => return home.as_quat(),
            PlaneRotation::AboutNormal => {
                geometry::twist(rotation.as_dquat() * home.conjugate(), normal)
            }
        };
        let held = (twist * home).as_quat();
        if held.abs_diff_eq(rotation, f32::EPSILON) {
            rotation
        } else {
            held
        }
    }

    /// From the plane's coordinates, with z along the normal, to the space that the plane is in.
    fn frame(&self) -> DAffine3 {
        let right = DVec3::Y.cross(self.normal).normalize_or(DVec3::X);
        DAffine3::from_cols(right, self.normal.cross(right), self.normal, self.point)
    }

    /// The coordinates of the nearest point of the plane.
    pub fn coordinates(&self, point: Vec3) -> Vec2 {
        let seen = self.frame().matrix3.transpose() * (point.as_dvec3() - self.point);
        seen.truncate().as_vec2()
    }

    /// The point of the plane that has these coordinates.
    pub fn point_at(&self, coordinates: Vec2) -> Vec3 {
        self.frame()
            .transform_point3(coordinates.as_dvec2().extend(0.0))
            .as_vec3()
    }

    /// The coordinates at which a ray, such as the pointer's, meets the plane, if it does.
    pub fn intersect(&self, ray: Ray) -> Option<Vec2> {
        let origin = ray.origin.as_dvec3();
        let direction = ray.direction.as_dvec3();
        let along = (self.point - origin).dot(self.normal) / direction.dot(self.normal);
        let met = self.coordinates((origin + direction * along).as_vec3());
        ((0.0..=ray.length.into()).contains(&along) && met.is_finite()).then_some(met)
    }

    /// A placement as seen in the plane: from the character's own 2D coordinates to the plane's.
    /// A character that has turned round to face the other way is reflected.
    pub fn to_2d(&self, placement: impl Into<Affine3A>) -> Transform2D {
        let placement = placement.into();
        let axes = self.frame().matrix3;
        let unturned = DMat3::from_quat(self.reference.conjugate()) * axes;
        let seen = axes.transpose() * placement.as_daffine3().matrix3 * unturned;
        let [x, y] = [seen.x_axis, seen.y_axis].map(|axis| axis.truncate().as_vec2());
        Affine2::from_cols(x, y, self.coordinates(placement.translation.into())).into()
    }

    /// The placement in the plane that [`to_2d`](Self::to_2d) sees as `transform`. A reflection
    /// turns the character round, and its depth scales with its size.
    pub fn to_3d(&self, transform: Transform2D) -> Affine3A {
        let flat = Affine2::from(transform);
        let axes = self.frame().matrix3;
        let [x, y] = [flat.x_axis, flat.y_axis].map(|axis| axis.as_dvec2().extend(0.0));
        let area = x.cross(y).z;
        let seen = DMat3::from_cols(x, y, DVec3::Z * area.abs().sqrt().copysign(area));
        let linear = axes * seen * axes.transpose() * DMat3::from_quat(self.reference);
        Affine3A::from_mat3_translation(linear.as_mat3(), self.point_at(flat.translation))
    }
}
