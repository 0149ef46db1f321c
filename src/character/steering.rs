//! The calls that move a character over the ground.

use glam::{DVec3, Vec3};

use super::controls::Controls;
use super::feet::{Feet, Foot};
use super::instance::Character;
use crate::animator::RootMotion;
use crate::locomotion::MatchTrace;
use crate::math::{Ray, Transform};
use crate::rigging::GroundHit;
use crate::rigging::feet::Cast;
use crate::rigging::kernels::geometry::inverse;

impl Character {
    /// Keeps a character that is steered on the ground, rising evenly up stairs, and tells its steps the slope. It casts a few rays,
    /// and needs no pose. Its height is left to the game while its [foot weight](Self::set_foot_weight) is under a half. One that
    /// [follows](Self::follow) a capsule has that one's height, unless the ground is higher.
    #[inline]
    pub fn stand(&mut self, mut ground: impl FnMut(Ray) -> Option<GroundHit>) {
        self.stand_on(&mut ground);
    }

    #[inline]
    pub(super) fn stand_on(&mut self, ground: &mut Cast<'_>) {
        let Controls {
            travel,
            placement,
            foot_weight,
            ..
        } = &mut self.controls;
        if let Some(travel) = travel
            && let Some(locomotion) = self.animator.locomotion()
        {
            travel.stand(locomotion, placement, *foot_weight >= 0.5, ground);
        }
    }

    /// Has a character with [gaits](crate::animator::Motion::gaits) or [matching](crate::animator::Motion::matching) make for this velocity over the ground, and face this way,
    /// from now on. Both are in the world. Without a `facing`, it faces where it goes.
    pub fn steer(&mut self, velocity: Vec3, facing: impl Into<Option<Vec3>>) {
        self.lead(None, velocity, facing.into());
    }

    /// As [`steer`](Self::steer), where the game's own capsule leads. Call it before each step, with where the capsule's bottom is
    /// at the end of that step. The character stays within its [leash](crate::locomotion::SteeringOptions::leash) of that.
    pub fn follow(
        &mut self,
        position: impl Into<DVec3>,
        velocity: Vec3,
        facing: impl Into<Option<Vec3>>,
    ) {
        self.lead(Some(position.into()), velocity, facing.into());
    }

    fn lead(&mut self, capsule: Option<DVec3>, velocity: Vec3, facing: Option<Vec3>) {
        let is_sound = velocity.is_finite()
            && facing.is_none_or(Vec3::is_finite)
            && capsule.is_none_or(|own| own.as_vec3().is_finite());
        if let Some(travel) = self.controls.travel.as_mut().filter(|_| is_sound) {
            let velocity = velocity.clamp(Vec3::splat(-1e6), Vec3::splat(1e6));
            (travel.capsule, travel.velocity, travel.facing) =
                (capsule, velocity, facing.and_then(Vec3::try_normalize));
        }
    }

    /// The velocity over the ground that steering has come to, in the world.
    pub fn velocity(&self) -> Vec3 {
        let own = self
            .controls
            .travel
            .as_ref()
            .map_or(Vec3::ZERO, |travel| travel.walker.velocity());
        self.placement().transform_vector(own)
    }

    /// Its placement after so many seconds on level ground, if it is steered as it is now.
    pub fn predict(&self, seconds: f32) -> Transform {
        let mut placement = self.controls.placement;
        if let Some((travel, locomotion)) = self
            .controls
            .travel
            .as_ref()
            .zip(self.animator.locomotion())
            .filter(|_| seconds > 0.0 && seconds.is_finite())
        {
            let options = travel.quickened(&self.definition.0.steering, &placement);
            let (translation, turn) = travel.walker.predict(
                locomotion,
                &travel.wish(locomotion, &options, &placement),
                &options,
                seconds,
            );
            placement.travel(RootMotion { translation, turn });
        }
        placement.transform()
    }

    /// What its state of [matching](crate::animator::Motion::matching) plays and why, if that is the newest that is steered. It
    /// searches several times and allocates, so it is for tools.
    pub fn match_trace(&self) -> Option<MatchTrace> {
        let (travel, placement) = (self.controls.travel.as_ref()?, &self.controls.placement);
        let options = travel.quickened(&self.definition.0.steering, placement);
        let matching = self.animator.locomotion()?.matching()?;
        (travel.walker).trace(matching, &options, placement.to_world())
    }

    /// Moves it with the ground that it stands on, such as a cart, a lift or a turntable, so that its feet go along. `motion` is
    /// that ground's transform now, times the inverse of what it was at the last call.
    pub fn carry(&mut self, motion: Transform) {
        if !(motion.is_finite() && motion.rotation.length().is_normal()) {
            return;
        }
        let (placement, rotation) = (&mut self.controls.placement, motion.rotation.normalize());
        let before = placement.to_world();
        let position =
            motion.translation.as_dvec3() + rotation.as_dquat().normalize() * placement.position();
        placement.set(Transform {
            rotation: (rotation * placement.transform().rotation).normalize(),
            ..placement.transform()
        });
        placement.set_position(position);
        // The motion as the placement has rounded it, so that nothing creeps.
        if let Some(motion) = inverse(before).map(|back| placement.to_world() * back) {
            self.controls
                .travel
                .iter_mut()
                .for_each(|travel| travel.walker.carry(motion));
            self.solvers
                .iter_mut()
                .for_each(|solvers| solvers.carry(motion));
            for own in self.controls.meeting.iter_mut().flat_map(|own| &mut **own) {
                own.part.mark = motion * own.part.mark;
            }
        }
    }

    /// Its feet in its [pose](Self::pose): a humanoid's left and right, a creature's in the order of its [legs](crate::retarget::Creature::legs), or those of [`feet_at`](super::CharacterBuilder::feet_at)
    /// in their order. There are none if its definition has no feet.
    pub fn feet(&self) -> impl Iterator<Item = Foot> {
        let solvers = self.solvers.as_ref().filter(|solvers| !solvers.is_resting);
        let unused = self.definition.0.feet.as_ref().map(|feet| &feet.solver);
        let solver = solvers.map_or(unused, |solvers| solvers.feet.as_ref());
        solver
            .into_iter()
            .flat_map(|solver| Feet::read(solver, self.pose(), &self.controls.placement))
    }
}
