//! All that a character needs only once it is posed, and what it decides to do with that in a frame.

use std::mem::offset_of;

use glam::{DAffine3, Vec3};

use super::controls::Controls;
use super::definition::Definition;
use super::limbs::Reach;
use super::look::Look;
use crate::animator::{Animator, CurveId};
use crate::detail::{Beat, Clock, PacedPose, Turn};
use crate::error::Error;
use crate::pose::saving::{read_pose, read_visibility, write_pose, write_visibility};
use crate::pose::{Pose, unit_weight, with_scratch};
use crate::rigging::Springs;
use crate::rigging::feet::FootSolver;
use crate::simd::prefetch;
use crate::snapshot::{Reader, Writer};

/// The seconds over which IK, face and springs fade out before the GPU takes a character over, and fade in afterwards.
const HANDOVER: f32 = 0.4;
/// The seconds of that which pass in a frame of a paused game, whose camera may still move.
const PAUSED_FRAME: f32 = 1.0 / 60.0;

/// What drawing reads comes first.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Solvers {
    pub pose: Pose,
    /// Whether it was left out of the last frame, so that all here is out of date.
    pub is_resting: bool,
    /// When the pose was made.
    pub clock: Clock,
    pub look: Look,
    pub feet: Option<FootSolver>,
    /// From here on, most characters have no use for it.
    pub paced: PacedPose,
    pub springs: Springs,
    /// From 0 to 1: how far the pose has gone over to the animator's own, which is what the GPU shows.
    pub plainness: f32,
    /// Room for that pose, if the definition has a tier on the GPU, or the one before it had.
    pub plain: Option<Box<Pose>>,
}

/// What one frame is made from.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub definition: &'a Definition,
    pub animator: &'a Animator,
    pub controls: &'a Controls,
}

/// What one character does in a frame.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub beat: Beat,
    /// Whether feet, look-at and limbs are solved, and the seconds since they last were, unless they start afresh.
    pub solves_ik: bool,
    pub ik_seconds: Option<f32>,
    /// Whether limbs are put on the sockets that they hold, which a far character does between its turns too.
    pub holds: bool,
    /// The seconds since the last frame, if the springs swing.
    pub spring_seconds: Option<f32>,
    /// Whether it has any plainness.
    pub is_handed_over: bool,
}

/// Where a character comes from, if not from its last pose.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub has_teleported: bool,
    pub was_on_gpu: bool,
}

impl Inputs<'_> {
    pub fn weight(self, curve: Option<CurveId>) -> f32 {
        curve.map_or(1.0, |curve| unit_weight(self.animator.curve_by_id(curve)))
    }

    pub fn look_target(self) -> Option<Vec3> {
        Some(
            self.controls
                .placement
                .local_point(self.controls.look_target?),
        )
    }

    /// All that is asked of a limb, in model space, and whether a paired action is among that.
    pub fn reach(self, limb: usize) -> (Reach, bool) {
        let Controls {
            placement,
            reaches,
            warp_targets,
            ..
        } = self.controls;
        let mut own = reaches[limb];
        if own.weight > 0.0 {
            own = Reach {
                position: placement.local_point(own.position),
                rotation: own.rotation.map(|own| placement.local_rotation(own)),
                weight: own.weight * self.weight(self.definition.limbs.all[limb].weight),
            };
        }
        let paired = self
            .controls
            .meeting()
            .and_then(|own| own.reach(limb, placement));
        (
            warp_targets
                .reaches(limb, placement)
                .chain(paired)
                .fold(own, |below, own| own.over(below)),
            paired.is_some(),
        )
    }

    /// All of a pose that needs no state.
    #[inline]
    pub fn sample(self, pose: &mut Pose) {
        self.animator.evaluate(pose);
        if self.shows_face() {
            self.apply_face(pose);
        }
    }

    #[inline(always)]
    pub fn shows_face(self) -> bool {
        self.definition.has_face && !self.controls.is_on_gpu
    }

    pub fn apply_face(self, pose: &mut Pose) {
        let Definition {
            expressions,
            avatar,
            ..
        } = self.definition;
        for (expression, &weight) in expressions.iter().zip(&self.controls.expressions) {
            if weight > 0.0 {
                expression.set(pose, expression.weight(pose) + weight);
            }
        }
        if let Some(target) = self.look_target() {
            avatar.look_at(pose, target);
        }
        avatar.apply(pose);
    }
}

