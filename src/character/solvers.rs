//! The order of a frame, and all that a character needs only once it is posed.

use std::cell::Cell;

use glam::{DAffine3, Quat, Vec3};

use super::controls::Controls;
use super::definition::Definition;
use super::feet::Feet;
use super::look::Look;
use crate::animator::{Animator, CurveId};
use crate::detail::{Clock, PacedPose};
use crate::error::Error;
use crate::math::Ray;
use crate::pose::saving::{read_pose, read_visibility, write_pose, write_visibility};
use crate::pose::{Pose, unit_weight, with_scratch};
use crate::rigging::{GroundHit, Springs, TwoBoneOptions};
use crate::snapshot::{Reader, Writer};
use crate::tasks::{EditPoint, Task};

/// Room for a frame's tasks, so that a longer list than any before seldom allocates.
const USUAL_TASKS: usize = 256;

thread_local! {
    static TASKS: Cell<Vec<Task>> = const { Cell::new(Vec::new()) };
}

#[derive(Clone, Debug)]
pub(super) struct Solvers {
    pub pose: Pose,
    /// Whether it was left out of the last frame, so that all here is out of date.
    pub is_resting: bool,
    /// When the pose was made.
    clock: Clock,
    paced: PacedPose,
    pub feet: Option<Feet>,
    look: Look,
    springs: Springs,
}

/// What one frame is made from.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub definition: &'a Definition,
    pub animator: &'a Animator,
    pub controls: &'a Controls,
}

/// The seconds since the solvers of each kind last ran.
#[derive(Clone, Copy)]
struct Elapsed {
    /// None if they start afresh.
    ik: Option<f32>,
    springs: f32,
}

