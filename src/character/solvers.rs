//! The order of a frame, and all that a character needs only once it is posed.

use super::controls::Controls;
use super::definition::Definition;
use super::feet::Feet;
use super::look::Look;
use crate::animator::Animator;
use crate::avatar::Avatar;
use crate::detail::{Clock, PacedPose};
use crate::error::Error;
use crate::math::Ray;
use crate::pose::saving::{read_pose, read_visibility, write_pose, write_visibility};
use crate::pose::{Pose, with_scratch};
use crate::rigging::GroundHit;
use crate::snapshot::{Reader, Writer};

/// Where in a frame a game may [edit the pose](super::Character::evaluate_with).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditPoint {
    /// The pose is the animator's. Feet and look-at come next. A far character comes here only on its turns.
    AfterSampling,
    /// The face, the constraints and the springs come next, so IK of the game's own belongs here.
    AfterIk,
}

#[derive(Clone, Debug)]
pub(super) struct Solvers {
    pub pose: Pose,
    /// Whether that pose is a cut from the one before.
    pub is_cut: bool,
    /// When it was made.
    clock: Clock,
    paced: PacedPose,
    feet: Option<Feet>,
    look: Look,
    avatar: Avatar,
}

/// What one frame is made from.
pub(super) struct Inputs<'a> {
    pub definition: &'a Definition,
    pub animator: &'a Animator,
    pub controls: &'a Controls,
    /// All that the character has advanced by.
    pub seconds: f64,
    /// From the viewer.
    pub distance: f32,
}

impl Solvers {
    /// Characters with different numbers take their turns in different frames.
    pub fn new(definition: &Definition, number: usize) -> Self {
        Self {
            pose: definition.rest.clone(),
            is_cut: true,
            clock: Clock::default(),
            paced: definition.pacer.spawn(number),
            feet: definition.feet.clone(),
            look: Look::default(),
            avatar: definition.avatar.clone(),
        }
    }

    pub fn run(
        &mut self,
        Inputs {
            definition,
            animator,
            controls,
            seconds,
            distance,
        }: Inputs<'_>,
        ground: impl FnMut(Ray) -> Option<GroundHit>,
        mut edit: impl FnMut(EditPoint, &mut Pose),
    ) {
        let dt = (seconds - self.clock.seconds) as f32;
        self.clock = Clock {
            frame: self.clock.frame + 1,
            seconds,
        };
        self.is_cut = controls.has_teleported;
        let Self {
            pose,
            paced,
            feet,
            look,
            avatar,
            ..
        } = self;
        if controls.has_teleported {
            paced.reset();
            feet.iter_mut().for_each(Feet::reset);
            avatar.springs_mut().reset();
        }
        let placement = &controls.placement;
        let target = controls
            .look_target
            .map(|target| placement.local_point(target));

        definition
            .pacer
            .pose_at(self.clock, paced, distance, pose, |pose, turn| {
                animator.evaluate(pose);
                edit(EditPoint::AfterSampling, pose);
                if !turn.solves_ik {
                    feet.iter_mut().for_each(Feet::reset);
                    *look = Look::default();
                    return;
                }
                if let Some(feet) = feet {
                    feet.solve(pose, placement, turn.seconds, controls.foot_weight, ground);
                }
                if let Some(neck) = &definition.neck {
                    look.solve(
                        neck,
                        pose,
                        target,
                        (!controls.has_teleported).then_some(turn.seconds),
                    );
                }
            });
        edit(EditPoint::AfterIk, pose);

        // These come in every frame, since a blink is briefer than a far character's turn.
        for (expression, &weight) in definition.expressions.iter().zip(&controls.expressions) {
            if weight > 0.0 {
                expression.set(pose, expression.weight(pose) + weight);
            }
        }
        if let Some(target) = target {
            avatar.look_at(pose, target);
        }
        avatar.apply(pose);
        if definition.pacer.solves_ik(paced) && !avatar.springs().is_empty() {
            avatar
                .springs_mut()
                .update_precisely(pose, placement.to_world(), dt);
        } else {
            avatar.springs_mut().reset();
        }
    }

    /// The pose is written too, so that sockets are right as soon as a character is restored.
    pub fn write(&self, writer: &mut Writer<'_>) {
        let skeleton = self.pose.skeleton();
        writer.flag(self.is_cut);
        self.clock.write(writer);
        self.paced.write(writer);
        self.feet.iter().for_each(|feet| feet.write(writer));
        self.look.write(writer);
        writer.record(|bytes| self.avatar.springs().save(bytes));
        write_pose(writer, skeleton, &self.pose.locals, skeleton.rest_locals());
        write_visibility(writer, skeleton, &self.pose.locals.visibility);
    }

    pub fn read(
        &mut self,
        reader: &mut Reader<'_>,
        definition: &Definition,
        keeps: bool,
    ) -> Result<(), Error> {
        let skeleton = definition.rest.skeleton();
        let (is_cut, clock) = (reader.flag()?, Clock::read(reader)?);
        self.paced.read(reader, &definition.pacer, keeps)?;
        self.feet
            .iter_mut()
            .try_for_each(|feet| feet.read(reader, keeps))?;
        let look = Look::read(reader)?;
        self.avatar.springs_mut().read(reader.record()?, &[keeps])?;
        with_scratch(skeleton, |[locals, ..]| {
            locals.copy_from(skeleton.rest_locals());
            read_pose(reader, skeleton, locals)?;
            read_visibility(reader, skeleton, Some(&mut locals.visibility))?;
            if keeps {
                self.pose.locals.copy_from(locals);
                (self.is_cut, self.clock, self.look) = (is_cut, clock, look);
            }
            Ok(())
        })
    }
}
