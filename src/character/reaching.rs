//! The calls that put a character, or its limbs, on targets.

use glam::{Quat, Vec3};

use super::controls::Controls;
use super::instance::Character;
use super::limbs::Reach;
use super::warp_targets::Performer;
use crate::animator::RootMotion;
use crate::error::{Error, find_name};
use crate::math::Transform;
use crate::math::level::yaw;
use crate::pose::unit_weight;

/// Where in the world a limb [reaches](Character::reach). It is made from a point, a `Transform`, or what [`Character::socket`] gives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LimbTarget {
    /// Of the limb's end.
    pub position: Vec3,
    /// Without one, a hand turns with its forearm, and a foot stays as it is.
    pub rotation: Option<Quat>,
}

impl From<Vec3> for LimbTarget {
    fn from(position: Vec3) -> Self {
        Self {
            position,
            rotation: None,
        }
    }
}

impl From<Transform> for LimbTarget {
    fn from(target: Transform) -> Self {
        Self {
            position: target.translation,
            rotation: Some(target.rotation),
        }
    }
}

impl From<glam::Affine3A> for LimbTarget {
    fn from(target: glam::Affine3A) -> Self {
        Transform::from_affine(target).into()
    }
}

impl Character {
    /// Puts the end of a [limb](super::CharacterBuilder::limb) on a point or a transform in the world, by a weight from 0 to 1, until it
    /// is given another or a weight of 0.
    ///
    /// # Errors
    /// If the definition has no limb of this name.
    pub fn reach(
        &mut self,
        limb: &str,
        target: impl Into<LimbTarget>,
        weight: f32,
    ) -> Result<(), Error> {
        let index = find_name("limb", limb, self.definition.limbs())?;
        let LimbTarget { position, rotation } = target.into();
        let rotation = rotation.map(Quat::normalize);
        if position.extend(weight).is_finite()
            && rotation.is_none_or(|own| own.is_finite() && own.is_normalized())
        {
            self.controls.reaches[index] = Reach {
                position,
                rotation,
                weight: unit_weight(weight),
            };
        }
        Ok(())
    }

    /// Names a place in the world after a window. Whenever a state or an action with that window plays, its root motion is
    /// [stretched](crate::animator::LayerMut::warp) so that the character stands there, facing the target's +z, as the
    /// window closes. The target stays until it is replaced, or is given as `None`.
    ///
    /// # Errors
    /// If the graph has no window of this name.
    pub fn set_warp_target(
        &mut self,
        window: &str,
        target: impl Into<Option<Transform>>,
    ) -> Result<(), Error> {
        self.warp(window, None, target.into())
    }

    /// As [`set_warp_target`](Self::set_warp_target), where it is the end of a [limb](super::CharacterBuilder::limb) that is to be
    /// there, as a hand is on a ledge. The limb reaches for what root motion leaves over, and stays until its clip moves it on.
    ///
    /// # Errors
    /// If there is no window or no limb of this name.
    pub fn set_limb_warp_target(
        &mut self,
        window: &str,
        limb: &str,
        target: Transform,
    ) -> Result<(), Error> {
        self.warp(
            window,
            Some(find_name("limb", limb, self.definition.limbs())?),
            Some(target),
        )
    }

    fn warp(
        &mut self,
        window: &str,
        limb: Option<usize>,
        target: Option<Transform>,
    ) -> Result<(), Error> {
        let window = self.animator.graph().window_id(window)?;
        if target.is_none_or(|target| target.is_finite()) {
            self.controls.warp_targets.set(window, limb, target);
            self.animator.warp_everywhere(window, None);
        }
        Ok(())
    }

    /// A step of one that has warp targets, or has been paired.
    #[inline(never)]
    pub(super) fn advance_to_targets(&mut self, dt: f32) -> RootMotion {
        let seconds = if dt > 0.0 && dt.is_finite() {
            (dt * self.animator.speed().abs()).min(1e4)
        } else {
            0.0
        };
        let Controls {
            travel,
            warp_targets,
            placement,
            meeting,
            rehearsal,
            ..
        } = &mut self.controls;
        let definition = &*self.definition.0;
        let performer = &mut Performer {
            animator: &mut self.animator,
            limbs: &definition.limbs,
            placement,
            rehearsal,
        };
        let mut none = None;
        let meeting = meeting.as_deref_mut().unwrap_or(&mut none);

        warp_targets.aim(performer);
        let freedom = meeting.as_ref().map_or(1.0, |own| own.freedom());
        let mut motion = super::travel::advance(
            travel.as_deref_mut(),
            performer.animator,
            performer.placement,
            &definition.steering,
            freedom,
            dt,
        );
        if let Some(pull) = meeting.as_mut().map(|own| own.pass(performer, seconds)) {
            motion.translation += yaw(motion.turn) * pull.translation;
            motion.turn += pull.turn;
        }
        meeting.take_if(|own| own.has_ended());
        warp_targets.pass(performer, seconds);
        motion
    }
}
