use glam::{DVec3, Quat, Vec3};

use crate::clip::root_path::Displacement;
use crate::math::Transform;

/// How far a character moved in one step, in model units and relative to where it stood and faced
/// at the start of the step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RootMotion {
    /// The distance along each of the model's axes.
    pub translation: Vec3,
    /// The turn about the model's y axis, in radians.
    pub turn: f32,
}

impl RootMotion {
    /// Moves and turns a character's placement. An `f32` placement rounds slow steps away from about
    /// 10 km out; there, use [`apply_precisely`](Self::apply_precisely).
    pub fn apply(self, placement: &mut Transform) {
        placement.translation = placement.transform_point(self.translation);
        if self.turn == 0.0 {
            return;
        }
        // A mirror image turns the other way.
        let turn = self.turn * (placement.scale.x * placement.scale.z).signum();
        placement.rotation = (placement.rotation * Quat::from_rotation_y(turn)).normalize();
    }

    /// As [`apply`](Self::apply), but adds the travel up in `position`, which stands in for the
    /// placement's translation. That is then set to the nearest `f32`.
    pub fn apply_precisely(self, placement: &mut Transform, position: &mut DVec3) {
        *position += (placement.rotation * (placement.scale * self.translation)).as_dvec3();
        self.apply(placement);
        placement.translation = position.as_vec3();
    }

    pub(super) fn of(displacement: Displacement) -> Self {
        Self {
            translation: displacement.translation.as_vec3(),
            turn: displacement.turn as f32,
        }
    }
}
