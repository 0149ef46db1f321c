//! Where a character is in the world.

use glam::{DAffine3, DVec3, Quat, Vec3};

use crate::animator::RootMotion;
use crate::error::Error;
use crate::math::Transform;
use crate::snapshot::{Reader, Writer};

/// A transform whose translation is added up in `f64`, since an `f32` rounds slow steps away from about 10 km out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placement {
    position: DVec3,
    /// With the nearest translation.
    transform: Transform,
}

impl Placement {
    pub fn position(&self) -> DVec3 {
        self.position
    }

    pub fn transform(&self) -> Transform {
        self.transform
    }

    pub fn to_world(self) -> DAffine3 {
        let Transform {
            rotation, scale, ..
        } = self.transform;
        DAffine3::from_scale_rotation_translation(
            scale.as_dvec3(),
            rotation.as_dquat(),
            self.position,
        )
    }

    /// From the world to model space.
    pub fn local_point(&self, point: Vec3) -> Vec3 {
        self.local_vector((point.as_dvec3() - self.position).as_vec3())
    }

    pub fn local_vector(&self, vector: Vec3) -> Vec3 {
        self.transform.rotation.conjugate() * vector / self.transform.scale
    }

    /// A mirror image of a rotation, if it is mirrored.
    pub fn local_rotation(&self, rotation: Quat) -> Quat {
        let (own, signs) = (
            self.transform.rotation.conjugate() * rotation,
            self.transform.scale.signum(),
        );
        Quat::from_vec4((own.xyz() * signs * signs.element_product()).extend(own.w))
    }

    /// A place and a heading in the world, as a warp takes them. A mirror image turns the other way.
    pub fn local_goal(&self, translation: Vec3, rotation: Quat) -> Transform {
        let Transform {
            rotation: own,
            scale,
            ..
        } = self.transform;
        let forward = own.conjugate() * (rotation * Vec3::Z);
        let turn = libm::atan2f(forward.x, forward.z) * (scale.x * scale.z).signum();
        Transform::new(
            self.local_point(translation),
            Quat::from_rotation_y(turn),
            Vec3::ONE,
        )
    }

    /// A coordinate that is given back as it was keeps its precision. Gives false for what is not finite, or no rotation.
    pub fn set(&mut self, transform: Transform) -> bool {
        let length = transform.rotation.length();
        if !transform.is_finite() || !length.is_normal() {
            return false;
        }
        let is_same = transform.translation.cmpeq(self.transform.translation);
        self.position = DVec3::select(is_same, self.position, transform.translation.as_dvec3());
        self.transform = transform;
        if !transform.rotation.is_normalized() {
            self.transform.rotation = transform.rotation / length;
        }
        true
    }

    pub fn set_position(&mut self, position: DVec3) {
        if position.as_vec3().is_finite() {
            self.position = position;
            self.transform.translation = position.as_vec3();
        }
    }

    #[inline(always)]
    pub fn travel(&mut self, motion: RootMotion) {
        if motion != RootMotion::default() {
            motion.apply_precisely(&mut self.transform, &mut self.position);
        }
    }

    pub fn write(&self, writer: &mut Writer<'_>) {
        writer.vector(self.position, DVec3::ZERO);
        writer.numbers(self.transform.rotation.as_ref(), Quat::IDENTITY.as_ref());
        writer.numbers(self.transform.scale.as_ref(), &[1.0; 3]);
    }

    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        let position = reader.vector(DVec3::ZERO)?;
        let (mut rotation, mut scale) = (Quat::IDENTITY.to_array(), [1.0; 3]);
        reader.numbers(&mut rotation)?;
        reader.numbers(&mut scale)?;
        let rotation = Quat::from_array(rotation);
        reader.check(rotation.is_normalized(), "the placement's rotation")?;
        Ok(Self {
            position,
            transform: Transform::new(position.as_vec3(), rotation, scale.into()),
        })
    }
}
