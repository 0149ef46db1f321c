//! A character that is steered: what the game asks of it in the world, and the step that follows from that.

use glam::{DAffine3, DVec3, Vec3};

use super::placement::Placement;
use crate::animator::{Animator, RootMotion};
use crate::locomotion::{Locomotion, SteeringOptions, Walker, Wish};
use crate::math::easing::{closed_share, wrapped};
use crate::math::level::heading_of;
use crate::rigging::feet::{Cast, Ground, Plan, Sounding};
use crate::rigging::kernels::geometry::inverse;
use crate::snapshot::{Fields, Plain};

/// In leg lengths a second: the fastest that a character is steered.
const FASTEST: f32 = 100.0;
/// A body makes for its capsule at this many times their distance a second.
const CATCHING_UP: f32 = 4.0;
/// The seconds in which a body makes 63% of the way down to its capsule.
const REJOINING: f32 = 0.12;
/// In seconds.
const QUICKEST_RESPONSE: f32 = 0.12;
/// In leg lengths, how far above and below it a character finds the ground.
const STANDING_REACH: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Travel {
    pub walker: Walker,
    /// These three are in the world.
    pub velocity: Vec3,
    pub facing: Option<Vec3>,
    /// What it follows, if it does not lead.
    pub capsule: Option<DVec3>,
    above_capsule: f32,
}

/// Plays the animator, and moves the character. `freedom` is the share of its steering that counts.
#[inline(always)]
pub(super) fn advance(
    travel: Option<&mut Travel>,
    animator: &mut Animator,
    placement: &mut Placement,
    options: &SteeringOptions,
    freedom: f32,
    dt: f32,
) -> RootMotion {
    if let Some(travel) = travel {
        return travel.advance(animator, placement, options, freedom, dt);
    }
    let motion = animator.advance(dt);
    placement.travel(motion);
    motion
}

impl Travel {
    fn advance(
        &mut self,
        animator: &mut Animator,
        placement: &mut Placement,
        options: &SteeringOptions,
        freedom: f32,
        dt: f32,
    ) -> RootMotion {
        let Some(locomotion) = animator.locomotion() else {
            return RootMotion::default();
        };
        let options = &self.quickened(options, placement);
        let (before, mut shares) = (self.walker.drive, animator.shares(locomotion));
        shares.travel *= freedom;
        (self.walker).attend(locomotion, animator.present_seed());
        if shares.matched == 0.0 {
            self.walker.drop_takes();
        }
        if shares.legs == 0.0 {
            self.walker.wait();
        }
        let mut wish = self.wish(locomotion, options, placement);
        wish.velocity *= shares.travel;
        wish.turn = wish.turn.filter(|_| freedom == 1.0);
        let seconds = if dt > 0.0 && dt.is_finite() {
            (dt * animator.speed().abs()).min(1e4)
        } else {
            0.0
        };
        let ((way, turn), landings) =
            self.walker
                .advance(locomotion, options, placement.to_world(), &wish, seconds);
        animator.set_drive(Some(self.walker.drive));

        let mut motion = animator.advance(dt);
        animator.report_steps(
            &before,
            landings.map(|time| time.map(|time| time * dt / seconds)),
            shares.legs,
            dt,
        );
        let is_its_own = shares.travel == 1.0 && motion == RootMotion::default();
        motion.translation += way * shares.travel;
        motion.turn += turn * shares.travel;
        let start = *placement;
        placement.travel(motion);
        if is_its_own {
            self.walker.keep_up(placement.to_world());
        }
        self.above_capsule *= 1.0 - closed_share(seconds, REJOINING);
        if let Some(capsule) = self.capsule.filter(|_| shares.travel > 0.5) {
            let capsule = capsule + DVec3::Y * f64::from(self.above_capsule);
            let free = placement.position();
            let slack = (free - capsule).with_y(0.0);
            placement.set_position(capsule + slack.clamp_length_max(options.leash.into()));
            let pull = start.local_vector((placement.position() - free).as_vec3());
            if pull.is_finite() {
                motion.translation += pull;
            }
        }
        motion
    }