impl Inputs<'_> {
    fn weight(self, curve: Option<CurveId>) -> f32 {
        curve.map_or(1.0, |curve| unit_weight(self.animator.curve_by_id(curve)))
    }

    fn look_target(self) -> Option<Vec3> {
        Some(
            self.controls
                .placement
                .local_point(self.controls.look_target?),
        )
    }

    /// All of a pose that needs no state.
    #[inline]
    pub fn sample(self, pose: &mut Pose) {
        self.animator.evaluate(pose);
        if self.definition.has_face() {
            self.apply_face(pose);
        }
    }

    fn apply_face(self, pose: &mut Pose) {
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
            feet: definition.feet.clone(),
            look: Look::default(),
            springs: definition.avatar.springs().clone(),
        }
    }

    /// `seconds` is all that the character has advanced by, and `distance` is from the viewer.
    pub fn evaluate(
        &mut self,
        inputs: Inputs<'_>,
        seconds: f64,
        distance: f32,
        ground: impl FnMut(Ray) -> Option<GroundHit>,
        edit: impl FnMut(EditPoint, &mut Pose),
    ) {
        let mut tasks = TASKS.take();
        tasks.clear();
        tasks.reserve(USUAL_TASKS);
        let elapsed = self.plan(inputs, seconds, distance, &mut tasks);
        self.run(&tasks, inputs, elapsed, ground, edit);
        TASKS.set(tasks);
    }

    /// Decides all that this frame does, and touches no pose. A solver that gets no task starts afresh when it next does.
    fn plan(
        &mut self,
        inputs: Inputs<'_>,
        seconds: f64,
        distance: f32,
        tasks: &mut Vec<Task>,
    ) -> Elapsed {
        let Inputs {
            definition,
            animator,
            controls,
        } = inputs;
        let mut elapsed = Elapsed {
            ik: None,
            springs: (seconds - self.clock.seconds) as f32,
        };
        self.clock = Clock {
            frame: self.clock.frame + 1,
            seconds,
        };
        let is_afresh = std::mem::take(&mut self.is_resting) || controls.has_teleported;
        if is_afresh {
            self.paced.reset();
        }
        let beat = definition
            .pacer
            .schedule(self.clock, &mut self.paced, distance);
        let solves_ik = definition.pacer.solves_ik(&self.paced);
        if is_afresh || !solves_ik {
            self.feet.iter_mut().for_each(|feet| feet.solver.reset());
            self.look = Look::default();
            self.springs.reset();
        }
        if let Some(turn) = beat.turn {
            elapsed.ik = (!is_afresh).then_some(turn.seconds);
            animator.plan(|task| tasks.push(Task::Pose(task)));
            tasks.push(Task::Edit(EditPoint::AfterSampling));
            if solves_ik {
                plan_ik(inputs, tasks);
            }
        }
        tasks.extend(beat.aim.map(|aim| Task::AimTween { from: aim.from }));
        tasks.extend(beat.progress.map(|progress| Task::ShowTween { progress }));
        tasks.push(Task::Edit(EditPoint::AfterIk));
        // These come in every frame, since a blink is briefer than a far character's turn.
        tasks.extend(definition.has_face().then_some(Task::Face));
        tasks.extend((solves_ik && !self.springs.is_empty()).then_some(Task::Springs));
        elapsed
    }

    fn run(
        &mut self,
        tasks: &[Task],
        inputs: Inputs<'_>,
        elapsed: Elapsed,
        mut ground: impl FnMut(Ray) -> Option<GroundHit>,
        mut edit: impl FnMut(EditPoint, &mut Pose),
    ) {
        let Inputs {
            definition,
            animator,
            controls,
        } = inputs;
        let (pose, placement) = (&mut self.pose, &controls.placement);
        if let [Task::Pose(_), ..] = tasks {
            animator.run(tasks.iter().map_while(Task::of_pose), pose);
        }
        for &task in tasks {
            match task {
                Task::Pose(_) => {}
                Task::Edit(point) => edit(point, pose),
                Task::Feet { weight } => {
                    if let Some(feet) = &mut self.feet {
                        let plan = controls.travel.as_ref().zip(animator.gaits()).map(
                            |(travel, gaits)| {
                                let mut plan =
                                    travel.plan(animator, gaits, &definition.steering, placement);
                                plan.hip_turn *= weight;
                                plan.lean = Quat::IDENTITY.lerp(plan.lean, weight);
                                gaits.body.untwist(pose, plan.hip_turn);
                                plan
                            },
                        );
                        feet.solve(
                            pose,
                            placement,
                            elapsed.ik.unwrap_or(0.0),
                            weight,
                            plan,
                            &mut ground,
                        );
                    }
                }
                Task::Look { weight } => {
                    if let Some(neck) = &definition.neck {
                        self.look
                            .solve(neck, pose, inputs.look_target(), elapsed.ik, weight);
                    }
                }
                Task::Reach { limb, weight } => {
                    let target = placement.local_point(controls.reaches[limb as usize].0);
                    definition.limbs[limb as usize].solver.solve(
                        pose,
                        target,
                        TwoBoneOptions::default().with_weight(weight),
                    );
                }
                Task::AimTween { from } => definition.pacer.aim(&mut self.paced, from, pose),
                Task::ShowTween { progress } => self.paced.show(progress, pose),
                Task::Face => inputs.apply_face(pose),
                Task::Springs => {
                    self.springs
                        .update_precisely(pose, placement.to_world(), elapsed.springs)
                }
            }
        }
    }

    /// The ground has moved so in the world.
    pub fn carry(&mut self, motion: DAffine3) {
        self.feet
            .iter_mut()
            .for_each(|feet| feet.solver.carry(motion));
    }

    /// The pose is written too, so that sockets are right as soon as a character is restored.
    pub fn write(&self, writer: &mut Writer<'_>) {
        let skeleton = self.pose.skeleton();
        writer.flag(self.is_resting);
        self.clock.write(writer);
        self.paced.write(writer);
        self.feet.iter().for_each(|feet| feet.solver.write(writer));
        self.look.write(writer);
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
            .try_for_each(|feet| feet.solver.read(reader, keeps))?;
        let look = Look::read(reader)?;
        self.springs.read(reader.record()?, &[keeps])?;
        with_scratch(skeleton, |[locals, ..]| {
            locals.copy_from(skeleton.rest_locals());
            read_pose(reader, skeleton, locals)?;
            read_visibility(reader, skeleton, Some(&mut locals.visibility))?;
            if keeps {
                self.pose.locals.copy_from(locals);
                (self.is_resting, self.clock, self.look) = (is_resting, clock, look);
            }
            Ok(())
        })
    }
}

/// Limbs come last, since the feet move the pelvis and the look turns the chest.
fn plan_ik(inputs: Inputs<'_>, tasks: &mut Vec<Task>) {
    let Inputs {
        definition,
        controls,
        ..
    } = inputs;
    if definition.feet.is_some() {
        tasks.push(Task::Feet {
            weight: controls.foot_weight * inputs.weight(definition.foot_weight),
        });
    }
    if definition.neck.is_some() {
        tasks.push(Task::Look {
            weight: inputs.weight(definition.look_weight),
        });
    }
    for (limb, (own, &(_, weight))) in (0..).zip(definition.limbs.iter().zip(&controls.reaches)) {
        if weight > 0.0 {
            tasks.push(Task::Reach {
                limb,
                weight: weight * inputs.weight(own.weight),
            });
        }
    }
}
