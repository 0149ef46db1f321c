//! The order of a frame, for a register of characters of one definition.

use arrayvec::ArrayVec;
use glam::Quat;

use super::definition::Definition;
use super::edit_point::EditPoint;
use super::solvers::{Inputs, Solvers, Steps};
use crate::animator::Animator;
use crate::locomotion::Locomotion;
use crate::math::easing::smoothstep;
use crate::pose::Pose;
use crate::rigging::feet::{Cast, Plan};
use crate::rigging::springs;
use crate::simd::{InstructionSet, MOST_LANES};

/// One for each lane.
type Lanes<T> = ArrayVec<T, MOST_LANES>;

/// What the game is asked in a frame.
pub(super) struct Game<'a> {
    pub ground: &'a mut Cast<'a>,
    /// It is given a member's id.
    pub edit: Option<&'a mut Edit<'a>>,
}

pub(super) type Edit<'a> = dyn FnMut(u64, EditPoint, &mut Pose) + 'a;

/// A character whose frame has been planned.
pub(super) struct Member<'a> {
    pub id: u64,
    pub solvers: &'a mut Solvers,
    pub inputs: Inputs<'a>,
    pub steps: Steps,
}

/// Poses at most as many `members` as `set` has lanes. Each gets the bits that it would alone.
pub(super) fn pose(set: InstructionSet, members: &mut [Member<'_>], game: &mut Game<'_>) {
    let Some(definition) = members.first().map(|member| member.inputs.definition) else {
        return;
    };
    let has_turn = |member: &&mut Member<'_>| member.steps.beat.turn.is_some();
    Animator::evaluate_together(
        members
            .iter_mut()
            .filter(has_turn)
            .map(|member| (member.inputs.animator, &mut member.solvers.pose)),
    );
    members
        .iter_mut()
        .filter(has_turn)
        .for_each(|member| member.edit(EditPoint::AfterSampling, game));
    place_feet(definition, set, members, game.ground);
    look(definition, set, members);
    for member in &mut *members {
        // Limbs come last, since the feet move the pelvis and the look turns the chest.
        if !definition.limbs.all.is_empty() && member.steps.solves_ik {
            member.reach();
        }
        member.tween();
        if !definition.limbs.all.is_empty() && member.steps.holds {
            member.hold();
        }
        member.edit(EditPoint::AfterIk, game);
        // Face and springs come in every frame, since a blink is briefer than a far character's turn.
        if definition.has_face {
            member.inputs.apply_face(&mut member.solvers.pose);
        }
    }
    swing(definition, set, members);
    members
        .iter_mut()
        .filter(|member| member.steps.is_handed_over)
        .for_each(Member::hand_over);
}

fn place_feet(
    definition: &Definition,
    set: InstructionSet,
    members: &mut [Member<'_>],
    ground: &mut Cast<'_>,
) {
    let Some(feet) = &definition.feet else { return };
    let (mut copies, mut poses, mut frames) = (Lanes::new(), Lanes::new(), Lanes::new());
    for Member {
        solvers,
        inputs,
        steps,
        ..
    } in members.iter_mut().filter(|member| member.steps.solves_ik)
    {
        let Solvers {
            pose,
            feet: Some(solver),
            ..
        } = solvers
        else {
            continue;
        };
        let weight = inputs.controls.foot_weight * inputs.weight(definition.foot_weight);
        if weight == 0.0 {
            solver.reset();
            continue;
        }
        let plan = inputs
            .controls
            .travel
            .as_ref()
            .and_then(|_| plan_steps(*inputs, weight, pose));
        frames.push(feet.frame(
            &inputs.controls.placement,
            steps.ik_seconds.unwrap_or(0.0),
            weight,
            plan,
        ));
        copies.push(solver);
        poses.push(pose);
    }
    feet.solver
        .solve_copies(set, &mut copies, &mut poses, &frames, ground);
}

/// What its locomotion has its feet do. It turns the chest back for hips that those are about to turn, or bends an animal.
#[inline(never)]
fn plan_steps(
    Inputs {
        definition,
        animator,
        controls,
    }: Inputs<'_>,
    weight: f32,
    pose: &mut Pose,
) -> Option<Plan> {
    let locomotion = animator.locomotion()?;
    let travel = controls.travel.as_ref()?;
    if let Locomotion::Animal(gaits) = locomotion {
        (gaits.spine).bend(
            pose,
            travel.walker.bend() * weight * animator.shares(locomotion).legs,
        );
        return None;
    }
    let mut plan = travel.plan(
        animator,
        locomotion,
        &definition.steering,
        &controls.placement,
    )?;
    plan.hip_turn *= weight;
    plan.lean = Quat::IDENTITY.lerp(plan.lean, weight);
    locomotion.body().untwist(pose, plan.hip_turn);
    Some(plan)
}

fn look(definition: &Definition, set: InstructionSet, members: &mut [Member<'_>]) {
    let Some(neck) = &definition.neck else { return };
    let (mut looks, mut poses) = (Lanes::new(), Lanes::new());
    for Member {
        solvers,
        inputs,
        steps,
        ..
    } in members.iter_mut().filter(|member| member.steps.solves_ik)
    {
        if let Some(glance) = solvers.look.glance(
            inputs.look_target(),
            steps.ik_seconds,
            inputs.weight(definition.look_weight),
        ) {
            looks.push((&mut solvers.look, glance));
            poses.push(&mut solvers.pose);
        }
    }
    neck.solve(set, &mut looks, &mut poses);
}

fn swing(definition: &Definition, set: InstructionSet, members: &mut [Member<'_>]) {
    let (mut copies, mut poses, mut frames) = (Lanes::new(), Lanes::new(), Lanes::new());
    for Member {
        solvers,
        inputs,
        steps,
        ..
    } in members
    {
        if let Some(dt) = steps.spring_seconds {
            frames.push(springs::Frame {
                placement: inputs.controls.placement.to_world(),
                dt,
            });
            copies.push(&mut solvers.springs);
            poses.push(&mut solvers.pose);
        }
    }
    definition
        .avatar
        .springs()
        .update_copies(set, &mut copies, &mut poses, &frames);
}

impl Member<'_> {
    #[inline]
    fn edit(&mut self, point: EditPoint, game: &mut Game<'_>) {
        if let Some(edit) = &mut game.edit {
            edit(self.id, point, &mut self.solvers.pose);
        }
    }

    #[inline(never)]
    fn reach(&mut self) {
        let inputs = self.inputs;
        (inputs.definition.limbs).reach(&mut self.solvers.pose, inputs.look_target(), |limb| {
            inputs.reach(limb)
        });
    }

    #[inline(never)]
    fn hold(&mut self) {
        let inputs = self.inputs;
        (inputs.definition.limbs).hold(
            &mut self.solvers.pose,
            |limb| inputs.weight(limb.weight),
            |limb| inputs.reach(limb).0.weight,
        );
    }

    /// A far character sets out for its turn's pose, and shows what lies on the way.
    #[inline]
    fn tween(&mut self) {
        let Solvers { pose, paced, .. } = self.solvers;
        if let Some(aim) = self.steps.beat.aim {
            self.inputs.definition.pacer.aim(paced, aim.from, pose);
        }
        if let Some(progress) = self.steps.beat.progress {
            paced.show(progress, pose);
        }
    }

    fn hand_over(&mut self) {
        let Solvers {
            pose,
            plain,
            plainness,
            ..
        } = self.solvers;
        let plain = plain.get_or_insert_with(|| Box::new(pose.clone()));
        self.inputs.animator.evaluate(plain);
        pose.blend(plain, smoothstep(0.0, 1.0, *plainness));
    }
}