impl Solvers {
    /// Characters with different numbers take their turns in different frames.
    pub fn new(definition: &Definition, number: usize) -> Self {
        Self {
            pose: definition.rest.clone(),
            is_resting: true,
            clock: Clock::default(),
            paced: definition.pacer.spawn(number),
            feet: definition.feet.as_ref().map(|feet| feet.solver.clone()),
            look: Look::default(),
            springs: definition.avatar.springs().clone(),
            plainness: 0.0,
            plain: definition
                .pacer
                .uses_gpu()
                .then(|| Box::new(definition.rest.clone())),
        }
    }

    /// Decides all that this frame does, and touches no pose. A solver that is left out starts afresh when it next runs. `seconds` is
    /// all that the character has advanced by, and `distance` is from the viewer.
    #[inline]
    pub fn plan(
        &mut self,
        inputs: Inputs<'_>,
        arrival: Arrival,
        seconds: f64,
        distance: f32,
    ) -> Steps {
        let pacer = &inputs.definition.pacer;
        let elapsed = (seconds - self.clock.seconds) as f32;
        self.clock = Clock {
            frame: self.clock.frame + 1,
            seconds,
        };
        let is_afresh = std::mem::take(&mut self.is_resting) || arrival.has_teleported;
        if is_afresh {
            self.paced.reset();
            // Makes this thread's spare poses now, so that a later transition need not.
            with_scratch(self.pose.skeleton(), |_| ());
            self.plainness = f32::from(arrival.was_on_gpu && !arrival.has_teleported);
        } else if inputs.controls.is_far || self.plainness > 0.0 {
            let change = if elapsed > 0.0 { elapsed } else { PAUSED_FRAME } / HANDOVER;
            self.plainness = unit_weight(
                self.plainness
                    + if inputs.controls.is_far {
                        change
                    } else {
                        -change
                    },
            );
        }
        if self.plainness > 0.0 {
            self.plainness = self.plainness.min(pacer.most_plainness(distance));
        }
        let (beat, solves_ik) = if pacer.has_tiers() {
            (
                pacer.schedule(self.clock, &mut self.paced, distance),
                pacer.solves_ik(&self.paced),
            )
        } else {
            (
                Beat {
                    turn: Some(Turn {
                        seconds: elapsed,
                        solves_ik: true,
                    }),
                    ..Beat::default()
                },
                true,
            )
        };
        if is_afresh || !solves_ik {
            self.feet.iter_mut().for_each(FootSolver::reset);
            self.look = Look::default();
            self.springs.reset();
        }
        Steps {
            solves_ik: solves_ik && beat.turn.is_some(),
            holds: solves_ik,
            ik_seconds: beat.turn.filter(|_| !is_afresh).map(|turn| turn.seconds),
            spring_seconds: (solves_ik && !inputs.definition.avatar.springs().is_empty())
                .then_some(elapsed),
            is_handed_over: self.plainness > 0.0,
            beat,
        }
    }

    /// Asks for what every character reads of it: for drawing, or for a whole frame.
    #[inline(always)]
    pub fn prefetch(&self, is_for_drawing: bool) {
        let end = if is_for_drawing {
            offset_of!(Self, clock)
        } else {
            offset_of!(Self, paced)
        };
        (0..end).step_by(64).for_each(|offset| {
            prefetch(std::ptr::from_ref(self).cast::<u8>().wrapping_add(offset))
        });
    }

    /// The ground has moved so in the world.
    pub fn carry(&mut self, motion: DAffine3) {
        self.feet.iter_mut().for_each(|feet| feet.carry(motion));
    }

    /// The pose is written too, so that sockets are right as soon as a character is restored.
    pub fn write(&self, writer: &mut Writer<'_>) {
        let skeleton = self.pose.skeleton();
        writer.flag(self.is_resting);
        self.clock.write(writer);
        self.paced.write(writer);
        self.feet.iter().for_each(|feet| feet.write(writer));
        self.look.write(writer);
        writer.f32(self.plainness, 0.0);
        writer.record(|bytes| self.springs.save(bytes));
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
        let (is_resting, clock) = (reader.flag()?, Clock::read(reader)?);
        self.paced.read(reader, &definition.pacer, keeps)?;
        self.feet
            .iter_mut()
            .try_for_each(|feet| feet.read(reader, keeps))?;
        let (look, plainness) = (Look::read(reader)?, reader.f32(0.0)?);
        reader.check((0.0..=1.0).contains(&plainness), "a weight")?;
        self.springs.read(reader.record()?, &[keeps])?;
        with_scratch(skeleton, |[locals, ..]| {
            locals.copy_from(skeleton.rest_locals());
            read_pose(reader, skeleton, locals)?;
            read_visibility(reader, skeleton, Some(&mut locals.visibility))?;
            if keeps {
                self.pose.locals.copy_from(locals);
                (self.is_resting, self.clock, self.look, self.plainness) =
                    (is_resting, clock, look, plainness);
            }
            Ok(())
        })
    }
}