    /// A body that follows a capsule responds quickly enough to stay within its leash, which would jerk it.
    pub fn quickened(&self, options: &SteeringOptions, placement: &Placement) -> SteeringOptions {
        if self.capsule.is_none() {
            return *options;
        }
        let own = placement
            .transform()
            .transform_vector(self.walker.velocity());
        let speed = own.length().max(self.velocity.length());
        // It lags by about its speed times its response.
        options.with_response(
            options
                .response
                .min((options.leash / speed.max(f32::MIN_POSITIVE)).max(QUICKEST_RESPONSE)),
        )
    }

    pub fn wish(
        &self,
        locomotion: &Locomotion,
        options: &SteeringOptions,
        placement: &Placement,
    ) -> Wish {
        let heading = |direction: Vec3| {
            Some(placement.local_vector(direction).with_y(0.0))
                .and_then(Vec3::try_normalize)
                .map(heading_of)
        };
        // It trails the capsule by the way that it needs to stop, so that it does not run into a wall that has stopped that.
        let gap = self.capsule.map_or(Vec3::ZERO, |capsule| {
            let way = placement.local_vector((capsule - placement.position()).as_vec3());
            way.with_y(0.0) - self.walker.stopping_place(options)
        });
        // It does not shuffle for the last centimetres.
        let is_idle =
            self.velocity == Vec3::ZERO && gap.length() < 0.05 * locomotion.body().leg_length;
        let velocity = placement.local_vector(self.velocity).with_y(0.0)
            + gap * if is_idle { 0.0 } else { CATCHING_UP };
        let velocity = if velocity.is_finite() {
            velocity.clamp_length_max(FASTEST * locomotion.body().leg_length)
        } else {
            Vec3::ZERO
        };
        let (going, facing) = (heading(self.velocity), self.facing.and_then(heading));
        Wish {
            velocity,
            turn: facing
                .or(going)
                .map(|heading| wrapped(heading - locomotion.body().front)),
            bearing: going
                .zip(facing)
                .map_or(0.0, |(going, facing)| wrapped(going - facing)),
        }
    }

    /// A character that leads is moved only if it `is_moved`.
    pub fn stand(
        &mut self,
        locomotion: &Locomotion,
        placement: &mut Placement,
        is_moved: bool,
        cast: &mut Cast<'_>,
    ) {
        let (to_world, leg) = (placement.to_world(), locomotion.body().leg_length);
        let Some(to_model) = inverse(to_world) else {
            return;
        };
        let sounding = Sounding::new(to_world, to_model, STANDING_REACH * leg);
        let mut ground = Ground::new(cast, &sounding);
        let Some(rise) = self.walker.stand(&mut ground, leg, locomotion.body().front) else {
            return;
        };
        let rise = match self.capsule {
            None if is_moved => rise.smooth,
            // It trails the capsule, so it may still be on a ledge that that has left.
            Some(_) => rise.exact.max(0.0),
            None => return,
        };
        let before = placement.position().y;
        placement.set_position(to_world.transform_point3(DVec3::Y * f64::from(rise)));
        if self.walker.last_placement() == Some(to_world) {
            self.walker.keep_up(DAffine3 {
                translation: placement.position(),
                ..to_world
            });
        }
        self.above_capsule +=
            (placement.position().y - before) as f32 * f32::from(self.capsule.is_some());
    }

    /// For the character where it is now.
    pub fn plan(
        &self,
        animator: &Animator,
        locomotion: &Locomotion,
        options: &SteeringOptions,
        placement: &Placement,
    ) -> Option<Plan> {
        let (to_world, share) = (placement.to_world(), animator.shares(locomotion).legs);
        if self.walker.last_placement() == Some(to_world) && self.walker.attends(locomotion) {
            return self.walker.plan(locomotion, share);
        }
        let mut walker = self.walker;
        walker.attend(locomotion, animator.present_seed());
        walker.catch_up(locomotion, options, to_world);
        walker.plan(locomotion, share)
    }
}

impl Plain for Travel {
    fn list(&mut self, fields: &mut impl Fields) {
        self.walker.list(fields);
        fields.vectors([&mut self.velocity]);
        fields.number(&mut self.above_capsule);
        fields.optional(&mut self.facing, |fields, facing| fields.vectors([facing]));
        fields.optional(&mut self.capsule, |fields, capsule| {
            capsule
                .as_mut()
                .iter_mut()
                .for_each(|number| fields.precise(number))
        });
    }
}
